//! What a profiler, a tracer or a debugger looks into: anything that `run` or `exec` takes.

use crate::guest::Phase;
use crate::measure::Monitor;
use crate::platform::Platform;
use crate::program::{Execution, Program};
use crate::report::device;
use crate::report::number::{counted, size};
use crate::{Benchmark, Measurement, Result};

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Benchmark(Box<Benchmark>),
    Program(Box<Program>, Platform),
}

/// What `run` or `exec` would report.
#[derive(Clone, Debug)]
pub(crate) enum Ending {
    Measured(Box<Measurement>),
    Executed(Box<Execution>),
}

impl From<Benchmark> for Subject {
    fn from(benchmark: Benchmark) -> Self {
        Self::Benchmark(Box::new(benchmark))
    }
}

impl Subject {
    pub(crate) fn run(&self, monitor: &mut dyn Monitor) -> Result<Ending> {
        Ok(match self {
            Self::Benchmark(it) => Ending::Measured(Box::new(it.run_with(monitor, None)?)),
            Self::Program(it, platform) => {
                Ending::Executed(Box::new(it.execute(platform, monitor)?))
            }
        })
    }

    pub(crate) fn ram_size(&self) -> u32 {
        let platform = match self {
            Self::Benchmark(benchmark) => &benchmark.platform,
            Self::Program(_, platform) => platform,
        };
        platform.settings.machine.device.ram_size()
    }
}

impl Ending {
    pub(crate) fn name_and_variant(&self) -> (String, Option<String>) {
        match self {
            Self::Measured(it) => (it.label(), Some(it.variant.to_string())),
            Self::Executed(it) => (it.program.clone(), None),
        }
    }

    /// `arc4, paper variant, 2 KB, on palm-v`
    pub(crate) fn title(&self, phase: Option<Phase>) -> String {
        let it = match self {
            Self::Executed(it) => {
                return format!("{}, on {}", it.program, device(&it.device, it.what_if));
            }
            Self::Measured(it) => it,
        };
        let parts = [
            Some(format!("{}, {} variant", it.label(), it.variant)),
            (it.bytes > 0).then(|| size(it.bytes)),
            (it.calls > 1).then(|| counted(it.calls, "call")),
            (it.samples.len() > 1).then(|| format!("the sum of {} samples", it.samples.len())),
            phase
                .map(|it| if it == Phase::Setup { "set-up only" } else { "bulk work only" }.into()),
            (!it.verified).then(|| "output unverified".to_owned()),
            Some(format!("on {}", device(&it.device, it.what_if))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
