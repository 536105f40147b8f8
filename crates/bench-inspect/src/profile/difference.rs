//! What changed from one profile to another.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::model::{Kind, Profile};

/// Each list has the largest change first, and its changes add up to that of the whole.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub(crate) before: String,
    pub(crate) after: String,
    pub(crate) total: Change,
    /// By their own cycles.
    pub(crate) functions: Vec<Change>,
    pub lines: Vec<Change>,
    pub(crate) instructions: Vec<Change>,
    pub types: Vec<Change>,
}

/// The cycles of one thing in each profile.
#[derive(Debug, Serialize)]
pub struct Change {
    pub name: String,
    pub(crate) before: u64,
    pub(crate) after: u64,
}

impl Difference {
    /// Pairs the rows of two profiles by name.
    pub fn between(before: &Profile, after: &Profile) -> Self {
        let both = [before, after];
        Self {
            before: before.title.clone(),
            after: after.title.clone(),
            total: Change { name: "total".into(), before: before.cycles, after: after.cycles },
            functions: changes(both, |profile| {
                let code = profile.functions.iter().filter(|function| function.kind == Kind::Code);
                code.map(|function| (function.name.clone(), function.self_cycles)).collect()
            }),
            lines: changes(both, |profile| {
                profile.lines.iter().map(|line| (line.name(), line.cycles)).collect()
            }),
            instructions: changes(both, |profile| {
                profile
                    .disassembly
                    .iter()
                    .map(|instruction| (instruction.place.clone(), instruction.cycles))
                    .collect()
            }),
            types: changes(both, |profile| {
                profile.types.iter().map(|group| (group.mnemonic.clone(), group.cycles)).collect()
            }),
        }
    }
}

/// `code` divides up the cycles of a profile's instructions.
fn changes(both: [&Profile; 2], code: impl Fn(&Profile) -> Vec<(String, u64)>) -> Vec<Change> {
    let mut cycles = BTreeMap::<String, [u64; 2]>::new();
    for (side, profile) in both.into_iter().enumerate() {
        let outside_code =
            profile.outside_code().map(|function| (function.name.clone(), function.self_cycles));
        for (name, count) in code(profile).into_iter().chain(outside_code) {
            let sum = &mut cycles.entry(name).or_default()[side];
            *sum = sum.saturating_add(count);
        }
    }
    let changes = cycles.into_iter().map(|(name, [before, after])| Change { name, before, after });
    let mut changes: Vec<_> = changes.collect();
    changes.sort_by_key(|change| Reverse(change.after.abs_diff(change.before)));
    changes
}
