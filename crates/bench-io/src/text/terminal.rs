//! Text that is safe to show on a terminal.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Mutex;

/// Text from a guest or a file, without anything that a terminal would act on.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() && !matches!(character, '\n' | '\t') {
            true => safe.extend(character.escape_unicode()),
            false => safe.push(character),
        }
    }
    safe
}

/// Writes a line for the user, not for a script, to stderr.
pub fn note(text: &str) {
    // There is nowhere left to report a failure of this.
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Writes a warning to stderr, once however many runs give cause for it.
pub fn warn(text: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().is_ok_and(|mut given| given.insert(text.to_owned())) {
        note(&format!("warning: {text}"));
    }
}
