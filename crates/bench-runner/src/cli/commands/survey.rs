//! `bench-runner survey`

use std::path::PathBuf;
use std::time::Duration;

use bench_measure::request::{Benchmark, values};
use bench_survey::{Flags, NameFilter, NamePattern, Survey};

use crate::cli::arguments::{BatchArgs, PlatformArgs, only};
use crate::cli::error::{Outcome, Result};

/// Build, verify and measure every implementation in a tree, such as PQClean or SUPERCOP
///
/// An implementation is a folder with an api.h. One that fails is a row with its cause, and the rest
/// go on. Finished folders are kept, so a survey that is stopped resumes. It needs m68k-linux-gnu-gcc.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner survey PQClean --include 'ml-*/clean' --out report
  bench-runner survey supercop/crypto_hash --include ref --flags -O2 --flags -Os
  bench-runner survey PQClean/crypto_sign --operation verify --format csv")]
pub(crate) struct Args {
    /// The folders to search
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,

    /// Take only the folders whose path below DIR, or any run of its parts, matches one of these
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    include: Vec<NamePattern>,

    /// Leave out the folders that match
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    exclude: Vec<NamePattern>,

    /// Time only these, such as keypair, encaps, decaps, sign or verify [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = bench_survey::operation)]
    operation: Vec<String>,

    /// The length of a message [default: 2KB, or 33 bytes to sign]
    #[arg(long, value_parser = values::size)]
    size: Option<u64>,

    /// How often to time each operation; a KEM or a signature scheme draws afresh each time
    #[arg(long, value_name = "N", default_value_t = 1)]
    samples: u32,

    /// What keys, messages and randomness are drawn from
    #[arg(long, value_name = "N", default_value_t = Benchmark::DEFAULT_SEED)]
    seed: u64,

    /// One set of compiler flags, in quotes; repeat it to measure each set
    #[arg(long, allow_hyphen_values = true, default_value = "-O2", help_heading = "Compiler")]
    flags: Vec<Flags>,

    /// Another GCC or Clang for the 68000
    #[arg(long, value_name = "COMMAND", help_heading = "Compiler")]
    cc: Option<String>,

    /// How long the compiler may take for one file
    #[arg(long, value_name = "SECONDS", default_value_t = 60, help_heading = "Compiler")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    build_timeout: u64,

    #[command(flatten)]
    platform: PlatformArgs,

    #[command(flatten)]
    batch: BatchArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let survey = Survey {
        flags: args.flags.clone(),
        operations: args.operation.clone(),
        compiler: args.cc.clone(),
        build_timeout: Duration::from_secs(args.build_timeout),
        size: args.size,
        samples: args.samples,
        seed: args.seed,
        platform: only(args.platform.platforms()?, "survey")?,
    };
    let filter = NameFilter { include: args.include.clone(), exclude: args.exclude.clone() };
    let all = survey.tasks(&bench_survey::find(&args.dirs, &filter)?)?;
    let tasks = args.batch.begin(all.clone())?;
    let rows = match args.batch.merges() {
        true => args.batch.merged(&tasks)?,
        false => survey.run(&tasks, &args.batch.runner(&survey.cache_scope()?)?)?,
    };
    args.batch.finish("survey", &tasks, rows, |rows| {
        Ok(bench_survey::report(&survey.gather(&all, &tasks, rows)))
    })?;
    Ok(Outcome::Success)
}
