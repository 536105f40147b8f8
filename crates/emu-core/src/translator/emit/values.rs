//! Integer operations in the intermediate code, simplified as they are written.

use emu_codegen::LARGEST_SCALE;
use emu_codegen::Type::{self, I8, I16, I32, I64};
use emu_codegen::{Arithmetic, Block, Comparison, End, Function, Op, Place, Shift, Value};

use crate::isa::instruction::Size;

pub(super) fn type_of(size: Size) -> Type {
    match size {
        Size::Byte => I8,
        Size::Word => I16,
        Size::Long => I32,
    }
}

/// How a value was made, where that lets later operations be simpler.
#[derive(Clone, Copy, Default)]
enum Origin {
    #[default]
    Opaque,
    Constant(u64),
    /// A long plus a constant.
    Offset(Value, u32),
    Sum(Value, Value),
    /// A value shifted left by so many bits.
    Scaled(Value, u32),
    /// The low bits of a wider value.
    Narrowed(Value),
    /// Its low bits are this narrower value.
    Widened(Value),
}

#[derive(Clone, Copy, Default)]
struct Facts {
    origin: Origin,
    /// The bits that are certainly zero.
    zeros: u64,
    /// Whether code that is not cold has read it.
    is_read: bool,
}

pub(super) struct Values {
    pub(super) function: Function,
    /// The one that is being written.
    block: Block,
    facts: Vec<Facts>,
}

impl Values {
    pub(super) fn new() -> Self {
        Self { function: Function::default(), block: Function::ENTRY, facts: Vec::new() }
    }

    pub(super) fn new_block(&mut self, parameters: &[Type]) -> Block {
        self.function.new_block(parameters)
    }

    pub(super) fn new_cold_block(&mut self) -> Block {
        let block = self.new_block(&[]);
        self.function.set_cold(block);
        block
    }

    /// Goes on writing at the end of `block`, and returns its first `N` parameters.
    pub(super) fn resume<const N: usize>(&mut self, block: Block) -> [Value; N] {
        self.block = block;
        std::array::from_fn(|index| self.function.parameters(block)[index])
    }

    /// As [`resume`](Self::resume), with all its parameters.
    pub(super) fn resume_with(&mut self, block: Block) -> std::vec::IntoIter<Value> {
        self.block = block;
        self.function.parameters(block).to_vec().into_iter()
    }

    pub(super) fn current_block(&self) -> Block {
        self.block
    }

    pub(super) fn end(&mut self, end: End) {
        self.function.set_end(self.block, end);
    }

    pub(super) fn jump(&mut self, block: Block, arguments: impl IntoIterator<Item = Value>) {
        self.end(End::Jump(block, arguments.into_iter().collect()));
    }

    pub(super) fn branch(
        &mut self,
        condition: Value,
        [then, otherwise]: [Block; 2],
        usually_holds: bool,
    ) {
        match self.as_constant(condition) {
            Some(holds) => self.jump(if holds != 0 { then } else { otherwise }, []),
            None => self.end(End::Branch { condition, then, otherwise, usually_holds }),
        }
    }

    /// Writes an operation as it is. Nothing is known of its result.
    pub(super) fn plain(&mut self, ty: Type, op: Op) -> Value {
        self.function.push(self.block, ty, op)
    }

    pub(super) fn effect(&mut self, op: Op) {
        self.plain(I8, op);
    }

    pub(super) fn load(&mut self, ty: Type, place: Place) -> Value {
        self.plain(ty, Op::Load(place))
    }

    pub(super) fn store(&mut self, place: Place, value: Value) {
        let value = self.afresh(value);
        self.effect(Op::Store(place, value));
    }

    /// Adding an offset or a scale again where it is needed spares the other paths from it.
    pub(super) fn afresh(&mut self, value: Value) -> Value {
        match self.facts(value) {
            Facts { origin: Origin::Offset(root, by), is_read: false, .. } => self.offset(root, by),
            Facts { origin: Origin::Scaled(root, by), is_read: false, .. } => {
                self.shift_left_by(root, by)
            }
            _ => value,
        }
    }

    /// Says that a value is computed where it was written anyway.
    pub(super) fn note_read(&mut self, value: Value) {
        if let Some(facts) = self.facts.get_mut(value.index()) {
            facts.is_read |= !self.function.is_cold(self.block);
        }
    }

    pub(super) fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    fn facts(&self, value: Value) -> Facts {
        self.facts.get(value.index()).copied().unwrap_or_default()
    }

    fn record(&mut self, value: Value, origin: Origin, possible_bits: u64) -> Value {
        self.facts.resize(value.index(), Facts::default());
        self.facts.push(Facts { origin, zeros: !possible_bits, is_read: false });
        value
    }

    fn derive(&mut self, ty: Type, op: Op, origin: Origin, possible_bits: u64) -> Value {
        op.for_each_operand(|operand| self.note_read(operand));
        let value = self.plain(ty, op);
        self.record(value, origin, possible_bits)
    }

    fn arithmetic(&mut self, kind: Arithmetic, left: Value, right: Value, possible: u64) -> Value {
        self.derive(self.ty(left), Op::Arithmetic(kind, left, right), Origin::Opaque, possible)
    }

    /// The bits that may be one, which is also an upper bound.
    pub(super) fn possible_bits(&self, value: Value) -> u64 {
        !self.facts(value).zeros & self.ty(value).mask()
    }

    pub(super) fn constant(&mut self, ty: Type, number: u64) -> Value {
        let (value, number) = (self.function.constant(ty, number), number & ty.mask());
        self.record(value, Origin::Constant(number), number)
    }

    pub(super) fn long(&mut self, number: u32) -> Value {
        self.constant(I32, number.into())
    }

    /// A constant of the same type as `model`.
    pub(super) fn like(&mut self, model: Value, number: u64) -> Value {
        self.constant(self.ty(model), number)
    }

    pub(super) fn as_constant(&self, value: Value) -> Option<u64> {
        match self.facts(value).origin {
            Origin::Constant(number) => Some(number),
            _ => None,
        }
    }

    /// A long as an unknown part, if it has one, and a constant.
    pub(super) fn split(&self, value: Value) -> (Option<Value>, u32) {
        match self.facts(value).origin {
            Origin::Constant(number) => (None, number as u32),
            Origin::Offset(root, by) => (Some(root), by),
            _ => (Some(value), 0),
        }
    }

    pub(super) fn as_sum(&self, value: Value) -> Option<(Value, Value)> {
        match self.facts(value).origin {
            Origin::Sum(left, right) => Some((left, right)),
            _ => None,
        }
    }

    /// A long whose shift an addition can make in passing, if nothing else has needed it.
    fn as_scaled_index(&self, value: Value) -> Option<(Value, u8)> {
        let Facts { origin: Origin::Scaled(index, by), is_read: false, .. } = self.facts(value)
        else {
            return None;
        };
        (self.ty(value) == I32 && by <= LARGEST_SCALE.into()).then_some((index, by as u8))
    }

    fn plain_add(&mut self, left: Value, right: Value, origin: Origin) -> Value {
        let (a, b) = (self.possible_bits(left), self.possible_bits(right));
        let below_top = u64::MAX.checked_shr(a.saturating_add(b).leading_zeros()).unwrap_or(0);
        let above_bottom = u64::MAX.checked_shl((a | b).trailing_zeros()).unwrap_or(0);
        let sum = match [left, right].map(|own| self.as_scaled_index(own)) {
            _ if matches!(origin, Origin::Offset(..)) => {
                Op::Arithmetic(Arithmetic::Add, left, right)
            }
            [_, Some((index, scale))] => Op::AddScaled(left, index, scale),
            [Some((index, scale)), _] => Op::AddScaled(right, index, scale),
            _ => Op::Arithmetic(Arithmetic::Add, left, right),
        };
        self.derive(self.ty(left), sum, origin, below_top & above_bottom)
    }

    /// Adds a constant to a long.
    pub(super) fn offset(&mut self, value: Value, by: u32) -> Value {
        let (root, before) = self.split(value);
        match (root, before.wrapping_add(by)) {
            (None, total) => self.long(total),
            (Some(root), 0) => root,
            (Some(root), total) => {
                let constant = self.long(total);
                self.plain_add(root, constant, Origin::Offset(root, total))
            }
        }
    }

    pub(super) fn add(&mut self, left: Value, right: Value) -> Value {
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(a), Some(b)) => self.like(left, a.wrapping_add(b)),
            (Some(_), None) => self.add(right, left),
            (None, Some(b)) if self.ty(left) == I32 => self.offset(left, b as u32),
            _ if left == right => self.shift_left_by(left, 1),
            _ => self.plain_add(left, right, Origin::Sum(left, right)),
        }
    }

    pub(super) fn subtract(&mut self, left: Value, right: Value) -> Value {
        let Some(number) = self.as_constant(right) else {
            return self.arithmetic(Arithmetic::Subtract, left, right, u64::MAX);
        };
        let negated = self.like(right, number.wrapping_neg());
        self.add(left, negated)
    }

    pub(super) fn multiply(&mut self, left: Value, right: Value) -> Value {
        self.arithmetic(Arithmetic::Multiply, left, right, u64::MAX)
    }

    pub(super) fn and(&mut self, left: Value, right: Value) -> Value {
        let possible = self.possible_bits(left) & self.possible_bits(right);
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(_), Some(_)) => self.like(left, possible),
            (Some(_), None) => self.and(right, left),
            _ if possible == 0 => self.like(left, 0),
            (None, Some(_)) if possible == self.possible_bits(left) => left,
            _ => self.arithmetic(Arithmetic::And, left, right, possible),
        }
    }

    pub(super) fn keep(&mut self, value: Value, bits: u64) -> Value {
        let bits = self.like(value, bits);
        self.and(value, bits)
    }

    fn combine(&mut self, left: Value, right: Value, exclusive: bool) -> Value {
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(a), Some(b)) => self.like(left, if exclusive { a ^ b } else { a | b }),
            (Some(_), None) => self.combine(right, left, exclusive),
            (None, Some(0)) => left,
            _ => {
                let kind = if exclusive { Arithmetic::Xor } else { Arithmetic::Or };
                let possible = self.possible_bits(left) | self.possible_bits(right);
                self.arithmetic(kind, left, right, possible)
            }
        }
    }

    pub(super) fn or(&mut self, left: Value, right: Value) -> Value {
        self.combine(left, right, false)
    }

    pub(super) fn xor(&mut self, left: Value, right: Value) -> Value {
        self.combine(left, right, true)
    }

    /// Of a byte that is 0 or 1.
    pub(super) fn not(&mut self, holds: Value) -> Value {
        if let Op::Compare(comparison, left, right) = *self.function.op(holds) {
            return self.compare(comparison.opposite(), left, right);
        }
        let one = self.like(holds, 1);
        self.xor(holds, one)
    }

    /// The count is taken modulo the width.
    pub(super) fn shift(&mut self, kind: Shift, value: Value, count: Value) -> Value {
        let (ty, bits) = (self.ty(value), self.possible_bits(value));
        let count = self.keep(count, u64::from(ty.bits()) - 1);
        let rotated =
            |left: u64| bits << left | bits >> (left.wrapping_neg() % u64::from(ty.bits()));
        let possible = match (kind, self.as_constant(count)) {
            (_, None) => return self.derive(ty, Op::Shift(kind, value, count), Origin::Opaque, !0),
            (_, Some(0)) => return value,
            (Shift::Left, Some(steps)) if self.as_constant(value).is_none() => {
                return self.scale(value, steps as u32);
            }
            (Shift::Left, Some(steps)) => bits << steps,
            (Shift::Right, Some(steps)) => bits >> steps,
            (Shift::RightSigned, Some(steps)) => (ty.signed(bits) >> steps).cast_unsigned(),
            (Shift::RotateLeft, Some(steps)) => rotated(steps),
            (Shift::RotateRight, Some(steps)) => rotated(u64::from(ty.bits()) - steps),
        };
        match self.as_constant(value) {
            Some(_) => self.constant(ty, possible),
            None => self.derive(ty, Op::Shift(kind, value, count), Origin::Opaque, possible),
        }
    }

    /// Compiled C doubles an index twice to scale it, which is one shift.
    fn scale(&mut self, value: Value, steps: u32) -> Value {
        let ty = self.ty(value);
        let (root, by) = match self.facts(value) {
            Facts { origin: Origin::Scaled(root, by), is_read: false, .. }
                if by + steps < ty.bits() =>
            {
                (root, by + steps)
            }
            _ => (value, steps),
        };
        let (count, possible) = (self.long(by), self.possible_bits(root) << by);
        self.derive(ty, Op::Shift(Shift::Left, root, count), Origin::Scaled(root, by), possible)
    }

    fn shift_by(&mut self, kind: Shift, value: Value, steps: u32) -> Value {
        let count = self.long(steps);
        self.shift(kind, value, count)
    }

    pub(super) fn shift_left_by(&mut self, value: Value, steps: u32) -> Value {
        self.shift_by(Shift::Left, value, steps)
    }

    pub(super) fn shift_right_by(&mut self, value: Value, steps: u32) -> Value {
        self.shift_by(Shift::Right, value, steps)
    }

    pub(super) fn rotate_right_by(&mut self, value: Value, steps: u32) -> Value {
        self.shift_by(Shift::RotateRight, value, steps)
    }

    /// Of a long.
    pub(super) fn count_ones(&mut self, value: Value) -> Value {
        match self.as_constant(value) {
            Some(number) => self.like(value, number.count_ones().into()),
            None => self.derive(I32, Op::CountOnes(value), Origin::Opaque, 63),
        }
    }

    /// The lesser of a value and a number. It rests on nothing that is known of the value.
    pub(super) fn clamp(&mut self, value: Value, most: u64) -> Value {
        let most = self.like(value, most);
        let is_above = self.plain(I8, Op::Compare(Comparison::Above, value, most));
        self.plain(self.ty(value), Op::Select(is_above, most, value))
    }

    pub(super) fn narrow(&mut self, value: Value, ty: Type) -> Value {
        match self.facts(value).origin {
            _ if self.ty(value) == ty => value,
            Origin::Constant(number) => self.constant(ty, number),
            Origin::Widened(low) if self.ty(low).bits() >= ty.bits() => self.narrow(low, ty),
            _ => self.derive(
                ty,
                Op::Narrow(value),
                Origin::Narrowed(value),
                self.possible_bits(value),
            ),
        }
    }

    pub(super) fn zero_extend(&mut self, value: Value, ty: Type) -> Value {
        let fits = |wide: Value| self.possible_bits(wide) <= self.ty(value).mask();
        match self.facts(value).origin {
            _ if self.ty(value) == ty => value,
            Origin::Constant(number) => self.constant(ty, number),
            Origin::Narrowed(wide) if fits(wide) && self.ty(wide) == ty => wide,
            Origin::Scaled(root, by)
                if !self.facts(value).is_read
                    && self.possible_bits(root) <= self.ty(value).mask() >> by =>
            {
                let wide = self.zero_extend(root, ty);
                self.shift_left_by(wide, by)
            }
            Origin::Widened(low) if self.possible_bits(value) <= self.ty(low).mask() => {
                self.zero_extend(low, ty)
            }
            _ => self.derive(
                ty,
                Op::ZeroExtend(value),
                Origin::Widened(value),
                self.possible_bits(value),
            ),
        }
    }

    pub(super) fn sign_extend(&mut self, value: Value, ty: Type) -> Value {
        let positive = self.ty(value).mask() >> 1;
        match self.as_constant(value) {
            _ if self.ty(value) == ty || self.possible_bits(value) <= positive => {
                self.zero_extend(value, ty)
            }
            Some(negative) => self.constant(ty, negative | !positive),
            None => {
                let possible = self.possible_bits(value) | !positive;
                self.derive(ty, Op::SignExtend(value), Origin::Widened(value), possible)
            }
        }
    }

    /// `whole` with its low bits replaced.
    pub(super) fn merge(&mut self, whole: Value, low: Value) -> Value {
        let (ty, high) = (self.ty(whole), !self.ty(low).mask());
        if self.possible_bits(whole) & high == 0 {
            return self.zero_extend(low, ty);
        } else if self.as_constant(low).is_some() {
            let (high, low) = (self.keep(whole, high), self.zero_extend(low, ty));
            return self.or(high, low);
        }
        let possible = self.possible_bits(whole) & high | self.possible_bits(low);
        self.derive(ty, Op::Merge(whole, low), Origin::Widened(low), possible)
    }

    /// A byte that is 0 or 1.
    pub(super) fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        match self.as_constant(left).zip(self.as_constant(right)) {
            Some((a, b)) => self.constant(I8, comparison.holds(self.ty(left), a, b).into()),
            None => self.derive(I8, Op::Compare(comparison, left, right), Origin::Opaque, 1),
        }
    }

    pub(super) fn compare_to(&mut self, condition: Comparison, left: Value, number: u64) -> Value {
        let right = self.like(left, number);
        self.compare(condition, left, right)
    }

    /// Whether a long is above `last`, or is odd where it must be even.
    pub(super) fn is_misplaced(&mut self, offset: Value, last: u32, must_be_even: bool) -> Value {
        // Rotating the low bit to the top makes one comparison do for both.
        let offset = if must_be_even { self.rotate_right_by(offset, 1) } else { offset };
        self.compare_to(Comparison::Above, offset, (last >> u32::from(must_be_even)).into())
    }

    pub(super) fn is_zero(&mut self, value: Value) -> Value {
        self.compare_to(Comparison::Equal, value, 0)
    }

    pub(super) fn is_negative(&mut self, value: Value) -> Value {
        self.compare_to(Comparison::Less, value, 0)
    }

    /// One bit of a value, as a byte.
    pub(super) fn bit(&mut self, value: Value, position: u32) -> Value {
        let shifted = self.shift_right_by(value, position);
        let byte = self.narrow(shifted, I8);
        self.keep(byte, 1)
    }

    pub(super) fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        match self.as_constant(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None => self.plain(self.ty(then), Op::Select(condition, then, otherwise)),
        }
    }

    /// A host pointer plus an index of any type times a power of two. It too rests on nothing that is known.
    pub(super) fn index(&mut self, base: Value, index: Value, stride: usize) -> Value {
        let wide = self.plain(I64, Op::ZeroExtend(index));
        if stride <= 1 << LARGEST_SCALE {
            return self.plain(I64, Op::AddScaled(base, wide, stride.ilog2() as u8));
        }
        let steps = self.long(stride.ilog2());
        let offset = self.plain(I64, Op::Shift(Shift::Left, wide, steps));
        self.plain(I64, Op::Arithmetic(Arithmetic::Add, base, offset))
    }
}

/// The place of a field of the [`Frame`](crate::translator::frame::Frame).
macro_rules! in_frame {
    ($($field:ident).+) => {
        emu_codegen::Place::Frame(std::mem::offset_of!(crate::translator::frame::Frame, $($field).+) as i32)
    };
}
pub(super) use in_frame;
