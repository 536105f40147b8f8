//! What is measured: an algorithm, and the code that claims to compute it.

mod binding;
mod manifest;
mod own;

use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use bench_guest::catalogue::{Algorithm, Catalogue, Variant};
use bench_guest::image::Image;

use crate::error::suggestion;
use crate::oracle::{Inputs, Oracle};
use crate::{Error, Result, files};

pub(crate) use binding::{Argument, Binding, Buffer, Call, Code, Linkage, Phase, Section, Slot};
pub(crate) use manifest::ALGORITHM_OPTION;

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

    /// The guest for another of its algorithms, if it has several.
    fn for_algorithm(&self, _name: &str) -> Option<Guest> {
        None
    }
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
            let hint = match name.contains(',') {
                true => "; put spaces between names".to_owned(),
                false => suggestion(name, names.map(String::as_str)),
            };
            Error::Usage(format!(
                "no benchmark is called '{name}'{hint}\n`bench-runner list` shows them all"
            ))
        })
    }

    /// A guest that `bench-runner build` made, or a period library that has a built-in manifest.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(path.as_ref(), None)
    }

    /// A system library or a GLib in a PRC file, called as the file `manifest` says.
    pub fn from_library(path: impl AsRef<Path>, manifest: impl AsRef<Path>) -> Result<Self> {
        Self::load(path.as_ref(), Some(manifest.as_ref()))
    }

    fn load(path: &Path, manifest: Option<&Path>) -> Result<Self> {
        let bytes = files::read(path)?;
        if bytes.starts_with(b"\x7FELF") {
            return Image::parse(&bytes)
                .map_err(|error| error.to_string())
                .and_then(own::described)
                .map_err(|problem| Error::file(path, problem));
        }
        manifest::load(path, &bytes, manifest)
    }

    /// As on the command line: a name in the catalogue, or else a file.
    pub(crate) fn named(name: &Path, manifest: Option<&Path>) -> Result<Self> {
        let looks_like_a_path = name.components().count() > 1 || name.extension().is_some();
        Self::built_in(&name.to_string_lossy()).or_else(|unknown| {
            if looks_like_a_path || name.is_file() {
                Self::load(name, manifest)
            } else {
                Err(unknown)
            }
        })
    }

    pub(crate) fn from_image(image: Image) -> Result<Self> {
        own::described(image).map_err(Error::Failed)
    }

    pub(crate) fn renamed(&self, name: &str) -> Self {
        let mut guest = self.clone();
        name.clone_into(&mut Arc::make_mut(&mut guest.algorithm).name);
        guest
    }

    /// Its name in results.
    pub fn name(&self) -> &str {
        &self.algorithm.name
    }

    pub(crate) fn variants(&self) -> Vec<Variant> {
        self.library.variants(&self.algorithm)
    }
}
