//! The stalls of a path's bus cycles. Most are constants. The idle clocks before a tree's first
//! cycle, and those of a short shift by a register, are looked up as the code runs.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::values::Values;
use crate::StallTable;
use crate::translator::frame::Frame;

/// A constant, and perhaps a part that depends on data.
#[derive(Clone, Copy, Default)]
struct Sum {
    known: u64,
    unknown: Option<Value>,
}

impl Sum {
    fn add(&mut self, values: &mut Values, term: Value) {
        match values.as_constant(term) {
            Some(number) => self.known += number,
            None => self.unknown = Some(self.unknown.map_or(term, |sum| values.add(sum, term))),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stalls<'a> {
    /// It must stay where it is for as long as the code lives.
    table: &'a StallTable,
    frame: Value,
    /// The clocks since the last bus cycle; `None` while they are still those in the frame.
    idle: Option<Sum>,
    /// Packed, since the head.
    total: Sum,
}

impl<'a> Stalls<'a> {
    /// `None` if there are no stalls to count.
    pub(super) fn new(table: &'a StallTable, frame: Value) -> Option<Self> {
        (table.fingerprint != 0).then_some(Self { table, frame, idle: None, total: Sum::default() })
    }

    fn idle(&mut self, values: &mut Values) -> &mut Sum {
        self.idle.get_or_insert_with(|| {
            let stored = values.load_long(self.frame, offset_of!(Frame, idle_clocks) as i32);
            Sum { known: 0, unknown: Some(stored) }
        })
    }

    /// Adds idle clocks: a constant, and a long that depends on data.
    pub(super) fn pass_idle(&mut self, values: &mut Values, known: u32, unknown: Option<Value>) {
        if known == 0 && unknown.is_none() {
            return;
        }
        let idle = self.idle(values);
        idle.known += u64::from(known);
        unknown.into_iter().for_each(|clocks| idle.add(values, clocks));
    }

    pub(super) fn bus_cycle(&mut self, values: &mut Values) {
        let packed = &self.table.packed;
        let least = self.idle.map_or(0, |idle| idle.known.min(u8::MAX.into()) as usize);
        let is_constant = packed[least..].iter().all(|&stall| stall == packed[least]);
        if is_constant || self.idle.is_some_and(|idle| idle.unknown.is_none()) {
            self.total.known += packed[least];
        } else {
            let idle_clocks = self.idle_clocks(values);
            let offset = values.shift_left_by(idle_clocks, size_of::<u64>().ilog2());
            let table = values.constant(I64, packed.as_ptr() as u64);
            let entry = values.index(table, offset);
            let stall = values.load(I64, entry, 0);
            self.total.add(values, stall);
        }
        self.idle = Some(Sum::default());
    }

    /// An index into the table.
    fn idle_clocks(&mut self, values: &mut Values) -> Value {
        let was_stored = self.idle.is_none();
        let Sum { known, unknown } = *self.idle(values);
        let Some(unknown) = unknown else { return values.constant(I32, known.min(u8::MAX.into())) };
        if was_stored {
            return unknown;
        }
        let (sum, most) = (values.offset(unknown, known as u32), values.long(u8::MAX.into()));
        values.cursor.ins().umin(sum, most)
    }

    /// Brings the frame up to date.
    pub(super) fn store(mut self, values: &mut Values) {
        if self.idle.is_none() {
            return;
        }
        let idle_clocks = self.idle_clocks(values);
        values.store(idle_clocks, self.frame, offset_of!(Frame, idle_clocks) as i32);

        let known = values.constant(I64, self.total.known);
        let total = self.total.unknown.map_or(known, |unknown| values.add(unknown, known));
        let place = offset_of!(Frame, stalls) as i32;
        let before = values.load(I64, self.frame, place);
        let after = values.add(before, total);
        values.store(after, self.frame, place);
    }
}
