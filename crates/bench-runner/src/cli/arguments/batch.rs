//! What `replay`, `explore` and `survey` share: many runs, cached or in shards, and a report in any
//! format.

use std::path::PathBuf;

use bench_batch::{BatchError, Cache, Runner, Shard, Task, merge, schedule};
use bench_io::files;
use bench_io::text::{note, warn};
use bench_report::Report;
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::host::JobsArgs;
use crate::cli::console::{print, print_verbatim};
use crate::cli::error::Result;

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
pub(crate) struct BatchArgs {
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
}

impl BatchArgs {
    /// The tasks in order, or this shard's part of them.
    pub(crate) fn begin<Work>(&self, tasks: Vec<Task<Work>>) -> Result<Vec<Task<Work>>> {
        // A bad folder should not come to light after half an hour.
        if let Some(folder) = &self.out {
            files::prepare_folder(folder)?;
        }
        Ok(match self.shard {
            Some(shard) => shard.select(schedule(tasks)),
            None => schedule(tasks),
        })
    }

    /// Whether the records come from the files of shards, so that nothing is to be run.
    pub(crate) fn merges(&self) -> bool {
        !self.merge.is_empty()
    }

    pub(crate) fn merged<Work, Record: Serialize + DeserializeOwned>(
        &self,
        tasks: &[Task<Work>],
    ) -> Result<Vec<Record>> {
        Ok(merge(&self.merge, tasks)?)
    }

    /// Only runs that were kept with the same `scope` are reused.
    pub(crate) fn runner(&self, scope: &str) -> Result<Runner> {
        Ok(Runner { threads: self.jobs.jobs, cache: self.open_cache(scope)? })
    }

    /// Writes this shard's file, whose name starts with `name`, or else the report.
    pub(crate) fn finish<Work, Record: Serialize>(
        &self,
        name: &str,
        tasks: &[Task<Work>],
        records: Vec<Record>,
        report: impl FnOnce(Vec<Record>) -> Result<Report>,
    ) -> Result<()> {
        let Some(shard) = self.shard else { return self.write(&report(records)?) };
        let json = shard.to_json(tasks, records)?;
        match &self.out {
            Some(folder) => Ok(files::write(&folder.join(shard.file_name(name)), json)?),
            None => print_verbatim(&json),
        }
    }

    /// The work goes ahead without a cache, unless --cache names a place that cannot be one.
    fn open_cache(&self, scope: &str) -> Result<Option<Cache>, BatchError> {
        let opened = match &self.cache {
            _ if self.no_cache => return Ok(None),
            Some(folder) => match Cache::open(folder, scope) {
                Err(BatchError::File(error)) if error.problem.is_disk_full() => Err(error.into()),
                opened => Ok(opened?),
            },
            None => Cache::open_default(scope),
        };
        let regret = |error: &BatchError| {
            warn(&format!("no run will be kept; --cache names another folder: {error}"));
        };
        Ok(opened.inspect_err(regret).ok())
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
