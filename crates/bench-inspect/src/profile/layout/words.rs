//! What every layout of a profile words alike.

use crate::profile::model::Profile;

pub(super) fn share(cycles: u64, profile: &Profile) -> String {
    format!("{:.1}%", 100.0 * cycles as f64 / profile.cycles.max(1) as f64)
}

/// A guest's name for something, made safe for a format of lines.
pub(super) fn one_line(name: &str) -> String {
    name.replace(char::is_control, "?")
}
