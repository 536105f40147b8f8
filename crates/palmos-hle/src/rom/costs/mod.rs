//! Measures the table of costs that the HLE charges.

mod calls;
mod fit;
mod floats;
mod interrupts;
mod loops;
mod probe;

use mc68ez328::{Cost, Device};

use self::probe::{Basis, Probe};
use super::Rom;
use crate::SetupError;
use crate::edition::Edition;
use crate::float_work::{ROUTINES, TERMS};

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
        floats::measure(&mut probe)?;

        let measured = |routine: &str, term: &str| {
            let (Cost { clocks, rom_cycles, ram_cycles }, basis) = probe.row(routine, term)?;
            Some(format!("{routine},{term},{clocks},{rom_cycles},{ram_cycles},{}\n", basis.name()))
        };
        let old = Edition::of(device).costs.lines();
        let kept = old.filter(|line| !line.ends_with(&format!(",{}", Basis::Fitted.name())));
        let renewed = kept.map(|line| match line.split(',').collect::<Vec<_>>()[..] {
            [routine, term, clocks, rom, ram, _] if clocks.parse::<u64>().is_ok() => {
                let basis = Basis::Estimate.name();
                measured(routine, term)
                    .unwrap_or_else(|| format!("{routine},{term},{clocks},{rom},{ram},{basis}\n"))
            }
            _ => format!("{line}\n"),
        });
        let fitted = ROUTINES
            .iter()
            .flat_map(|routine| TERMS.iter().filter_map(|term| measured(routine.name, term)));
        Ok(renewed.chain(fitted).collect())
    }
}
