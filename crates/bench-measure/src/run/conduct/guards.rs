//! The memory that a call must leave alone.
//!
//! Nothing is added around the buffers, since that would change what the heap has free and what
//! allocating costs. Their guards are the HLE's chunk headers, and all the driver's other memory.

use std::ops::Range;

use emu_core::Address;
use palmos_hle::System;

use super::convention::Convention;
use crate::driver::Script;
use crate::error::{Misconduct, Trespass};
use crate::guest::{Binding, Buffer, Call, Slot};

const CHUNK_HEADER_BYTES: u32 = 8;
/// How far a period library may write past a buffer, as Wong's do when they close. Palm OS survives
/// zeros there, and the HLE's check of the heap reports anything that it would not.
const LEEWAY: u32 = 2;
/// Between the vectors and the dynamic heap, on every device.
const SYSTEM_GLOBALS: Range<u32> = 0x100..0x15B0;
/// The least that the driver has on the stack above a call's arguments.
const DRIVER_FRAME_BYTES: u32 = 96;
/// How far below its lowest stack pointer a call is watched.
const BELOW_STACK_BYTES: u32 = 256;
const DEEPEST_PAINT: u32 = 64 * 1024;

/// A buffer, as the call in progress may use it.
#[derive(Clone, Debug)]
struct Grant {
    slot: Slot,
    bytes: Range<u32>,
    is_argument: bool,
    is_writable: bool,
}

pub(super) struct Guards<'a> {
    binding: &'a Binding,
    buffers: Vec<(Slot, Range<u32>)>,
    /// The driver's chunks, each with the headers on both sides.
    chunks: Vec<Range<u32>>,
    /// What has changed through no fault of the guest's.
    exempt: Vec<Range<u32>>,
    /// The rest is of the call in progress.
    grants: Vec<Grant>,
    fences: Vec<Range<u32>>,
    /// The contents of the fences, one after another.
    saved: Vec<u8>,
    driver_frame: Range<u32>,
    /// The part of the stack that was filled before the call.
    painted: Range<u32>,
    below_stack: Range<u32>,
}

impl<'a> Guards<'a> {
    /// For a driver that has allocated the buffers of the script at `base`.
    pub(super) fn new(
        binding: &'a Binding,
        script: &Script,
        base: Address,
        system: &mut System,
    ) -> Option<Self> {
        let whole_script = base.0..base.0.checked_add(script.bytes.len() as u32)?;
        let (mut buffers, mut chunks) = (Vec::new(), vec![whole_script.clone()]);
        for &(slot, size) in &script.sizes {
            let (offset, skip) = script.pointer(slot);
            let start = u32::from_be_bytes(*system.read(base + offset, 4).ok()?.first_chunk()?);
            system.read(Address(start), (skip + size) as usize).ok()?;
            let end = start + skip + size;
            buffers.push((slot, start + skip..end));
            chunks.extend((end > start && !whole_script.contains(&start)).then_some(start..end));
        }
        for chunk in &mut chunks {
            let start = chunk.start.saturating_sub(CHUNK_HEADER_BYTES);
            *chunk = start..chunk.end.next_multiple_of(2) + CHUNK_HEADER_BYTES;
        }
        // Or a write of zeros would not show.
        paint(system, SYSTEM_GLOBALS);
        let (exempt, grants, fences, saved, driver_frame, painted, below_stack) =
            Default::default();
        Some(Self {
            binding,
            buffers,
            chunks,
            exempt,
            grants,
            fences,
            saved,
            driver_frame,
            painted,
            below_stack,
        })
    }

    /// Fills the stack that the next call may use, so that a write below its end will show.
    pub(super) fn paint_stack(&mut self, system: &mut System) {
        let (sp, depth) = (system.registers().sp().0, self.binding.stack_bytes);
        self.painted = sp.saturating_sub(depth.min(DEEPEST_PAINT) + BELOW_STACK_BYTES)..sp;
        paint(system, self.painted.clone());
    }

    /// Notes what `call` must not change. It is given `length` bytes of the message.
    pub(super) fn set(
        &mut self,
        call: &Call,
        length: u32,
        convention: &Convention,
        system: &System,
    ) {
        let binding = self.binding;
        self.grants.clear();
        self.grants.extend(self.buffers.iter().map(|buffer| grant(binding, call, length, buffer)));
        self.grants.sort_unstable_by_key(|grant| grant.bytes.start);
        // A GLib's record lies there, and is the GLib's to change.
        let is_own = follows_guest_h(binding);
        let frame_bytes = if is_own { DRIVER_FRAME_BYTES } else { 0 };
        self.driver_frame = convention.arguments_end..convention.arguments_end + frame_bytes;
        self.below_stack = 0..0;

        self.fences.clear();
        for area in self.chunks.iter().chain([&self.driver_frame, &SYSTEM_GLOBALS]) {
            let mut start = area.start;
            for Grant { bytes, .. } in self.grants.iter().filter(|grant| grant.is_writable) {
                let end = if is_own { bytes.end } else { bytes.end.next_multiple_of(2) + LEEWAY };
                if bytes.start < area.end && end > start {
                    self.fences.push(start..bytes.start);
                    start = end;
                }
            }
            self.fences.push(start..area.end);
        }
        self.fences.retain(|fence| !fence.is_empty() && !self.exempt.contains(fence));
        self.saved.clear();
        self.fences.iter().for_each(|fence| self.saved.extend_from_slice(contents(system, fence)));
    }

    /// The call has ended, and its stack pointer went no lower than `lowest`.
    pub(super) fn close_stack(&mut self, lowest: u32) {
        let painted = std::mem::take(&mut self.painted);
        if painted.contains(&lowest) {
            self.below_stack = painted.start.max(lowest.saturating_sub(BELOW_STACK_BYTES))..lowest;
        }
    }

    /// A guarded byte that is not as it was.
    pub(super) fn damage(&self, system: &System) -> Option<Address> {
        let mut saved = &self.saved[..];
        let fenced = self.fences.iter().find_map(|fence| {
            let now = contents(system, fence);
            let before = saved.split_off(..now.len()).filter(|before| *before != now)?;
            Some(fence.start + now.iter().zip(before).position(|(a, b)| a != b)? as u32)
        });
        let below_stack = || {
            let mut bytes = contents(system, &self.below_stack).iter();
            Some(self.below_stack.start + bytes.position(|&it| it != System::RUBBISH)? as u32)
        };
        fenced.or_else(below_stack).map(Address)
    }

    /// Stops guarding the place of `address`.
    pub(super) fn excuse(&mut self, address: Address) {
        self.exempt.extend(self.fences.iter().find(|fence| fence.contains(&address.0)).cloned());
    }

    /// What it means that a guest, now in this state, has just changed `address`.
    pub(super) fn judge(&self, address: Address, system: &System) -> Option<Misconduct> {
        const TIMER_LEVEL: u8 = 6;
        let (at, registers) = (address.0, system.registers());
        let trespass = if self.below_stack.contains(&at) {
            let distance = registers.sp().0.checked_sub(at).filter(|&distance| distance > 0)?;
            (registers.interrupt_mask() < TIMER_LEVEL).then_some(Trespass::BelowStack(distance))?
        } else if self.driver_frame.contains(&at) {
            Trespass::CallersStack
        } else if SYSTEM_GLOBALS.contains(&at) {
            Trespass::SystemGlobals
        } else if self.chunks.iter().all(|chunk| at < chunk.start + CHUNK_HEADER_BYTES / 2) {
            // What the guest allocates lies below all the driver's chunks.
            Trespass::ChunkHeader
        } else {
            self.near_buffer(at)
        };
        Some(Misconduct::Write { address, trespass })
    }

    /// A buffer of the call's own is a likelier source of a stray write than its neighbours.
    fn near_buffer(&self, at: u32) -> Trespass {
        let distance = |Grant { bytes, .. }: &Grant| {
            bytes.start.saturating_sub(at).max((at + 1).saturating_sub(bytes.end))
        };
        let candidates = self.grants.iter().filter(|grant| {
            distance(grant) <= if grant.is_argument { 2 * CHUNK_HEADER_BYTES } else { 0 }
                || grant.is_writable && !grant.bytes.is_empty()
        });
        let nearest = candidates.min_by_key(|grant| {
            let is_just_past = grant.is_argument && grant.is_writable && at == grant.bytes.end;
            let is_near = grant.is_argument && distance(grant) <= CHUNK_HEADER_BYTES + 1;
            (!is_just_past, distance(grant) > 0, !is_near, distance(grant))
        });
        match nearest.filter(|grant| distance(grant) <= 2 * CHUNK_HEADER_BYTES) {
            Some(Grant { slot, bytes, is_argument, .. }) => {
                let (buffer, size) = (self.name(*slot), bytes.len() as u32);
                let offset = i64::from(at) - i64::from(bytes.start);
                let is_input = matches!(slot, Slot::Key | Slot::Iv | Slot::Extra);
                match offset {
                    ..0 => Trespass::Before { buffer, offset },
                    _ if at >= bytes.end => Trespass::Past { buffer, offset, size },
                    _ if is_input || *is_argument => Trespass::ReadOnly { buffer, offset },
                    _ => Trespass::NotGiven { buffer, offset },
                }
            }
            None => Trespass::Driver,
        }
    }

    fn name(&self, slot: Slot) -> &'static str {
        match slot {
            Slot::Key => "key",
            Slot::Iv => "IV",
            Slot::Extra => "extra input",
            Slot::Message => "message",
            Slot::Output => "output",
            Slot::Result => "result",
            Slot::Figures => "figures",
            Slot::Own(_) if !follows_guest_h(self.binding) => "buffer from the manifest",
            Slot::Own(_) if is_record(self.binding, slot) => "parameters",
            Slot::Own(_) => "context",
        }
    }
}

fn follows_guest_h(binding: &Binding) -> bool {
    binding.code.image.is_some()
}

fn is_record(binding: &Binding, slot: Slot) -> bool {
    matches!(slot, Slot::Own(index) if matches!(binding.buffers[index], Buffer::Record(_)))
}

/// A manifest does not say what is constant, or which pointers a library keeps between calls.
fn grant(binding: &Binding, call: &Call, length: u32, (slot, bytes): &(Slot, Range<u32>)) -> Grant {
    let (slot, mut bytes, is_argument) = (*slot, bytes.clone(), call.takes(*slot));
    let is_writable = match slot {
        _ if !follows_guest_h(binding) => true,
        Slot::Key | Slot::Iv | Slot::Extra => false,
        Slot::Own(_) => !is_record(binding, slot),
        Slot::Message if is_argument => {
            bytes.end = bytes.start + length;
            !binding.keeps_message
        }
        _ => is_argument,
    };
    Grant { slot, bytes, is_argument, is_writable }
}

fn contents<'s>(system: &'s System, bytes: &Range<u32>) -> &'s [u8] {
    system.read(Address(bytes.start), bytes.len()).unwrap_or_default()
}

fn paint(system: &mut System, bytes: Range<u32>) {
    if let Ok(place) = system.machine_mut().ram_mut().edit(Address(bytes.start), bytes.len()) {
        place.fill(System::RUBBISH);
    }
}
