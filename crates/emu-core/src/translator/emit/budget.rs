//! The time that is left before the deadline, with stalls. It decides only when to leave: the counts
//! are kept apart, so it may be rounded, as long as it never shows more time than there is.
//!
//! A tree is divided into laps. Each lap begins by setting aside the most time that it can take.

use emu_codegen::Type::I32;
use emu_codegen::{Arithmetic, Op, Value};

use super::values::Values;
use crate::Stall;
use crate::translator::frame::BUDGET_BITS;

/// The part of a tree between two checks of the budget.
#[derive(Clone, Copy)]
pub(super) struct Lap(usize);

/// What is taken from a budget at once. It is known when all laps have been written.
struct Withdrawal {
    constant: Value,
    spent: i64,
    ended: Option<Lap>,
    begun: Option<Lap>,
}

/// Those of a whole region.
#[derive(Default)]
pub(super) struct Laps {
    /// The most time that each can take.
    needs: Vec<i64>,
    withdrawals: Vec<Withdrawal>,
}

impl Laps {
    pub(super) fn add(&mut self) -> Lap {
        self.needs.push(0);
        Lap(self.needs.len() - 1)
    }

    /// For one instruction, which may begin while any time is left, and end past the deadline.
    pub(super) fn add_instant(&mut self) -> Lap {
        self.needs.push(1);
        Lap(self.needs.len() - 1)
    }

    pub(super) fn finish(&self, values: &mut Values) {
        const UNIT: i64 = (Stall::CLOCK >> BUDGET_BITS) as i64;
        let rounded_up = |time: i64| (time + UNIT - 1).div_euclid(UNIT);
        let set_aside = |lap: Option<Lap>| lap.map_or(0, |lap| rounded_up(self.needs[lap.0]));
        for &Withdrawal { constant, spent, ended, begun } in &self.withdrawals {
            let amount = rounded_up(spent) - set_aside(ended) + set_aside(begun);
            let amount = i32::try_from(amount).expect("a lap is short");
            values.function.amend(constant, amount as u64);
        }
    }
}

/// One path's budget. Times are in the units of a [`Stall`].
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// A signed long, after what is set aside for the present lap.
    pub(super) left: Value,
    lap: Option<Lap>,
    /// At most, in the present lap.
    spent: i64,
    /// What has been spent since the head in place of clocks that depend on data.
    provisional: i64,
}

impl Budget {
    pub(super) fn new(left: Value, lap: Option<Lap>) -> Self {
        Self { left, lap, spent: 0, provisional: 0 }
    }

    pub(super) fn spend(&mut self, time: i64) {
        self.spent += time;
    }

    pub(super) fn spend_clocks(&mut self, clocks: u32) {
        self.spend(i64::from(clocks) * i64::from(Stall::CLOCK));
    }

    /// For clocks that depend on data, and are at most so many.
    pub(super) fn spend_provisionally(&mut self, clocks: u32) {
        self.spend_clocks(clocks);
        self.provisional += i64::from(clocks) * i64::from(Stall::CLOCK);
    }

    /// Replaces all that was spent provisionally by the clocks that were taken, a long.
    pub(super) fn correct(&mut self, values: &mut Values, clocks: Value) {
        if self.provisional == 0 {
            return;
        }
        let taken = values.shift_left_by(clocks, BUDGET_BITS);
        self.left = values.subtract(self.left, taken);
        self.spent -= std::mem::take(&mut self.provisional);
    }

    /// Follows each instruction.
    pub(super) fn note_need(&self, laps: &mut Laps) {
        let need = &mut laps.needs[self.lap.expect("every instruction is in a lap").0];
        *need = self.spent.max(*need);
    }

    /// Ends the present lap. If another begins, it may run only if the budget is then not negative.
    pub(super) fn turn(&mut self, values: &mut Values, laps: &mut Laps, begun: Option<Lap>) {
        let constant = values.function.constant(I32, 0);
        let (spent, ended) =
            (std::mem::take(&mut self.spent), std::mem::replace(&mut self.lap, begun));
        laps.withdrawals.push(Withdrawal { constant, spent, ended, begun });
        self.left = values.plain(I32, Op::Arithmetic(Arithmetic::Subtract, self.left, constant));
    }
}
