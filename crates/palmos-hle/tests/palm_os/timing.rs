//! What calls and interrupts cost. The expected clocks were counted under Palm OS 3.3.

use emu_core::{Address, Backplane, Clocks, Registers};
use mc68ez328::Device;
use palmos_hle::{Event, Observer, Settings, System, Trap};

use crate::guest::{Guest, SYSTEM_CALL, bytes, settings, trap};

const FOREVER: u16 = 0x60FE;

/// The share of `seconds` of a busy program that interrupts take, in percent.
fn interrupt_load(guest: &mut Guest, seconds: u64) -> f64 {
    let clocks = seconds * u64::from(guest.system.machine().clock().0);
    let before = guest.system.breakdown();
    // STOP, in a loop: the interrupts are the same, and the host has less to do.
    guest.system.write(guest.code, &bytes(&[0x4E72, 0x2000, 0x60FA])).unwrap();
    assert_eq!(guest.system.run(guest.system.now() + Clocks(clocks)), Ok(Event::Deadline));
    100.0 * (guest.system.breakdown() - before).interrupts.0 as f64 / clocks as f64
}

fn without_waits(change: impl FnOnce(&mut Settings)) -> Guest {
    let mut settings = settings(Device::PalmV);
    (settings.machine.ram_wait_states, settings.machine.rom_wait_states) = (Some(0), Some(0));
    change(&mut settings);
    Guest::new(System::new(settings).unwrap())
}

#[test]
fn wait_states_apply_to_calls() {
    let clocks = |device| call!(Guest::on(device), TimGetTicks()).clocks;
    let devices = [Device::PalmV, Device::PalmIIIc, Device::OneWait, Device::Ideal];
    assert_eq!(devices.map(clocks), [284 + 32 + 2 * 33, 284 + 32 + 2 * 33, 284 + 65, 284]);
}

#[test]
fn block_routines_cost_by_length_and_alignment() {
    let mut guest = Guest::on(Device::Ideal);
    let (low, high, n) = (guest.buffer(1100), guest.buffer(1100), 1024_u32);
    assert_eq!(call!(guest, MemMove(low, high, n)).clocks, 562 + 15 * 1024);
    assert_eq!(call!(guest, MemMove(high, low, n)).clocks, 584 + 16 * 1024);
    assert_eq!(call!(guest, MemMove(low, high + 1, n)).clocks, 546 + 30 * 1024);
    assert_eq!(call!(guest, MemMove(low, high, 0)).clocks, 438);
    assert_eq!(call!(guest, MemCmp(low, high, n)).clocks, 432 + 82 * 1024);
    assert_eq!(call!(guest, MemSet(low, n, 1_u8)).clocks, 1002 + 6848);
    assert_eq!(call!(guest, MemSet(low, 8, 1_u8)).clocks, 904);
    assert_eq!(call!(guest, StrLen(guest.text("12345"))).clocks, 298 + 22 * 5);
}

#[test]
fn the_tick_takes_its_share() {
    let load = interrupt_load(&mut without_waits(|_| {}), 130);
    assert!((load - 0.785).abs() < 0.005, "{load}");
    for device in [Device::OneWait, Device::Ideal] {
        assert_eq!(interrupt_load(&mut Guest::on(device), 1), 0.0);
    }
}

#[test]
fn auto_off_slows_a_program_once_its_time_has_passed() {
    let mut guest = without_waits(|settings| {
        (settings.auto_off_seconds, settings.seconds_since_input) = (120, 101);
    });
    let mut woken = guest.clone();
    assert!(interrupt_load(&mut guest, 20) < 0.8);
    let load = interrupt_load(&mut guest, 20);
    assert!((load - 5.76).abs() < 0.02, "{load}");
    call!(woken, EvtResetAutoOffTimer());
    assert!(interrupt_load(&mut woken, 100) < 0.8);
}

#[test]
fn ticks_come_a_hundred_times_a_second() {
    for &device in Device::ALL {
        let mut guest = Guest::on(device);
        guest.system.restart_phase();
        let (start, first) = (guest.system.now(), call!(guest, TimGetTicks()).long);
        call!(guest, SysTaskDelay(250));
        assert_eq!(call!(guest, TimGetTicks()).long - first, 250);
        assert_eq!(
            ((guest.system.now() - start).0 as f64 * 1e3 / f64::from(device.clock().0)).round(),
            2500.0
        );
        let breakdown = guest.system.breakdown();
        assert!(breakdown.idle.0 > (breakdown.total() - start).0 / 100 * 97);
        assert_eq!(breakdown.total(), guest.system.now());
    }
}

#[test]
fn counts_do_not_depend_on_what_ran_before() {
    let spans = [1, 77].map(|delay| {
        let mut guest = Guest::on(Device::PalmV);
        call!(guest, SysTaskDelay(delay));
        guest.system.restart_phase();
        let before = guest.system.breakdown();
        guest.execute(&[0x70FF, 0x51C8, 0xFFFE]).unwrap(); // moveq #-1,d0; dbf d0,*
        guest.system.breakdown() - before
    });
    assert_eq!(spans[0], spans[1]);
    assert!(spans[0].interrupts > Clocks(0));
}

#[test]
fn estimates_are_named() {
    let mut guest = Guest::on(Device::PalmV);
    guest.system.restart_phase();
    call!(guest, TimGetTicks());
    assert!(guest.system.estimated_costs().is_empty());
    call!(guest, HostControl(0x0101_u16));
    assert_eq!(guest.system.estimated_costs(), ["HostControl"]);
}

#[derive(Default)]
struct Tally {
    instructions: u64,
    os_calls: Clocks,
    interrupts: Clocks,
}

impl emu_core::Observer for Tally {
    fn instruction(&mut self, _: Address, _: &Registers, _: &Backplane) {
        self.instructions += 1;
    }
}

impl Observer for Tally {
    fn os_call(&mut self, _: Address, trap: Trap, clocks: Clocks) {
        assert_eq!(trap.to_string(), "SysRandom");
        self.os_calls += clocks;
    }

    fn interrupt(&mut self, clocks: Clocks) {
        self.interrupts += clocks;
    }
}

#[test]
fn observing_and_stepping_change_no_count() {
    let mut guest = Guest::on(Device::PalmV);
    // move.w #999,d7; 1: trap; dbf d7,1b
    let code = [0x3E3C, 999, SYSTEM_CALL, trap("SysRandom"), 0x51CF, 0xFFFA, FOREVER];
    guest.system.write(guest.code, &bytes(&code)).unwrap();
    let (before, instructions) = (guest.system.breakdown(), guest.system.instructions());
    let deadline = guest.system.now() + Clocks(1_500_000);
    let [mut free, mut observed, mut stepped] = [(); 3].map(|()| guest.system.clone());

    let mut tally = Tally::default();
    assert_eq!(free.run(deadline), Ok(Event::Deadline));
    assert_eq!(observed.run_observed(deadline, &mut tally), Ok(Event::Deadline));
    let steps = std::iter::repeat_with(|| stepped.step(deadline).unwrap());
    assert_eq!(
        steps.take_while(|&event| event == Event::Stepped).count() as u64,
        tally.instructions
    );
    assert_eq!([observed.breakdown(), stepped.breakdown()], [free.breakdown(); 2]);
    let span = free.breakdown() - before;
    assert_eq!((tally.os_calls, tally.interrupts), (span.os_calls, span.interrupts));
    assert_eq!(tally.instructions, free.instructions() - instructions);
}
