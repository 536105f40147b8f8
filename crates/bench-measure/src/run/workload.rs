//! What a profiler, a tracer or a debugger looks into: anything that `run` or `exec` takes.

use super::invocation::Invocation;
use super::monitor::Monitor;
use crate::device::Platform;
use crate::error::Result;
use crate::request::Benchmark;
use crate::results::{Execution, Measurement};

/// A benchmark, or a program on a device.
#[derive(Clone, Debug)]
pub enum Workload {
    Benchmark(Box<Benchmark>),
    Program(Box<Invocation>),
}

/// What `run` or `exec` would report.
#[derive(Clone, Debug)]
pub enum RunResult {
    Measured(Box<Measurement>),
    Executed(Box<Execution>),
}

impl From<Benchmark> for Workload {
    fn from(benchmark: Benchmark) -> Self {
        Self::Benchmark(Box::new(benchmark))
    }
}

impl From<Invocation> for Workload {
    fn from(invocation: Invocation) -> Self {
        Self::Program(Box::new(invocation))
    }
}

impl Workload {
    /// Runs it as `run` or `exec` would.
    pub fn run(&self, monitor: &mut dyn Monitor) -> Result<RunResult> {
        Ok(match self {
            Self::Benchmark(benchmark) => {
                RunResult::Measured(Box::new(benchmark.run_with(monitor, None)?))
            }
            Self::Program(invocation) => {
                RunResult::Executed(Box::new(invocation.execute(monitor)?))
            }
        })
    }

    /// What it runs on.
    pub fn platform(&self) -> &Platform {
        match self {
            Self::Benchmark(benchmark) => &benchmark.platform,
            Self::Program(invocation) => &invocation.platform,
        }
    }

    /// The bytes of RAM that its device may come to have.
    pub fn ram_size(&self) -> u32 {
        self.platform().extended().settings.machine.ram_size()
    }

    /// Where it runs, to be changed.
    pub fn platform_mut(&mut self) -> &mut Platform {
        match self {
            Self::Benchmark(benchmark) => &mut benchmark.platform,
            Self::Program(invocation) => &mut invocation.platform,
        }
    }
}
