//! `bench-runner list`

use bench_guest::catalogue::Catalogue;
use serde::Serialize;

use super::arguments::{Format, FormatArgs};
use super::{Outcome, print, print_json};
use crate::report::catalogue::{Entry, in_full, overview};
use crate::{Guest, Result};

/// Show the built-in benchmarks, or the options of some
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:\n  bench-runner list\n  bench-runner list ssc2")]
pub(super) struct Args {
    /// Benchmarks to show in full
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Serialize)]
struct Listing<'a> {
    benchmarks: Vec<Entry<'a>>,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let named = args.names.iter().map(|name| Ok(&Guest::find_algorithm(name)?.name));
    let named = named.collect::<Result<Vec<_>>>()?;
    let families = Catalogue::built_in().families().iter();
    let all = families.flat_map(|family| family.algorithms.iter().map(move |it| (family, it)));
    let wanted = all.filter(|(_, algorithm)| named.is_empty() || named.contains(&&algorithm.name));
    let benchmarks: Vec<_> = wanted.map(|(family, it)| Entry::new(family, it)).collect();

    match args.format.format {
        Format::Json => print_json(Listing { benchmarks }),
        Format::Table if named.is_empty() => print(&overview(&benchmarks)),
        Format::Table => print(&benchmarks.iter().map(in_full).collect::<Vec<_>>().join("\n")),
    }?;
    Ok(Outcome::Success)
}
