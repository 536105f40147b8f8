//! Instructions that read before they write, on a board where a write to the ROM does not fault.

use emu_core::{
    Address, Backplane, Bus, BusCycle, BusError, Clocks, Cpu, Engine, Ram, RomWindow, Stop,
};

use crate::machine::{CODE, DATA, NOP, RAM_SIZE, bytes, window};

struct IgnoresWrites;

impl Bus for IgnoresWrites {
    fn read(&mut self, _: BusCycle, _: &mut Backplane) -> Result<u16, BusError> {
        Err(BusError)
    }

    fn write(&mut self, _: BusCycle, _: u16, _: &mut Backplane) -> Result<(), BusError> {
        Ok(())
    }

    fn peek(&self, _: Address, _: &Backplane) -> Option<u16> {
        None
    }
}

/// Loops over `opcode`, with A5 first in the ROM and then in RAM.
fn after_the_loop(opcode: u16, engine: Engine) -> Cpu<IgnoresWrites> {
    let mut cpu = Cpu::new(IgnoresWrites, Ram::new(RAM_SIZE));
    let rom = RomWindow { base: Address(0x100_0000), length: 64, wait_states: 3 };
    cpu.set_engine(engine);
    cpu.backplane.ram.set_window(window(0));
    cpu.backplane.map_rom(&vec![0; 64].into(), rom);
    cpu.backplane.ram.write(Address(CODE), &bytes(&[opcode, NOP, 0x60FA])).unwrap();
    cpu.jump(Address(CODE));
    for (pointer, deadline) in [(rom.base.0, 100), (DATA, 20_000)] {
        cpu.registers.set_a(5, pointer);
        assert_eq!(cpu.run(Clocks(deadline)), Stop::Paused);
    }
    cpu
}

#[test]
fn a_read_that_was_once_in_the_rom_is_not_charged_as_one_in_ram() {
    // st (a5); clr.w (a5); move sr,(a5)
    for opcode in [0x50D5, 0x4255, 0x40D5] {
        let [expected, found] =
            [Engine::Interpreter, Engine::Translator].map(|engine| after_the_loop(opcode, engine));
        assert_eq!(found.backplane.timeline, expected.backplane.timeline, "{opcode:04X}");
        assert!(found.translated_instructions() > 1000, "{opcode:04X}");
    }
}
