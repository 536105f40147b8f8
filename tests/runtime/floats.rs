use std::cmp::Ordering;

use super::routines::{Routines, awkward_bits};

/// Checks one type's helpers, which must give the host's very bits.
macro_rules! check_helpers {
    ($float:ident, $bits:ident, $mode:literal, $root:literal) => {
        let edges = [0.0, 1.0, 1.5, 3.0, $float::MAX, $float::MIN_POSITIVE, $float::from_bits(1)];
        let edges = edges.into_iter().chain([$float::EPSILON / 2.0, $float::INFINITY, $float::NAN]);
        let edges = edges.flat_map(|x| [x, -x]);
        let mut pairs: Vec<_> =
            edges.clone().flat_map(|a| edges.clone().map(move |b| (a, b))).collect();
        let mut random = fastrand::Rng::with_seed(17);
        for _ in 0..700 {
            let [a, b, near] = [(); 3].map(|()| awkward_bits(&mut random) as $bits);
            let integer = awkward_bits(&mut random) as i64 as $float;
            let [a, b, near] = [a, b, a ^ near].map($float::from_bits);
            pairs.extend([(a, b), (a, near), (integer, awkward_bits(&mut random) as $float)]);
        }

        for (index, mut routines) in Routines::of_both_sizes().into_iter().enumerate() {
            for &(a, b) in pairs.iter().step_by(1 + 2 * index) {
                let both: [&[u8]; 2] = [&a.to_be_bytes(), &b.to_be_bytes()];
                let n = a.to_bits() as u64 ^ (b.to_bits() as u64) << 32;
                let [wide, narrow]: [&[u8]; 2] = [&n.to_be_bytes(), &(n as u32).to_be_bytes()];
                let results: [(&str, &[&[u8]], $float); 9] = [
                    (concat!("__add", $mode, "3"), &both, a + b),
                    (concat!("__sub", $mode, "3"), &both, a - b),
                    (concat!("__mul", $mode, "3"), &both, a * b),
                    (concat!("__div", $mode, "3"), &both, a / b),
                    ($root, &both, a.sqrt()),
                    (concat!("__floatsi", $mode), &[narrow], n as i32 as $float),
                    (concat!("__floatunsi", $mode), &[narrow], n as u32 as $float),
                    (concat!("__floatdi", $mode), &[wide], n as i64 as $float),
                    (concat!("__floatundi", $mode), &[wide], n as $float),
                ];
                for (name, arguments, expected) in results {
                    let bits = routines.call(name, arguments) >> (64 - $bits::BITS);
                    let got = $float::from_bits(bits as $bits);
                    assert_eq!(
                        ulps(got.into(), expected.into()),
                        0,
                        "{name}({a:e}, {b:e}) = {got:e}"
                    );
                }

                let mut test = |name: &str| {
                    routines.call_for_long(&format!("__{name}{}2", $mode), &both) as i32
                };
                let got = [test("lt") < 0, test("ge") >= 0, test("eq") == 0, test("unord") != 0];
                assert_eq!(
                    got,
                    [a < b, a >= b, a == b, a.partial_cmp(&b).is_none()],
                    "{a:e}, {b:e}"
                );

                let got =
                    [("", "si"), ("uns", "si"), ("", "di"), ("uns", "di")].map(|(sign, size)| {
                        let result = routines.call(&format!("__fix{sign}{}{size}", $mode), &both);
                        if size == "si" { result >> 32 } else { result }
                    });
                let expected = [a as i32 as u32 as u64, a as u32 as u64, a as i64 as u64, a as u64];
                assert!(a.is_nan() || got == expected, "{a:e} as integers: {got:X?}");
            }
        }
    };
}

/// How many doubles apart they are. Zeros of two signs are far apart, and all NaNs are the same.
fn ulps(a: f64, b: f64) -> u64 {
    if a.is_nan() && b.is_nan() { 0 } else { a.to_bits().abs_diff(b.to_bits()) }
}

#[test]
fn float_arithmetic_gives_the_hosts_bits() {
    check_helpers!(f32, u32, "sf", "sqrtf");
}

#[test]
#[allow(clippy::unnecessary_cast, clippy::useless_conversion, reason = "the macro serves f32 too")]
fn double_arithmetic_gives_the_hosts_bits() {
    check_helpers!(f64, u64, "df", "sqrt");
}

#[test]
fn conversions_between_float_and_double_are_the_hosts() {
    let mut random = fastrand::Rng::with_seed(17);
    for mut routines in Routines::of_both_sizes() {
        for _ in 0..500 {
            let single = f32::from_bits(awkward_bits(&mut random) as u32);
            let wide = f64::from_bits(routines.call("__extendsfdf2", &[&single.to_be_bytes()]));
            assert_eq!(ulps(wide, single.into()), 0, "{single:e}");
            let near = f64::from_bits(wide.to_bits() ^ awkward_bits(&mut random) >> 30);
            let narrow =
                f32::from_bits(routines.call_for_long("__truncdfsf2", &[&near.to_be_bytes()]));
            assert_eq!(ulps(narrow.into(), (near as f32).into()), 0, "{near:e}");
        }
    }
}

/// The `long double` nearest to `exact` times 2^`power`. `rest` says how a fraction that follows
/// `exact` compares with a half, if there is one.
fn extended(exact: u128, power: i32, rest: Option<Ordering>) -> Vec<u8> {
    let zeros = exact.leading_zeros();
    let (top, below) = ((exact << zeros) >> 64, (exact << zeros) as u64);
    let order = if zeros == 64 { rest.unwrap_or(Ordering::Less) } else { below.cmp(&(1 << 63)) };
    let rounded = top + u128::from(order.is_gt() || order.is_eq() && top % 2 == 1);
    let carry = (rounded >> 64) as i32;
    let exponent = (0x3FFF + 127 - zeros as i32 + power + carry) as u16;
    [&exponent.to_be_bytes()[..], &[0, 0], &((rounded >> carry) as u64).to_be_bytes()].concat()
}

#[test]
fn long_double_arithmetic_is_correctly_rounded() {
    let mut random = fastrand::Rng::with_seed(17);
    for mut routines in Routines::of_both_sizes() {
        for _ in 0..300 {
            let [a, b] = [(); 2].map(|()| u128::from(awkward_bits(&mut random) | 1 << 63));
            let shift = random.i32(0..63);
            let mut check = |name: &str, power: i32, expected: Vec<u8>| {
                routines.call(name, &[&extended(a, power, None), &extended(b, 0, None)]);
                assert_eq!(routines.scratch()[..12], expected, "{name}({a:#X} << {power}, {b:#X})");
            };
            check("__addxf3", shift, extended((a << shift) + b, 0, None));
            check("__mulxf3", 0, extended(a * b, 0, None));
            let scale = if a < b { 64 } else { 63 };
            let rest = ((a << scale) % b * 2).cmp(&b);
            check("__divxf3", 0, extended((a << scale) / b, -scale, Some(rest)));
            for scale in [63, 64] {
                let root = (a << scale).isqrt();
                let rest = ((a << scale) - root * root).cmp(&root).then(Ordering::Less);
                check("sqrtl", scale, extended(root, 0, Some(rest)));
            }
        }
    }
}

#[test]
fn the_functions_of_math_h_agree_with_the_hosts() {
    type Function = fn(f64, f64) -> f64;
    let exact: [(&str, Function); 8] = [
        ("fabs", |x, _| x.abs()),
        ("floor", |x, _| x.floor()),
        ("ceil", |x, _| x.ceil()),
        ("trunc", |x, _| x.trunc()),
        ("round", |x, _| x.round()),
        ("rint", |x, _| x.round_ties_even()),
        ("fmod", |x, y| x % y),
        ("copysign", f64::copysign),
    ];
    let approximate: [(&str, Function); 20] = [
        ("exp", |x, _| x.exp()),
        ("exp2", |x, _| x.exp2()),
        ("expm1", |x, _| x.exp_m1()),
        ("log", |x, _| x.ln()),
        ("log2", |x, _| x.log2()),
        ("log10", |x, _| x.log10()),
        ("log1p", |x, _| x.ln_1p()),
        ("pow", f64::powf),
        ("cbrt", |x, _| x.cbrt()),
        ("hypot", f64::hypot),
        ("sinh", |x, _| x.sinh()),
        ("cosh", |x, _| x.cosh()),
        ("tanh", |x, _| x.tanh()),
        ("sin", |x, _| x.sin()),
        ("cos", |x, _| x.cos()),
        ("tan", |x, _| x.tan()),
        ("asin", |x, _| x.asin()),
        ("acos", |x, _| x.acos()),
        ("atan", |x, _| x.atan()),
        ("atan2", f64::atan2),
    ];
    let mut random = fastrand::Rng::with_seed(17);
    let edges = [0.0, 0.5, 1.0, 2.5, 3.0, std::f64::consts::PI, 709.0, 1e22, 1e300, 5e-324];
    let mut values: Vec<_> =
        edges.into_iter().chain([f64::INFINITY]).flat_map(|x| [x, -x]).collect();
    values.extend((0..24).map(|_| (random.f64() - 0.4) * 2_f64.powi(random.i32(-4..8))));
    values.push(f64::NAN);

    // The host's own functions may be off by one, too.
    let all = exact
        .map(|function| (function, 0))
        .into_iter()
        .chain(approximate.map(|function| (function, 2)));
    let mut both = Routines::of_both_sizes();
    for ((name, function), allowed) in all {
        for &x in &values {
            let y = values[random.usize(..values.len() - 1)];
            let routines = &mut both[random.usize(..2)];
            let got = f64::from_bits(routines.call(name, &[&x.to_be_bytes(), &y.to_be_bytes()]));
            assert!(ulps(got, function(x, y)) <= allowed, "{name}({x:e}, {y:e}) = {got:e}");
        }
    }
}

#[test]
fn printf_gives_a_doubles_exact_digits() {
    const FORMAT: usize = 2048;
    let mut random = fastrand::Rng::with_seed(17);
    let edges =
        [0.0, 0.5, 1.5, 0.125, 9.9999, 1e23, f64::MAX, 5e-324, f64::MIN_POSITIVE.next_down()];
    for mut routines in Routines::of_both_sizes() {
        let seeded: Vec<_> =
            (0..40).map(|_| (random.f64() - 0.5) * 10_f64.powi(random.i32(-20..20))).collect();
        for x in edges.into_iter().chain(seeded) {
            let digits = [0, 2, 4, 17, 60][random.usize(..5)];
            routines.set_scratch(
                &[&[0; FORMAT][..], format!("%.{digits}f %.{digits}e\0").as_bytes()].concat(),
            );
            let start =
                [routines.pointer(0), routines.int(FORMAT as i32), routines.pointer(FORMAT)];
            let length = routines
                .call_for_int("snprintf", &[&start.concat(), &x.to_be_bytes(), &x.to_be_bytes()]);

            let scientific = format!("{x:.digits$e}");
            let (significand, exponent) = scientific.split_once('e').unwrap();
            let expected =
                format!("{x:.digits$} {significand}e{:+03}", exponent.parse::<i32>().unwrap());
            assert_eq!(str::from_utf8(&routines.scratch()[..length as usize]).unwrap(), expected);
        }
    }
}
