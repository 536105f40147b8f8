//! Translated code when its assumptions fail.

use emu_core::{Address, Clocks, Engine, Exception, RamWindow, Stop};

use crate::machine::{CODE, DATA, NOP, RAM_SIZE, RTS, STACK, TRAP_0, machine, put, window};
use crate::twins::Twins;

/// `addq.l #1,d0` for ever.
const COUNT_UP: [u16; 2] = [0x5280, 0x60FC];

/// Runs to a stop on both engines, and checks that translated code took part.
fn run_hot(twins: &mut Twins) -> Stop {
    let before = twins.translated.translated_instructions();
    let stop = twins.run(1_000_000);
    twins.compare_memory();
    assert!(twins.translated.translated_instructions() > before);
    stop
}

#[test]
fn the_host_may_replace_code() {
    let mut twins = Twins::new(machine(&COUNT_UP), "reload");
    for step in 1..8 {
        twins.both(|cpu| put(cpu, CODE, &[0x5080 | step << 9]));
        run_hot(&mut twins);
    }
}

#[test]
fn the_host_may_replace_all_of_ram() {
    let mut twins = Twins::new(machine(&COUNT_UP), "new RAM");
    run_hot(&mut twins);
    twins.both(|cpu| cpu.backplane.ram = machine(&[0x5480, 0x60FC]).backplane.ram);
    run_hot(&mut twins);
}

#[test]
fn a_hot_loop_may_write_over_itself() {
    // move.w d1,(a0)+ fills memory with NOPs up to and through the loop.
    for distance in [0, 2, 100] {
        let mut cpu = machine(&[0x30C1, 0x5280, 0x60FA, NOP, TRAP_0]);
        cpu.registers.set_a(0, CODE - 0x600 - distance);
        cpu.registers.set_d(1, NOP.into());
        run_hot(&mut Twins::new(cpu, "overwrite"));
    }
}

#[test]
fn a_write_to_the_next_instruction_misses_the_queue() {
    // Each pass flips the ADDQ after the EOR between #1 and #3, too late for that pass.
    let mut cpu = machine(&[0x3E3C, 200, 0x51CF, 0xFFFE, 0xB350, 0x5280, 0x60F2]);
    cpu.registers.set_a(0, CODE + 10);
    cpu.registers.set_d(1, 0x0400);
    run_hot(&mut Twins::new(cpu, "stale queue"));
}

#[test]
fn a_call_may_push_over_its_target() {
    // jsr (a0), with A7 creeping down toward the subroutine.
    let mut cpu = machine(&[0x4E90, 0x558F, 0x60FA]);
    put(&mut cpu, STACK - 400, &[RTS]);
    cpu.registers.set_a(0, STACK - 400);
    run_hot(&mut Twins::new(cpu, "push over target"));
}

#[test]
fn a_fault_in_mid_block_leaves_exact_state() {
    // add.l (a0)+,d0; move.l d0,(a1)+ run into the end of what may be read or written.
    for (source, destination) in [(RAM_SIZE - 0x1002, DATA), (DATA, RAM_SIZE - 0x2002)] {
        let mut cpu = machine(&[0x5281, 0xD098, 0x22C0, 0x60F8]);
        cpu.backplane.ram.set_window(RamWindow { writable: RAM_SIZE - 0x1000, ..window(3) });
        cpu.registers.set_a(0, source);
        cpu.registers.set_a(1, destination);
        let stop = run_hot(&mut Twins::new(cpu, "fault"));
        assert!(matches!(stop, Stop::Exception(Exception::BusError(_))));
    }
}

#[test]
fn the_stack_limit_holds_in_a_hot_loop() {
    // A delay loop, then one push.
    let mut cpu = machine(&[0x7E20, 0x51CF, 0xFFFE, 0x2F00, 0x60F6]);
    cpu.watch_stack(Address(STACK - 1000));
    assert_eq!(run_hot(&mut Twins::new(cpu, "stack")), Stop::StackLimit);
}

#[test]
fn the_stack_limit_holds_when_a7_climbs_past_the_top() {
    // lea $3000(a7),a7 wraps round to below the limit after 6.3 million clocks.
    let mut cpu = machine(&[0x4FEF, 0x3000, 0x60FA]);
    cpu.watch_stack(Address(STACK));
    let mut twins = Twins::new(cpu, "wrap");
    assert_eq!(twins.run(7_000_000), Stop::StackLimit);
    assert!(twins.translated.translated_instructions() > 0);
}

#[test]
fn auto_translates_long_runs_only() {
    let mut cpu = machine(&COUNT_UP);
    cpu.set_engine(Engine::Auto);
    cpu.run(Clocks(1_800_000));
    assert_eq!(cpu.translated_instructions(), 0);
    assert_eq!(cpu.run(Clocks(180_000_000)), Stop::Paused);
    assert!(cpu.translated_instructions() > 10_000_000);
    assert_eq!(
        (cpu.registers.d(0), cpu.backplane.timeline.now()),
        (10_000_000, Clocks(180_000_000))
    );
}
