//! A user's sources, and how to compile them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bench_batch::parallel_map;
use bench_guest::build::{Builder, HostProgram, Language, Recipe, Target};
use bench_guest::catalogue::{Computes, Description, Kind, KnownAnswer, Shape, Variant};
use bench_guest::image::Image;
use bench_io::text::warn;

use super::vector_files;
use crate::error::{Error, FileProblem, Result, RunError, SourceError};
use crate::folder::Folder;
use crate::guest::{Guest, find_algorithm};
use crate::run::vectors;

/// How many of a file's test vectors stay in the image, to be run before each measurement.
const KEPT_VECTORS: usize = 8;

/// C and assembly that implement `guest.h`, or a SUPERCOP, PQClean or NIST folder.
///
/// Building needs `m68k-linux-gnu-gcc` on the path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Source {
    /// What the other paths are relative to, and where the compiler runs.
    pub root: PathBuf,
    pub paths: Vec<PathBuf>,
    pub name: Option<String>,
    pub like: Option<String>,
    pub lengths: PartialShape,
    pub answers: Option<PathBuf>,
    /// Whether to use the flags of the `paper` guests, with their 16-bit `int`.
    pub paper: bool,
    pub short_int: bool,
    pub globals: bool,
    pub stack_bytes: Option<u32>,
    pub flags: Vec<String>,
    /// Whether to compile it for the host as well, where each run must give the same output.
    pub check_on_host: bool,
    /// The command of a compiler other than Debian's GCC.
    pub compiler: Option<String>,
    /// The limit of each call that verifies a folder, in place of the default.
    pub max_cycles: Option<u64>,
    /// How long the compiler may take for one file.
    pub time_limit: Option<std::time::Duration>,
}

/// As much of a [`Shape`] as was given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartialShape {
    pub kind: Option<Kind>,
    pub key_bytes: Option<u16>,
    pub iv_bytes: Option<u16>,
    pub block_bytes: Option<u16>,
    pub result_bytes: Option<u16>,
}

/// An ELF file, and what the compiler had to say about it.
#[derive(Debug)]
pub struct Compiled {
    pub image: Image,
    pub warnings: String,
    on_host: Option<Arc<HostProgram>>,
}

impl Compiled {
    /// The guest, unless it is a program.
    pub fn into_guest(self) -> Result<Guest> {
        let mut guest = Guest::from_image(self.image)?;
        guest.on_host = self.on_host;
        Ok(guest)
    }
}

impl Source {
    /// Source files, or one folder.
    pub fn new<P: Into<PathBuf>>(paths: impl IntoIterator<Item = P>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Compiles it, and checks it against any file of test vectors in its folder.
    pub fn build(&self) -> Result<Guest> {
        self.build_guest()?.into_guest()
    }

    /// Whether `path` is something to build, rather than something built.
    pub fn accepts(path: &Path) -> bool {
        match Language::of(path) {
            // A built guest may have any name.
            Some(Language::Compiled) => fs::read(path).is_ok_and(|own| Image::parse(&own).is_err()),
            language => language.is_some() || Folder::is_at(path),
        }
    }

    /// The guest's name: the one given, or one made from the first path.
    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| {
            let first = self.locate(self.paths.first().map_or(Path::new(""), PathBuf::as_path));
            let path = first.canonicalize().unwrap_or(first);
            let stem = |path: &Path| path.file_stem().unwrap_or_default().display().to_string();
            let name = match path.parent().filter(|_| path.is_dir()) {
                // Such folders are called `ref` or `opt32`, inside one named for the algorithm.
                Some(algorithm) => format!("{}-{}", stem(algorithm), stem(&path)),
                None => stem(&path),
            };
            let plain = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' };
            let name: String = name.chars().map(plain).collect();
            let name = name[name.len().saturating_sub(31)..].trim_matches('-');
            if name.is_empty() { "guest" } else { name }.to_owned()
        })
    }

    /// A plain program for `exec`.
    pub fn build_program(&self) -> Result<Compiled> {
        let recipe = self.recipe(Target::Program, None)?;
        let builder = Builder::new().map_err(Error::run)?;
        let mut image = builder.build(&recipe).map_err(Error::run)?;
        if let Some(bytes) = self.stack_bytes {
            image = builder.state_stack(&image, bytes).map_err(Error::run)?;
        }
        Ok(Compiled { image, warnings: builder.take_warnings(), on_host: None })
    }

    /// As [`build`](Self::build), for a caller that wants the ELF file and the warnings.
    pub fn build_guest(&self) -> Result<Compiled> {
        let like = self.like.as_deref().map(find_algorithm).transpose()?;
        if like.is_some() && self.lengths != PartialShape::default() {
            return Err(SourceError::ShapeWithLike.into());
        }
        let folder = self.paths.iter().find(|path| Folder::is_at(&self.locate(path)));
        let target = if self.globals { Target::RelocatedLibrary } else { Target::Library };
        let recipe = self.recipe(target, folder)?;
        if let Some(folder) = folder {
            return self.build_folder(folder, recipe, like);
        } else if self.stack_bytes.is_some() {
            return Err(SourceError::StackWithoutFolder.into());
        }
        let builder = Builder::new().map_err(Error::run)?;
        let bare = builder.build(&recipe).map_err(Error::run)?;

        let computes = match like {
            Some(algorithm) => Computes::Like(algorithm.name.clone()),
            None => Computes::Other(self.shape(&bare)?),
        };
        let mut description = Description::new(&recipe.name, recipe.variant, computes);
        let describe =
            |description: &Description| builder.describe(&bare, description).map_err(Error::run);
        let guest = Guest::from_image(describe(&description)?)?;
        description.answers = self.check_vectors(&guest, &recipe)?;
        self.finish(describe(&description)?, &builder, &recipe)
    }

    /// Adds the build for the host, if one is wanted.
    pub(super) fn finish(
        &self,
        image: Image,
        builder: &Builder,
        recipe: &Recipe,
    ) -> Result<Compiled> {
        let on_host = self.check_on_host.then(|| builder.build_for_host(recipe)).transpose();
        let on_host = on_host
            .map_err(|error| RunError::OnHost { guest: self.name(), problem: error.into() })?;
        Ok(Compiled { image, warnings: builder.take_warnings(), on_host: on_host.map(Arc::new) })
    }

    pub(super) fn locate(&self, path: &Path) -> PathBuf {
        self.root.join(path)
    }

    /// The recipe for all paths but `folder`.
    fn recipe(&self, target: Target, folder: Option<&PathBuf>) -> Result<Recipe> {
        self.note_inputs();
        let mut sources = Vec::new();
        for path in self.paths.iter().filter(|&path| Some(path) != folder) {
            let located = self.locate(path);
            if !fs::metadata(&located).map_err(|error| Error::file(&located, error))?.is_dir() {
                if Language::of(path).is_none() {
                    return Err(Error::file(&located, FileProblem::NotSource));
                }
                sources.push(path.clone());
                continue;
            }
            sources.extend(sources_in(&located)?.iter().map(|name| path.join(name)));
        }
        let mut recipe =
            Recipe::new(&self.name(), target, &Path::new(".").join(&self.root), sources);
        recipe.variant = if self.paper { Variant::Paper } else { Variant::Tuned };
        recipe.short_int = self.short_int || self.paper;
        recipe.flags = self.flags.clone();
        recipe.compiler = self.compiler.clone();
        recipe.from_user = true;
        recipe.time_limit = self.time_limit;
        Ok(recipe)
    }

    fn shape(&self, image: &Image) -> Result<Shape> {
        let PartialShape { kind, key_bytes, iv_bytes, block_bytes, result_bytes } = self.lengths;
        let needed = |flag| SourceError::MissingLength { flag };
        let kind = match kind {
            Some(kind) => kind,
            None if image.defines("guest_operate") => Kind::Operation,
            None if image.defines("guest_finish") => Kind::Hash,
            None => Kind::Stream,
        };
        if matches!(kind, Kind::Stream | Kind::Block) && result_bytes.is_some_and(|n| n > 0) {
            warn(
                "--result-bytes has no effect on a cipher without a tag; --kind names another kind",
            );
        }
        let result_bytes = match kind {
            Kind::Stream | Kind::Block => 0,
            _ => result_bytes.ok_or_else(|| needed("--result-bytes"))?,
        };
        let block_bytes = match kind {
            Kind::Block => block_bytes.ok_or_else(|| needed("--block-bytes"))?,
            _ => block_bytes.unwrap_or(1),
        };
        let key_bytes = key_bytes.unwrap_or(if kind == Kind::Hash { 0 } else { 16 });
        let mut shape = Shape::new(kind, key_bytes, iv_bytes.unwrap_or(0), result_bytes);
        shape.block_bytes = block_bytes;
        Ok(shape)
    }

    /// Runs every test vector of the file, if there is one, and returns those to keep.
    fn check_vectors(&self, guest: &Guest, recipe: &Recipe) -> Result<Vec<KnownAnswer>> {
        let Some(file) = &self.answers else { return Ok(Vec::new()) };
        let (source, all) = vector_files::read_all(&self.locate(file), &guest.algorithm)?;

        let check = |vector: &KnownAnswer| vectors::check_vector(guest, recipe.variant, vector);
        // The first alone, so that a guest that never ends is not waited for a thousand times.
        all.first().map(check).transpose()?;
        parallel_map(&all, None, check).into_iter().collect::<Result<()>>()?;

        let step = all.len().div_ceil(KEPT_VECTORS).max(1);
        let mut kept: Vec<_> = all.iter().step_by(step).cloned().collect();
        kept.iter_mut().for_each(|vector| vector.source.clone_from(&source));
        Ok(kept)
    }
}

/// The names of a folder's sources, without NIST's generator of test vectors.
pub(super) fn sources_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| Error::file(folder, error))?;
    let mut names: Vec<_> =
        entries.flatten().map(|entry| PathBuf::from(entry.file_name())).collect();
    names.retain(|name| {
        let lower = name.to_string_lossy().to_lowercase();
        Language::of(name).is_some_and(|language| language != Language::Compiled)
            && !lower.contains("genkat")
            && !lower.starts_with('.')
    });
    // Beside a library in C, and without SUPERCOP's rules, C++ is a test or a wrapper.
    let is = |name: &PathBuf, language| Language::of(name) == Some(language);
    if names.iter().any(|name| is(name, Language::C)) && !folder.join("api.h").is_file() {
        names.retain(|name| !is(name, Language::Cxx));
    }
    names.sort();
    if names.is_empty() {
        return Err(Error::file(folder, FileProblem::NoSources));
    }
    Ok(names)
}
