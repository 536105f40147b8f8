//! A document with its data, in every format at once.

use std::path::{Path, PathBuf};

use bench_io::files::{self, FileError};

use crate::document::Document;

/// All that a long piece of work has to show.
#[derive(Debug)]
pub struct Report {
    /// It leads with the conclusions.
    pub document: Document,
    /// It ends with them, where they stay on the screen.
    pub terminal: Document,
    pub json: String,
    /// CSV files with their names, the main one first.
    pub sheets: Vec<(&'static str, String)>,
}

impl Report {
    /// Writes every format and every chart into `folder`, and returns the page to open.
    pub fn write_to(&self, folder: &Path) -> Result<PathBuf, FileError> {
        const PAGE: &str = "index.html";
        let Self { document, json, sheets, .. } = self;
        let formats = [
            (PAGE, document.html()),
            ("report.md", document.markdown(true)),
            ("report.tex", document.latex()),
            ("report.json", json.clone()),
        ];
        for (name, text) in formats.iter().chain(sheets) {
            files::write(&folder.join(name), text)?;
        }
        for (name, chart) in document.charts() {
            files::write(&folder.join(name), chart.svg())?;
        }
        Ok(folder.join(PAGE))
    }
}
