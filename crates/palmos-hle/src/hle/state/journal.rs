//! What the call in progress does with guest memory, for an observer that follows data.

use std::sync::Mutex;

use crate::Access;

/// It is closed unless someone asks. Reads borrow the system, so entries go through a lock.
#[derive(Debug, Default)]
pub(crate) struct Journal(Option<Mutex<Vec<Access>>>);

impl Journal {
    pub(crate) fn open(&mut self) {
        self.0 = Some(Mutex::default());
    }

    #[inline]
    pub(crate) fn note(&self, access: Access) {
        if let Some(entries) = &self.0 {
            entries.lock().expect("no holder panics").push(access);
        }
    }

    /// The entries, if it was open.
    #[inline]
    pub(crate) fn close(&mut self) -> Option<Vec<Access>> {
        self.0.take()?.into_inner().ok()
    }
}

/// A copy is made between calls, when there is nothing to keep.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::default()
    }
}
