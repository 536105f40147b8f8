use emu_core::Clocks;
use mc68ez328::{
    Account, Breakdown, Config, Cost, Device, Event, FLASH_BASE, Machine, Register as R,
};

use crate::rig::{CODE, CRYSTAL, Rig, SECOND};

const SPAN: u64 = 9_000_000;

fn spin(rig: &mut Rig, clocks: u64) -> Breakdown {
    let (before, deadline) = (rig.breakdown(), rig.now() + Clocks(clocks));
    assert_eq!(rig.run(deadline), Event::Deadline);
    assert_eq!(rig.breakdown().total(), rig.now());
    rig.breakdown() - before
}

/// A machine whose CPU never leaves the bus, and so pays for every burst in full.
fn busy(config: Config) -> Rig {
    const JUMP_TO_A0: u16 = 0x4ED0;
    let mut rig = Rig::quiet(config.device);
    rig.reconfigure(config).unwrap();
    rig.load(&[JUMP_TO_A0]);
    rig.cpu_mut().registers.set_a(0, CODE.0);
    rig
}

#[track_caller]
fn assert_share(stalled: Clocks, clocks: f64, period: u32) {
    let expected = SPAN as f64 * clocks / f64::from(period);
    let error = (stalled.0 as f64 - expected).abs();
    // Bursts are rounded to 1 / 256 of a clock, and stalls to 1 / 16,384.
    assert!(error <= expected.min(500.0), "{stalled} clocks, expected {expected}");
}

#[test]
fn each_device_loses_its_share_to_refresh_and_the_display() {
    for (device, waits, refresh, lcd) in [
        (Device::PalmV, 2, (4.0, 506), 51.0),
        (Device::PalmVx, 2, (4.0, 618), 51.0),
        (Device::PalmIIIx, 2, (4.0, 506), 17.0),
        (Device::PalmIIIc, 2, (4.0, 618), 0.0),
        (Device::OneWait, 1, (0.0, 1), 0.0),
        (Device::Ideal, 0, (0.0, 1), 0.0),
    ] {
        let mut rig = busy(Config::new(device));
        let spent = spin(&mut rig, SPAN);
        assert_eq!(spent.execution.0, 8 * rig.instructions());
        assert_eq!(spent.wait_states.0, 2 * waits * rig.instructions());
        assert_share(spent.refresh, refresh.0, refresh.1);
        assert_share(spent.lcd_dma, lcd, 420);
    }
}

#[test]
fn ram_waits_follow_the_dram_controller_and_not_the_chip_select() {
    for (setting, waits) in [
        ((R::DRAMC, 0x8707), 0),
        ((R::DRAMC, 0x8727), 1),
        ((R::DRAMC, 0x87E7), 4),
        ((R::CSD, 0x32DD), 2),
        ((R::CSD, 0x30DD), 5),
    ] {
        let mut rig = Rig::quiet(Device::PalmV);
        rig.set(&[setting]);
        assert_eq!(rig.wait_states().ram, waits, "{setting:X?}");
    }
}

#[test]
fn dram_in_self_refresh_answers_only_in_light_sleep() {
    for (dramc, answers) in [(0xC767, false), (0xC777, true)] {
        let mut rig = Rig::quiet(Device::PalmV);
        rig.set(&[(R::DRAMC, dramc)]);
        assert_eq!(rig.step(Clocks::NEVER) == Event::Stepped, answers);
    }
}

#[test]
fn refresh_follows_its_registers() {
    for (setting, clocks, period) in [
        ((R::DRAMMC, 0x2F00), 4.0, 253),
        ((R::DRAMMC, 0x2F02), 4.0, 3 * 506),
        ((R::DRAMC, 0x8F67), 4.0, 64),
        ((R::DRAMC, 0xC777), 0.0, 1),
        ((R::PLLFSR, 0x012B), 4.0, 618),
    ] {
        let mut rig = busy(Config::default());
        rig.set(&[setting]);
        assert_share(spin(&mut rig, SPAN).refresh, clocks, period);
    }
}

#[test]
fn lcd_dma_follows_its_registers() {
    const STATIC_RAM: (R, u32) = (R::CSD, 0x309D);
    const HALF_SYSTEM_CLOCK: (R, u32) = (R::PLLCR, 0x2090);
    for (settings, clocks, period) in [
        (&[(R::LCKCON, 0x06)][..], 0.0, 1),
        (&[(R::LPXCD, 2)], 51.0, 1260),
        (&[(R::LRRA, 0)], 51.0, 166),
        (&[(R::LPICF, 0x09)], 102.0, 420),
        (&[(R::LPICF, 0x0A)], 204.0, 420),
        (&[(R::DRAMC, 0x8367)], 56.0, 420),
        (&[(R::DRAMC, 0x8747)], 46.0, 420),
        (&[(R::LCKCON, 0xC6)], 61.0, 420),
        (&[HALF_SYSTEM_CLOCK], 51.0, 210),
        (&[STATIC_RAM], 91.0, 420),
        (&[STATIC_RAM, HALF_SYSTEM_CLOCK], 56.0, 210),
    ] {
        let mut rig = busy(Config::default());
        rig.set(settings);
        assert_share(spin(&mut rig, SPAN).lcd_dma, clocks, period);
    }
}

#[test]
fn a_configuration_overrides_the_displays_registers() {
    for (bits, line, clocks) in
        [(Some(1), None, 17.0), (Some(2), None, 102.0), (None, Some(30), 10.0)]
    {
        let mut config = Config::new(Device::PalmIIIx);
        (config.lcd_bits_per_pixel, config.lcd_line_clocks) = (bits, line);
        assert_share(spin(&mut busy(config), SPAN).lcd_dma, clocks, 420);
    }
}

#[test]
fn a_display_that_wants_the_whole_bus_leaves_the_cpu_some() {
    let mut rig = busy(Config::default());
    rig.set(&[(R::LPICF, 0x0A), (R::LRRA, 0), (R::DRAMC, 0x8F67), (R::DRAMMC, 0x2F00)]);
    assert_share(spin(&mut rig, SPAN).lcd_dma, 3.0, 4);
}

#[test]
fn code_in_flash_pays_for_the_display_but_not_for_refresh() {
    let mut rig = Rig::at_reset(Config::default(), &[0x4E, 0xD0]);
    rig.apply_firmware_settings();
    rig.cpu_mut().registers.set_a(0, FLASH_BASE.0);
    rig.cpu_mut().registers.set_sr(0x2700);
    rig.cpu_mut().jump(FLASH_BASE);
    let spent = spin(&mut rig, SPAN);
    assert_eq!(spent.refresh, Clocks(0));
    assert_share(spent.lcd_dma, 51.0, 420);
}

#[test]
fn a_charged_call_collides_as_its_instructions_would() {
    let mut rig = busy(Config::default());
    let executed = spin(&mut rig, SPAN);
    let (before, clocks) = (rig.breakdown(), executed.execution.0);
    rig.charge_call(Cost { clocks, rom_cycles: 0, ram_cycles: clocks / 4 });
    rig.step(Clocks::NEVER);
    let charged = rig.breakdown() - before;
    assert_share(charged.lcd_dma, executed.lcd_dma.0 as f64, SPAN as u32);
    assert_share(charged.refresh, executed.refresh.0 as f64, SPAN as u32);
}

#[test]
fn a_charged_call_costs_the_same_in_any_pieces() {
    let spans = [1 << 40, 997, 1].map(|piece| {
        let mut rig = Rig::running(Config::default());
        rig.charge_call(Cost { clocks: 300_000, rom_cycles: 40_000, ram_cycles: 20_000 });
        loop {
            let deadline = rig.now() + Clocks(piece);
            match rig.step(deadline) {
                Event::Stepped => return rig.breakdown(),
                Event::Interrupt(_) => _ = rig.dismiss_interrupts(),
                _ => {}
            }
        }
    });
    assert_eq!([spans[0]; 3], spans);
}

#[test]
fn burst_mode_gates_a_charged_call_too() {
    let mut rig = Rig::quiet(Device::Ideal);
    rig.set(&[(R::PCTLR, 0x83)]);
    rig.charge_call(Cost { clocks: SPAN, rom_cycles: 0, ram_cycles: 0 });
    rig.step(Clocks::NEVER);
    let (idle, burst_cycle) = (rig.breakdown().idle.0, 31 * CRYSTAL);
    assert!(idle.abs_diff(SPAN * 28 / 3) < burst_cycle, "{idle}");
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
    assert_eq!((rig.breakdown().os_calls, ticks), (Clocks(1_001_200), 6));
}

#[test]
fn only_real_devices_pay_for_interrupts() {
    for (device, clocks) in [(Device::PalmV, 130), (Device::OneWait, 0), (Device::Ideal, 0)] {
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
