//! What `replay` and `explore` share: a batch of a paper's runs, in two rounds.

use bench_batch::{Task, schedule};
use bench_replay::analysis::Provenance;
use bench_replay::paper::RunSpec;
use bench_replay::simulation::{Originals, Record, Records, simulate};
use bench_report::Report;
use clap::Args;

use super::batch::BatchArgs;
use super::host::EngineArgs;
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

#[derive(Args, Debug)]
pub(crate) struct StudyArgs {
    #[command(flatten)]
    batch: BatchArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

impl StudyArgs {
    /// Does the tasks, or this shard's, and writes the result.
    pub(crate) fn run(&self, study: Study) -> Result<()> {
        let Study { name, command, originals, tasks, further_tasks, report } = study;
        let mut tasks = self.batch.begin(tasks)?;
        let simulator = (!self.batch.merges()).then(|| -> Result<_> {
            let engine = self.engine.engine()?;
            Ok((engine, self.batch.runner(&format!("{engine:?} engine"))?))
        });
        let simulator = simulator.transpose()?;
        let obtain = |tasks: &[Task<RunSpec>]| -> Result<Vec<Record>> {
            match &simulator {
                Some((engine, runner)) => Ok(simulate(tasks, originals, *engine, runner)?),
                None => self.batch.merged(tasks),
            }
        };
        let mut records = obtain(&tasks)?;
        let further = schedule(further_tasks(&Records::new(&tasks, &records)));
        if !further.is_empty() {
            records.extend(obtain(&further)?);
            tasks.extend(further);
        }
        self.batch.finish(name, &tasks, records, |records| {
            let records = Records::new(&tasks, &records);
            let provenance = Provenance::new(command, origin::commit(), &records, originals)?;
            Ok(report(&records, &provenance))
        })
    }
}
