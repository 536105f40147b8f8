//! `bench-runner leakage`

use std::path::{Path, PathBuf};

use bench_gate::check::Gate;
use bench_guest::catalogue::Catalogue;
use bench_inspect::leakage::{
    Method, Search, Secrets, each_with_a_secret, find_leaks, leakage_text,
};
use bench_io::formats::json_file::Results;
use bench_measure::run::Workload;

use crate::cli::arguments::{FormatArgs, JobsArgs, PhaseArgs, Take, TopArgs, WorkloadArgs};
use crate::cli::error::{Outcome, Result};

/// Find the instructions whose time or execution depends on a secret
///
/// It takes what `run` or `exec` takes, or `all` for every built-in guest, and exits with 3 if it
/// finds any. It follows the secret through every instruction, and looks for two secrets that
/// show each leak.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner leakage rc5
  bench-runner leakage aes-128 --vary inputs --secrets 200
  bench-runner leakage program.elf --vary password
  bench-runner leakage aes-128 --method flow --addresses
  bench-runner leakage all --size 64")]
pub(crate) struct Args {
    #[command(flatten)]
    workloads: WorkloadArgs,

    /// key, message or inputs, or a program's global variable [default: a cipher's key, a hash's
    /// message, an operation's secret operands, what a program marks as secret, or the text that
    /// is typed into an application]
    #[arg(long, value_name = "WHAT", help_heading = "Secrets")]
    vary: Option<String>,

    /// How many secrets to try
    #[arg(long, value_name = "N", default_value_t = 32, help_heading = "Secrets")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    secrets: u32,

    /// How to look for leaks
    #[arg(long, value_enum, ignore_case = true, default_value_t, help_heading = "Secrets")]
    method: MethodArg,

    /// Also flag each access through a secret address, which would leak on a CPU with a cache
    #[arg(long, help_heading = "Secrets")]
    addresses: bool,

    #[command(flatten, next_help_heading = "Output")]
    phase: PhaseArgs,

    #[command(flatten)]
    top: TopArgs,

    #[command(flatten)]
    format: FormatArgs,

    #[command(flatten)]
    jobs: JobsArgs,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum MethodArg {
    /// Follow the secret, and compare runs to see what its leaks lead to
    #[default]
    Both,
    /// Only follow the secret, which takes one run if nothing leaks
    #[value(aliases = ["data-flow", "dataflow", "taint", "track"])]
    Flow,
    /// Only compare runs with random secrets, and vary all inputs of an operation
    Compare,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let method = match args.method {
        MethodArg::Both => Method::Both,
        MethodArg::Flow => Method::Flow,
        MethodArg::Compare => Method::Compare,
    };
    let (seed, mut plans) = (args.workloads.benchmark.seed(), Vec::new());
    for (names, vary) in by_secret(args)? {
        for workload in workloads(&args.workloads, names)? {
            plans.push(Secrets::new(workload, vary.as_deref(), method, seed, args.secrets)?);
        }
    }
    let search = Search {
        phase: args.phase.phase(),
        lists_addresses: args.addresses,
        threads: args.jobs.jobs,
    };
    let results = &find_leaks(&plans, &search)?;
    let printed = args.format.print(Results { results }, || leakage_text(results, args.top.rows()));
    match (printed, results.iter().any(|result| result.leaks)) {
        // A leak is one however little of the report was read.
        (Err(error), true) if error.is_stopped() => Ok(Outcome::Found),
        (Ok(()), true) => Ok(Outcome::Found),
        (printed, _) => printed.map(|()| Outcome::Success),
    }
}

/// Each run of names that have the same secret. An entry of a gate may name its own.
fn by_secret(args: &Args) -> Result<Vec<(&[PathBuf], Option<String>)>> {
    let given = &args.workloads.benchmark;
    // A pipe can be read only once, and is needed for the entries themselves.
    let path = given.gate.as_deref().filter(|path| path.is_file());
    let gate = path.map(|path| Gate::read(Some(path))).transpose()?;
    let secret = |name: &PathBuf| {
        let of_entry = || gate.as_ref()?.secret_of(&name.to_string_lossy());
        args.vary.as_deref().or_else(of_entry).map(str::to_owned)
    };
    let runs = given.names.chunk_by(|a, b| secret(a) == secret(b));
    Ok(runs.map(|names| (names, secret(&names[0]))).collect())
}

fn workloads(args: &WorkloadArgs, names: &[PathBuf]) -> Result<Vec<Workload>> {
    let is_all = |name: &Path| name.as_os_str().eq_ignore_ascii_case("all");
    if !matches!(names, [name] if is_all(name)) {
        return Ok(each_with_a_secret(args.workloads_of(names, Take::All)?)?);
    }
    let names: Vec<_> = Catalogue::built_in()
        .algorithms()
        .map(|algorithm| PathBuf::from(&algorithm.name))
        .collect();
    let mut workloads = Vec::new();
    for benchmark in args.benchmarks_of(&names)? {
        let mut variants = match benchmark.variant {
            Some(_) => benchmark.guest.variants(),
            None => benchmark.guest.algorithm.distinct_variants(),
        };
        variants.retain(|&variant| benchmark.variant.is_none_or(|wanted| wanted == variant));
        workloads
            .extend(variants.into_iter().map(|variant| benchmark.clone().variant(variant).into()));
    }
    Ok(workloads)
}
