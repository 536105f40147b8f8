//! The stalls of a path's bus cycles. They are constants, except after a short shift by a register.
//!
//! A tree's first stall depends on the idle clocks before its head. Each way into the tree knows
//! those, and so pays what they add ahead of time; see [`Frame::prepay`].

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::values::Values;
use crate::StallTable;
use crate::translator::frame::Frame;

const MOST_IDLE: u64 = u8::MAX as u64;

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
    table: &'a StallTable,
    frame: Value,
    /// The clocks since the last bus cycle.
    idle: Sum,
    /// Until a tree's first bus cycle: the leading idle clocks for which it was prepaid.
    prepaid: Option<u8>,
    /// Packed, since the head.
    total: Sum,
}

impl<'a> Stalls<'a> {
    /// At a head that follows `idle_clocks`, a long.
    pub(super) fn new(
        table: &'a StallTable,
        frame: Value,
        idle_clocks: Value,
        prepaid: Option<u8>,
    ) -> Self {
        let idle = Sum { known: 0, unknown: Some(idle_clocks) };
        Self { table, frame, idle, prepaid, total: Sum::default() }
    }

    /// Adds idle clocks: a constant, and a long that depends on data.
    pub(super) fn pass_idle(&mut self, values: &mut Values, known: u32, unknown: Option<Value>) {
        self.idle.known += u64::from(known);
        unknown.into_iter().for_each(|clocks| self.idle.add(values, clocks));
    }

    pub(super) fn bus_cycle(&mut self, values: &mut Values) {
        if self.prepaid.take().is_some() {
            self.idle.unknown = None;
        }
        self.add_stall(values, self.idle);
        self.idle = Sum::default();
    }

    fn add_stall(&mut self, values: &mut Values, idle: Sum) {
        let reachable = &self.table.packed[idle.known.min(MOST_IDLE) as usize..];
        let varies = || reachable.iter().any(|&stall| stall != reachable[0]);
        let Some(more) = idle.unknown.filter(|_| varies()) else {
            return self.total.known = self.total.known.wrapping_add(reachable[0]);
        };
        let index = at_most(values, more, reachable.len() as u64 - 1);
        let offset = values.shift_left_by(index, size_of::<u64>().ilog2());
        let first = values.constant(I64, reachable.as_ptr() as u64);
        let entry = values.index(first, offset);
        let stall = values.load(I64, entry, 0);
        self.total.add(values, stall);
    }

    /// Goes on to a head that is prepaid for so many leading clocks, and returns the idle clocks.
    pub(super) fn enter_head(mut self, values: &mut Values, prepaid: Option<u8>) -> Value {
        if let Some(leading) = prepaid {
            let known = self.idle.known + u64::from(leading);
            self.add_stall(values, Sum { known, ..self.idle });
            self.total.known =
                self.total.known.wrapping_sub(self.table.packed[usize::from(leading)]);
        }
        self.store_total(values);
        self.idle_clocks(values)
    }

    /// Brings the frame up to date. While translated code runs, it has no idle clocks and
    /// nothing prepaid.
    pub(super) fn leave(self, values: &mut Values) {
        self.store_total(values);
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

    fn store_total(&self, values: &mut Values) {
        if self.total.known == 0 && self.total.unknown.is_none() {
            return;
        }
        let known = values.constant(I64, self.total.known);
        let total = self.total.unknown.map_or(known, |unknown| values.add(unknown, known));
        let place = offset_of!(Frame, stalls) as i32;
        let before = values.load(I64, self.frame, place);
        let after = values.add(before, total);
        values.store(after, self.frame, place);
    }
}

fn at_most(values: &mut Values, number: Value, most: u64) -> Value {
    if values.possible_bits(number) <= most {
        return number;
    }
    let most = values.like(number, most);
    values.cursor.ins().umin(number, most)
}
