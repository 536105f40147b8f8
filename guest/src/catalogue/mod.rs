//! The built-in algorithms: one TOML file a family, in `guest/catalogue/`.

mod algorithm;
mod description;
mod options;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

pub use algorithm::{Algorithm, ImageEntry, Kind, KnownAnswer, Refusal, Variant};
pub use description::{Computes, Description, Shape};
pub use options::{OptionSpec, Options, Value};

static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));

const FORMAT_VERSION: u32 = 1;

/// The length of `Parameters.option` in `guest.h`.
pub const OPTION_SLOTS: usize = 16;

/// A mistake in a catalogue file.
#[derive(Debug, thiserror::Error)]
#[error("catalogue/{file}: {problem}")]
pub struct CatalogueError {
    file: String,
    problem: String,
}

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
                    return Err(error(format!("the name '{name}' is taken (punctuation aside)")));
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
            algorithm.aliases.iter().chain([&algorithm.name]).any(|n| plain_name(n) == wanted)
        })
    }
}

fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

impl Family {
    fn parse(text: &str) -> Result<Self, String> {
        let mut family: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        if family.version != FORMAT_VERSION {
            return Err(format!("version must be {FORMAT_VERSION}"));
        }
        for index in 0..family.algorithms.len() {
            let (earlier, rest) = family.algorithms.split_at_mut(index);
            let algorithm = &mut rest[0];
            for image in &mut algorithm.images {
                let files = |name| family.source_lists.get(&name).cloned().unwrap_or(vec![name]);
                image.sources = image.sources.drain(..).flat_map(files).collect();
            }
            complete(algorithm, earlier, &family.options)
                .and_then(|()| check(algorithm))
                .map_err(|problem| format!("{}: {problem}", algorithm.name))?;
        }
        Ok(family)
    }
}

/// Fills in what an entry leaves to its model, its family and its kind.
fn complete(
    algorithm: &mut Algorithm,
    earlier: &[Algorithm],
    family_options: &BTreeMap<String, OptionSpec>,
) -> Result<(), String> {
    let mut options = common_options(algorithm);
    options.extend(family_options.clone());
    if let Some(like) = &algorithm.like {
        let model = earlier.iter().find(|model| model.name == *like);
        let model = model.ok_or_else(|| format!("no earlier entry is called '{like}'"))?;
        options.extend(model.options.clone());
        if algorithm.images.is_empty() {
            algorithm.images = model.images.clone();
        }
    }
    options.append(&mut algorithm.options);
    algorithm.options = options;
    if algorithm.kind == Kind::Block {
        algorithm.iv_bytes = algorithm.block_bytes;
    }

    for image in algorithm.images.iter_mut().filter(|image| image.name.is_empty()) {
        image.name = match image.variant {
            Variant::Paper => algorithm.name.clone(),
            variant => format!("{}-{variant}", algorithm.name),
        };
    }
    for answer in algorithm.answers.iter_mut().filter(|answer| answer.input.is_empty()) {
        answer.input = vec![0; answer.output.len()];
    }
    Ok(())
}

/// The options that the harness itself acts on.
fn common_options(algorithm: &Algorithm) -> BTreeMap<String, OptionSpec> {
    let kind = algorithm.kind;
    let link = "call a system library through traps, or link it into the driver";
    let mut options = vec![("link", OptionSpec::words(link, &["library", "bundled"]))];
    if kind != Kind::Operation {
        options.push(("alignment", OptionSpec::words("the message's address", &["even", "odd"])));
    }
    if kind.is_cipher() {
        options.push(("direction", OptionSpec::words("what is timed", &["encrypt", "decrypt"])));
    }
    if kind == Kind::Block {
        options.extend(mode_options(8 * algorithm.block_bytes));
    }
    if kind == Kind::Aead {
        let help = "the length of the associated data".into();
        let spec = OptionSpec { help, range: Some([0, 16_384]), ..OptionSpec::default() };
        options.push(("associated-bytes", spec));
    }
    options.into_iter().map(|(name, spec)| (name.to_owned(), spec)).collect()
}

/// The slots and the order of the modes are those of `block/modes.h`.
fn mode_options(block_bits: u32) -> [(&'static str, OptionSpec); 2] {
    let help = "the mode of operation; ofb is ISO 10116's, ofb-fips is FIPS 81's";
    let modes = OptionSpec::words(help, &["ecb", "cbc", "cfb", "ofb", "ofb-fips"]);
    let narrower = [64, 32, 16, 8].into_iter().filter(|&bits| bits < block_bits);
    let widths = narrower.filter(|&bits| block_bits.is_multiple_of(bits));
    let feedback = OptionSpec {
        help: "the width of a step of cfb or ofb".into(),
        values: [block_bits].into_iter().chain(widths).map(Value::Number).collect(),
        slot: Some(14),
        ..OptionSpec::default()
    };
    let mode = OptionSpec { slot: Some(15), same_output: false, ..modes };
    [("mode", mode), ("feedback-bits", feedback)]
}

fn check(algorithm: &Algorithm) -> Result<(), String> {
    let mut slots = BTreeSet::new();
    for (name, spec) in &algorithm.options {
        if !spec.allows(&spec.default_value()) {
            return Err(format!("option '{name}' needs `values` or a `range` with its default"));
        }
        if spec.slot.is_some_and(|slot| usize::from(slot) >= OPTION_SLOTS || !slots.insert(slot)) {
            return Err(format!("option '{name}' needs a slot of its own, below {OPTION_SLOTS}"));
        }
    }
    let conditions = algorithm.images.iter().map(|image| &image.when);
    let conditions = conditions.chain(algorithm.refusals.iter().map(|refusal| &refusal.when));
    let settings = algorithm.answers.iter().map(|answer| &answer.set);
    for (name, value) in conditions.chain(settings).flat_map(|options| &options.0) {
        if !algorithm.options.get(name).is_some_and(|spec| spec.allows(value)) {
            return Err(format!("{name}={value} is not among its options"));
        }
    }
    if algorithm.images.is_empty() || algorithm.block_bytes == 0 {
        return Err("it needs an image, and `block_bytes` above 0".into());
    }
    for image in algorithm.images.iter().filter(|image| image.variant == Variant::Paper) {
        if image.long_int || !image.flags.is_empty() {
            return Err(format!("image '{}': all paper guests share one set of flags", image.name));
        }
    }
    for answer in &algorithm.answers {
        let ciphertext = if algorithm.kind.is_cipher() { answer.input.len() } else { 0 };
        if answer.output.len() != ciphertext || answer.output.len() + answer.result.len() == 0 {
            return Err(format!(
                "an answer from {} needs a `result`, or an `output` as long as its `input`",
                answer.source
            ));
        }
    }
    Ok(())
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
