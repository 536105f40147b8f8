//! Each target on its seeds, and on a few seeded changes to them.

use std::panic;

use fastrand::Rng;

use crate::*;

fn run(target: &Target, input: &[u8]) -> Result<(), String> {
    let outcome = panic::catch_unwind(|| target.run(input));
    outcome.unwrap_or_else(|_| panic!("the input was b\"{}\"", input.escape_ascii()))
}

/// Changes a word or a byte, or cuts the input short. The subject stays the same.
fn damaged(target: &Target, seed: &[u8], random: &mut Rng) -> Vec<u8> {
    let (before, after) = seed.split_at(random.usize(1..seed.len()));
    target.mutate(seed, random.u32(..)).unwrap_or_else(|| match random.u8(..4) {
        0 => before.to_vec(),
        _ => [before, &[random.u8(..)], &after[1..]].concat(),
    })
}

/// A fuzzer whose seeds were refused at the door would find nothing, and say nothing.
fn accepts_its_seeds_and_survives_damage(target: &Target, cases: usize) {
    for (index, subject) in target.subjects.iter().enumerate() {
        let (seeds, mut random) = (target.seeds(index), Rng::with_seed(68_000));
        for (number, seed) in seeds.iter().enumerate() {
            assert_eq!(run(target, seed), Ok(()), "seed {number} of {}", subject.name);
        }
        let mut damage = |seed: &Vec<u8>| damaged(target, seed, &mut random);
        let inputs = seeds.iter().cycle().take(cases).map(&mut damage).chain([vec![index as u8]]);
        let refused = inputs.filter(|input| run(target, input).is_err()).count();
        assert!(refused > 0, "{} refuses nothing", subject.name);
    }
}

#[test]
fn binaries() {
    accepts_its_seeds_and_survives_damage(&BINARIES, 40);
}

#[test]
fn settings() {
    accepts_its_seeds_and_survives_damage(&SETTINGS, 60);
}

#[test]
fn records() {
    accepts_its_seeds_and_survives_damage(&RECORDS, 60);
}

#[test]
fn sources() {
    accepts_its_seeds_and_survives_damage(&SOURCES, 100);
}

#[test]
fn requests() {
    accepts_its_seeds_and_survives_damage(&REQUESTS, 60);
}

#[test]
fn protocols() {
    accepts_its_seeds_and_survives_damage(&PROTOCOLS, 30);
}

#[test]
fn the_engines_agree_on_programs_that_are_mostly_compiled() {
    for (index, subject) in ENGINES.subjects.iter().enumerate() {
        let outcomes: Vec<_> =
            ENGINES.seeds(index).iter().map(|seed| run(&ENGINES, seed)).collect();
        let compiled = outcomes.iter().filter(|outcome| outcome.is_ok()).count();
        assert!(2 * compiled > outcomes.len(), "{}: {outcomes:#?}", subject.name);
    }
}
