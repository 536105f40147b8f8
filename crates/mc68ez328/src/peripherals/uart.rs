//! The UART (section 11), with the host at the other end of the line.
//!
//! Not modelled: IrDA, breaks, parity and framing errors, the UCLK pin, and flow control. The host
//! is always clear to send, and always at the guest's baud rate.

use std::collections::VecDeque;

use super::ports::{Ports, signal};
use super::ticks::Ticks;
use crate::register::{LOW, Write, at, field, flag};

// 11.3.1: USTCNT.
const UART_ON: u16 = 0x8000;
const RECEIVER_ON: u16 = 0x4000;
const TRANSMITTER_ON: u16 = 0x2000;
const SYNCHRONOUS: u16 = 0x1000;
const PARITY: u16 = 0x0800;
const TWO_STOP_BITS: u16 = 0x0200;
const EIGHT_BITS: u16 = 0x0100;

// 11.3.3: URX.
const RX_FULL: u16 = 0x8000;
const RX_HALF: u16 = 0x4000;
const RX_READY: u16 = 0x2000;
const RX_OLD_DATA: u16 = 0x1000;
const RX_OVERRUN: u16 = 0x0800;

// 11.3.4: UTX.
const TX_EMPTY: u16 = 0x8000;
const TX_HALF: u16 = 0x4000;
const TX_HAS_ROOM: u16 = 0x2000;
const TX_BUSY: u16 = 0x0400;
const TX_CTS_CHANGED: u16 = 0x0100;

/// 11.3.5: UMISC.LOOP.
const LOOPBACK: u16 = 0x1000;
/// 11.3.6: NIPR.PRESEL.
const FRACTIONAL: u16 = 0x8000;
/// 11.3.6: the value of NIPR.SELECT that stops the fractional prescaler.
const NO_TAP: u32 = 7;

// 11: the sizes of the FIFOs.
const RX_FIFO: usize = 12;
const TX_FIFO: usize = 8;
/// 11.2.2: received data counts as old after this many quiet bit times.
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
    /// Each character with its status, as in URX.
    rx_fifo: VecDeque<u16>,
    tx_fifo: VecDeque<u8>,
    arriving: Option<Frame>,
    leaving: Option<Frame>,
    clocks_until_old: u64,
    rxd_connected: bool,
    txd_connected: bool,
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
            clocks_until_old: 0,
            rxd_connected: false,
            txd_connected: false,
            host: Host::default(),
        }
    }
}

impl Uart {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match offset {
            at::USTCNT => self.control,
            at::UBAUD => self.baud,
            at::URX => self.receiver_status() | self.rx_fifo.front().unwrap_or(&0),
            at::UTX => self.transmitter_status() | self.transmit_options,
            at::UMISC => self.options,
            at::NIPR => self.fraction,
            _ => 0,
        }
    }

    pub(crate) fn receiver_read(&mut self, lanes: u16) {
        if lanes & LOW != 0 && self.rx_fifo.pop_front().is_some() {
            // 11.3.3: reading a character clears OLD DATA.
            self.clocks_until_old = self.clocks(OLD_DATA_BITS);
        }
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match offset {
            at::USTCNT => write.store(&mut self.control, !0),
            at::UBAUD => write.store(&mut self.baud, 0x2F3F),
            at::UTX => {
                // 11.3.4: CTS DELTA can be written either way.
                write.store(&mut self.transmit_options, 0x1800 | TX_CTS_CHANGED);
                let has_room = self.tx_fifo.len() < TX_FIFO;
                self.tx_fifo.extend(write.low().filter(|_| has_room));
            }
            at::UMISC => write.store(&mut self.options, 0xFCFC),
            at::NIPR => write.store(&mut self.fraction, 0x87FF),
            _ => {}
        }
        if !self.is_on(RECEIVER_ON) {
            self.rx_fifo.clear();
            self.arriving = None;
        }
        // 11.2.1: clearing TXEN empties the FIFO, but the character on the line is completed.
        if !self.is_on(TRANSMITTER_ON) {
            self.tx_fifo.clear();
        }
        if self.control & UART_ON == 0 {
            self.leaving = None;
        }
        self.start_frames();
    }

    /// 11.1.3: RXD and TXD reach the host only through port E.
    pub(crate) fn connect(&mut self, ports: &Ports) {
        self.rxd_connected = ports.is_dedicated(signal::RXD);
        self.txd_connected = ports.is_dedicated(signal::TXD);
        self.start_frames();
    }

    fn is_on(&self, part: u16) -> bool {
        self.control & (UART_ON | part) == UART_ON | part
    }

    /// 11.2.2, 11.3.5: the FIFO is "full" with one place left, and "half" with four.
    fn receiver_status(&self) -> u16 {
        let held = self.rx_fifo.len();
        flag(held >= RX_FIFO - 1, RX_FULL)
            | flag(held >= RX_FIFO - 4, RX_HALF)
            | flag(held > 0, RX_READY)
            | flag(held > 0 && self.clocks_until_old == 0, RX_OLD_DATA)
    }

    /// 11.3.4. CTS STAT stays 0: it is the level of a pin that is low when clear to send (11.1.3).
    fn transmitter_status(&self) -> u16 {
        let held = self.tx_fifo.len();
        flag(held == 0, TX_EMPTY)
            | flag(held < TX_FIFO / 2, TX_HALF)
            | flag(held < TX_FIFO, TX_HAS_ROOM)
            | flag(held > 0 || self.leaving.is_some(), TX_BUSY)
    }

    fn has_bit_clock(&self) -> bool {
        self.fraction & FRACTIONAL == 0 || field(self.fraction, 10, 8) != NO_TAP
    }

    /// 11.2.3: the system clocks that `bits` bit times take.
    fn clocks(&self, bits: u64) -> u64 {
        const STEPS: u32 = 128;
        let prescaler_in_steps = if self.fraction & FRACTIONAL != 0 {
            (2 * STEPS + field(self.fraction, 7, 0)) << field(self.fraction, 10, 8)
        } else {
            STEPS * (65 - field(self.baud, 5, 0))
        };
        let samples = if self.control & SYNCHRONOUS != 0 { 1 } else { 16 };
        let divider = samples << field(self.baud, 10, 8);
        bits * divider * u64::from(prescaler_in_steps) / u64::from(STEPS)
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
        if !self.has_bit_clock() {
            return;
        }
        if self.leaving.is_none() {
            self.leaving = self.tx_fifo.pop_front().map(|byte| self.frame(byte));
        }
        let listens = self.is_on(RECEIVER_ON) && self.rxd_connected && self.options & LOOPBACK == 0;
        if self.arriving.is_none() && listens {
            self.arriving = self.host.unsent.pop_front().map(|byte| self.frame(byte));
        }
    }

    fn receive(&mut self, byte: u8) {
        // 11.3.3: an overrun overwrites a character, here the newest, and marks what follows it.
        let overrun = self.rx_fifo.len() == RX_FIFO;
        self.rx_fifo.truncate(RX_FIFO - 1);
        if self.is_on(RECEIVER_ON) {
            self.rx_fifo.push_back(u16::from(byte) | flag(overrun, RX_OVERRUN));
        }
        self.clocks_until_old = self.clocks(OLD_DATA_BITS);
    }

    fn deliver(&mut self, byte: u8) {
        // 11.3.5: loopback leaves TXD alone.
        if self.options & LOOPBACK != 0 {
            self.receive(byte);
        }
        if self.txd_connected && self.host.received.len() < HOST_BUFFER {
            self.host.received.push(byte);
        }
    }

    fn clocks_to_next_change(&self) -> Option<u64> {
        let left = |frame: Option<Frame>| frame.map_or(u64::MAX, |frame| frame.clocks_left);
        let ageing = if self.clocks_until_old > 0 { self.clocks_until_old } else { u64::MAX };
        let soonest = left(self.arriving).min(left(self.leaving)).min(ageing);
        (soonest < u64::MAX && self.has_bit_clock()).then_some(soonest)
    }

    pub(crate) fn advance(&mut self, mut clocks: u64) {
        while let Some(next) = self.clocks_to_next_change().filter(|_| clocks > 0) {
            let step = next.min(clocks);
            clocks -= step;
            self.clocks_until_old = self.clocks_until_old.saturating_sub(step);
            if let Some(byte) = finish(&mut self.arriving, step) {
                self.receive(byte);
            }
            if let Some(byte) = finish(&mut self.leaving, step) {
                self.deliver(byte);
            }
            self.start_frames();
        }
    }

    /// 11.3.1: the request is the OR of the enabled conditions, and is not latched.
    pub(crate) fn requests(&self) -> bool {
        if self.control & UART_ON == 0 {
            return false;
        }
        let (receiver, transmitter) = (self.receiver_status(), self.transmitter_status());
        // Arranged as their enable bits are in USTCNT.
        let conditions = field(receiver, 12, 12) << 7
            | field(self.transmit_options, 8, 8) << 6
            | field(receiver, 15, 13) << 3
            | field(transmitter, 15, 13);
        conditions & u32::from(self.control) != 0
    }

    pub(crate) fn next_event(&self) -> Ticks {
        self.clocks_to_next_change().map_or(Ticks::NEVER, Ticks::system)
    }
}
