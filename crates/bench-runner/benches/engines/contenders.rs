//! Each emulator on flat memory, driven in the quickest way that counts cycles.

use emu_core::{
    Address, Backplane, Bus, BusCycle, BusError, Clocks, Cpu, Engine, Ram, RamWindow, Stop,
};
use r68k::cpu::{ConfiguredCore, ProcessingState};
use r68k::interrupts::AutoInterruptController;
use r68k::ram::AddressSpace;

use crate::kernel::{Kernel, MEMORY_SIZE, STACK, START};

/// The cycles that a peer runs between looks at whether it has stopped.
const SLICE: i32 = 100_000;

pub(crate) trait Contender {
    /// Runs the kernel once more, and returns D0.
    fn call(&mut self) -> u32;
}

pub(crate) fn contenders(kernel: &Kernel) -> Vec<(&'static str, Box<dyn Contender>)> {
    let memory = || Flat(kernel.memory.clone().try_into().expect("memory has its one size"));
    let mut m68k = m68k::CpuCore::new();
    m68k.set_cpu_type(m68k::CpuType::M68000);
    let r68k = ConfiguredCore::new_with(START, AutoInterruptController::new(), memory());
    let mut all: Vec<(_, Box<dyn Contender>)> = vec![
        ("m68k", Box::new((m68k, memory()))),
        ("r68k", Box::new(r68k)),
        ("interpreter", Box::new(ours(kernel, Engine::Interpreter))),
    ];
    if Engine::Translator.is_available() {
        all.push(("JIT", Box::new(ours(kernel, Engine::Auto))));
    }
    all
}

pub(crate) struct Unmapped;

impl Bus for Unmapped {
    fn read(&mut self, _: BusCycle, _: &mut Backplane) -> Result<u16, BusError> {
        Err(BusError)
    }

    fn write(&mut self, _: BusCycle, _: u16, _: &mut Backplane) -> Result<(), BusError> {
        Err(BusError)
    }

    fn peek(&self, _: Address, _: &Backplane) -> Option<u16> {
        None
    }
}

pub(crate) fn ours(kernel: &Kernel, engine: Engine) -> Cpu<Unmapped> {
    let size = MEMORY_SIZE as u32;
    let mut ram = Ram::new(size);
    ram.write(Address(0), &kernel.memory).expect("the kernel fits");
    ram.set_window(RamWindow { readable: size, writable: size, wait_states: 0 });
    let mut cpu = Cpu::new(Unmapped, ram);
    cpu.set_engine(engine);
    cpu
}

impl Contender for Cpu<Unmapped> {
    fn call(&mut self) -> u32 {
        self.registers.set_a(7, STACK);
        self.jump(Address(START));
        assert_eq!(self.run(Clocks::NEVER), Stop::Stopped);
        self.registers.d(0)
    }
}

impl Contender for (m68k::CpuCore, Flat) {
    fn call(&mut self) -> u32 {
        let (cpu, memory) = self;
        memory.store(0, STACK.to_be_bytes());
        memory.store(4, START.to_be_bytes());
        cpu.reset(memory);
        while !cpu.is_stopped() {
            cpu.run_for_cycles(memory, SLICE);
        }
        cpu.d(0)
    }
}

impl Contender for ConfiguredCore<AutoInterruptController, Flat> {
    fn call(&mut self) -> u32 {
        (self.pc, self.dar[15], self.processing_state) = (START, STACK, ProcessingState::Normal);
        while self.processing_state != ProcessingState::Stopped {
            self.execute(SLICE);
        }
        self.dar[0]
    }
}

struct Flat(Box<[u8; MEMORY_SIZE]>);

impl Flat {
    #[inline(always)]
    fn load<const N: usize>(&self, address: u32) -> [u8; N] {
        *self.0[address as usize..].first_chunk().expect("kernels stay in memory")
    }

    #[inline(always)]
    fn store<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        self.0[address as usize..][..N].copy_from_slice(&bytes);
    }
}

impl m68k::AddressBus for Flat {
    fn read_byte(&mut self, address: u32) -> u8 {
        u8::from_be_bytes(self.load(address))
    }

    fn read_word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes(self.load(address))
    }

    fn read_long(&mut self, address: u32) -> u32 {
        u32::from_be_bytes(self.load(address))
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        self.store(address, [value]);
    }

    fn write_word(&mut self, address: u32, value: u16) {
        self.store(address, value.to_be_bytes());
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.store(address, value.to_be_bytes());
    }
}

impl r68k::ram::AddressBus for Flat {
    fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    fn read_byte(&self, _: AddressSpace, address: u32) -> u32 {
        u8::from_be_bytes(self.load(address)).into()
    }

    fn read_word(&self, _: AddressSpace, address: u32) -> u32 {
        u16::from_be_bytes(self.load(address)).into()
    }

    fn read_long(&self, _: AddressSpace, address: u32) -> u32 {
        u32::from_be_bytes(self.load(address))
    }

    fn write_byte(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.store(address, [value as u8]);
    }

    fn write_word(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.store(address, (value as u16).to_be_bytes());
    }

    fn write_long(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.store(address, value.to_be_bytes());
    }
}
