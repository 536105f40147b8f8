//! A CPU with a little RAM and nothing else.

use bench_taint::{Rules, Tracker, Watch};
use emu_core::{Address, Backplane, Bus, BusCycle, BusError, Clocks, Cpu, Ram, RamWindow, Stop};

pub(crate) const RAM_SIZE: u32 = 0x4000;
pub(crate) const CODE: u32 = 0x3800;
pub(crate) const DATA: u32 = 0x1000;
pub(crate) const STACK: u32 = 0x3000;

#[derive(Clone)]
pub(crate) struct NoDevices;

impl Bus for NoDevices {
    fn read(&mut self, _: BusCycle, _: &mut Backplane) -> Result<u16, BusError> {
        Err(BusError)
    }

    fn write(&mut self, _: BusCycle, _: u16, _: &mut Backplane) -> Result<(), BusError> {
        Err(BusError)
    }

    fn peek(&self, address: Address, backplane: &Backplane) -> Option<u16> {
        backplane.ram.read(address, 2).ok().map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]))
    }
}

pub(crate) fn bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// About to run `code`, with `data` at `DATA` and A0 pointing there.
pub(crate) fn machine(code: &[u16], data: &[u8]) -> Cpu<NoDevices> {
    let mut ram = Ram::new(RAM_SIZE);
    ram.set_window(RamWindow { readable: RAM_SIZE, writable: RAM_SIZE, wait_states: 0 });
    ram.write(Address(CODE), &bytes(code)).unwrap();
    ram.write(Address(DATA), data).unwrap();
    let mut cpu = Cpu::new(NoDevices, ram);
    cpu.registers.set_a(0, DATA);
    cpu.registers.set_a(7, STACK);
    cpu.jump(Address(CODE));
    cpu
}

pub(crate) fn tracker() -> Tracker {
    let mut tracker = Tracker::new(RAM_SIZE as usize, &[], Rules::default());
    tracker.watch(Watch::Everything);
    tracker
}

/// Executes one instruction under the tracker's eyes.
pub(crate) fn step(cpu: &mut Cpu<NoDevices>, tracker: &mut Tracker) -> Stop {
    let deadline = cpu.backplane.timeline.elapsed() + Clocks(1);
    cpu.run_observed(deadline, tracker)
}
