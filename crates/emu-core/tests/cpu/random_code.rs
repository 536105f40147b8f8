//! Seeded random programs: any legal opcode, arranged so that most accesses land in RAM.

use emu_core::{Address, Flow, disassemble};
use fastrand::Rng;

use crate::machine::{CODE, DATA, Machine, RTS, STACK, bytes, machine};

/// Holds values for D0 to A6, which each pass of the loop loads.
const SEEDS: u16 = 0x800;
const SUBROUTINE_SPACING: usize = 0x200;

/// Values at the edges of each size find most flag errors.
fn value(rng: &mut Rng) -> u32 {
    let edge = [0, 0x80, 0x100, 0x8000, 0x1_0000, 0x8000_0000u32][rng.usize(..6)];
    match rng.u8(..4) {
        0 => edge.wrapping_sub(rng.u32(..2)),
        1 => 2 * rng.u32(..40),
        _ => rng.u32(..),
    }
}

fn extension(rng: &mut Rng) -> u16 {
    match rng.u8(..8) {
        0 => rng.u16(..),
        1 | 2 => rng.u16(..8) << 12 | rng.u16(..0x1000) & !1,
        3 => (2 * rng.u16(..20)).wrapping_neg(),
        _ => 2 * rng.u16(..20),
    }
}

/// One instruction that goes on to the next, sometimes after one that tames its index.
fn plain(rng: &mut Rng) -> Vec<u16> {
    loop {
        let mut words = vec![rng.u16(..)];
        // Lines 0 and 4 hold many small families, and registers are the commonest operands.
        words[0] &= [0xFFFF, 0xFFFF, 0x4FFF, 0xFFC7][rng.usize(..4)];
        words.extend((0..4).map(|_| extension(rng)));
        let listing = disassemble(Address(CODE), &bytes(&words));
        let text = listing.to_string();
        let wrecks = text.ends_with(",sr") || ["stop", "reset"].contains(&&*listing.mnemonic());
        let moves_pointer = text.ends_with("sp") || text[..text.len() - 1].ends_with(",a");
        if listing.flow() != Flow::Next || wrecks || (moves_pointer && rng.u8(..8) != 0) {
            continue;
        }
        words.truncate(listing.length() as usize / 2);
        let indexes = (0..8).filter(|n| text.contains(&format!(",d{n}.")) && rng.u8(..16) != 0);
        let masks: Vec<u16> = indexes.flat_map(|n| [0x0280 | n, 0, 0x3FE]).collect();
        return [masks, words].concat();
    }
}

/// Instructions, branches over them, counted loops, stack frames, and calls of the first `callees`.
fn sequence(rng: &mut Rng, items: usize, callees: u16) -> Vec<u16> {
    let mut code = Vec::new();
    for _ in 0..items {
        let kind = rng.u8(..24);
        let mut inner = || sequence(&mut rng.fork(), items / 4, callees);
        let (body, condition) = (if kind < 5 { inner() } else { vec![] }, rng.u16(2..16) << 8);
        let skip = 2 * body.len() as u16 + 2;
        let callee =
            CODE as u16 + 0x2000 + SUBROUTINE_SPACING as u16 * 2 * rng.u16(..callees.max(1));
        code.extend(match kind {
            0..=2 => [vec![0x6000 | condition, skip], body].concat(),
            3 => {
                let condition = if rng.bool() { 0x100 } else { condition };
                [vec![0x7E03], body, vec![0x50CF | condition, skip.wrapping_neg()]].concat()
            }
            4 => [vec![0x4E56, 0xFFF0], body, vec![0x4E5E]].concat(),
            5 if callees > 0 => vec![0x4EB8, callee],
            6 if callees > 0 => vec![0x2F3C, 0, callee, 0x2A5F, 0x4E95, 0x2A4C],
            7 => vec![0x7000 | rng.u16(..8) << 9 | rng.u16(..0x100)],
            8 => vec![0x41E8 | rng.u16(..6) << 9 | rng.u16(..6), extension(rng) & !1],
            _ => plain(rng),
        });
    }
    code
}

/// A machine in an endless loop of random code, on random data.
pub(crate) fn random_machine(rng: &mut Rng) -> Machine {
    let kept_registers = rng.u16(..0x100);
    let mut code = vec![0x4CF8, 0x7FFF & !kept_registers, SEEDS];
    code.extend([0x4FF9, (STACK >> 16) as u16, STACK as u16]);
    let items = rng.usize(4..40);
    code.extend(sequence(rng, items, 2));
    code.extend([0x4EF8, CODE as u16]);
    for number in 0..2 {
        code.resize(0x1000 + SUBROUTINE_SPACING * number, 0);
        code.extend(sequence(rng, 4, number as u16));
        code.push(RTS);
    }
    let mut cpu = machine(&code);
    let mut seeds = Vec::new();
    for number in 0..8 {
        cpu.registers.set_d(number, value(rng));
        seeds.extend((kept_registers >> number & 1 == 0).then(|| value(rng)));
    }
    seeds.extend((0..7).map(|_| DATA + 2 * rng.u32(..0x40)));
    let seeds: Vec<u8> = seeds.into_iter().flat_map(u32::to_be_bytes).collect();
    cpu.backplane.ram.write(Address(SEEDS.into()), &seeds).unwrap();
    let data: Vec<u8> = (0..0x400).flat_map(|_| value(rng).to_be_bytes()).collect();
    cpu.backplane.ram.write(Address(DATA - 0x400), &data).unwrap();
    cpu
}

/// After an exception: skips the instruction, and points the address registers back into RAM.
pub(crate) fn recover(cpu: &mut Machine) {
    let at = cpu.instruction_address();
    let next = cpu.backplane.ram.read(at, 10).map(|code| at + disassemble(at, code).length());
    cpu.jump(
        next.ok().filter(|next| (CODE..CODE + 0x3000).contains(&next.0)).unwrap_or(Address(CODE)),
    );
    (0..7).for_each(|n| cpu.registers.set_a(n, DATA | cpu.registers.a(n) & 0xFE));
    cpu.registers.set_sr(0x2000 | cpu.registers.sr() & 0x1F);
    if cpu.registers.a(7).abs_diff(STACK) & !0xFE != 0 {
        cpu.registers.set_a(7, STACK);
    }
}
