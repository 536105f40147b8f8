//! The host's access to a machine. None of it takes emulated time.

use emu_core::{Address, Cpu, Ram};

use crate::register::{HIGH, LOW, Write};
use crate::{Chip, FLASH_BASE, Key, Machine, Picture, Point, Register};

/// The bus cycles of an access to `register`: word offset, byte lanes, and where the lanes' lowest
/// bit lies in the register's value.
fn cycles(register: Register) -> impl Iterator<Item = (u16, u16, u32)> {
    let lanes = match (register.bytes(), register.offset % 2) {
        (1, 0) => HIGH,
        (1, _) => LOW,
        _ => HIGH | LOW,
    };
    let last = u16::from(register.bytes() / 4);
    (0..=last)
        .map(move |word| ((register.offset & !1) + 2 * word, lanes, 16 * u32::from(last - word)))
}

impl Machine {
    /// The CPU.
    #[inline]
    pub fn cpu(&self) -> &Cpu<Chip> {
        &self.cpu
    }

    /// The CPU, for its registers and settings. Run it only through the machine.
    #[inline]
    pub fn cpu_mut(&mut self) -> &mut Cpu<Chip> {
        &mut self.cpu
    }

    /// Main memory.
    #[inline]
    pub fn ram(&self) -> &Ram {
        &self.cpu.backplane.ram
    }

    /// Main memory, without its write protection.
    #[inline]
    pub fn ram_mut(&mut self) -> &mut Ram {
        &mut self.cpu.backplane.ram
    }

    /// The flash image.
    pub fn flash(&self) -> &[u8] {
        &self.cpu.bus.board.flash
    }

    /// Bytes of RAM, or of the flash image at [`FLASH_BASE`].
    #[inline]
    pub fn bytes(&self, address: Address, length: usize) -> Option<&[u8]> {
        match address.0.checked_sub(FLASH_BASE.0) {
            Some(offset) => self.flash().get(offset as usize..)?.get(..length),
            None => self.ram().read(address, length).ok(),
        }
    }

    /// Reads a register, with the side effects of a read by the CPU.
    pub fn read_register(&mut self, register: Register) -> u32 {
        cycles(register).fold(0, |value, (offset, lanes, shift)| {
            let word = self.cpu.bus.read_register(offset, lanes, &mut self.cpu.backplane);
            value | u32::from((word & lanes) >> lanes.trailing_zeros()) << shift
        })
    }

    /// Writes a register as the CPU would.
    pub fn write_register(&mut self, register: Register, value: u32) {
        for (offset, lanes, shift) in cycles(register) {
            let write = Write::new(((value >> shift) as u16) << lanes.trailing_zeros(), lanes);
            self.cpu.bus.write_register(offset, write, &mut self.cpu.backplane);
        }
    }

    /// Presses or releases a button.
    pub fn set_key(&mut self, key: Key, down: bool) {
        self.cpu.bus.change(&mut self.cpu.backplane, |chip| {
            chip.board.set_key(key, down);
            chip.update_pins();
        });
    }

    /// Puts the pen down at a point, or lifts it.
    pub fn set_pen(&mut self, pen: Option<Point>) {
        self.cpu.bus.change(&mut self.cpu.backplane, |chip| {
            chip.board.converter.pen = pen;
            chip.update_pins();
        });
    }

    /// Queues bytes for the UART. They arrive at its baud rate while its receiver is on.
    pub fn send_serial(&mut self, bytes: &[u8]) {
        self.cpu.bus.change(&mut self.cpu.backplane, |chip| {
            chip.peripherals.uart.host.unsent.extend(bytes);
            chip.peripherals.uart.start_frames();
        });
    }

    /// Collects what the UART has sent. At most 1 MB is kept between calls.
    pub fn receive_serial(&mut self) -> Vec<u8> {
        self.cpu.bus.change(&mut self.cpu.backplane, |chip| {
            std::mem::take(&mut chip.peripherals.uart.host.received)
        })
    }

    /// What the display shows, or `None` while it is off.
    pub fn screen(&self) -> Option<Picture> {
        let chip = &self.cpu.bus;
        match &chip.board.display {
            Some(display) => display.picture(),
            None => chip.peripherals.lcd.picture(|address| {
                let word = chip.peek_memory(address & !1, self.ram()).unwrap_or(0);
                word.to_be_bytes()[address as usize % 2]
            }),
        }
    }
}
