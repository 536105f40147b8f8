use mc68ez328::{Event, Register as R};

use crate::rig::{Access::WriteByte, Rig, SECOND, source};

fn at(time: u32, enabled: u32) -> Rig {
    let mut rig = Rig::ideal();
    rig.set(&[(R::RTCTIME, time), (R::RTCIENR, enabled), (R::RTCCTL, 0x80)]);
    rig
}

#[test]
fn midnight_carries_into_the_day_and_raises_every_periodic_flag() {
    let mut rig = at(0x173B_003A, 0x3A);
    rig.pass(SECOND);
    assert_eq!((rig.get(R::RTCTIME), rig.get(R::RTCISR)), (0x173B_003B, 0x10));
    rig.pass(SECOND);
    assert_eq!((rig.get(R::RTCTIME), rig.get(R::DAYR), rig.get(R::RTCISR)), (0, 1, 0x3A));
    rig.set(&[(R::RTCISR, 0x12)]);
    assert_eq!(rig.get(R::RTCISR), 0x28);
}

#[test]
fn it_stands_still_while_disabled() {
    let mut rig = at(5, 0);
    rig.set(&[(R::RTCCTL, 0)]);
    rig.pass(3 * SECOND);
    assert_eq!(rig.get(R::RTCTIME), 5);
}

#[test]
fn the_alarm_needs_both_time_and_day() {
    let mut rig = at(0, 0x04);
    rig.set(&[(R::RTCALRM, 0x0001_0002), (R::DAYALARM, 1)]);
    rig.unmask(source::RTC);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), (86_400 + 62) * SECOND));
}

#[test]
fn the_stopwatch_flags_as_it_passes_zero() {
    let mut rig = at(0, 0x01);
    rig.set(&[(R::STPWCH, 2)]);
    rig.unmask(source::RTC);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), 180 * SECOND));
    assert_eq!(rig.get(R::STPWCH), 0x3F);
}

#[test]
fn a_stopwatch_that_has_run_out_flags_the_next_minute() {
    let mut rig = at(15, 0x01);
    rig.unmask(source::RTC);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), 45 * SECOND));
}

#[test]
fn zero_does_not_start_the_stopwatch() {
    let mut rig = at(0, 0x01);
    rig.set(&[(R::STPWCH, 0)]);
    rig.unmask(source::RTC);
    rig.pass(200 * SECOND);
    assert_eq!((rig.next_event(), rig.get(R::STPWCH)), ((Event::Asleep, 0), 0));
}

#[test]
fn the_time_of_day_runs_on_through_a_reset() {
    let mut rig = at(5, 0);
    let _ = rig.reset();
    rig.pass(SECOND / 2);
    assert_eq!(rig.get(R::RTCTIME), 6, "a reset halves the system clock");
}

#[test]
fn only_the_high_byte_clears_the_watchdog() {
    for (byte, after) in [(0, 0x0001), (1, 0x0101)] {
        let mut rig = at(0, 0);
        rig.set(&[(R::WATCHDOG, 1)]);
        rig.pass(SECOND);
        rig.write(WriteByte, R::WATCHDOG.address().0 + byte, 1);
        assert_eq!(rig.get(R::WATCHDOG), after);
    }
}

#[test]
fn the_sampling_timer_has_its_own_line() {
    for (enabled, hertz) in [(0x0100, 4), (0x8000, 512)] {
        let mut rig = at(0, enabled);
        rig.unmask(!0);
        assert_eq!(rig.next_event(), (Event::Interrupt(4), SECOND / hertz));
        assert_eq!(rig.get(R::ISR), source::SAMPLING_TIMER);
    }
}

#[test]
fn the_watchdog_resets_unless_it_is_written() {
    let mut rig = at(0, 0);
    for _ in 0..3 {
        rig.set(&[(R::WATCHDOG, 1)]);
        rig.pass(SECOND);
    }
    assert_eq!(rig.get(R::WATCHDOG), 0x0101);
    assert_eq!(rig.next_event(), (Event::WatchdogReset, SECOND));

    // The test's flash holds no reset vectors, so only the chip's half of the reset matters.
    let _ = rig.reset();
    assert_eq!((rig.get(R::CSA), rig.get(R::RTCTIME)), (0x00E0, 4), "the time of day survives");
}

#[test]
fn the_watchdog_can_interrupt_instead() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::WATCHDOG, 3)]);
    rig.unmask(source::WATCHDOG);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), 2 * SECOND));
    rig.set(&[(R::WATCHDOG, 0x83)]);
    assert!(!rig.requests(source::WATCHDOG));
}
