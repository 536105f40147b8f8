//! Parallel ports A to G (section 7), and the interrupts of port D.
//!
//! Not modelled: pull resistors (the board gives every input a level). The data registers do not
//! show the signals of dedicated functions other than the IRQ inputs.

use super::interrupts::{IrqPins, source};
use crate::register::{Write, at, flag};

/// The ports that a board uses, by index. Port A is half of the data bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Port {
    B = 1,
    C,
    D,
    E,
    F,
    G,
}

/// A port and a bit number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin(pub(crate) Port, pub(crate) u8);

/// The level of every pin, by port.
pub(crate) type Levels = [u8; 7];

/// The pins of the dedicated functions that reach something on a board (7.2.2, 7.2.5).
pub(crate) mod signal {
    use super::{Pin, Port};

    pub(crate) const CSB0: Pin = Pin(Port::B, 0);
    pub(crate) const CSD0: Pin = Pin(Port::B, 4);
    pub(crate) const CSD1: Pin = Pin(Port::B, 5);
    pub(crate) const SPMTXD: Pin = Pin(Port::E, 0);
    pub(crate) const SPMRXD: Pin = Pin(Port::E, 1);
    pub(crate) const SPMCLK: Pin = Pin(Port::E, 2);
    pub(crate) const RXD: Pin = Pin(Port::E, 4);
    pub(crate) const TXD: Pin = Pin(Port::E, 5);
}

/// 7.2.4: port D's INT0 to INT3.
const INT_PINS: u8 = 0x0F;

/// 7.2.7: port G has six pins.
const PORT_G_PINS: u8 = 0x3F;

/// 7.2.4, 7.2.6.
const IRQ_PINS: [(Pin, u32); 5] = [
    (Pin(Port::D, 4), source::IRQ1),
    (Pin(Port::D, 5), source::IRQ2),
    (Pin(Port::D, 6), source::IRQ3),
    (Pin(Port::D, 7), source::IRQ6),
    (Pin(Port::F, 1), source::IRQ5),
];

/// 7.1.
#[derive(Clone, Copy, Debug)]
struct Registers {
    /// 1 for an output.
    direction: u8,
    latch: u8,
    pull: u8,
    /// 1 for a port pin, 0 for the dedicated function.
    select: u8,
    /// The pins without a select bit, which are always port pins.
    fixed: u8,
    /// The pins that exist.
    pins: u8,
}

impl Registers {
    fn general(&self) -> u8 {
        self.select | self.fixed
    }

    fn outputs(&self) -> u8 {
        self.direction & self.general()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Ports {
    ports: [Registers; 7],
    /// What the board puts on the pins.
    inputs: Levels,
    polarity: u8,
    interrupt_enable: u8,
    keyboard_enable: u8,
    edge_mode: u8,
    /// The INT pins that read 1.
    active: u8,
    latched: u8,
}

impl Default for Ports {
    fn default() -> Self {
        // 7.2.1 to 7.2.7. PDDIR is 0 as in table 1-3 and 6.3: 7.2.4 would start it as outputs.
        let port = |pull, select, fixed| Registers {
            direction: 0,
            latch: 0,
            pull,
            select,
            fixed,
            pins: 0xFF,
        };
        Self {
            ports: [
                port(0xFF, 0x00, 0xFF),
                port(0xFF, 0xFF, 0),
                port(0xFF, 0xFF, 0),
                port(0xFF, 0xF0, INT_PINS),
                port(0xFF, 0xFF, 0),
                // Table 1-3 gives 0 for PFSEL, against 2.4, 7.1 and 7.2.6.
                port(0xFF, 0xFF, 0),
                Registers { pins: PORT_G_PINS, ..port(0x3D, 0x08, 0) },
            ],
            inputs: [0xFF; 7],
            polarity: 0,
            interrupt_enable: 0,
            keyboard_enable: 0,
            edge_mode: 0,
            active: INT_PINS,
            latched: 0,
        }
    }
}

impl Ports {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        let index = usize::from(offset - at::PADIR) / 8;
        u16::from_be_bytes(match (offset, offset % 8, self.ports.get(index)) {
            (at::PDPOL, ..) => [self.polarity, self.interrupt_enable],
            (at::PDKBEN, ..) => [self.keyboard_enable, self.edge_mode],
            (at::PDDIR, _, Some(port)) => [port.direction, self.port_d_data()],
            (_, 0, Some(port)) => [port.direction, self.levels(index)],
            (_, 2, Some(port)) => [port.pull, port.select],
            _ => [0, 0],
        })
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        let index = usize::from(offset - at::PADIR) / 8;
        let (high, low, writable) = match (offset, offset % 8, self.ports.get_mut(index)) {
            (at::PDPOL, ..) => (&mut self.polarity, &mut self.interrupt_enable, [INT_PINS; 2]),
            (at::PDKBEN, ..) => (&mut self.keyboard_enable, &mut self.edge_mode, [!0, INT_PINS]),
            (_, 0, Some(port)) => (&mut port.direction, &mut port.latch, [port.pins; 2]),
            (_, 2, Some(port)) => {
                (&mut port.pull, &mut port.select, [port.pins, port.pins & !port.fixed])
            }
            _ => return,
        };
        *high = write.high().unwrap_or(*high) & writable[0];
        *low = write.low().unwrap_or(*low) & writable[1];
        // 6.6.4: writing 1 clears an edge.
        if offset == at::PDDATA {
            self.latched &= !write.low().unwrap_or(0);
        }
    }

    fn levels(&self, index: usize) -> u8 {
        let port = &self.ports[index];
        port.latch & port.outputs() | self.inputs[index] & port.pins & !port.outputs()
    }

    /// 7.2.4: PDPOL inverts a pin on its way in.
    fn port_d_levels(&self) -> u8 {
        self.levels(Port::D as usize) ^ self.polarity
    }

    /// 7.2.4: a bit in edge mode shows its captured edge in place of its pin.
    fn port_d_data(&self) -> u8 {
        self.port_d_levels() & !self.edge_mode | self.latched
    }

    /// 7.1: whether a pin carries its dedicated function.
    pub(crate) fn is_dedicated(&self, Pin(port, bit): Pin) -> bool {
        self.ports[port as usize].general() >> bit & 1 == 0
    }

    pub(crate) fn drives_low(&self, Pin(port, bit): Pin) -> bool {
        let port = &self.ports[port as usize];
        (port.outputs() & !port.latch) >> bit & 1 != 0
    }

    /// Takes the board's levels. Call it after every write too, as it detects edges.
    pub(crate) fn set_inputs(&mut self, inputs: Levels) {
        self.inputs = inputs;
        let active = self.port_d_levels() & INT_PINS;
        self.latched = (self.latched | active & !self.active) & self.edge_mode;
        self.active = active;
    }

    pub(crate) fn irq_pins(&self) -> IrqPins {
        let mut pins = IrqPins::default();
        for (pin @ Pin(port, bit), source) in IRQ_PINS {
            pins.connected |= flag(self.is_dedicated(pin), source);
            pins.high |= flag(self.inputs[port as usize] >> bit & 1 != 0, source);
        }
        pins
    }

    /// 7.2.4: the sources that are edges on INT0 to INT3, and so cannot end sleep.
    pub(crate) fn edge_sources(&self) -> u32 {
        u32::from(self.edge_mode) * source::INT0
    }

    pub(crate) fn requests(&self) -> u32 {
        let raised = (self.latched | self.active & !self.edge_mode) & self.interrupt_enable;
        // 7.2.4: the keyboard interrupt sees any chosen input that is low.
        let low_inputs = !self.inputs[Port::D as usize] & !self.ports[Port::D as usize].direction;
        (u32::from(raised) * source::INT0)
            | flag(low_inputs & self.keyboard_enable != 0, source::KEYBOARD)
    }
}
