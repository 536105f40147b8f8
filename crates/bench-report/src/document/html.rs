//! A document as one HTML page.

use super::model::{Block, Document, Entry, Finding, Table, Tone};
use crate::markup::escape_markup;

impl Document {
    /// One file, with no script and nothing to fetch.
    pub fn html(&self) -> String {
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Section(title, id) => format!("<h2 id=\"{id}\">{}</h2>\n", escape_markup(title)),
            Block::Subsection(title) => format!("<h3>{}</h3>\n", escape_markup(title)),
            Block::Paragraph(text) => format!("<p>{}</p>\n", escape_markup(text)),
            Block::Commands(all) => format!("<pre>{}</pre>\n", escape_markup(&all.join("\n"))),
            Block::Findings(all) => {
                format!("<dl>\n{}</dl>\n", all.iter().map(finding).collect::<String>())
            }
            Block::Table(contents) => table(contents),
            Block::Chart(chart, _) => format!("<figure class=\"chart\">{}</figure>\n", chart.svg()),
        });
        let title = escape_markup(&self.title);
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n\
             <h1>{title}</h1>\n{}</main>\n</body>\n</html>\n",
            include_str!("style.css"),
            blocks.collect::<String>()
        )
    }
}

fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "",
        Tone::Quiet => " class=\"quiet\"",
        Tone::Good => " class=\"good\"",
        Tone::Bad => " class=\"bad\"",
    }
}

fn finding(finding: &Finding) -> String {
    let label = match finding.link {
        Some(id) => format!("<a href=\"#{id}\">{}</a>", escape_markup(&finding.label)),
        None => escape_markup(&finding.label),
    };
    let details =
        finding.details.iter().map(|detail| format!("<small>{}</small>", escape_markup(detail)));
    let (details, text) = (details.collect::<String>(), escape_markup(&finding.text));
    format!("<div><dt{}>{label}</dt><dd>{text}{details}</dd></div>\n", class(finding.tone))
}

fn content(entry: &Entry) -> String {
    match &*entry.marks {
        "" => escape_markup(&entry.text),
        marks => format!("<sup>{marks}</sup>{}", escape_markup(&entry.text)),
    }
}

fn cell(tag: &str, attributes: &str, entry: &Entry) -> String {
    let hint = entry.hint.as_ref().map(|hint| format!(" title=\"{}\"", escape_markup(hint)));
    let attributes = [attributes, class(entry.tone), &hint.unwrap_or_default()].concat();
    format!("<{tag}{attributes}>{}</{tag}>", content(entry))
}

fn table(table: &Table) -> String {
    let cells = |tag: &str, line: &[Entry], from: usize| -> String {
        let side = |index| if index < table.label_columns { " data-label" } else { "" };
        (from..line.len()).map(|index| cell(tag, side(index), &line[index])).collect()
    };
    let groups = table.groups.iter().map(|group| {
        // A label stands beside the lines under it that have none.
        let runs = group.chunk_by(|_, next| next[0].text.is_empty()).map(|run| {
            let label = cell("th", &format!(" data-label rowspan=\"{}\"", run.len()), &run[0][0]);
            let lines: Vec<_> = run.iter().map(|line| cells("td", line, 1)).collect();
            format!("<tr>{label}{}</tr>\n", lines.join("</tr>\n<tr>"))
        });
        format!("<tbody>{}</tbody>\n", runs.collect::<String>())
    });
    let notes = table.notes.iter().map(|note| format!("<small>{}</small>\n", content(note)));
    format!(
        "<figure>\n<figcaption>{}</figcaption>\n<div class=\"scroll\" tabindex=\"0\"><table>\n\
         <thead><tr>{}</tr></thead>\n{}</table></div>\n{}</figure>\n",
        escape_markup(&table.caption),
        cells("th", &table.header, 0),
        groups.collect::<String>(),
        notes.collect::<String>()
    )
}
