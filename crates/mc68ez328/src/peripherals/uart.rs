//! The UART, with the host at the other end of the line.
//!
//! Not modelled: IrDA, breaks, parity and framing errors, external clocks, and flow control. The
//! host is always clear to send, and always at the guest's baud rate.

use std::collections::VecDeque;

use super::Ticks;
use crate::register::{LOW, Write, at, field, flag};

// USTCNT.
const UART_ON: u16 = 0x8000;
const RECEIVER_ON: u16 = 0x4000;
const TRANSMITTER_ON: u16 = 0x2000;
const PARITY: u16 = 0x0800;
const TWO_STOP_BITS: u16 = 0x0200;
const EIGHT_BITS: u16 = 0x0100;

// URX.
const RX_FULL: u16 = 0x8000;
const RX_HALF: u16 = 0x4000;
const RX_READY: u16 = 0x2000;
const RX_OLD_DATA: u16 = 0x1000;
const RX_OVERRUN: u16 = 0x0800;

// UTX.
const TX_EMPTY: u16 = 0x8000;
const TX_HALF: u16 = 0x4000;
const TX_HAS_ROOM: u16 = 0x2000;
const TX_BUSY: u16 = 0x0400;
const TX_CLEAR_TO_SEND: u16 = 0x0200;

/// UMISC.LOOP.
const LOOPBACK: u16 = 0x1000;
/// NIPR.PRESEL.
const FRACTIONAL: u16 = 0x8000;

const RX_FIFO: usize = 12;
const TX_FIFO: usize = 8;
/// Received data counts as old after this many quiet bit times.
const OLD_DATA_BITS: u64 = 30;
/// The most bytes kept for a host that does not collect them. Later ones are lost.
const HOST_BUFFER: usize = 1 << 20;

/// A byte on the line.
#[derive(Clone, Copy, Debug)]
struct Frame {
    byte: u8,
    clocks_left: u64,
}

/// Counts a frame down, and returns its byte if that ends it.
fn finish(line: &mut Option<Frame>, clocks: u64) -> Option<u8> {
    line.as_mut()?.clocks_left -= clocks;
    line.take_if(|frame| frame.clocks_left == 0).map(|frame| frame.byte)
}

/// The far end of the line, which outlasts a reset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Host {
    pub(crate) unsent: VecDeque<u8>,
    pub(crate) received: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct Uart {
    control: u16,
    baud: u16,
    transmit_options: u16,
    options: u16,
    fraction: u16,
    rx_fifo: VecDeque<u8>,
    tx_fifo: VecDeque<u8>,
    arriving: Option<Frame>,
    leaving: Option<Frame>,
    overrun: bool,
    clocks_until_old: u64,
    pub(crate) host: Host,
}

impl Default for Uart {
    fn default() -> Self {
        Self {
            control: 0,
            baud: 0x003F,
            transmit_options: 0,
            options: 0,
            fraction: 0,
            rx_fifo: VecDeque::new(),
            tx_fifo: VecDeque::new(),
            arriving: None,
            leaving: None,
            overrun: false,
            clocks_until_old: 0,
            host: Host::default(),
        }
    }
}

impl Uart {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match offset {
            at::USTCNT => self.control,
            at::UBAUD => self.baud,
            at::URX => self.receiver_status() | u16::from(*self.rx_fifo.front().unwrap_or(&0)),
            at::UTX => self.transmitter_status() | self.transmit_options,
            at::UMISC => self.options,
            at::NIPR => self.fraction,
            _ => 0,
        }
    }

    pub(crate) fn receiver_read(&mut self, lanes: u16) {
        if lanes & LOW != 0 {
            self.rx_fifo.pop_front();
            self.overrun = false;
        }
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match offset {
            at::USTCNT => write.store(&mut self.control, !0),
            at::UBAUD => write.store(&mut self.baud, 0x2F3F),
            at::UTX => {
                write.store(&mut self.transmit_options, 0x1800);
                let has_room = self.tx_fifo.len() < TX_FIFO;
                self.tx_fifo.extend(write.low().filter(|_| has_room));
            }
            at::UMISC => write.store(&mut self.options, 0xFCFC),
            at::NIPR => write.store(&mut self.fraction, 0x87FF),
            _ => {}
        }
        if !self.is_on(RECEIVER_ON) {
            self.rx_fifo.clear();
            (self.arriving, self.overrun) = (None, false);
        }
        if !self.is_on(TRANSMITTER_ON) {
            self.tx_fifo.clear();
            self.leaving = None;
        }
        self.start_frames();
    }

    fn is_on(&self, part: u16) -> bool {
        self.control & (UART_ON | part) == UART_ON | part
    }

    fn receiver_status(&self) -> u16 {
        let held = self.rx_fifo.len();
        flag(held == RX_FIFO, RX_FULL)
            | flag(held >= RX_FIFO / 2, RX_HALF)
            | flag(held > 0, RX_READY)
            | flag(held > 0 && self.clocks_until_old == 0, RX_OLD_DATA)
            | flag(self.overrun, RX_OVERRUN)
    }

    fn transmitter_status(&self) -> u16 {
        let held = self.tx_fifo.len();
        let status = flag(held == 0, TX_EMPTY)
            | flag(held <= TX_FIFO / 2, TX_HALF)
            | flag(held < TX_FIFO, TX_HAS_ROOM)
            | flag(self.leaving.is_some(), TX_BUSY);
        status | TX_CLEAR_TO_SEND
    }

    /// The system clocks that `bits` bit times take.
    fn clocks(&self, bits: u64) -> u64 {
        const STEPS: u32 = 128;
        let prescaler_in_steps = if self.fraction & FRACTIONAL != 0 {
            (2 * STEPS + field(self.fraction, 7, 0)) << field(self.fraction, 10, 8)
        } else {
            STEPS * (65 - field(self.baud, 5, 0))
        };
        bits * (16 << field(self.baud, 10, 8)) * u64::from(prescaler_in_steps) / u64::from(STEPS)
    }

    fn frame(&self, byte: u8) -> Frame {
        const START_SEVEN_BITS_STOP: u64 = 9;
        let extra_bits = (self.control & (PARITY | TWO_STOP_BITS | EIGHT_BITS)).count_ones();
        Frame {
            byte: byte & (0x7F | flag(self.control & EIGHT_BITS != 0, 0x80)),
            clocks_left: self.clocks(START_SEVEN_BITS_STOP + u64::from(extra_bits)),
        }
    }

    /// Puts the next byte on each line that is free.
    pub(crate) fn start_frames(&mut self) {
        if self.leaving.is_none() {
            self.leaving = self.tx_fifo.pop_front().map(|byte| self.frame(byte));
        }
        if self.arriving.is_none() && self.is_on(RECEIVER_ON) && self.options & LOOPBACK == 0 {
            self.arriving = self.host.unsent.pop_front().map(|byte| self.frame(byte));
        }
    }

    fn receive(&mut self, byte: u8) {
        if self.rx_fifo.len() == RX_FIFO {
            self.overrun = true;
        } else if self.is_on(RECEIVER_ON) {
            self.rx_fifo.push_back(byte);
        }
        self.clocks_until_old = self.clocks(OLD_DATA_BITS);
    }

    fn clocks_to_next_change(&self) -> Option<u64> {
        let frames = [self.arriving, self.leaving].into_iter().flatten();
        let ageing = Some(self.clocks_until_old).filter(|&clocks| clocks > 0);
        frames.map(|frame| frame.clocks_left).chain(ageing).min()
    }

    pub(crate) fn advance(&mut self, mut clocks: u64) {
        while let Some(next) = self.clocks_to_next_change().filter(|_| clocks > 0) {
            let step = next.min(clocks);
            clocks -= step;
            self.clocks_until_old = self.clocks_until_old.saturating_sub(step);
            if let Some(byte) = finish(&mut self.arriving, step) {
                self.receive(byte);
            }
            match finish(&mut self.leaving, step) {
                Some(byte) if self.options & LOOPBACK != 0 => self.receive(byte),
                Some(byte) if self.host.received.len() < HOST_BUFFER => {
                    self.host.received.push(byte)
                }
                _ => {}
            }
            self.start_frames();
        }
    }

    /// The request is the OR of the enabled conditions, and is not latched.
    pub(crate) fn requests(&self) -> bool {
        if self.control & UART_ON == 0 {
            return false;
        }
        let (receiver, transmitter) = (self.receiver_status(), self.transmitter_status());
        // Arranged as their enable bits are in USTCNT.
        let conditions = field(receiver, 12, 12) << 7
            | field(receiver, 15, 13) << 3
            | field(transmitter, 15, 13);
        conditions & u32::from(self.control) != 0
    }

    pub(crate) fn next_event(&self) -> Ticks {
        self.clocks_to_next_change().map_or(Ticks::NEVER, Ticks::system)
    }
}
