//! One entry of the catalogue.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{FolderRecord, OptionSpec, Options};

/// How an algorithm is called and checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Turns a message of any length into one as long.
    Stream,
    /// The same, but in the modes `ecb` and `cbc` it takes whole blocks only.
    Block,
    /// Leaves the message alone and gives a digest or, with a key, a tag.
    Hash,
    /// A cipher that also takes associated data and gives a tag.
    Aead,
    /// Has operands and a result, but no message.
    Operation,
}

impl Kind {
    /// Whether the message is replaced by its encryption.
    pub fn is_cipher(self) -> bool {
        matches!(self, Self::Stream | Self::Block | Self::Aead)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Kind {
    type Err = UnknownChoice;

    fn from_str(text: &str) -> Result<Self, UnknownChoice> {
        one_of(&[Self::Stream, Self::Block, Self::Hash, Self::Aead, Self::Operation], text)
    }
}

/// A word that is none of the choices.
#[derive(Debug, thiserror::Error)]
#[error("choose one of {}", choices.join(", "))]
pub struct UnknownChoice {
    choices: Vec<String>,
}

fn one_of<T: Copy + fmt::Display>(choices: &[T], text: &str) -> Result<T, UnknownChoice> {
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
    found.map(|index| choices[index]).ok_or(UnknownChoice { choices: names })
}

/// Whose code runs, and to what end it was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Variant {
    /// Our C, structured as a paper describes, with one set of flags for all.
    #[default]
    Paper,
    /// The fastest that we can write.
    Tuned,
    /// An author's binary, brought by the user.
    Original,
    /// The fastest that we can write whose cycles do not depend on a secret.
    ConstantTime,
}

impl Variant {
    /// As [`str::parse`], with a typed error.
    #[doc(hidden)]
    pub fn from_name(text: &str) -> Result<Self, UnknownChoice> {
        one_of(&[Self::Paper, Self::Tuned, Self::ConstantTime, Self::Original], text)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Paper => "paper",
            Self::Tuned => "tuned",
            Self::Original => "original",
            Self::ConstantTime => "constant-time",
        })
    }
}

impl FromStr for Variant {
    /// The released API has this error as text.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::from_name(text).map_err(|unknown| unknown.to_string())
    }
}

/// One way to build an algorithm.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ImageEntry {
    /// By default the algorithm's name, with the variant's added unless that is `paper`.
    #[serde(default)]
    pub name: String,
    /// Which variant it is.
    #[serde(default)]
    pub variant: Variant,
    /// Whether this `tuned` image is constant-time as it is, and so serves as that variant too.
    #[serde(default)]
    pub(crate) constant_time: bool,
    /// The options that select it. Of several images that fit, the most specific is taken.
    #[serde(default)]
    pub when: Options,
    /// Paths under `guest/`, or names from the file's `source_lists`.
    pub(crate) sources: Vec<String>,
    /// Macros, as `NAME` or `NAME=VALUE`.
    #[serde(default)]
    pub(crate) defines: Vec<String>,
    /// Further compiler flags, which a `paper` image may not have.
    #[serde(default)]
    pub(crate) flags: Vec<String>,
    /// Whether `int` has 32 bits, which in a `paper` image it may not.
    #[serde(default)]
    pub(crate) long_int: bool,
}

impl ImageEntry {
    /// Its name in `bench-roms`.
    pub fn rom_name(&self) -> String {
        format!("libraries/{}", self.name)
    }

    fn serves_as(&self, variant: Variant) -> bool {
        self.variant == variant || (self.constant_time && variant == Variant::ConstantTime)
    }
}

/// A combination of options that makes no sense.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Refusal {
    /// The combination.
    pub when: Options,
    /// The reason, for the error message.
    pub because: String,
}

/// An input with its right output. Bytes are written in hexadecimal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KnownAnswer {
    /// Where it comes from.
    pub source: String,
    /// The options that it assumes, where they are not the defaults.
    #[serde(default)]
    pub set: Options,
    /// The key, or an operation's secret operands.
    #[serde(default, with = "hex")]
    pub key: Vec<u8>,
    /// The IV or nonce.
    #[serde(default, with = "hex")]
    pub iv: Vec<u8>,
    /// Associated data, or an operation's public operands.
    #[serde(default, with = "hex")]
    pub extra: Vec<u8>,
    /// The plaintext or message. A cipher's is all zeros if left out.
    #[serde(default, with = "hex")]
    pub input: Vec<u8>,
    /// The ciphertext.
    #[serde(default, with = "hex")]
    pub output: Vec<u8>,
    /// The digest, the tag or the operation's result.
    #[serde(default, with = "hex")]
    pub result: Vec<u8>,
    /// Whether it takes too long to run before every measurement, and is left to the tests.
    #[serde(default)]
    pub slow: bool,
}

/// An algorithm, with all its images, options and test vectors.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Algorithm {
    /// Its lower-case name on the command line.
    pub name: String,
    /// Its name in print.
    pub title: String,
    /// Other names for it.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// How it is called.
    pub kind: Kind,
    /// A word that must go with every result, such as `reconstructed`.
    pub caveat: Option<String>,
    /// The papers that measure it.
    #[serde(default)]
    pub papers: Vec<String>,
    /// The key's length, unless there is an option `key-bytes`.
    #[serde(default)]
    pub key_bytes: u32,
    /// The length of the IV or nonce.
    #[serde(default)]
    pub iv_bytes: u32,
    /// Every piece of a message but the last is a multiple of this.
    #[serde(default = "one")]
    pub block_bytes: u32,
    /// The length of the digest or tag.
    #[serde(default)]
    pub result_bytes: u32,
    /// Names for the numbers that `guest_report` writes.
    #[serde(default)]
    pub figures: Vec<String>,
    /// An earlier entry of the same file, whose options and images this one shares.
    pub(super) like: Option<String>,
    /// What `--set` takes, the options common to its kind included.
    #[serde(default)]
    pub options: BTreeMap<String, OptionSpec>,
    /// The combinations of options that it does not take.
    #[serde(default)]
    pub(crate) refusals: Vec<Refusal>,
    /// The ways to build it.
    #[serde(default)]
    pub images: Vec<ImageEntry>,
    /// What it must reproduce before it is timed.
    #[serde(default)]
    pub answers: Vec<KnownAnswer>,
    /// The folder that its code was built from.
    #[doc(hidden)]
    #[serde(skip)]
    pub folder: Option<FolderRecord>,
}

fn one() -> u32 {
    1
}

impl Algorithm {
    /// Every option at its default.
    pub fn default_options(&self) -> Options {
        let defaults = self.options.iter().map(|(name, spec)| (name.clone(), spec.default_value()));
        Options(defaults.collect())
    }

    /// Those of `options` that are not at their defaults.
    pub fn changes(&self, options: &Options) -> Options {
        let (defaults, mut changes) = (self.default_options(), options.clone());
        changes.0.retain(|name, value| defaults.0.get(name) != Some(value));
        changes
    }

    /// The key's length under these options.
    pub fn key_length(&self, options: &Options) -> u32 {
        if options.0.contains_key("key-bytes") {
            options.number("key-bytes")
        } else {
            self.key_bytes
        }
    }

    /// The variants that it has, the default first.
    pub fn variants(&self) -> Vec<Variant> {
        let mut variants = self.distinct_variants();
        if self.images.iter().any(|image| image.constant_time) {
            variants.push(Variant::ConstantTime);
        }
        variants
    }

    /// The same, without a `constant-time` variant that is only the `tuned` one by another name.
    pub fn distinct_variants(&self) -> Vec<Variant> {
        let mut variants: Vec<_> = self.images.iter().map(|image| image.variant).collect();
        variants.sort();
        variants.dedup();
        variants
    }

    /// Why these options cannot be combined, if they cannot.
    pub fn refusal(&self, options: &Options) -> Option<&Refusal> {
        self.refusals.iter().find(|refusal| options.satisfy(&refusal.when))
    }

    /// The image that these options select.
    pub fn image(&self, variant: Variant, options: &Options) -> Option<&ImageEntry> {
        let fitting = self.images.iter().filter(|image| image.serves_as(variant));
        let fitting = fitting.filter(|image| options.satisfy(&image.when));
        fitting.rev().max_by_key(|image| image.when.0.len())
    }

    /// The test vectors for the image that these options select, each with the options to run it
    /// under: the defaults, then those of `options` that leave the output alone, then its own.
    pub fn answers_for(&self, variant: Variant, options: &Options) -> Vec<(&KnownAnswer, Options)> {
        let mut carried = options.clone();
        carried.0.retain(|name, _| self.options.get(name).is_some_and(|spec| spec.same_output));
        let base = self.default_options().with(&carried);
        let image = |options: &Options| self.image(variant, options).map(|image| &image.name);
        let answers = self.answers.iter().map(|answer| (answer, base.clone().with(&answer.set)));
        let answers = answers.filter(|(_, theirs)| self.refusal(theirs).is_none());
        answers.filter(|(_, theirs)| image(theirs) == image(options)).collect()
    }
}
