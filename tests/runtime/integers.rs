use std::cmp::Ordering;

use super::routines::{Routines, awkward_bits};

/// Every pair of edges, then seeded pairs. In half of those, the first is near a multiple of the second.
fn pairs(count: usize) -> Vec<(u64, u64)> {
    let powers = [0, 15, 16, 31, 32, 47, 48, 63].map(|bit| 1_u64 << bit);
    let edges = powers.iter().flat_map(|&power| [power, power - 1, power.wrapping_neg()]);
    let mut pairs: Vec<_> =
        edges.clone().flat_map(|a| edges.clone().map(move |b| (a, b))).collect();
    let mut random = fastrand::Rng::with_seed(17);
    for _ in 0..count / 2 {
        let (a, b) = (awkward_bits(&mut random), awkward_bits(&mut random));
        pairs.extend([(a, b), ((a - a % b.max(1)).wrapping_sub(random.u64(..2)), b)]);
    }
    pairs
}

#[test]
fn products_and_quotients_of_32_bits_are_the_hosts() {
    type Operation = fn(u32, u32) -> Option<u32>;
    let operations: [(&str, Operation); 5] = [
        ("__mulsi3", |a, b| Some(a.wrapping_mul(b))),
        ("__udivsi3", u32::checked_div),
        ("__umodsi3", u32::checked_rem),
        ("__divsi3", |a, b| Some((a as i32).checked_div(b as i32)? as u32)),
        ("__modsi3", |a, b| Some((a as i32).checked_rem(b as i32)? as u32)),
    ];
    let mut routines = Routines::new();
    for (a, b) in pairs(6000).into_iter().map(|(a, b)| (a as u32, b as u32)) {
        for a in [a, (a - a % b.max(1)).wrapping_sub(1)] {
            for (name, operation) in operations {
                let Some(expected) = operation(a, b) else { continue };
                let got = routines.call_for_long(name, &[&a.to_be_bytes(), &b.to_be_bytes()]);
                assert_eq!(got, expected, "{name}({a:#X}, {b:#X})");
            }
        }
    }
}

#[test]
fn products_and_quotients_of_64_bits_are_the_hosts() {
    type Operation = fn(u64, u64) -> Option<u64>;
    let operations: [(&str, Operation); 5] = [
        ("__muldi3", |a, b| Some(a.wrapping_mul(b))),
        ("__udivdi3", u64::checked_div),
        ("__umoddi3", u64::checked_rem),
        ("__divdi3", |a, b| Some((a as i64).checked_div(b as i64)? as u64)),
        ("__moddi3", |a, b| Some((a as i64).checked_rem(b as i64)? as u64)),
    ];
    let mut routines = Routines::new();
    for (a, b) in pairs(20_000) {
        for (name, operation) in operations {
            let Some(expected) = operation(a, b) else { continue };
            let got = routines.call(name, &[&a.to_be_bytes(), &b.to_be_bytes()]);
            assert_eq!(got, expected, "{name}({a:#X}, {b:#X})");
        }
    }
}

#[test]
fn shifts_by_every_count_are_the_hosts() {
    let mut routines = Routines::new();
    for value in [0x8123_4567_89AB_CDEF, 0x7EDC_BA98_F654_B211, u64::MAX, 1] {
        for count in 0..64_u32 {
            let arguments: [&[u8]; 2] = [&value.to_be_bytes(), &count.to_be_bytes()];
            let got =
                ["__ashldi3", "__lshrdi3", "__ashrdi3"].map(|name| routines.call(name, &arguments));
            let expected = [value << count, value >> count, (value as i64 >> count) as u64];
            assert_eq!(got, expected, "{value:#X} by {count}");
        }
    }
}

/// The results of `popcount`, `parity`, `clz`, `ctz`, `ffs` and `clrsb`, for an unsigned `$x`.
macro_rules! bit_counts {
    ($x:ident) => {{
        let first_set = if $x == 0 { 0 } else { $x.trailing_zeros() + 1 };
        let sign_copies = $x.leading_zeros().max($x.leading_ones()) - 1;
        let ones = $x.count_ones();
        [ones, ones % 2, $x.leading_zeros(), $x.trailing_zeros(), first_set, sign_copies]
    }};
}

#[test]
fn bit_counts_and_comparisons_are_the_hosts() {
    for mut routines in Routines::of_both_sizes() {
        for (wide, other) in pairs(200) {
            let narrow = wide as u32;
            let [wide_bytes, narrow_bytes] = [&wide.to_be_bytes()[..], &narrow.to_be_bytes()];
            let mut counts = |mode: &str, bytes| {
                ["popcount", "parity", "clz", "ctz", "ffs", "clrsb"]
                    .map(|name| routines.call_for_int(&format!("__{name}{mode}2"), &[bytes]) as u32)
            };
            assert_eq!(counts("si", narrow_bytes), bit_counts!(narrow), "{narrow:#X}");
            assert_eq!(counts("di", wide_bytes), bit_counts!(wide), "{wide:#X}");
            assert_eq!(routines.call_for_long("__bswapsi2", &[narrow_bytes]), narrow.swap_bytes());
            assert_eq!(routines.call("__bswapdi2", &[wide_bytes]), wide.swap_bytes());
            assert_eq!(routines.call("__negdi2", &[wide_bytes]), wide.wrapping_neg());

            let both = [wide_bytes, &other.to_be_bytes()];
            let got = ["__ucmpdi2", "__cmpdi2"].map(|name| routines.call_for_long(name, &both));
            let orders = [wide.cmp(&other), (wide as i64).cmp(&(other as i64))];
            assert_eq!(got, orders.map(|order: Ordering| (order as i32 + 1) as u32));
        }
    }
}

#[test]
fn the_time_of_a_product_shows_nothing_of_its_first_operand() {
    let mut routines = Routines::new();
    let mut random = fastrand::Rng::with_seed(17);
    for constant in [19_i32, -3329, 0x7654_3210] {
        let mut clocks = |secret: i64| {
            routines.call("__mulsi3", &[&(secret as i32).to_be_bytes(), &constant.to_be_bytes()]);
            let narrow = routines.clocks;
            routines.call("__muldi3", &[&secret.to_be_bytes(), &i64::from(constant).to_be_bytes()]);
            (narrow, routines.clocks)
        };
        let of_zero = clocks(0);
        for _ in 0..50 {
            assert_eq!(clocks(random.i32(..).into()), of_zero);
            assert_eq!(clocks(random.u32(..).into()), of_zero);
        }
    }
}
