//! Loads and stores, and the checks that keep them aligned, inside the window and off translated code.
//!
//! Accesses at constant distances from one value share a check, made at the first of them. A check
//! that fails needlessly costs only time, as the interpreter takes over from there.

use std::ops::Range;

use emu_codegen::Comparison;
use emu_codegen::Type::{I8, I32};
use emu_codegen::{Arithmetic, Op, Place, Value};

use super::checks::{Checkpoint, Extent, RangeCheck, hull};
use super::emitter::{Emitter, Store};
use super::values::type_of;
use crate::Direction;
use crate::bus::cells::MARGIN;
use crate::bus::ram::CODE_MARK;
use crate::isa::instruction::Size;
use crate::translator::assumptions::{Assumptions, Memory};

/// How far apart accesses that share a check may be.
const REACH: i32 = 0x4000;
/// An index known to be at most this is covered by checking its whole table.
const LARGEST_INDEX: u64 = 0xFFF;
/// Within this distance a register itself serves as the anchor, which saves a host register.
const NEAR: u32 = 0x200;

/// The table has `length` bytes at `root + offset`.
#[derive(Clone, Copy)]
struct TableAccess {
    root: Option<Value>,
    offset: u32,
    length: u32,
    index: Value,
}

impl Emitter<'_> {
    pub(super) fn load(&mut self, address: Value, size: Size) -> Value {
        if self.node().reads == Memory::Rom {
            return self.load_from_rom(address, size);
        }
        let address = self.values.keep(address, self.assumptions.address_mask.into());
        if let Some(value) = self.path.stored.recall(&mut self.values, address, size) {
            return value;
        }
        let place = match self.as_table_access(address, size) {
            Some(table) => self.locate_in_table(table, size),
            None => self.locate(address, size, Direction::Read),
        };
        self.values.load(type_of(size), place)
    }

    /// The store is made when the instruction commits.
    pub(super) fn store(&mut self, address: Value, size: Size, value: Value) {
        let address = self.values.keep(address, self.assumptions.address_mask.into());
        let place = self.locate(address, size, Direction::Write);
        self.stores.push(Store { address, value, place });
    }

    /// Sees an address as a table plus a small index.
    fn as_table_access(&self, address: Value, size: Size) -> Option<TableAccess> {
        let length = |index: Value| {
            let largest = self.values.possible_bits(index);
            (largest <= LARGEST_INDEX && (size == Size::Byte || largest & 1 == 0))
                .then(|| largest as u32 + size.bytes())
        };
        let (unknown, offset) = self.values.split(address);
        if let Some(length) = length(unknown?) {
            let end = offset.checked_add(length)?;
            let access = TableAccess { root: None, offset, length, index: unknown? };
            return (end <= self.assumptions.window.readable).then_some(access);
        }
        let (left, right) = self.values.as_sum(unknown?)?;
        [(left, right), (right, left)].into_iter().find_map(|(table, index)| {
            let (root, start) = self.values.split(table);
            Some(TableAccess {
                root,
                offset: start.wrapping_add(offset),
                length: length(index)?,
                index,
            })
        })
    }

    fn locate_in_table(&mut self, access: TableAccess, size: Size) -> Place {
        let TableAccess { root, offset, length, index } = access;
        let (anchor, distance) = self.require(root, offset, length, size, Direction::Read);
        if root.is_none() && offset < self.assumptions.ram_size {
            return self.host_address(index, offset as i32);
        }
        let entry = self.values.add(anchor, index);
        self.host_address(entry, distance)
    }

    fn locate(&mut self, address: Value, size: Size, direction: Direction) -> Place {
        let (root, offset) = self.values.split(address);
        let (anchor, distance) = self.require(root, offset, size.bytes(), size, direction);
        self.host_address(anchor, distance)
    }

    /// Every access to the RAM or its marks is made here, and so stays inside its allocation.
    fn host_address(&mut self, mut index: Value, displacement: i32) -> Place {
        let Assumptions { ram_size, index_mask, .. } = *self.assumptions;
        assert!((-(MARGIN as i32)..ram_size as i32 + MARGIN as i32).contains(&displacement));
        if index_mask != u32::MAX {
            // Not through `Values`, which would leave it out on the strength of known bits.
            let mask = self.values.long(index_mask);
            index = self.values.plain(I32, Op::Arithmetic(Arithmetic::And, index, mask));
        }
        self.values.note_read(index);
        Place::Memory(index, displacement)
    }

    /// Has `length` bytes at `root + offset` checked; returns an anchor and their distance from it.
    fn require(
        &mut self,
        root: Option<Value>,
        offset: u32,
        length: u32,
        size: Size,
        direction: Direction,
    ) -> (Value, i32) {
        for &index in self.path.ranges.iter().rev() {
            let check = &mut self.ranges[index];
            let distance = offset.wrapping_sub(check.offset) as i32;
            if check.root != root || !(-REACH..REACH).contains(&distance) {
                continue;
            }
            let after_branch = check.checkpoint.stretch != self.path.stretch;
            let wanted = Extent::new(distance, length, size, direction);
            if let Some(joined) = check.extent.join(&wanted, after_branch) {
                check.extent = joined;
                return (check.anchor, distance);
            }
        }
        let near = root.is_some() && (offset as i32).unsigned_abs() < NEAR;
        let (offset, distance) = if near { (0, offset as i32) } else { (offset, 0) };
        let anchor = match root {
            Some(root) => self.values.offset(root, offset),
            None => self.values.long(offset),
        };
        let mut extent = Extent::new(distance, length, size, direction);
        extent.touched = hull(&extent.touched, &(0..0));
        let checkpoint = self.checkpoint();
        self.path.ranges.push(self.ranges.len());
        self.ranges.push(RangeCheck { checkpoint, root, offset, anchor, extent });
        (anchor, distance)
    }

    pub(super) fn finish_range(&mut self, check: &RangeCheck) {
        let mut checkpoint = check.checkpoint;
        if let Some(written) = &check.extent.written {
            let test = self.values.new_block(&[]);
            self.finish(Checkpoint { test, ..checkpoint }, |emitter| {
                emitter.hits_code(check.anchor, written)
            });
            checkpoint.pass = test;
        }
        self.finish(checkpoint, |emitter| emitter.leaves_window(check.anchor, &check.extent));
    }

    fn leaves_window(&mut self, anchor: Value, extent: &Extent) -> Value {
        let Extent { touched, written, parity } = extent;
        let start = touched.start - parity.map_or(0, |parity| (touched.start ^ parity) & 1);
        let window = self.assumptions.window;
        let last_start = |limit: u32, end: i32| i64::from(limit) - i64::from(end - start);
        let last = last_start(window.readable, touched.end)
            .min(written.as_ref().map_or(i64::MAX, |range| last_start(window.writable, range.end)));
        let Ok(last) = u32::try_from(last) else { return self.values.constant(I8, 1) };
        let first = self.values.offset(anchor, start as u32);
        self.values.is_misplaced(first, last, parity.is_some())
    }

    /// A mark tells how near the next code is, so one covers the whole range.
    fn hits_code(&mut self, anchor: Value, written: &Range<i32>) -> Value {
        let place = self.host_address(anchor, self.assumptions.ram_size as i32 + written.start);
        let mark = self.values.load(I8, place);
        let clear = u64::from(CODE_MARK) - written.len() as u64;
        self.values.compare_to(Comparison::Above, mark, clear)
    }
}
