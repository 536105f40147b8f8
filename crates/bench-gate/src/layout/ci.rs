//! Formats that CI systems take as they are.

use serde_json::{Map, Value, json};

use crate::compare::{Comparison, Row, Status};
use crate::metrics::Metrics;

/// Each benchmark that has figures now, with the name, value and unit of each.
fn figures(rows: &[Row]) -> impl Iterator<Item = (&str, [(&'static str, u64, &'static str); 4])> {
    // A wrong output gets no timing, here as elsewhere.
    let sound = rows.iter().filter(|row| row.status != Status::OutputChanged);
    sound.filter_map(|row| {
        let values = row.after?.values();
        let unit = |metric| if metric == 0 { "cycles" } else { "bytes" };
        Some((&*row.name, std::array::from_fn(|i| (Metrics::NAMES[i], values[i], unit(i)))))
    })
}

/// github-action-benchmark's `customSmallerIsBetter`. It charts one value a name: the cycles.
pub fn github_action_benchmark(comparison: &Comparison) -> String {
    let entries = figures(&comparison.results).map(|(name, [(_, cycles, unit), others @ ..])| {
        let extra = others.map(|(metric, value, unit)| format!("{metric}: {value} {unit}"));
        json!({ "name": name, "unit": unit, "value": cycles, "extra": extra.join("\n") })
    });
    format!("{:#}\n", entries.collect::<Value>())
}

/// The Bencher Metric Format.
pub fn bencher(comparison: &Comparison) -> String {
    let entries = figures(&comparison.results).map(|(name, metrics)| {
        let measures =
            metrics.map(|(metric, value, _)| (metric.to_owned(), json!({ "value": value })));
        (name.to_owned(), Value::Object(Map::from_iter(measures)))
    });
    format!("{:#}\n", Value::Object(entries.collect()))
}
