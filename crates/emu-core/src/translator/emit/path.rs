//! One path through a tree: its registers, flags and counts so far.

use emu_codegen::Type::{I32, I64};
use emu_codegen::{Op, Value};

use super::budget::Budget;
use super::flags::LazyFlags;
use super::legs::count_departure;
use super::registers::RegisterFile;
use super::stalls::Stalls;
use super::stored::Stored;
use super::values::{Values, in_frame};
use crate::observer::Progress;

/// The function's two counters: a packed [`Progress`], and the packed stalls.
pub(super) const PROGRESS: u8 = 0;
pub(super) const STALLS: u8 = 1;

/// What is known at one point on one path through a tree.
#[derive(Clone)]
pub(super) struct Path<'a> {
    pub(super) registers: RegisterFile,
    pub(super) flags: LazyFlags,
    pub(super) stored: Stored,
    pub(super) budget: Budget,
    /// Whether it is one instruction of fine code.
    pub(super) is_fine: bool,
    /// In instructions.
    pub(super) lap_length: usize,
    /// Since the head, without the clocks that depend on data.
    pub(super) progress: Progress,
    /// Those clocks, as a long and the logarithm of its unit.
    pub(super) variable_clocks: Option<(Value, u32)>,
    pub(super) rom_cycles: u32,
    /// In profiled code, until it has been counted.
    pub(super) last_step: Option<usize>,
    pub(super) stalls: Option<Stalls<'a>>,
    /// The idle clocks that the current instruction's data add.
    pub(super) data_clocks: Option<Value>,
    /// The range checks and the stack checks passed on the way here.
    pub(super) ranges: Vec<usize>,
    pub(super) floors: Vec<usize>,
    /// Numbers the stretch since the last branch.
    pub(super) stretch: u32,
    /// On a tree's usual way: its head, and how often the tree is yet to be repeated in line.
    pub(super) unrolling: Option<(u32, usize)>,
}

impl<'a> Path<'a> {
    pub(super) fn new(budget: Value, stalls: Option<Stalls<'a>>) -> Self {
        Self {
            registers: RegisterFile::default(),
            flags: LazyFlags::default(),
            stored: Stored::default(),
            budget: Budget::new(budget, None),
            is_fine: false,
            lap_length: 0,
            progress: Progress::default(),
            variable_clocks: None,
            rom_cycles: 0,
            last_step: None,
            stalls,
            data_clocks: None,
            ranges: Vec::new(),
            floors: Vec::new(),
            stretch: 0,
            unrolling: None,
        }
    }

    /// Adds a long in units of `1 << logarithm` clocks.
    pub(super) fn add_variable_clocks(
        &mut self,
        values: &mut Values,
        steps: Value,
        logarithm: u32,
    ) {
        let (sum, own) = self.variable_clocks.unwrap_or((values.long(0), logarithm));
        let common = own.min(logarithm);
        let (sum, steps) = (
            values.shift_left_by(sum, own - common),
            values.shift_left_by(steps, logarithm - common),
        );
        self.variable_clocks = Some((values.add(sum, steps), common));
    }

    /// As a long.
    pub(super) fn variable_clocks(&mut self, values: &mut Values) -> Option<Value> {
        let (sum, logarithm) = self.variable_clocks?;
        Some(self.variable_clocks.insert((values.shift_left_by(sum, logarithm), 0)).0)
    }

    /// Comes at a path's end.
    pub(super) fn correct_budget(&mut self, values: &mut Values) {
        if let Some(clocks) = self.variable_clocks(values) {
            self.budget.correct(values, clocks);
        }
    }

    /// Adds the path's counts to the function's, at its end.
    pub(super) fn count(&mut self, values: &mut Values) {
        let (stalls, variable_stalls) = self.stalls.map(Stalls::total).unwrap_or_default();
        let constants = [self.progress.pack(), stalls];
        if constants != [0; 2] {
            values.effect(Op::Count(constants));
        }
        let variable_clocks = self.variable_clocks(values).map(|own| values.zero_extend(own, I64));
        for (counter, amount) in [(PROGRESS, variable_clocks), (STALLS, variable_stalls)] {
            amount.into_iter().for_each(|amount| values.effect(Op::CountValue(counter, amount)));
        }
        if self.rom_cycles > 0 {
            let before = values.load(I32, in_frame!(rom_cycles));
            let after = values.offset(before, self.rom_cycles);
            values.effect(Op::Store(in_frame!(rom_cycles), after));
        }
        if let Some(step) = self.last_step {
            count_departure(values, step);
        }
    }

    /// Brings the frame and the counts up to date, for a way out of the tree that is no head.
    pub(super) fn leave(mut self, values: &mut Values) {
        self.registers.store_changed(values);
        self.flags.store_changed(values);
        if let Some(stalls) = self.stalls {
            stalls.leave(values);
        }
        self.count(values);
    }
}
