//! Requests that make no sense, whatever the guest would do.

use std::path::PathBuf;

use bench_guest::catalogue::{Interface, Kind, Options, Variant};
use bench_io::text::Suggestion;
use bench_oracle::OperandError;

use super::manifest::ManifestError;
use super::value::{MessageTooLong, UnknownBenchmark};

/// A request that makes no sense: an unknown name, say, or a key of the wrong length.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error(transparent)]
    UnknownBenchmark(#[from] UnknownBenchmark),
    #[error("{guest} has no option '{option}'{hint}\nIt has {}", known.join(", "))]
    UnknownOption { guest: String, option: String, hint: Suggestion, known: Vec<String> },
    #[error("{guest}'s {option} cannot be '{value}': choose {choices}")]
    BadOptionValue { guest: String, option: String, value: String, choices: String },
    #[error(transparent)]
    Hardware(#[from] HardwareError),
    #[error("{guest}: {problem}")]
    Job { guest: String, problem: JobError },

    #[error("{guest} has no {variant} variant with {options}")]
    NoImage { guest: String, variant: Variant, options: Options },
    #[error("{guest} is called in one piece, which only encrypts")]
    EncryptsOnly { guest: String },
    #[error("{guest}: this library takes only multiples of {multiple} bytes, not {length}")]
    PartialPiece { guest: String, multiple: u16, length: u32 },
    /// The manifest has no sound calls for these options.
    #[error(transparent)]
    Manifest(Box<ManifestError>),
    #[error("{library} is too large to be bundled")]
    TooLargeToBundle { library: String },
    #[error(
        "{guest} takes its message in one call, so in one chunk of memory: at most {limit} bytes"
    )]
    MessageExceedsChunk { guest: String, limit: u32 },
    #[error("{guest} cannot be run so: {problem}")]
    Script { guest: String, problem: ScriptError },

    #[error(transparent)]
    Source(#[from] SourceError),
    #[error("a program has no phases; leave out --phase")]
    PhaseOfProgram,
    #[error(
        "{0} is an ELF program, which runs without Palm OS's screen and ROM; --rom, --do and \
         --screenshot go with a PRC application"
    )]
    RomForProgram(String),
    #[error("only the real Palm OS has a screen and takes steps; add --rom FILE")]
    StepsWithoutRom,
    #[error("there is no step {step}: --do gives {count}, counted from 1")]
    NoSuchStep { step: usize, count: usize },
    #[error("a real Palm has no what-if hardware; leave out those flags")]
    ExportOfWhatIf,
    #[error("this manifest passes on pointers that the library returns, which an export cannot do")]
    ExportOfReturnedPointers,
    #[error(
        "this operation takes its operands or its randomness from the host, which an export cannot do"
    )]
    ExportOfHostedOperation,
    #[error(
        "--calibration is for a real Palm as it was sold: give --device palm-v, palm-vx, \
         palm-iiix or palm-iiic, and no other clock or what-if hardware"
    )]
    CalibrationOfAlteredDevice,
}

/// Changes that the emulated hardware cannot have.
#[derive(Debug, thiserror::Error)]
pub enum HardwareError {
    #[error("memory has 0 to {most} wait states")]
    TooManyWaitStates { most: u8 },
    #[error("an instruction takes at least {least} clocks")]
    TooFewClocks { least: u8 },
    #[error("the display has 1, 2 or 4 bits a pixel")]
    DisplayDepth,
    #[error("a display that is off has no bits a pixel")]
    DepthWithDisplayOff,
}

fn instead_of(wanted: Variant, available: &[Variant]) -> String {
    let names = available.iter().map(Variant::to_string).collect::<Vec<_>>().join(" and ");
    match wanted {
        Variant::ConstantTime => {
            format!("{names}; `bench-runner leakage` tests whether code is constant-time")
        }
        _ => names,
    }
}

/// Inputs or amounts that do not suit a guest.
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    #[error("there is no {wanted} variant, only {}", instead_of(*wanted, available))]
    NoVariant { wanted: Variant, available: Vec<Variant> },
    #[error("{options} is refused: {reason}")]
    RefusedOptions { options: Options, reason: String },
    #[error("it takes no {input}")]
    UnwantedInput { input: &'static str },
    #[error("the {input} has {found} bytes, but must have {choices}")]
    LengthNotOffered { input: &'static str, found: usize, choices: String },
    #[error(
        "the {input} has {found} bytes, but must have {wanted} ({} hexadecimal digits)",
        2 * wanted
    )]
    WrongLength { input: &'static str, found: usize, wanted: usize },
    #[error(transparent)]
    MessageTooLong(#[from] MessageTooLong),
    #[error("take 1 to {most} samples")]
    SampleCount { most: u32 },
    #[error("make 1 to {most} calls a sample")]
    CallCount { most: u32 },
    #[error(
        "{mode} takes whole blocks of {block} bytes, and {length} bytes end in a partial block; \
         pad the message to {}, or use --mode cfb",
        length.next_multiple_of(*block)
    )]
    PartialBlock { mode: String, block: u64, length: u64 },
    #[error(transparent)]
    Operands(#[from] OperandError),
}

/// A job that does not fit the driver's parameter block.
#[derive(Debug, thiserror::Error)]
pub enum ScriptError {
    #[error("its key and other inputs must fit {limit} bytes together")]
    InputsTooLarge { limit: u32 },
    #[error("{call} has too many arguments")]
    TooManyArguments { call: String },
    #[error("it wants {size} bytes at once; Palm OS gives {limit}")]
    BufferTooLarge { size: u32, limit: u32 },
}

/// Too much or too little is said about the sources of a guest.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("--like settles the kind and all lengths; leave them out")]
    ShapeWithLike,
    #[error("api.h settles all lengths; leave them out")]
    LengthsWithApi,
    #[error("a {interface} folder is checked against its own answers; leave out {flag}")]
    NotForScheme { interface: Interface, flag: &'static str },
    #[error("a crypto_scalarmult folder is checked against its checksumsmall; leave out --answers")]
    AnswersForScalarmult,
    #[error("api.h describes the kind {described}, not {wanted}")]
    OtherKind { described: Kind, wanted: Kind },
    #[error("--stack is for a program or a folder with an api.h; use GUEST_NEEDS")]
    StackWithoutFolder,
    #[error("say what it computes, with --like NAME or with `build {flag} N`")]
    MissingLength { flag: &'static str },
    #[error("choose {} or {} with --answers", .0.display(), .1.display())]
    SeveralVectorFiles(PathBuf, PathBuf),
}
