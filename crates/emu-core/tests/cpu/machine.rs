//! A small machine for tests: RAM, and bus errors everywhere else.

use emu_core::{Address, Backplane, Bus, BusCycle, BusError, Clocks, Cpu, Engine};
use emu_core::{Ram, RamWindow, Stop, Width};

pub(crate) const RAM_SIZE: u32 = 0x4_0000;
pub(crate) const CODE: u32 = 0x1000;
pub(crate) const DATA: u32 = 0x2_0000;
pub(crate) const STACK: u32 = 0x3_4000;
pub(crate) const ROM: u32 = 0x10_0000;
/// Each vector leads to its own RTE from here on.
pub(crate) const HANDLERS: u32 = 0x400;

pub(crate) const NOP: u16 = 0x4E71;
pub(crate) const RTS: u16 = 0x4E75;
pub(crate) const TRAP_0: u16 = 0x4E40;

/// Reads of RAM outside the window take one wait state. Writes there fault, as if protected.
#[derive(Clone)]
pub(crate) struct Board;

impl Bus for Board {
    fn read(&mut self, cycle: BusCycle, backplane: &mut Backplane) -> Result<u16, BusError> {
        backplane.timeline.wait(Clocks(1));
        let length = if cycle.width == Width::Byte { 1 } else { 2 };
        let bytes = backplane.ram.read(cycle.address, length).map_err(|_| BusError)?;
        Ok(bytes.iter().fold(0, |word, &byte| word << 8 | u16::from(byte)))
    }

    fn write(&mut self, _: BusCycle, _: u16, _: &mut Backplane) -> Result<(), BusError> {
        Err(BusError)
    }

    fn peek(&self, address: Address, backplane: &Backplane) -> Option<u16> {
        backplane.ram.read(address, 2).ok().map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]))
    }
}

pub(crate) type Machine = Cpu<Board>;

pub(crate) fn window(wait_states: u8) -> RamWindow {
    RamWindow { readable: RAM_SIZE, writable: RAM_SIZE, wait_states }
}

pub(crate) fn bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

pub(crate) fn put(cpu: &mut Machine, address: u32, words: &[u16]) {
    cpu.backplane.ram.write(Address(address), &bytes(words)).unwrap();
}

pub(crate) fn handler(vector: u8) -> Address {
    Address(HANDLERS + 2 * u32::from(vector))
}

/// An interpreting machine about to run `code`.
pub(crate) fn machine(code: &[u16]) -> Machine {
    let mut cpu = Cpu::new(Board, Ram::new(RAM_SIZE));
    cpu.set_engine(Engine::Interpreter);
    cpu.backplane.ram.set_window(window(0));
    for vector in 2..64 {
        put(&mut cpu, 4 * u32::from(vector), &[0, handler(vector).0 as u16]);
        put(&mut cpu, handler(vector).0, &[0x4E73]);
    }
    put(&mut cpu, CODE, code);
    cpu.registers.set_a(7, STACK);
    cpu.jump(Address(CODE));
    cpu
}

/// Executes one instruction and any exception that it raises; returns the vector and the clocks.
pub(crate) fn step(cpu: &mut Machine) -> (Option<u8>, u64) {
    let start = cpu.backplane.timeline.now();
    let vector = match cpu.step() {
        Stop::Exception(exception) => cpu.take(exception).ok().map(|()| exception.vector()),
        _ => None,
    };
    (vector, (cpu.backplane.timeline.now() - start).0)
}
