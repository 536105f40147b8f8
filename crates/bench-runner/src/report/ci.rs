//! Formats that CI systems take as they are.

use serde_json::{Map, Value, json};

use super::escape_markup;
use crate::comparison::{Comparison, Metrics, Row, Status};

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
pub(crate) fn github_action_benchmark(rows: &[Row]) -> String {
    let entries = figures(rows).map(|(name, [(_, cycles, unit), others @ ..])| {
        let extra = others.map(|(metric, value, unit)| format!("{metric}: {value} {unit}"));
        json!({ "name": name, "unit": unit, "value": cycles, "extra": extra.join("\n") })
    });
    format!("{:#}\n", entries.collect::<Value>())
}

/// The Bencher Metric Format.
pub(crate) fn bencher(rows: &[Row]) -> String {
    let entries = figures(rows).map(|(name, metrics)| {
        let measures =
            metrics.map(|(metric, value, _)| (metric.to_owned(), json!({ "value": value })));
        (name.to_owned(), Value::Object(Map::from_iter(measures)))
    });
    format!("{:#}\n", Value::Object(entries.collect()))
}

/// A test case for each benchmark. Times are left out, as the host's say nothing.
pub(crate) fn junit(comparison: &Comparison) -> String {
    let rows = &comparison.results;
    let problem = |row: &Row| match row.status {
        _ if !row.failed => None,
        Status::Missing | Status::Error => Some("error"),
        _ => Some("failure"),
    };
    let count = |kind| rows.iter().filter(|row| problem(row) == Some(kind)).count();
    let totals = format!(
        r#"name="bench-runner" tests="{}" failures="{}" errors="{}""#,
        rows.len(),
        count("failure"),
        count("error")
    );

    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>\n"
    );
    for row in rows {
        let changes: Vec<_> = row.changes().map(|change| change.sentence()).collect();
        let message = [row.status.words().to_owned(), changes.join("; ")].join(": ");
        let message = escape_markup(message.trim_end_matches(": "));
        let cycles = row.after.map(|after| format!("{} cycles", after.cycles));
        let details: Vec<_> =
            comparison.notes.iter().chain(&cycles).chain(&row.notes).cloned().collect();
        let details = escape_markup(&details.join("\n"));
        let body = match problem(row) {
            Some(kind) => format!("<{kind} message=\"{message}\">{details}</{kind}>"),
            None => format!("<system-out>{message}\n{details}</system-out>"),
        };
        let name = escape_markup(&row.name);
        xml += &format!(
            "    <testcase classname=\"bench-runner\" name=\"{name}\">\n      {body}\n    </testcase>\n"
        );
    }
    xml + "  </testsuite>\n</testsuites>\n"
}
