//! `bench-runner profile`

use std::path::Path;

use bench_batch::Progress;
use bench_inspect::profile::layout::{
    View, callgrind, difference_table, flame_graph, folded, listing, table,
};
use bench_inspect::profile::{Difference, Profile};
use bench_measure::run::Workload;
use clap::ValueEnum;

use crate::cli::arguments::{PhaseArgs, Take, TopArgs, WorkloadArgs};
use crate::cli::console::{print, print_json, print_verbatim};
use crate::cli::error::{Error, Outcome, Result, UsageError};

/// Show exactly where the cycles of a benchmark or a program go
///
/// It takes what `run` or `exec` takes. Given two things, it shows their difference: two names, two
/// values of one flag, or profiles saved with --format json in files that end in .json.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner profile seal
  bench-runner profile arc4 --phase bulk --by type
  bench-runner profile arc4 --annotate=guest_process
  bench-runner profile seal --format svg > seal.svg
  bench-runner profile arc4 --device palm-v,ideal
  bench-runner profile --gate bench-gate.toml my-aes
  bench-runner profile before.json guest.elf
  bench-runner profile App.prc --rom palmv.rom --do 'tap 80,150' --step 1 --open-os")]
pub(crate) struct Args {
    #[command(flatten)]
    workloads: WorkloadArgs,

    #[command(flatten, next_help_heading = "Output")]
    phase: PhaseArgs,

    /// What the table has a row for
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    by: ViewName,

    #[command(flatten)]
    top: TopArgs,

    /// Disassemble these functions [default: the costliest], with each instruction's cycles
    #[arg(long, value_name = "FUNCTION", num_args = 0.., value_delimiter = ',', conflicts_with_all = ["by", "format"])]
    annotate: Option<Vec<String>>,

    /// How to write the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "text")]
    Table,
    Json,
    /// For callgrind_annotate and KCachegrind
    Callgrind,
    /// A line for each stack
    Folded,
    /// A flame graph
    Svg,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum ViewName {
    #[default]
    Function,
    Line,
    Instruction,
    /// The mnemonic, of any size
    Type,
}

impl From<ViewName> for View {
    fn from(name: ViewName) -> Self {
        match name {
            ViewName::Function => Self::Function,
            ViewName::Line => Self::Line,
            ViewName::Instruction => Self::Instruction,
            ViewName::Type => Self::Type,
        }
    }
}

enum Source {
    Run(Workload),
    Saved(Box<Profile>),
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let mut sources = Vec::new();
    let is_saved = |name: &Path| {
        name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    };
    for names in args.workloads.benchmark.names.chunk_by(|a, b| !is_saved(a) && !is_saved(b)) {
        if is_saved(&names[0]) {
            sources.push(Source::Saved(Profile::read(&names[0])?.into()));
        } else {
            sources.extend(
                args.workloads.workloads_of(names, Take::First)?.into_iter().map(Source::Run),
            );
        }
    }
    let profile = |source: &Source| match source {
        Source::Run(workload) => {
            Profile::of(workload, args.phase.phase(), &mut Progress::new(1).share())
        }
        Source::Saved(saved) => Ok(Profile::clone(saved)),
    };
    let top = args.top.rows();
    let is_plain = args.annotate.is_none() && matches!(args.format, Format::Table | Format::Json);
    let shapes_a_run = args.phase.phase().is_some() || args.workloads.shapes_a_run();
    let refuse = |problem| Err(Error::Usage(problem));
    match &sources[..] {
        [Source::Saved(_)] => refuse(UsageError::LoneSavedProfile),
        [Source::Saved(_), Source::Saved(_)] if shapes_a_run => {
            refuse(UsageError::FlagsForSavedProfiles)
        }
        [only] => show(&profile(only)?, args, top),
        [_, _] if !is_plain => refuse(UsageError::DifferenceFormat),
        [before, after] => {
            let difference = Difference::between(&profile(before)?, &profile(after)?);
            match args.format {
                Format::Json => print_json(difference),
                _ => print(&difference_table(&difference, args.by.into(), top)),
            }
        }
        _ => refuse(UsageError::TooManyProfiles),
    }?;
    Ok(Outcome::Success)
}

fn show(profile: &Profile, args: &Args, top: usize) -> Result<()> {
    match (args.format, &args.annotate) {
        (_, Some(names)) => print(&listing(profile, names, top)?),
        (Format::Table, _) => print(&table(profile, args.by.into(), top)),
        (Format::Json, _) => print_json(profile),
        (Format::Callgrind, _) => print_verbatim(&callgrind(profile)),
        (Format::Folded, _) => print_verbatim(&folded(profile)),
        (Format::Svg, _) => print_verbatim(&flame_graph(profile)),
    }
}
