//! The search of Potlapally's design space by itself, as `explore` does it.

use bench_batch::Task;
use bench_guest::catalogue::Options;
use bench_measure::guest::Guest;
use bench_measure::request::Benchmark;
use mc68ez328::Device;

use super::search::{Ranking, Stage};
use crate::error::{Error, Result};
use crate::paper::{PaperId, RunSpec, Space};
use crate::simulation::{Originals, Records};

const PAPER: PaperId = PaperId::Potlapally;

/// The stages of the SSL handshake that are to be searched.
#[derive(Debug)]
pub struct Exploration(Vec<Stage>);

impl Exploration {
    /// The stages with these numbers, or all if there are none. `settings` are options as typed.
    pub fn new(numbers: &[u8], device: Device, settings: &[(String, String)]) -> Result<Self> {
        let stages = Space::stages(PAPER, device, &checked_options(settings)?).into_iter().zip(1..);
        let asked = stages.filter(|(_, number)| numbers.is_empty() || numbers.contains(number));
        Ok(Self(asked.map(|(stage, _)| stage).collect()))
    }

    /// A run of every configuration.
    pub fn tasks(&self) -> Vec<Task<RunSpec>> {
        self.0.iter().flat_map(|stage| stage.tasks(false, &Originals::default())).collect()
    }

    /// The runs that follow from `records`: each stage's leaders, with further seeds.
    pub fn further_tasks(&self, records: &Records) -> Vec<Task<RunSpec>> {
        self.0.iter().flat_map(|stage| stage.further_tasks(records)).collect()
    }

    /// The ranking of each stage whose runs are all in `records`.
    pub fn rankings(&self, records: &Records) -> Vec<Ranking> {
        self.0.iter().filter_map(|stage| stage.ranking(records)).collect()
    }
}

/// As the catalogue spells them.
fn checked_options(typed: &[(String, String)]) -> Result<Options> {
    let first = &Space::stages(PAPER, Device::default(), &Options::default())[0].conventional;
    let mut benchmark = Benchmark::new(Guest::built_in(first.name())?);
    for (option, value) in typed {
        benchmark = benchmark.set(option, value)?;
    }
    if benchmark.options.0.contains_key("stage") {
        return Err(Error::StageAsOption);
    }
    Ok(benchmark.options)
}
