//! A library, and the calls that make it do one job: what the driver's script is made from.

use std::fmt::Debug;
use std::sync::Arc;

use bench_guest::catalogue::{Algorithm, Variant};
use bench_guest::image::Image;
use bench_oracle::Inputs;
use palmos_hle::Database;

/// The option that chooses among a library's algorithms.
pub const ALGORITHM_OPTION: &str = "algorithm";

/// Everything that the driver needs to know about a library.
#[derive(Clone, Debug)]
pub struct Binding {
    pub code: Code,
    pub(crate) linkage: Linkage,
    /// In order within each section.
    pub calls: Vec<Call>,
    /// What [`Slot::Own`] refers to.
    pub(crate) buffers: Vec<Buffer>,
    /// The size of every piece of the message, if the library takes just one.
    pub(crate) piece_bytes: Option<u32>,
    /// Whether the message is a constant input, rather than worked on in place.
    pub(crate) keeps_message: bool,
    /// The most stack that the library may use, or 0 if it does not say.
    pub stack_bytes: u32,
    /// Why this job's output is known to be wrong. It is then timed unchecked, and marked.
    pub defect: Option<String>,
}

/// A library's bytes, and where they came from.
#[derive(Clone, Debug)]
pub struct Code {
    pub database: Database,
    /// The source of its symbols.
    pub image: Option<Arc<Image>>,
    /// Of the ELF or PRC file.
    pub sha256: String,
}

impl Code {
    pub(crate) fn bytes(&self) -> u32 {
        self.database.resources().iter().map(|resource| resource.data.len() as u32).sum()
    }
}

/// How the driver reaches the library. The numbers are those of `script.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linkage {
    System = 0,
    /// A system library that is made part of the driver, and called without a trap.
    Bundled = 1,
    GLib = 2,
}

/// When a call is made, in the order of `script.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Open,
    BeforeSample,
    /// Between the two `TimGetTicks`, once for each of `--calls`.
    Timed,
    AfterSample,
    Close,
}

/// What the time inside a timed call counts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Setup,
    Bulk,
}

/// One step of the script.
///
/// The host fills [`Slot::Message`] before each call that takes it, and checks the output after
/// it. It reads [`Slot::Result`] and [`Slot::Figures`] after a call that takes them.
#[derive(Clone, Debug)]
pub struct Call {
    /// For messages.
    pub name: String,
    pub section: Section,
    pub phase: Phase,
    /// Counted from 1: a system library's trap less 0xA800. `None` calls nothing, and copies the
    /// other arguments to the address in the first.
    pub function: Option<u16>,
    /// The bits of the result that must be clear.
    pub(crate) status_mask: u16,
    pub arguments: Vec<Argument>,
    pub(crate) returns: Option<Returns>,
}

/// A result of a call that the host makes use of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Returns {
    /// The pointer for each [`Argument::Returned`] of this index.
    Pointer(usize),
    /// The number of bytes written to [`Slot::Result`]: a big-endian number without leading zeros.
    ResultLength,
    /// The result itself, in as many of D0's low bytes as it has.
    Result,
}

impl Call {
    pub(crate) fn takes(&self, slot: Slot) -> bool {
        self.arguments
            .iter()
            .any(|argument| matches!(argument, Argument::Pointer(to) if *to == slot))
    }

    /// Whether the digest, tag or result is there once it has had the whole message.
    pub(crate) fn gives_result(&self) -> bool {
        self.takes(Slot::Result) || self.returns == Some(Returns::Result)
    }

    /// Where among its argument bytes it takes the result so far, and that argument.
    pub(crate) fn carried_result(&self) -> Option<(u32, Argument)> {
        let mut offset = 0;
        for &argument in &self.arguments {
            offset += match argument {
                Argument::CarriedWord(_) | Argument::CarriedLong(_) => {
                    return Some((offset, argument));
                }
                Argument::Word(_) | Argument::Reference | Argument::PieceWord => 2,
                _ => 4,
            };
        }
        None
    }

    /// Whether it is made once for each piece of the message, rather than once for all of it.
    pub(crate) fn is_piecewise(&self) -> bool {
        self.arguments
            .iter()
            .any(|argument| matches!(argument, Argument::PieceWord | Argument::PieceLong))
    }
}

/// A value on the stack, or a field of a [`Buffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Word(u16),
    Long(u32),
    /// The system library's reference number, a word.
    Reference,
    Pointer(Slot),
    /// A pointer to a byte within a buffer.
    Field(Slot, u16),
    /// The length of the key, IV or extra data, a long. It may change from sample to sample.
    Length(Slot),
    /// The pointer that a call last returned under this index, or null. The host fills it in.
    Returned(usize),
    /// What the call returned for the last piece or, for the first, this. The host fills it in.
    CarriedWord(u16),
    CarriedLong(u32),
    /// The length of this piece of the message.
    PieceWord,
    PieceLong,
}

/// A buffer of the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Key,
    Iv,
    Extra,
    Message,
    /// For a cipher that cannot work in place: the ciphertext, and room for a tag after it.
    Output,
    Result,
    Figures,
    /// An index into [`Binding::buffers`].
    Own(usize),
}

/// Memory that a library wants from its caller.
#[derive(Clone, Debug)]
pub(crate) enum Buffer {
    /// This many zero bytes, which count as the guest's heap.
    Zeroed(u32),
    Record(Vec<Argument>),
}

/// What a library is asked to do.
#[derive(Debug)]
pub struct Request<'a> {
    pub algorithm: &'a Algorithm,
    pub variant: Variant,
    /// Those of the first sample.
    pub inputs: &'a Inputs,
    pub(crate) message_bytes: u32,
}

impl Slot {
    /// What goes into this buffer; nothing, for those that hold no input.
    pub fn contents(self, inputs: &Inputs) -> &[u8] {
        match self {
            Self::Key => &inputs.key,
            Self::Iv => &inputs.iv,
            Self::Extra => &inputs.extra,
            _ => &[],
        }
    }
}
