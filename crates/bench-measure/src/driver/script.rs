//! The driver's parameter block, laid out as `guest/driver/script.h` says.

use bench_guest::catalogue::Kind;
use palmos_hle::{Database, System};

use crate::error::{Error, MemoryError, RequestError, Result, ScriptError};
use crate::guest::{Argument, Buffer, Call, Section, Slot};
use crate::request::Job;

const VERSION: u16 = 1;
const TITLE_BYTES: usize = 32;
const HEADER_BYTES: usize = 78;
const BUFFER_BYTES: usize = 8;
const STEP_BYTES: usize = 64;
const STEP_ARGUMENTS: usize = 18;
const FIXUP_BYTES: usize = 4;
const FIXUP_LIBRARY: u16 = 0xFFFF;

/// Leaves room in a Palm V's heap, and is within what period libraries take in one call.
const PIECE_LIMIT: u32 = 16 * 1024;
const CHUNK_LIMIT: u32 = Database::MAX_ENTRY_BYTES as u32;

/// Where far buffers start: those that the table's 16-bit fields cannot describe. Each is listed
/// as empty and at `FAR_ANCHOR`, and every pointer to it has the rest of the distance added.
const FAR_START: u32 = 1 << 16;
const FAR_ANCHOR: u16 = 2;
/// Lies between them, so that an overrun shows.
const FAR_GAP: u32 = 16;

/// The slots of every script. A library's own follow.
const SLOTS: [Slot; 7] =
    [Slot::Key, Slot::Iv, Slot::Extra, Slot::Message, Slot::Output, Slot::Result, Slot::Figures];

/// An encoded script, with what the host must know to follow it. Offsets count from its start.
#[derive(Debug)]
pub(crate) struct Script {
    pub(crate) bytes: Vec<u8>,
    /// The longest piece of the message.
    pub(crate) piece_bytes: u32,
    /// The longs that hold a slot's length.
    pub(crate) lengths: Vec<(u32, Slot)>,
    /// The longs that hold a returned pointer, each with that pointer's index.
    pub(crate) returned: Vec<(u32, usize)>,
    /// The bytes of each buffer, without any that only pad it.
    pub(crate) sizes: Vec<(Slot, u32)>,
    /// In the script's order.
    calls: Vec<Call>,
    steps_offset: usize,
    /// Where in its buffer the message starts.
    misalignment: u32,
    /// The offset and the size of each buffer that is far. Only extended memory has any.
    far: Vec<Option<(u32, u32)>>,
}

enum Contents<'a> {
    Zeroed(u32),
    /// The first sample's bytes, in room for any sample's.
    Bytes(&'a [u8], usize),
    Record(&'a [Argument]),
}

impl Contents<'_> {
    /// Its size, unless it is a record, which is always small.
    fn size(&self) -> u32 {
        match *self {
            Self::Zeroed(size) => size,
            Self::Bytes(_, room) => room as u32,
            Self::Record(_) => 0,
        }
    }
}

impl Script {
    pub(crate) fn new(job: &Job, bundle_offset: u32) -> Result<Self> {
        let mut calls = job.binding.calls.clone();
        calls.sort_by_key(|call| call.section);
        let piece_bytes = piece_bytes(job, &calls)?;
        let misalignment = u32::from(job.options().word("alignment") == "odd");
        let buffers = buffers(job, &calls, piece_bytes + misalignment);
        let steps_offset = HEADER_BYTES + BUFFER_BYTES * buffers.len();
        let (bytes, lengths, returned, sizes) = Default::default();
        let far = far_buffers(job, &buffers)?;
        let script = Self {
            bytes,
            piece_bytes,
            lengths,
            returned,
            sizes,
            calls,
            steps_offset,
            misalignment,
            far,
        };

        let mut encoder = Encoder { job, script, fixups: Vec::new() };
        encoder.encode(&buffers, bundle_offset).map_err(|problem| RequestError::Script {
            guest: job.guest.name().to_owned(),
            problem,
        })?;
        Ok(encoder.script)
    }

    /// The call whose step lies at `offset`.
    pub(crate) fn call_at(&self, offset: u32) -> Option<&Call> {
        self.calls.get((offset as usize).checked_sub(self.steps_offset)? / STEP_BYTES)
    }

    /// The offset of the arguments of one of its own calls.
    pub(crate) fn arguments_of(&self, call: &Call) -> u32 {
        let index = self.calls.iter().position(|own| std::ptr::eq(own, call));
        (self.steps_offset + STEP_BYTES * index.expect("it is its own") + STEP_ARGUMENTS) as u32
    }

    /// Whether each of `--calls` begins with this one of its own calls.
    pub(crate) fn starts_timed_work(&self, call: &Call) -> bool {
        let mut timed = self.calls.iter().filter(|own| own.section == Section::Timed);
        timed.find(|own| own.function.is_some()).is_some_and(|first| std::ptr::eq(first, call))
    }

    /// The offset of the long in which the driver keeps a buffer's address, and what to add to it.
    pub(crate) fn pointer(&self, slot: Slot) -> (u32, u32) {
        let skip = if slot == Slot::Message { self.misalignment } else { 0 };
        let distance = self.far[index(slot)].map_or(0, |(at, _)| at - u32::from(FAR_ANCHOR));
        ((HEADER_BYTES + BUFFER_BYTES * index(slot)) as u32, distance + skip)
    }

    /// The bytes of all far buffers together.
    pub(crate) fn far_bytes(&self) -> u32 {
        self.far.iter().flatten().map(|(_, size)| size).sum()
    }
}

fn far_buffers(job: &Job, buffers: &[Contents]) -> Result<Vec<Option<(u32, u32)>>> {
    /// For the steps and the records, which share the script with the inputs.
    const NEAR_RESERVE: u32 = 2048;
    let machine = &job.platform.settings.machine;
    if !machine.extended_memory {
        return Ok(vec![None; buffers.len()]);
    }
    let bytes: u64 = buffers.iter().map(|contents| u64::from(contents.size())).sum();
    if bytes > machine.unprotected_size().into() {
        let (name, purpose) = (job.guest.name().to_owned(), "for its context and buffers");
        return Err(Error::run(MemoryError::Exhausted { name, bytes, purpose }));
    }
    let is_input = |contents: &&Contents| matches!(contents, Contents::Bytes(..));
    let input_bytes: u32 = buffers.iter().filter(is_input).map(Contents::size).sum();
    let mut end = FAR_START + FAR_GAP;
    let place = |contents: &Contents| {
        let (start, size) = (end, contents.size());
        let is_far =
            size > CHUNK_LIMIT || is_input(&contents) && input_bytes > CHUNK_LIMIT - NEAR_RESERVE;
        end += if is_far { size.next_multiple_of(4) + FAR_GAP } else { 0 };
        is_far.then_some((start, size))
    };
    Ok(buffers.iter().map(place).collect())
}

fn index(slot: Slot) -> usize {
    match slot {
        Slot::Own(number) => SLOTS.len() + number,
        _ => SLOTS.iter().position(|&known| known == slot).expect("all others are listed"),
    }
}

fn piece_bytes(job: &Job, calls: &[Call]) -> Result<u32> {
    let (algorithm, length) = (&job.guest.algorithm, job.message_bytes());
    if algorithm.kind == Kind::Operation || calls.iter().any(Call::is_piecewise) {
        let block = algorithm.block_bytes.clamp(1, PIECE_LIMIT);
        return Ok(length.min(job.binding.piece_bytes.unwrap_or(PIECE_LIMIT / block * block)));
    }
    let limit = CHUNK_LIMIT.saturating_sub(job.result_bytes + 1);
    if length > limit && !job.platform.settings.machine.extended_memory {
        return Err(
            RequestError::MessageExceedsChunk { guest: algorithm.name.clone(), limit }.into()
        );
    }
    Ok(length)
}

fn buffers<'a>(job: &'a Job, calls: &[Call], message_bytes: u32) -> Vec<Contents<'a>> {
    let standard = SLOTS.map(|slot| match slot {
        Slot::Message => Contents::Zeroed(message_bytes),
        Slot::Output if calls.iter().any(|call| call.takes(slot)) => {
            Contents::Zeroed(message_bytes + job.result_bytes)
        }
        Slot::Output => Contents::Zeroed(0),
        Slot::Result => Contents::Zeroed(job.result_bytes),
        Slot::Figures => Contents::Zeroed(4 * job.guest.algorithm.figures.len() as u32),
        _ => {
            let room = job.inputs.iter().map(|inputs| slot.contents(inputs).len()).max();
            Contents::Bytes(slot.contents(&job.inputs[0]), room.unwrap_or(0))
        }
    });
    let own = job.binding.buffers.iter().map(|buffer| match buffer {
        Buffer::Zeroed(size) => Contents::Zeroed(*size),
        Buffer::Record(fields) => Contents::Record(fields),
    });
    standard.into_iter().chain(own).collect()
}

struct Encoder<'a> {
    job: &'a Job,
    script: Script,
    /// An offset and a buffer each.
    fixups: Vec<[u16; 2]>,
}

impl Encoder<'_> {
    fn encode(&mut self, buffers: &[Contents], bundle_offset: u32) -> Result<(), ScriptError> {
        // The header and the tables are filled in last, when their contents are known.
        self.script.bytes.resize(self.script.steps_offset, 0);
        for call in self.script.calls.clone() {
            self.step(&call)?;
        }
        let fixups_offset = self.offset();
        let fields = buffers.iter().flat_map(|contents| match contents {
            Contents::Record(fields) => *fields,
            _ => &[],
        });
        let room = FIXUP_BYTES * (self.fixups.len() + fields.count());
        self.script.bytes.resize(fixups_offset + room, 0);

        let mut table = Vec::new();
        let slots = SLOTS.into_iter().chain((0..).map(Slot::Own));
        for ((index, contents), slot) in buffers.iter().enumerate().zip(slots) {
            let is_far = self.script.far[index].is_some();
            let [size, offset] = if is_far { [0, FAR_ANCHOR] } else { self.buffer(contents)? };
            table.extend([0, 0, size, offset]);
            let used = match contents {
                Contents::Record(_) => size.into(),
                _ if slot == Slot::Message => self.script.piece_bytes,
                _ => contents.size(),
            };
            self.script.sizes.push((slot, used));
        }
        if self.offset() > CHUNK_LIMIT as usize {
            return Err(ScriptError::InputsTooLarge { limit: CHUNK_LIMIT });
        }
        let start = [self.header(buffers.len(), bundle_offset), words(&table)].concat();
        let fixups = words(self.fixups.as_flattened());
        self.script.bytes[..start.len()].copy_from_slice(&start);
        self.script.bytes[fixups_offset..][..fixups.len()].copy_from_slice(&fixups);
        for (contents, place) in buffers.iter().zip(&self.script.far) {
            let Some((start, size)) = *place else { continue };
            self.script.bytes.resize(start as usize, System::RUBBISH);
            if let Contents::Bytes(first, _) = contents {
                self.script.bytes.extend(*first);
            }
            self.script.bytes.resize((start + size) as usize, 0);
        }
        Ok(())
    }

    fn header(&self, buffer_count: usize, bundle_offset: u32) -> Vec<u8> {
        use Section::*;
        let (job, calls) = (self.job, &self.script.calls);
        let library = &job.binding.code.database;
        let counts = [bundle_offset, job.samples, job.calls, job.message_bytes()];
        let sizes = [self.script.piece_bytes as usize, buffer_count, self.fixups.len()];
        let starts = [Open, BeforeSample, Timed, AfterSample, Close]
            .map(|section| calls.partition_point(|call| call.section < section));
        let shorts = sizes.into_iter().chain(starts).chain([calls.len()]).map(|n| n as u16);

        let mut header = words(&[VERSION, job.binding.linkage as u16]);
        header.extend([library.kind.0, library.creator.0].as_flattened());
        header.extend(counts.map(u32::to_be_bytes).as_flattened());
        header.extend(shorts.flat_map(u16::to_be_bytes));
        header.extend(job.guest.name().bytes().take(TITLE_BYTES - 1));
        header.resize(HEADER_BYTES, 0);
        header
    }

    fn step(&mut self, call: &Call) -> Result<(), ScriptError> {
        let start = self.offset();
        self.script.bytes.resize(start + STEP_ARGUMENTS, 0);
        let written = |encoder: &Self| ((encoder.offset() - start - STEP_ARGUMENTS) / 2) as u16;
        let mut length_word = 0;
        for &argument in &call.arguments {
            self.argument(argument);
            if matches!(argument, Argument::PieceWord | Argument::PieceLong) {
                length_word = written(self) - 1;
            }
        }
        if self.offset() > start + STEP_BYTES {
            return Err(ScriptError::TooManyArguments { call: call.name.clone() });
        }
        let action = if call.function.is_some() { call.is_piecewise().into() } else { 2 };
        let function = call.function.unwrap_or(0);
        let fields = words(&[action, function, call.status_mask, written(self), length_word]);
        self.script.bytes[start + 8..start + STEP_ARGUMENTS].copy_from_slice(&fields);
        self.script.bytes.resize(start + STEP_BYTES, 0);
        Ok(())
    }

    /// Returns its size, and its offset if it lies in the script.
    fn buffer(&mut self, contents: &Contents) -> Result<[u16; 2], ScriptError> {
        let start = self.offset();
        match *contents {
            Contents::Zeroed(0) => {}
            Contents::Zeroed(size @ ..=CHUNK_LIMIT) => return Ok([size as u16, 0]),
            Contents::Zeroed(size) => {
                return Err(ScriptError::BufferTooLarge { size, limit: CHUNK_LIMIT });
            }
            Contents::Bytes(first, room) => {
                self.script.bytes.extend(first);
                self.script.bytes.resize(start + room.next_multiple_of(2), 0);
            }
            Contents::Record(fields) => fields.iter().for_each(|&field| self.argument(field)),
        }
        Ok([self.offset() - start, start].map(|number| number as u16))
    }

    fn argument(&mut self, argument: Argument) {
        let offset = self.offset();
        let mut relative_to = |buffer: u16| self.fixups.push([offset as u16, buffer]);
        let long = match argument {
            Argument::Word(word) | Argument::CarriedWord(word) => {
                return self.script.bytes.extend(word.to_be_bytes());
            }
            Argument::PieceWord => return self.script.bytes.extend([0; 2]),
            Argument::Reference => {
                relative_to(FIXUP_LIBRARY);
                return self.script.bytes.extend([0; 2]);
            }
            Argument::Long(long) | Argument::CarriedLong(long) => long,
            Argument::PieceLong => 0,
            Argument::Pointer(slot) => return self.argument(Argument::Field(slot, 0)),
            Argument::Field(slot, field) => {
                relative_to(index(slot) as u16);
                self.script.pointer(slot).1 + u32::from(field)
            }
            Argument::Returned(index) => {
                self.script.returned.push((offset as u32, index));
                0
            }
            Argument::Length(slot) => {
                self.script.lengths.push((offset as u32, slot));
                slot.contents(&self.job.inputs[0]).len() as u32
            }
        };
        self.script.bytes.extend(long.to_be_bytes());
    }

    fn offset(&self) -> usize {
        self.script.bytes.len()
    }
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().copied().flat_map(u16::to_be_bytes).collect()
}
