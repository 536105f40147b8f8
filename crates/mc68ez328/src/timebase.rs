//! Converts between the CPU's clocks and real ones.
//!
//! Refresh and LCD DMA come every few hundred clocks, and how they collide with the CPU is not
//! documented. So each is charged as an integer function of the clocks that the CPU did get,
//! which costs the host nothing and cannot depend on how the CPU is emulated.

use emu_core::Clocks;

const FRACTION_BITS: u32 = 32;
const WHOLE: u128 = 1 << FRACTION_BITS;

/// Real time goes no further, so that no count can overflow. It is 146 years at 1 GHz.
pub(crate) const END_OF_TIME: Clocks = Clocks(1 << 62);

/// The part of real time for which something else has the bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Share(u128);

impl Share {
    /// `clocks` in every `period`, up to a limit that always leaves the CPU some time.
    pub(crate) fn new(clocks: u64, period: u64) -> Self {
        const MOST: u128 = WHOLE * 15 / 32;
        Self((u128::from(clocks) * WHOLE / u128::from(period.max(1))).min(MOST))
    }
}

/// Clocks taken from the CPU, in fixed point.
#[derive(Clone, Copy, Debug, Default)]
struct Theft {
    before_base: u128,
    per_cpu_clock: u64,
}

impl Theft {
    #[inline]
    fn exact(&self, since_base: u64) -> u128 {
        self.before_base + u128::from(self.per_cpu_clock) * u128::from(since_base)
    }

    #[inline]
    fn clocks(&self, since_base: u64) -> Clocks {
        Clocks((self.exact(since_base) >> FRACTION_BITS) as u64)
    }
}

/// real time = CPU time + refresh + LCD DMA + idle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timebase {
    /// The CPU time from which the present rates apply.
    base: Clocks,
    refresh: Theft,
    lcd_dma: Theft,
    pub(crate) idle: Clocks,
}

impl Timebase {
    #[inline]
    pub(crate) fn refresh(&self, cpu_time: Clocks) -> Clocks {
        self.refresh.clocks((cpu_time - self.base).0)
    }

    #[inline]
    pub(crate) fn lcd_dma(&self, cpu_time: Clocks) -> Clocks {
        self.lcd_dma.clocks((cpu_time - self.base).0)
    }

    #[inline]
    pub(crate) fn real(&self, cpu_time: Clocks) -> Clocks {
        cpu_time + self.refresh(cpu_time) + self.lcd_dma(cpu_time) + self.idle
    }

    /// The first CPU time, from `cpu_time` on, at which real time has reached `target`.
    pub(crate) fn cpu_time_at(&self, cpu_time: Clocks, target: Clocks) -> Clocks {
        let target = target.min(END_OF_TIME);
        let ahead = target.0.saturating_sub(self.real(cpu_time).0);
        let pace = WHOLE + u128::from(self.refresh.per_cpu_clock + self.lcd_dma.per_cpu_clock);
        // Each theft may be just short of another whole clock, so start two below the estimate.
        let estimate = (u128::from(ahead) * WHOLE / pace) as u64;
        let mut time = cpu_time + Clocks(estimate.saturating_sub(2));
        while self.real(time) < target {
            time += Clocks(1);
        }
        time
    }

    /// Changes the rates from `cpu_time` on. Fractions of a clock carry over.
    pub(crate) fn set_shares(&mut self, cpu_time: Clocks, refresh: Share, lcd_dma: Share) {
        self.rebase(cpu_time);
        let left_to_cpu = WHOLE - refresh.0 - lcd_dma.0;
        self.refresh.per_cpu_clock = (refresh.0 * WHOLE / left_to_cpu) as u64;
        self.lcd_dma.per_cpu_clock = (lcd_dma.0 * WHOLE / left_to_cpu) as u64;
    }

    /// Forgets the fractions, so that what follows does not depend on what went before.
    pub(crate) fn restart_phase(&mut self, cpu_time: Clocks) {
        self.rebase(cpu_time);
        self.refresh.before_base &= !(WHOLE - 1);
        self.lcd_dma.before_base &= !(WHOLE - 1);
    }

    fn rebase(&mut self, cpu_time: Clocks) {
        for theft in [&mut self.refresh, &mut self.lcd_dma] {
            theft.before_base = theft.exact((cpu_time - self.base).0);
        }
        self.base = cpu_time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deadlines_are_the_exact_inverse_of_real_time() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut timebase, mut now) = (Timebase::default(), Clocks(0));
        for _ in 0..20_000 {
            let mut share = || Share::new(random.u64(0..40), random.u64(1..1000));
            let before = timebase.real(now);
            timebase.set_shares(now, share(), share());
            assert_eq!(timebase.real(now), before, "new rates must not move the present");

            let magnitude = random.u32(1..40);
            let target = before + Clocks(random.u64(1..=1 << magnitude));
            now = timebase.cpu_time_at(now, target);
            assert!(timebase.real(now) >= target);
            assert!(timebase.real(now - Clocks(1)) < target);
        }
    }
}
