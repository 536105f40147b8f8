//! `bench-runner replay`

use std::path::{Path, PathBuf};

use bench_io::text::note;
use bench_replay::analysis::ReplayPlan;
use bench_replay::layout::replay_report;
use bench_replay::paper::PaperId;
use bench_replay::simulation::{Originals, Records};
use clap::builder::PossibleValuesParser;

use crate::cli::arguments::StudyArgs;
use crate::cli::error::{Outcome, Result};

/// Rerun a paper's tables and figures, and test its claims
///
/// Finished runs are kept, so a replay that was stopped carries on where it was.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner replay wong --table 2,8
  bench-runner replay all --quick
  bench-runner replay all --originals ~/palm --out report
  bench-runner replay all --shard 1/4 --out shards
  bench-runner replay all --merge shards --out report")]
pub(crate) struct Args {
    /// The paper to replay
    #[arg(value_parser = papers(), ignore_case = true)]
    paper: String,

    /// Only these tables, by number or by a name such as prose
    #[arg(long, value_name = "N", value_delimiter = ',')]
    table: Vec<String>,

    /// A folder with Wong's ARC4Lib.prc and DESLib.prc, to run in Tables 2 and 5 to 7
    #[arg(long, value_name = "DIR")]
    originals: Option<PathBuf>,

    /// Leave out the longest cells, and say which
    #[arg(long)]
    quick: bool,

    #[command(flatten)]
    study: StudyArgs,
}

fn papers() -> PossibleValuesParser {
    PossibleValuesParser::new(PaperId::ALL.map(PaperId::name).into_iter().chain(["all"]))
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let name = args.paper.to_lowercase();
    let mut papers = PaperId::ALL.to_vec();
    papers.retain(|paper| [paper.name(), "all"].contains(&&*name));
    let originals = args.originals.as_deref().map(find_originals).transpose()?.unwrap_or_default();

    let plans = ReplayPlan::for_papers(&papers, &args.table, args.quick, &originals)?;
    let tasks = plans.iter().flat_map(|plan| plan.tasks.clone()).collect();
    let report = |records: &Records| {
        replay_report(&plans.iter().map(|plan| plan.conclude(records)).collect::<Vec<_>>())
    };
    args.study.run(&name, tasks, &originals, &report)?;
    Ok(Outcome::Success)
}

fn find_originals(folder: &Path) -> Result<Originals> {
    let originals = Originals::find(folder)?;
    for name in originals.missing() {
        note(&format!(
            "warning: {} has no {name}, so our own code runs in its place",
            folder.display()
        ));
    }
    Ok(originals)
}
