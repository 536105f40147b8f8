use emu_core::Clocks;
use mc68ez328::{Account, Breakdown, Config, Cost, Device, Event, Machine, Register as R};

use crate::rig::{Rig, SECOND};

const SPAN: u64 = 9_000_000;

fn spin(rig: &mut Rig, clocks: u64) -> Breakdown {
    let (before, deadline) = (rig.breakdown(), rig.now() + Clocks(clocks));
    assert_eq!(rig.run(deadline), Event::Deadline);
    assert_eq!(rig.breakdown().total(), rig.now());
    rig.breakdown() - before
}

#[track_caller]
fn assert_share(stolen: Clocks, clocks: u64, period: u64) {
    let expected = SPAN * clocks / period;
    assert!(stolen.0.abs_diff(expected) <= 4, "{stolen} clocks, expected {expected}");
}

#[test]
fn each_device_loses_its_share_to_refresh_and_the_display() {
    for (device, waits, refresh, lcd) in [
        (Device::PalmV, 3, (4, 506), 15),
        (Device::PalmIIIc, 2, (4, 618), 0),
        (Device::OneWait, 1, (0, 1), 0),
        (Device::Ideal, 0, (0, 1), 0),
    ] {
        let mut rig = Rig::quiet(device);
        let spent = spin(&mut rig, SPAN);
        assert_eq!(spent.execution.0, 10 * rig.instructions());
        assert_eq!(spent.wait_states.0, 2 * waits * rig.instructions());
        assert_share(spent.refresh, refresh.0, refresh.1);
        assert_share(spent.lcd_dma, lcd, 900);
    }
}

#[test]
fn refresh_follows_its_registers() {
    for (setting, clocks, period) in [
        ((R::DRAMMC, 0x2F00), 4, 253),
        ((R::DRAMC, 0x8F67), 4, 64),
        ((R::DRAMC, 0xC767), 0, 1),
        ((R::PLLFSR, 0x012B), 4, 618),
    ] {
        let mut rig = Rig::quiet(Device::PalmV);
        rig.set(&[setting]);
        assert_share(spin(&mut rig, SPAN).refresh, clocks, period);
    }
}

#[test]
fn lcd_dma_follows_its_registers() {
    for (setting, clocks, period) in [
        ((R::LCKCON, 0x06), 0, 1),
        ((R::LPXCD, 2), 15, 2700),
        ((R::LRRA, 0), 15, 646),
        ((R::LPICF, 0x09), 25, 900),
        ((R::DRAMC, 0x8367), 24, 900),
        ((R::CSD, 0x309D), 71, 900),
    ] {
        let mut rig = Rig::quiet(Device::PalmV);
        rig.set(&[setting]);
        assert_share(spin(&mut rig, SPAN).lcd_dma, clocks, period);
    }
}

#[test]
fn counts_do_not_depend_on_how_a_run_is_cut() {
    let mut whole = Rig::quiet(Device::PalmV);
    let mut pieces = whole.clone();
    let mut random = fastrand::Rng::with_seed(2);
    while pieces.now() < Clocks(SPAN / 10) {
        spin(&mut pieces, random.u64(1..500));
        pieces.set(&[(R::LRRA, 0xFE)]);
    }
    whole.run(pieces.now());
    assert_eq!(whole.breakdown(), pieces.breakdown());
}

#[test]
fn after_a_phase_restart_the_past_does_not_matter() {
    let spans = [1, 12_345, 777_777].map(|past| {
        let mut rig = Rig::running(Config::default());
        rig.cpu_mut().registers.set_sr(0x2700);
        spin(&mut rig, past);
        rig.restart_phase();
        rig.cpu_mut().registers.set_sr(0x2000);
        let before = rig.breakdown();
        assert_eq!(rig.run(Clocks::NEVER), Event::Interrupt(6));
        rig.breakdown() - before
    });
    assert_eq!([spans[0]; 3], spans);
}

#[test]
fn a_charged_call_pays_wait_states_and_lets_ticks_through() {
    let mut rig = Rig::running(Config::default());
    rig.charge_call(Cost { clocks: 1_000_000, rom_cycles: 1000, ram_cycles: 100 });
    let mut ticks = 0;
    while rig.step(Clocks::NEVER) != Event::Stepped {
        ticks += u32::from(rig.dismiss_interrupts().timer);
    }
    assert_eq!((rig.breakdown().os_calls, ticks), (Clocks(1_001_300), 6));
}

#[test]
fn only_real_devices_pay_for_interrupts() {
    for (device, clocks) in [(Device::PalmV, 140), (Device::OneWait, 0), (Device::Ideal, 0)] {
        let mut rig = Rig::quiet(device);
        rig.charge_interrupt(Cost { clocks: 100, rom_cycles: 10, ram_cycles: 10 });
        assert_eq!(rig.breakdown().interrupts, Clocks(clocks));
    }
}

#[test]
fn instructions_are_booked_to_the_account_in_force() {
    let mut rig = Rig::quiet(Device::OneWait);
    for account in [Account::OsCalls, Account::Interrupts, Account::Interrupts, Account::Program] {
        rig.set_account(account);
        rig.step(Clocks::NEVER);
    }
    let spent = rig.breakdown();
    assert_eq!([spent.os_calls.0, spent.interrupts.0, spent.execution.0], [12, 24, 10]);
    assert_eq!(rig.instructions(), 1);
}

#[test]
fn a_running_machine_takes_another_timing_model_but_not_another_board() {
    let mut rig = Rig::quiet(Device::PalmV);
    spin(&mut rig, 1000);
    rig.reconfigure(Config::new(Device::Ideal)).unwrap();
    let spent = spin(&mut rig, 1000);
    assert_eq!(spent.execution, spent.total());
    let refused = rig.reconfigure(Config::new(Device::PalmIIIc));
    assert_eq!(refused, Err(mc68ez328::ConfigError::Board(Device::PalmIIIc)));
}

#[test]
fn a_machine_can_move_to_another_thread() {
    let mut machine: Machine = (*Rig::ideal()).clone();
    let event = std::thread::spawn(move || machine.idle(Clocks(SECOND))).join().unwrap();
    assert_eq!(event, Event::Deadline);
}
