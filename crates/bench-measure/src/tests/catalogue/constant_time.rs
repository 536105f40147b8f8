//! X25519 and Poly1305 on awkward inputs: the results, and that `constant-time` takes one time.

use std::collections::BTreeSet;

use bench_batch::parallel_map;
use bench_guest::catalogue::Variant;
use bench_oracle::Random;
use mc68ez328::Device;

use crate::guest::Guest;
use crate::request::{Benchmark, Message};

/// The different counts of some runs, each of which agrees with the host's implementation.
fn counts(benchmarks: &[Benchmark], variant: Variant, device: Device) -> BTreeSet<u64> {
    let runs = parallel_map(benchmarks, None, |benchmark| {
        benchmark.clone().variant(variant).device(device).run().unwrap()
    });
    assert!(runs.iter().all(|run| run.verified));
    runs.iter().map(|run| run.cycles).collect()
}

fn assert_only_tuned_varies(benchmarks: &[Benchmark]) {
    for device in [Device::Ideal, Device::PalmV] {
        let counts = counts(benchmarks, Variant::ConstantTime, device);
        assert_eq!(counts.len(), 1, "{counts:?} on {device:?}");
    }
    assert!(counts(benchmarks, Variant::Tuned, Device::Ideal).len() > 1);
}

/// A little-endian number of 32 bytes.
fn number(lowest: u8, middle: u8, highest: u8) -> Vec<u8> {
    [&[lowest][..], &[middle; 30], &[highest]].concat()
}

#[test]
fn x25519_takes_one_time_for_every_scalar_and_point() {
    let mut random = Random::new(1, "x25519");
    let base = Benchmark::new(Guest::built_in("x25519").unwrap());
    let of_order_8 = "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800";
    let cases = [
        (vec![0; 32], number(9, 0, 0)),
        (vec![0xFF; 32], vec![0xFF; 32]),
        (vec![0x55; 32], random.bytes(32)),
        (random.bytes(32), random.bytes(32)),
        // These give zero: u is 0, p - 1, p and p + 1, and then a point of order 8.
        (random.bytes(32), number(0, 0, 0)),
        (random.bytes(32), number(0xEC, 0xFF, 0x7F)),
        (random.bytes(32), number(0xED, 0xFF, 0x7F)),
        (random.bytes(32), number(0xEE, 0xFF, 0x7F)),
        (random.bytes(32), hex::decode(of_order_8).unwrap()),
    ];
    assert_only_tuned_varies(&cases.map(|(scalar, u)| Benchmark {
        key: Some(scalar),
        extra: Some(u),
        ..base.clone()
    }));
}

#[test]
fn the_tuned_x25519_is_within_its_target() {
    let benchmark = Benchmark::new(Guest::built_in("x25519").unwrap()).device(Device::Ideal);
    let run = benchmark.samples(8).run().unwrap();
    assert_eq!(run.variant, Variant::Tuned);
    assert!(run.samples.iter().all(|sample| sample.cycles < 40_000_000), "{:?}", run.samples);
}

#[test]
fn poly1305_takes_one_time_for_every_key_and_message() {
    // Four whole blocks and a part of one.
    const LENGTH: usize = 75;
    let mut random = Random::new(1, "poly1305");
    let base = Benchmark::new(Guest::built_in("poly1305").unwrap());
    let keys = [vec![0; 32], vec![0xFF; 32], number(1, 0, 0), number(4, 0, 0xFF), random.bytes(32)];
    let messages = [vec![0; LENGTH], vec![0xFF; LENGTH], random.bytes(LENGTH)];
    let pairs = keys.iter().flat_map(|key| messages.iter().map(move |message| (key, message)));
    let benchmarks = pairs.map(|(key, message)| Benchmark {
        key: Some(key.clone()),
        message: Message::Bytes(message[..].into()),
        ..base.clone()
    });
    assert_only_tuned_varies(&benchmarks.collect::<Vec<_>>());
}
