//! A guest from the catalogue, from an ELF file or from a PRC library.

use std::path::Path;
use std::sync::Arc;

use bench_guest::build::HostProgram;
use bench_guest::catalogue::{Algorithm, Computes, Variant};
use bench_guest::image::Image;
use bench_io::files;
use bench_oracle::Oracle;

use super::binding::{Binding, Request};
use super::lookup::find_algorithm;
use super::manifest::ManifestLibrary;
use super::sdk;
use crate::error::{Error, GuestImageError, Result};

/// An algorithm, with the 68000 code that claims to compute it.
#[derive(Clone, Debug)]
pub struct Guest {
    pub algorithm: Arc<Algorithm>,
    pub oracle: Option<&'static Oracle>,
    /// Its own source, compiled for the host, to compare each run's output with.
    pub on_host: Option<Arc<HostProgram>>,
    library: Library,
}

/// Code for an algorithm, and the knowledge of how to call it.
#[derive(Clone, Debug)]
enum Library {
    /// The catalogue's images, of which the variant and the options choose one.
    BuiltIn,
    /// One image from `bench-runner build`.
    Compiled { name: String, image: Arc<Image> },
    /// Somebody else's PRC file.
    Foreign(Arc<ManifestLibrary>),
}

impl Guest {
    /// A guest of the catalogue, by name or alias. Case and punctuation do not matter.
    pub fn built_in(name: &str) -> Result<Self> {
        let algorithm = find_algorithm(name)?;
        let oracle = Oracle::find(&algorithm.name);
        Ok(Self {
            algorithm: Arc::new(algorithm.clone()),
            oracle,
            on_host: None,
            library: Library::BuiltIn,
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
            let image = Image::parse(&bytes).map_err(|error| Error::file(path, error))?;
            return Self::of_compiled(image).map_err(|error| Error::file(path, error));
        }
        let (library, algorithm) = ManifestLibrary::load(path, &bytes, manifest)?;
        Ok(Self::of_foreign(Arc::new(library), algorithm))
    }

    fn of_compiled(image: Image) -> Result<Self, GuestImageError> {
        image.check_processor()?;
        let description = image.description()?;
        let mut algorithm = description.algorithm()?;
        let mut oracle = None;
        if let Computes::Like(built_in) = &description.computes {
            oracle = Oracle::find(built_in);
            algorithm.title = format!("{} from {}", algorithm.title, description.name);
        }
        let library = Library::Compiled { name: description.name, image: Arc::new(image) };
        Ok(Self { algorithm: Arc::new(algorithm), oracle, on_host: None, library })
    }

    fn of_foreign(library: Arc<ManifestLibrary>, algorithm: Algorithm) -> Self {
        let oracle = Oracle::find(&algorithm.name).filter(|_| library.follows_catalogue());
        Self {
            algorithm: Arc::new(algorithm),
            oracle,
            on_host: None,
            library: Library::Foreign(library),
        }
    }

    /// As on the command line: a name in the catalogue, or else a file.
    pub fn named(name: &Path, manifest: Option<&Path>) -> Result<Self> {
        let looks_like_a_path = name.components().count() > 1 || name.extension().is_some();
        Self::built_in(&name.to_string_lossy()).or_else(|unknown| {
            if looks_like_a_path || name.is_file() {
                Self::load(name, manifest)
            } else {
                Err(unknown)
            }
        })
    }

    /// A guest that has just been compiled.
    pub fn from_image(image: Image) -> Result<Self> {
        Self::of_compiled(image).map_err(Error::run)
    }

    /// The same guest under another name in results.
    pub fn renamed(&self, name: &str) -> Self {
        let mut guest = self.clone();
        name.clone_into(&mut Arc::make_mut(&mut guest.algorithm).name);
        guest
    }

    /// Its name in results.
    pub fn name(&self) -> &str {
        &self.algorithm.name
    }

    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self.library, Library::BuiltIn)
    }

    /// For somebody else's library, the name of its database.
    pub fn library_name(&self) -> Option<&str> {
        let Library::Foreign(library) = &self.library else { return None };
        Some(library.database_name())
    }

    /// The variants that it has, the default first.
    pub fn variants(&self) -> Vec<Variant> {
        self.algorithm.variants()
    }

    /// The guest for another of its library's algorithms, if the library has that one.
    pub(crate) fn for_algorithm(&self, name: &str) -> Option<Self> {
        let Library::Foreign(library) = &self.library else { return None };
        Some(Self::of_foreign(library.clone(), library.find_algorithm(name)?))
    }

    /// The code and the calls that do what is asked.
    pub fn bind(&self, request: &Request) -> Result<Binding> {
        match &self.library {
            Library::BuiltIn => sdk::bind_built_in(request),
            Library::Compiled { name, image } => sdk::bind(name, image.clone(), request),
            Library::Foreign(library) => library.bind(request),
        }
    }
}
