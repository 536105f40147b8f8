//! A document as LaTeX.

use super::model::{Block, Document, Entry, Finding, Table};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
";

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

fn table(table: &Table) -> String {
    let line = |entries: &Vec<Entry>| {
        format!("{} \\\\\n", entries.iter().map(entry).collect::<Vec<_>>().join(" & "))
    };
    let is_grouped = table.groups.iter().any(|group| group.len() > 1);
    let groups: Vec<String> =
        table.groups.iter().map(|group| group.iter().map(line).collect()).collect();
    let notes: String = table.notes.iter().map(|note| entry(note) + "\\par\n").collect();
    format!(
        "\\medskip\\begin{{minipage}}{{\\linewidth}}\n\\textbf{{{}}}\\par\\smallskip\\footnotesize\n\
         \\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\
         \\par\\smallskip\n{notes}\\end{{minipage}}\n",
        escape(&table.caption),
        table.alignment(),
        line(&table.header),
        groups.join(if is_grouped { "\\addlinespace\n" } else { "" }),
    )
}
