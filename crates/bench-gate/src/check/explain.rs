//! Which functions a benchmark's extra cycles are spent in.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bench_io::text::number::grouped;
use bench_measure::results::{FunctionCycles, paired_names};
use bench_measure::run::Workload;

use crate::baseline::Record;
use crate::compare::{Growth, Row};

/// Gives the cycles of each function of a run, or nothing if it cannot be profiled.
pub type Profiler<'a> = &'a (dyn Fn(&Workload) -> Vec<FunctionCycles> + Sync);

const SHOWN: usize = 10;

const NOT_RECORDED: &str = "the baseline has no functions for it, so these are only the costliest \
                            now; record them with `--update --explain` on the old code";

/// Adds the functions that grew to a row whose cycles did.
pub(super) fn explain(row: &mut Row, recorded: &Record, now: &Record) {
    let both = [recorded.functions(), now.functions()];
    if now.metrics().cycles <= recorded.metrics().cycles || both[1].is_empty() {
        return;
    }
    let mut cycles = BTreeMap::<String, [u64; 2]>::new();
    for (side, names) in paired_names([&both[0], &both[1]]).into_iter().enumerate() {
        for (name, function) in names.into_iter().zip(&both[side]) {
            let sum = &mut cycles.entry(name).or_default()[side];
            *sum = sum.saturating_add(function.cycles);
        }
    }
    let grown = cycles.into_iter().filter(|(_, [before, after])| after > before);
    let mut grown: Vec<_> =
        grown.map(|(name, [before, after])| Growth { name, before, after }).collect();
    grown.sort_by_key(|growth| Reverse(growth.after - growth.before));

    let (heading, line): (_, fn(&Growth) -> String) = match both[0].is_empty() {
        true => (NOT_RECORDED, |growth| format!("{}: {}", growth.name, grouped(growth.after))),
        false if grown.is_empty() => ("no function takes more cycles", growth_line),
        false => ("these functions take more cycles of their own:", growth_line),
    };
    let more = (grown.len() > SHOWN).then(|| format!("and {} more", grown.len() - SHOWN));
    let lines = [heading.to_owned()].into_iter().chain(grown.iter().take(SHOWN).map(line));
    row.notes.push(lines.chain(more).collect::<Vec<_>>().join("\n"));
    if !both[0].is_empty() {
        row.grown_functions = grown;
    }
}

fn growth_line(Growth { name, before, after }: &Growth) -> String {
    match before {
        0 => format!("{name}: +{} (new)", grouped(*after)),
        _ => format!(
            "{name}: +{} ({} -> {})",
            grouped(after - before),
            grouped(*before),
            grouped(*after)
        ),
    }
}
