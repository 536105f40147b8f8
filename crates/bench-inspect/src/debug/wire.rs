//! The framing of GDB's remote protocol, with its checksums and requests to send again.
//!
//! `gdbstub` takes any fault in these as the end of the session, so it is given sound packets only.

use std::io::{self, BufReader, Read, Write};
use std::net::TcpStream;

/// Far more than the size that GDB is told to keep to.
const PACKET_LIMIT: usize = 64 << 10;
const CTRL_C: u8 = 3;
/// The reply to a packet that cannot be acted on: `EINVAL`.
const REFUSAL: &[u8] = b"$E16#ac";

pub(super) struct Wire {
    stream: BufReader<TcpStream>,
    /// The packet that is coming in, from its `$`. The excess of one that is too long is left out.
    packet: Vec<u8>,
    is_too_long: bool,
    last_sent: Vec<u8>,
    /// Until GDB turns that off.
    pub(super) acknowledges: bool,
}

impl Wire {
    pub(super) fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        let (stream, packet, last_sent) = (BufReader::new(stream), Vec::new(), Vec::new());
        Ok(Self { stream, packet, is_too_long: false, last_sent, acknowledges: true })
    }

    /// The next sound packet, or Ctrl-C. Unless it `waits`, only if that has already come.
    pub(super) fn receive(&mut self, waits: bool) -> io::Result<Option<Vec<u8>>> {
        while let Some(byte) = self.next_byte(waits)? {
            match (byte, self.packet.is_empty()) {
                (b'$', _) => (self.packet, self.is_too_long) = (vec![byte], false),
                (CTRL_C, true) => return Ok(Some(vec![byte])),
                (b'-', true) if self.acknowledges => {
                    self.stream.get_ref().write_all(&self.last_sent)?
                }
                (_, true) => {}
                (_, false) => {
                    if let Some(packet) = self.add(byte)? {
                        return Ok(Some(packet));
                    }
                }
            }
        }
        Ok(None)
    }

    pub(super) fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(start) = bytes.iter().rposition(|&byte| byte == b'$') {
            self.last_sent = bytes[start..].to_vec();
        }
        self.stream.get_ref().write_all(bytes)
    }

    /// Answers a packet that would be no better if it were sent again.
    pub(super) fn refuse(&mut self) -> io::Result<()> {
        self.send(if self.acknowledges { b"+" } else { b"" })?;
        self.send(REFUSAL)
    }

    /// Returns the packet, if this byte ends a sound one.
    fn add(&mut self, byte: u8) -> io::Result<Option<Vec<u8>>> {
        let is_ending = byte == b'#' || matches!(self.packet[..], [.., b'#'] | [.., b'#', _]);
        match is_ending || self.packet.len() < PACKET_LIMIT {
            true => self.packet.push(byte),
            false => self.is_too_long = true,
        }
        let [_, body @ .., b'#', high, low] = &self.packet[..] else { return Ok(None) };
        let sum = format!("{:02x}", body.iter().copied().fold(0, u8::wrapping_add));
        let is_sound = sum.as_bytes().eq_ignore_ascii_case(&[*high, *low]);
        let packet = std::mem::take(&mut self.packet);
        match (self.is_too_long, is_sound) {
            (false, true) => return Ok(Some(packet)),
            (false, false) if self.acknowledges => self.send(b"-")?,
            _ => self.refuse()?,
        }
        Ok(None)
    }

    /// Leaves the stream blocking, so that a long reply waits for GDB rather than fails.
    fn next_byte(&mut self, waits: bool) -> io::Result<Option<u8>> {
        let (polls, mut byte) = (!waits && self.stream.buffer().is_empty(), [0]);
        if polls {
            self.stream.get_ref().set_nonblocking(true)?;
        }
        let read = self.stream.read_exact(&mut byte);
        if polls {
            self.stream.get_ref().set_nonblocking(false)?;
        }
        match read {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            read => read.map(|()| Some(byte[0])),
        }
    }
}
