//! The built-in algorithms: one TOML file a family, in `guest/catalogue/`.

mod algorithm;
mod description;
mod entry;
mod error;
mod folder;
mod options;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

pub use algorithm::{Algorithm, ImageEntry, Kind, KnownAnswer, Refusal, UnknownChoice, Variant};
pub use description::{Computes, Description, Shape};
use entry::{check, complete};
pub use error::{CatalogueError, DescriptionError, EntryError, FamilyError, FormatError};
#[doc(hidden)]
pub use folder::{Drbg, FolderRecord, Interface, Lengths, OPERATION_OPTION};
pub use options::{OPTION_SLOTS, OptionSpec, Options, Value};

static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));

const FORMAT_VERSION: u32 = 1;

/// The algorithms of one file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Family {
    version: u32,
    /// Its heading in `list`.
    pub title: String,
    /// Families are listed by this number.
    order: u32,
    /// Options that every algorithm of the file has, unless it defines its own.
    #[serde(default)]
    options: BTreeMap<String, OptionSpec>,
    /// Lists of files that several images share, which `sources` may name in place of a path.
    #[serde(default)]
    source_lists: BTreeMap<String, Vec<String>>,
    /// Its algorithms, in the file's order.
    #[serde(rename = "algorithm")]
    pub algorithms: Vec<Algorithm>,
}

/// All families.
#[derive(Clone, Debug)]
pub struct Catalogue {
    families: Vec<Family>,
}

impl Catalogue {
    /// The embedded catalogue, read once.
    pub fn built_in() -> &'static Self {
        static CATALOGUE: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::load().unwrap_or_else(|error| panic!("{error}")));
        &CATALOGUE
    }

    /// Reads the embedded catalogue, reporting its mistakes.
    pub fn load() -> Result<Self, CatalogueError> {
        Self::parse(FILES)
    }

    fn parse(files: &[(&str, &str)]) -> Result<Self, CatalogueError> {
        let mut families = Vec::new();
        let mut names = BTreeSet::new();
        for &(file, text) in files {
            let error = |problem| CatalogueError { file: file.to_owned(), problem };
            let family = Family::parse(text).map_err(error)?;
            for algorithm in &family.algorithms {
                let mut all = algorithm.aliases.iter().chain([&algorithm.name]);
                if let Some(name) = all.find(|name| !names.insert(plain_name(name))) {
                    return Err(error(FamilyError::NameTaken(name.clone())));
                }
            }
            families.push(family);
        }
        families.sort_by_key(|family| family.order);
        Ok(Self { families })
    }

    /// The families, in the order in which to list them.
    pub fn families(&self) -> &[Family] {
        &self.families
    }

    /// Every algorithm.
    pub fn algorithms(&self) -> impl Iterator<Item = &Algorithm> {
        self.families.iter().flat_map(|family| &family.algorithms)
    }

    /// Finds an algorithm by name or alias, whatever its case and punctuation.
    pub fn find(&self, name: &str) -> Option<&Algorithm> {
        let wanted = plain_name(name);
        self.algorithms().find(|algorithm| {
            algorithm
                .aliases
                .iter()
                .chain([&algorithm.name])
                .any(|known| plain_name(known) == wanted)
        })
    }
}

fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

impl Family {
    fn parse(text: &str) -> Result<Self, FamilyError> {
        let mut family: Self = toml::from_str(text)?;
        if family.version != FORMAT_VERSION {
            return Err(FamilyError::Version(FORMAT_VERSION));
        }
        for index in 0..family.algorithms.len() {
            let (earlier, rest) = family.algorithms.split_at_mut(index);
            let algorithm = &mut rest[0];
            for image in &mut algorithm.images {
                let files = |name| family.source_lists.get(&name).cloned().unwrap_or(vec![name]);
                image.sources = image.sources.drain(..).flat_map(files).collect();
            }
            complete(algorithm, earlier, &family.options).and_then(|()| check(algorithm)).map_err(
                |problem| FamilyError::Entry { algorithm: algorithm.name.clone(), problem },
            )?;
        }
        Ok(family)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FAMILY: &str = r#"
        version = 1
        title = "Test"
        order = 1
        options.form = { help = "", values = ["small", "big"], same_output = true }
        source_lists.shared = ["c.c", "d.S"]
        [[algorithm]]
        name = "toy-1"
        title = "Toy"
        kind = "hash"
        options.rounds = { help = "", range = [1, 8], default = 4, slot = 0 }
        images = [
            { sources = ["a.c"] },
            { name = "big", sources = ["shared", "b.c"], when.form = "big" },
        ]
        answers = [{ source = "x", result = "00" }]
    "#;

    #[test]
    fn the_built_in_catalogue_is_sound() {
        assert_eq!(Catalogue::load().unwrap().find("RC4").unwrap().name, "arc4");
    }

    #[test]
    fn options_select_an_image_and_carry_over_to_answers() {
        let catalogue = Catalogue::parse(&[("test", FAMILY)]).unwrap();
        let toy = catalogue.find("TOY1").unwrap();
        let mut options = toy.default_options();
        assert_eq!(toy.image(Variant::Paper, &options).unwrap().name, "toy-1");

        options.0.insert("form".into(), Value::Word("big".into()));
        options.0.insert("rounds".into(), Value::Number(8));
        assert_eq!(toy.image(Variant::Paper, &options).unwrap().name, "big");
        let (_, theirs) = &toy.answers_for(Variant::Paper, &options)[0];
        assert_eq!((theirs.word("form"), theirs.number("rounds")), ("big", 4));
    }

    #[test]
    fn a_list_of_sources_is_expanded_in_place() {
        let catalogue = Catalogue::parse(&[("test", FAMILY)]).unwrap();
        assert_eq!(catalogue.find("toy-1").unwrap().images[1].sources, ["c.c", "d.S", "b.c"]);
    }

    #[test]
    fn mistakes_are_named() {
        for (from, to, expected) in [
            ("sources = [\"a.c\"]", "sauces = []", "sauces"),
            ("name = \"big\"", "constant_time = true", "for a tuned image"),
            ("order = 1", "order = true", "line 4, column 17"),
            ("when.form = \"big\"", "when.form = \"huge\"", "form=huge"),
            ("default = 4", "default = 9", "'rounds'"),
            ("[\"a.c\"]", "[\"a.c\"], flags = [\"-O3\"]", "one set of flags"),
            (", result = \"00\"", "", "needs a `result`"),
        ] {
            let error = Catalogue::parse(&[("test", &FAMILY.replace(from, to))]).unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
