//! Guests that go wrong.

use std::fmt;

use bench_io::text::number::{grouped, size};
use bench_oracle::Mismatch;
use bench_oracle::folder::Flaw;
use emu_core::{Address, Disassembly, Registers};
use palmos_hle::{Fault, FaultKind};

use super::misconduct::Misconduct;

/// A guest that could not go on.
#[derive(Debug, thiserror::Error)]
pub enum GuestFault {
    #[error(transparent)]
    Crash(Box<Crash>),
    #[error(
        "{guest}: stack overflow: {call} used {used} bytes of stack, but the guest states \
         {stated}; raise that figure"
    )]
    StackOverflow { guest: String, call: String, used: u32, stated: u32 },
    #[error("{guest} wrote over the driver's memory")]
    DriverCorrupted { guest: String },
    #[error("{guest}: {call} {misconduct}")]
    Overrun { guest: String, call: String, misconduct: Misconduct },
    #[error("{guest} asks randombytes to fill {count} bytes at {address}, which is not all RAM")]
    RandomOutsideRam { guest: String, address: Address, count: u32 },
    #[error("{guest} does not stop calling randombytes")]
    EndlessRandomness { guest: String },
}

/// Where and why the CPU was stopped.
#[derive(Debug, thiserror::Error)]
pub struct Crash {
    /// The guest's or the program's.
    pub name: String,
    pub cause: CrashCause,
    pub pc: Address,
    /// The function and line of `pc`, as far as they are known.
    pub place: Option<String>,
    /// The places from which that function was reached, the innermost first, where they are known.
    pub callers: Vec<String>,
    /// The instructions from `pc` on.
    pub code: Vec<(Address, Disassembly)>,
    pub registers: Registers,
    /// The last lines that a program printed or drew.
    pub output: Vec<String>,
    /// What can have led to it, if it is an address error in code from an ELF file.
    pub misalignment: Option<Misalignment>,
    /// Whether it could run under a ROM, as an ELF program cannot.
    pub can_use_rom: bool,
}

impl Crash {
    /// Whether it has made a call that the HLE lacks, and that a ROM would answer.
    pub fn needs_rom(&self) -> bool {
        let is_lacking =
            matches!(self.cause, CrashCause::Fault(Fault { kind: FaultKind::UnknownTrap(_), .. }));
        is_lacking && self.can_use_rom
    }
}

/// The end of what a program showed before it failed.
pub(crate) fn last_lines(output: &str) -> Vec<String> {
    const LINES: usize = 5;
    let skipped = output.lines().count().saturating_sub(LINES);
    output.lines().skip(skipped).map(str::to_owned).collect()
}

/// Why compiled code accessed a word at an odd address.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Misalignment {
    #[error(
        "A 68000 cannot access a word at an odd address. The source casts a pointer to a wider \
         type, or its assembly assumes an even one; use memcpy, or single bytes."
    )]
    Source,
    #[error(
        "A 68000 cannot access a word at an odd address. If the source is valid C, the compiler is \
         at fault: GCC for Linux assumes that it can. Give the sources, not objects, to \
         `bench-runner build`, which turns such accesses into bytes."
    )]
    CompilerOrSource,
}

/// Why the CPU was stopped.
#[derive(Debug, thiserror::Error)]
pub enum CrashCause {
    #[error("{0}")]
    Fault(Fault),
    #[error("still running at the cycle limit of {}; --max-cycles sets another", grouped(*.0))]
    CycleLimit(u64),
    #[error(
        "stack overflow: it needs at least {} bytes of stack, and extended memory gave it {}; \
         unless that is endless recursion, `build --stack` sets up to {}",
        grouped(*needed),
        grouped(*given),
        size(u64::from(*most))
    )]
    StackExhausted { needed: u32, given: u32, most: u32 },
    #[error("TRAP #13 belongs to the driver")]
    ReservedTrap,
    #[error("{call} {misconduct}")]
    Misconduct { call: String, misconduct: Misconduct },
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n  at PC {}", self.name, self.cause, self.pc)?;
        self.place.iter().try_for_each(|place| write!(f, ", in {place}"))?;
        self.callers.iter().try_for_each(|place| write!(f, "\n  called from {place}"))?;
        for (address, instruction) in &self.code {
            let marker = if *address == self.pc { '>' } else { ' ' };
            write!(f, "\n  {marker} {address}  {instruction}")?;
        }
        write!(f, "\n  D0-D7")?;
        (0..8).try_for_each(|number| write!(f, " {:08X}", self.registers.d(number)))?;
        write!(f, "\n  A0-A7")?;
        (0..8).try_for_each(|number| write!(f, " {:08X}", self.registers.a(number)))?;
        if self.code.first().is_some_and(|(_, instruction)| instruction.mnemonic() == "illegal") {
            write!(f, "\n  In the SDK, this is what a failed assert() and abort() execute.")?;
        }
        self.misalignment.iter().try_for_each(|cause| write!(f, "\n  {cause}"))?;
        self.output.iter().try_for_each(|line| write!(f, "\n  output: {line:.200}"))
    }
}

/// An output that is wrong, so that its time means nothing.
#[derive(Debug, thiserror::Error)]
pub enum WrongOutput {
    #[error("{guest} gives a wrong result, so it gets no timing: {flaw}")]
    Folder { guest: String, flaw: Flaw },
    #[error(
        "{guest} gives a wrong result, so it gets no timing: {problem}{}{mode}",
        oracle.map(|oracle| format!(" (checked against {oracle})")).unwrap_or_default()
    )]
    Run { guest: String, problem: OutputProblem, oracle: Option<&'static str>, mode: ModeHint },
    #[error("{guest} fails a known answer from {origin}, so it gets no timing: {mismatch}{mode}")]
    TestVector { guest: String, origin: String, mismatch: Mismatch, mode: ModeHint },
    #[error(
        "{guest} gives a wrong result, so it gets no timing: {mismatch} (checked against the same \
         source on the host)\nThe source may depend on the byte order, on the width of int, long \
         or a pointer, or on memory that it never set"
    )]
    OnHost { guest: String, mismatch: Mismatch },
}

/// The mode of a wrong output, if the guest may simply lack it.
#[derive(Debug)]
pub struct ModeHint(pub(crate) Option<String>);

impl fmt::Display for ModeHint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(mode) = &self.0 else { return Ok(()) };
        write!(f, "\nThat is in the mode {mode}. If the guest has only ECB, ")?;
        write!(f, "leave out --mode, and any known answer with an IV")
    }
}

/// How the output of a measured run is wrong.
#[derive(Debug, thiserror::Error)]
pub enum OutputProblem {
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error("it was not given the whole message")]
    MessageUnfinished,
    #[error("it gave no output; it must define {functions}")]
    NoOutput { functions: &'static str },
}
