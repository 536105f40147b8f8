//! Tables, charts and documents, whatever they hold. It knows nothing of cycles.
//!
//! A [`document::Document`] is written once, and shown on a terminal or as Markdown, HTML or LaTeX.
//! A [`Report`] is a document with its data, as a folder of files.
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and error variants are explained by their names")]

pub mod chart;
mod columns;
pub mod document;
mod markup;
mod report;
mod sheet;

pub use columns::columns;
pub use markup::{escape_markup, markup_safe};
pub use report::Report;
pub use sheet::csv_sheet;
