//! The formats of the commands whose results go to CI systems: `run`, `check` and `compare`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::print_verbatim;
use crate::comparison::Comparison;
use crate::report::comparison::Layout;
use crate::report::{self, ci, printable};
use crate::{Error, Result, files};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum CiFormat {
    #[default]
    #[value(alias = "text")]
    Table,
    Json,
    #[value(alias = "md")]
    Markdown,
    Junit,
    #[value(aliases = ["github", "github-benchmark"])]
    GithubActionBenchmark,
    Bencher,
}

#[derive(Args, Debug)]
pub(super) struct CiFormatArgs {
    /// How to write the result
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: CiFormat,

    /// Also write the result to a file, such as junit=report.xml
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file, help_heading = "Output")]
    report: Vec<(CiFormat, PathBuf)>,
}

fn format_and_file(text: &str) -> Result<(CiFormat, PathBuf), String> {
    let names = CiFormat::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    let names: Vec<_> = names.map(|it| it.get_name().to_owned()).collect();
    let parsed = text.split_once('=').filter(|(_, file)| !file.is_empty());
    let parsed = parsed.and_then(|(format, file)| {
        Some((CiFormat::from_str(format.trim(), true).ok()?, file.into()))
    });
    parsed.ok_or_else(|| format!("write FORMAT=FILE, with one of {}", names.join(", ")))
}

/// One result, in each form that differs from command to command.
pub(super) struct Forms<'a> {
    pub(super) table: String,
    pub(super) json: String,
    pub(super) markdown: String,
    pub(super) comparison: &'a Comparison,
}

impl Forms<'_> {
    fn text(&self, format: CiFormat) -> String {
        match format {
            CiFormat::Table => printable(&self.table),
            CiFormat::Json => self.json.clone(),
            CiFormat::Markdown => printable(&self.markdown),
            CiFormat::Junit => printable(&ci::junit(self.comparison)),
            CiFormat::GithubActionBenchmark => {
                ci::github_action_benchmark(&self.comparison.results)
            }
            CiFormat::Bencher => ci::bencher(&self.comparison.results),
        }
    }
}

impl CiFormatArgs {
    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.report.iter().map(|(_, path)| path)
    }

    /// A closed pipe is no reason to change the exit code, which a gate depends on.
    pub(super) fn write(&self, forms: &Forms) -> Result<()> {
        for (format, path) in &self.report {
            files::write(path, forms.text(*format))?;
        }
        match print_verbatim(&forms.text(self.format)) {
            Err(Error::Stopped) => Ok(()),
            other => other,
        }
    }

    pub(super) fn write_comparison(
        &self,
        comparison: &Comparison,
        title: &str,
        layout: Layout,
    ) -> Result<()> {
        let document = report::comparison::document(comparison, title, layout);
        let (table, markdown) =
            (format!("{title}\n\n{}", document.terminal()), document.markdown(false));
        self.write(&Forms { table, json: report::json(comparison), markdown, comparison })
    }
}
