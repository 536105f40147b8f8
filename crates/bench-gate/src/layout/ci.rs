//! Formats that CI systems take as they are.

use serde_json::{Map, Value, json};

use crate::compare::{Comparison, Row, Status};
use crate::metrics::Metrics;

/// Each benchmark that has figures now, with the name, value and unit of each.
fn figures(rows: &[Row]) -> impl Iterator<Item = (&Row, [(&'static str, u64, &'static str); 4])> {
    // A wrong output gets no timing, here as elsewhere.
    let sound = rows.iter().filter(|row| row.status != Status::OutputChanged);
    sound.filter_map(|row| {
        let values = row.after?.values();
        let unit = |metric| if metric == 0 { "cycles" } else { "bytes" };
        Some((row, std::array::from_fn(|i| (Metrics::NAMES[i], values[i], unit(i)))))
    })
}

fn errors(comparison: &Comparison) -> impl Iterator<Item = &Row> {
    comparison.results.iter().filter(|row| row.status == Status::Error)
}

/// github-action-benchmark's `customSmallerIsBetter`. It charts one value a name: the cycles.
pub fn github_action_benchmark(comparison: &Comparison) -> String {
    let entries = figures(&comparison.results).map(|(row, [(_, cycles, unit), others @ ..])| {
        let extra = others.map(|(metric, value, unit)| format!("{metric}: {value} {unit}"));
        let checked = row.output_checked.map(|checked| format!("output_checked: {checked}"));
        let extra = Vec::from_iter(extra.into_iter().chain(checked)).join("\n");
        json!({ "name": row.name, "unit": unit, "value": cycles, "extra": extra })
    });
    // Under a name of its own, which keeps the benchmark's history sound.
    let failures = errors(comparison).map(|row| {
        let (name, extra) = (format!("{} (error)", row.name), row.notes.join("\n"));
        json!({ "name": name, "unit": "errors", "value": 1, "extra": extra })
    });
    format!("{:#}\n", entries.chain(failures).collect::<Value>())
}

/// Version 0 of the Bencher Metric Format.
pub fn bencher(comparison: &Comparison) -> String {
    format!("{:#}\n", Value::Object(bencher_measures(comparison).collect()))
}

/// Version 1, in which a name has a list of variants. Ours differ in name, so each list has one.
pub fn bencher_v1(comparison: &Comparison) -> String {
    let entries = bencher_measures(comparison)
        .map(|(name, measures)| (name, json!([{ "measures": measures }])));
    format!("{:#}\n", Value::Object(entries.collect()))
}

/// The format holds only numbers, so a measure marks an unchecked output.
fn bencher_measures(comparison: &Comparison) -> impl Iterator<Item = (String, Value)> {
    let entries = figures(&comparison.results).map(|(row, metrics)| {
        let unchecked = (row.output_checked == Some(false)).then_some(("output_unchecked", 1, ""));
        let measures = (metrics.into_iter().chain(unchecked))
            .map(|(metric, value, _)| (metric.to_owned(), json!({ "value": value })));
        (row.name.clone(), Value::Object(Map::from_iter(measures)))
    });
    let failures =
        errors(comparison).map(|row| (row.name.clone(), json!({ "error": { "value": 1 } })));
    entries.chain(failures)
}
