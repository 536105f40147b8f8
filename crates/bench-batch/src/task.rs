//! A unit of work, and the order in which a batch is done.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

/// One run of a batch.
#[derive(Clone, Debug)]
pub struct Task<Work> {
    /// All that the result depends on, but for the executable itself.
    pub key: String,
    /// A guess at its length, in emulated cycles. No result depends on it.
    pub cost: f64,
    pub work: Work,
}

/// Each task once, the longest first. Those of equal cost are shuffled, the same way on every host,
/// so that shards and the time left come out even.
pub fn schedule<Work>(tasks: impl IntoIterator<Item = Task<Work>>) -> Vec<Task<Work>> {
    let mut by_hash = BTreeMap::new();
    for task in tasks {
        by_hash.entry(<[u8; 32]>::from(Sha256::digest(&task.key))).or_insert(task);
    }
    let mut tasks: Vec<_> = by_hash.into_values().collect();
    tasks.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    tasks
}
