//! What a guest from outside the catalogue says about itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::entry::{check, common_options};
use super::error::{DescriptionError, FormatError};
use super::{
    Algorithm, Catalogue, FolderRecord, ImageEntry, Kind, KnownAnswer, OPERATION_OPTION,
    OptionSpec, Options, Variant,
};

/// The TOML that `bench-runner build` stores in an image.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Description {
    version: u32,
    /// The guest's name.
    pub name: String,
    /// Which set of flags it was built with.
    pub variant: Variant,
    /// What it computes.
    pub computes: Computes,
    /// Its own test vectors.
    #[serde(default)]
    pub answers: Vec<KnownAnswer>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    folder: Option<FolderRecord>,
}

/// What a guest computes.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
#[non_exhaustive]
pub enum Computes {
    /// This algorithm of the catalogue, whose test vectors and oracle then apply.
    Like(String),
    /// Something else.
    Other(Shape),
}

/// The lengths that go in and out, as in [`Algorithm`].
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Shape {
    /// How it is called.
    #[serde(deserialize_with = "kind_in_any_case")]
    pub kind: Kind,
    /// The key's length.
    #[serde(default)]
    pub key_bytes: u16,
    /// The length of the IV or nonce.
    #[serde(default)]
    pub iv_bytes: u16,
    /// Every piece of a message but the last is a multiple of this.
    #[serde(default = "single_byte")]
    pub block_bytes: u16,
    /// The length of the digest, tag or result.
    #[serde(default)]
    pub result_bytes: u16,
}

fn kind_in_any_case<'de, D: Deserializer<'de>>(from: D) -> Result<Kind, D::Error> {
    String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
}

fn single_byte() -> u16 {
    1
}

impl Description {
    const VERSION: u32 = 1;
    /// That of a folder's guest, which earlier releases could not call.
    const FOLDER_VERSION: u32 = 2;

    /// A description without test vectors of its own.
    pub fn new(name: &str, variant: Variant, computes: Computes) -> Self {
        Self {
            version: Self::VERSION,
            name: name.to_owned(),
            variant,
            computes,
            answers: Vec::new(),
            folder: None,
        }
    }

    /// The same, for a guest that was built from this folder.
    #[doc(hidden)]
    pub fn of_folder(self, folder: FolderRecord) -> Self {
        Self { version: Self::FOLDER_VERSION, folder: Some(folder), ..self }
    }

    pub(crate) fn parse(text: &str) -> Result<Self, FormatError> {
        let description: Self = toml::from_str(text)?;
        if ![Self::VERSION, Self::FOLDER_VERSION].contains(&description.version) {
            return Err(FormatError::Version);
        }
        Ok(description)
    }

    /// The entry that it would have in the catalogue.
    pub fn algorithm(&self) -> Result<Algorithm, DescriptionError> {
        let mut algorithm = match &self.computes {
            Computes::Like(name) => {
                let model = Catalogue::built_in().find(name);
                plain_form(model.ok_or_else(|| DescriptionError::UnknownAlgorithm(name.clone()))?)
            }
            Computes::Other(shape) => shape.algorithm(&self.name),
        };
        algorithm.name = self.name.clone();
        algorithm.answers.extend(self.answers.iter().cloned());
        let (name, variant) = (self.name.clone(), self.variant);
        algorithm.images = vec![ImageEntry { name, variant, ..ImageEntry::default() }];
        // An AEAD's two operations are its directions.
        let operations = self.folder.as_ref().map_or(&[][..], |it| it.interface.operations());
        if operations.len() > 1 && algorithm.kind != Kind::Aead {
            let spec = OptionSpec::words("what is timed", operations);
            algorithm.options.insert(OPERATION_OPTION.into(), spec);
        }
        algorithm.folder.clone_from(&self.folder);
        check(&algorithm)?;
        Ok(algorithm)
    }
}

/// `model` without its choice of images: the options that select one are fixed at their defaults.
fn plain_form(model: &Algorithm) -> Algorithm {
    let mut algorithm = model.clone();
    let selectors = model.images.iter().flat_map(|image| image.when.0.keys());
    for name in selectors.filter(|name| !common_options(model).contains_key(*name)) {
        if let Some(spec) = algorithm.options.get_mut(name) {
            (spec.values, spec.range) = (vec![spec.default_value()], None);
        }
    }
    let specs = algorithm.options.clone();
    let is_possible =
        |options: &Options| options.0.iter().all(|(name, value)| specs[name].allows(value));
    algorithm.answers.retain(|answer| is_possible(&answer.set));
    algorithm.refusals.retain(|refusal| is_possible(&refusal.when));
    algorithm.figures.clear();
    algorithm
}

impl Shape {
    /// The lengths of the key, the IV and the result, for a message in pieces of any length.
    pub fn new(kind: Kind, key_bytes: u16, iv_bytes: u16, result_bytes: u16) -> Self {
        Self { kind, key_bytes, iv_bytes, block_bytes: single_byte(), result_bytes }
    }

    fn algorithm(&self, name: &str) -> Algorithm {
        let mut algorithm = Algorithm {
            name: name.to_owned(),
            title: name.to_owned(),
            aliases: Vec::new(),
            kind: self.kind,
            caveat: None,
            papers: Vec::new(),
            key_bytes: self.key_bytes.into(),
            iv_bytes: if self.kind == Kind::Block { self.block_bytes } else { self.iv_bytes }
                .into(),
            block_bytes: self.block_bytes.into(),
            result_bytes: self.result_bytes.into(),
            figures: Vec::new(),
            like: None,
            options: BTreeMap::new(),
            refusals: Vec::new(),
            images: Vec::new(),
            answers: Vec::new(),
            folder: None,
        };
        algorithm.options = common_options(&algorithm);
        algorithm
    }
}
