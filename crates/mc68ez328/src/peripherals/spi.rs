//! The SPI master (section 10).
//!
//! Not modelled: clock phase and polarity. The device sees all bits as an exchange begins, and
//! the result appears when it ends. SPIMCONT takes its settings while the master is off, as in the
//! example of 10.3, although 10.1 wants ENABLE set first.

use super::ports::{Ports, signal};
use super::ticks::Ticks;
use crate::register::{Write, at, field, flag};

// 10.2.2: SPIMCONT.
const ENABLE: u16 = 0x0200;
const EXCHANGE: u16 = 0x0100;
const IRQ: u16 = 0x0080;
const IRQ_ENABLE: u16 = 0x0040;

#[derive(Clone, Copy, Debug)]
struct Exchange {
    result: u16,
    clocks_left: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Spi {
    data: u16,
    control: u16,
    exchange: Option<Exchange>,
}

impl Spi {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match offset {
            at::SPIMDATA => self.data,
            at::SPIMCONT => self.control,
            _ => 0,
        }
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match offset {
            // 10.2.1: data is ignored while the master is off or busy.
            at::SPIMDATA if self.control & (ENABLE | EXCHANGE) == ENABLE => {
                write.store(&mut self.data, !0);
            }
            at::SPIMCONT => {
                // 10.1, 10.2.2: only a master that is already on starts an exchange.
                self.control |= flag(self.control & ENABLE != 0, write.ones() & EXCHANGE);
                // 10.2.2: IRQ can be written either way.
                write.store(&mut self.control, 0xE2FF);
                if self.control & ENABLE == 0 {
                    self.control &= !EXCHANGE;
                    self.exchange = None;
                }
            }
            _ => {}
        }
    }

    /// Begins an exchange if one was asked for. `device` takes each bit and answers with one.
    pub(crate) fn start_exchange(&mut self, ports: &Ports, mut device: impl FnMut(bool) -> bool) {
        if self.control & EXCHANGE == 0 || self.exchange.is_some() {
            return;
        }
        // 10.1: the device sees only the pins that PESEL gives over. Any other line is taken as 0.
        let [sends, receives, clocks] =
            [signal::SPMTXD, signal::SPMRXD, signal::SPMCLK].map(|pin| ports.is_dedicated(pin));
        let mut through_pins = |bit: bool| clocks && device(bit && sends) && receives;
        // 10.2.2: BIT COUNT and DATA RATE. 10.2.1: the top bit goes first.
        let length = field(self.control, 3, 0) + 1;
        let shift =
            |data: u16, _| data << 1 | u16::from(through_pins(data >> (length - 1) & 1 != 0));
        self.exchange = Some(Exchange {
            result: (0..length).fold(self.data, shift),
            clocks_left: u64::from(length) * (4 << field(self.control, 15, 13)),
        });
    }

    pub(crate) fn advance(&mut self, clocks: u64) {
        let Some(exchange) = &mut self.exchange else { return };
        exchange.clocks_left = exchange.clocks_left.saturating_sub(clocks);
        if exchange.clocks_left == 0 {
            self.data = exchange.result;
            self.control = self.control & !EXCHANGE | IRQ;
            self.exchange = None;
        }
    }

    pub(crate) fn requests(&self) -> bool {
        self.control & (IRQ | IRQ_ENABLE) == IRQ | IRQ_ENABLE
    }

    pub(crate) fn next_event(&self) -> Ticks {
        self.exchange.map_or(Ticks::NEVER, |exchange| Ticks::system(exchange.clocks_left))
    }
}
