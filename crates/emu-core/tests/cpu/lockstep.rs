//! The interpreter against the `m68k` crate, an independent 68000.

use std::cell::Cell;

use emu_core::{Address, Exception, Stop, disassemble};
use m68k::{AddressBus, CpuCore, CpuType, StepResult};
use proptest::prelude::*;

use crate::machine::{CODE, Machine, machine, put};
use crate::program::{Program, recover};
use crate::random_code::{check, program};

/// Our RAM as it was before an instruction, and what the peer writes over it.
struct Overlay<'a> {
    before: &'a [u8],
    written: Vec<(u32, u8)>,
}

impl AddressBus for Overlay<'_> {
    fn read_byte(&mut self, address: u32) -> u8 {
        self.before.get(address as usize).copied().unwrap_or(0)
    }

    fn read_word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes([0, 1].map(|byte| self.read_byte(address + byte)))
    }

    fn read_long(&mut self, address: u32) -> u32 {
        u32::from_be_bytes([0, 1, 2, 3].map(|byte| self.read_byte(address + byte)))
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        self.written.push((address, value));
    }

    fn write_word(&mut self, address: u32, value: u16) {
        self.written.extend((address..).zip(value.to_be_bytes()));
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.written.extend((address..).zip(value.to_be_bytes()));
    }
}

/// The peer after the instruction that `cpu` is about to execute, and what it wrote.
fn peer_step(cpu: &Machine) -> (CpuCore, StepResult, Vec<(u32, u8)>) {
    let mut peer = CpuCore::new();
    peer.set_cpu_type(CpuType::M68000);
    peer.set_sr(cpu.registers.sr());
    peer.set_usp(cpu.registers.stack_pointers().0.0);
    (0..8).for_each(|n| peer.set_d(n, cpu.registers.d(n)));
    (0..8).for_each(|n| peer.set_a(n, cpu.registers.a(n)));
    let mut bus = Overlay { before: cpu.backplane.ram.bytes(), written: Vec::new() };
    peer.jump(cpu.registers.pc().0);
    peer.full_prefetch(&mut bus);
    let result = peer.step(&mut bus);
    (peer, result, bus.written)
}

/// Compares the first 150 instructions, and returns how many of them ran to their end.
fn run_in_lockstep(program: &Program) -> Result<u32, TestCaseError> {
    let (mut cpu, mut compared) = (program.load(), 0);
    for _ in 0..150 {
        let (pc, start) = (cpu.registers.pc(), cpu.backplane.timeline.now());
        let Ok(code) = cpu.backplane.ram.read(pc, 10) else { break };
        let listing = disassemble(pc, code);
        let is_fresh = [0, 2].map(|at| cpu.peek(pc + at).unwrap()) == cpu.registers.prefetch();
        let (peer, result, written) = peer_step(&cpu);
        // The peer has no address errors, and only 24 address lines.
        if matches!(cpu.step(), Stop::Exception(_)) || !is_fresh {
            recover(&mut cpu);
            continue;
        }
        // Here the peer differs from the chip, as the single-step cases record it.
        let ignored_flags = match &*listing.mnemonic() {
            "abcd" | "sbcd" | "nbcd" => continue,
            "divu" | "divs" if cpu.registers.sr() & 2 != 0 => 0x0D,
            "chk" => 0x0F,
            _ => 0,
        };
        let ours = &cpu.registers;
        for n in 0..8 {
            prop_assert_eq!((ours.d(n), ours.a(n)), (peer.d(n), peer.a(n)), "{}", listing);
        }
        prop_assert_eq!(ours.sr() | ignored_flags, peer.get_sr() | ignored_flags, "{}", listing);
        prop_assert_eq!(ours.pc().0, peer.pc, "{}", listing);
        for (address, byte) in written {
            prop_assert_eq!(cpu.backplane.ram.bytes()[address as usize], byte, "{}", listing);
        }
        let clocks = (cpu.backplane.timeline.now() - start).0 as i32;
        prop_assert!(
            matches!(result, StepResult::Ok { cycles } if cycles == clocks),
            "{listing}: {clocks} {result:?}"
        );
        compared += 1;
    }
    Ok(compared)
}

#[test]
fn random_programs_keep_in_step() {
    let compared = Cell::new(0);
    check(400, program(), |program| {
        compared.set(compared.get() + run_in_lockstep(&program)?);
        Ok(())
    });
    println!("{} instructions ran to their end", compared.get());
    assert!(compared.get() > 40_000);
}

#[test]
fn all_65536_opcodes_agree_on_legality() {
    let mut cpu = machine(&[]);
    let registers = cpu.registers.clone();
    let (mut legal, mut disputed) = (0, Vec::new());
    for opcode in 0..=u16::MAX {
        cpu.registers = registers.clone();
        put(&mut cpu, CODE, &[opcode, 0, 0, 0, 0]);
        cpu.jump(Address(CODE));
        let listed =
            disassemble(Address(CODE), &cpu.backplane.ram.bytes()[CODE as usize..]).is_legal();
        let peer_runs = !matches!(
            peer_step(&cpu).1,
            StepResult::IllegalInstruction { .. }
                | StepResult::Breakpoint { .. }
                | StepResult::AlineTrap { .. }
                | StepResult::FlineTrap { .. }
        );
        let runs = !matches!(
            cpu.step(),
            Stop::Exception(Exception::IllegalInstruction | Exception::LineA | Exception::LineF)
        );
        assert_eq!(listed, runs, "{opcode:04X}");
        legal += u32::from(runs);
        disputed.extend((runs != peer_runs).then_some(opcode));
    }
    assert_eq!(legal, 45_815);
    assert!(disputed.is_empty(), "{} {disputed:04X?}", disputed.len());
}
