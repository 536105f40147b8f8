//! A document as Markdown.

use super::model::{Block, Document, Entry, Finding, Table};

impl Document {
    /// `with_charts` links to SVG files in the same folder.
    pub fn markdown(&self, with_charts: bool) -> String {
        let blocks = self.blocks.iter().filter_map(|block| match block {
            Block::Section(title, _) => Some(format!("## {}\n", escape(title))),
            Block::Subsection(title) => Some(format!("### {}\n", escape(title))),
            Block::Paragraph(text) => Some(escape(text) + "\n"),
            Block::Commands(all) => Some(
                all.iter()
                    .flat_map(|text| text.split(['\r', '\n']))
                    .map(|line| format!("    {line}\n"))
                    .collect(),
            ),
            Block::Findings(all) => Some(all.iter().map(finding).collect()),
            Block::Table(contents) => Some(table(contents)),
            Block::Chart(chart, name) => {
                with_charts.then(|| format!("![{}]({name}.svg)\n", escape(&chart.title)))
            }
        });
        format!("# {}\n\n{}", escape(&self.title), blocks.collect::<Vec<_>>().join("\n"))
    }
}

fn escape(text: &str) -> String {
    let escape = |c: char| match c {
        '\n' => " ".to_owned(),
        _ if r"\`*_[]<>|&$~".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn finding(finding: &Finding) -> String {
    let details: String =
        finding.details.iter().map(|detail| format!("  - {}\n", escape(detail))).collect();
    format!("- **{}**: {}\n{details}", escape(&finding.label), escape(&finding.text))
}

fn table(table: &Table) -> String {
    let entry = |entry: &Entry| escape(&entry.marked_plainly());
    let line = |entries: &Vec<Entry>| {
        format!("| {} |\n", entries.iter().map(entry).collect::<Vec<_>>().join(" | "))
    };
    let rule = table.alignment().replace('l', "---|").replace('r', "--:|");
    let body: String = table.groups.iter().flatten().map(line).collect();
    let notes: String = table.notes.iter().map(|note| format!("- {}\n", entry(note))).collect();
    let gap = if notes.is_empty() { "" } else { "\n" };
    format!("**{}**\n\n{}|{rule}\n{body}{gap}{notes}", escape(&table.caption), line(&table.header))
}
