//! Why a series of calls ends early.

use bench_oracle::folder::Flaw;
use palmos_hle::{Event, Fault};

use crate::error::{Error, WrongOutput};
use crate::request::Job;

#[derive(Debug)]
pub(super) enum Halt {
    Flaw(Flaw),
    Error(Error),
    /// The guest has faulted or left its loop. The driver's host knows what that means.
    Event(Result<Event, Fault>),
    /// A call must really be made, and no device is running.
    NotRemembered,
}

impl From<Flaw> for Halt {
    fn from(flaw: Flaw) -> Self {
        Self::Flaw(flaw)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(super) fn wrong_output(job: &Job, flaw: Flaw) -> Error {
    WrongOutput::Folder { guest: job.guest.name().to_owned(), flaw }.into()
}
