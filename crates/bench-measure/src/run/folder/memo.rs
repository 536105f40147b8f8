//! The calls that a scheme has answered in this process, so that its keys are made only once.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use bench_guest::catalogue::Kind;
use bench_oracle::folder::{Call, Implementation, Reply};
use sha2::{Digest, Sha256};

use super::halt::Halt;
use crate::request::Job;

const MOST_GUESTS: usize = 32;
/// For each guest: twenty of Classic McEliece's largest keys.
const MOST_BYTES: usize = 32 << 20;
/// What a reply counts as, beyond its outputs.
const REPLY_BYTES: usize = 1024;

type Shared = Arc<Mutex<Memo>>;

/// By the hash of each guest's code, the latest last.
static MEMOS: Mutex<VecDeque<([u8; 32], Shared)>> = Mutex::new(VecDeque::new());

#[derive(Debug, Default)]
pub(super) struct Memo {
    replies: BTreeMap<String, Reply>,
    bytes: usize,
    /// The calls of a cipher or a hash are too cheap and too many to keep.
    is_wanted: bool,
}

impl Memo {
    /// Whoever locks it while making calls spares the others from making the same.
    pub(super) fn of(job: &Job) -> Shared {
        let image = job.code().image.as_ref();
        let Some(image) = image.filter(|_| job.guest.algorithm.kind == Kind::Operation) else {
            return Shared::default();
        };
        let code = Sha256::digest(image.code()).into();
        let mut all = MEMOS.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all.iter().position(|(known, _)| *known == code).and_then(|at| all.remove(at));
        let fresh = || Arc::new(Mutex::new(Self { is_wanted: true, ..Self::default() }));
        let memo = known.map_or_else(fresh, |(_, memo)| memo);
        all.push_back((code, memo.clone()));
        if all.len() > MOST_GUESTS {
            all.pop_front();
        }
        memo
    }

    pub(super) fn insert(&mut self, call: &Call, reply: &Reply) {
        if !self.is_wanted {
            return;
        }
        if self.bytes > MOST_BYTES {
            (self.replies, self.bytes) = Default::default();
        }
        self.bytes += REPLY_BYTES + reply.outputs.iter().map(Vec::len).sum::<usize>();
        self.replies.insert(call.digest(), reply.clone());
    }
}

/// Answers from the memo where it can, and otherwise has the call made.
pub(super) struct Remembering<'a> {
    pub(super) memo: &'a mut Memo,
    pub(super) code: Option<&'a mut dyn Implementation<Error = Halt>>,
}

impl Implementation for Remembering<'_> {
    type Error = Halt;

    fn call(&mut self, call: &Call) -> Result<Reply, Halt> {
        let known = self.memo.is_wanted.then(|| self.memo.replies.get(&call.digest()));
        if let Some(reply) = known.flatten() {
            return Ok(reply.clone());
        }
        let reply = self.code.as_mut().ok_or(Halt::NotRemembered)?.call(call)?;
        self.memo.insert(call, &reply);
        Ok(reply)
    }
}
