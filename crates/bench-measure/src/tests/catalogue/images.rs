//! Runs a test on every image of the catalogue.

use std::{env, fmt};

use bench_batch::parallel_map;
use bench_guest::catalogue::{Algorithm, Catalogue, Kind, KnownAnswer, Options, Variant};
use mc68ez328::Device;

use crate::error::Result;
use crate::guest::{Guest, find_algorithm};
use crate::request::Benchmark;

pub(super) type Verdict = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// One image of one algorithm.
pub(super) struct CatalogueImage {
    pub(super) algorithm: &'static Algorithm,
    pub(super) variant: Variant,
    /// The options that select the image.
    pub(super) when: &'static Options,
}

impl fmt::Display for CatalogueImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} --variant {} {}", self.algorithm.name, self.variant, self.when)
    }
}

impl CatalogueImage {
    pub(super) fn options(&self) -> Options {
        self.algorithm.default_options().with(self.when)
    }

    /// Whether its variant runs it when nothing is set. The longer tests keep to these.
    pub(super) fn is_default(&self) -> bool {
        self.algorithm.default_options().satisfy(self.when)
    }

    pub(super) fn benchmark(&self, options: Options) -> Benchmark {
        let guest = Guest::built_in(&self.algorithm.name).unwrap();
        Benchmark { options, ..Benchmark::new(guest).variant(self.variant).device(Device::Ideal) }
    }

    pub(super) fn quick_vectors(&self) -> Vec<(&KnownAnswer, Options)> {
        let mut answers = self.algorithm.answers_for(self.variant, &self.options());
        answers.retain(|(answer, _)| !answer.slow);
        answers
    }

    /// A short run: a few blocks, or an operation of the size of its first quick answer.
    pub(super) fn small(&self) -> Benchmark {
        let options = match self.algorithm.kind {
            Kind::Operation => self.quick_vectors().swap_remove(0).1,
            _ => self.options(),
        };
        self.benchmark(options).size(u64::from(self.algorithm.block_bytes.clamp(8, 64)) * 12)
    }

    pub(super) fn accepts(&self, options: &Options) -> bool {
        let has_image = self.algorithm.image(self.variant, options).is_some();
        has_image && self.algorithm.refusal(options).is_none()
    }
}

fn algorithms() -> Vec<&'static Algorithm> {
    match env::var("GUESTS") {
        Ok(names) => names.split(',').map(|name| find_algorithm(name).unwrap()).collect(),
        Err(_) => Catalogue::built_in().algorithms().collect(),
    }
}

pub(super) fn for_every_image(test: impl Fn(&CatalogueImage) -> Verdict + Sync) {
    let images = algorithms().into_iter().flat_map(|algorithm| {
        algorithm.images.iter().map(move |entry| CatalogueImage {
            algorithm,
            variant: entry.variant,
            when: &entry.when,
        })
    });
    let images: Vec<_> = images.filter(|image| image.accepts(&image.options())).collect();
    let failures =
        parallel_map(&images, None, |image| test(image).err().map(|why| format!("{image}: {why}")));
    let failures: Vec<_> = failures.into_iter().flatten().collect();
    assert!(!images.is_empty() && failures.is_empty(), "\n{}", failures.join("\n"));
}

pub(super) fn verified(benchmark: &Benchmark) -> Verdict {
    let context = || format!("{} with {} bytes", benchmark.options, benchmark.message.length());
    let measurement = benchmark.run().map_err(|error| format!("{}: {error}", context()))?;
    if measurement.verified { Ok(()) } else { Err(format!("{}: unverified", context()).into()) }
}
