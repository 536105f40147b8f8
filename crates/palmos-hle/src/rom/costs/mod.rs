//! Measures the table of costs that the HLE charges.

mod calls;
mod interrupts;
mod loops;
mod probe;

use std::fmt::Write;

use mc68ez328::{Cost, Device};

use self::probe::{Basis, Probe};
use super::Rom;
use crate::SetupError;
use crate::edition::Edition;

impl Rom {
    /// As [`measure_costs_on`](Self::measure_costs_on) a Palm V.
    pub fn measure_costs(&self) -> Result<String, SetupError> {
        self.measure_costs_on(Device::PalmV)
    }

    /// The device's built-in table of costs, as CSV, measured afresh on this ROM. A row that cannot
    /// be measured keeps its figures, and is marked as an estimate.
    pub fn measure_costs_on(&self, device: Device) -> Result<String, SetupError> {
        let mut probe = Probe::launch(self, device)?;
        interrupts::measure(&mut probe)?;
        loops::measure(&mut probe)?;
        calls::measure(&mut probe)?;

        let mut table = String::new();
        for line in Edition::of(device).costs.lines() {
            let row = match line.split(',').collect::<Vec<_>>()[..] {
                [routine, term, clocks, rom, ram, _] if clocks.parse::<u64>().is_ok() => {
                    match probe.row(routine, term) {
                        Some((Cost { clocks, rom_cycles, ram_cycles }, basis)) => {
                            let basis = basis.name();
                            format!("{routine},{term},{clocks},{rom_cycles},{ram_cycles},{basis}")
                        }
                        None => {
                            let basis = Basis::Estimate.name();
                            format!("{routine},{term},{clocks},{rom},{ram},{basis}")
                        }
                    }
                }
                _ => line.to_owned(),
            };
            writeln!(table, "{row}").expect("a string can be written to");
        }
        Ok(table)
    }
}
