//! A document as plain text for a terminal.

use super::model::{Block, Document, Entry, Finding, Table};
use crate::columns::columns;

const WIDTH: usize = 100;

impl Document {
    /// Wrapped text, without the title and the charts.
    pub fn terminal(&self) -> String {
        let blocks = self.blocks.iter().filter_map(|block| match block {
            Block::Section(title, _) => Some(underlined(title, "=")),
            Block::Subsection(title) => Some(underlined(title, "-")),
            Block::Paragraph(text) => Some(wrapped("", text)),
            Block::Commands(all) => Some(
                all.iter()
                    .flat_map(|text| text.split(['\r', '\n']))
                    .map(|line| format!("  {line}\n"))
                    .collect(),
            ),
            Block::Findings(all) => Some(findings(all)),
            Block::Table(contents) => Some(table(contents)),
            Block::Chart(..) => None,
        });
        blocks.collect::<Vec<_>>().join("\n")
    }
}

fn underlined(title: &str, rule: &str) -> String {
    format!("{title}\n{}\n", rule.repeat(title.chars().count().min(WIDTH)))
}

/// `text` in lines that start under the end of `lead`.
fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&indent);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}

fn findings(all: &[Finding]) -> String {
    let length = |finding: &Finding| finding.label.chars().count();
    let width = all.iter().map(length).filter(|&length| length <= WIDTH / 2).max().unwrap_or(0);
    let lead = |label: &str| format!("  {label:width$}  ");
    let items = all.iter().flat_map(|finding| {
        let first = match length(finding) <= width {
            true => wrapped(&lead(&finding.label), &finding.text),
            false => format!("  {}\n{}", finding.label, wrapped(&lead(""), &finding.text)),
        };
        let details = finding.details.iter().map(|detail| wrapped(&(lead("") + "  "), detail));
        [first].into_iter().chain(details)
    });
    items.collect()
}

fn table(table: &Table) -> String {
    let lines = [&table.header].into_iter().chain(table.groups.iter().flatten());
    let lines = lines.map(|line| line.iter().map(Entry::marked_plainly).collect::<Vec<_>>());
    let notes: String =
        table.notes.iter().map(|note| wrapped("  ", &note.marked_plainly())).collect();
    let gap = if notes.is_empty() { "" } else { "\n" };
    format!("{}\n{}{gap}{notes}", wrapped("", &table.caption), columns(&table.alignment(), lines))
}
