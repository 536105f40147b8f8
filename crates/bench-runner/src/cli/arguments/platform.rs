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
        check_combinations([self.device.len(), self.clock.len()])?;
        let databases = self.install.iter().map(|path| read_database(path).map(Arc::new));
        let (databases, engine) =
            (databases.collect::<Result<Vec<_>, _>>()?, self.engine.engine()?);
        let platforms = machines(&self.device, &self.clock).into_iter().map(|machine| {
            let mut platform = Platform::new(machine).with_hardware(self.hardware.hardware());
            platform.settings.engine = engine;
            platform.settings.auto_off_seconds = self.auto_off.unwrap_or(0);
            platform.settings.seconds_since_input = self.since_input.unwrap_or(0);
            Platform { databases: databases.clone(), max_cycles: self.max_cycles, ..platform }
        });
        Ok(platforms.collect())
    }
}
