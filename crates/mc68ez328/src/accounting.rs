//! What the time was spent on.

use std::ops::{Add, AddAssign, Mul, Sub};

use emu_core::{Clocks, Timeline};

/// A span of time by cause. The parts add up to [`total`](Self::total) exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breakdown {
    /// The program's instructions, as on a 68000 without wait states.
    pub execution: Clocks,
    /// The wait states of those instructions.
    pub wait_states: Clocks,
    /// Lost in collisions with DRAM refresh.
    pub refresh: Clocks,
    /// Lost in collisions with the LCD controller's bursts.
    pub lcd_dma: Clocks,
    /// Operating-system calls, with their wait states.
    pub os_calls: Clocks,
    /// Interrupt handlers, with their wait states.
    pub interrupts: Clocks,
    /// The CPU was stopped.
    pub idle: Clocks,
}

impl Breakdown {
    /// The whole span.
    pub fn total(&self) -> Clocks {
        let own = self.execution + self.wait_states;
        own + self.refresh + self.lcd_dma + self.os_calls + self.interrupts + self.idle
    }

    fn combine(self, other: Self, operation: fn(Clocks, Clocks) -> Clocks) -> Self {
        Self {
            execution: operation(self.execution, other.execution),
            wait_states: operation(self.wait_states, other.wait_states),
            refresh: operation(self.refresh, other.refresh),
            lcd_dma: operation(self.lcd_dma, other.lcd_dma),
            os_calls: operation(self.os_calls, other.os_calls),
            interrupts: operation(self.interrupts, other.interrupts),
            idle: operation(self.idle, other.idle),
        }
    }
}

impl Add for Breakdown {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, Add::add)
    }
}

impl Sub for Breakdown {
    type Output = Self;

    /// The span since an `earlier` reading of the same machine.
    fn sub(self, earlier: Self) -> Self {
        self.combine(earlier, Sub::sub)
    }
}

/// The clocks added to one 16-bit bus cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WaitStates {
    /// In RAM.
    pub ram: u8,
    /// In flash.
    pub rom: u8,
}

/// The work of a routine that the host emulates (HLE). Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Its time without wait states.
    pub clocks: u64,
    /// Its bus cycles in flash.
    pub rom_cycles: u64,
    /// Its bus cycles in RAM, reads and writes alike.
    pub ram_cycles: u64,
}

impl Cost {
    /// Its time with these wait states.
    #[inline]
    pub(crate) fn with(self, waits: WaitStates) -> Clocks {
        Clocks(self.clocks)
            + Clocks(self.rom_cycles.saturating_mul(waits.rom.into()))
            + Clocks(self.ram_cycles.saturating_mul(waits.ram.into()))
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            clocks: self.clocks.saturating_add(other.clocks),
            rom_cycles: self.rom_cycles.saturating_add(other.rom_cycles),
            ram_cycles: self.ram_cycles.saturating_add(other.ram_cycles),
        }
    }
}

impl AddAssign for Cost {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<u64> for Cost {
    type Output = Self;

    #[inline]
    fn mul(self, times: u64) -> Self {
        Self {
            clocks: self.clocks.saturating_mul(times),
            rom_cycles: self.rom_cycles.saturating_mul(times),
            ram_cycles: self.ram_cycles.saturating_mul(times),
        }
    }
}

/// Whose instructions the CPU is executing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Account {
    /// The program's: `execution` and `wait_states` in a [`Breakdown`].
    #[default]
    Program,
    /// The operating system's, on the program's behalf.
    OsCalls,
    /// An interrupt handler's.
    Interrupts,
}

/// Sorts the CPU's own clocks into accounts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub(crate) account: Account,
    pub(crate) totals: Breakdown,
    pub(crate) instructions: u64,
    settled: Snapshot,
}

/// The timeline's counts at one moment.
#[derive(Clone, Copy, Debug, Default)]
struct Snapshot {
    execution: Clocks,
    wait_states: Clocks,
    instructions: u64,
}

impl Ledger {
    /// Books all that was executed since the last call to the current account.
    pub(crate) fn settle(&mut self, timeline: &Timeline) {
        let execution = timeline.execution() - self.settled.execution;
        let wait_states = timeline.wait_states() - self.settled.wait_states;
        match self.account {
            Account::Program => {
                self.totals.execution += execution;
                self.totals.wait_states += wait_states;
                self.instructions += timeline.instructions() - self.settled.instructions;
            }
            Account::OsCalls => self.totals.os_calls += execution + wait_states,
            Account::Interrupts => self.totals.interrupts += execution + wait_states,
        }
        self.settled = Snapshot {
            execution: timeline.execution(),
            wait_states: timeline.wait_states(),
            instructions: timeline.instructions(),
        };
    }
}
