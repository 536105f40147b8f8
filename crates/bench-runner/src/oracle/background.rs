//! Checks a long message on a second thread. Beside the translator, a host cipher would otherwise
//! take a fifth of the time.

use std::panic;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use super::Checker;

/// A shorter message is not worth a thread.
const LEAST_BYTES: u32 = 256 * 1024;
/// The pieces that may wait to be checked.
const BACKLOG: usize = 32;

/// A [`Checker`] that may report a difference some pieces late.
pub(crate) enum Follower {
    Here(Checker),
    Beside(SyncSender<[Vec<u8>; 2]>, JoinHandle<Result<Checker, String>>),
}

impl Follower {
    /// `start` is called again if no thread can be had.
    pub(crate) fn new(message_bytes: u32, start: impl Fn() -> Option<Checker>) -> Option<Self> {
        let mut checker = start()?;
        if message_bytes < LEAST_BYTES {
            return Some(Self::Here(checker));
        }
        let (sender, pieces) = mpsc::sync_channel::<[Vec<u8>; 2]>(BACKLOG);
        let thread = thread::Builder::new().spawn(move || {
            pieces.iter().try_for_each(|[mut input, output]| checker.piece(&mut input, &output))?;
            Ok(checker)
        });
        thread.ok().map(|thread| Self::Beside(sender, thread)).or_else(|| start().map(Self::Here))
    }

    /// As [`Checker::piece`].
    pub(crate) fn piece(mut self, input: &mut [u8], output: &[u8]) -> Result<Self, String> {
        match &mut self {
            Self::Here(checker) => checker.piece(input, output)?,
            // The thread hangs up at the first difference.
            Self::Beside(sender, _) => {
                if sender.send([input.to_vec(), output.to_vec()]).is_err() {
                    return self.catch_up().map(Self::Here);
                }
            }
        }
        Ok(self)
    }

    /// As [`Checker::finish`]. Only this shows that every piece was right.
    pub(crate) fn finish(self, result: &[u8]) -> Result<(), String> {
        self.catch_up()?.finish(result)
    }

    fn catch_up(self) -> Result<Checker, String> {
        match self {
            Self::Here(checker) => Ok(checker),
            Self::Beside(sender, thread) => {
                drop(sender);
                thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle::{Inputs, Model};

    #[test]
    fn a_difference_in_any_piece_is_found() {
        let start = || Checker::new(Model::Stream(|_| Box::new(|_| {})), 1, &Inputs::default());
        for wrong in [0, 50, 99, 100] {
            let follower = Follower::new(LEAST_BYTES, start).unwrap();
            assert!(matches!(follower, Follower::Beside(..)));
            let followed =
                (0..100).try_fold(follower, |it, n| it.piece(&mut [0], &[(n == wrong).into()]));
            let expected = format!("from byte {wrong}, the output is 01, not 00");
            assert_eq!(
                followed.and_then(|it| it.finish(&[])).err(),
                (wrong < 100).then_some(expected)
            );
        }
    }
}
