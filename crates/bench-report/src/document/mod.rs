//! Headings, prose, tables and charts, written once and shown in any format.

mod html;
mod latex;
mod markdown;
mod model;
mod terminal;

pub use model::{Block, Document, Entry, Finding, Table, Tone};
