//! Whatever `Values` folds or concludes must hold when the code runs.

use emu_codegen::Comparison;
use emu_codegen::Type::{I8, I16, I32, I64};
use emu_codegen::{End, HostCode, Op, Place, Shift, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::values::Values;

const INPUTS: usize = 4;
const TRIALS: usize = 8;
/// The first quad of the frame after its slots.
const RESULTS: usize = emu_codegen::SLOTS / 2;

/// A value, and what it should be on each set of inputs.
type Traced = (Value, [u64; TRIALS]);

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
        (values.like(a, n), [n & ty.mask(); TRIALS])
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
        7 => (values.shift(Shift::Left, a, b), &|x, y| x << (y % u64::from(ty.bits()))),
        8 => (values.shift(Shift::Right, a, b), &|x, y| x >> (y % u64::from(ty.bits()))),
        9 if ty == I32 => (values.offset(a, n as u32), &|x, _| x.wrapping_add(n)),
        10 => (values.rotate_right_by(a, steps), &|x, _| {
            x >> steps | x << ((ty.bits() - steps) % ty.bits())
        }),
        11 => (values.shift(Shift::RightSigned, a, b), &|x, y| {
            (ty.signed(x) >> (y % u64::from(ty.bits()))) as u64
        }),
        12..=14 if other.bits() < ty.bits() => (values.narrow(a, other), &|x, _| x),
        12 | 13 => (values.zero_extend(a, other), &|x, _| x),
        14 => (values.sign_extend(a, other), &|x, _| ty.signed(x) as u64),
        15 if low < ty && ty < I64 => (values.merge(a, b), &|x, y| x & !low.mask() | y),
        16 => (values.compare(Comparison::Above, a, b), &|x, y| (x > y).into()),
        17 if ty == I32 => (values.count_ones(a), &|x, _| x.count_ones().into()),
        18 if ty == I32 => (values.is_misplaced(a, n as u32, true), &|x, _| {
            (x & 1 == 1 || x > n & I32.mask()).into()
        }),
        19 => (values.like(a, n), &|_, _| n),
        20 => (values.shift(Shift::RotateLeft, a, b), &|x, y| {
            let steps = y as u32 % ty.bits();
            x << steps | x >> ((ty.bits() - steps) % ty.bits())
        }),
        21 => (values.add(a, a), &|x, _| x << 1),
        _ => (values.keep(a, n), &|x, _| x & n),
    };
    (value, std::array::from_fn(|trial| meaning(x[trial], y[trial]) & values.ty(value).mask()))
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
        operations in vec((0..26u8, 0..6usize, 0..12usize, number()), 1..60),
    ) {
        let mut traced = Vec::<Traced>::new();
        let mut values = Values::new();
        for input in 0..INPUTS {
            let numbers = std::array::from_fn(|trial| inputs[trial * INPUTS + input] & I32.mask());
            traced.push((values.plain(I32, Op::Get(input as u8)), numbers));
        }
        for &(kind, first, second, number) in &operations {
            let [a, b] = [first, second].map(|age| traced[traced.len() - 1 - age % traced.len()]);
            traced.push(apply(&mut values, kind, a, b, number));
            check_claims(&values, &traced);
        }
        for (quad, &(value, _)) in (RESULTS as i32..).zip(&traced) {
            values.store(Place::Frame(8 * quad), value);
        }
        values.end(End::Return(traced[0].0));
        let code = HostCode::compile(&values.function).expect("the host runs translated code");
        for (trial, inputs) in inputs.chunks(INPUTS).enumerate() {
            let mut frame = vec![0u64; RESULTS + traced.len()];
            for (quad, pair) in frame.iter_mut().zip(inputs.chunks(2)) {
                *quad = pair[1] << 32 | pair[0] & I32.mask();
            }
            // SAFETY: the code reads the frame's slots, and writes a quad after them for each value.
            unsafe { code.call(frame.as_mut_ptr().cast(), std::ptr::null_mut(), 0) };
            prop_assert_eq!(&frame[RESULTS..], Vec::from_iter(traced.iter().map(|own| own.1[trial])));
        }
    }
}
