//! Wong's figure for a run, where there is one.

use std::sync::LazyLock;

use crate::Published;
use crate::guest::ALGORITHM_OPTION;
use crate::job::Job;
use crate::replay::originals::Originals;
use crate::replay::paper::PaperId;
use crate::replay::plan::{Plan, plans};
use crate::replay::unit::Unit;

static PLANS: LazyLock<Vec<Plan>> = LazyLock::new(|| plans(PaperId::Wong, &Originals::default()));

pub(crate) fn figure_for(job: &Job) -> Option<Published> {
    let mut speeds = PLANS.iter().filter(|plan| plan.cell.unit == Unit::BytesPerSecond);
    let cell = &speeds.find(|plan| plan.cell.published.is_some() && is_same_work(plan, job))?.cell;
    let place =
        if cell.table == "prose" { "in the prose" } else { &format!("Table {}", cell.table) };
    let doubt = if cell.erratum.is_some() { ", a probable misprint" } else { "" };
    let source = format!("Wong et al., {place}{doubt}");
    Some(Published { source, bytes_per_second: cell.published_number()? })
}

/// The calls and the auto-off may differ.
fn is_same_work(plan: &Plan, job: &Job) -> bool {
    let command = plan.commands().next().filter(|it| it.name == job.guest.name());
    let Some(Ok(cell)) = command.map(|it| it.benchmark(&Originals::default())) else {
        return false;
    };
    let (options, settings) =
        (cell.guest.algorithm.default_options().with(&cell.options), job.platform.settings);
    let mut ours = job.options().0.iter().filter(|(name, _)| *name != ALGORITHM_OPTION);
    settings.machine == cell.platform.settings.machine
        && job.message.len() == cell.message.len()
        && ours.all(|(name, value)| options.0.get(name) == Some(value))
}
