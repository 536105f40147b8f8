//! `bench-runner replay`

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use super::study::StudyArgs;
use super::{Outcome, note};
use crate::Result;
use crate::replay::Agenda;
use crate::replay::originals::Originals;
use crate::replay::paper::PaperId;
use crate::report::replay::Report;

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
pub(super) struct Args {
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
    let subject = args.paper.to_lowercase();
    let mut papers = PaperId::ALL.to_vec();
    papers.retain(|paper| [paper.name(), "all"].contains(&&*subject));
    let originals = args.originals.as_deref().map(find_originals).transpose()?.unwrap_or_default();

    let agendas = Agenda::for_papers(&papers, &args.table, args.quick, &originals)?;
    let tasks = agendas.iter().flat_map(|agenda| agenda.tasks.clone());
    args.study.carry_out(&subject, tasks, &originals, |records| {
        Report::of_replays(&agendas.iter().map(|it| it.conclude(records)).collect::<Vec<_>>())
    })?;
    Ok(Outcome::Success)
}

fn find_originals(folder: &Path) -> Result<Originals> {
    let originals = Originals::find(folder)?;
    for name in Originals::names().into_iter().filter(|name| originals.path(name).is_none()) {
        note(&format!(
            "warning: {} has no {name}, so our own code runs in its place",
            folder.display()
        ));
    }
    Ok(originals)
}
