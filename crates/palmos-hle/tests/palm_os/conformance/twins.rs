//! Two systems that are given the same calls, and whatever they answer differently.

use std::collections::BTreeSet;

use emu_core::{Address, Clocks};
use palmos_hle::{Event, FourCc};

use crate::guest::{Argument, Guest, RTS, SYSTEM_CALL, bytes, trap};

/// Makes a call on both systems, and compares the part of the result that is named first.
macro_rules! probe {
    ($twins:ident, $result:ident = $name:ident($($argument:expr),*)) => {{
        let arguments = [$($crate::conformance::twins::Passed::from($argument)),*];
        $twins.call(stringify!($name), $crate::conformance::twins::Part::$result, &arguments)
    }};
}

/// A long that each system has its own value for: a pointer, a handle or an identifier.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Each(pub(super) [u32; 2]);

impl std::ops::Add<u32> for Each {
    type Output = Self;

    fn add(self, offset: u32) -> Self {
        Self(self.0.map(|address| address + offset))
    }
}

/// An argument's words on each system's stack.
#[derive(Clone)]
pub(super) struct Passed(pub(super) [Vec<u16>; 2]);

impl<T: Argument> From<T> for Passed {
    fn from(value: T) -> Self {
        let words = value.words();
        Self([words.clone(), words])
    }
}

impl From<Each> for Passed {
    fn from(each: Each) -> Self {
        Self(each.0.map(Argument::words))
    }
}

/// What counts of a call's result.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    Nothing,
    /// Whether the low byte of D0 is zero.
    Truth,
    Word,
    /// Whether the word is below, at or above zero.
    Sign,
    Long,
    /// Whether the long is zero.
    Id,
    /// A0: null, a place in one of the buffers, or some other address.
    Pointer,
}

/// Something that the systems did differently.
#[derive(Debug)]
pub(super) struct Difference {
    pub(super) call: &'static str,
    pub(super) details: String,
}

pub(super) struct Twins {
    guests: [Guest; 2],
    pub(super) random: fastrand::Rng,
    /// Their contents are compared after every call.
    buffers: Vec<(Each, usize)>,
    last_call: (&'static str, String),
    /// What the arguments point to, for the report.
    note: String,
    has_ended: bool,
    pub(super) called: BTreeSet<&'static str>,
    pub(super) differences: Vec<Difference>,
}

impl Twins {
    pub(super) fn new(guests: [Guest; 2], seed: u64) -> Self {
        let (buffers, last_call, note, has_ended, called, differences) = Default::default();
        let random = fastrand::Rng::with_seed(seed);
        Self { guests, random, buffers, last_call, note, has_ended, called, differences }
    }

    /// Bytes that must stay alike.
    pub(super) fn data(&mut self, bytes: &[u8]) -> Each {
        let address = self.unchecked(bytes);
        self.buffers.push((address, bytes.len()));
        address
    }

    /// Room for results that must be alike.
    pub(super) fn buffer(&mut self, size: usize) -> Each {
        self.data(&vec![0xEE; size])
    }

    pub(super) fn text(&mut self, text: impl AsRef<[u8]>) -> Each {
        self.data(&[text.as_ref(), &[0]].concat())
    }

    /// Bytes that may come to differ, such as room for a pointer.
    pub(super) fn unchecked(&mut self, bytes: &[u8]) -> Each {
        Each(self.guests.each_mut().map(|guest| guest.place(bytes).0))
    }

    pub(super) fn long_at(&self, address: Each) -> Each {
        Each([0, 1].map(|side| self.guests[side].long(Address(address.0[side]))))
    }

    pub(super) fn word_at(&self, address: Each) -> Passed {
        Passed([0, 1].map(|side| vec![self.guests[side].word(Address(address.0[side]))]))
    }

    pub(super) fn store(&mut self, address: Each, value: impl Into<Passed>) {
        for ((guest, address), words) in self.guests.iter_mut().zip(address.0).zip(value.into().0) {
            guest.system.write(Address(address), &bytes(&words)).unwrap();
        }
    }

    /// Describes the calls that follow.
    pub(super) fn note(&mut self, note: String) {
        self.note = format!(" {note}");
    }

    /// Compares a figure that follows from the last call.
    pub(super) fn compare<T: PartialEq + std::fmt::Debug>(&mut self, what: &str, both: [T; 2]) {
        if !self.has_ended {
            self.report(what, both);
        }
    }

    fn report<T: PartialEq + std::fmt::Debug>(&mut self, what: &str, both: [T; 2]) {
        if both[0] != both[1] {
            let ((call, arguments), [hle, real]) = (&self.last_call, both);
            let details =
                format!("({arguments}), {what}: {hle:x?} on the HLE, {real:x?} on the ROM");
            self.differences.push(Difference { call, details });
        }
    }

    /// Compares memory that the system allocated.
    pub(super) fn compare_bytes(&mut self, address: Each, length: usize) {
        let read = |side: usize| {
            let bytes = self.guests[side].system.read(Address(address.0[side]), length);
            bytes.ok().map(|bytes| bytes.escape_ascii().to_string())
        };
        self.compare("memory", [0, 1].map(read));
    }

    /// Compares whether two values are equal.
    pub(super) fn compare_identity(&mut self, one: Each, other: Each) {
        self.compare("is the same", [0, 1].map(|side| one.0[side] == other.0[side]));
    }

    /// Makes a call fail with an error that few others have, to show which calls replace it.
    pub(super) fn set_last_error(&mut self) {
        for guest in self.guests.iter_mut().filter(|_| !self.has_ended) {
            call!(guest, DmGet1Resource(FourCc(*b"none"), 0_u16));
        }
    }

    /// Compares what `DmGetLastErr` says of the last call.
    pub(super) fn compare_last_error(&mut self) {
        if !self.has_ended {
            self.called.insert("DmGetLastErr");
            let errors = self.guests.each_mut().map(Guest::last_error);
            self.compare("last error", errors);
        }
    }

    pub(super) fn ticks(&mut self) -> Each {
        probe!(self, Nothing = TimGetTicks())
    }

    pub(super) fn call(&mut self, name: &'static str, part: Part, arguments: &[Passed]) -> Each {
        self.execute(name, part, &[SYSTEM_CALL, trap(name)], arguments)
    }

    /// As [`call`](Self::call), by any instructions. Only the last call of a case may be fatal.
    pub(super) fn execute(
        &mut self,
        name: &'static str,
        part: Part,
        instructions: &[u16],
        arguments: &[Passed],
    ) -> Each {
        if self.has_ended {
            if self.differences.is_empty() {
                self.report("the case goes on after a fatal call", [true, false]);
            }
            return Each::default();
        }
        let stacks = [0, 1].map(|side| {
            arguments.iter().flat_map(|argument| argument.0[side].clone()).collect::<Vec<_>>()
        });
        self.called.insert(name);
        self.last_call = (name, format!("{instructions:04x?} {:04x?}{}", stacks[0], self.note));
        let ends = [0, 1].map(|side| run(&mut self.guests[side], instructions, &stacks[side]));
        self.has_ended = ends.iter().any(Result::is_err);
        if ends.iter().all(Result::is_err) {
            return Each::default();
        }
        if self.has_ended {
            self.report("its end", ends);
            return Each::default();
        }

        let results = Each(self.guests.each_ref().map(|guest| match part {
            Part::Pointer => guest.system.registers().a(0),
            _ => guest.system.registers().d(0),
        }));
        self.compare("result", [0, 1].map(|side| self.meaning(part, side, results.0[side])));
        self.compare_buffers();
        results
    }

    fn meaning(&self, part: Part, side: usize, result: u32) -> i64 {
        let offset = result.wrapping_sub(self.guests[side].code.0);
        match part {
            Part::Nothing => 0,
            Part::Truth => (result as u8 != 0).into(),
            Part::Word => (result as u16).into(),
            Part::Sign => (result as i16).signum().into(),
            Part::Long => result.into(),
            Part::Pointer if (offset as usize) < crate::guest::BLOCK_BYTES => -i64::from(offset),
            Part::Id | Part::Pointer => (result != 0).into(),
        }
    }

    /// The second system's bytes then replace the first's, so that a difference is reported once.
    fn compare_buffers(&mut self) {
        for (address, length) in self.buffers.clone() {
            self.compare_bytes(address, length);
            let bytes = self.guests[1].read(Address(address.0[1]), length).to_vec();
            self.guests[0].system.write(Address(address.0[0]), &bytes).unwrap();
        }
    }

    /// Fewer than `limit` characters of an alphabet.
    pub(super) fn random_text(&mut self, alphabet: &[u8], limit: usize) -> Vec<u8> {
        let length = self.random.usize(..limit);
        (0..length).map(|_| alphabet[self.random.usize(..alphabet.len())]).collect()
    }

    pub(super) fn random_bytes(&mut self, length: usize) -> Vec<u8> {
        (0..length).map(|_| self.random.u8(..)).collect()
    }

    /// As likely to be short as long.
    pub(super) fn random_long(&mut self) -> i32 {
        self.random.i32(..) >> self.random.u32(..32)
    }

    pub(super) fn random_code(&mut self) -> FourCc {
        FourCc([b'Q', b'z', self.random.u8(b'a'..=b'z'), self.random.u8(b'0'..=b'9')])
    }
}

/// Fails if the call is fatal, or is still waiting after some seconds.
fn run(guest: &mut Guest, instructions: &[u16], arguments: &[u16]) -> Result<(), String> {
    let pushes: Vec<u16> = arguments.iter().rev().flat_map(|&word| [0x3F3C, word]).collect();
    let code = [&pushes, instructions, &[0x4FEF, 2 * arguments.len() as u16, RTS]].concat();
    guest.system.write(guest.code, &bytes(&code)).unwrap();
    let deadline = guest.system.now() + Clocks(60_000_000);
    loop {
        match guest.system.run(deadline).map_err(|fault| fault.to_string())? {
            Event::HostCall => return Ok(()),
            Event::Ticks(_) => {}
            _ => return Err("it does not return".into()),
        }
    }
}
