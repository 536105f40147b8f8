//! The PLL, sleep, and the power controller that gates the CPU's clock (section 5).
//!
//! Not modelled: the CLKO pin and 38.4 kHz crystals. A write to PLLFSR acts at once, with any P and
//! Q: 5.1.1 limits them and 5.1.4 changes them by way of sleep, but neither says what happens
//! otherwise. The CPU loses its clock only between instructions.

use super::ticks::{Ticks, divide};
use crate::register::{Write, at, field, flag};

/// The crystal of every board.
pub(crate) const CRYSTAL_HZ: u32 = 32_768;

/// 5.2.1: PLLCR.DISPLL.
const DISABLE_PLL: u16 = 0x0008;
/// 5.2.2: PLLFSR.CLK32.
const CRYSTAL_LEVEL: u16 = 0x8000;
/// 5.2.2: PLLFSR.PROT.
const PROTECT: u16 = 0x4000;
/// 5.3.2: PCTLR.PCEN.
const GATE_CPU: u16 = 0x0080;
/// 5.3: the crystal periods in one burst cycle, of which the CPU gets PCTLR.WIDTH.
const BURST_CYCLE: u64 = 31;
/// 5.1.5: the system clocks that still come after DISPLL is set.
const SHUT_DOWN_CLOCKS: u64 = 30;
/// 5.1.3, 5.3.1.3: the PLL locks in up to 1 ms, which is this many whole crystal periods.
const LOCK_PERIODS: u64 = 32;

/// 5.1.1: the VCO's frequency over the crystal's: 14 (P + 1) + Q + 1.
pub(crate) fn multiplier(pllfsr: u16) -> u32 {
    14 * (field(pllfsr, 7, 0) + 1) + field(pllfsr, 11, 8) + 1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pll {
    Running,
    ShuttingDown { clocks_left: u64 },
    Off,
    Locking { periods_left: u64 },
}

#[derive(Clone, Debug)]
pub(crate) struct Power {
    pll: Pll,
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
            pll: Pll::Running,
            // Table 1-3. 5.2.1 gives 0x2420, yet says that CLKEN starts set.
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
            at::PLLCR => {
                write.store(&mut self.pll_control, 0x3FB8);
                self.switch_pll();
            }
            at::PLLFSR if self.frequency & PROTECT == 0 => write.store(&mut self.frequency, 0x4FFF),
            at::PCTLR => {
                write.store(&mut self.gate, 0x9F);
                self.burst = None;
            }
            _ => {}
        }
    }

    /// Sets the PLL on its way to what DISPLL asks for.
    fn switch_pll(&mut self) {
        self.pll = match (self.pll_control & DISABLE_PLL != 0, self.pll) {
            (true, Pll::Running) => Pll::ShuttingDown { clocks_left: SHUT_DOWN_CLOCKS },
            (true, Pll::Locking { .. }) => Pll::Off,
            (false, Pll::ShuttingDown { .. }) => Pll::Running,
            (false, Pll::Off) => Pll::Locking { periods_left: LOCK_PERIODS },
            (_, unchanged) => unchanged,
        };
    }

    /// Lets time pass, and returns the system clocks that the PLL gave in it.
    pub(crate) fn advance(&mut self, elapsed: Ticks) -> u64 {
        if elapsed.crystal > 0 {
            divide(self.burst.get_or_insert(BURST_CYCLE - 1), elapsed.crystal, BURST_CYCLE);
        }
        let (pll, clocks) = match self.pll {
            Pll::Running => (Pll::Running, elapsed.system),
            Pll::ShuttingDown { clocks_left } if clocks_left > elapsed.system => {
                (Pll::ShuttingDown { clocks_left: clocks_left - elapsed.system }, elapsed.system)
            }
            Pll::ShuttingDown { clocks_left } => (Pll::Off, clocks_left),
            Pll::Off => (Pll::Off, 0),
            Pll::Locking { periods_left } if periods_left > elapsed.crystal => {
                (Pll::Locking { periods_left: periods_left - elapsed.crystal }, 0)
            }
            Pll::Locking { .. } => (Pll::Running, 0),
        };
        self.pll = pll;
        clocks
    }

    /// How long until the system clock stops or starts.
    pub(crate) fn next_event(&self) -> Ticks {
        match self.pll {
            Pll::ShuttingDown { clocks_left } => Ticks::system(clocks_left),
            Pll::Locking { periods_left } => Ticks::crystal(periods_left),
            Pll::Running | Pll::Off => Ticks::NEVER,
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

    /// 5.2.1: PRESC, then one of the two selectors.
    fn divider(&self, select: u32) -> u32 {
        (if select < 4 { 2 << select } else { 1 }) * self.prescaler()
    }

    /// The VCO's frequency over DMACLK's.
    pub(crate) fn prescaler(&self) -> u32 {
        1 << field(self.pll_control, 5, 5)
    }

    /// Whether the system clock stands still.
    #[inline]
    pub(crate) fn is_asleep(&self) -> bool {
        matches!(self.pll, Pll::Off | Pll::Locking { .. })
    }

    /// 5.1.5: a wake-up event restarts the PLL.
    pub(crate) fn wake(&mut self) {
        self.pll_control &= !DISABLE_PLL;
        self.switch_pll();
    }

    /// 5.3.2: an interrupt clears PCEN and keeps WIDTH.
    pub(crate) fn end_gating(&mut self) {
        self.gate &= !GATE_CPU;
    }

    fn burst_width(&self) -> u64 {
        if self.gate & GATE_CPU != 0 { field(self.gate, 4, 0).into() } else { BURST_CYCLE }
    }

    /// Whether the power controller keeps the clock from the CPU just now.
    #[inline]
    pub(crate) fn cpu_gated(&self) -> bool {
        // 5.3.1.2: a width of 0 does not wait for the crystal's edge.
        self.burst.unwrap_or(0) >= self.burst_width()
    }

    /// How long until [`cpu_gated`](Self::cpu_gated) may change.
    pub(crate) fn next_gate_change(&self) -> Ticks {
        match (self.burst, self.burst_width()) {
            (_, 0 | BURST_CYCLE) => Ticks::NEVER,
            (None, _) => Ticks::crystal(1),
            (Some(position), width) if position < width => Ticks::crystal(width - position),
            (Some(position), _) => Ticks::crystal(BURST_CYCLE - position),
        }
    }
}
