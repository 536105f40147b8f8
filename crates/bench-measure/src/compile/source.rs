//! A user's sources, and how to compile them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bench_batch::parallel_map;
use bench_guest::build::{Builder, HostProgram, Language, Recipe, Target};
use bench_guest::catalogue::{Computes, Description, Kind, KnownAnswer, Shape, Variant};
use bench_guest::image::Image;
use bench_io::text::number::grouped;
use bench_oracle::vector_file::VectorFile;

use super::vector_files;
use crate::error::{Error, FileProblem, Result, RunError, SourceError};
use crate::guest::{Guest, find_algorithm};
use crate::run::vectors;

/// How many of a file's test vectors stay in the image, to be run before each measurement.
const KEPT_VECTORS: usize = 8;

/// C and assembly that implement `guest.h`, or a SUPERCOP or NIST lightweight-cryptography folder.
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
            language => language.is_some() || path.join("api.h").is_file(),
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
        let recipe = self.recipe(Target::Program)?;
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
        let mut recipe =
            self.recipe(if self.globals { Target::RelocatedLibrary } else { Target::Library })?;
        let kind = like.map(|algorithm| algorithm.kind).or(self.lengths.kind);
        if recipe.supercop_folder.is_some() {
            recipe.target = Target::RelocatedLibrary;
            recipe.flags.push(format!("-DSTACK_BYTES={}", self.stack_bytes.unwrap_or(0)));
            recipe.flags.extend((kind == Some(Kind::Hash)).then(|| "-DADAPT_HASH".into()));
        } else if self.stack_bytes.is_some() {
            return Err(SourceError::StackWithoutFolder.into());
        }
        let builder = Builder::new().map_err(Error::run)?;
        let bare = builder.build(&recipe).map_err(Error::run)?;
        if let Some((wanted, shape)) =
            kind.zip(bare.supercop_shape()).filter(|(kind, shape)| *kind != shape.kind)
        {
            return Err(SourceError::OtherKind { described: shape.kind, wanted }.into());
        }

        let computes = match like {
            Some(algorithm) => Computes::Like(algorithm.name.clone()),
            None => Computes::Other(self.shape(&bare)?),
        };
        let mut description = Description::new(&recipe.name, recipe.variant, computes);
        let describe =
            |description: &Description| builder.describe(&bare, description).map_err(Error::run);
        let guest = Guest::from_image(describe(&description)?)?;
        description.answers = self.check_vectors(&guest, &recipe)?;
        let on_host = self.check_on_host.then(|| builder.build_for_host(&recipe)).transpose();
        let on_host = on_host
            .map_err(|error| RunError::OnHost { guest: self.name(), problem: error.into() })?;
        let (image, on_host) = (describe(&description)?, on_host.map(Arc::new));
        Ok(Compiled { image, warnings: builder.take_warnings(), on_host })
    }

    fn locate(&self, path: &Path) -> PathBuf {
        self.root.join(path)
    }

    fn recipe(&self, target: Target) -> Result<Recipe> {
        let mut sources = Vec::new();
        let mut supercop_folder = None;
        for path in &self.paths {
            let located = self.locate(path);
            if !fs::metadata(&located).map_err(|error| Error::file(&located, error))?.is_dir() {
                if Language::of(path).is_none() {
                    return Err(Error::file(&located, FileProblem::NotSource));
                }
                sources.push(path.clone());
                continue;
            }
            sources.extend(sources_in(&located)?.iter().map(|name| path.join(name)));
            if located.join("api.h").is_file() && target != Target::Program {
                supercop_folder.get_or_insert_with(|| path.clone());
            }
        }
        let mut recipe =
            Recipe::new(&self.name(), target, &Path::new(".").join(&self.root), sources);
        recipe.variant = if self.paper { Variant::Paper } else { Variant::Tuned };
        recipe.short_int = self.short_int || self.paper;
        recipe.flags = self.flags.clone();
        recipe.compiler = self.compiler.clone();
        recipe.from_user = true;
        recipe.supercop_folder = supercop_folder;
        Ok(recipe)
    }

    fn shape(&self, image: &Image) -> Result<Shape> {
        let PartialShape { kind, key_bytes, iv_bytes, block_bytes, result_bytes } = self.lengths;
        if let Some(shape) = image.supercop_shape() {
            let has_lengths = self.lengths != PartialShape { kind, ..PartialShape::default() };
            return if has_lengths { Err(SourceError::LengthsWithApi.into()) } else { Ok(shape) };
        }
        let needed = |flag| SourceError::MissingLength { flag };
        let kind = match kind {
            Some(kind) => kind,
            None if image.defines("guest_operate") => Kind::Operation,
            None if image.defines("guest_finish") => Kind::Hash,
            None => Kind::Stream,
        };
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
        let algorithm = &guest.algorithm;
        let file = match (&self.answers, &recipe.supercop_folder) {
            (Some(file), _) => Some(self.locate(file)),
            (None, Some(folder)) => vector_files::find(&self.locate(folder), algorithm.kind)?,
            (None, None) => None,
        };
        let Some(file) = file else { return Ok(Vec::new()) };
        let VectorFile { vectors: mut all, skipped } = vector_files::read(&file, algorithm)?;
        all.retain(|vector| !vector.output.is_empty() || !vector.result.is_empty());

        let check = |vector: &KnownAnswer| vectors::check_vector(guest, recipe.variant, vector);
        // The first alone, so that a guest that never ends is not waited for a thousand times.
        all.first().map(check).transpose()?;
        parallel_map(&all, None, check).into_iter().collect::<Result<()>>()?;

        let name = file.file_name().unwrap_or_default().display();
        let skipped = match skipped {
            0 => String::new(),
            count => format!("; skipped {} with a partial byte", grouped(count as u64)),
        };
        let passed = grouped(all.len() as u64);
        let source = format!("{name} (all {passed} passed when it was built{skipped})");
        let step = all.len().div_ceil(KEPT_VECTORS).max(1);
        let mut kept: Vec<_> = all.iter().step_by(step).cloned().collect();
        kept.iter_mut().for_each(|vector| vector.source.clone_from(&source));
        Ok(kept)
    }
}

/// The names of a folder's sources, without NIST's generator of test vectors.
fn sources_in(folder: &Path) -> Result<Vec<PathBuf>> {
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
