use mc68ez328::{Config, Device, Event, Hertz, Register as R};

use crate::rig::{CRYSTAL, Rig, source};

fn started(control: u32, prescaler: u32, compare: u32) -> Rig {
    let mut rig = Rig::ideal();
    rig.set(&[(R::TPRER, prescaler), (R::TCMP, compare), (R::TCTL, control)]);
    rig
}

#[test]
fn the_tick_is_programmed_as_by_the_roms() {
    for (device, prescaler, compare) in [(Device::PalmV, 2, 55_268), (Device::PalmIIIc, 3, 50_626)]
    {
        let mut rig = Rig::running(Config::new(device));
        assert_eq!((rig.get(R::TPRER), rig.get(R::TCMP)), (prescaler, compare));
        for _ in 0..3 {
            let period = u64::from((prescaler + 1) * compare);
            assert_eq!(rig.next_event(), (Event::Interrupt(6), period));
            assert!(rig.dismiss_interrupts().timer);
        }
    }
}

#[test]
fn the_tick_stays_at_100_hertz_at_any_clock() {
    for hertz in [1_000_000, 33_000_000, 1_000_000_000] {
        let mut config = Config::default();
        config.clock = Hertz(hertz);
        let (_, period) = Rig::running(config).next_event();
        assert!((period as f64 * 100.0 / f64::from(hertz) - 1.0).abs() < 1e-4, "{hertz}: {period}");
    }
}

#[test]
fn each_source_has_its_rate() {
    for (control, clocks) in [(0x13, 1), (0x15, 16), (0x19, CRYSTAL)] {
        let mut rig = started(control, 4, 100);
        rig.unmask(source::TIMER);
        assert_eq!(rig.next_event(), (Event::Interrupt(6), 5 * 100 * clocks));
    }
    assert_eq!(started(0x11, 0, 100).next_event(), (Event::Asleep, 0));
}

#[test]
fn a_new_compare_value_applies_to_the_running_count() {
    let mut rig = started(0x13, 0, 0x8000);
    rig.unmask(source::TIMER);
    rig.pass(100);
    assert_eq!(rig.get(R::TCN), 100);
    rig.set(&[(R::TCMP, 200)]);
    assert_eq!(rig.next_event(), (Event::Interrupt(6), 100));
}

#[test]
fn a_compare_value_already_passed_waits_for_the_wrap() {
    let mut rig = started(0x13, 0, 0x8000);
    rig.unmask(source::TIMER);
    rig.pass(100);
    rig.set(&[(R::TCMP, 50)]);
    assert_eq!(rig.next_event(), (Event::Interrupt(6), 0x1_0000 - 50));
}

#[test]
fn it_restarts_or_runs_free() {
    for (control, count) in [(0x003, 50), (0x103, 250)] {
        let mut rig = started(control, 0, 100);
        rig.pass(250);
        assert_eq!((rig.get(R::TCN), rig.get(R::TSTAT)), (count, 1));
        assert!(!rig.requests(source::TIMER), "its interrupt is not enabled");
    }
}

#[test]
fn the_flag_clears_only_after_it_was_read() {
    let mut rig = started(0x13, 0, 100);
    rig.pass(100);
    rig.set(&[(R::TSTAT, 0)]);
    assert!(rig.requests(source::TIMER));
    assert_eq!(rig.get(R::TSTAT), 1);
    rig.set(&[(R::TSTAT, 0)]);
    assert!(!rig.requests(source::TIMER));
}

#[test]
fn disabling_zeroes_the_count_and_stopping_the_clock_keeps_it() {
    for (control, count) in [(0x02, 0), (0x01, 10)] {
        let mut rig = started(0x03, 0, 1000);
        rig.pass(10);
        rig.set(&[(R::TCTL, control)]);
        rig.pass(10);
        assert_eq!(rig.get(R::TCN), count);
    }
}
