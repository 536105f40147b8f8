//! The flags that choose and prepare the device.

use std::path::PathBuf;
use std::sync::Arc;

use bench_measure::device::{Platform, read_database};
use bench_measure::request::machines;
use bench_measure::request::values::{self, Clock};
use clap::Args;
use mc68ez328::Device;

use super::combinations::check_combinations;
use super::hardware::HardwareArgs;
use super::host::EngineArgs;
use crate::cli::error::Result;

/// Where code runs.
#[derive(Args, Debug)]
#[command(next_help_heading = "Device")]
pub(crate) struct PlatformArgs {
    /// 16mhz (a Palm V) or 20mhz (a Palm IIIc), each at its true clock; or any other frequency
    #[arg(long, value_name = "FREQ", value_delimiter = ',', value_parser = values::clock)]
    clock: Vec<Clock>,

    /// palm-v [default], palm-vx, palm-iiix, palm-iiic, one-wait or ideal; --clock then sets only
    /// the clock
    #[arg(long, value_delimiter = ',')]
    device: Vec<Device>,

    /// Let Palm OS try to switch off after this long without input, which slows it [default: never]
    #[arg(long, value_name = "SECONDS")]
    auto_off: Option<u16>,

    /// How long ago the last input was, at the start
    #[arg(long, value_name = "SECONDS", requires = "auto_off")]
    since_input: Option<u32>,

    /// A PRC or PDB file to put on the device first
    #[arg(long, value_name = "FILE")]
    pub(crate) install: Vec<PathBuf>,

    /// Give up after this many cycles [default: grows with the work]
    #[arg(long, value_name = "N", value_parser = values::cycles)]
    pub(super) max_cycles: Option<u64>,

    #[command(flatten)]
    engine: EngineArgs,

    #[command(flatten)]
    hardware: HardwareArgs,
}

impl PlatformArgs {
    pub(crate) fn names_a_machine(&self) -> bool {
        !self.device.is_empty() || !self.clock.is_empty()
    }

    /// One for each device at each clock.
    pub(crate) fn platforms(&self) -> Result<Vec<Platform>> {
        self.platforms_from(&Platform::default())
    }

    /// As [`platforms`](Self::platforms), with whatever no flag gives taken from `base`.
    pub(super) fn platforms_from(&self, base: &Platform) -> Result<Vec<Platform>> {
        check_combinations([self.device.len(), self.clock.len()])?;
        let (mut base, engine) = (base.clone(), self.engine.engine()?);
        for path in &self.install {
            base.databases.push(Arc::new(read_database(path)?));
        }
        base.max_cycles = self.max_cycles.or(base.max_cycles);
        base.settings.engine = engine;
        base.settings.auto_off_seconds = self.auto_off.unwrap_or(0);
        base.settings.seconds_since_input = self.since_input.unwrap_or(0);
        let machines = match self.names_a_machine() {
            true => machines(&self.device, &self.clock),
            false => vec![base.settings.machine],
        };
        self.hardware.warn_if_idle_on(&machines);
        let platforms = machines.into_iter().map(|machine| {
            let mut platform = base.clone();
            platform.settings.machine = machine;
            platform.with_hardware(self.hardware.hardware())
        });
        Ok(platforms.collect())
    }
}
