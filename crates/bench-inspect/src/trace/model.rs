//! The entries of a trace. The fields are those of `--format json`.

use std::collections::BTreeMap;
use std::io;

use serde::Serialize;

#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    /// The clocks of all before it, shown or not.
    pub(crate) cycle: u64,
    pub(crate) clocks: u64,
    #[serde(flatten)]
    pub(crate) kind: EntryKind,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum EntryKind {
    Instruction {
        address: u32,
        place: String,
        text: String,
        /// The new values of those that have changed since the instruction before.
        #[serde(skip_serializing_if = "Option::is_none")]
        registers: Option<BTreeMap<&'static str, u32>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        bus: Option<Vec<BusCycle>>,
    },
    OsCall {
        name: String,
    },
    Interrupt,
}

#[derive(Debug, Serialize)]
pub(crate) struct BusCycle {
    pub(crate) cycle: u64,
    pub(crate) clocks: u64,
    /// `fetch` (a read in program space), `read` or `write`.
    pub(crate) access: &'static str,
    pub(crate) address: u32,
    pub(crate) bytes: u8,
    /// `None` if the cycle faulted.
    pub(crate) data: Option<u16>,
}

/// Where the entries go. An error ends the run.
pub(crate) trait Sink {
    fn entry(&mut self, entry: &Entry) -> io::Result<()>;

    /// The next entry may be long in coming.
    fn flush(&mut self) -> io::Result<()>;
}
