//! What the single-step cases do not hold: bus errors, interrupts, trace, STOP and reset.

use emu_core::{Address, Clocks, Exception, Stop};

use crate::machine::{CODE, Machine, NOP, STACK, TRAP_0, bytes, handler, machine, put, step};

fn assert_stack(cpu: &Machine, words: &[u16]) {
    assert_eq!(cpu.registers.sp(), Address(STACK - 2 * words.len() as u32));
    assert_eq!(cpu.backplane.ram.read(cpu.registers.sp(), 2 * words.len()).unwrap(), bytes(words));
}

#[test]
fn a_bus_error_stacks_all_32_address_bits() {
    let mut cpu = machine(&[0x3010]);
    cpu.registers.set_a(0, 0x0100_2000);
    assert_eq!(step(&mut cpu).0, Some(2));
    let read_of_supervisor_data = 0x3000 | 0x10 | 5;
    assert_stack(&cpu, &[read_of_supervisor_data, 0x0100, 0x2000, 0x3010, 0x2700, 0, 0x1002]);
}

#[test]
fn a_fault_while_stacking_a_fault_halts() {
    let mut cpu = machine(&[0x4AFC]);
    cpu.registers.set_a(7, STACK + 1);
    assert!(cpu.take(Exception::IllegalInstruction).is_err());
}

#[test]
fn an_interrupt_takes_44_clocks_and_raises_the_mask() {
    let mut cpu = machine(&[NOP]);
    cpu.registers.set_sr(0x0004);
    cpu.take(Exception::Interrupt(6)).unwrap();
    assert_eq!(cpu.backplane.timeline.now(), Clocks(44));
    assert_eq!((cpu.registers.pc(), cpu.registers.sr()), (handler(30), 0x2604));
    assert_stack(&cpu, &[0x0004, 0, CODE as u16]);
    assert_eq!(step(&mut cpu), (None, 20));
    assert_eq!((cpu.registers.pc(), cpu.registers.sr()), (Address(CODE), 0x0004));
}

#[test]
fn stop_waits_for_an_interrupt() {
    let mut cpu = machine(&[0x4E72, 0x2000, NOP]);
    assert_eq!(cpu.run(Clocks::NEVER), Stop::Stopped);
    assert_eq!(cpu.run(Clocks::NEVER), Stop::Stopped);
    assert_eq!(cpu.backplane.timeline.now(), Clocks(4));
    cpu.take(Exception::Interrupt(1)).unwrap();
    assert!(!cpu.is_stopped());
    assert_stack(&cpu, &[0x2000, 0, CODE as u16 + 4]);
}

#[test]
fn supervisor_instructions_trap_in_user_mode() {
    for opcode in [0x4E70, 0x4E72, 0x4E73, 0x4E60, 0x46C0, 0x007C] {
        let mut cpu = machine(&[opcode]);
        cpu.registers.set_sr(0);
        assert_eq!(step(&mut cpu), (Some(8), 34));
        assert_stack(&cpu, &[0, 0, CODE as u16]);
    }
}

#[test]
fn trace_follows_an_instruction_and_a_trap() {
    let mut cpu = machine(&[NOP, TRAP_0]);
    cpu.registers.set_sr(0xA700);
    assert_eq!(step(&mut cpu), (Some(9), 4 + 34));
    assert_stack(&cpu, &[0xA700, 0, CODE as u16 + 2]);
    step(&mut cpu);
    assert_eq!(step(&mut cpu), (Some(32), 34));
    assert_eq!(cpu.run(Clocks::NEVER), Stop::Exception(Exception::Trace));
}

#[test]
fn reset_loads_the_first_two_vectors() {
    let mut cpu = machine(&[NOP]);
    put(&mut cpu, 0, &[0, 0x800, 0, 0x2000]);
    cpu.reset().unwrap();
    assert_eq!((cpu.registers.sp(), cpu.registers.pc()), (Address(0x800), Address(0x2000)));
    assert_eq!(cpu.backplane.timeline.now(), Clocks(40));
}

#[test]
fn a_run_stops_when_the_stack_passes_its_limit() {
    let mut cpu = machine(&[0x61FE]);
    cpu.watch_stack(Address(STACK - 100));
    assert_eq!(cpu.run(Clocks::NEVER), Stop::StackLimit);
    assert_eq!(cpu.lowest_sp(), Address(STACK - 104));
}
