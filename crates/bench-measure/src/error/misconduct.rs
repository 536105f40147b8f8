//! Guests that break the rules of a call.

use std::fmt;

use bench_io::text::number::counted;
use emu_core::Address;

/// What a call did that it must not. The text follows the call's name.
#[derive(Debug, thiserror::Error)]
pub enum Misconduct {
    #[error(
        "does not preserve {}; a call must keep D3 to D7, A2 to A6 and the stack pointer",
        .0.iter().map(ChangedRegister::to_string).collect::<Vec<_>>().join(" and ")
    )]
    Registers(Vec<ChangedRegister>),
    #[error(
        "does not preserve the stack pointer (A7): a function returns with it {} bytes too {}",
        excess.abs(),
        if *excess < 0 { "low" } else { "high" }
    )]
    StackPointer { excess: i64 },
    #[error(
        "overwrote a return address with {0}; look for a write past the end of an array on the \
         stack"
    )]
    ReturnAddress(Address),
    #[error(
        "returns to {0}, which is not code: it has changed the stack pointer (A7) or overwritten a \
         return address"
    )]
    WildReturn(Address),
    #[error("wrote {trespass} (address {address})")]
    Write { address: Address, trespass: Trespass },
}

/// A register that a call has not kept.
#[derive(Debug)]
pub struct ChangedRegister {
    pub name: &'static str,
    pub before: u32,
    pub after: u32,
}

impl fmt::Display for ChangedRegister {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (0x{:08X} became 0x{:08X})", self.name, self.before, self.after)
    }
}

/// Where a call has written. Offsets count from the buffer's first byte.
#[derive(Debug, thiserror::Error)]
pub enum Trespass {
    #[error(
        "past the end of its {buffer}: an overrun at offset {offset} of a buffer of size {size}"
    )]
    Past { buffer: &'static str, offset: i64, size: u32 },
    #[error("before the start of its {buffer}: an underrun at offset {offset}")]
    Before { buffer: &'static str, offset: i64 },
    #[error("to its {buffer}, which it may only read, at offset {offset}")]
    ReadOnly { buffer: &'static str, offset: i64 },
    #[error("to the {buffer}, which this call is not given, at offset {offset}")]
    NotGiven { buffer: &'static str, offset: i64 },
    #[error("over the driver's memory")]
    Driver,
    #[error("over its caller's part of the stack")]
    CallersStack,
    #[error("{} below the stack pointer, where any interrupt overwrites it", counted(*.0, "byte"))]
    BelowStack(u32),
    #[error("over Palm OS's globals, perhaps through a null pointer")]
    SystemGlobals,
    #[error("outside a chunk that it allocated or its globals, over a chunk header of the heap")]
    ChunkHeader,
}
