//! Tests that every entry of the catalogue takes part in. `GUESTS=des,3des` narrows them to some.

mod lockstep;
mod pubkey;
mod real_rom;

use std::env;
use std::fmt;

use bench_guest::catalogue::{Algorithm, Catalogue, Kind, KnownAnswer, Options, Value, Variant};
use mc68ez328::Device;

use crate::job::Job;
use crate::measure::answers;
use crate::oracle::{Checker, Inputs, Model, Oracle};
use crate::random::Random;
use crate::{Benchmark, Guest, batch};

type Verdict = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// One image of one algorithm.
struct Subject {
    algorithm: &'static Algorithm,
    variant: Variant,
    /// The options that select the image.
    when: &'static Options,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} --variant {} {}", self.algorithm.name, self.variant, self.when)
    }
}

impl Subject {
    fn options(&self) -> Options {
        self.algorithm.default_options().with(self.when)
    }

    /// Whether its variant runs it when nothing is set. The longer tests keep to these.
    fn is_default(&self) -> bool {
        self.algorithm.default_options().satisfy(self.when)
    }

    fn benchmark(&self, options: Options) -> Benchmark {
        let guest = Guest::built_in(&self.algorithm.name).unwrap();
        Benchmark { options, ..Benchmark::new(guest).variant(self.variant).device(Device::Ideal) }
    }

    fn quick_answers(&self) -> Vec<(&KnownAnswer, Options)> {
        let mut answers = self.algorithm.answers_for(self.variant, &self.options());
        answers.retain(|(answer, _)| !answer.slow);
        answers
    }

    /// A short run: a few blocks, or an operation of the size of its first quick answer.
    fn small(&self) -> Benchmark {
        let options = match self.algorithm.kind {
            Kind::Operation => self.quick_answers().swap_remove(0).1,
            _ => self.options(),
        };
        self.benchmark(options).size(u64::from(self.algorithm.block_bytes.clamp(8, 64)) * 12)
    }

    fn accepts(&self, options: &Options) -> bool {
        let has_image = self.algorithm.image(self.variant, options).is_some();
        has_image && self.algorithm.refusal(options).is_none()
    }
}

fn algorithms() -> Vec<&'static Algorithm> {
    match env::var("GUESTS") {
        Ok(names) => names.split(',').map(|name| Guest::find_algorithm(name).unwrap()).collect(),
        Err(_) => Catalogue::built_in().algorithms().collect(),
    }
}

fn for_every_image(test: impl Fn(&Subject) -> Verdict + Sync) {
    let images = algorithms().into_iter().flat_map(|algorithm| {
        algorithm.images.iter().map(move |it| Subject {
            algorithm,
            variant: it.variant,
            when: &it.when,
        })
    });
    let subjects: Vec<_> = images.filter(|subject| subject.accepts(&subject.options())).collect();
    let failures =
        batch::map(&subjects, None, |it| test(it).err().map(|why| format!("{it}: {why}")));
    let failures: Vec<_> = failures.into_iter().flatten().collect();
    assert!(!subjects.is_empty() && failures.is_empty(), "\n{}", failures.join("\n"));
}

fn setting(name: &str, value: Value) -> Options {
    Options([(name.to_owned(), value)].into())
}

fn verified(benchmark: &Benchmark) -> Verdict {
    let context = || format!("{} with {} bytes", benchmark.options, benchmark.message.len());
    let measurement = benchmark.run().map_err(|error| format!("{}: {error}", context()))?;
    if measurement.verified { Ok(()) } else { Err(format!("{}: unverified", context()).into()) }
}

#[test]
fn every_image_gives_its_known_answers() {
    for_every_image(|subject| {
        if subject.quick_answers().is_empty() {
            return Err("it has no known answer that is not slow".into());
        }
        answers::check(&Job::new(&subject.small())?, true)?;

        // Each choice of how to compute the same output, one at a time: both directions, too.
        let specs = subject.algorithm.options.iter().filter(|(_, spec)| spec.same_output);
        let selects_image =
            |name| subject.algorithm.images.iter().any(|it| it.when.0.contains_key(name));
        for (name, spec) in specs.filter(|&(name, _)| !selects_image(name)) {
            for value in spec.values.iter().filter(|&value| *value != spec.default_value()) {
                let mut benchmark = subject.small();
                benchmark.options = benchmark.options.with(&setting(name, value.clone()));
                // The oracle may refuse a combination that the catalogue cannot express.
                match Job::new(&benchmark) {
                    Err(crate::Error::Usage(_)) => continue,
                    job => {
                        answers::check(&job?, false).map_err(|e| format!("{name}={value}: {e}"))?
                    }
                };
            }
        }
        Ok(())
    });
}

#[test]
fn every_oracle_gives_the_known_answers() {
    for algorithm in algorithms() {
        let Some(oracle) = Oracle::find(&algorithm.name) else {
            assert!(algorithm.kind != Kind::Operation, "{} needs an oracle", algorithm.name);
            continue;
        };
        for answer in &algorithm.answers {
            let inputs = Inputs::of_answer(answer, algorithm.default_options().with(&answer.set));
            let verdict = match oracle.model {
                Model::Operation { result, .. } => result(&inputs)
                    .and_then(|found| Checker::compare("result", 0, &found, &answer.result)),
                model => {
                    let mut checker = Checker::new(model, algorithm.block_bytes, &inputs).unwrap();
                    let text = checker.piece(&mut answer.input.clone(), &answer.output);
                    text.and_then(|()| checker.finish(&answer.result))
                }
            };
            assert_eq!(verdict, Ok(()), "{}, {}", algorithm.name, answer.source);
        }
    }
}

/// The subject's options, with every one that the guest reads at run time drawn afresh.
fn drawn_options(subject: &Subject, random: &mut Random) -> Options {
    let images = &subject.algorithm.images;
    let free = subject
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
    subject.options().with(&Options(drawn.collect()))
}

#[test]
fn every_image_agrees_with_its_oracle() {
    for_every_image(|subject| {
        if subject.algorithm.kind == Kind::Operation {
            return verified(&subject.small().samples(3).calls(2).seed(2));
        }
        let mut random = Random::new(0, &subject.to_string());
        let block = u64::from(subject.algorithm.block_bytes.max(2));
        // A hash's padding spills into a second block 8 bytes before the end of the first.
        let edges = [0, 1, block.saturating_sub(9), block.saturating_sub(8), block - 1, block];
        let others = [block + 1, 2 * block + 1, 3 * block, 100 + random.below(300)];
        for length in edges.into_iter().chain(others) {
            let mut candidates = (0..100).map(|_| drawn_options(subject, &mut random));
            let options = candidates.find(|it| subject.accepts(it)).ok_or("all is refused")?;
            let whole_blocks = matches!(options.word("mode"), "ecb" | "cbc");
            let length = if whole_blocks { length.next_multiple_of(block) } else { length };
            verified(&subject.benchmark(options).size(length).calls(2).seed(random.next_u64()))?;
        }
        Ok(())
    });
}

#[test]
fn every_algorithm_takes_a_message_past_64_kb_from_an_odd_address() {
    for_every_image(|subject| {
        let Algorithm { kind, block_bytes, .. } = *subject.algorithm;
        if kind == Kind::Operation || !subject.is_default() {
            return Ok(());
        }
        let benchmark = subject.benchmark(subject.options()).set("alignment", "odd")?;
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
    for_every_image(|subject| {
        let mut lockstep = lockstep::Lockstep::default();
        subject.small().run_with(&mut lockstep, None)?;
        lockstep.verdict()
    });
}

#[cfg(feature = "translator")]
#[test]
fn every_image_counts_the_same_on_both_engines() {
    use emu_core::Engine;

    assert!(Engine::Translator.is_available());
    for_every_image(|subject| {
        let devices = if subject.is_default() { Device::ALL } else { &Device::ALL[..1] };
        for &device in devices {
            let run = |engine| subject.small().device(device).calls(2).engine(engine).run();
            let (interpreted, translated) = (run(Engine::Interpreter)?, run(Engine::Translator)?);
            if interpreted != translated {
                return Err(format!("{interpreted:?}\n{translated:?}").into());
            }
        }
        Ok(())
    });
}
