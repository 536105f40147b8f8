//! What refresh and the display's bursts cost the CPU, in closed form.
//!
//! A burst waits for the bus cycle in progress, and the CPU works on through its idle clocks, so
//! only what is left of the burst delays the next cycle (12.1.4, 14.1.2). Each bus cycle is charged
//! the mean of that delay over every moment at which a burst could come. That needs no events, and
//! is a sum over instructions, so it cannot depend on the engine or on where a run was paused.

use emu_core::{Stall, StallTable, Timeline};

use crate::{Cost, WaitStates};

/// Lengths and periods are in 256ths of a clock.
const CLOCK: u128 = 256;
/// A bus cycle without wait states.
const CYCLE_CLOCKS: u32 = 4;
/// The idle clocks of a charged routine are taken to come in runs of this many.
const USUAL_IDLE_RUN: u64 = 4;

/// Evenly spaced periods in which the bus or the DRAM is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bursts {
    length: u128,
    period: u128,
}

impl Bursts {
    pub(crate) const NONE: Self = Self { length: 0, period: 0 };

    /// Both are fractions of system clocks, as a numerator and a denominator.
    pub(crate) fn new(length: (u64, u64), period: (u64, u64)) -> Self {
        let [length, period] = [length, period].map(|(numerator, denominator)| {
            (u128::from(numerator) * CLOCK).checked_div(denominator.into()).unwrap_or(0)
        });
        if length == 0 { Self::NONE } else { Self { length, period: period.max(1) } }
    }

    /// The part of real time that these bursts take from a run of cycles of `cycle` clocks, each
    /// after `idle` idle ones, in 32 fractional bits. It is at most `sixteenths` / 16.
    fn share(self, cycle: u128, idle: u128, sixteenths: u128) -> u128 {
        let length = self.length.min(self.period * sixteenths / 16);
        // A burst that comes during a cycle has this much left when the idle clocks end. One that
        // comes during the idle clocks has between this and its whole length left.
        let rest = length.saturating_sub(idle);
        let twice_weight = 2 * cycle * rest + length * length - rest * rest;
        (twice_weight << 32).checked_div(2 * (cycle + idle) * self.period).unwrap_or(0)
    }
}

/// All that the stalls depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Load {
    pub(crate) refresh: Bursts,
    pub(crate) lcd: Bursts,
    pub(crate) ram_is_dram: bool,
    pub(crate) wait_states: WaitStates,
}

impl Load {
    /// The display takes the whole bus (12.1.4), but a refresh holds up only the DRAM (14.1.2).
    fn stall(&self, in_dram: bool, wait_states: u8, idle_clocks: u8) -> Stall {
        let refresh = if in_dram { self.refresh } else { Bursts::NONE };
        let cycle = u128::from(CYCLE_CLOCKS + u32::from(wait_states)) * CLOCK;
        // Idle clocks beyond a whole burst hide nothing more.
        let idle = (u128::from(idle_clocks) * CLOCK).min(self.lcd.length.max(refresh.length));
        // The limits always leave the CPU some time.
        let shares = [refresh.share(cycle, idle, 3), self.lcd.share(cycle, idle, 12)];
        let left_to_cpu = (1 << 32) - shares[0] - shares[1];
        let [refresh, dma] = shares.map(|share| {
            let stall = (cycle + idle) * share * u128::from(Stall::CLOCK) / left_to_cpu;
            ((stall + CLOCK / 2) / CLOCK) as u32
        });
        Stall { refresh, dma }
    }

    fn table(&self, in_dram: bool, wait_states: u8) -> StallTable {
        let cycle_clocks = CYCLE_CLOCKS + u32::from(wait_states);
        StallTable::new(cycle_clocks, |idle| self.stall(in_dram, wait_states, idle))
    }
}

/// The stalls under one load, worked out ahead for the usual kinds of cycle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contention {
    pub(crate) load: Load,
    pub(crate) ram: StallTable,
    pub(crate) flash: StallTable,
}

impl Contention {
    pub(crate) fn new(load: Load) -> Self {
        let WaitStates { ram, rom } = load.wait_states;
        Self { load, ram: load.table(load.ram_is_dram, ram), flash: load.table(false, rom) }
    }

    /// Stalls the bus cycle that is about to begin.
    #[inline]
    pub(crate) fn stall_cycle(&self, timeline: &mut Timeline, in_dram: bool, wait_states: u8) {
        let (load, idle_clocks) = (&self.load, timeline.idle_clocks());
        let stall = if (in_dram, wait_states) == (false, load.wait_states.rom) {
            self.flash.after(idle_clocks)
        } else if (in_dram, wait_states) == (load.ram_is_dram, load.wait_states.ram) {
            self.ram.after(idle_clocks)
        } else {
            load.stall(in_dram, wait_states, idle_clocks)
        };
        timeline.stall(stall, 1);
    }

    /// The stall for each clock of a charged routine, wait states included. A cost does not say
    /// where its idle clocks fall, so they are spread in short runs before its bus cycles.
    #[inline]
    pub(crate) fn stall_per_clock(&self, cost: Cost) -> Stall {
        // Only the proportions matter, and small numbers cannot overflow.
        let largest = cost.clocks | cost.rom_cycles | cost.ram_cycles;
        let scale = (u64::BITS - largest.leading_zeros()).saturating_sub(16);
        let [clocks, rom_cycles, ram_cycles] =
            [cost.clocks, cost.rom_cycles, cost.ram_cycles].map(|count| count >> scale);
        let cycles = rom_cycles + ram_cycles;
        if cycles == 0 || (self.load.refresh, self.load.lcd) == (Bursts::NONE, Bursts::NONE) {
            return Stall::default();
        }
        let idle = clocks.saturating_sub(u64::from(CYCLE_CLOCKS) * cycles);
        let run = USUAL_IDLE_RUN.max(idle.div_ceil(cycles));
        let after_idle = idle / run;
        let run = run.min(u8::MAX.into()) as u8;
        let own_clocks =
            Cost { clocks: idle + u64::from(CYCLE_CLOCKS) * cycles, rom_cycles, ram_cycles }
                .with(self.load.wait_states);
        let per_clock = |cause: fn(Stall) -> u32| {
            let mixed = |idle| {
                let [flash, ram] = [&self.flash, &self.ram].map(|table| cause(table.after(idle)));
                rom_cycles * u64::from(flash) + ram_cycles * u64::from(ram)
            };
            let total = after_idle * mixed(run) + (cycles - after_idle) * mixed(0);
            let divisor = cycles * own_clocks.0;
            ((total + divisor / 2) / divisor) as u32
        };
        Stall { refresh: per_clock(|stall| stall.refresh), dma: per_clock(|stall| stall.dma) }
    }
}
