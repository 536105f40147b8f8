//! Wong's figure for a run, where there is one.

use std::sync::LazyLock;

use bench_measure::guest::ALGORITHM_OPTION;
use bench_measure::results::{Measurement, Published, published_speed};

use crate::analysis::{CellPlan, plans};
use crate::paper::{PaperId, Unit};
use crate::simulation::Originals;

static PLANS: LazyLock<Vec<CellPlan>> =
    LazyLock::new(|| plans(PaperId::Wong, &Originals::default()));

/// The measurement, with Wong's figure for the same work on the same device if there is one.
pub fn with_published_figure(mut measurement: Measurement) -> Measurement {
    if measurement.what_if.is_none() {
        measurement.published = figure_for(&measurement);
    }
    measurement
}

fn figure_for(ours: &Measurement) -> Option<Published> {
    let mut speeds = PLANS.iter().filter(|plan| plan.cell.unit == Unit::BytesPerSecond);
    let cell = &speeds.find(|plan| plan.cell.published.is_some() && is_same_work(plan, ours))?.cell;
    let place =
        if cell.table == "prose" { "in the prose" } else { &format!("Table {}", cell.table) };
    let doubt = if cell.erratum.is_some() { ", a probable misprint" } else { "" };
    let source = format!("Wong et al., {place}{doubt}");
    Some(published_speed(source, cell.published_number()?))
}

/// The calls and the auto-off may differ.
fn is_same_work(plan: &CellPlan, ours: &Measurement) -> bool {
    let run = plan.runs().next().filter(|run| run.name() == ours.benchmark);
    let Some(Ok(cell)) = run.map(|run| run.benchmark(None)) else { return false };
    let options = cell.guest.algorithm.default_options().with(&cell.options);
    let machine = cell.platform.settings.machine;
    let mut our_options = ours.options.0.iter().filter(|(name, _)| *name != ALGORITHM_OPTION);
    (ours.device.as_str(), ours.clock_hz) == (machine.device.name(), machine.clock.0)
        && ours.bytes == cell.message.length()
        && our_options.all(|(name, value)| options.0.get(name) == Some(value))
}
