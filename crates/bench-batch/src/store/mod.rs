//! Finished runs on disk: the cache, and the files of shards.

mod cache;
mod executable;
mod shard;

pub use cache::Cache;
pub use shard::{Shard, merge};
