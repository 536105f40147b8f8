//! What a size sweep shows.

use bench_io::text::number::{figure, grouped, size};
use bench_measure::results::Measurement;
use bench_report::chart::{Axis, Chart, Shape};
use bench_report::columns;

use super::analysis::{Crossing, Fit, series};

pub(crate) fn fits_text(fits: &[Fit], crossings: &[Crossing]) -> String {
    if fits.is_empty() {
        return String::new();
    }
    let header =
        ["as a straight line", "fixed cycles", "cycles a byte", "worst error"].map(String::from);
    let rows = fits.iter().map(|fit| {
        let sign = if fit.fixed_cycles <= -0.5 { "-" } else { "" };
        let fixed = format!("{sign}{}", grouped(fit.fixed_cycles.abs().round() as u64));
        [
            fit.name.clone(),
            fixed,
            figure(fit.cycles_per_byte),
            fit.worst_error.map_or("untested".into(), |error| format!("{:.1}%", 100.0 * error)),
        ]
    });
    let crossings = crossings.iter().map(|crossing| {
        let [short, long] = crossing.between.map(size);
        let (above, below, bytes) =
            (&crossing.faster_above, &crossing.faster_below, grouped(crossing.bytes));
        format!("{above} overtakes {below} between {short} and {long}, near {bytes} bytes.\n")
    });
    let crossings: String = crossings.collect();
    let gap = if crossings.is_empty() { "" } else { "\n" };
    format!("\n{}{gap}{crossings}", columns("lrrr", [header].into_iter().chain(rows)))
}

/// The cost of a byte against the size, as SVG. Lines cross in it where the guests do.
pub fn plot(results: &[Measurement]) -> String {
    let lines = series(results).into_iter().map(|series| {
        let points =
            series.runs.iter().filter_map(|run| Some((run.bytes as f64, run.cycles_per_byte?)));
        bench_report::chart::Series::new(&series.name, points.collect())
    });
    let axis = |label: &str| Axis { label: label.into(), logarithmic: true };
    let chart = Chart {
        title: "The cost of a byte, set-up included".into(),
        axis: axis("cycles a byte"),
        shape: Shape::Lines(axis("bytes in the message")),
        series: lines.collect(),
        note: None,
    };
    chart.svg()
}
