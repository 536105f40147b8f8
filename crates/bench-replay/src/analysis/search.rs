//! A design space, searched by simulating every point of it.

use std::collections::{BTreeMap, BTreeSet};

use bench_batch::Task;
use bench_guest::catalogue::Options;
use mc68ez328::Device;
use serde::Serialize;

use super::seeds::{LEADERS, Leaders, Stability, reseeded};
use super::uncertainty::{Cycles, Formula};
use crate::paper::{Paper, PaperId, Parameter, Phase, RunSpec, SearchQuery, Space};
use crate::simulation::{Originals, Records};

/// The runs that search one stage.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub(crate) label: &'static str,
    space: &'static Space,
    cycles: f64,
    pub(crate) conventional: RunSpec,
    published_best: RunSpec,
    configurations: Vec<RunSpec>,
    sweep: Vec<RunSpec>,
}

/// The result for a stage. The fields are those of `--format json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Ranking {
    pub stage: usize,
    pub device: String,
    pub(crate) conventional: Point,
    /// The paper's best for the Xtensa.
    pub(crate) published_best: Point,
    pub(crate) stability: Stability,
    /// The fastest first.
    pub(crate) configurations: Vec<Point>,
    /// The parameters' names, in the paper's order.
    #[serde(skip)]
    pub(crate) parameters: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Point {
    /// None for a configuration outside those searched.
    pub(crate) rank: Option<usize>,
    pub(crate) options: BTreeMap<&'static str, String>,
    pub(crate) cycles: u64,
    pub(crate) seconds: f64,
    /// The conventional configuration's cycles over these.
    pub(crate) speed_up: f64,
    /// From seed 1 on. It is empty but for the leading configurations.
    pub(crate) cycles_by_seed: Vec<u64>,
    /// Among the leading configurations.
    pub(crate) rank_by_seed: Vec<usize>,
    pub(crate) figures: BTreeMap<String, u32>,
    pub(crate) verified: bool,
    pub(crate) command: String,
}

impl Space {
    /// Every stage, on `device` if that is not the default one. `settings` go to each run, but one
    /// that names a parameter narrows the search to that value.
    pub(crate) fn stages(id: PaperId, device: Device, settings: &Options) -> Vec<Stage> {
        let paper: &'static Paper = id.paper();
        let Some(space) = &paper.space else { return Vec::new() };
        let is_searched =
            |option: &str| space.parameters.iter().any(|parameter| parameter.option == option);
        let mut base = paper.extend(&RunSpec::default(), &space.conventional);
        if device != Device::default() {
            base = base.on_device(device);
        }
        let others = settings.0.iter().filter(|(option, _)| !is_searched(option));
        let base =
            others.fold(base, |base, (option, value)| base.with_option(option, value.clone()));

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
                    .fold(all, |all, parameter| parameter.vary(&all, settings)),
                sweep: space
                    .sweep
                    .vary(&[paper.extend(&conventional, &space.sweep_run)], &Options::default()),
                conventional,
            }
        });
        stages.collect()
    }
}

impl Parameter {
    fn vary(&self, runs: &[RunSpec], settings: &Options) -> Vec<RunSpec> {
        let values = settings.0.get(&self.option).map_or(&self.values[..], std::slice::from_ref);
        let varied = |run: &RunSpec| -> Vec<_> {
            values.iter().map(|value| run.with_option(&self.option, value.clone())).collect()
        };
        runs.iter().flat_map(varied).collect()
    }
}

impl Stage {
    /// What [`ranking`](Self::ranking) needs, and with `with_sweep` what the findings do.
    pub(crate) fn tasks(&self, with_sweep: bool, originals: &Originals) -> Vec<Task<RunSpec>> {
        let sweep = self.sweep.iter().filter(|_| with_sweep);
        let all = self.configurations.iter().chain([&self.conventional, &self.published_best]);
        all.chain(sweep).map(|run| originals.task(run.clone(), self.cycles)).collect()
    }

    pub(crate) fn is_searched_by(&self, tasks: &[Task<RunSpec>]) -> bool {
        let planned: BTreeSet<_> = tasks.iter().map(|task| &task.work).collect();
        self.configurations.iter().all(|run| planned.contains(run))
    }

    /// The fastest configurations in `records`, with further seeds.
    ///
    /// A shard has only some of the records. But a leader of all is also a leader of its own shard,
    /// so between them the shards do every run that the merged report needs.
    pub(crate) fn further_tasks(&self, records: &Records) -> Vec<Task<RunSpec>> {
        let mut finished: Vec<_> = (self.configurations.iter())
            .filter_map(|run| Some((records.measurement(run)?.cycles, run)))
            .collect();
        finished.sort_by_key(|(cycles, _)| *cycles);
        let tasks = finished.into_iter().take(LEADERS).flat_map(|(cycles, run)| {
            reseeded(run).map(|run| Originals::default().task(run, cycles as f64))
        });
        tasks.collect()
    }

    /// Whether this option is varied by itself, outside the configurations.
    pub(crate) fn sweeps(&self, option: &str) -> bool {
        option == self.space.sweep.option
    }

    fn varying(&self, option: &str) -> &[RunSpec] {
        if self.sweeps(option) { &self.sweep } else { &self.configurations }
    }

    /// The fastest of the runs that vary this option.
    pub(crate) fn best(&self, option: &str, records: &Records) -> Option<&RunSpec> {
        let among = self.varying(option);
        among.get(*order(among, records)?.first()?)
    }

    /// Whether each run that is not like the best loses across the uncertainty, either to the best or
    /// to itself with the best's value of this option.
    pub(crate) fn is_decisive(
        &self,
        option: &str,
        is_alike: impl Fn(&RunSpec) -> bool,
        records: &Records,
    ) -> Option<bool> {
        let best = self.best(option, records)?;
        let value = best.options.0.get(option)?;
        let cycles =
            |run: &RunSpec| Some(Cycles::of_runs([(run, records.measurement(run)?)], Phase::Whole));
        let beats = |winner: &RunSpec, rival: &RunSpec| {
            cycles(winner).zip(cycles(rival)).is_some_and(|(of, over)| {
                Formula::Ratio { of, over, scale: 1.0, offset: 0.0 }.range(1.0).most < 1.0
            })
        };
        let mut rivals = self.varying(option).iter().filter(|run| !is_alike(run));
        Some(rivals.all(|rival| {
            beats(best, rival) || beats(&rival.with_option(option, value.clone()), rival)
        }))
    }

    /// The fastest configuration with each seed.
    pub(crate) fn winners(&self, records: &Records) -> Option<Vec<&RunSpec>> {
        Some(Leaders::new(&self.ranked(records)?, records)?.winners().collect())
    }

    fn ranked(&self, records: &Records) -> Option<Vec<&RunSpec>> {
        let order = order(&self.configurations, records)?;
        Some(order.into_iter().map(|index| &self.configurations[index]).collect())
    }

    /// The configuration of this stage that a finding means.
    pub(crate) fn pick(
        &self,
        query: &SearchQuery,
        first: &Self,
        records: &Records,
    ) -> Option<RunSpec> {
        let order = |stage: &Self| order(&stage.configurations, records);
        let index = match query {
            SearchQuery::Conventional => return Some(self.conventional.clone()),
            SearchQuery::Best(_) | SearchQuery::Fastest => *order(self)?.first()?,
            SearchQuery::Slowest => *order(self)?.last()?,
            SearchQuery::Fixed => *order(first)?.first()?,
        };
        Some(self.configurations[index].clone())
    }

    /// Nothing, if a run is missing.
    pub(crate) fn ranking(&self, records: &Records) -> Option<Ranking> {
        let ranked = self.ranked(records)?;
        let leaders = Leaders::new(&ranked, records)?;
        let parameters: Vec<_> =
            self.space.parameters.iter().map(|parameter| &*parameter.option).collect();
        let baseline = records.measurement(&self.conventional)?;
        let point = |command: &RunSpec| {
            let run = records.measurement(command)?;
            let value = |option| {
                (option, command.options.0.get(option).map(ToString::to_string).unwrap_or_default())
            };
            let (cycles_by_seed, rank_by_seed) = leaders.by_seed(command).unwrap_or_default();
            Some(Point {
                rank: ranked.iter().position(|other| *other == command).map(|index| index + 1),
                options: parameters.iter().copied().map(value).collect(),
                cycles: run.cycles,
                seconds: run.seconds,
                speed_up: baseline.cycles as f64 / run.cycles as f64,
                cycles_by_seed,
                rank_by_seed,
                figures: run.figures.clone(),
                verified: run.verified,
                command: command.to_string(),
            })
        };
        Some(Ranking {
            stage: self.conventional.options.number("stage") as usize,
            device: baseline.device.clone(),
            conventional: point(&self.conventional)?,
            published_best: point(&self.published_best)?,
            stability: leaders.stability(),
            configurations: ranked.iter().copied().map(point).collect::<Option<_>>()?,
            parameters,
        })
    }
}

/// Indices into `commands`, the fastest first.
fn order(runs: &[RunSpec], records: &Records) -> Option<Vec<usize>> {
    let cycles = runs.iter().map(|run| Some(records.measurement(run)?.cycles));
    let cycles = cycles.collect::<Option<Vec<_>>>()?;
    let mut order: Vec<_> = (0..runs.len()).collect();
    order.sort_by_key(|&index| cycles[index]);
    Some(order)
}
