//! Measures each count that `docs/runtime.md` gives.

use super::routines::Routines;

const PAGE: &str = include_str!("../../docs/runtime.md");

/// The mean over seeded operands, which have so many bits. Negative lengths are of signed numbers.
fn arithmetic(routines: &mut Routines, name: &str, lengths: [i32; 2]) -> u64 {
    const SAMPLES: u64 = 1000;
    let mut random = fastrand::Rng::with_seed(17);
    let unused_bytes = if name.contains("si3") { 4 } else { 0 };
    let clocks = (0..SAMPLES).map(|_| {
        let [a, b] = lengths.map(|bits| match bits {
            ..0 => (random.i64(..) >> (64 + bits) | 1).to_be_bytes(),
            _ => (random.u64(..) >> (64 - bits)).max(1).to_be_bytes(),
        });
        routines.call(name, &[&a[unused_bytes..], &b[unused_bytes..]]);
        routines.clocks
    });
    (clocks.sum::<u64>() + SAMPLES / 2) / SAMPLES
}

/// The mean over every count.
fn shift(routines: &mut Routines, name: &str) -> u64 {
    let clocks = (0..64_u32).map(|count| {
        routines.call(name, &[&[0xA5; 8], &count.to_be_bytes()]);
        routines.clocks
    });
    (clocks.sum::<u64>() + 32) / 64
}

fn memory(routines: &mut Routines, name: &str, count: i32, is_odd: bool) -> u64 {
    routines.set_scratch(&[0; 4096]);
    let second = if name == "memset" { routines.int(0) } else { routines.pointer(0) };
    let (first, size) = (routines.pointer(2048 - usize::from(is_odd)), routines.int(count));
    routines.call(name, &[&first, &second, &size]);
    routines.clocks
}

#[test]
fn the_manual_has_the_measured_counts() {
    let mut routines = Routines::new();
    let rows = PAGE.lines().map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    let (mut stated, mut measured) = (Vec::new(), Vec::new());
    for row in rows {
        let ["", name, case, _, _, tuned, ""] = row[..] else { continue };
        let Some(name) = name.strip_prefix('`').and_then(|name| name.strip_suffix('`')) else {
            continue;
        };
        let numbers: Vec<i32> = case.split(' ').filter_map(|word| word.parse().ok()).collect();
        let sign = if case.contains("signed") { -1 } else { 1 };
        let clocks = match numbers[..] {
            [count] => memory(&mut routines, name, count, case.contains("odd")),
            [a, b] => arithmetic(&mut routines, name, [sign * a, sign * b]),
            _ => shift(&mut routines, name),
        };
        stated.push((name, case, tuned.replace(',', "").parse::<u64>().unwrap()));
        measured.push((name, case, clocks));
    }
    assert!(stated.len() > 20);
    assert_eq!(measured, stated);
}
