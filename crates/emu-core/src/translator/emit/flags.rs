//! Condition codes within a tree: remembered as recipes, and computed only where they are read.

use std::mem::offset_of;
use std::rc::Rc;

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};

use super::values::Values;
use crate::isa::instruction::Condition;
use crate::translator::effects::DeadFlags;
use crate::translator::frame::{DIFFERENCE, EXPLICIT, Frame, SUM};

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
const EXTEND: i32 = offset_of!(Frame, flags.extend) as i32;

impl Flag {
    fn offset(self) -> i32 {
        (match self {
            Self::Carry => offset_of!(Frame, flags.carry),
            Self::Overflow => offset_of!(Frame, flags.overflow),
            Self::Zero => offset_of!(Frame, flags.zero),
            Self::Negative => offset_of!(Frame, flags.negative),
        }) as i32
    }
}

/// Where N, Z, V and C come from.
#[derive(Clone)]
pub(super) enum ConditionCodes {
    /// They are as the tree found them in this frame.
    Stored(Value),
    /// A move or a logical operation is a difference from zero.
    Difference(Value, Value),
    Sum(Value, Value),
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
    fn emit(&self, values: &mut Values, flag: Flag) -> Value {
        let (left, right, result) = match *self {
            Self::Stored(frame) => return Self::emit_stored(values, frame, flag),
            Self::Explicit(ref flags) => return flags[flag as usize](values),
            Self::Difference(left, right) => (left, right, values.subtract(left, right)),
            Self::Sum(left, right) => (left, right, values.add(left, right)),
        };
        match (flag, self) {
            (Flag::Zero, _) => values.is_zero(result),
            (Flag::Negative, _) => values.is_negative(result),
            _ if values.as_constant(right) == Some(0) => values.constant(I8, 0),
            (Flag::Carry, Self::Sum(..)) => values.compare(IntCC::UnsignedLessThan, result, right),
            (Flag::Carry, _) => values.compare(IntCC::UnsignedLessThan, left, right),
            (Flag::Overflow, Self::Sum(..)) => sum_overflows(values, left, right, result),
            (Flag::Overflow, _) => sum_overflows(values, result, right, left),
        }
    }

    /// Follows the frame's recipe without branching, as [`Frame::store`] does with branches.
    fn emit_stored(values: &mut Values, frame: Value, flag: Flag) -> Value {
        let recipe = values.load(I32, frame, offset_of!(Frame, recipe) as i32);
        let [left, right] = [offset_of!(Frame, left), offset_of!(Frame, right)].map(|offset| {
            let operand = values.load(I32, frame, offset as i32);
            values.shift_left(operand, recipe)
        });
        let of_sum = Self::Sum(left, right).emit(values, flag);
        let of_difference = Self::Difference(left, right).emit(values, flag);
        let is_sum = values.keep(recipe, SUM.into());
        let computed = values.select(is_sum, of_sum, of_difference);
        let explicit = values.load(I8, frame, flag.offset());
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
            Hi => Some(IntCC::UnsignedGreaterThan),
            Ls => Some(IntCC::UnsignedLessThanOrEqual),
            Cc => Some(IntCC::UnsignedGreaterThanOrEqual),
            Ne => Some(IntCC::NotEqual),
            Eq => Some(IntCC::Equal),
            Ge => Some(IntCC::SignedGreaterThanOrEqual),
            Lt => Some(IntCC::SignedLessThan),
            Gt => Some(IntCC::SignedGreaterThan),
            Le => Some(IntCC::SignedLessThanOrEqual),
            _ => None,
        };
        if let (Some(comparison), &Self::Difference(left, right)) = (comparison, self) {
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
        if condition as u8 & 1 != 0 { odd } else { values.flip(odd, 1) }
    }
}

#[derive(Clone)]
pub(super) struct LazyFlags {
    frame: Value,
    pub(super) codes: ConditionCodes,
    /// `None` while X is as the tree found it.
    pub(super) extend: Option<Lazy>,
    /// Those that the frame lacked when the tree began. It sets them before it needs them.
    pub(super) dead: DeadFlags,
}

impl LazyFlags {
    pub(super) fn new(frame: Value) -> Self {
        Self {
            frame,
            codes: ConditionCodes::Stored(frame),
            extend: None,
            dead: DeadFlags::default(),
        }
    }

    pub(super) fn extend(&self) -> Lazy {
        let frame = self.frame;
        self.extend.clone().unwrap_or_else(|| lazy(move |values| values.load(I8, frame, EXTEND)))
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
        const RECIPE: i32 = offset_of!(Frame, recipe) as i32;
        let has_codes = !matches!(self.codes, ConditionCodes::Stored(_));
        assert!((has_codes || !self.dead.codes) && (self.extend.is_some() || !self.dead.extend));
        let extend = self.extend.take_if(|_| !unwanted.extend);
        let mut stores = Vec::from_iter(extend.map(|flag| (flag(values), EXTEND)));
        self.dead = DeadFlags::default();
        match self.codes {
            _ if unwanted.codes => {}
            ConditionCodes::Stored(_) => {}
            ConditionCodes::Explicit(_) => {
                stores.extend(FLAGS.map(|flag| (self.codes.emit(values, flag), flag.offset())));
                stores.push((values.long(EXPLICIT), RECIPE));
            }
            ConditionCodes::Difference(left, right) | ConditionCodes::Sum(left, right) => {
                let kind =
                    if matches!(self.codes, ConditionCodes::Sum(..)) { SUM } else { DIFFERENCE };
                let recipe = kind | (32 - values.ty(left).bits());
                stores.push((left, offset_of!(Frame, left) as i32));
                if values.as_constant(right) == Some(0) {
                    stores.push((values.constant(I64, recipe.into()), RECIPE));
                } else {
                    stores.push((right, offset_of!(Frame, right) as i32));
                    stores.push((values.long(recipe), RECIPE));
                }
            }
        }
        stores.into_iter().for_each(|(value, offset)| values.store(value, self.frame, offset));
        if !unwanted.codes {
            self.codes = ConditionCodes::Stored(self.frame);
        }
    }
}
