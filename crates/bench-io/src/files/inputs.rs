//! The files that this process depends on, which no output may replace.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::destination::Destination;
use super::error::{AccessError, FileError};
use super::place::Place;
use super::read::STANDARD_INPUT;

fn inputs() -> MutexGuard<'static, BTreeMap<Place, PathBuf>> {
    static INPUTS: Mutex<BTreeMap<Place, PathBuf>> = Mutex::new(BTreeMap::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Protects a file that is read later, or by another program. What is read here needs no call.
pub fn note_input(path: &Path) {
    let path = if path == Path::new(STANDARD_INPUT) { Path::new("/dev/stdin") } else { path };
    if let Some(place) = Place::of(path) {
        inputs().insert(place, path.to_owned());
    }
}

pub(super) fn is_input(path: &Path) -> bool {
    let Some(place) = Place::of(path) else { return false };
    // The number of a file that has gone may be another's by now.
    inputs().get(&place).is_some_and(|input| Place::of(input) == Some(place))
}

/// Fails if one of `outputs` is an input so far, or would replace another of them.
pub fn check_outputs<'a>(outputs: impl IntoIterator<Item = &'a Path>) -> Result<(), FileError> {
    let mut taken = BTreeSet::new();
    for output in outputs {
        let is_replaced = matches!(Destination::of(output), Destination::Replaced(_));
        let place = Place::of(output).filter(|_| is_replaced);
        if is_input(output) || place.is_some_and(|place| !taken.insert(place)) {
            return Err(FileError::new(output, AccessError::InUse));
        }
    }
    Ok(())
}
