//! The stalls of a path's bus cycles. They are constants, except after a short shift by a register.
//!
//! A tree's first stall depends on the idle clocks before its head. Each way into the tree knows
//! those, and so pays what they add ahead of time; see [`Frame::prepay`].

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Type, Value};

use super::values::Values;
use crate::Timeline;
use crate::translator::assumptions::Memory;
use crate::translator::frame::Frame;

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
    frame: Value,
    /// The clocks since the last bus cycle.
    idle: Sum,
    /// Until a tree's first bus cycle: the leading idle clocks for which it was prepaid.
    prepaid: Option<u8>,
    /// Packed, since the run began.
    total: Sum,
}

impl<'a> Stalls<'a> {
    /// What passes from tree to tree: the packed total, and the idle clocks.
    pub(super) const CARRIED: [Type; 2] = [I64, I32];

    /// Takes what is [carried](Self::CARRIED) out of the frame.
    pub(super) fn load(values: &mut Values, frame: Value) -> [Value; 2] {
        let place = offset_of!(Frame, idle_clocks) as i32;
        let (idle_clocks, none) = (values.load(I32, frame, place), values.long(0));
        values.store(none, frame, place);
        [values.load(I64, frame, offset_of!(Frame, stalls) as i32), idle_clocks]
    }

    pub(super) fn new(
        table: &'a StallLookup,
        frame: Value,
        total: Value,
        idle_clocks: Option<Value>,
        prepaid: Option<u8>,
    ) -> Self {
        let [total, idle] = [Some(total), idle_clocks].map(|unknown| Sum { known: 0, unknown });
        Self { table, frame, idle, prepaid, total }
    }

    /// What a head was given, before its first instruction.
    pub(super) fn as_carried(self, values: &mut Values) -> [Value; 2] {
        [self.total(values), self.idle_clocks(values)]
    }

    /// Adds idle clocks: a constant, and a long that depends on data.
    pub(super) fn pass_idle(&mut self, values: &mut Values, known: u32, unknown: Option<Value>) {
        self.idle.known += u64::from(known);
        unknown.into_iter().for_each(|clocks| self.idle.add(values, clocks));
    }

    pub(super) fn bus_cycle(&mut self, values: &mut Values, memory: Memory) {
        if self.prepaid.take().is_some() {
            self.idle.unknown = None;
        }
        self.add_stall(values, memory, self.idle);
        self.idle = Sum::default();
    }

    fn add_stall(&mut self, values: &mut Values, memory: Memory, idle: Sum) {
        let reachable = self.table.onward(memory, idle.known);
        let varies = || reachable.iter().any(|&stall| stall != reachable[0]);
        let Some(more) = idle.unknown.filter(|_| varies()) else {
            return self.total.known = self.total.known.wrapping_add(reachable[0]);
        };
        let index = at_most(values, more, MOST_IDLE);
        // Whatever is known of it, the index that reaches the host's memory is a byte.
        let byte = values.cursor.ins().ireduce(I8, index);
        let index = values.cursor.ins().uextend(I64, byte);
        let offset = values.shift_left_by(index, size_of::<u64>().ilog2());
        let first = values.constant(I64, reachable.as_ptr() as u64);
        let entry = values.index(first, offset);
        let stall = values.load(I64, entry, 0);
        self.total.add(values, stall);
    }

    /// Goes on to a head that is prepaid for so many leading clocks, and returns what is carried.
    pub(super) fn enter_head(mut self, values: &mut Values, prepaid: Option<u8>) -> [Value; 2] {
        if let Some(leading) = prepaid {
            let known = self.idle.known + u64::from(leading);
            self.add_stall(values, Memory::Ram, Sum { known, ..self.idle });
            self.total.known =
                self.total.known.wrapping_sub(self.table.onward(Memory::Ram, leading.into())[0]);
        }
        self.as_carried(values)
    }

    /// Brings the frame up to date. While translated code runs, it has no idle clocks and
    /// nothing prepaid.
    pub(super) fn leave(self, values: &mut Values) {
        let total = self.total(values);
        values.store(total, self.frame, offset_of!(Frame, stalls) as i32);
        let idle_clocks = self.idle_clocks(values);
        if values.as_constant(idle_clocks) != Some(0) {
            values.store(idle_clocks, self.frame, offset_of!(Frame, idle_clocks) as i32);
        }
        if let Some(leading) = self.prepaid {
            let leading = values.long(leading.into());
            values.store(leading, self.frame, offset_of!(Frame, prepaid) as i32);
        }
    }

    fn idle_clocks(&self, values: &mut Values) -> Value {
        let known = self.idle.known.min(MOST_IDLE) as u32;
        let Some(more) = self.idle.unknown else { return values.long(known) };
        let sum = values.offset(more, known);
        at_most(values, sum, MOST_IDLE)
    }

    fn total(&self, values: &mut Values) -> Value {
        let known = values.constant(I64, self.total.known);
        let with_known =
            |unknown| if self.total.known == 0 { unknown } else { values.add(unknown, known) };
        self.total.unknown.map_or(known, with_known)
    }
}

fn at_most(values: &mut Values, number: Value, most: u64) -> Value {
    if values.possible_bits(number) <= most {
        return number;
    }
    let most = values.like(number, most);
    values.cursor.ins().umin(number, most)
}
