//! Every selector of the two floating-point traps.

use std::ops::RangeInclusive;

use super::Case;
use super::twins::{Part, Passed, Twins};
use crate::guest::{SYSTEM_CALL, trap};

const EMULATOR: &str = "FlpEmDispatch";
const MANAGER: &str = "FlpDispatch";

/// Draws a double, which is rounded if a float is wanted.
type Draw = fn(&mut Twins) -> f64;

pub(super) const CASES: &[Case] = &[
    ("arithmetic", |t| arithmetic(t, ordinary)),
    ("arithmetic at the limits", |t| arithmetic(t, extreme)),
    ("comparisons", |t| comparisons(t, ordinary)),
    ("comparisons at the limits", |t| comparisons(t, extreme)),
    ("conversions", |t| conversions(t, ordinary)),
    ("conversions at the limits", |t| conversions(t, extreme)),
    ("conversions of integers", integers),
    ("directed rounding", |t| {
        let mode = t.random.u32(1..4);
        select(t, EMULATOR, 0, Part::Long, &[mode.into()]);
        arithmetic(t, ordinary);
        integers(t);
    }),
    ("changing the rounding twice", |t| {
        for mode in [1, 2, 0] {
            select(t, EMULATOR, 0, Part::Long, &[mode.into()]);
            select(t, EMULATOR, 1, Part::Long, &[]);
        }
    }),
    ("exception flags", |t| flags(t, ordinary)),
    ("exception flags at the limits", |t| flags(t, extreme)),
    ("numbers as text", |t| as_text(t, ordinary)),
    ("numbers as text at the limits", |t| as_text(t, extreme)),
    ("text as numbers", from_text),
    ("corrected sums", corrected_sums),
    ("the float manager's version", |t| select(t, MANAGER, 5, Part::Long, &[])),
];

fn select(t: &mut Twins, name: &'static str, selector: u16, part: Part, arguments: &[Passed]) {
    t.execute(name, part, &[0x7400 | selector, SYSTEM_CALL, trap(name)], arguments);
}

/// A result of eight bytes goes through a hidden first argument.
fn compute(t: &mut Twins, name: &'static str, selector: u16, is_wide: bool, operands: &[Passed]) {
    if is_wide {
        let out = t.unchecked(&[0xEE; 8]);
        select(t, name, selector, Part::Nothing, &[&[out.into()], operands].concat());
        let halves = [out, out + 4].map(|half| t.long_at(half).0);
        t.compare("result", [0, 1].map(|side| halves.map(|half| half[side])));
    } else {
        select(t, name, selector, Part::Long, operands);
    }
}

fn ordinary(t: &mut Twins) -> f64 {
    match t.random.u8(..4) {
        0 => t.random.i8(..).into(),
        _ => (t.random.f64() - 0.5) * 2_f64.powi(t.random.i32(-20..30)),
    }
}

fn extreme(t: &mut Twins) -> f64 {
    let (large, small) = (f64::from(f32::MAX), f64::from(f32::MIN_POSITIVE));
    let limits = [0.0, 1.0, f64::INFINITY, f64::NAN, f64::MAX, f64::MIN_POSITIVE, large, small];
    let integers = [31, 32, 63, 64].map(|bits| 2_f64.powi(bits));
    let values = [&limits[..], &integers].concat();
    let scale = if t.random.bool() { 1.0 } else { t.random.f64() };
    let value = values[t.random.usize(..values.len())] * scale;
    if t.random.bool() { -value } else { value }
}

fn operand(value: f64, is_double: bool) -> Passed {
    if is_double { value.into() } else { (value as f32).into() }
}

fn on_pairs(t: &mut Twins, draw: Draw, selectors: RangeInclusive<u16>, is_double: bool) {
    for selector in selectors {
        let operands = [(); 2].map(|()| operand(draw(t), is_double));
        compute(t, EMULATOR, selector, selector >= 50, &operands);
    }
}

fn arithmetic(t: &mut Twins, draw: Draw) {
    for _ in 0..10 {
        on_pairs(t, draw, 45..=49, false);
        on_pairs(t, draw, 50..=54, true);
    }
}

fn comparisons(t: &mut Twins, draw: Draw) {
    for _ in 0..4 {
        on_pairs(t, draw, 25..=34, false);
        on_pairs(t, draw, 35..=44, true);
    }
}

fn conversions(t: &mut Twins, draw: Draw) {
    for selector in (11..=24).cycle().take(56) {
        let mut value = operand(draw(t), !matches!(selector, 11 | 13 | 17..=20));
        if matches!(selector, 14 | 16) {
            let long_double = t.buffer(8);
            t.note(format!("{:04x?}", value.0[0]));
            t.store(long_double, value);
            value = long_double.into();
        }
        let is_wide = matches!(selector, 11 | 13 | 15 | 16 | 19 | 20 | 23 | 24);
        compute(t, EMULATOR, selector, is_wide, &[value]);
    }
}

fn integers(t: &mut Twins) {
    for selector in (3..=10).cycle().take(40) {
        let value = match selector {
            3 | 4 | 7 | 8 => t.random_long().into(),
            _ => (t.random.i64(..) >> t.random.u32(..64)).into(),
        };
        compute(t, EMULATOR, selector, selector >= 7, &[value]);
    }
}

fn flags(t: &mut Twins, draw: Draw) {
    for selector in 25..=54 {
        select(t, EMULATOR, 2, Part::Nothing, &[0.into()]);
        let (values, is_double) = ([draw(t), draw(t)], matches!(selector, 35..=44 | 50..));
        t.note(format!("after {selector} of {values:?}"));
        let out = Vec::from_iter((selector >= 50).then(|| Passed::from(t.unchecked(&[0; 8]))));
        let operands = values.map(|value| operand(value, is_double));
        select(t, EMULATOR, selector, Part::Nothing, &[&out[..], &operands].concat());
        select(t, EMULATOR, 1, Part::Long, &[]);
    }
}

fn as_text(t: &mut Twins, draw: Draw) {
    for _ in 0..20 {
        let (value, text, parts) = (draw(t), t.buffer(20), t.buffer(8));
        t.note(format!("{value:e}"));
        select(t, MANAGER, 1, Part::Word, &[value.into(), text.into()]);
        let arguments = [value.into(), parts.into(), (parts + 4).into(), (parts + 6).into()];
        select(t, MANAGER, 0, Part::Word, &arguments);
    }
}

fn from_text(t: &mut Twins) {
    for _ in 0..20 {
        let (value, places) = (ordinary(t), t.random.usize(..8));
        let text = match t.random.bool() {
            true => format!("{value:.places$}"),
            false => format!("{value:.places$e}"),
        };
        let operand = t.text(&text).into();
        t.note(text);
        compute(t, MANAGER, 2, true, &[operand]);
    }
}

fn corrected_sums(t: &mut Twins) {
    for selector in [3, 4].repeat(10) {
        let a = ordinary(t);
        let near = a * (1.0 + 2_f64.powi(-t.random.i32(20..54)));
        let b = [ordinary(t), near, -near][t.random.usize(..3)];
        let accuracy = [0_u16, 30, 48][t.random.usize(..3)];
        compute(t, MANAGER, selector, true, &[a.into(), b.into(), accuracy.into()]);
    }
}
