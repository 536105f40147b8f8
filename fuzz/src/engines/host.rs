//! Loads a program, and keeps it going when it faults.

use std::sync::Arc;

use emu_core::{Address, Bus, Cpu, disassemble};

use super::board::RAM_SIZE;
use super::instruction::{CODE, CODE_END, DATA, ROM, ROM_SIZE, STACK};
use crate::fixtures::big_endian;
use crate::input::noise;

const HANDLER: u32 = 0x0800;

/// The vectors, the code and the data. Every exception leads to `handler`.
pub(super) fn image(code: &[u16], handler: &[u16]) -> Arc<[u8]> {
    let mut image = vec![0; ROM_SIZE as usize];
    let parts = [
        (0, HANDLER.to_be_bytes().repeat(256)),
        (HANDLER, big_endian(handler)),
        (CODE, big_endian(code)),
        (DATA - 0x200, noise(1, 0x800).concat()),
    ];
    for (address, bytes) in parts {
        image[address as usize..][..bytes.len()].copy_from_slice(&bytes);
    }
    image.into()
}

/// Copies the ROM's image into RAM, and starts one of the two.
pub(super) fn start<B: Bus>(cpu: &mut Cpu<B>, image: &[u8], is_in_rom: bool) {
    cpu.backplane.ram.write(Address(0), image).unwrap();
    (0..7).for_each(|number| cpu.registers.set_a(number, DATA));
    cpu.registers.set_stack_pointers(Address(STACK), Address(STACK));
    cpu.jump(Address(if is_in_rom { ROM + CODE } else { CODE }));
}

fn base_of(address: Address) -> u32 {
    if (ROM..ROM + ROM_SIZE).contains(&address.0) { ROM } else { 0 }
}

pub(super) fn is_code(address: Address) -> bool {
    (HANDLER..CODE_END).contains(&(address.0 - base_of(address)))
}

/// After an exception at `address`: skips the instruction, and points stray registers at the data.
pub(super) fn recover<B: Bus>(cpu: &mut Cpu<B>, address: Address, stack: u32) {
    let code = cpu.backplane.ram.read(address - base_of(address), 10).ok();
    let next = code.map(|code| address + disassemble(address, code).length());
    // Beyond the program's end there are zeros.
    let next = next.filter(|&next| is_code(next) && next.0 % 2 == 0 && cpu.peek(next) != Some(0));
    cpu.registers.set_sr(0x2000 | cpu.registers.sr() & 0x071F);
    for number in 0..7 {
        let pointer = cpu.registers.a(number);
        if pointer % 2 == 1 || pointer >= RAM_SIZE {
            cpu.registers.set_a(number, DATA | pointer & 0xFE);
        }
    }
    cpu.registers.set_a(7, if stack.abs_diff(STACK) < 0x400 { stack & !1 } else { STACK });
    cpu.jump(next.unwrap_or(Address(base_of(address) + CODE)));
}
