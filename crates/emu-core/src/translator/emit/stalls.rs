//! The stalls of a path's bus cycles. They are constants, except after a short shift by a register.
//!
//! A tree's first stall depends on the idle clocks before its head. Each way into the tree knows
//! those, and so pays what they add ahead of time.

use emu_codegen::Type::{I8, I32, I64};
use emu_codegen::{Op, Place, Value};

use super::values::{Values, in_frame};
use crate::translator::assumptions::Memory;
use crate::{Stall, Timeline};

const MOST_IDLE: u64 = u8::MAX as u64;

/// The packed stalls by [`Memory`] and idle clocks. They go on far enough for any byte to index
/// from any of them.
pub(in crate::translator) struct StallLookup([[u64; 512]; 2]);

impl StallLookup {
    pub(in crate::translator) fn new(timeline: &Timeline) -> Self {
        Self(
            [&timeline.window_stalls, &timeline.rom_stalls].map(|table| {
                std::array::from_fn(|idle| table.packed[idle.min(MOST_IDLE as usize)])
            }),
        )
    }

    fn onward(&self, memory: Memory, idle_clocks: u64) -> &[u64] {
        &self.0[memory as usize][idle_clocks.min(MOST_IDLE) as usize..]
    }
}

/// A constant, and perhaps a part that depends on data.
#[derive(Clone, Copy, Default)]
struct Sum {
    known: u64,
    unknown: Option<Value>,
}

impl Sum {
    fn add(&mut self, values: &mut Values, term: Value) {
        match values.as_constant(term) {
            Some(number) => self.known = self.known.wrapping_add(number),
            None => self.unknown = Some(self.unknown.map_or(term, |sum| values.add(sum, term))),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stalls<'a> {
    /// It must stay where it is for as long as the code lives.
    table: &'a StallLookup,
    /// The clocks since the last bus cycle.
    idle: Sum,
    /// Until a tree's first bus cycle: the leading idle clocks for which it was prepaid.
    prepaid: Option<u8>,
    /// Packed, since the head.
    total: Sum,
}

impl<'a> Stalls<'a> {
    /// While translated code runs, the frame has no idle clocks and nothing prepaid.
    pub(super) fn take_idle_clocks(values: &mut Values) -> Value {
        let (idle_clocks, none) = (values.load(I8, in_frame!(idle_clocks)), values.long(0));
        values.store(in_frame!(idle_clocks), none);
        values.zero_extend(idle_clocks, I32)
    }

    pub(super) fn new(
        table: &'a StallLookup,
        idle_clocks: Option<Value>,
        prepaid: Option<u8>,
    ) -> Self {
        Self { table, idle: Sum { known: 0, unknown: idle_clocks }, prepaid, total: Sum::default() }
    }

    /// Adds idle clocks: a constant, and a long that depends on data.
    pub(super) fn pass_idle(&mut self, values: &mut Values, known: u32, unknown: Option<Value>) {
        self.idle.known += u64::from(known);
        unknown.into_iter().for_each(|clocks| self.idle.add(values, clocks));
    }

    /// Returns the most time that its stall can take.
    pub(super) fn bus_cycle(&mut self, values: &mut Values, memory: Memory) -> i64 {
        let idle = std::mem::take(&mut self.idle);
        let unknown = if self.prepaid.take().is_some() { None } else { idle.unknown };
        self.add_stall(values, memory, Sum { unknown, ..idle })
    }

    fn add_stall(&mut self, values: &mut Values, memory: Memory, idle: Sum) -> i64 {
        let most = idle.unknown.map_or(0, |more| values.possible_bits(more).min(MOST_IDLE));
        let onward = self.table.onward(memory, idle.known);
        let reachable = &onward[..=most as usize];
        if let Some(more) = idle.unknown.filter(|_| reachable.iter().any(|&own| own != onward[0])) {
            let index = at_most(values, more, MOST_IDLE);
            // Whatever is known of it, the index that reaches the host's memory is a byte.
            let byte = values.plain(I8, Op::Narrow(index));
            let first = values.constant(I64, onward.as_ptr().expose_provenance() as u64);
            let entry = values.index(first, byte, size_of::<u64>());
            let stall = values.load(I64, Place::Host(entry, 0));
            self.total.add(values, stall);
        } else {
            self.total.known = self.total.known.wrapping_add(onward[0]);
        }
        reachable.iter().map(|&packed| time_of(packed)).fold(0, i64::max)
    }

    /// For a head that is prepaid for so many leading clocks. Returns the most time that it adds, which
    /// may be negative.
    pub(super) fn prepay(&mut self, values: &mut Values, prepaid: Option<u8>) -> i64 {
        let Some(leading) = prepaid.map(u64::from) else { return 0 };
        let own = self.table.onward(Memory::Ram, leading)[0];
        self.total.known = self.total.known.wrapping_sub(own);
        let idle = Sum { known: self.idle.known + leading, ..self.idle };
        self.add_stall(values, Memory::Ram, idle) - time_of(own)
    }

    /// Brings the frame up to date.
    pub(super) fn leave(self, values: &mut Values) {
        let idle_clocks = self.idle_clocks(values);
        if values.as_constant(idle_clocks) != Some(0) {
            values.store(in_frame!(idle_clocks), idle_clocks);
        }
        if let Some(leading) = self.prepaid {
            let leading = values.long(leading.into());
            values.store(in_frame!(prepaid), leading);
        }
    }

    pub(super) fn idle_clocks(&self, values: &mut Values) -> Value {
        let known = self.idle.known.min(MOST_IDLE) as u32;
        let Some(more) = self.idle.unknown else { return values.long(known) };
        let sum = values.offset(more, known);
        at_most(values, sum, MOST_IDLE)
    }

    /// A constant, and perhaps a quad that depends on data.
    pub(super) fn total(self) -> (u64, Option<Value>) {
        (self.total.known, self.total.unknown)
    }
}

fn time_of(packed: u64) -> i64 {
    Stall::unpack(packed).total().cast_signed()
}

fn at_most(values: &mut Values, number: Value, most: u64) -> Value {
    if values.possible_bits(number) <= most { number } else { values.clamp(number, most) }
}
