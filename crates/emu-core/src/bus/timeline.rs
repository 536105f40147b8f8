//! The CPU's clock, what it was spent on, and the time at which a run must stop.

use super::stall::Pace;
use crate::{Clocks, Stall, StallTable};

pub(crate) const CLOCKS_PER_CYCLE: u64 = 4;

/// Counts time as the CPU sees it: `now` is `execution`, `wait_states` and the time skipped.
/// The time `elapsed` has the stalls as well.
// The sums that every bus cycle adds to are kept apart. As neighbours they would be loaded in one
// vector, which stalls the host after a store to only one of them.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Timeline {
    pub(crate) now: u64,
    /// Until `now` gets here, the deadline is sure not to have come.
    pub(crate) horizon: u64,
    pub(crate) wait_states: u64,
    skipped: u64,
    pub(crate) instructions: u64,
    /// In elapsed time.
    pub(crate) deadline: u64,
    /// The packed stalls that are not yet in the two counts of whole clocks.
    pub(crate) recent_stalls: u64,
    /// Since the last bus cycle.
    pub(crate) idle_clocks: u8,
    refresh_stalls: u64,
    dma_stalls: u64,
    pace: Pace,
    pub(crate) rom_cycles: u64,
    pub(crate) window_stalls: StallTable,
    pub(crate) rom_stalls: StallTable,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            now: 0,
            wait_states: 0,
            instructions: 0,
            skipped: 0,
            deadline: u64::MAX,
            horizon: 0,
            idle_clocks: 0,
            recent_stalls: 0,
            refresh_stalls: 0,
            dma_stalls: 0,
            pace: Pace::FULL,
            rom_cycles: 0,
            window_stalls: StallTable::default(),
            rom_stalls: StallTable::default(),
        }
    }
}

/// The engines look ahead at different times, which changes no count.
impl PartialEq for Timeline {
    fn eq(&self, other: &Self) -> bool {
        let counts = |timeline: &Self| {
            let Self { now, wait_states, instructions, skipped, deadline, .. } = *timeline;
            let stalls = (timeline.refresh_stalls(), timeline.dma_stalls(), timeline.fractions());
            let tables = [&timeline.window_stalls, &timeline.rom_stalls];
            let next = tables.map(|table| (table.fingerprint, table.after(timeline.idle_clocks)));
            (now, wait_states, instructions, skipped, deadline, stalls, next, timeline.rom_cycles)
        };
        counts(self) == counts(other)
    }
}

impl Eq for Timeline {}

impl Timeline {
    /// The current time, without stalls. Inside a [`Bus`](crate::Bus) call, the start of that
    /// bus cycle.
    pub fn now(&self) -> Clocks {
        Clocks(self.now)
    }

    /// The current time, with stalls. Deadlines are in this time.
    #[inline]
    pub fn elapsed(&self) -> Clocks {
        Clocks(self.now + self.refresh_stalls().0 + self.dma_stalls().0)
    }

    /// The clocks that a 68000 without wait states would have taken.
    pub fn execution(&self) -> Clocks {
        Clocks(self.now - self.wait_states - self.skipped)
    }

    /// The clocks by which memory stretched bus cycles.
    pub fn wait_states(&self) -> Clocks {
        Clocks(self.wait_states)
    }

    /// The whole clocks lost to memory refresh.
    #[inline]
    pub fn refresh_stalls(&self) -> Clocks {
        let recent = Stall::unpack(self.recent_stalls).refresh / Stall::CLOCK;
        Clocks(self.refresh_stalls + u64::from(recent))
    }

    /// The whole clocks lost to direct memory access.
    #[inline]
    pub fn dma_stalls(&self) -> Clocks {
        let recent = Stall::unpack(self.recent_stalls).dma / Stall::CLOCK;
        Clocks(self.dma_stalls + u64::from(recent))
    }

    /// The instructions begun, including those that ended in an exception.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// The bus cycles in the [`RomWindow`](crate::RomWindow), which the bus has not seen.
    pub fn rom_cycles(&self) -> u64 {
        self.rom_cycles
    }

    /// The clocks for which the CPU has worked since its last bus cycle, up to 255. Translated
    /// code keeps this count only while a window has stalls.
    #[inline]
    pub fn idle_clocks(&self) -> u8 {
        self.idle_clocks
    }

    /// Stretches the current bus cycle.
    pub fn wait(&mut self, clocks: Clocks) {
        self.now += clocks.0;
        self.wait_states += clocks.0;
    }

    /// Lets time pass in which the CPU executes nothing.
    pub fn skip(&mut self, clocks: Clocks) {
        self.now += clocks.0;
        self.skipped += clocks.0;
        self.idle_clocks = 0;
    }

    /// Adds a stall so many times: for a cycle outside the window, or for skipped time.
    #[inline]
    pub fn stall(&mut self, each: Stall, times: u64) {
        let add = |whole: &mut u64, recent: u32, each: u32| {
            let sum = u128::from(recent) + u128::from(each) * u128::from(times);
            *whole += (sum / u128::from(Stall::CLOCK)) as u64;
            sum as u32 % Stall::CLOCK
        };
        let recent = Stall::unpack(self.recent_stalls);
        let refresh = add(&mut self.refresh_stalls, recent.refresh, each.refresh);
        let dma = add(&mut self.dma_stalls, recent.dma, each.dma);
        (self.recent_stalls, self.horizon) = (Stall { refresh, dma }.pack(), 0);
    }

    /// Sets the stalls of the cycles in the [`RamWindow`](crate::RamWindow), which the CPU makes
    /// without asking the bus. The table must be for the window's wait states.
    pub fn set_window_stalls(&mut self, table: &StallTable) {
        (self.window_stalls, self.idle_clocks, self.horizon) = (table.clone(), 0, 0);
        self.pace = table.pace.mixed_with(self.rom_stalls.pace);
    }

    /// As [`set_window_stalls`](Self::set_window_stalls), for the [`RomWindow`](crate::RomWindow).
    pub fn set_rom_stalls(&mut self, table: &StallTable) {
        (self.rom_stalls, self.idle_clocks, self.horizon) = (table.clone(), 0, 0);
        self.pace = table.pace.mixed_with(self.window_stalls.pace);
    }

    /// Drops the stalls' fractions of a clock, so that no later count depends on the past.
    pub fn drop_fractions(&mut self) {
        self.carry_stalls();
        (self.recent_stalls, self.idle_clocks) = (0, 0);
    }

    /// Makes the current [`Cpu::run`](crate::Cpu::run) return after this instruction. A device
    /// calls it when an access may have moved its next event or changed an interrupt line.
    pub fn pause(&mut self) {
        self.set_deadline(Clocks(0));
    }

    #[inline]
    pub(crate) fn set_deadline(&mut self, deadline: Clocks) {
        (self.deadline, self.horizon) = (deadline.0, 0);
    }

    #[inline(always)]
    pub(crate) fn is_running(&mut self) -> bool {
        self.now < self.horizon || self.look_ahead()
    }

    /// Moves the horizon as far on as is safe. Returns false if the deadline has come.
    #[inline(never)]
    pub(crate) fn look_ahead(&mut self) -> bool {
        self.carry_stalls();
        let left = self.deadline.saturating_sub(self.elapsed().0);
        if left > 0 {
            self.horizon = self.now + self.pace.safe_span(left);
        }
        left > 0
    }

    /// So many clocks, stalls included, are sure to end before the deadline and to fit the packed sum.
    #[cfg(feature = "translator")]
    #[inline]
    pub(crate) fn clocks_to_spare(&mut self) -> u64 {
        self.carry_stalls();
        // Each cause of stalls may be just short of another whole clock.
        let margin = if self.pace == Pace::FULL { 1 } else { 3 };
        self.deadline.saturating_sub(self.elapsed().0 + margin).min(self.pace.longest_span)
    }

    /// Makes room in the packed sum.
    #[inline]
    pub(crate) fn carry_stalls(&mut self) {
        (self.refresh_stalls, self.dma_stalls) = (self.refresh_stalls().0, self.dma_stalls().0);
        (self.recent_stalls, self.horizon) = (self.fractions(), 0);
    }

    fn fractions(&self) -> u64 {
        self.recent_stalls & Stall { refresh: Stall::CLOCK - 1, dma: Stall::CLOCK - 1 }.pack()
    }

    #[inline(always)]
    pub(crate) fn pass_idle(&mut self, clocks: u32) {
        self.now += u64::from(clocks);
        self.idle_clocks = self.idle_clocks.saturating_add(clocks.min(u8::MAX.into()) as u8);
    }

    /// Charges one bus cycle in the RAM window, or two in a row.
    #[inline(always)]
    pub(crate) fn pass_ram_cycles(&mut self, cycles: u64, wait_states: u8) {
        self.recent_stalls += self.window_stalls.of_cycles(cycles, self.idle_clocks);
        self.pass_cycles(cycles, wait_states);
    }

    #[inline(always)]
    pub(crate) fn pass_rom_cycles(&mut self, cycles: u64, wait_states: u8) {
        self.recent_stalls += self.rom_stalls.of_cycles(cycles, self.idle_clocks);
        self.rom_cycles += cycles;
        self.pass_cycles(cycles, wait_states);
    }

    #[inline(always)]
    fn pass_cycles(&mut self, cycles: u64, wait_states: u8) {
        let waits = cycles * u64::from(wait_states);
        self.now += cycles * CLOCKS_PER_CYCLE + waits;
        self.wait_states += waits;
        self.idle_clocks = 0;
    }
}
