//! The identity of the running program.
//!
//! The executable holds the emulator, the costs, the guests and the papers, so its hash stands for
//! all that a run depends on beyond its key.

use std::env;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use crate::error::BatchError;

/// The SHA-256 of the running program.
pub(super) fn build_hash() -> Result<&'static str, BatchError> {
    static HASH: OnceLock<String> = OnceLock::new();
    if let Some(hash) = HASH.get() {
        return Ok(hash);
    }
    let hash = hash_executable().map_err(BatchError::OwnExecutable)?;
    Ok(HASH.get_or_init(|| hash))
}

fn hash_executable() -> io::Result<String> {
    let (mut file, mut hash) = (BufReader::new(File::open(env::current_exe()?)?), Sha256::new());
    while let piece @ [_, ..] = file.fill_buf()? {
        hash.update(piece);
        let length = piece.len();
        file.consume(length);
    }
    Ok(hex::encode(hash.finalize()))
}
