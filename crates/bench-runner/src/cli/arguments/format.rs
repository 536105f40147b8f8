//! The choice between a table and JSON.

use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::cli::console::{print, print_json};
use crate::cli::error::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    #[value(alias = "text")]
    Table,
    Json,
}

#[derive(Args, Debug)]
pub(crate) struct FormatArgs {
    /// How to write the result
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    pub(crate) format: Format,
}

impl FormatArgs {
    /// Prints `text`, or else `body` as JSON.
    pub(crate) fn print(&self, body: impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        match self.format {
            Format::Table => print(&text()),
            Format::Json => print_json(body),
        }
    }
}
