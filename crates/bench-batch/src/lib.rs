//! Runs many independent jobs: on threads, with a progress bar, from a cache, or in shards on
//! several machines. It knows nothing of what a job does.
//!
//! [`parallel_map`] is enough for a handful of runs. Long work is a list of [`Task`]s, put in order
//! by [`schedule`] and done by a [`Runner`], or split by [`Shard`] and joined again by [`merge`].
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and error variants are explained by their names")]

mod error;
mod progress;
mod runner;
mod store;
mod task;
mod threads;

pub use error::{BatchError, Damage, ParseShardError, ShardFileError};
pub use progress::{Progress, ProgressShare};
pub use runner::Runner;
pub use store::{Cache, Shard, merge};
pub use task::{Task, schedule};
pub use threads::parallel_map;
