//! What is measured: an algorithm, and the code that claims to compute it.

mod binding;
mod own;

use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use bench_guest::catalogue::{Algorithm, Catalogue, Variant};

use crate::error::suggestion;
use crate::oracle::{Inputs, Oracle};
use crate::{Error, Result, files};

pub(crate) use binding::{Argument, Binding, Buffer, Call, Code, Linkage, Phase, Section, Slot};

/// An algorithm, with the 68000 code that claims to compute it.
#[derive(Clone, Debug)]
pub struct Guest {
    pub(crate) algorithm: Arc<Algorithm>,
    pub(crate) oracle: Option<&'static Oracle>,
    pub(crate) library: Arc<dyn Library>,
}

/// Code for an algorithm, and the knowledge of how to call it.
pub(crate) trait Library: Debug + Send + Sync {
    /// The variants that it has, the default first.
    fn variants(&self, algorithm: &Algorithm) -> Vec<Variant> {
        algorithm.variants()
    }

    fn bind(&self, request: &Request) -> Result<Binding>;
}

/// What a [`Library`] is asked to do.
#[derive(Debug)]
pub(crate) struct Request<'a> {
    pub(crate) algorithm: &'a Algorithm,
    pub(crate) variant: Variant,
    /// Those of the first sample.
    pub(crate) inputs: &'a Inputs,
    pub(crate) message_bytes: u32,
}

impl Guest {
    /// A guest of the catalogue, by name or alias. Case and punctuation do not matter.
    pub fn built_in(name: &str) -> Result<Self> {
        let algorithm = Self::find_algorithm(name)?;
        let oracle = Oracle::find(&algorithm.name);
        Ok(Self { algorithm: Arc::new(algorithm.clone()), oracle, library: Arc::new(own::BuiltIn) })
    }

    pub(crate) fn find_algorithm(name: &str) -> Result<&'static Algorithm> {
        let catalogue = Catalogue::built_in();
        catalogue.find(name.trim()).ok_or_else(|| {
            let names =
                catalogue.algorithms().flat_map(|it| [&it.name].into_iter().chain(&it.aliases));
            let hint = suggestion(name, names.map(String::as_str));
            Error::Usage(format!(
                "no benchmark is called '{name}'{hint}\n`bench-runner list` shows them all"
            ))
        })
    }

    /// A guest that `bench-runner build` made.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        own::from_elf(&files::read(path)?).map_err(|problem| Error::file(path, problem))
    }

    /// As on the command line: a name in the catalogue, or else a file.
    pub(crate) fn named(name: &Path) -> Result<Self> {
        let looks_like_a_path = name.components().count() > 1 || name.extension().is_some();
        Self::built_in(&name.to_string_lossy()).or_else(|unknown| {
            if looks_like_a_path || name.is_file() { Self::from_file(name) } else { Err(unknown) }
        })
    }

    /// Its name in results.
    pub fn name(&self) -> &str {
        &self.algorithm.name
    }

    pub(crate) fn variants(&self) -> Vec<Variant> {
        self.library.variants(&self.algorithm)
    }
}
