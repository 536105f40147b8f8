//! `bench-runner profile`

use std::path::Path;

use clap::ValueEnum;

use super::arguments::BenchmarkArgs;
use super::progress::Progress;
use super::subjects::{PhaseArgs, TopArgs};
use super::{Outcome, print, print_json, print_verbatim};
use crate::error::suggestion;
use crate::profile::difference::Difference;
use crate::profile::{Function, Kind, Profile};
use crate::report::profile::{self as report, View, callgrind, flame_graph, listing};
use crate::subject::Subject;
use crate::{Error, Result, files, json_file};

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
  bench-runner profile before.json guest.elf")]
pub(super) struct Args {
    #[command(flatten)]
    subjects: BenchmarkArgs,

    #[command(flatten, next_help_heading = "Output")]
    phase: PhaseArgs,

    /// What the table has a row for
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    by: View,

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

enum Source {
    Run(Subject),
    Saved(Profile),
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let mut sources = Vec::new();
    let is_saved = |name: &Path| name.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    for names in args.subjects.names.chunk_by(|a, b| !is_saved(a) && !is_saved(b)) {
        if is_saved(&names[0]) {
            sources.push(Source::Saved(read(&names[0])?));
        } else {
            sources.extend(args.subjects.subjects_of(names)?.into_iter().map(Source::Run));
        }
    }
    let profile = |source: &Source| match source {
        Source::Run(it) => Profile::of(it, args.phase.phase(), &mut Progress::new(1).share()),
        Source::Saved(it) => Ok(it.clone()),
    };
    let top = args.top.rows();
    let is_plain = args.annotate.is_none() && matches!(args.format, Format::Table | Format::Json);
    let shapes_a_run = args.phase.phase().is_some()
        || args.subjects.benchmark_flag().is_some()
        || args.subjects.platform.names_a_machine();
    let refuse = |problem: &str| Err(Error::Usage(problem.into()));
    match &sources[..] {
        [Source::Saved(_)] => {
            refuse("a saved profile needs a second one, or a run, to differ from")
        }
        [Source::Saved(_), Source::Saved(_)] if shapes_a_run => {
            refuse("saved profiles are not run again; leave out the flags that would shape a run")
        }
        [only] => show(&profile(only)?, args, top),
        [_, _] if !is_plain => refuse("a difference can be shown as a table or as JSON only"),
        [before, after] => {
            let difference = Difference::between(&profile(before)?, &profile(after)?);
            match args.format {
                Format::Json => print_json(difference),
                _ => print(&report::difference(&difference, args.by, top)),
            }
        }
        _ => refuse("profile takes one combination of name, variant, device and size, or two"),
    }?;
    Ok(Outcome::Success)
}

fn show(profile: &Profile, args: &Args, top: usize) -> Result<()> {
    match (args.format, &args.annotate) {
        (_, Some(names)) => print(&listing::text(profile, &chosen(profile, names, top)?)),
        (Format::Table, _) => print(&report::table(profile, args.by, top)),
        (Format::Json, _) => print_json(profile),
        (Format::Callgrind, _) => print_verbatim(&callgrind::text(profile)),
        (Format::Folded, _) => print_verbatim(&report::folded(profile)),
        (Format::Svg, _) => print_verbatim(&flame_graph::svg(profile)),
    }
}

fn chosen<'a>(profile: &'a Profile, names: &[String], top: usize) -> Result<Vec<&'a Function>> {
    let code = || profile.functions.iter().filter(|it| it.kind == Kind::Code);
    if names.is_empty() {
        return Ok(code().take(top).collect());
    }
    let find = |name: &String| {
        code().find(|it| it.name == name.trim()).ok_or_else(|| {
            let hint = suggestion(name, code().map(|it| &*it.name));
            Error::Usage(format!("no function called '{name}' was executed{hint}"))
        })
    };
    names.iter().map(find).collect()
}

fn read(path: &Path) -> Result<Profile> {
    json_file::parse(&files::read_text(path)?).map_err(|why| {
        Error::file(path, format!("not a profile ({why}); `profile --format json` writes one"))
    })
}
