//! `bench-runner replay`

use std::path::{Path, PathBuf};

use bench_io::text::note;
use bench_replay::analysis::ReplayPlan;
use bench_replay::layout::replay_report;
use bench_replay::paper::PaperId;
use bench_replay::simulation::Originals;
use clap::builder::PossibleValuesParser;

use crate::cli::arguments::{Study, StudyArgs};
use crate::cli::error::{Outcome, Result};
use crate::cli::origin::flag;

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

    /// A folder to search, with the folders within it, for Wong's ARC4Lib.prc and DESLib.prc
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
    args.study.run(Study {
        name: &name,
        command: format!(
            "bench-runner replay {name}{}{}{}",
            flag("table", (!args.table.is_empty()).then(|| args.table.join(","))),
            flag("originals", args.originals.iter().map(|folder| folder.display())),
            if args.quick { " --quick" } else { "" },
        ),
        originals: &originals,
        tasks: plans.iter().flat_map(|plan| plan.tasks.clone()).collect(),
        further_tasks: &|records| {
            plans.iter().flat_map(|plan| plan.further_tasks(records)).collect()
        },
        report: &|records, provenance| {
            let replays: Vec<_> = plans.iter().map(|plan| plan.conclude(records)).collect();
            replay_report(&replays, provenance)
        },
    })?;
    Ok(Outcome::Success)
}

fn find_originals(folder: &Path) -> Result<Originals> {
    let originals = Originals::find(folder)?;
    for (name, path, _) in originals.found() {
        note(&format!("Found {name} at {}.", path.display()));
    }
    let reach = if originals.is_cut_short { ", as far as the search went" } else { "" };
    for name in originals.missing() {
        let folder = folder.display();
        note(&format!("warning: {folder} has no {name}{reach}, so our own code runs in its place"));
    }
    Ok(originals)
}

#[cfg(test)]
mod tests {
    use bench_batch::{Task, schedule};
    use bench_measure::request::Benchmark;
    use clap::Parser;

    use super::*;
    use crate::cli::arguments::BenchmarkArgs;

    #[derive(Parser)]
    struct CommandLine {
        #[command(flatten)]
        benchmark: BenchmarkArgs,
    }

    /// All that decides a count.
    fn settings(benchmark: &Benchmark) -> String {
        let Benchmark {
            guest,
            variant,
            options,
            key,
            iv,
            extra,
            message,
            samples,
            calls,
            seed,
            other_secret: _,
            platform,
        } = benchmark;
        format!(
            "{:?}",
            (
                guest.name(),
                variant,
                options,
                key,
                iv,
                extra,
                message,
                samples,
                calls,
                seed,
                platform
            )
        )
    }

    #[test]
    fn every_printed_command_parses_to_the_run_that_is_simulated() {
        let originals = Originals::default();
        let plans = ReplayPlan::for_papers(&PaperId::ALL, &[], false, &originals).unwrap();
        let tasks = schedule(plans.into_iter().flat_map(|plan| plan.tasks));
        assert!(tasks.len() > 3 * 450, "{}", tasks.len());
        for Task { work: run, .. } in tasks {
            let printed = run.to_string();
            // The command's name takes the place of the program's, and `profile` adds only a view.
            let words = printed.split(' ').skip(1).take_while(|&word| word != "--by");
            let parsed = CommandLine::parse_from(words).benchmark.single("a cell").unwrap();
            assert_eq!(
                settings(&parsed),
                settings(&originals.benchmark(&run).unwrap()),
                "{printed}"
            );
        }
    }
}
