//! Code that needs more memory than a real Palm has, or than any that can be emulated.

use bench_io::text::number::grouped;
use mc68ez328::Device;
use palmos_hle::{Database, MemoryUse};

/// Why a real device cannot hold a guest or a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    #[error(
        "{what} takes {} bytes in one piece, and Palm OS allows {}",
        grouped(*bytes),
        grouped(Database::MAX_ENTRY_BYTES as u64)
    )]
    Chunk { what: &'static str, bytes: u32 },
    #[error(
        "it takes {} bytes of the {heap} heap, and {device} has {} free",
        grouped(*bytes),
        grouped(*room)
    )]
    Heap { heap: &'static str, bytes: u64, room: u32, device: Device },
}

/// Memory that a run cannot have.
#[derive(Debug, thiserror::Error)]
pub enum MemoryError {
    #[error(
        "{name} does not fit a real Palm: {misfit}\nOnly `run` on the HLE can measure it, in extended memory."
    )]
    DoesNotFit { name: String, misfit: Misfit },
    #[error(
        "{name} needs at least {} bytes {purpose}, which even extended memory cannot hold",
        grouped(*bytes)
    )]
    Exhausted { name: String, bytes: u64, purpose: &'static str },
}

impl MemoryError {
    /// What a failed run in extended memory needed, if it was refused an allocation.
    pub(crate) fn of_refusal(name: &str, usage: &MemoryUse) -> Option<Self> {
        let bytes = u64::from(usage.dynamic_bytes) + u64::from(usage.refused_chunk?);
        Some(Self::Exhausted { name: name.to_owned(), bytes, purpose: "of heap" })
    }
}
