//! Whatever `Values` folds or concludes must hold when the code runs.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Type, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::values::Values;
use crate::translator::backend::HostCode;

const INPUTS: usize = 4;
const TRIALS: usize = 8;

/// A value, and what it should be on each set of inputs.
type Traced = (Value, [u64; TRIALS]);

fn mask(ty: Type) -> u64 {
    u64::MAX >> (64 - ty.bits())
}

fn signed(number: u64, ty: Type) -> u64 {
    ((number << (64 - ty.bits())) as i64 >> (64 - ty.bits())) as u64
}

/// Masks and small numbers are what the analysis draws conclusions from.
fn number() -> impl Strategy<Value = u64> {
    prop_oneof![
        any::<u64>(),
        0..40u64,
        (0..33u32, 0..33u32).prop_map(|(top, bottom)| ((1 << top) - 1) >> bottom << bottom),
        (0..40u64).prop_map(u64::wrapping_neg),
    ]
}

fn apply(values: &mut Values, kind: u8, (a, x): Traced, (b, y): Traced, n: u64) -> Traced {
    let (ty, other) = (values.ty(a), [I8, I16, I32, I64][n as usize % 4]);
    let (b, y) = if values.ty(b) == ty || kind == 15 {
        (b, y)
    } else {
        (values.like(a, n), [n & mask(ty); TRIALS])
    };
    let (steps, low) = (n as u32 % ty.bits(), values.ty(b));
    let (value, meaning): (Value, &dyn Fn(u64, u64) -> u64) = match kind {
        0 => (values.add(a, b), &u64::wrapping_add),
        1 => (values.subtract(a, b), &u64::wrapping_sub),
        2 => (values.and(a, b), &|x, y| x & y),
        3 => (values.or(a, b), &|x, y| x | y),
        4 => (values.xor(a, b), &|x, y| x ^ y),
        5 => (values.shift_left_by(a, steps), &|x, _| x << steps),
        6 => (values.shift_right_by(a, steps), &|x, _| x >> steps),
        7 => (values.shift_left(a, b), &|x, y| x << (y % u64::from(ty.bits()))),
        8 => (values.shift_right(a, b), &|x, y| x >> (y % u64::from(ty.bits()))),
        9 if ty == I32 => (values.offset(a, n as u32), &|x, _| x.wrapping_add(n)),
        10 if ty == I32 => {
            (values.rotate_right_by(a, steps), &|x, _| (x as u32).rotate_right(steps).into())
        }
        11 => (values.swap_bytes(a), &|x, _| x.swap_bytes() >> (64 - ty.bits())),
        12..=14 if other.bits() < ty.bits() => (values.narrow(a, other), &|x, _| x),
        12 | 13 => (values.zero_extend(a, other), &|x, _| x),
        14 => (values.sign_extend(a, other), &|x, _| signed(x, ty)),
        15 if low.bits() < ty.bits() => (values.merge(a, b), &|x, y| x & !mask(low) | y),
        16 => (values.compare(IntCC::UnsignedGreaterThan, a, b), &|x, y| (x > y).into()),
        17 => (values.count_ones(a), &|x, _| x.count_ones().into()),
        18 if ty == I32 => (values.is_misplaced(a, n as u32, true), &|x, _| {
            (x & 1 == 1 || x > n & mask(I32)).into()
        }),
        19 => (values.like(a, n), &|_, _| n),
        _ => (values.keep(a, n), &|x, _| x & n),
    };
    (value, std::array::from_fn(|trial| meaning(x[trial], y[trial]) & mask(values.ty(value))))
}

/// Checks what `values` claims to know of the newest value.
fn check_claims(values: &Values, traced: &[Traced]) {
    let (value, expected) = traced[traced.len() - 1];
    let known = |other| traced.iter().find(|own| own.0 == other).map(|own| own.1);
    for (trial, &number) in expected.iter().enumerate() {
        assert_eq!(number & !values.possible_bits(value), 0, "a bit was ruled out");
        assert!(values.as_constant(value).is_none_or(|constant| constant == number));
        if let (I32, (Some(root), by)) = (values.ty(value), values.split(value))
            && let Some(root) = known(root)
        {
            assert_eq!((root[trial] as u32).wrapping_add(by), number as u32);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(68_000), failure_persistence: None, ..Config::default() })]

    #[test]
    #[allow(unsafe_code)]
    fn folded_values_and_known_bits_hold_when_the_code_runs(
        inputs in vec(number(), INPUTS * TRIALS),
        operations in vec((0..24u8, 0..6usize, 0..12usize, number()), 1..60),
    ) {
        let mut traced = Vec::<Traced>::new();
        let code = HostCode::compile(|function| {
            let mut values = Values::new(function);
            let entry = values.new_block(&[I64; 3]);
            let [from, to, unused] = values.resume(entry);
            for input in 0..INPUTS {
                let numbers = std::array::from_fn(|trial| inputs[trial * INPUTS + input] & mask(I32));
                traced.push((values.load_long(from, 8 * input as i32), numbers));
            }
            for &(kind, first, second, number) in &operations {
                let [a, b] = [first, second].map(|age| traced[traced.len() - 1 - age % traced.len()]);
                traced.push(apply(&mut values, kind, a, b, number));
                check_claims(&values, &traced);
            }
            for (place, &(value, _)) in (0..).step_by(8).zip(&traced) {
                values.store(value, to, place);
            }
            values.cursor.ins().return_(&[unused]);
        });
        let code = code.expect("the host runs translated code");
        for (trial, inputs) in inputs.clone().chunks_mut(INPUTS).enumerate() {
            let mut found = vec![0u64; traced.len()];
            // SAFETY: the code reads `INPUTS` quads from the first, and writes a quad for each value.
            unsafe { (code.entry)(inputs.as_mut_ptr().cast(), found.as_mut_ptr().cast(), 0) };
            prop_assert_eq!(found, Vec::from_iter(traced.iter().map(|own| own.1[trial])));
        }
    }
}
