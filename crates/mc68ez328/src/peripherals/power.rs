//! The PLL, sleep, and the power controller that gates the CPU's clock.
//!
//! Not modelled: the PLL's settling time, the CLKO pin, and 38.4 kHz crystals. DISPLL takes
//! effect when the CPU stops, as it does straight afterwards in Palm OS.

use super::{Ticks, divide};
use crate::register::{Write, at, field, flag};

/// The crystal of both boards.
pub(crate) const CRYSTAL_HZ: u32 = 32_768;

/// PLLCR.DISPLL.
const DISABLE_PLL: u16 = 0x0008;
/// PLLFSR.CLK32.
const CRYSTAL_LEVEL: u16 = 0x8000;
/// PLLFSR.PROT.
const PROTECT: u16 = 0x4000;
/// PCTLR.PCEN.
const GATE_CPU: u16 = 0x0080;
/// The crystal periods in one burst cycle, of which the CPU gets PCTLR.WIDTH.
const BURST_CYCLE: u64 = 31;

/// The VCO's frequency over the crystal's: 14 (P + 1) + Q + 1.
pub(crate) fn multiplier(pllfsr: u16) -> u32 {
    14 * (field(pllfsr, 7, 0) + 1) + field(pllfsr, 11, 8) + 1
}

#[derive(Clone, Debug)]
pub(crate) struct Power {
    pll_control: u16,
    frequency: u16,
    gate: u16,
    /// The position in the burst cycle; `None` until the first crystal edge after a write.
    burst: Option<u64>,
    /// The level of the crystal's clock, which Palm OS counts for its short delays.
    pub(crate) crystal_high: bool,
}

impl Default for Power {
    fn default() -> Self {
        Self {
            pll_control: 0x2430,
            frequency: 0x0123,
            gate: 0x1F,
            burst: None,
            crystal_high: false,
        }
    }
}

impl Power {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match offset {
            at::PLLCR => self.pll_control,
            at::PLLFSR => self.frequency | flag(self.crystal_high, CRYSTAL_LEVEL),
            at::PCTLR => self.gate,
            _ => 0,
        }
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match offset {
            at::PLLCR => write.store(&mut self.pll_control, 0x3FB8),
            at::PLLFSR if self.frequency & PROTECT == 0 => write.store(&mut self.frequency, 0x4FFF),
            at::PCTLR => {
                write.store(&mut self.gate, 0x9F);
                self.burst = None;
            }
            _ => {}
        }
    }

    pub(crate) fn advance(&mut self, crystal: u64) {
        if crystal > 0 {
            divide(self.burst.get_or_insert(BURST_CYCLE - 1), crystal, BURST_CYCLE);
        }
    }

    /// The VCO's frequency over the crystal's.
    pub(crate) fn multiplier(&self) -> u32 {
        multiplier(self.frequency)
    }

    /// The VCO's frequency over the system clock's.
    pub(crate) fn system_divider(&self) -> u32 {
        self.divider(field(self.pll_control, 10, 8))
    }

    /// The VCO's frequency over the LCD clock's.
    pub(crate) fn lcd_divider(&self) -> u32 {
        self.divider(field(self.pll_control, 13, 11))
    }

    fn divider(&self, select: u32) -> u32 {
        (if select < 4 { 2 << select } else { 1 }) * self.prescaler()
    }

    /// The VCO's frequency over DMACLK's.
    pub(crate) fn prescaler(&self) -> u32 {
        1 << field(self.pll_control, 5, 5)
    }

    pub(crate) fn pll_disabled(&self) -> bool {
        self.pll_control & DISABLE_PLL != 0
    }

    /// An unmasked interrupt restarts the PLL and ends gating.
    pub(crate) fn wake(&mut self) {
        self.pll_control &= !DISABLE_PLL;
        self.gate &= !GATE_CPU;
    }

    fn burst_width(&self) -> u64 {
        if self.gate & GATE_CPU != 0 { field(self.gate, 4, 0).into() } else { BURST_CYCLE }
    }

    /// Whether the CPU is without its clock just now.
    #[inline]
    pub(crate) fn cpu_gated(&self) -> bool {
        self.burst.is_some_and(|position| position >= self.burst_width())
    }

    /// How long until [`cpu_gated`](Self::cpu_gated) may change.
    pub(crate) fn next_gate_change(&self) -> Ticks {
        match (self.burst, self.burst_width()) {
            (_, BURST_CYCLE) | (Some(_), 0) => Ticks::NEVER,
            (None, _) => Ticks::crystal(1),
            (Some(position), width) if position < width => Ticks::crystal(width - position),
            (Some(position), _) => Ticks::crystal(BURST_CYCLE - position),
        }
    }
}
