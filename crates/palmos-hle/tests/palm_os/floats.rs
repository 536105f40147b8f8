//! The floating-point traps, against the host's arithmetic.

use emu_core::Address;
use mc68ez328::Device;
use palmos_hle::System;

use crate::guest::{Guest, Reply, SYSTEM_CALL, hle, real_rom};

on_both_systems! {
    arithmetic_is_that_of_ieee_754,
    comparisons_know_unordered_values,
    numbers_change_their_type,
    rounding_can_be_directed,
    numbers_are_read_and_written,
}

/// As CodeWarrior emits it, without the top bits.
const EMULATOR: u16 = 0x0306;
const MANAGER: u16 = 0xA305;

fn select(guest: &mut Guest, trap: u16, selector: u16, arguments: &[u16]) -> Reply {
    guest.with_arguments(&[0x7400 | selector, SYSTEM_CALL, trap], arguments).unwrap()
}

fn long(guest: &mut Guest, selector: u16, arguments: &[u16]) -> u32 {
    select(guest, EMULATOR, selector, arguments).long
}

fn wide(guest: &mut Guest, trap: u16, selector: u16, arguments: &[u16]) -> [u8; 8] {
    let out = guest.buffer(8);
    select(guest, trap, selector, &[&words![out], arguments].concat());
    guest.read(out, 8).try_into().unwrap()
}

fn double(guest: &mut Guest, selector: u16, arguments: &[u16]) -> f64 {
    f64::from_be_bytes(wide(guest, EMULATOR, selector, arguments))
}

fn arithmetic_is_that_of_ieee_754(system: System) {
    let (mut guest, mut random) = (Guest::new(system), fastrand::Rng::with_seed(2));
    for _ in 0..40 {
        let [a, b] = [(); 2].map(|()| (random.f64() - 0.5) * 10_f64.powi(random.i32(-9..9)));
        for (selector, expected) in (50..).zip([-a, a + b, a * b, a - b, a / b]) {
            assert_eq!(double(&mut guest, selector, &words![a, b]), expected, "{selector}");
        }
        let (a, b) = (a as f32, b as f32);
        for (selector, expected) in (45..).zip([-a, a + b, a * b, a - b, a / b]) {
            assert_eq!(long(&mut guest, selector, &words![a, b]), expected.to_bits(), "{selector}");
        }
    }
}

fn comparisons_know_unordered_values(system: System) {
    let mut guest = Guest::new(system);
    for (a, b, order) in [(0.0, -0.0, 0), (-1.0, 2.0, 1), (3.0, 2.0, 2), (f64::NAN, 2.0, 3)] {
        let truths = [a == b, a != b, a < b, a <= b, a > b, a >= b, order == 3, order != 3];
        for (first, arguments) in [(25, words![a as f32, b as f32]), (35, words![a, b])] {
            assert_eq!(long(&mut guest, first, &arguments), order);
            let answers: Vec<_> =
                (2..10).map(|n| long(&mut guest, first + n, &arguments) != 0).collect();
            assert_eq!(answers, truths, "{a} {b}");
        }
    }
}

fn numbers_change_their_type(system: System) {
    let guest = &mut Guest::new(system);
    assert_eq!(long(guest, 3, &words![u32::MAX]), 4_294_967_296_f32.to_bits());
    assert_eq!(long(guest, 4, &words![-3]), (-3_f32).to_bits());
    assert_eq!(double(guest, 7, &words![u32::MAX]), 4_294_967_295.0);
    assert_eq!(double(guest, 10, &words![-1_i64 << 40]), -1_099_511_627_776.0);
    assert_eq!(double(guest, 11, &words![0.1_f32]), f64::from(0.1_f32));
    assert_eq!(long(guest, 12, &words![0.1]), 0.1_f32.to_bits());
    assert_eq!(long(guest, 18, &words![-2.9_f32]) as i32, -2);
    assert_eq!(long(guest, 21, &words![3e9]), 3_000_000_000);
    assert_eq!(long(guest, 22, &words![2.9]), 2);
    assert_eq!(i64::from_be_bytes(wide(guest, EMULATOR, 24, &words![-1e15])), -10_i64.pow(15));
}

fn rounding_can_be_directed(system: System) {
    let guest = &mut Guest::new(system);
    let third = (1.0_f64 / 3.0).to_bits();
    for (mode, positive, negative) in [(1, 0, 0), (2, 0, 1), (3, 1, 0), (0, 0, 0)] {
        long(guest, 2, &words![0]);
        long(guest, 0, &words![mode]);
        assert_eq!(double(guest, 54, &words![1.0, 3.0]).to_bits(), third + positive, "{mode}");
        assert_eq!((-double(guest, 54, &words![-1.0, 3.0])).to_bits(), third + negative, "{mode}");
    }
}

fn numbers_are_read_and_written(system: System) {
    let guest = &mut Guest::new(system);
    let out = guest.buffer(32);
    for (value, text) in [(0.0, "0"), (1.5, "1.5000000e00"), (-0.03125, "-3.1250000e-02")] {
        select(guest, MANAGER, 1, &words![value, out]);
        assert_eq!(guest.string(out), text);
        assert_eq!(f64::from_be_bytes(wide(guest, MANAGER, 2, &words![out])), value);
    }
    for value in [f64::NAN, f64::INFINITY, 1e100] {
        assert_eq!(select(guest, MANAGER, 1, &words![value, out]).word, 0x0681);
    }
    select(guest, MANAGER, 0, &words![-1234.5, out, out + 4, out + 6]);
    assert_eq!(guest.read(out, 8), crate::guest::bytes(&words![12_345_000, -4_i16, 1_u16]));
    assert_eq!(wide(guest, MANAGER, 4, &words![0.1 + 0.2, 0.3, 0_u16]), [0; 8]);
    assert_eq!(wide(guest, MANAGER, 3, &words![0.5, 0.25, 0_u16]), 0.75_f64.to_be_bytes());
}

/// The arguments of a selector of the emulator, from operands that `costs` did not see.
fn held_out_arguments(selector: u16, out: Address, random: &mut fastrand::Rng) -> Vec<u16> {
    let [a, b] = [(); 2].map(|()| match random.u8(..8) {
        0 => f64::from(random.i8(-9..10)),
        1 => f64::from(random.i16(..)) / 100.0,
        _ => (random.f64() - 0.5) * 10_f64.powi(random.i32(-9..9)),
    });
    let operands = match selector {
        3 | 4 | 7 | 8 => words![a as i32],
        5 | 6 | 9 | 10 => words![(a * 1e6) as i64],
        11 | 13 | 17..=20 | 25..=34 | 45..=49 => words![a as f32, b as f32],
        14 | 16 => words![out],
        _ => words![a, b],
    };
    let is_wide = matches!(selector, 7..=11 | 13 | 15 | 16 | 19 | 20 | 23 | 24 | 50..);
    if is_wide { [words![out], operands].concat() } else { operands }
}

/// With `--nocapture`, it prints each selector's errors.
fn costs_are_near_the_roms(device: Device) {
    const CALLS: usize = 200;
    let mut guests = [hle(device), real_rom(device)].map(Guest::new);
    let places = guests.each_mut().map(|guest| (guest.buffer(8), guest.buffer(24)));
    let mut failures = Vec::new();
    for (trap, selector) in (3..=54).map(|n| (EMULATOR, n)).chain((0..=4).map(|n| (MANAGER, n))) {
        let [hle, real] = [0, 1].map(|side| {
            let (guest, (out, text)) = (&mut guests[side], places[side]);
            let mut random = fastrand::Rng::with_seed(selector.into());
            [(); CALLS].map(|()| {
                let value = (random.f64() - 0.5) * 10_f64.powi(random.i32(-9..9));
                let (digits, other) = (random.usize(..8), random.f64());
                guest.system.write(text, format!("{value:.digits$e}\0").as_bytes()).unwrap();
                guest.system.write(out, &value.to_be_bytes()).unwrap();
                let arguments = match (trap, selector) {
                    (EMULATOR, _) => held_out_arguments(selector, out, &mut random),
                    (_, 0 | 1) => words![value, text, out, out + 2],
                    (_, 2) => words![out, text],
                    _ => words![out, value, other, 0_u16],
                };
                select(guest, trap, selector, &arguments).clocks as f64
            })
        });
        let total = hle.iter().sum::<f64>() / real.iter().sum::<f64>() - 1.0;
        let errors = hle.iter().zip(real).map(|(hle, real)| (hle / real - 1.0).abs());
        let (mean, worst) =
            (errors.clone().sum::<f64>() / CALLS as f64, errors.fold(0.0, f64::max));
        let [total, mean, worst] = [total, mean, worst].map(|share| 100.0 * share);
        println!("{trap:04X} {selector:2}: total {total:+.1}%, mean {mean:.1}%, worst {worst:.1}%");
        if mean > 5.0 {
            failures.push((trap, selector));
        }
    }
    assert_eq!(failures, []);
}

#[test]
#[ignore = "needs PALM_ROM"]
fn costs_are_near_those_of_palm_os_3_3() {
    costs_are_near_the_roms(Device::PalmV);
}

#[test]
#[ignore = "needs PALM_IIIC_ROM"]
fn costs_are_near_those_of_the_iiic_rom() {
    costs_are_near_the_roms(Device::PalmIIIc);
}

#[test]
fn the_cost_follows_the_operands() {
    let guest = &mut Guest::on(Device::Ideal);
    let out = guest.buffer(8);
    let [zero, short, full] = [0.0, 2.0, std::f64::consts::PI]
        .map(|factor| select(guest, EMULATOR, 52, &words![out, factor, factor]).clocks);
    assert!(zero + 400 < short && short + 1000 < full, "{zero}, {short} and {full}");
}
