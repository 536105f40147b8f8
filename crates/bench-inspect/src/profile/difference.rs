//! What changed from one profile to another.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bench_measure::results::{distinct_ending, paired_names};
use serde::Serialize;

use super::model::{Kind, Line, Profile};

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
    /// Pairs the rows of two profiles by name and, where names repeat, by file.
    pub fn between(before: &Profile, after: &Profile) -> Self {
        let both = [before, after];
        let code = both.map(|profile| {
            Vec::from_iter(profile.functions.iter().filter(|function| function.kind == Kind::Code))
        });
        let cycles =
            code.each_ref().map(|code| Vec::from_iter(code.iter().map(|own| own.cycles())));
        let paired = paired_names([&cycles[0], &cycles[1]]);
        let functions: [BTreeMap<_, _>; 2] = [0, 1].map(|side| {
            let pairs = code[side].iter().zip(&paired[side]);
            pairs
                .map(|(function, paired)| (&*function.name, (function.symbol(), &**paired)))
                .collect()
        });
        // `mix+0x4` becomes `mix (b.c)+0x4`.
        let in_function = |side: usize, function: &str, place: &str| {
            let own = functions[side].get(function);
            let named =
                own.and_then(|(symbol, name)| Some(name.to_string() + place.strip_prefix(symbol)?));
            named.unwrap_or_else(|| place.to_owned())
        };
        let files: [BTreeSet<_>; 2] = both.map(|profile| {
            profile.lines.iter().filter_map(|line| Some(&*line.source.as_ref()?.file)).collect()
        });
        let shared: BTreeMap<_, _> =
            files.iter().flatten().map(|&file| (file, shared_path(file, &files))).collect();
        Self {
            before: before.title.clone(),
            after: after.title.clone(),
            total: Change { name: "total".into(), before: before.cycles, after: after.cycles },
            functions: changes(both, |side, _| {
                paired[side]
                    .iter()
                    .cloned()
                    .zip(cycles[side].iter().map(|own| own.cycles))
                    .collect()
            }),
            lines: changes(both, |side, profile| {
                let name = |line: &Line| match &line.source {
                    Some(source) => format!("{}:{}", shared[&*source.file], source.line),
                    None => functions[side]
                        .get(&*line.function)
                        .map_or(&*line.function, |own| own.1)
                        .to_owned(),
                };
                profile.lines.iter().map(|line| (name(line), line.cycles)).collect()
            }),
            instructions: changes(both, |side, profile| {
                let all = profile.disassembly.iter();
                all.map(|own| (in_function(side, &own.function, &own.place), own.cycles)).collect()
            }),
            types: changes(both, |_, profile| {
                profile.types.iter().map(|group| (group.mnemonic.clone(), group.cycles)).collect()
            }),
        }
    }
}

/// `b.c` for `old/b.c` and `new/b.c`. Any other path stays whole.
fn shared_path<'a>(path: &'a str, sides: &[BTreeSet<&str>; 2]) -> &'a str {
    let ending = distinct_ending(path, sides);
    let has_ending =
        |side: &BTreeSet<&str>| side.iter().any(|other| Path::new(other).ends_with(ending));
    let has_moved = sides.iter().all(has_ending) && !sides.iter().all(|side| side.contains(path));
    if has_moved { ending } else { path }
}

/// `code` divides up the cycles of the instructions of one side's profile.
fn changes(
    both: [&Profile; 2],
    code: impl Fn(usize, &Profile) -> Vec<(String, u64)>,
) -> Vec<Change> {
    let mut cycles = BTreeMap::<String, [u64; 2]>::new();
    for (side, profile) in both.into_iter().enumerate() {
        let outside_code =
            profile.outside_code().map(|function| (function.name.clone(), function.self_cycles));
        for (name, count) in code(side, profile).into_iter().chain(outside_code) {
            let sum = &mut cycles.entry(name).or_default()[side];
            *sum = sum.saturating_add(count);
        }
    }
    let changes = cycles.into_iter().map(|(name, [before, after])| Change { name, before, after });
    let mut changes: Vec<_> = changes.collect();
    changes.sort_by_key(|change| Reverse(change.after.abs_diff(change.before)));
    changes
}
