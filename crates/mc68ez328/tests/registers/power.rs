use emu_core::Clocks;
use mc68ez328::{Config, Device, Event, Hertz, Register as R};

use crate::rig::{CRYSTAL, Rig, SECOND, STOP, source};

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
    assert!(rig.breakdown().execution < Clocks(2 * CRYSTAL));
    assert_eq!(rig.get(R::PCTLR), 0);
}

#[test]
fn sleep_stops_the_timer_but_not_the_rtc() {
    let mut rig = Rig::running(Config::new(Device::Ideal));
    rig.load(&STOP);
    rig.set(&[(R::PLLCR, 0x2498)]);
    assert_eq!(rig.run(Clocks::NEVER), Event::Interrupt(4));
    assert_eq!(rig.now(), Clocks(SECOND));
    assert!(!rig.requests(source::TIMER));
    assert_eq!(rig.get(R::PLLCR), 0x2490, "waking restarts the PLL");
}

#[test]
fn a_stopped_cpu_with_nothing_to_wake_it_does_not_hang_the_host() {
    let mut rig = Rig::ideal();
    rig.load(&STOP);
    assert_eq!(rig.run(Clocks::NEVER), Event::Asleep);
    assert_eq!(rig.run(Clocks(1 << 50)), Event::Deadline);
}
