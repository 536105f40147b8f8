//! What `replay` and `explore` share: many runs, cached or in shards, and a report in any format.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::arguments::{EngineArgs, JobsArgs};
use super::progress::Progress;
use super::{note, print, print_verbatim};
use crate::replay::originals::Originals;
use crate::replay::runs::{Records, Runner, Shard, Task, schedule};
use crate::replay::store::{self, Cache};
use crate::report::number::counted;
use crate::report::replay::Report;
use crate::{Error, Result, files};

/// A step of the progress bar.
const CYCLES_A_STEP: f64 = 1e5;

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
pub(super) struct StudyArgs {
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
    /// Does the tasks, or this shard's, and writes the result. `subject` names a shard's file.
    pub(super) fn carry_out(
        &self,
        subject: &str,
        tasks: impl IntoIterator<Item = Task>,
        originals: &Originals,
        report: impl FnOnce(&Records) -> Report,
    ) -> Result<()> {
        // A bad folder should not come to light after half an hour.
        if let Some(folder) = &self.out {
            files::prepare_folder(folder)?;
        }
        let tasks = schedule(tasks);
        if let Some(shard) = self.shard {
            let json = shard.json(self.simulate(shard.of(tasks), originals)?, originals)?;
            return match &self.out {
                Some(folder) => files::write(&folder.join(shard.file_name(subject)), json),
                None => print_verbatim(&json),
            };
        }
        let records = match &self.merge[..] {
            [] => self.simulate(tasks, originals),
            paths => store::merge(paths, &tasks, originals),
        };
        self.write(&report(&records?))
    }

    fn simulate(&self, tasks: Vec<Task>, originals: &Originals) -> Result<Records> {
        let (engine, jobs, all) = (self.engine.engine()?, self.jobs.jobs, tasks.len() as u64);
        let runner = Runner { originals, engine, jobs, cache: self.open_cache()? };
        let (mut records, left) = runner.recall(tasks);
        if let Some(cache) = runner.cache.as_ref().filter(|_| !records.0.is_empty()) {
            let (reused, all) = (records.0.len(), counted(all, "run"));
            note(&format!("Reusing {reused} of {all} from {}.", cache.folder.display()));
        }
        let steps = |task: &Task| (task.cycles / CYCLES_A_STEP).ceil() as u64;
        let progress = Progress::of_steps(left.iter().map(steps).sum());
        let done =
            progress.logged(|| runner.simulate(&left, |task| progress.share_of(steps(task))));
        records.0.extend(done?.0);
        Ok(records)
    }

    /// The user's own cache folder is a convenience: without it, the work goes ahead.
    fn open_cache(&self) -> Result<Option<Cache>> {
        if self.no_cache || self.cache.is_some() {
            return self.cache.as_deref().map(Cache::open).transpose();
        }
        let folder = dirs::cache_dir().ok_or_else(|| Error::failed("the user has no cache folder"));
        let cache = folder.and_then(|it| Cache::open(&it.join("bench-runner")));
        let warn = |error: &Error| {
            note(&format!("warning: no run will be kept; --cache names another folder: {error}"));
        };
        Ok(cache.inspect_err(warn).ok())
    }

    fn write(&self, report: &Report) -> Result<()> {
        if let Some(folder) = &self.out {
            write_all(report, folder)?;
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

fn write_all(report: &Report, folder: &Path) -> Result<()> {
    let Report { document, json, sheets, .. } = report;
    let whole = [
        ("index.html", document.html()),
        ("report.md", document.markdown(true)),
        ("report.tex", document.latex()),
        ("report.json", json.clone()),
    ];
    for (name, text) in whole.iter().chain(sheets) {
        files::write(&folder.join(name), text)?;
    }
    for (name, chart) in document.charts() {
        files::write(&folder.join(name), chart.svg())?;
    }
    note(&format!("The report is {}.", folder.join("index.html").display()));
    Ok(())
}
