//! Finds an algorithm in the catalogue.

use bench_guest::catalogue::{Algorithm, Catalogue};
use bench_io::text::suggestion;

use crate::error::{Result, UnknownBenchmark};

/// The algorithm with this name or alias. Case and punctuation do not matter.
pub fn find_algorithm(name: &str) -> Result<&'static Algorithm, UnknownBenchmark> {
    let catalogue = Catalogue::built_in();
    catalogue.find(name.trim()).ok_or_else(|| {
        let names = catalogue
            .algorithms()
            .flat_map(|known| [&known.name].into_iter().chain(&known.aliases));
        UnknownBenchmark {
            name: name.to_owned(),
            hint: suggestion(name, names.map(String::as_str)),
        }
    })
}
