//! Condition codes within a tree: remembered as recipes, and computed only where they are read.

use std::rc::Rc;

use emu_codegen::Comparison;
use emu_codegen::Type::{I8, I16, I32, I64};
use emu_codegen::{Place, Shift, Value};

use super::values::{Values, in_frame};
use crate::isa::instruction::Condition;
use crate::translator::effects::DeadFlags;
use crate::translator::frame::{DIFFERENCE, EXPLICIT, SUM};

/// Emits the code for one flag, as a byte that is 0 or 1.
pub(super) type Lazy = Rc<dyn Fn(&mut Values) -> Value>;

pub(super) fn lazy(emit: impl Fn(&mut Values) -> Value + 'static) -> Lazy {
    Rc::new(emit)
}

/// In the order of their bits in the CCR.
#[derive(Clone, Copy)]
pub(super) enum Flag {
    Carry,
    Overflow,
    Zero,
    Negative,
}

const FLAGS: [Flag; 4] = [Flag::Carry, Flag::Overflow, Flag::Zero, Flag::Negative];
const EXTEND: Place = in_frame!(flags.extend);

impl Flag {
    fn place(self) -> Place {
        match self {
            Self::Carry => in_frame!(flags.carry),
            Self::Overflow => in_frame!(flags.overflow),
            Self::Zero => in_frame!(flags.zero),
            Self::Negative => in_frame!(flags.negative),
        }
    }
}

/// Where N, Z, V and C come from.
#[derive(Clone, Default)]
pub(super) enum ConditionCodes {
    /// They are in the frame.
    #[default]
    Stored,
    /// A move or a logical operation is a comparison with zero.
    Comparison(Value, Value),
    /// These two do without their left operand, which lets the result take its register.
    Sum {
        result: Value,
        right: Value,
    },
    Difference {
        result: Value,
        right: Value,
    },
    /// In the order of [`Flag`].
    Explicit([Lazy; 4]),
}

/// Whether `left + right` gave `result` by overflowing.
pub(super) fn sum_overflows(
    values: &mut Values,
    left: Value,
    right: Value,
    result: Value,
) -> Value {
    let (from_left, from_right) = (values.xor(left, result), values.xor(right, result));
    let from_both = values.and(from_left, from_right);
    values.is_negative(from_both)
}

impl ConditionCodes {
    /// The left operand, the right one and the result.
    fn terms(&self, values: &mut Values) -> Option<[Value; 3]> {
        Some(match *self {
            Self::Comparison(left, right) => [left, right, values.subtract(left, right)],
            Self::Sum { result, right } => {
                let [result, right] = [result, right].map(|own| values.afresh(own));
                [values.subtract(result, right), right, result]
            }
            Self::Difference { result, right } => {
                let [result, right] = [result, right].map(|own| values.afresh(own));
                [values.add(result, right), right, result]
            }
            Self::Stored | Self::Explicit(_) => return None,
        })
    }

    fn emit(&self, values: &mut Values, flag: Flag) -> Value {
        match (flag, self) {
            (_, Self::Stored) => return Self::emit_stored(values, flag),
            (_, Self::Explicit(flags)) => return flags[flag as usize](values),
            (Flag::Zero, Self::Sum { result, .. } | Self::Difference { result, .. })
                if !values.function.is_cold(values.current_block()) =>
            {
                return values.is_zero(*result);
            }
            _ => {}
        }
        let [left, right, result] = self.terms(values).expect("the other kinds have returned");
        match (flag, self) {
            (Flag::Zero, _) => values.is_zero(result),
            (Flag::Negative, _) => values.is_negative(result),
            _ if values.as_constant(right) == Some(0) => values.constant(I8, 0),
            (Flag::Carry, Self::Sum { .. }) => values.compare(Comparison::Below, result, right),
            (Flag::Carry, _) => values.compare(Comparison::Below, left, right),
            (Flag::Overflow, Self::Sum { .. }) => sum_overflows(values, left, right, result),
            (Flag::Overflow, _) => sum_overflows(values, result, right, left),
        }
    }

    /// Follows the frame's recipe without branching, as `Frame::store` does with branches.
    fn emit_stored(values: &mut Values, flag: Flag) -> Value {
        let recipe = values.load(I32, in_frame!(recipe));
        let [left, right] = [in_frame!(left), in_frame!(right)].map(|place| {
            let operand = values.load(I32, place);
            values.shift(Shift::Left, operand, recipe)
        });
        let of_sum = Self::Sum { result: values.add(left, right), right }.emit(values, flag);
        let of_difference = Self::Comparison(left, right).emit(values, flag);
        let is_sum = values.keep(recipe, SUM.into());
        let computed = values.select(is_sum, of_sum, of_difference);
        let explicit = values.load(I8, flag.place());
        values.select(recipe, computed, explicit)
    }

    pub(super) fn flag(&self, flag: Flag) -> Lazy {
        let codes = self.clone();
        match self {
            Self::Explicit(flags) => flags[flag as usize].clone(),
            _ => lazy(move |values| codes.emit(values, flag)),
        }
    }

    /// These codes with one flag replaced.
    pub(super) fn with(&self, replaced: Flag, by: Lazy) -> Self {
        let mut flags = FLAGS.map(|flag| self.flag(flag));
        flags[replaced as usize] = by;
        Self::Explicit(flags)
    }

    /// C, V, Z and N from the low bits of a value.
    pub(super) fn from_bits(bits: Value) -> Self {
        Self::Explicit(FLAGS.map(|flag| lazy(move |values| values.bit(bits, flag as u32))))
    }

    pub(super) fn holds(&self, values: &mut Values, condition: Condition) -> Value {
        use Condition::*;
        let comparison = match condition {
            Hi => Some(Comparison::Above),
            Ls => Some(Comparison::NotAbove),
            Cc => Some(Comparison::NotBelow),
            Ne => Some(Comparison::NotEqual),
            Eq => Some(Comparison::Equal),
            Ge => Some(Comparison::NotLess),
            Lt => Some(Comparison::Less),
            Gt => Some(Comparison::Greater),
            Le => Some(Comparison::NotGreater),
            _ => None,
        };
        let subtracts = match self {
            Self::Difference { .. } => !matches!(condition, Eq | Ne),
            _ => matches!(self, Self::Comparison(..)),
        };
        if let Some(comparison) = comparison.filter(|_| subtracts)
            && let Some([left, right, _]) = self.terms(values)
        {
            return values.compare(comparison, left, right);
        }
        // Each pair of codes is a condition and, before it, its opposite.
        let odd = match condition {
            True | False => values.constant(I8, 0),
            Cc | Cs => self.emit(values, Flag::Carry),
            Ne | Eq => self.emit(values, Flag::Zero),
            Vc | Vs => self.emit(values, Flag::Overflow),
            Pl | Mi => self.emit(values, Flag::Negative),
            Ge | Lt => {
                let (negative, overflow) = (self.holds(values, Mi), self.holds(values, Vs));
                values.xor(negative, overflow)
            }
            Hi | Ls | Gt | Le => {
                let below = self.holds(values, if matches!(condition, Hi | Ls) { Cs } else { Lt });
                let zero = self.holds(values, Eq);
                values.or(below, zero)
            }
        };
        if condition as u8 & 1 != 0 { odd } else { values.not(odd) }
    }
}

#[derive(Clone, Default)]
pub(super) struct LazyFlags {
    pub(super) codes: ConditionCodes,
    /// `None` while X is as the tree found it.
    pub(super) extend: Option<Lazy>,
    /// Those that the frame lacked when the tree began. It sets them before it needs them.
    pub(super) dead: DeadFlags,
}

impl LazyFlags {
    pub(super) fn extend(&self) -> Lazy {
        self.extend.clone().unwrap_or_else(|| lazy(|values| values.load(I8, EXTEND)))
    }

    /// Computes X once and for all.
    pub(super) fn settle_extend(&mut self, values: &mut Values) -> Value {
        let extend = self.extend()(values);
        self.extend = Some(lazy(move |_| extend));
        extend
    }

    /// Sets the codes, and X to their carry.
    pub(super) fn set_with_extend(&mut self, codes: ConditionCodes) {
        self.extend = Some(codes.flag(Flag::Carry));
        self.codes = codes;
    }

    /// The CCR, as a word.
    pub(super) fn ccr(&self, values: &mut Values) -> Value {
        let mut ccr = self.extend()(values);
        for flag in FLAGS.into_iter().rev() {
            let (higher, bit) = (values.shift_left_by(ccr, 1), self.codes.emit(values, flag));
            ccr = values.or(higher, bit);
        }
        values.zero_extend(ccr, I16)
    }

    pub(super) fn set_ccr(&mut self, ccr: Value) {
        self.codes = ConditionCodes::from_bits(ccr);
        self.extend = Some(lazy(move |values| values.bit(ccr, 4)));
    }

    /// Ends a path.
    pub(super) fn store_changed(&mut self, values: &mut Values) {
        self.store_unless(values, DeadFlags::default());
    }

    /// Everything is computed before anything is stored, as flags may read the frame.
    pub(super) fn store_unless(&mut self, values: &mut Values, unwanted: DeadFlags) {
        let has_codes = !matches!(self.codes, ConditionCodes::Stored);
        assert!((has_codes || !self.dead.codes) && (self.extend.is_some() || !self.dead.extend));
        self.dead = DeadFlags::default();
        let extend = self.extend.take_if(|_| !unwanted.extend).map(|flag| flag(values));
        let codes =
            if unwanted.codes { Default::default() } else { std::mem::take(&mut self.codes) };
        if let Some([left, right, _]) = codes.terms(values) {
            let kind = if matches!(codes, ConditionCodes::Sum { .. }) { SUM } else { DIFFERENCE };
            let mut recipe = values.long(kind | (32 - values.ty(left).bits()));
            values.store(in_frame!(left), left);
            match values.as_constant(right) {
                Some(0) => recipe = values.zero_extend(recipe, I64),
                _ => values.store(in_frame!(right), right),
            }
            values.store(in_frame!(recipe), recipe);
        } else if let ConditionCodes::Explicit(_) = codes {
            let (flags, recipe) =
                (FLAGS.map(|flag| codes.emit(values, flag)), values.long(EXPLICIT));
            FLAGS
                .into_iter()
                .zip(flags)
                .for_each(|(flag, value)| values.store(flag.place(), value));
            values.store(in_frame!(recipe), recipe);
        }
        extend.into_iter().for_each(|extend| values.store(EXTEND, extend));
    }
}
