//! A document as LaTeX.

use super::model::{Block, Document, Entry, Finding, Table};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs}
\usepackage{graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
";

/// What a page holds in small print. A `tabular` breaks at neither edge.
const PAGE_LINES: usize = 45;
const PAGE_CHARACTERS: usize = 120;

impl Document {
    /// A whole document without the charts. Each `tabular` needs only `booktabs`.
    pub fn latex(&self) -> String {
        let blocks = self.blocks.iter().filter_map(|block| match block {
            Block::Section(title, _) => Some(format!("\\section*{{{}}}\n", escape(title))),
            Block::Subsection(title) => Some(format!("\\subsection*{{{}}}\n", escape(title))),
            Block::Paragraph(text) => Some(escape(text) + "\n"),
            Block::Commands(all) => Some(
                all.iter().map(|line| format!("\\texttt{{{}}}\\par\n", escape(line))).collect(),
            ),
            Block::Findings(all) => {
                let items: String = all.iter().map(finding).collect();
                Some(format!("\\begin{{description}}\n{items}\\end{{description}}\n"))
            }
            Block::Table(contents) => Some(table(contents)),
            Block::Chart(..) => None,
        });
        format!(
            "{PREAMBLE}\\title{{{}}}\\author{{}}\\date{{}}\n\\begin{{document}}\n\\maketitle\n\n\
             {}\n\\end{{document}}\n",
            escape(&self.title),
            blocks.collect::<Vec<_>>().join("\n")
        )
    }
}

fn escape(text: &str) -> String {
    let escape = |c| match c {
        '%' | '&' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        'µ' => r"$\mu$".into(),
        '×' => r"$\times$".into(),
        '±' => r"$\pm$".into(),
        _ => c.to_string(),
    };
    // Two hyphens would become a dash.
    text.chars().map(escape).collect::<String>().replace("--", "-{}-")
}

fn finding(finding: &Finding) -> String {
    let details =
        finding.details.iter().map(|detail| format!("\\newline {{\\small {}}}", escape(detail)));
    let details: String = details.collect();
    format!("\\item[{{{}}}] {}{details}\n", escape(&finding.label), escape(&finding.text))
}

fn entry(entry: &Entry) -> String {
    match &*entry.marks {
        "" => escape(&entry.text),
        marks => format!("\\textsuperscript{{{marks}}}\\,{}", escape(&entry.text)),
    }
}

/// One `tabular` for each page that the table takes, with the notes under the last.
fn table(table: &Table) -> String {
    let mut pages: Vec<Vec<_>> = vec![Vec::new()];
    let mut lines = 0;
    for group in &table.groups {
        if lines > 0 && lines + group.len() > PAGE_LINES {
            pages.push(Vec::new());
            lines = 0;
        }
        lines += group.len();
        pages.last_mut().expect("there is a page").push(group.clone());
    }
    let last = pages.len() - 1;
    let parts = pages.into_iter().enumerate().map(|(index, groups)| {
        page(&Table {
            caption: format!("{}{}", table.caption, if index > 0 { " (continued)" } else { "" }),
            label_columns: table.label_columns,
            header: table.header.clone(),
            groups,
            notes: if index == last { table.notes.clone() } else { Vec::new() },
        })
    });
    parts.collect::<Vec<_>>().join("\n")
}

fn is_wide(table: &Table) -> bool {
    /// The space between two columns, in characters.
    const GAP: usize = 3;
    let width = |column: usize| {
        let lines = table.groups.iter().flatten().chain([&table.header]);
        lines.filter_map(|line| Some(line.get(column)?.text.chars().count() + GAP)).max()
    };
    (0..table.header.len()).filter_map(width).sum::<usize>() > PAGE_CHARACTERS
}

fn page(table: &Table) -> String {
    let (open, close) =
        if is_wide(table) { (r"\resizebox{\linewidth}{!}{", "}") } else { ("", "") };
    let line = |entries: &Vec<Entry>| {
        format!("{} \\\\\n", entries.iter().map(entry).collect::<Vec<_>>().join(" & "))
    };
    let is_grouped = table.groups.iter().any(|group| group.len() > 1);
    let groups: Vec<String> =
        table.groups.iter().map(|group| group.iter().map(line).collect()).collect();
    let notes: String = table.notes.iter().map(|note| entry(note) + "\\par\n").collect();
    format!(
        "\\medskip\\begin{{minipage}}{{\\linewidth}}\n\\textbf{{{}}}\\par\\smallskip\\footnotesize\n\
         {open}\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}{close}\
         \\par\\smallskip\n{notes}\\end{{minipage}}\n",
        escape(&table.caption),
        table.alignment(),
        line(&table.header),
        groups.join(if is_grouped { "\\addlinespace\n" } else { "" }),
    )
}
