//! The formats of the commands whose results go to CI systems: `run`, `check` and `compare`.

use std::path::PathBuf;

use bench_gate::compare::Comparison;
use bench_gate::layout::{Layout, bencher, bencher_v1, document, github_action_benchmark, junit};
use bench_io::files;
use bench_io::formats::json_file;
use bench_io::text::printable;
use clap::{Args, ValueEnum};

use crate::cli::console::print_verbatim;
use crate::cli::error::{BadReport, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum CiFormat {
    #[default]
    #[value(alias = "text")]
    Table,
    Json,
    #[value(alias = "md")]
    Markdown,
    Junit,
    #[value(aliases = ["github", "github-benchmark"])]
    GithubActionBenchmark,
    #[value(alias = "bencher-v0")]
    Bencher,
    BencherV1,
}

#[derive(Args, Debug)]
pub(crate) struct CiFormatArgs {
    /// How to write the result
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: CiFormat,

    /// Also write the result to a file, such as junit=report.xml
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file, help_heading = "Output")]
    report: Vec<(CiFormat, PathBuf)>,
}

fn format_and_file(text: &str) -> Result<(CiFormat, PathBuf), BadReport> {
    let names = CiFormat::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    let formats = names.map(|name| name.get_name().to_owned()).collect();
    let parsed = text.split_once('=').filter(|(_, file)| !file.is_empty());
    let parsed = parsed.and_then(|(format, file)| {
        Some((CiFormat::from_str(format.trim(), true).ok()?, file.into()))
    });
    parsed.ok_or(BadReport { formats })
}

/// One result, in each form that differs from command to command.
pub(crate) struct Renderings<'a> {
    pub(crate) table: String,
    pub(crate) json: String,
    pub(crate) markdown: String,
    pub(crate) comparison: &'a Comparison,
}

impl<'a> Renderings<'a> {
    pub(crate) fn of_comparison(comparison: &'a Comparison, title: &str, layout: Layout) -> Self {
        let document = document(comparison, title, layout);
        Self {
            table: format!("{title}\n\n{}", document.terminal()),
            json: json_file::to_string(comparison),
            markdown: document.markdown(false),
            comparison,
        }
    }

    fn text(&self, format: CiFormat) -> String {
        match format {
            CiFormat::Table => printable(&self.table),
            CiFormat::Json => self.json.clone(),
            CiFormat::Markdown => printable(&self.markdown),
            CiFormat::Junit => junit(self.comparison),
            CiFormat::GithubActionBenchmark => github_action_benchmark(self.comparison),
            CiFormat::Bencher => bencher(self.comparison),
            CiFormat::BencherV1 => bencher_v1(self.comparison),
        }
    }
}

impl CiFormatArgs {
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.report.iter().map(|(_, path)| path)
    }

    pub(crate) fn is_table(&self) -> bool {
        self.format == CiFormat::Table
    }

    pub(crate) fn write_reports(&self, renderings: &Renderings) -> Result<()> {
        for (format, path) in &self.report {
            files::write(path, renderings.text(*format))?;
        }
        Ok(())
    }

    /// A closed pipe is no reason to change the exit code, which a gate depends on.
    pub(crate) fn write(&self, renderings: &Renderings) -> Result<()> {
        self.write_reports(renderings)?;
        match print_verbatim(&renderings.text(self.format)) {
            Err(error) if error.is_stopped() => Ok(()),
            other => other,
        }
    }

    pub(crate) fn write_comparison(
        &self,
        comparison: &Comparison,
        title: &str,
        layout: Layout,
    ) -> Result<()> {
        self.write(&Renderings::of_comparison(comparison, title, layout))
    }
}
