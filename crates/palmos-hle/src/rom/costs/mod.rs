//! Measures the table of costs that the host's stand-in for Palm OS charges.

mod calls;
mod interrupts;
mod loops;
mod probe;

use std::fmt::Write;

use mc68ez328::Cost;

use self::probe::{Basis, Probe};
use super::Rom;
use crate::SetupError;

const TABLE: &str = include_str!("../../../data/trap-costs.csv");

impl Rom {
    /// The built-in table of costs, as CSV, measured afresh on this ROM and a Palm V. A row that
    /// cannot be measured keeps its figures, and is marked as an estimate.
    pub fn measure_costs(&self) -> Result<String, SetupError> {
        let mut probe = Probe::launch(self)?;
        interrupts::measure(&mut probe)?;
        loops::measure(&mut probe)?;
        calls::measure(&mut probe)?;

        let mut table = String::new();
        for line in TABLE.lines() {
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
