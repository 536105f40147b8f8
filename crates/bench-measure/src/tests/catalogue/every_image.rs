//! What every image must do.

use bench_guest::catalogue::{Algorithm, Kind, Options, Value};
use bench_oracle::Random;
use mc68ez328::Device;

use super::images::{CatalogueImage, for_every_image, verified};
use super::lockstep::Lockstep;
use crate::error::Error;
use crate::request::Job;
use crate::run::vectors;

fn setting(name: &str, value: Value) -> Options {
    Options([(name.to_owned(), value)].into())
}

#[test]
fn every_image_gives_its_test_vectors() {
    for_every_image(|image| {
        if image.quick_vectors().is_empty() {
            return Err("it has no test vector that is not slow".into());
        }
        vectors::check(&Job::new(&image.small())?, true)?;

        // Each choice of how to compute the same output, one at a time: both directions, too.
        let specs = image.algorithm.options.iter().filter(|(_, spec)| spec.same_output);
        let selects_image =
            |name| image.algorithm.images.iter().any(|entry| entry.when.0.contains_key(name));
        for (name, spec) in specs.filter(|&(name, _)| !selects_image(name)) {
            for value in spec.values.iter().filter(|&value| *value != spec.default_value()) {
                let mut benchmark = image.small();
                benchmark.options = benchmark.options.with(&setting(name, value.clone()));
                // The oracle may refuse a combination that the catalogue cannot express.
                match Job::new(&benchmark) {
                    Err(Error::Request(_)) => continue,
                    job => {
                        vectors::check(&job?, false).map_err(|e| format!("{name}={value}: {e}"))?
                    }
                };
            }
        }
        Ok(())
    });
}

/// The subject's options, with every one that the guest reads at run time drawn afresh.
fn drawn_options(image: &CatalogueImage, random: &mut Random) -> Options {
    let images = &image.algorithm.images;
    let free = image
        .algorithm
        .options
        .iter()
        .filter(|(name, _)| images.iter().all(|image| !image.when.0.contains_key(*name)));
    let drawn = free.map(|(name, spec)| {
        let value = match spec.range {
            Some([least, most]) => {
                Value::Number(least + random.below(u64::from(most - least).min(300) + 1) as u32)
            }
            None => spec.values[random.below(spec.values.len() as u64) as usize].clone(),
        };
        (name.clone(), value)
    });
    image.options().with(&Options(drawn.collect()))
}

#[test]
fn every_image_agrees_with_its_oracle() {
    for_every_image(|image| {
        if image.algorithm.kind == Kind::Operation {
            return verified(&image.small().samples(3).calls(2).seed(2));
        }
        let mut random = Random::new(0, &image.to_string());
        let block = u64::from(image.algorithm.block_bytes.max(2));
        // A hash's padding spills into a second block 8 bytes before the end of the first.
        let edges = [0, 1, block.saturating_sub(9), block.saturating_sub(8), block - 1, block];
        let others = [block + 1, 2 * block + 1, 3 * block, 100 + random.below(300)];
        for length in edges.into_iter().chain(others) {
            let mut candidates = (0..100).map(|_| drawn_options(image, &mut random));
            let options =
                candidates.find(|options| image.accepts(options)).ok_or("all is refused")?;
            let whole_blocks = matches!(options.word("mode"), "ecb" | "cbc");
            let length = if whole_blocks { length.next_multiple_of(block) } else { length };
            verified(&image.benchmark(options).size(length).calls(2).seed(random.next_u64()))?;
        }
        Ok(())
    });
}

#[test]
fn every_algorithm_takes_a_message_past_64_kb_from_an_odd_address() {
    for_every_image(|image| {
        let Algorithm { kind, block_bytes, .. } = *image.algorithm;
        if kind == Kind::Operation || !image.is_default() {
            return Ok(());
        }
        let benchmark = image.benchmark(image.options()).set("alignment", "odd")?;
        verified(&match kind {
            Kind::Block => {
                benchmark.set("mode", "cbc")?.size(65_537u32.next_multiple_of(block_bytes).into())
            }
            _ => benchmark.size(65_537),
        })
    });
}

#[test]
fn every_image_keeps_in_step_with_another_68000() {
    for_every_image(|image| {
        let mut lockstep = Lockstep::default();
        image.small().run_with(&mut lockstep, None)?;
        lockstep.verdict()
    });
}

#[cfg(feature = "translator")]
#[test]
fn every_image_counts_the_same_on_both_engines() {
    use emu_core::Engine;

    assert!(Engine::Translator.is_available());
    for_every_image(|image| {
        let devices = if image.is_default() { Device::ALL } else { &Device::ALL[..1] };
        for &device in devices {
            let run = |engine| image.small().device(device).calls(2).engine(engine).run();
            let (interpreted, translated) = (run(Engine::Interpreter)?, run(Engine::Translator)?);
            if interpreted != translated {
                return Err(format!("{interpreted:?}\n{translated:?}").into());
            }
        }
        Ok(())
    });
}
