//! What `replay` and `explore` share: many runs, cached or in shards, and a report in any format.

use std::path::PathBuf;

use bench_batch::{BatchError, Cache, Runner, Shard, Task, merge, schedule};
use bench_io::files;
use bench_io::text::note;
use bench_replay::analysis::Provenance;
use bench_replay::paper::RunSpec;
use bench_replay::simulation::{Originals, Record, Records, simulate};
use bench_report::Report;
use clap::{Args, ValueEnum};
use emu_core::Engine;

use super::host::{EngineArgs, JobsArgs};
use crate::cli::console::{print, print_verbatim};
use crate::cli::error::Result;
use crate::cli::origin;

/// The work of one command.
pub(crate) struct Study<'a> {
    /// It names a shard's file.
    pub(crate) name: &'a str,
    /// With the arguments that decide the results, and no others.
    pub(crate) command: String,
    pub(crate) originals: &'a Originals,
    pub(crate) tasks: Vec<Task<RunSpec>>,
    /// The runs that depend on the results of `tasks`.
    pub(crate) further_tasks: &'a dyn Fn(&Records) -> Vec<Task<RunSpec>>,
    pub(crate) report: &'a dyn Fn(&Records, &Provenance) -> Report,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "text")]
    Table,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    Html,
}

#[derive(Args, Debug)]
pub(crate) struct StudyArgs {
    /// How to write the result
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    format: Format,

    /// Also write every format and figure to this folder; open index.html there
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,

    /// Do one of N parts of the work, and write its runs to --out or stdout for --merge
    #[arg(long, value_name = "I/N", help_heading = "Host")]
    shard: Option<Shard>,

    /// Report from the files of all shards, or folders of them, and simulate nothing
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "shard", help_heading = "Host")]
    merge: Vec<PathBuf>,

    /// Where finished runs are kept [default: bench-runner in the user's cache folder]
    #[arg(long, value_name = "DIR", help_heading = "Host")]
    cache: Option<PathBuf>,

    /// Neither reuse nor keep any run
    #[arg(long, conflicts_with = "cache", help_heading = "Host")]
    no_cache: bool,

    #[command(flatten)]
    jobs: JobsArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

impl StudyArgs {
    /// Does the tasks, or this shard's, and writes the result.
    pub(crate) fn run(&self, study: Study) -> Result<()> {
        let Study { name, command, originals, tasks, further_tasks, report } = study;
        // A bad folder should not come to light after half an hour.
        if let Some(folder) = &self.out {
            files::prepare_folder(folder)?;
        }
        let mut tasks = schedule(tasks);
        if let Some(shard) = self.shard {
            tasks = shard.select(tasks);
        }
        let simulator = self.merge.is_empty().then(|| self.simulator()).transpose()?;
        let obtain = |tasks: &[Task<RunSpec>]| -> Result<Vec<Record>> {
            Ok(match &simulator {
                Some((engine, runner)) => simulate(tasks, originals, *engine, runner)?,
                None => merge(&self.merge, tasks)?,
            })
        };
        let mut records = obtain(&tasks)?;
        let further = schedule(further_tasks(&Records::new(&tasks, &records)));
        if !further.is_empty() {
            records.extend(obtain(&further)?);
            tasks.extend(further);
        }

        if let Some(shard) = self.shard {
            let json = shard.to_json(&tasks, records)?;
            return match &self.out {
                Some(folder) => Ok(files::write(&folder.join(shard.file_name(name)), json)?),
                None => print_verbatim(&json),
            };
        }
        let records = Records::new(&tasks, &records);
        let provenance = Provenance::new(command, origin::commit(), &records, originals)?;
        self.write(&report(&records, &provenance))
    }

    fn simulator(&self) -> Result<(Engine, Runner)> {
        let engine = self.engine.engine()?;
        let cache = self.open_cache(&format!("{engine:?} engine"))?;
        Ok((engine, Runner { threads: self.jobs.jobs, cache }))
    }

    /// The user's own cache folder is a convenience: without it, the work goes ahead.
    fn open_cache(&self, scope: &str) -> Result<Option<Cache>, BatchError> {
        if self.no_cache || self.cache.is_some() {
            return self.cache.as_deref().map(|folder| Cache::open(folder, scope)).transpose();
        }
        let warn = |error: &BatchError| {
            note(&format!("warning: no run will be kept; --cache names another folder: {error}"));
        };
        Ok(Cache::open_default(scope).inspect_err(warn).ok())
    }

    fn write(&self, report: &Report) -> Result<()> {
        if let Some(folder) = &self.out {
            note(&format!("The report is {}.", report.write_to(folder)?.display()));
        }
        match self.format {
            Format::Table => print(&report.terminal.terminal()),
            Format::Json => print_verbatim(&report.json),
            Format::Csv => print_verbatim(&report.sheets[0].1),
            Format::Markdown => print_verbatim(&report.document.markdown(false)),
            Format::Latex => print_verbatim(&report.document.latex()),
            Format::Html => print_verbatim(&report.document.html()),
        }
    }
}
