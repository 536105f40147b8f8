use emu_core::Clocks;
use mc68ez328::{Config, Device, Event, Hertz, Register as R};

use crate::rig::{CRYSTAL, Rig, SECOND, STOP, source};

/// The whole crystal periods in 1 ms.
const LOCK: u64 = 32 * CRYSTAL;

#[test]
fn the_pll_multiplies_the_crystal() {
    let mut rig = Rig::ideal();
    for (pllfsr, hertz) in
        [(0x0123, 16_580_608), (0x091F, 15_007_744), (0x071C, 13_565_952), (0x012B, 20_250_624)]
    {
        rig.set(&[(R::PLLFSR, pllfsr)]);
        assert_eq!(rig.clock(), Hertz(hertz));
    }
    assert_eq!(Rig::quiet(Device::PalmIIIc).clock(), Hertz(20_250_624));
}

#[test]
fn the_prescaler_and_the_selector_divide_it() {
    let mut rig = Rig::at_reset(Config::default(), &[]);
    assert_eq!(rig.clock(), Hertz(8_290_304));
    for (pllcr, divider) in [(0x2410, 1), (0x2010, 2), (0x2310, 16), (0x2130, 8)] {
        rig.set(&[(R::PLLCR, pllcr)]);
        assert_eq!(rig.clock(), Hertz(16_580_608 / divider));
    }
}

#[test]
fn prot_freezes_the_frequency() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PLLFSR, 0x412B), (R::PLLFSR, 0x0123)]);
    assert_eq!(rig.clock(), Hertz(20_250_624));
}

#[test]
fn clk32_follows_emulated_time() {
    let mut rig = Rig::ideal();
    rig.restart_phase();
    for (clocks, level) in [(0, 0), (CRYSTAL / 2 - 1, 0), (1, 1), (CRYSTAL / 2 - 1, 1), (1, 0)] {
        rig.pass(clocks);
        assert_eq!(rig.get(R::PLLFSR) >> 15, level);
    }
}

#[test]
fn burst_mode_gives_the_cpu_its_share_of_31_periods() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PCTLR, 0x80 | 10)]);
    assert_eq!(rig.run(Clocks(100 * 31 * CRYSTAL)), Event::Deadline);
    let periods = rig.breakdown().execution.0 as f64 / CRYSTAL as f64;
    assert!((1000.0..1003.0).contains(&periods), "{periods}");
}

#[test]
fn an_interrupt_ends_a_doze() {
    let mut rig = Rig::running(Config::new(Device::Ideal));
    rig.set(&[(R::PCTLR, 0x80)]);
    assert_eq!(rig.run(Clocks::NEVER), Event::Interrupt(6));
    assert_eq!(rig.now(), Clocks(165_804));
    assert_eq!(rig.instructions(), 0, "the clock stops at once");
    assert_eq!(rig.get(R::PCTLR), 0);
}

#[test]
fn a_stop_straight_after_the_doze_is_still_executed() {
    let mut rig = Rig::running(Config::new(Device::Ideal));
    // MOVE.B #$80,PCTLR
    rig.load(&[0x11FC, 0x0080, 0xF207, STOP[0], STOP[1]]);
    assert_eq!((rig.run(Clocks::NEVER), rig.instructions()), (Event::Interrupt(6), 2));
}

#[test]
fn sleep_stops_the_timer_but_not_the_rtc() {
    let mut rig = Rig::running(Config::new(Device::Ideal));
    rig.load(&STOP);
    rig.set(&[(R::PLLCR, 0x2498)]);
    assert_eq!(rig.run(Clocks::NEVER), Event::Interrupt(4));
    assert_eq!(rig.now(), Clocks(SECOND + LOCK));
    assert!(!rig.requests(source::TIMER));
    assert_eq!(rig.get(R::PLLCR), 0x2490, "waking restarts the PLL");
}

#[test]
fn the_clock_stops_30_clocks_after_displl_even_without_a_stop() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::TPRER, 0), (R::TCTL, 0x03), (R::PCTLR, 0x80 | 10), (R::PLLCR, 0x2498)]);
    assert_eq!(rig.run(Clocks::NEVER), Event::Asleep);
    rig.pass(SECOND);
    assert_eq!((rig.breakdown().execution, rig.get(R::TCN)), (Clocks(30), 30));
}

#[test]
fn an_interrupt_within_those_clocks_keeps_the_pll_locked() {
    let mut rig = Rig::ideal();
    rig.load(&STOP);
    rig.unmask(source::TIMER);
    rig.set(&[(R::TPRER, 0), (R::TCMP, 20), (R::TCTL, 0x13), (R::PLLCR, 0x2498)]);
    assert_eq!((rig.run(Clocks::NEVER), rig.now()), (Event::Interrupt(6), Clocks(20)));
}

#[test]
fn a_new_frequency_by_way_of_sleep_takes_the_same_time_however_it_is_paused() {
    for slice in [1, 7, 500, SECOND] {
        let mut rig = Rig::ideal();
        rig.load(&STOP);
        rig.unmask(source::TIMER);
        rig.set(&[(R::TPRER, 0), (R::TCMP, 2), (R::TCTL, 0x0119)]);
        rig.set(&[(R::PLLFSR, 0x012B), (R::PLLCR, 0x2498)]);
        let event =
            (1..).map(|n| rig.run(Clocks(n * slice))).find(|&event| event != Event::Deadline);
        assert_eq!((event, rig.now()), (Some(Event::Interrupt(6)), Clocks((2 + 32) * 618)));
    }
}

#[test]
fn a_stopped_cpu_with_nothing_to_wake_it_does_not_hang_the_host() {
    let mut rig = Rig::ideal();
    rig.load(&STOP);
    assert_eq!(rig.run(Clocks::NEVER), Event::Asleep);
    assert_eq!(rig.run(Clocks(1 << 50)), Event::Deadline);
}
