//! `bench-runner build`

use std::path::{Path, PathBuf};

use bench_batch::parallel_map;
use bench_guest::catalogue::Kind;
use bench_io::files;
use bench_io::text::note;
use bench_measure::compile::{PartialShape, Source};
use bench_measure::request::{Benchmark, values};
use bench_measure::results::Measurement;
use bench_replay::with_published_figure;
use bench_results::measurement;
use serde::Serialize;

use crate::cli::arguments::FormatArgs;
use crate::cli::error::{Outcome, Result, UsageError};
use crate::cli::overwrite;

/// The variants that have compiler flags of their own.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum FlagSet {
    Paper,
    Tuned,
}

/// Turn C, C++ and assembly into a guest, check it, and show its count on a Palm V
///
/// The sources implement the SDK's guest.h, or are a SUPERCOP, PQClean or NIST
/// folder with an api.h. It needs m68k-linux-gnu-gcc.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner build my_arc4.c --like arc4
  bench-runner build crypto_aead/ascon128v12/ref -o ascon.elf -- -O3
  bench-runner build kernel.S --program")]
pub(crate) struct Args {
    /// C, C++ and assembly files, objects and archives, or a folder
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// Further flags for the compiler; the guest records them
    #[arg(last = true, value_name = "FLAGS")]
    trailing_flags: Vec<String>,

    /// The file to write [default: NAME.elf]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The guest's name in results [default: from the first source]
    #[arg(long)]
    name: Option<String>,

    /// Make a plain program for `exec`, which starts at main
    #[arg(long, conflicts_with_all = ["Computation", "globals"])]
    program: bool,

    #[command(flatten)]
    computation: Computation,

    /// The set of flags: tuned is -O2; paper is that of the paper guests, with a 16-bit int
    #[arg(
        long,
        value_enum,
        default_value = "tuned",
        ignore_case = true,
        help_heading = "Compiler"
    )]
    variant: FlagSet,

    /// Give int 16 bits, as Palm OS does, and not 32
    #[arg(long, help_heading = "Compiler")]
    short_int: bool,

    /// Allow globals and tables of pointers; the guest then runs from a copy in the heap
    #[arg(long, help_heading = "Compiler")]
    globals: bool,

    /// The most stack that a program or a folder may use [default: as much as it takes]
    #[arg(long, value_name = "SIZE", value_parser = values::size, help_heading = "Compiler")]
    stack: Option<u64>,

    /// Another GCC or Clang for the 68000 [default: m68k-linux-gnu-gcc]
    #[arg(long, value_name = "COMMAND", help_heading = "Compiler")]
    cc: Option<String>,

    /// A further flag for the compiler, as after --
    #[arg(
        long = "flag",
        value_name = "FLAG",
        allow_hyphen_values = true,
        help_heading = "Compiler"
    )]
    flags: Vec<String>,

    /// The limit of each run that checks it [default: grows with the work]
    #[arg(long, value_name = "N", value_parser = values::cycles, conflicts_with = "program")]
    max_cycles: Option<u64>,

    #[command(flatten)]
    format: FormatArgs,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "What it computes")]
struct Computation {
    /// A built-in algorithm, whose known answers and host implementation then check it
    #[arg(long, value_name = "NAME")]
    like: Option<String>,

    /// A file of known answers in NIST's form [default: a folder's *KAT*.txt or *.rsp]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,

    /// Also compile the sources for the host, which must give the same output in the trial run
    #[arg(long)]
    check_on_host: bool,

    /// stream, block, hash, aead or operation [default: from the functions that it has]
    #[arg(long)]
    kind: Option<Kind>,

    /// The key's length [default: 16, or 0 for a hash]
    #[arg(long, value_name = "N")]
    key_bytes: Option<u16>,

    /// The length of the IV or nonce [default: 0]
    #[arg(long, value_name = "N")]
    iv_bytes: Option<u16>,

    /// Every piece of a message but the last is a multiple of this [default: 1]
    #[arg(long, value_name = "N")]
    block_bytes: Option<u16>,

    /// The length of the digest, tag or result
    #[arg(long, value_name = "N")]
    result_bytes: Option<u16>,
}

#[derive(Serialize)]
struct Document<'a> {
    file: String,
    results: &'a [Measurement],
}

impl Args {
    /// A file's own name is kept, though a guest's name may have lost its accents.
    fn usual_output(&self, source: &Source) -> PathBuf {
        let first = &self.sources[0];
        match first.file_name().filter(|_| self.name.is_none() && first.is_file()) {
            Some(file) => Path::new(file).with_extension("elf"),
            None => format!("{}.elf", source.name()).into(),
        }
    }

    fn source(&self) -> Source {
        let Computation { kind, key_bytes, iv_bytes, block_bytes, result_bytes, .. } =
            self.computation;
        Source {
            name: self.name.clone(),
            like: self.computation.like.clone(),
            lengths: PartialShape { kind, key_bytes, iv_bytes, block_bytes, result_bytes },
            answers: self.computation.answers.clone(),
            check_on_host: self.computation.check_on_host,
            paper: matches!(self.variant, FlagSet::Paper),
            short_int: self.short_int,
            globals: self.globals,
            stack_bytes: self.stack.map(|bytes| bytes as u32),
            flags: [&self.flags[..], &self.trailing_flags].concat(),
            compiler: self.cc.clone(),
            max_cycles: self.max_cycles,
            ..Source::new(&self.sources)
        }
    }
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let source = args.source();
    let path = args.output.clone().unwrap_or_else(|| args.usual_output(&source));
    if Source::accepts(&path) {
        return Err(UsageError::OutputIsSource(path).into());
    }
    source.note_inputs();
    overwrite::check([&path], [])?;
    let built = if args.program { source.build_program()? } else { source.build_guest()? };
    if !built.warnings.is_empty() {
        note(built.warnings.trim_end());
    }
    let image = built.image.bytes().to_vec();
    let trial = || {
        let mut benchmark = Benchmark::new(built.into_guest()?);
        benchmark.platform.max_cycles = args.max_cycles;
        let all = parallel_map(&benchmark.each_operation()?, None, Benchmark::run);
        all.into_iter().collect::<Result<Vec<_>, _>>()
    };
    let trial = (!args.program).then(trial).transpose();
    // A guest that fails is kept to be traced and debugged, but replaces none that works.
    let path = if trial.is_ok() { path } else { path.with_extension("failed.elf") };
    files::write(&path, image)?;
    note(&format!("wrote {}", path.display()));

    let results = Vec::from_iter(trial?.into_iter().flatten().map(with_published_figure));
    let document = Document { file: path.display().to_string(), results: &results };
    args.format.print(document, || measurement::text(&results))?;
    Ok(Outcome::Success)
}
