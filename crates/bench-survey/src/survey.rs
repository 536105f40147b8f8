//! A survey as a batch: its tasks, and the results that their rows add up to.

use std::collections::BTreeMap;

use bench_batch::{Runner, Task};
use bench_guest::build::Builder;
use bench_measure::folder::Folder;
use bench_measure::guest::Guest;
use bench_measure::request::{Benchmark, Job};
use sha2::{Digest, Sha256};

use crate::contents::{Digests, headers_named_by};
use crate::discovery::Implementation;
use crate::error::Error;
use crate::failure;
use crate::measure::measure;
use crate::request::{Flags, Survey};
use crate::row::{Row, Surveyed};

/// Guesses at the cycles that a folder takes, for the order of the work and the time left.
const SKIPPED_COST: f64 = 1e6;
const FUNCTION_COST: f64 = 1e10;
const SCHEME_COST: f64 = 1e11;

/// One implementation under one set of flags.
#[derive(Clone, Debug)]
pub struct Build {
    implementation: Implementation,
    flags: Flags,
}

impl Survey {
    /// A task for each implementation and set of flags, in the order of the results.
    pub fn tasks(&self, found: &[Implementation]) -> Result<Vec<Task<Build>>, Error> {
        self.check_amounts()?;
        let (mut digests, settings, mut tasks) = (Digests::default(), self.settings(), Vec::new());
        let mut sets = Vec::new();
        for flags in &self.flags {
            if !sets.iter().any(|(earlier, _)| *earlier == flags) {
                sets.push((flags, digests.of(&headers_named_by(flags))));
            }
        }
        for implementation in found {
            let (operations, contents, cost) = match Folder::open(&implementation.path) {
                Ok(folder) if self.chosen(folder.operations()).is_empty() => continue,
                Ok(folder) => {
                    (self.chosen(folder.operations()), digests.of(&folder.inputs()), cost(&folder))
                }
                Err(error) => (
                    Vec::new(),
                    failure::row(&error, &implementation.path).cause.unwrap_or_default(),
                    SKIPPED_COST,
                ),
            };
            let name = &implementation.name;
            tasks.extend(sets.iter().map(|(flags, headers)| Task {
                key: format!(
                    "survey {name:?} {contents} {:?} {headers} {operations:?} {settings}",
                    flags.words
                ),
                cost,
                work: Build { implementation: implementation.clone(), flags: (*flags).clone() },
            }));
        }
        if tasks.is_empty() {
            Err(Error::NoneWithOperation(self.operations.clone()))
        } else {
            Ok(tasks)
        }
    }

    /// What else results depend on, but which a merge need not have: the host's tools.
    pub fn cache_scope(&self) -> Result<String, Error> {
        let compilers = [None, self.compiler.as_deref()].map(Builder::compiler_name);
        let compilers = compilers.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(format!("{:?} engine, {compilers:?}", self.platform.settings.engine))
    }

    /// The rows of each task, in order. A folder that fails is a row, and the others go on.
    pub fn run(&self, tasks: &[Task<Build>], runner: &Runner) -> Result<Vec<Vec<Row>>, Error> {
        runner.run_keeping(
            tasks,
            |build, progress| Ok(measure(self, &build.implementation.path, &build.flags, progress)),
            |rows| rows.iter().all(|row| row.status.is_lasting()),
        )
    }

    /// Puts the rows of the tasks that were `done` in the order of `all`.
    pub fn gather(
        &self,
        all: &[Task<Build>],
        done: &[Task<Build>],
        rows: Vec<Vec<Row>>,
    ) -> Surveyed {
        let by_key: BTreeMap<_, _> = done.iter().map(|task| &task.key).zip(rows).collect();
        let results = all.iter().flat_map(|Task { key, work, .. }| {
            by_key.get(key).into_iter().flatten().map(|row| Row {
                name: work.implementation.name.clone(),
                dir: work.implementation.dir.clone(),
                flags: work.flags.text.clone(),
                ..row.clone()
            })
        });
        let machine = self.platform.settings.machine;
        let changes = self.platform.what_if.map(|hardware| format!(" with {hardware}"));
        Surveyed {
            results: results.collect(),
            device: format!("{}{}", machine.device, changes.unwrap_or_default()),
            clock_hz: machine.clock.0,
            samples: self.samples,
            seed: self.seed,
            version: bench_io::VERSION.to_owned(),
        }
    }

    /// A request that no folder could meet is the command's mistake, and not a row for each.
    fn check_amounts(&self) -> Result<(), Error> {
        let guest = Guest::built_in("md5")?.renamed("survey");
        let benchmark = Benchmark { platform: self.platform.clone(), ..Benchmark::new(guest) };
        Job::new(&benchmark.samples(self.samples))?;
        Ok(())
    }

    fn settings(&self) -> String {
        let Self { compiler, size, samples, seed, platform, .. } = self;
        let mut device = platform.settings;
        device.engine = Default::default();
        let installed = hex::encode(Sha256::digest(format!("{:?}", platform.databases)));
        format!(
            "{compiler:?} {size:?} {samples} {seed} {device:?} {:?} {installed}",
            platform.max_cycles
        )
    }
}

fn cost(folder: &Folder) -> f64 {
    match folder.other_processor() {
        Some(_) => SKIPPED_COST,
        None if folder.has_key_pairs() => SCHEME_COST,
        None => FUNCTION_COST,
    }
}
