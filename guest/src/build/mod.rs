//! Turns C and assembly into images, with Debian's cross compiler and the embedded SDK.

mod align;
mod flags;
mod sdk;
mod verify;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use tempfile::TempDir;

use crate::catalogue::{Description, Variant};
use crate::image::{BUILD_SECTION, DESCRIPTION_SECTION, Image, ImageError, RELOCATION_SECTION};

const TOOL_PREFIX: &str = "m68k-linux-gnu-";

/// What an image is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A Palm OS system library that implements `guest.h`.
    Library,
    /// The same, but with globals and absolute addresses: it runs from a copy in the heap.
    RelocatedLibrary,
    /// A Palm OS application without globals, which starts at `PilotMain`.
    Application,
    /// A bare program at 0x4000, which starts at `main`.
    Program,
}

impl Target {
    fn runs_in_storage(self) -> bool {
        matches!(self, Self::Library | Self::Application)
    }
}

/// All that decides an image's bytes, apart from the SDK and the compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recipe {
    /// The name, which a library also has under Palm OS: at most 31 letters, digits and `-_.`.
    pub name: String,
    /// What to link.
    pub target: Target,
    /// The folder that `sources` are relative to. It is searched for headers, too.
    pub root: PathBuf,
    /// C and assembly files.
    pub sources: Vec<PathBuf>,
    /// Which set of optimisation flags to use.
    pub variant: Variant,
    /// Whether `int` has 16 bits, as on Palm OS, or 32.
    pub short_int: bool,
    /// Further compiler flags, which come last.
    pub flags: Vec<String>,
    /// Whether the code is a user's: it may have warnings, and need not align its byte arrays.
    pub from_user: bool,
    /// The folder with `api.h`, if the sources implement SUPERCOP's interface and not `guest.h`.
    pub supercop_folder: Option<PathBuf>,
}

impl Recipe {
    /// A recipe for fast code. `int` has 32 bits in a program or a relocated library.
    pub fn new(name: &str, target: Target, root: &Path, sources: Vec<PathBuf>) -> Self {
        Self {
            name: name.to_owned(),
            target,
            root: root.to_owned(),
            sources,
            variant: Variant::Tuned,
            short_int: target.runs_in_storage(),
            flags: Vec::new(),
            from_user: false,
            supercop_folder: None,
        }
    }

    /// The flags that shape the code. The image records them.
    fn code_flags(&self) -> Vec<&str> {
        let mut all = flags::SAFE.to_vec();
        if self.short_int {
            all.extend(flags::SHORT_INT);
        }
        if self.target.runs_in_storage() {
            all.extend(flags::POSITION_INDEPENDENT);
        }
        all.extend(if self.variant == Variant::Paper { flags::PAPER } else { flags::FAST });
        all.extend(self.flags.iter().map(String::as_str));
        all
    }
}

/// Why no image was built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The cross compiler is not on the path.
    #[error("{0} was not found; on Debian or Ubuntu: sudo apt install gcc-m68k-linux-gnu")]
    MissingTool(String),
    /// The compiler or the linker refused. The text is its own.
    #[error("{0}")]
    Tool(String),
    /// The code would not run on a 68000, or not as a Palm OS resource.
    #[error("{0}")]
    Unfit(String),
    /// The linker's output could not be read.
    #[error("the linker wrote {0}")]
    Image(#[from] ImageError),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The cross compiler, with the SDK unpacked in a temporary folder. Threads may share one.
#[derive(Debug)]
pub struct Builder {
    sdk: TempDir,
    compiler: String,
    /// Held while a runtime archive is looked for or built.
    runtime_lock: Mutex<()>,
    warnings: Mutex<String>,
}

impl Builder {
    /// Finds the compiler and unpacks the SDK.
    pub fn new() -> Result<Self, BuildError> {
        let version = run(tool("gcc").arg("-dumpfullversion"))?;
        let sdk = TempDir::new()?;
        sdk::unpack(sdk.path())?;
        let compiler =
            format!("{TOOL_PREFIX}gcc {}", String::from_utf8_lossy(&version.stdout).trim());
        Ok(Self { sdk, compiler, runtime_lock: Mutex::default(), warnings: Mutex::default() })
    }

    /// Compiles and links a recipe, and checks that the result can run on a Palm.
    pub fn build(&self, recipe: &Recipe) -> Result<Image, BuildError> {
        let plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if !(1..=31).contains(&recipe.name.len()) || !recipe.name.chars().all(plain) {
            let problem = "a name has 1 to 31 letters, digits and '-', '_' or '.'";
            return Err(BuildError::Unfit(format!("'{}': {problem}", recipe.name)));
        }
        let image = self.link(recipe)?;
        verify::check_opcodes(&image)?;
        let record = format!("{}\n{}", self.compiler, recipe.code_flags().join(" "));
        let mut sections = vec![(BUILD_SECTION, record.into_bytes())];
        match recipe.target {
            Target::Program => {}
            Target::RelocatedLibrary => {
                sections.push((RELOCATION_SECTION, verify::relocations(&image)?))
            }
            Target::Library | Target::Application => verify::check_position_independent(&image)?,
        }
        let image = finish(&image, &sections)?;
        verify::check_fit(&image, recipe.target)?;
        Ok(image)
    }

    /// A library together with its description, which lets it be run from a file.
    pub fn describe(&self, image: &Image, description: &Description) -> Result<Image, BuildError> {
        let text = toml::to_string(description).map_err(io::Error::other)?;
        finish(image, &[(DESCRIPTION_SECTION, text.into_bytes())])
    }

    /// The compiler's warnings since this was last called.
    pub fn take_warnings(&self) -> String {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn link(&self, recipe: &Recipe) -> Result<Image, BuildError> {
        let work = TempDir::new()?;
        let mut objects = self.compile(recipe, work.path(), "own")?;
        let (start, script): (&[_], _) = match recipe.target {
            Target::Library => (&["start/library.S"], "resource.ld"),
            Target::RelocatedLibrary => (&["start/library.S", "start/relocate.c"], "relocated.ld"),
            Target::Application => (&["start/application.c"], "resource.ld"),
            Target::Program => (&[], "program.ld"),
        };
        let mut start = self.sdk_recipe(recipe, start.iter().copied());
        start.flags.push(format!("-DIMAGE_NAME=\"{}\"", recipe.name));
        start
            .flags
            .extend((recipe.target == Target::RelocatedLibrary).then(|| "-DRELOCATED".into()));
        objects.extend(self.compile(&start, work.path(), "start")?);

        let linked = work.path().join("image.elf");
        run(tool("ld")
            .current_dir(self.sdk.path().join("link"))
            .args(["--nmagic", "--gc-sections", "--emit-relocs", "--no-warn-rwx-segments"])
            .args(["-z", "noexecstack", "-T", script])
            .args((recipe.target == Target::Program).then_some("--require-defined=main"))
            .args(objects)
            .arg(self.runtime(recipe)?)
            .arg("-o")
            .arg(&linked))?;
        Ok(Image::parse(&fs::read(&linked)?)?)
    }

    /// Parts of the SDK, built for speed with the calling convention of `guest`.
    fn sdk_recipe<'a>(&self, guest: &Recipe, files: impl IntoIterator<Item = &'a str>) -> Recipe {
        let sources = files.into_iter().map(PathBuf::from).collect();
        let recipe = Recipe::new("sdk", Target::Library, self.sdk.path(), sources);
        Recipe { short_int: guest.short_int, ..recipe }
    }

    /// The archive that stands in for libgcc and the C library.
    fn runtime(&self, guest: &Recipe) -> Result<PathBuf, BuildError> {
        let _guard = self.runtime_lock.lock();
        let name = if guest.short_int { "runtime16" } else { "runtime32" };
        let archive = self.sdk.path().join(name).with_extension("a");
        if !archive.exists() {
            let files =
                sdk::FILES.iter().map(|(name, _)| *name).filter(|n| n.starts_with("runtime/"));
            let mut recipe = self.sdk_recipe(guest, files);
            // Or memset's loop would become a call of memset.
            recipe.flags.push("-fno-tree-loop-distribute-patterns".into());
            let objects = self.compile(&recipe, self.sdk.path(), name)?;
            run(tool("ar").arg("rcsD").arg(&archive).args(objects))?;
        }
        Ok(archive)
    }

    fn compile(&self, recipe: &Recipe, out: &Path, tag: &str) -> Result<Vec<PathBuf>, BuildError> {
        let (root, sdk) = (recipe.root.canonicalize()?, self.sdk.path().canonicalize()?);
        let adapter = recipe.supercop_folder.as_ref().map(|_| sdk.join("supercop/adapter.c"));
        let mut objects = Vec::new();
        for (index, source) in recipe.sources.iter().chain(&adapter).enumerate() {
            let object = out.join(format!("{tag}{index}.o"));
            // The leading dot keeps a file's name from being read as a flag.
            let mut source = Path::new(".").join(source);
            let gcc = || gcc(recipe, &root, &sdk);
            if recipe.from_user && source.extension().is_some_and(|extension| extension == "c") {
                let text = self.run_compiler(gcc().arg("-E").arg(&source))?;
                source = object.with_extension("i");
                fs::write(&source, align::align_initialised_arrays(&text))?;
            }
            let dump = object.with_extension("tree");
            let dump_flag = recipe.short_int.then(|| format!("{}={}", flags::DUMP, dump.display()));
            self.run_compiler(gcc().args(dump_flag).arg("-c").arg(source).arg("-o").arg(&object))?;
            // Assembly leaves none.
            if let Ok(dump) = fs::read(dump) {
                verify::check_offsets(&String::from_utf8_lossy(&dump))?;
            }
            objects.push(object);
        }
        Ok(objects)
    }

    fn run_compiler(&self, command: &mut Command) -> Result<Vec<u8>, BuildError> {
        let Output { stdout, stderr, .. } = run(command)?;
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.push_str(&String::from_utf8_lossy(&stderr));
        Ok(stdout)
    }
}

fn gcc(recipe: &Recipe, root: &Path, sdk: &Path) -> Command {
    let mut gcc = tool("gcc");
    // GCC takes the folder's name from PWD, which may lead there through a link.
    gcc.current_dir(root).env("PWD", root).args(flags::HOUSEKEEPING);
    gcc.arg(format!("-ffile-prefix-map={}=.", root.display()));
    gcc.arg(format!("-ffile-prefix-map={}=sdk", sdk.display()));
    if let Some(folder) = &recipe.supercop_folder {
        // Its warnings are not the user's to mend.
        gcc.arg("-w").args(flags::SUPERCOP).arg("-I").arg(Path::new(".").join(folder));
        gcc.arg("-I").arg(sdk.join("supercop"));
    } else {
        gcc.args(["-iquote", "."]);
    }
    gcc.arg("-I").arg(sdk.join("include"));
    gcc.args((!recipe.from_user).then_some("-Werror")).args(recipe.code_flags());
    gcc
}

/// Drops what only the builder needs, and adds these sections.
fn finish(image: &Image, sections: &[(&str, Vec<u8>)]) -> Result<Image, BuildError> {
    let work = TempDir::new()?;
    let mut objcopy = tool("objcopy");
    objcopy.current_dir(work.path()).args(["--remove-relocations=*", "--discard-locals"]);
    for (name, contents) in sections {
        fs::write(work.path().join(name), contents)?;
        objcopy.arg("--add-section").arg(format!("{name}={name}"));
    }
    let file = work.path().join("image.elf");
    fs::write(&file, image.bytes())?;
    run(objcopy.arg("image.elf"))?;
    Ok(Image::parse(&fs::read(file)?)?)
}

fn tool(name: &str) -> Command {
    Command::new(format!("{TOOL_PREFIX}{name}"))
}

fn run(command: &mut Command) -> Result<Output, BuildError> {
    let output = command.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            BuildError::MissingTool(command.get_program().display().to_string())
        }
        _ => error.into(),
    })?;
    if !output.status.success() {
        return Err(BuildError::Tool(String::from_utf8_lossy(&output.stderr).trim_end().into()));
    }
    Ok(output)
}
