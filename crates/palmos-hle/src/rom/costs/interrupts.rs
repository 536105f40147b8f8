//! The handlers of the tick and of the RTC's second, from the exception to the end of `RTE`.

use emu_core::Exception;
use mc68ez328::Cost;

use super::probe::{BusCounters, Outcome, Probe, minus};
use crate::rom::Handheld;
use crate::rom::calls::{CALL_TIMEOUT, STUB, reached};
use crate::rom::phase::{AWAIT_INTERRUPT, LONG_HANDLER};
use crate::ticks::TICKS_PER_BATTERY_CHECK;
use crate::{BootError, Settings};

const TICK_LEVEL: u8 = 6;
const RTC_LEVEL: u8 = 4;

pub(super) fn measure(probe: &mut Probe) -> Outcome {
    let sleepy = Settings { auto_off_seconds: 1, seconds_since_input: 2, ..Settings::default() };
    let after_auto_off = watch(&mut probe.handheld.clone(), &sleepy)?;
    let awake = watch(&mut probe.handheld, &Settings::default())?;

    let tick = median(&awake, |level, _| level == TICK_LEVEL)?;
    let battery_check = median(&awake, |_, cost| cost.clocks > LONG_HANDLER.0)?;
    let auto_off = median(&after_auto_off, |level, _| level == TICK_LEVEL)?;
    probe.term("(interrupt)", "tick", tick);
    probe.term("(interrupt)", "+ battery check", minus(battery_check, tick));
    probe.term("(interrupt)", "+ auto-off", minus(auto_off, tick));
    probe.term("(interrupt)", "second", median(&awake, |level, _| level == RTC_LEVEL)?);
    Ok(())
}

/// The level and the cost of each interrupt, over five battery checks.
fn watch(handheld: &mut Handheld, settings: &Settings) -> Outcome<Vec<(u8, Cost)>> {
    handheld.restart_phase(settings)?;
    let mut seen = Vec::new();
    for _ in 0..11 * TICKS_PER_BATTERY_CHECK / 2 {
        let mut first = None;
        let woke = handheld.preserving_registers(|handheld| {
            handheld.enter_stub(&AWAIT_INTERRUPT)?;
            handheld.run_until(CALL_TIMEOUT, |machine, raised| {
                if let Exception::Interrupt(level) = raised {
                    first.get_or_insert((level, BusCounters::read(machine)));
                }
                reached(machine, raised, STUB + 4)
            })
        })?;
        let (level, meter) = first.filter(|_| woke).ok_or(BootError::NoTick)?;
        seen.push((level, meter.cost(&handheld.machine)));
    }
    Ok(seen)
}

fn median(seen: &[(u8, Cost)], wanted: impl Fn(u8, Cost) -> bool) -> Outcome<Cost> {
    let chosen = seen.iter().filter(|&&(level, cost)| wanted(level, cost));
    let mut costs: Vec<Cost> = chosen.map(|&(_, cost)| cost).collect();
    costs.sort_by_key(|cost| cost.clocks);
    costs.get(costs.len() / 2).copied().ok_or(BootError::NoTick)
}
