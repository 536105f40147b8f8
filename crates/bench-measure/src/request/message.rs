//! The bytes that a guest works on. They are read a piece at a time, so memory stays flat.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bench_io::files;
use bench_oracle::Random;

use crate::error::{Error, Result};

/// A file of up to this size is read at once. Those in procfs and sysfs claim 0 bytes or one page,
/// whatever they hold, and change from one reading to the next.
const SMALL_FILE: u64 = 64 << 10;

/// Where a message comes from.
#[derive(Clone, Debug)]
pub enum Message {
    /// 2 KB, or as much more as completes a block. A job has none.
    Usual,
    /// This many bytes, drawn from the seed.
    Seeded(u64),
    Bytes(Arc<[u8]>),
    File(PathBuf, u64),
}

impl Message {
    /// The length of the longest message.
    pub const LIMIT: u64 = 1 << 30;
    pub(crate) const USUAL_BYTES: u64 = 2048;

    /// A file's bytes, or those of standard input.
    pub fn from_file(path: &Path) -> Result<Self> {
        // A pipe cannot be read again for the next call.
        Ok(match fs::metadata(path) {
            Ok(found) if found.is_file() && found.len() > SMALL_FILE => {
                files::note_input(path);
                Self::File(path.to_owned(), found.len())
            }
            _ => Self::Bytes(files::read(path)?.into()),
        })
    }

    /// Its length in bytes.
    pub fn length(&self) -> u64 {
        match self {
            Self::Usual => Self::USUAL_BYTES,
            Self::Seeded(length) | Self::File(_, length) => *length,
            Self::Bytes(bytes) => bytes.len() as u64,
        }
    }

    /// Starts at the first byte.
    pub fn open(&self, seed: u64) -> Result<Box<dyn Read>> {
        Ok(match self {
            Self::Usual | Self::Seeded(_) => {
                Box::new(io::BufReader::new(SeededBytes(Random::new(seed, "message"))))
            }
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
            Self::File(path, _) => Box::new(File::open(path).map_err(|e| Error::file(path, e))?),
        })
    }
}

struct SeededBytes(Random);

impl Read for SeededBytes {
    /// Whole words only, so that the message is the same however it is cut. The buffered reader
    /// around this one never asks for less than a word.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len() / 8 * 8;
        self.0.fill(&mut buffer[..length]);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seeded_message_is_the_same_however_it_is_cut() {
        let read = |piece| {
            let (mut all, mut reader) = (vec![0; 40_000], Message::Seeded(0).open(7).unwrap());
            all.chunks_mut(piece).for_each(|piece| reader.read_exact(piece).unwrap());
            all
        };
        assert_eq!(read(16_380), Random::new(7, "message").bytes(40_000));
        assert_eq!(read(3), read(16_384));
    }
}
