//! What Palm OS does on the timer's and the real-time clock's interrupts.

use emu_core::Address;
use mc68ez328::{Cost, Dismissed};

use crate::Settings;
use crate::hle::costs::{Costs, Term};
use crate::ticks::{TICKS_PER_BATTERY_CHECK, TICKS_PER_SECOND};

#[derive(Clone, Debug)]
pub(crate) struct Ticker {
    costs: &'static Costs,
    /// What `TimGetTicks` returns.
    pub(crate) ticks: u32,
    /// How many more ticks the task sleeps.
    delay: u32,
    /// Where the sleeping task will go on, while a handler of the guest's runs in its place.
    pub(crate) sleeper: Option<Address>,
    /// 0 for never.
    pub(crate) auto_off_seconds: u16,
    pub(crate) ticks_since_input: u64,
    first_ticks_since_input: u64,
    ticks_since_battery_check: u32,
    /// Whether it tries to switch off on every tick.
    switching_off: bool,
}

fn in_ticks(seconds: u32) -> u64 {
    u64::from(seconds) * u64::from(TICKS_PER_SECOND)
}

impl Ticker {
    pub(crate) fn new(settings: &Settings) -> Self {
        let ticks_since_input = in_ticks(settings.seconds_since_input);
        Self {
            costs: Costs::of(settings.machine.device),
            ticks: 0,
            delay: 0,
            sleeper: None,
            auto_off_seconds: settings.auto_off_seconds,
            ticks_since_input,
            first_ticks_since_input: ticks_since_input,
            ticks_since_battery_check: 0,
            switching_off: false,
        }
    }

    pub(crate) fn restart_phase(&mut self) {
        self.ticks_since_input = self.first_ticks_since_input;
        self.ticks_since_battery_check = 0;
        self.switching_off = self.is_past_auto_off();
    }

    pub(crate) fn sleep_for(&mut self, ticks: u32) {
        (self.delay, self.sleeper) = (ticks, None);
    }

    /// Whether the CPU has nothing to execute.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.delay > 0 && self.sleeper.is_none()
    }

    fn is_past_auto_off(&self) -> bool {
        let limit = in_ticks(self.auto_off_seconds.into());
        limit > 0 && self.ticks_since_input > limit
    }

    /// Does the handlers' work, and returns their cost.
    pub(crate) fn service(&mut self, sources: Dismissed) -> Cost {
        let second = if sources.rtc { self.costs.term(Term::Second).cost } else { Cost::default() };
        if sources.timer { second + self.tick() } else { second }
    }

    fn tick(&mut self) -> Cost {
        self.ticks = self.ticks.wrapping_add(1);
        self.delay = self.delay.saturating_sub(1);
        self.ticks_since_input += 1;
        self.ticks_since_battery_check =
            (self.ticks_since_battery_check + 1) % TICKS_PER_BATTERY_CHECK;

        let mut cost = self.costs.term(Term::Tick).cost;
        if self.ticks_since_battery_check == 0 {
            cost += self.costs.term(Term::BatteryCheck).cost;
        }
        // The system queues a key event to switch off, again and again, since nobody reads it.
        if self.switching_off {
            cost += self.costs.term(Term::AutoOff).cost;
        }
        // It looks at the time since the last input only when it checks the battery.
        let looks = self.switching_off || self.ticks_since_battery_check == 0;
        self.switching_off = looks && self.is_past_auto_off();
        cost
    }
}
