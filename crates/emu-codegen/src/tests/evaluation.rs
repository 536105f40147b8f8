//! The meaning of the intermediate code.

use crate::{Arithmetic, End, Function, Op, Place, Shift, Type, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub(super) frame: Vec<u8>,
    pub(super) memory: Vec<u8>,
}

impl State {
    pub(super) fn evaluate(&mut self, function: &Function, argument: u32) -> u32 {
        let constants = function.values().map(|value| function.as_constant(value).unwrap_or(0));
        let (mut numbers, mut counters) = (Vec::from_iter(constants), [0; 2]);
        let (mut block, mut arguments) = (Function::ENTRY, vec![u64::from(argument)]);
        loop {
            for (parameter, number) in function.parameters(block).iter().zip(arguments.drain(..)) {
                numbers[parameter.index()] = number;
            }
            for &value in &function.block(block).body {
                let number =
                    self.operate(function, value, &|own| numbers[own.index()], &mut counters);
                numbers[value.index()] = number & function.ty(value).mask();
            }
            let number = |value: &Value| numbers[value.index()];
            block = *match function.end(block) {
                End::Jump(next, values) => {
                    arguments.extend(values.iter().map(number));
                    next
                }
                End::Branch { condition, then, .. } if number(condition) != 0 => then,
                End::Branch { otherwise, .. } => otherwise,
                End::Switch(index, cases) => &cases[(number(index) as usize).min(cases.len() - 1)],
                End::Return(result) => return number(result) as u32,
            };
        }
    }

    fn operate(
        &mut self,
        function: &Function,
        value: Value,
        number: &dyn Fn(Value) -> u64,
        counters: &mut [u64; 2],
    ) -> u64 {
        let ty = function.ty(value);
        let slot = |slot: u8| Place::Frame(4 * i32::from(slot));
        // Returns what was there, and puts the number there, if any.
        let mut exchange = |place, ty: Type, new: Option<u64>| {
            let (bytes, order): (_, fn(Type, u64) -> u64) = match place {
                Place::Frame(by) => (&mut self.frame[by as usize..], |_, number| number),
                Place::Memory(index, by) => {
                    (&mut self.memory[(number(index) as i32 + by) as usize..], Type::swap_bytes)
                }
                Place::Host(..) => unreachable!("the JIT's own tests cover pointers"),
            };
            let bytes = &mut bytes[..ty.bytes() as usize];
            let old = order(ty, bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte)));
            let new = order(ty, new.unwrap_or(old)).to_le_bytes();
            bytes.copy_from_slice(&new[..ty.bytes() as usize]);
            old
        };
        let mut count = |counter: usize, amount: u64| {
            counters[counter] = counters[counter].wrapping_add(amount);
            counters[counter]
        };
        match *function.op(value) {
            Op::Parameter | Op::Constant(_) | Op::Lend(..) | Op::Holds(..) => 0,
            Op::Arithmetic(operation, a, b) => calculate(operation, number(a), number(b)),
            Op::Shift(kind, a, steps) => shift(kind, ty, number(a), number(steps)),
            Op::CountOnes(a) => number(a).count_ones().into(),
            Op::SwapBytes(a) => ty.swap_bytes(number(a)),
            Op::Narrow(a) | Op::ZeroExtend(a) => number(a),
            Op::SignExtend(a) => function.ty(a).signed(number(a)) as u64,
            Op::AddScaled(a, b, scale) => number(a).wrapping_add(number(b) << scale),
            Op::Merge(whole, low) => number(whole) & !function.ty(low).mask() | number(low),
            Op::Compare(kind, a, b) => kind.holds(function.ty(a), number(a), number(b)).into(),
            Op::Select(condition, a, b) => number(if number(condition) != 0 { a } else { b }),
            Op::Load(place) => exchange(place, ty, None),
            Op::Store(place, a) => exchange(place, function.ty(a), Some(number(a))),
            Op::Get(own) => exchange(slot(own), ty, None),
            Op::Put(own, a) => exchange(slot(own), Type::I32, Some(number(a))),
            Op::Count([first, second]) => count(0, first) & count(1, second),
            Op::CountValue(counter, a) => count(counter.into(), number(a)),
            Op::Counted(counter) => count(counter.into(), 0),
            Op::Call(helper, longs) => helper.0(longs.map(|long| number(long) as u32)),
        }
    }
}

fn calculate(operation: Arithmetic, a: u64, b: u64) -> u64 {
    match operation {
        Arithmetic::Add => a.wrapping_add(b),
        Arithmetic::Subtract => a.wrapping_sub(b),
        Arithmetic::Multiply => a.wrapping_mul(b),
        Arithmetic::And => a & b,
        Arithmetic::Or => a | b,
        Arithmetic::Xor => a ^ b,
    }
}

fn shift(kind: Shift, ty: Type, a: u64, steps: u64) -> u64 {
    let bits = u64::from(ty.bits());
    let rotated = |left: u64| a << (left % bits) | a >> ((bits - left % bits) % bits);
    match kind {
        Shift::Left => a << steps,
        Shift::Right => a >> steps,
        Shift::RightSigned => (ty.signed(a) >> steps) as u64,
        Shift::RotateLeft => rotated(steps),
        Shift::RotateRight => rotated(bits - steps % bits),
    }
}
