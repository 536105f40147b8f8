//! The real-time clock (section 13), with its alarm, stopwatch, sampling timer and watchdog.
//!
//! Not modelled: 38.4 kHz crystals. The alarm matches the day too (13.1.2, 13.2.9), although
//! 13.2.5 has it repeat daily.

use super::interrupts::source;
use super::power::CRYSTAL_HZ;
use super::ticks::{Ticks, divide};
use crate::register::{Write, at, flag, half};

const SECOND: u64 = CRYSTAL_HZ as u64;
const DAY_SECONDS: u64 = 86_400;
/// 13.2.8: DAYR has nine bits.
const CALENDAR_SECONDS: u64 = 512 * DAY_SECONDS;
const TIME_FIELDS: u32 = 0x1F3F_003F;

/// 13.2.4: RTCCTL.EN.
const ENABLE: u16 = 0x0080;

// 13.2.5, 13.2.6: RTCISR and RTCIENR.
const STOPWATCH: u16 = 0x0001;
const ALARM: u16 = 0x0004;
/// The minute, day, second and hour flags, with their periods in seconds.
const PERIODIC: [(u16, u64); 4] =
    [(0x0002, 60), (0x0008, DAY_SECONDS), (0x0010, 1), (0x0020, 3600)];
const CLOCK_FLAGS: u16 = 0x003F;
const SAMPLING_FLAGS: u16 = 0xFF00;

/// 13.1.5: the stopwatch ends at -1.
const STOPWATCH_EXPIRED: u16 = 0x3F;

// 13.2.3: WATCHDOG.
const WATCHDOG_ENABLE: u16 = 0x0001;
const WATCHDOG_INTERRUPTS: u16 = 0x0002;
const WATCHDOG_FLAG: u16 = 0x0080;
const WATCHDOG_SECONDS: u64 = 2;

/// Table 13-1: the sampling flags among `flags`, 4 Hz to 512 Hz, with their periods in crystal clocks.
fn sampling_rates(flags: u16) -> impl Iterator<Item = (u16, u64)> {
    let rates = 0..(flags >> 8).checked_ilog2().map_or(0, |fastest| fastest + 1);
    rates.map(|rate| (0x0100 << rate, SECOND >> (2 + rate))).filter(move |own| flags & own.0 != 0)
}

fn to_seconds(time: u32) -> u64 {
    u64::from((time >> 24) * 3600 + (time >> 16 & 0x3F) * 60 + (time & 0x3F))
}

fn to_time(seconds: u64) -> u32 {
    let seconds = (seconds % DAY_SECONDS) as u32;
    (seconds / 3600) << 24 | (seconds / 60 % 60) << 16 | (seconds % 60)
}

#[derive(Clone, Debug)]
pub(crate) struct Rtc {
    time: u32,
    day: u16,
    alarm_time: u32,
    alarm_day: u16,
    control: u16,
    status: u16,
    enabled: u16,
    stopwatch: u16,
    stopwatch_runs: bool,
    watchdog: u16,
    watchdog_count: u64,
    /// The watchdog has timed out, and is set to reset the chip.
    pub(crate) demands_reset: bool,
    /// Crystal clocks since the last second.
    phase: u64,
}

impl Default for Rtc {
    fn default() -> Self {
        Self {
            time: 0,
            day: 0,
            alarm_time: 0,
            alarm_day: 0,
            // 13.2.4 and 13.2.7. Table 1-3 gives 0 for RTCCTL and STPWCH.
            control: ENABLE,
            status: 0,
            enabled: 0,
            stopwatch: STOPWATCH_EXPIRED,
            stopwatch_runs: false,
            watchdog: WATCHDOG_ENABLE,
            watchdog_count: 0,
            demands_reset: false,
            phase: 0,
        }
    }
}

impl Rtc {
    /// 13.2.1, 13.2.8: the state after a reset, which leaves the time alone.
    pub(crate) fn after_reset(&self) -> Self {
        Self { time: self.time, day: self.day, phase: self.phase, ..Self::default() }
    }

    pub(crate) fn value(&self, offset: u16) -> u16 {
        match (offset, offset & !2) {
            (_, at::RTCTIME) => half(offset, self.time),
            (_, at::RTCALRM) => half(offset, self.alarm_time),
            (at::WATCHDOG, _) => self.watchdog | (self.watchdog_count as u16) << 8,
            (at::RTCCTL, _) => self.control,
            (at::RTCISR, _) => self.status,
            (at::RTCIENR, _) => self.enabled,
            (at::STPWCH, _) => self.stopwatch,
            (at::DAYR, _) => self.day,
            (at::DAYALARM, _) => self.alarm_day,
            _ => 0,
        }
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match (offset, offset & !2) {
            (_, at::RTCTIME) => write.store_half(offset, &mut self.time, TIME_FIELDS),
            (_, at::RTCALRM) => write.store_half(offset, &mut self.alarm_time, TIME_FIELDS),
            (at::WATCHDOG, _) => {
                self.watchdog &= !(write.ones() & WATCHDOG_FLAG);
                write.store(&mut self.watchdog, WATCHDOG_ENABLE | WATCHDOG_INTERRUPTS);
                // 13.1.3: the count lies in the high byte, and any write there clears it.
                if write.high().is_some() {
                    self.watchdog_count = 0;
                }
            }
            (at::RTCCTL, _) => write.store(&mut self.control, 0x00A0),
            (at::RTCISR, _) => self.status &= !write.ones(),
            (at::RTCIENR, _) => write.store(&mut self.enabled, CLOCK_FLAGS | SAMPLING_FLAGS),
            (at::STPWCH, _) => {
                write.store(&mut self.stopwatch, 0x003F);
                // 13.2.7: 0 does not start it.
                self.stopwatch_runs = self.stopwatch != STOPWATCH_EXPIRED
                    && (self.stopwatch_runs || self.stopwatch != 0);
            }
            (at::DAYR, _) => write.store(&mut self.day, 0x01FF),
            (at::DAYALARM, _) => write.store(&mut self.alarm_day, 0x01FF),
            _ => {}
        }
    }

    fn clock_runs(&self) -> bool {
        self.control & ENABLE != 0
    }

    fn watchdog_runs(&self) -> bool {
        self.watchdog & WATCHDOG_ENABLE != 0
    }

    pub(crate) fn advance(&mut self, crystal: u64) {
        // 13.1.4: the sampling timer needs the clock or the watchdog.
        if crystal == 0 || !(self.clock_runs() || self.watchdog_runs()) {
            return;
        }
        for (bit, period) in sampling_rates(self.enabled) {
            self.status |= flag(self.phase % period + crystal >= period, bit);
        }
        let seconds = divide(&mut self.phase, crystal, SECOND);
        if seconds > 0 && self.clock_runs() {
            // 13.2.5: a flag rises only if it is enabled.
            self.status |= self.count_seconds(seconds) & self.enabled;
        }
        if self.watchdog_runs() && divide(&mut self.watchdog_count, seconds, WATCHDOG_SECONDS) > 0 {
            match self.watchdog & WATCHDOG_INTERRUPTS {
                0 => self.demands_reset = true,
                _ => self.watchdog |= WATCHDOG_FLAG,
            }
        }
    }

    /// Moves the calendar on, and returns the flags of all that it passed.
    fn count_seconds(&mut self, seconds: u64) -> u16 {
        let before = u64::from(self.day) * DAY_SECONDS + to_seconds(self.time);
        let after = before + seconds;
        let passed = |period: u64| after / period - before / period;
        let mut flags =
            PERIODIC.into_iter().map(|(bit, period)| flag(passed(period) > 0, bit)).sum();
        if let Some(alarm) = self.alarm() {
            let ahead = (alarm + 2 * CALENDAR_SECONDS - before - 1) % CALENDAR_SECONDS + 1;
            flags |= flag(seconds >= ahead, ALARM);
        }
        if self.stopwatch_runs {
            let left = u64::from(self.stopwatch).checked_sub(passed(60));
            self.stopwatch = left.map_or(STOPWATCH_EXPIRED, |minutes| minutes as u16);
            self.stopwatch_runs = left.is_some();
        }
        // 13.2.6: a stopwatch that is already at -1 flags the next minute as well.
        flags |= flag(self.stopwatch == STOPWATCH_EXPIRED && passed(60) > 0, STOPWATCH);
        self.time = to_time(after);
        self.day = (after % CALENDAR_SECONDS / DAY_SECONDS) as u16;
        flags
    }

    /// The alarm's place in the calendar, unless it is set to a time that never comes.
    fn alarm(&self) -> Option<u64> {
        let seconds = to_seconds(self.alarm_time);
        (to_time(seconds) == self.alarm_time)
            .then(|| u64::from(self.alarm_day) * DAY_SECONDS + seconds)
    }

    pub(crate) fn requests(&self) -> u32 {
        let raised = self.status & self.enabled;
        flag(raised & CLOCK_FLAGS != 0, source::RTC)
            | flag(raised & SAMPLING_FLAGS != 0, source::SAMPLING_TIMER)
            | flag(self.watchdog & WATCHDOG_FLAG != 0, source::WATCHDOG)
    }

    pub(crate) fn next_event(&self) -> Ticks {
        let spent = flag(self.stopwatch == 0 && !self.stopwatch_runs, STOPWATCH)
            | flag(self.enabled & ALARM != 0 && self.alarm().is_none(), ALARM);
        let awaited = self.enabled & !self.status & !spent;
        let clock_is_awaited =
            self.clock_runs() && awaited & CLOCK_FLAGS != 0 && self.requests() & source::RTC == 0;
        let watchdog_is_awaited = self.watchdog_runs() && self.requests() & source::WATCHDOG == 0;
        let sampling = sampling_rates(awaited)
            .filter(|_| self.clock_runs() || self.watchdog_runs())
            .map(|(_, period)| period);
        let period =
            sampling.chain((clock_is_awaited || watchdog_is_awaited).then_some(SECOND)).min();
        period.map_or(Ticks::NEVER, |period| Ticks::crystal(period - (self.phase & (period - 1))))
    }

    pub(crate) fn clear_clock_flags(&mut self) {
        self.status &= !CLOCK_FLAGS;
    }

    pub(crate) fn restart_phase(&mut self) {
        (self.phase, self.status) = (0, 0);
    }
}
