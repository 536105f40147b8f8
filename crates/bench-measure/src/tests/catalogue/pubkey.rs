//! The public-key guests' options in combination, and their numbers at awkward sizes.

use std::collections::VecDeque;

use bench_batch::parallel_map;
use bench_guest::catalogue::Variant;
use mc68ez328::Device;

use super::images::verified;
use crate::guest::Guest;
use crate::request::{Benchmark, Job};

fn benchmark(name: &str, settings: &str) -> Benchmark {
    let base = Benchmark::new(Guest::built_in(name).unwrap()).device(Device::Ideal);
    let pairs = settings.split_whitespace().map(|setting| setting.split_once('=').unwrap());
    pairs.fold(base, |benchmark, (option, value)| benchmark.set(option, value).unwrap())
}

fn assert_verified(benchmarks: &[Benchmark]) {
    let failures = parallel_map(benchmarks, None, |benchmark| verified(benchmark).err());
    let failures: Vec<_> = failures.iter().flatten().map(ToString::to_string).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn every_multiplier_works_with_every_radix_and_cache() {
    let with_radix = ["separate", "interleaved"]
        .into_iter()
        .flat_map(|method| [8, 16, 64, 512].map(|radix| format!("{method} radix={radix}")));
    let multipliers = with_radix.chain(["montgomery", "normalising", "binary"].map(String::from));
    let others = [
        "cache=none crt=single-radix order=right-to-left",
        "cache=pre-me cache-entries=1 crt=none order=right-to-left",
        "cache=intra-mm cache-entries=40 crt=mixed-radix order=left-to-right",
    ];
    let message = "bits=256 block-bits=64 message-bytes=11";
    let settings = multipliers.flat_map(|multiplier| {
        others.map(|rest| format!("{message} multiplier={multiplier} {rest}"))
    });
    assert_verified(&settings.map(|setting| benchmark("rsa-blocks", &setting)).collect::<Vec<_>>());
}

#[test]
fn a_full_cache_drops_its_oldest_entry() {
    const ENTRIES: usize = 9;
    let settings = "bits=256 block-bits=32 message=orders message-bytes=256 cache=pre-me";
    let benchmark = benchmark("rsa-blocks", &format!("{settings} cache-entries={ENTRIES}"));
    let message = Job::new(&benchmark).unwrap().inputs[0].extra.clone();

    let (mut held, mut hits) = (VecDeque::new(), 0);
    for block in message.chunks(4) {
        if held.contains(&block) {
            hits += 1;
        } else {
            held.push_front(block);
            held.truncate(ENTRIES);
        }
    }
    assert!((1..40).contains(&hits), "the message should both hit and evict: {hits}");
    let figures = benchmark.calls(2).run().unwrap().figures;
    let found = ["cache_capacity", "cache_lookups", "cache_hits"].map(|name| figures[name]);
    assert_eq!(found, [ENTRIES as u32, 64, hits]);
}

#[test]
fn a_cache_too_large_for_the_heap_holds_what_fits() {
    let benchmark = benchmark("ssl-stage", "stage=3 block-bits=512 cache=intra-mm");
    assert_eq!(benchmark.run().unwrap().figures["cache_capacity"], 244);
}

#[test]
fn numbers_may_end_inside_a_digit_or_have_an_odd_count_of_them() {
    let names = ["mod-reduce", "mod-add", "mod-mul", "mod-square", "mod-inverse", "mod-exp"];
    let sized = |name, bits| benchmark(name, &format!("bits={bits}"));
    let modular = names.into_iter().flat_map(|name| [24, 33, 79].map(|bits| sized(name, bits)));
    let mut all: Vec<_> = modular.map(|benchmark| benchmark.samples(20)).collect();
    all.extend([
        sized("mod-mul", 4096),
        sized("rsa-private", 160).variant(Variant::Paper),
        sized("rsa-private", 160).variant(Variant::Tuned),
        sized("rsa-public", 2048).variant(Variant::Tuned),
    ]);
    assert_verified(&all);
}

#[test]
fn senseless_operands_are_refused_with_the_reason() {
    let keyed = |name, settings, key: &[u8]| Benchmark {
        key: Some(key.into()),
        ..benchmark(name, settings)
    };
    let with_key = |name, key: &[u8]| keyed(name, "bits=24", key);
    let with_extra =
        |name, settings, extra| Benchmark { extra: Some(extra), ..benchmark(name, settings) };
    for (benchmark, reason) in [
        (with_key("mod-reduce", &[0, 0, 5, 0, 0, 0]), "2 or more"),
        (with_key("mod-inverse", &[0, 0, 6, 0, 0, 9]), "no inverse"),
        (with_key("mod-exp", &[0, 0, 2, 0, 0, 2, 0, 0, 8]), "odd modulus"),
        (benchmark("rsa-private", "bits=500"), "480 or 512"),
        (keyed("rsa-public", "bits=128", &[0xFF; 16]), "less than the modulus"),
        (with_extra("rsa-public", "bits=128", vec![0; 20]), "odd n of 128 bits"),
        (benchmark("ssl-stage", "bits=256 block-bits=256"), "less than bits"),
        (benchmark("rsa-blocks", "block-bits=32 message-bytes=513"), "512 bytes at most"),
        (keyed("ecdsa-keygen", "", &[0; 21]), "above 0"),
        (with_extra("ecdsa-sign", "", vec![0xFF; 21]), "digest has 160 bits"),
        (with_extra("ecdsa-verify", "", vec![0; 105]), "not on the curve"),
        (with_extra("ml-kem-512-encaps", "", vec![0xFF; 800]), "3,329 or more"),
    ] {
        let message = benchmark.run().unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}
