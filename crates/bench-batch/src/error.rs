//! Why a batch cannot be run, kept or merged.

use std::io;

use bench_io::files::FileError;
use bench_io::formats::json_file::JsonError;
use bench_io::text::number::counted;

/// Why a batch cannot be run, kept or merged.
#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    ShardFile(#[from] FileError<ShardFileError>),
    #[error("bench-runner cannot read its own file: {0}")]
    OwnExecutable(io::Error),
    #[error("the user has no cache folder")]
    NoCacheFolder,
    #[error("the shards lack {}; add shard {index}/{count}", counted(*runs, "run"))]
    MissingShard { runs: u64, index: usize, count: usize },
    #[error(
        "the shards lack {}; give the merge the same paper or folders, and options, as the shards",
        counted(*runs, "run")
    )]
    MissingRuns { runs: u64 },
}

/// Why a file or folder that was given to a merge is of no use to it.
#[derive(Debug, thiserror::Error)]
pub enum ShardFileError {
    #[error("no shard is here; `--shard I/N --out DIR` writes one")]
    EmptyFolder,
    #[error("not a shard; --merge takes the files that `--shard I/N` writes, or their folder")]
    NotAShard,
    #[error("a shard of another command; merge it with the command that wrote it")]
    OtherCommand,
    #[error("not a whole file from --shard ({0}); run that shard again")]
    Damaged(#[from] Damage),
    #[error(
        "made by another build of bench-runner, whose counts may differ; give every shard and the \
         merge the same executable"
    )]
    OtherBuild,
}

/// What has happened to a shard's file.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error(transparent)]
    Json(JsonError),
    #[error("its runs have been changed")]
    Edited,
}

/// A text that names no shard.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("write I/N, such as 2/4, with I from 1 to N")]
pub struct ParseShardError;
