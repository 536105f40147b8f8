//! Which calls of the data manager change what `DmGetLastErr` returns.

use super::abort::{Abort, Outcome};
use crate::edition::Version;

#[derive(Clone, Copy)]
pub(super) struct LastError {
    set_by_failure: bool,
    cleared_by_success: bool,
}

impl LastError {
    pub(super) fn of(name: &str, version: Version) -> Self {
        let (set_by_failure, cleared_by_success) = match (name, version) {
            ("DmFindDatabase" | "DmOpenDatabase" | "DmOpenDatabaseByTypeCreator", _)
            | ("DmQueryRecord" | "DmGetRecord" | "DmGetResource" | "DmGet1Resource", _)
            | ("DmResizeResource", _)
            | ("DmNewHandle", Version::V3_5) => (true, true),
            ("DmNewRecord" | "DmResizeRecord" | "DmNewResource" | "DmGetResourceIndex", _) => {
                (true, false)
            }
            ("DmDeleteDatabase", _) | ("DmCreateDatabase" | "DmSetDatabaseInfo", Version::V3_5) => {
                (false, true)
            }
            _ => (false, false),
        };
        Self { set_by_failure, cleared_by_success }
    }

    pub(super) fn after(self, outcome: &Outcome, before: u16) -> u16 {
        match outcome {
            Err(Abort::Error(code)) if self.set_by_failure => *code as u16,
            Ok(()) if self.cleared_by_success => 0,
            _ => before,
        }
    }
}
