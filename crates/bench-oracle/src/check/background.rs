//! Checks a long message on a second thread. Beside the JIT, a host cipher would otherwise
//! take a fifth of the time.

use std::panic;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use super::checker::Checker;
use super::mismatch::Mismatch;

/// A shorter message is not worth a thread.
const LEAST_BYTES: u32 = 256 * 1024;
/// The pieces that may wait to be checked.
const BACKLOG: usize = 32;

/// A [`Checker`] that may report a difference some pieces late.
pub enum BackgroundChecker {
    Inline(Checker),
    Threaded(SyncSender<[Vec<u8>; 2]>, JoinHandle<Result<Checker, Mismatch>>),
}

impl BackgroundChecker {
    /// `start` is called again if no thread can be had.
    pub fn new(message_bytes: u32, start: impl Fn() -> Option<Checker>) -> Option<Self> {
        let mut checker = start()?;
        if message_bytes < LEAST_BYTES {
            return Some(Self::Inline(checker));
        }
        let (sender, pieces) = mpsc::sync_channel::<[Vec<u8>; 2]>(BACKLOG);
        let thread = thread::Builder::new().spawn(move || {
            pieces.iter().try_for_each(|[mut input, output]| checker.piece(&mut input, &output))?;
            Ok(checker)
        });
        thread
            .ok()
            .map(|thread| Self::Threaded(sender, thread))
            .or_else(|| start().map(Self::Inline))
    }

    /// As [`Checker::piece`].
    pub fn piece(mut self, input: &mut [u8], output: &[u8]) -> Result<Self, Mismatch> {
        match &mut self {
            Self::Inline(checker) => checker.piece(input, output)?,
            // The thread hangs up at the first difference.
            Self::Threaded(sender, _) => {
                if sender.send([input.to_vec(), output.to_vec()]).is_err() {
                    return self.join().map(Self::Inline);
                }
            }
        }
        Ok(self)
    }

    /// As [`Checker::finish`]. Only this shows that every piece was right.
    pub fn finish(self, result: &[u8]) -> Result<(), Mismatch> {
        self.join()?.finish(result)
    }

    fn join(self) -> Result<Checker, Mismatch> {
        match self {
            Self::Inline(checker) => Ok(checker),
            Self::Threaded(sender, thread) => {
                drop(sender);
                thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Inputs, Model};

    #[test]
    fn a_difference_in_any_piece_is_found() {
        let start = || Checker::new(Model::Stream(|_| Box::new(|_| {})), 1, &Inputs::default());
        for wrong in [0, 50, 99, 100] {
            let checker = BackgroundChecker::new(LEAST_BYTES, start).unwrap();
            assert!(matches!(checker, BackgroundChecker::Threaded(..)));
            let checked = (0..100)
                .try_fold(checker, |checker, n| checker.piece(&mut [0], &[(n == wrong).into()]));
            let expected = format!("from byte {wrong}, the output is 01, not 00");
            assert_eq!(
                checked
                    .and_then(|checker| checker.finish(&[]))
                    .err()
                    .map(|mismatch| mismatch.to_string()),
                (wrong < 100).then_some(expected)
            );
        }
    }
}
