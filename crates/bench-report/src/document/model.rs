//! What a document holds.

use crate::chart::Chart;

/// A title, and the blocks under it.
#[derive(Clone, Debug)]
pub struct Document {
    pub title: String,
    pub blocks: Vec<Block>,
}

/// One part of a document.
#[derive(Clone, Debug)]
pub enum Block {
    /// With the name that links use.
    Section(String, &'static str),
    Subsection(String),
    Paragraph(String),
    /// Lines to be copied into a shell, which are never wrapped.
    Commands(Vec<String>),
    Findings(Vec<Finding>),
    Table(Table),
    /// With the name of its SVG file, less the extension. A terminal shows none.
    Chart(Chart, String),
}

/// An item of a list: a word or two, a statement, and the evidence in small print.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub label: String,
    pub tone: Tone,
    /// The section that the label leads to.
    pub link: Option<&'static str>,
    pub text: String,
    pub details: Vec<String>,
}

/// How a text is stressed, in the formats that can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Quiet,
    Good,
    Bad,
}

/// A table with a caption and footnotes.
#[derive(Clone, Debug)]
pub struct Table {
    pub caption: String,
    /// How many columns, from the left, hold words. The rest hold figures.
    pub label_columns: usize,
    pub header: Vec<Entry>,
    /// Lines that belong together, such as a row's published and measured figures.
    pub groups: Vec<Vec<Vec<Entry>>>,
    /// Each with the mark that refers to it, or with none if it holds throughout.
    pub notes: Vec<Entry>,
}

/// A cell of a table, or one of its footnotes.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub text: String,
    /// A letter for each note.
    pub marks: String,
    pub tone: Tone,
    /// Shown under the pointer.
    pub hint: Option<String>,
}

impl Entry {
    /// Plain text, without any mark.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The same entry in another tone.
    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    /// `(a) text`, which keeps figures flush right.
    pub(super) fn marked_plainly(&self) -> String {
        match &*self.marks {
            "" => self.text.clone(),
            marks => format!("({marks}) {}", self.text),
        }
    }
}

impl Table {
    /// An `l` or an `r` for each column.
    pub(super) fn alignment(&self) -> String {
        (0..self.header.len())
            .map(|column| if column < self.label_columns { 'l' } else { 'r' })
            .collect()
    }
}

impl Document {
    /// Each chart, with its file's name.
    pub(crate) fn charts(&self) -> impl Iterator<Item = (String, &Chart)> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Chart(chart, name) => Some((format!("{name}.svg"), chart)),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_in_every_format() {
        let text = "<i>a|b</i> 5% & $x_1 *y* \\z";
        let table = Table {
            caption: text.into(),
            label_columns: 1,
            header: vec![Entry::new(text), Entry::new("n")],
            groups: vec![vec![vec![Entry::new(text), Entry::new("1")]]],
            notes: vec![Entry::new(text)],
        };
        let finding = Finding { label: text.into(), text: text.into(), ..Finding::default() };
        let blocks = [Block::Table(table), Block::Findings(vec![finding])];
        let document = Document { title: "t".into(), blocks: blocks.into() };
        let escaped = [
            (document.html(), "&lt;i&gt;a|b&lt;/i&gt; 5% &amp; $x_1 *y* \\z"),
            (document.markdown(false), r"\<i\>a\|b\</i\> 5% \& \$x\_1 \*y\* \\z"),
            (document.latex(), r"<i>a|b</i> 5\% \& \$x\_1 *y* \textbackslash{}z"),
            (document.terminal(), text),
        ];
        for (output, expected) in escaped {
            assert_eq!(output.matches(expected).count(), 6, "{output}");
        }
    }
}
