//! Integer operations in Cranelift's IR, simplified as they are written.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, BlockArg, Function, InstBuilder, MemFlags, Type, Value};

use crate::isa::instruction::Size;

pub(super) fn type_of(size: Size) -> Type {
    match size {
        Size::Byte => I8,
        Size::Word => I16,
        Size::Long => I32,
    }
}

fn mask(ty: Type) -> u64 {
    u64::MAX >> (64 - ty.bits())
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
    /// The low bits of a wider value.
    Narrowed(Value),
    /// Its low bits are this narrower value.
    Widened(Value),
    ByteSwapped(Value),
}

#[derive(Clone, Copy, Default)]
struct Facts {
    origin: Origin,
    /// The bits that are certainly zero.
    zeros: u64,
}

pub(super) struct Values<'f> {
    pub(super) cursor: FuncCursor<'f>,
    facts: SecondaryMap<Value, Facts>,
}

impl<'f> Values<'f> {
    pub(super) fn new(function: &'f mut Function) -> Self {
        Self { cursor: FuncCursor::new(function), facts: SecondaryMap::new() }
    }

    pub(super) fn new_block(&mut self, parameters: &[Type]) -> Block {
        let block = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(block);
        parameters.iter().for_each(|&ty| _ = self.cursor.func.dfg.append_block_param(block, ty));
        block
    }

    pub(super) fn new_cold_block(&mut self) -> Block {
        let block = self.new_block(&[]);
        self.cursor.func.layout.set_cold(block);
        block
    }

    /// Goes on writing at the end of `block`, and returns its first `N` parameters.
    pub(super) fn resume<const N: usize>(&mut self, block: Block) -> [Value; N] {
        self.cursor.goto_bottom(block);
        std::array::from_fn(|index| self.cursor.func.dfg.block_params(block)[index])
    }

    /// As [`resume`](Self::resume), with all its parameters.
    pub(super) fn resume_with(&mut self, block: Block) -> std::vec::IntoIter<Value> {
        self.cursor.goto_bottom(block);
        self.cursor.func.dfg.block_params(block).to_vec().into_iter()
    }

    pub(super) fn current_block(&self) -> Block {
        self.cursor.current_block().expect("the emitter is always inside a block")
    }

    pub(super) fn jump(&mut self, block: Block, arguments: impl IntoIterator<Item = Value>) {
        let arguments: Vec<_> = arguments.into_iter().map(BlockArg::from).collect();
        self.cursor.ins().jump(block, &arguments);
    }

    pub(super) fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        match self.as_constant(condition) {
            Some(holds) => self.jump(if holds != 0 { then } else { otherwise }, []),
            None => _ = self.cursor.ins().brif(condition, then, &[], otherwise, &[]),
        }
    }

    pub(super) fn load(&mut self, ty: Type, base: Value, offset: i32) -> Value {
        self.cursor.ins().load(ty, MemFlags::new().with_notrap(), base, offset)
    }

    /// Loads a long in such a way that using it as an address costs no extension.
    pub(super) fn load_long(&mut self, base: Value, offset: i32) -> Value {
        let wide = self.cursor.ins().uload32(MemFlags::new().with_notrap(), base, offset);
        self.as_long(wide)
    }

    /// The long that `wide` is known to be the extension of.
    pub(super) fn as_long(&mut self, wide: Value) -> Value {
        self.record(wide, Origin::Opaque, mask(I32));
        self.narrow(wide, I32)
    }

    /// Adding an offset again where it is needed spares the other paths from adding it at all.
    pub(super) fn afresh(&mut self, value: Value) -> Value {
        match self.facts[value].origin {
            Origin::Offset(root, by) => self.offset(root, by),
            _ => value,
        }
    }

    pub(super) fn store(&mut self, value: Value, base: Value, offset: i32) {
        let value = self.afresh(value);
        self.cursor.ins().store(MemFlags::new().with_notrap(), value, base, offset);
    }

    pub(super) fn ty(&self, value: Value) -> Type {
        self.cursor.func.dfg.value_type(value)
    }

    fn record(&mut self, value: Value, origin: Origin, possible_bits: u64) -> Value {
        self.facts[value] = Facts { origin, zeros: !possible_bits };
        value
    }

    /// The bits that may be one, which is also an upper bound.
    pub(super) fn possible_bits(&self, value: Value) -> u64 {
        !self.facts[value].zeros & mask(self.ty(value))
    }

    pub(super) fn constant(&mut self, ty: Type, number: u64) -> Value {
        let number = number & mask(ty);
        let value = self.cursor.ins().iconst(ty, number as i64);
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
        match self.facts[value].origin {
            Origin::Constant(number) => Some(number),
            _ => None,
        }
    }

    /// A long as an unknown part, if it has one, and a constant.
    pub(super) fn split(&self, value: Value) -> (Option<Value>, u32) {
        match self.facts[value].origin {
            Origin::Constant(number) => (None, number as u32),
            Origin::Offset(root, by) => (Some(root), by),
            _ => (Some(value), 0),
        }
    }

    pub(super) fn as_sum(&self, value: Value) -> Option<(Value, Value)> {
        match self.facts[value].origin {
            Origin::Sum(left, right) => Some((left, right)),
            _ => None,
        }
    }

    fn plain_add(&mut self, left: Value, right: Value, origin: Origin) -> Value {
        let (a, b) = (self.possible_bits(left), self.possible_bits(right));
        let below_top = u64::MAX.checked_shr(a.saturating_add(b).leading_zeros()).unwrap_or(0);
        let above_bottom = u64::MAX.checked_shl((a | b).trailing_zeros()).unwrap_or(0);
        let sum = self.cursor.ins().iadd(left, right);
        self.record(sum, origin, below_top & above_bottom)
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
            _ => self.plain_add(left, right, Origin::Sum(left, right)),
        }
    }

    pub(super) fn subtract(&mut self, left: Value, right: Value) -> Value {
        let Some(number) = self.as_constant(right) else {
            return self.cursor.ins().isub(left, right);
        };
        let negated = self.like(right, number.wrapping_neg());
        self.add(left, negated)
    }

    pub(super) fn and(&mut self, left: Value, right: Value) -> Value {
        let possible = self.possible_bits(left) & self.possible_bits(right);
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(_), Some(_)) => self.like(left, possible),
            (Some(_), None) => self.and(right, left),
            _ if possible == 0 => self.like(left, 0),
            (None, Some(_)) if possible == self.possible_bits(left) => left,
            _ => {
                let result = self.cursor.ins().band(left, right);
                self.record(result, Origin::Opaque, possible)
            }
        }
    }

    pub(super) fn keep(&mut self, value: Value, bits: u64) -> Value {
        let bits = self.like(value, bits);
        self.and(value, bits)
    }

    fn combine(&mut self, left: Value, right: Value, exclusive: bool) -> Value {
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(a), Some(b)) => self.like(left, if exclusive { a ^ b } else { a | b }),
            (Some(0), None) => right,
            (None, Some(0)) => left,
            _ => {
                let ins = self.cursor.ins();
                let result = if exclusive { ins.bxor(left, right) } else { ins.bor(left, right) };
                let possible = self.possible_bits(left) | self.possible_bits(right);
                self.record(result, Origin::Opaque, possible)
            }
        }
    }

    pub(super) fn or(&mut self, left: Value, right: Value) -> Value {
        self.combine(left, right, false)
    }

    pub(super) fn xor(&mut self, left: Value, right: Value) -> Value {
        self.combine(left, right, true)
    }

    pub(super) fn flip(&mut self, value: Value, bits: u64) -> Value {
        let bits = self.like(value, bits);
        self.xor(value, bits)
    }

    /// The count, as in all shifts here, is taken modulo the width.
    pub(super) fn shift_left(&mut self, value: Value, count: Value) -> Value {
        let shifted = self.cursor.ins().ishl(value, count);
        self.record_shift(shifted, value, count, |bits, steps| bits << steps)
    }

    pub(super) fn shift_right(&mut self, value: Value, count: Value) -> Value {
        let shifted = self.cursor.ins().ushr(value, count);
        self.record_shift(shifted, value, count, |bits, steps| bits >> steps)
    }

    fn record_shift(
        &mut self,
        shifted: Value,
        value: Value,
        count: Value,
        shift: fn(u64, u64) -> u64,
    ) -> Value {
        let Some(steps) = self.as_constant(count) else { return shifted };
        let possible = shift(self.possible_bits(value), steps % u64::from(self.ty(value).bits()));
        match self.as_constant(value) {
            Some(_) => self.like(value, possible),
            None => self.record(shifted, Origin::Opaque, possible),
        }
    }

    pub(super) fn shift_left_by(&mut self, value: Value, steps: u32) -> Value {
        let count = self.long(steps);
        if steps == 0 { value } else { self.shift_left(value, count) }
    }

    pub(super) fn shift_right_by(&mut self, value: Value, steps: u32) -> Value {
        let count = self.long(steps);
        if steps == 0 { value } else { self.shift_right(value, count) }
    }

    pub(super) fn rotate_right_by(&mut self, value: Value, steps: u32) -> Value {
        let rotate = |bits: u64| u64::from((bits as u32).rotate_right(steps));
        if let Some(number) = self.as_constant(value) {
            return self.constant(I32, rotate(number));
        }
        let count = self.long(steps);
        let rotated = self.cursor.ins().rotr(value, count);
        self.record(rotated, Origin::Opaque, rotate(self.possible_bits(value)))
    }

    pub(super) fn count_ones(&mut self, value: Value) -> Value {
        match self.as_constant(value) {
            Some(number) => self.like(value, number.count_ones().into()),
            None => self.cursor.ins().popcnt(value),
        }
    }

    /// Between the guest's byte order and the host's.
    pub(super) fn swap_bytes(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        match self.facts[value].origin {
            _ if ty == I8 => value,
            Origin::Constant(number) => self.constant(ty, number.swap_bytes() >> (64 - ty.bits())),
            Origin::ByteSwapped(original) => original,
            _ => {
                let swapped = self.cursor.ins().bswap(value);
                self.record(swapped, Origin::ByteSwapped(value), u64::MAX)
            }
        }
    }

    pub(super) fn narrow(&mut self, value: Value, ty: Type) -> Value {
        match self.facts[value].origin {
            _ if self.ty(value) == ty => value,
            Origin::Constant(number) => self.constant(ty, number),
            Origin::Widened(low) if self.ty(low).bits() >= ty.bits() => self.narrow(low, ty),
            _ => {
                let low = self.cursor.ins().ireduce(ty, value);
                self.record(low, Origin::Narrowed(value), self.possible_bits(value))
            }
        }
    }

    pub(super) fn zero_extend(&mut self, value: Value, ty: Type) -> Value {
        let fits = |wide: Value| self.possible_bits(wide) <= mask(self.ty(value));
        match self.facts[value].origin {
            _ if self.ty(value) == ty => value,
            Origin::Constant(number) => self.constant(ty, number),
            Origin::Narrowed(wide) if fits(wide) && self.ty(wide) == ty => wide,
            Origin::Widened(low) if self.possible_bits(value) <= mask(self.ty(low)) => {
                self.zero_extend(low, ty)
            }
            _ => {
                let wide = self.cursor.ins().uextend(ty, value);
                self.record(wide, Origin::Widened(value), self.possible_bits(value))
            }
        }
    }

    pub(super) fn sign_extend(&mut self, value: Value, ty: Type) -> Value {
        let positive = mask(self.ty(value)) >> 1;
        match self.as_constant(value) {
            _ if self.ty(value) == ty || self.possible_bits(value) <= positive => {
                self.zero_extend(value, ty)
            }
            Some(negative) => self.constant(ty, negative | !positive),
            None => {
                let wide = self.cursor.ins().sextend(ty, value);
                self.record(wide, Origin::Widened(value), self.possible_bits(value) | !positive)
            }
        }
    }

    /// `whole` with its low bits replaced.
    pub(super) fn merge(&mut self, whole: Value, low: Value) -> Value {
        let high = self.keep(whole, !mask(self.ty(low)));
        let extended = self.zero_extend(low, self.ty(whole));
        let merged = self.or(high, extended);
        if merged != high && merged != extended && self.as_constant(merged).is_none() {
            self.facts[merged].origin = Origin::Widened(low);
        }
        merged
    }

    /// A byte that is 0 or 1.
    pub(super) fn compare(&mut self, condition: IntCC, left: Value, right: Value) -> Value {
        let known = match (condition, self.as_constant(left).zip(self.as_constant(right))) {
            (IntCC::Equal, Some((a, b))) => a == b,
            (IntCC::UnsignedGreaterThan, Some((a, b))) => a > b,
            _ => {
                let holds = self.cursor.ins().icmp(condition, left, right);
                return self.record(holds, Origin::Opaque, 1);
            }
        };
        self.constant(I8, known.into())
    }

    pub(super) fn compare_to(&mut self, condition: IntCC, left: Value, number: u64) -> Value {
        let right = self.like(left, number);
        self.compare(condition, left, right)
    }

    /// Whether a long is above `last`, or is odd where it must be even.
    pub(super) fn is_misplaced(&mut self, offset: Value, last: u32, must_be_even: bool) -> Value {
        // Rotating the low bit to the top makes one comparison do for both.
        let offset = if must_be_even { self.rotate_right_by(offset, 1) } else { offset };
        self.compare_to(
            IntCC::UnsignedGreaterThan,
            offset,
            (last >> u32::from(must_be_even)).into(),
        )
    }

    pub(super) fn is_zero(&mut self, value: Value) -> Value {
        self.compare_to(IntCC::Equal, value, 0)
    }

    pub(super) fn is_negative(&mut self, value: Value) -> Value {
        self.compare_to(IntCC::SignedLessThan, value, 0)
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
            None => self.cursor.ins().select(condition, then, otherwise),
        }
    }

    /// A host pointer plus a guest long.
    pub(super) fn index(&mut self, base: Value, offset: Value) -> Value {
        let wide = self.zero_extend(offset, I64);
        self.cursor.ins().iadd(base, wide)
    }
}
