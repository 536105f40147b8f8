//! Machines to test on, and short ways to work them.

use std::ops::{Deref, DerefMut};

use emu_core::{Address, Clocks, Exception};
use mc68ez328::{Config, Device, Event, Machine, Register};

pub(crate) const CODE: Address = Address(0x1000);
pub(crate) const STACK: Address = Address(0x4000);
/// The Palm V's system clocks in one period of its crystal, and in one second.
pub(crate) const CRYSTAL: u64 = 506;
pub(crate) const SECOND: u64 = 32_768 * CRYSTAL;

pub(crate) const NOP: u16 = 0x4E71;
/// `BRA.S *`: 10 clocks, with two bus cycles.
pub(crate) const SPIN: u16 = 0x60FE;
pub(crate) const STOP: [u16; 2] = [0x4E72, 0x2000];

/// The bits of IMR, ISR and IPR.
pub(crate) mod source {
    pub(crate) const SPI: u32 = 1 << 0;
    pub(crate) const TIMER: u32 = 1 << 1;
    pub(crate) const UART: u32 = 1 << 2;
    pub(crate) const WATCHDOG: u32 = 1 << 3;
    pub(crate) const RTC: u32 = 1 << 4;
    pub(crate) const KEYBOARD: u32 = 1 << 6;
    pub(crate) const PWM: u32 = 1 << 7;
    pub(crate) const INT0: u32 = 1 << 8;
    pub(crate) const IRQ1: u32 = 1 << 16;
    pub(crate) const PEN: u32 = 1 << 20;
    pub(crate) const SAMPLING_TIMER: u32 = 1 << 22;
}

#[derive(Clone)]
pub(crate) struct Rig(Machine);

impl Rig {
    /// The chip as a reset leaves it.
    pub(crate) fn at_reset(config: Config, flash: &[u8]) -> Self {
        Self(Machine::new(config, flash.into()).unwrap())
    }

    /// The chip as Palm OS leaves it, about to spin in RAM with interrupts allowed.
    pub(crate) fn running(config: Config) -> Self {
        let mut rig = Self::at_reset(config, &[0x12, 0x34]);
        rig.apply_firmware_settings();
        rig.load(&[SPIN]);
        rig
    }

    /// As `running`, with the timer and the RTC stopped and every interrupt masked.
    pub(crate) fn quiet(device: Device) -> Self {
        let mut rig = Self::running(Config::new(device));
        rig.set(&[(Register::TCTL, 0), (Register::RTCCTL, 0), (Register::IMR, 0x00FF_FFFF)]);
        rig
    }

    /// A quiet machine on which every cycle takes four clocks.
    pub(crate) fn ideal() -> Self {
        Self::quiet(Device::Ideal)
    }

    pub(crate) fn get(&mut self, register: Register) -> u32 {
        self.read_register(register)
    }

    pub(crate) fn set(&mut self, settings: &[(Register, u32)]) {
        for &(register, value) in settings {
            self.write_register(register, value);
        }
    }

    pub(crate) fn requests(&mut self, source: u32) -> bool {
        self.get(Register::IPR) & source != 0
    }

    pub(crate) fn unmask(&mut self, sources: u32) {
        self.write_register(Register::IMR, !sources);
    }

    pub(crate) fn store(&mut self, address: Address, words: &[u16]) {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        self.ram_mut().write(address, &bytes).unwrap();
    }

    pub(crate) fn load(&mut self, program: &[u16]) {
        self.store(CODE, program);
        let registers = &mut self.cpu_mut().registers;
        registers.set_sr(0x2000);
        registers.set_stack_pointers(STACK - 0x100, STACK);
        self.cpu_mut().jump(CODE);
    }

    /// Lets exactly this much time pass, in which nothing may interrupt.
    #[track_caller]
    pub(crate) fn pass(&mut self, clocks: u64) {
        let until = self.now() + Clocks(clocks);
        assert_eq!(self.idle(until), Event::Deadline);
    }

    /// Waits for the next event, and returns it with the clocks that it took to come.
    pub(crate) fn next_event(&mut self) -> (Event, u64) {
        let start = self.now();
        (self.idle(Clocks::NEVER), (self.now() - start).0)
    }

    /// Executes one instruction with A0 = `address` and D0 = `data`: its clocks, and D0 afterwards.
    pub(crate) fn access(
        &mut self,
        access: Access,
        address: u32,
        data: u32,
    ) -> Result<(u64, u32), u8> {
        let sr = self.cpu().registers.sr() & 0x2000;
        self.load(&[access as u16, NOP, NOP]);
        let registers = &mut self.cpu_mut().registers;
        registers.set_sr(sr | 0x0700);
        registers.set_a(0, address);
        registers.set_d(0, data);
        let start = self.now();
        match self.step(Clocks::NEVER) {
            Event::Stepped => Ok(((self.now() - start).0, self.cpu().registers.d(0))),
            Event::Exception(exception @ Exception::BusError(_)) => Err(exception.vector()),
            other => panic!("unexpected {other:?}"),
        }
    }

    pub(crate) fn read(&mut self, access: Access, address: u32) -> u32 {
        self.access(access, address, 0).unwrap().1
    }

    pub(crate) fn write(&mut self, access: Access, address: u32, data: u32) {
        self.access(access, address, data).unwrap();
    }

    pub(crate) fn enter_user_mode(&mut self) {
        self.cpu_mut().registers.set_sr(0);
    }
}

/// A `MOVE` between D0 and (A0). The byte and word forms take 8 clocks, with two bus cycles.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    ReadByte = 0x1010,
    ReadWord = 0x3010,
    WriteByte = 0x1080,
    WriteWord = 0x3080,
    WriteLong = 0x2080,
}

pub(crate) const BUS_ERROR: Result<(u64, u32), u8> = Err(2);

impl Deref for Rig {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.0
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Machine {
        &mut self.0
    }
}
