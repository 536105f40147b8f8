//! The structure through which a guest takes the host's orders.

use bench_oracle::folder::{Call, Flaw, Function, Generator, Reply};
use emu_core::Address;
use palmos_hle::{Event, System};

use crate::error::{Error, GuestFault, Result, Trespass, WrongOutput};

/// The offsets of its fields.
const ORDER: u32 = 0;
const FUNCTION: u32 = 4;
const STATUS: u32 = 8;
const CHUNK: u32 = 12;
const SIZE: u32 = 16;
const OPERANDS: u32 = 20;
const OPERAND_COUNT: usize = 6;

/// What lies on each side of an operand.
const GUARD_BYTES: u32 = 16;

/// The randomness that one call may draw. It costs the guest nothing, so no cycle limit bounds it.
const MOST_RANDOM_BYTES: u64 = 1 << 28;
/// What a request counts as, beyond its bytes.
const REQUEST_BYTES: u64 = 128;

/// What the guest asks for with `TRAP #13`.
#[derive(Clone, Copy, Debug)]
pub(in crate::run) enum Petition {
    /// The next order, in the structure at this address.
    Order(Address),
    Random(Address, u32),
}

impl Petition {
    pub(in crate::run) fn of(event: &Event, system: &System) -> Option<Self> {
        let registers = system.registers();
        let address = Address(registers.a(0));
        match (event, registers.d(1)) {
            (Event::HostCall, 0x100) => Some(Self::Order(address)),
            (Event::HostCall, 0x101) => Some(Self::Random(address, registers.d(0))),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::run) enum Order {
    Leave,
    Call,
    Reserve,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    size: u32,
}

pub(in crate::run) struct Mailbox<'a> {
    guest: &'a str,
    pub(in crate::run) address: Address,
    /// Whether the message goes to an odd address.
    is_odd: bool,
    /// The memory that the guest has allocated for each operand.
    chunks: [Span; OPERAND_COUNT],
    /// The operand whose chunk the guest has been told to replace.
    reserving: Option<usize>,
    /// The rest is of the call in progress.
    operands: Vec<(Span, &'static str)>,
    random: Generator,
    random_bytes: u64,
}

impl<'a> Mailbox<'a> {
    pub(in crate::run) fn new(guest: &'a str, is_odd: bool, random: Generator) -> Self {
        let (address, chunks, reserving, operands, random_bytes) = Default::default();
        Self { guest, address, is_odd, chunks, reserving, operands, random, random_bytes }
    }

    pub(in crate::run) fn order(&self, order: Order, system: &mut System) -> Result<()> {
        self.set(ORDER, order as u32, system)
    }

    /// Orders memory for an operand of `call` that has too little. `false` if there is none.
    pub(in crate::run) fn reserve(&mut self, call: &Call, system: &mut System) -> Result<bool> {
        if let Some(index) = self.reserving.take() {
            self.chunks[index].start = self.get(CHUNK, system)?;
        }
        let needs = sizes(call).map(|size| size.saturating_add(2 * GUARD_BYTES + 1));
        let mut needs = needs.enumerate();
        let Some((index, size)) = needs.find(|&(index, size)| size > self.chunks[index].size)
        else {
            return Ok(false);
        };
        self.set(CHUNK, self.chunks[index].start, system)?;
        self.set(SIZE, size, system)?;
        self.order(Order::Reserve, system)?;
        (self.chunks[index].size, self.reserving) = (size, Some(index));
        Ok(true)
    }

    /// Puts the operands of `call` into the memory that has been reserved for them.
    pub(in crate::run) fn load(&mut self, call: &Call, system: &mut System) -> Result<()> {
        (self.random, self.random_bytes) = (call.random.clone(), 0);
        self.operands.clear();
        self.set(FUNCTION, call.number(), system)?;
        for (index, size) in sizes(call).enumerate() {
            let input = index.checked_sub(call.rooms.len());
            let message = usize::from(call.function == Function::Verify);
            let skip = u32::from(self.is_odd && input == Some(message));
            let start = self.chunks[index].start.wrapping_add(skip + GUARD_BYTES);
            // An output starts as zeros, or one that is not written would pass on the last call's.
            let zeros = if input.is_none() { vec![0; size as usize] } else { Vec::new() };
            let contents = input.map_or(&zeros, |input| &call.inputs[input]);
            let guarded = [&guard(2 * index), &contents[..], &guard(2 * index + 1)].concat();
            self.write(Address(start.wrapping_sub(GUARD_BYTES)), &guarded, system)?;
            self.set(OPERANDS + 8 * index as u32, start, system)?;
            self.set(OPERANDS + 8 * index as u32 + 4, size, system)?;
            let name = if input.is_some() { "input" } else { "output" };
            self.operands.push((Span { start, size }, name));
        }
        Ok(())
    }

    /// Where each operand has been put, the outputs first.
    pub(in crate::run) fn places(&self) -> impl Iterator<Item = (Address, u32)> {
        self.operands.iter().map(|(span, _)| (Address(span.start), span.size))
    }

    pub(in crate::run) fn give_random(
        &mut self,
        address: Address,
        count: u32,
        system: &mut System,
    ) -> Result<()> {
        let guest = self.guest.to_owned();
        if count > 0 && system.read(address, count as usize).is_err() {
            return Err(GuestFault::RandomOutsideRam { guest, address, count }.into());
        }
        self.random_bytes += REQUEST_BYTES + u64::from(count);
        if self.random_bytes > MOST_RANDOM_BYTES {
            return Err(GuestFault::EndlessRandomness { guest }.into());
        }
        let bytes = self.random.bytes(count as usize);
        if bytes.is_empty() { Ok(()) } else { self.write(address, &bytes, system) }
    }

    /// Renews what a call may draw, for one that has no operands here.
    pub(in crate::run) fn renew_random(&mut self) {
        self.random_bytes = 0;
    }

    /// The first byte beside an operand that has changed.
    pub(in crate::run) fn trespass(&self, system: &System) -> Option<(Address, Trespass)> {
        self.operands.iter().enumerate().find_map(|(index, &(Span { start, size }, buffer))| {
            let damage = |from: u32, number| {
                let found = system.read(Address(from), GUARD_BYTES as usize).ok()?;
                Some(from + found.iter().zip(guard(number)).position(|(&a, b)| a != b)? as u32)
            };
            let at = damage(start + size, 2 * index + 1)
                .or_else(|| damage(start - GUARD_BYTES, 2 * index))?;
            let trespass = match i64::from(at) - i64::from(start) {
                offset @ ..0 => Trespass::Before { buffer, offset },
                offset => Trespass::Past { buffer, offset, size },
            };
            Some((Address(at), trespass))
        })
    }

    /// What came of the call that has just ended.
    pub(in crate::run) fn reply(&self, call: &Call, system: &System) -> Result<Reply> {
        let status = self.get(STATUS, system)? as i32;
        let outputs = call.rooms.iter().zip(&self.operands).zip(0..);
        let outputs = outputs.map(|((&room, (span, _)), index)| {
            let written = if status == 0 { self.get(OPERANDS + 8 * index + 4, system)? } else { 0 };
            if written > room {
                let flaw = Flaw::TooLong { function: call.name(), written, room };
                return Err(WrongOutput::Folder { guest: self.guest.to_owned(), flaw }.into());
            }
            Ok(self.read(Address(span.start), written, system)?.to_vec())
        });
        Ok(Reply { status, outputs: outputs.collect::<Result<_>>()?, random: self.random.clone() })
    }

    fn get(&self, offset: u32, system: &System) -> Result<u32> {
        let bytes = self.read(self.address + offset, 4, system)?;
        Ok(u32::from_be_bytes(bytes.try_into().expect("four were read")))
    }

    fn set(&self, offset: u32, value: u32, system: &mut System) -> Result<()> {
        self.write(self.address + offset, &value.to_be_bytes(), system)
    }

    fn read<'s>(&self, address: Address, length: u32, system: &'s System) -> Result<&'s [u8]> {
        system.read(address, length as usize).map_err(|_| self.corrupted())
    }

    fn write(&self, address: Address, bytes: &[u8], system: &mut System) -> Result<()> {
        system.write(address, bytes).map_err(|_| self.corrupted())
    }

    fn corrupted(&self) -> Error {
        GuestFault::DriverCorrupted { guest: self.guest.to_owned() }.into()
    }
}

/// No two guards share a byte's value, or a copy that runs over from one to another would not show.
fn guard(number: usize) -> [u8; GUARD_BYTES as usize] {
    std::array::from_fn(|at| (0x21 + GUARD_BYTES as usize * number + at) as u8)
}

/// The outputs' rooms, and then the inputs' lengths.
fn sizes(call: &Call) -> impl Iterator<Item = u32> {
    call.rooms.iter().copied().chain(call.inputs.iter().map(|input| input.len() as u32))
}
