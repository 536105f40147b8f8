//! The interrupt controller (section 6). It has no in-service latch: acknowledging clears nothing.
//!
//! Not modelled: the level-7 emulator interrupt.

use crate::register::{Write, at, flag, half, in_half};

/// 6.6.3 to 6.6.5: the bits of IMR, ISR and IPR.
pub(crate) mod source {
    pub(crate) const SPI: u32 = 1 << 0;
    pub(crate) const TIMER: u32 = 1 << 1;
    pub(crate) const UART: u32 = 1 << 2;
    pub(crate) const WATCHDOG: u32 = 1 << 3;
    pub(crate) const RTC: u32 = 1 << 4;
    pub(crate) const KEYBOARD: u32 = 1 << 6;
    pub(crate) const PWM: u32 = 1 << 7;
    /// INT1 to INT3 follow it.
    pub(crate) const INT0: u32 = 1 << 8;
    pub(crate) const IRQ1: u32 = 1 << 16;
    pub(crate) const IRQ2: u32 = 1 << 17;
    pub(crate) const IRQ3: u32 = 1 << 18;
    pub(crate) const IRQ6: u32 = 1 << 19;
    pub(crate) const IRQ5: u32 = 1 << 20;
    pub(crate) const SAMPLING_TIMER: u32 = 1 << 22;
}
use source::*;

/// 6: the sources of each level.
const LEVELS: [(u8, u32); 6] = [
    (6, TIMER | PWM | IRQ6),
    (5, IRQ5),
    (4, SPI | UART | WATCHDOG | RTC | KEYBOARD | (0xF * INT0) | SAMPLING_TIMER),
    (3, IRQ3),
    (2, IRQ2),
    (1, IRQ1),
];

/// 6.6.2: each IRQ pin, with its polarity bit and its edge-mode bit in ICR.
const PINS: [(u32, u16, u16); 5] = [
    (IRQ1, 0x8000, 0x0800),
    (IRQ2, 0x4000, 0x0400),
    (IRQ3, 0x2000, 0x0200),
    (IRQ6, 0x1000, 0x0100),
    (IRQ5, 0x0080, 0),
];

const SOURCES: u32 = 0x00FF_FFFF;
/// 6.6.1: the vector until IVR is written.
const UNINITIALISED_VECTOR: u8 = 15;

/// The IRQ pins, in the bit layout of IPR.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IrqPins {
    /// Those that serve as interrupt inputs rather than as port pins.
    pub(crate) connected: u32,
    pub(crate) high: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Interrupts {
    vector_base: Option<u8>,
    control: u16,
    mask: u32,
    internal: u32,
    pins: IrqPins,
    /// The pins at their active level.
    active: u32,
    edge_mode: u32,
    latched: u32,
}

impl Default for Interrupts {
    fn default() -> Self {
        Self {
            vector_base: None,
            control: 0,
            mask: SOURCES,
            internal: 0,
            pins: IrqPins::default(),
            active: 0,
            edge_mode: 0,
            latched: 0,
        }
    }
}

impl Interrupts {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match (offset, offset & !2) {
            (at::IVR, _) => u16::from(self.vector_base.unwrap_or(0)) << 8,
            (at::ICR, _) => self.control,
            (_, at::IMR) => half(offset, self.mask),
            (_, at::ISR) => half(offset, self.status()),
            (_, at::IPR) => half(offset, self.pending()),
            _ => 0,
        }
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match (offset, offset & !2) {
            (at::IVR, _) => {
                self.vector_base = write.high().map(|base| base & 0xF8).or(self.vector_base);
            }
            (at::ICR, _) => {
                write.store(&mut self.control, 0xFF80);
                self.edge_mode = self.pins_with(|(_, _, edge)| edge);
                self.set_pins(self.pins);
            }
            (_, at::IMR) => write.store_half(offset, &mut self.mask, !0),
            // 6.6.4: writing 1 clears an edge.
            (_, at::ISR) => self.latched &= !in_half(offset, write.ones()),
            _ => {}
        }
    }

    fn pins_with(&self, control_bit: fn((u32, u16, u16)) -> u16) -> u32 {
        PINS.into_iter().map(|pin| flag(self.control & control_bit(pin) != 0, pin.0)).sum()
    }

    pub(crate) fn set_pins(&mut self, pins: IrqPins) {
        let active_high = self.pins_with(|(_, polarity, _)| polarity);
        let active = !(pins.high ^ active_high) & pins.connected;
        self.latched = (self.latched | active & !self.active) & self.edge_mode;
        (self.pins, self.active) = (pins, active);
    }

    pub(crate) fn set_internal_requests(&mut self, requests: u32) {
        self.internal = requests;
    }

    fn pending(&self) -> u32 {
        self.internal | self.latched | self.active & !self.edge_mode
    }

    pub(crate) fn status(&self) -> u32 {
        self.pending() & !self.mask
    }

    /// The level shown to the CPU.
    pub(crate) fn level(&self) -> u8 {
        let status = self.status();
        LEVELS.into_iter().find(|(_, sources)| status & sources != 0).map_or(0, |(level, _)| level)
    }

    /// 6.5: the chip supplies every vector.
    pub(crate) fn vector(&self, level: u8) -> u8 {
        self.vector_base.map_or(UNINITIALISED_VECTOR, |base| base | level)
    }
}
