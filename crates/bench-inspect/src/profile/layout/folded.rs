//! Folded stacks.

use super::words::one_line;
use crate::profile::model::Profile;

/// One line for each stack, as flame graph tools read them.
pub fn folded(profile: &Profile) -> String {
    let lines = profile.stacks.iter().map(|stack| {
        let names: Vec<_> =
            stack.functions.iter().map(|name| one_line(name).replace(';', ":")).collect();
        format!("{} {}\n", names.join(";"), stack.cycles)
    });
    lines.collect()
}
