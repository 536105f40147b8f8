//! What system calls are built from: the calling convention, guest memory and storage.

pub(crate) mod abi;
mod call;
mod guest_memory;
mod storage;
pub(super) mod strictness;
