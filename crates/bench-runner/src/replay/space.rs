//! A design space, searched by simulating every point of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::command::Command;
use super::paper::{Columns, Paper, PaperId};
use super::runs::{Records, Task};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Space {
    conventional: String,
    stages: Columns,
    parameters: Vec<Parameter>,
    /// A parameter that is varied by itself, from the conventional configuration with `sweep_run`.
    sweep: Parameter,
    sweep_run: String,
    /// For each stage.
    published_best: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Parameter {
    option: String,
    values: Vec<String>,
}

/// What a cell reads from the search.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Finding {
    /// This option's value in the fastest configuration.
    Best(String),
    Fastest,
    Slowest,
    Conventional,
    /// The first stage's fastest, in every stage.
    Fixed,
}

/// The runs that search one stage.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub(crate) label: &'static str,
    space: &'static Space,
    cycles: f64,
    pub(crate) conventional: Command,
    published_best: Command,
    configurations: Vec<Command>,
    sweep: Vec<Command>,
}

/// The result for a stage. The fields are those of `--format json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Ranking {
    pub(crate) stage: usize,
    pub(crate) device: String,
    pub(crate) conventional: Point,
    /// The paper's best for the Xtensa.
    pub(crate) published_best: Point,
    /// The fastest first.
    pub(crate) configurations: Vec<Point>,
    /// The parameters' names, in the paper's order.
    #[serde(skip)]
    pub(crate) parameters: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Point {
    /// None for a configuration outside those searched.
    pub(crate) rank: Option<usize>,
    pub(crate) options: BTreeMap<&'static str, String>,
    pub(crate) cycles: u64,
    pub(crate) seconds: f64,
    /// The conventional configuration's cycles over these.
    pub(crate) speed_up: f64,
    pub(crate) figures: BTreeMap<String, u32>,
    pub(crate) verified: bool,
    pub(crate) command: String,
}

impl Space {
    /// Every stage. `arguments` go to each run, and `settings` too, but one that names a parameter
    /// narrows the search to that value.
    pub(crate) fn stages(
        id: PaperId,
        arguments: &str,
        settings: &[(String, String)],
    ) -> Vec<Stage> {
        let paper: &'static Paper = id.paper();
        let Some(space) = &paper.space else { return Vec::new() };
        let is_searched = |option: &str| space.parameters.iter().any(|it| it.option == option);
        let base = paper.extend(&Command::default(), &space.conventional).with(arguments);
        let others = settings.iter().filter(|(option, _)| !is_searched(option));
        let base = others.fold(base, |base, (option, value)| base.with_option(option, value));

        let stages = paper.columns(&space.stages).iter().zip(&space.published_best);
        let stages = stages.map(|(column, published_best)| {
            let conventional = paper.extend(&base, &column.run);
            let all = vec![conventional.clone()];
            Stage {
                label: &column.label,
                space,
                cycles: column.cycles.unwrap_or_default(),
                published_best: paper.extend(&conventional, published_best),
                configurations: space
                    .parameters
                    .iter()
                    .fold(all, |all, it| it.vary(&all, settings)),
                sweep: space.sweep.vary(&[paper.extend(&conventional, &space.sweep_run)], &[]),
                conventional,
            }
        });
        stages.collect()
    }
}

impl Parameter {
    fn vary(&self, commands: &[Command], settings: &[(String, String)]) -> Vec<Command> {
        let set = settings.iter().rfind(|(option, _)| *option == self.option);
        let values = set.map_or(&self.values[..], |(_, value)| std::slice::from_ref(value));
        let varied = |it: &Command| -> Vec<_> {
            values.iter().map(|value| it.with_option(&self.option, value)).collect()
        };
        commands.iter().flat_map(varied).collect()
    }
}

impl Stage {
    /// What [`ranking`](Self::ranking) needs, and with `with_sweep` what the findings do.
    pub(crate) fn tasks(&self, with_sweep: bool) -> Vec<Task> {
        let sweep = self.sweep.iter().filter(|_| with_sweep);
        let all = self.configurations.iter().chain([&self.conventional, &self.published_best]);
        all.chain(sweep).map(|it| Task { command: it.clone(), cycles: self.cycles }).collect()
    }

    /// The fastest of the runs that vary this option.
    pub(crate) fn best(&self, option: &str, records: &Records) -> Option<&Command> {
        let among =
            if option == self.space.sweep.option { &self.sweep } else { &self.configurations };
        among.get(*order(among, records)?.first()?)
    }

    /// The configuration of this stage that a finding means.
    pub(crate) fn pick(&self, it: &Finding, first: &Self, records: &Records) -> Option<Command> {
        let order = |stage: &Self| order(&stage.configurations, records);
        let index = match it {
            Finding::Conventional => return Some(self.conventional.clone()),
            Finding::Best(_) | Finding::Fastest => *order(self)?.first()?,
            Finding::Slowest => *order(self)?.last()?,
            Finding::Fixed => *order(first)?.first()?,
        };
        Some(self.configurations[index].clone())
    }

    /// Nothing, if a run is missing.
    pub(crate) fn ranking(&self, records: &Records) -> Option<Ranking> {
        let ranked = order(&self.configurations, records)?;
        let ranked: Vec<_> = ranked.into_iter().map(|index| &self.configurations[index]).collect();
        let parameters: Vec<_> = self.space.parameters.iter().map(|it| &*it.option).collect();
        let baseline = records.measurement(&self.conventional)?;
        let point = |command: &Command| {
            let run = records.measurement(command)?;
            let value = |option| (option, command.option(option).unwrap_or_default().to_owned());
            Some(Point {
                rank: ranked.iter().position(|it| *it == command).map(|index| index + 1),
                options: parameters.iter().copied().map(value).collect(),
                cycles: run.cycles,
                seconds: run.seconds,
                speed_up: baseline.cycles as f64 / run.cycles as f64,
                figures: run.figures.clone(),
                verified: run.verified,
                command: command.to_string(),
            })
        };
        Some(Ranking {
            stage: self.conventional.option("stage")?.parse().ok()?,
            device: baseline.device.clone(),
            conventional: point(&self.conventional)?,
            published_best: point(&self.published_best)?,
            configurations: ranked.iter().copied().map(point).collect::<Option<_>>()?,
            parameters,
        })
    }
}

/// Indices into `commands`, the fastest first.
fn order(commands: &[Command], records: &Records) -> Option<Vec<usize>> {
    let cycles = commands.iter().map(|it| Some(records.measurement(it)?.cycles));
    let cycles = cycles.collect::<Option<Vec<_>>>()?;
    let mut order: Vec<_> = (0..commands.len()).collect();
    order.sort_by_key(|&index| cycles[index]);
    Some(order)
}
