//! The rows that a benchmark's table and a program's have in common.

use bench_io::text::number::grouped;
use bench_measure::results::{Breakdown, WhatIf, named_parts};

/// A row of a label, a figure and a remark.
pub(crate) fn row(label: &str, figure: String, remark: &str) -> [String; 3] {
    [label.to_owned(), figure, remark.to_owned()]
}

/// The rows for cycles that are a part of `total`.
pub(crate) fn share_rows<'a>(
    parts: impl IntoIterator<Item = (&'a str, u64)>,
    total: u64,
) -> Vec<[String; 3]> {
    let share = |cycles| format!("{:5.1}%", 100.0 * cycles as f64 / total.max(1) as f64);
    parts.into_iter().map(|(name, cycles)| row(name, grouped(cycles), &share(cycles))).collect()
}

pub(crate) fn speed_up(what_if: WhatIf) -> String {
    format!("{:.3}x", what_if.speed_up)
}

pub(crate) fn speed_up_row(what_if: WhatIf) -> [String; 3] {
    let remark = format!("over the real device's {} cycles", grouped(what_if.real_cycles));
    row("speed-up", speed_up(what_if), &remark)
}

pub(crate) fn breakdown_rows(breakdown: &Breakdown) -> Vec<[String; 3]> {
    share_rows(named_parts(breakdown), breakdown.total())
}

pub(crate) fn estimates_note(estimated_costs: &[String]) -> Option<String> {
    let calls = estimated_costs.join(", ");
    (!calls.is_empty()).then(|| format!("The cost of these OS calls is an estimate: {calls}."))
}

pub(crate) fn misfit_note(reason: Option<&str>) -> Option<String> {
    reason.map(|reason| format!("DOES NOT FIT A REAL PALM, but is timed as one: {reason}."))
}
