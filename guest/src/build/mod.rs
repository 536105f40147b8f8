//! Turns C and assembly into images, with Debian's cross compiler and the embedded SDK.

mod flags;
mod verify;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{fs, io};

use tempfile::TempDir;

use crate::catalogue::Variant;
use crate::image::{BUILD_SECTION, Image, ImageError};

static SDK: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));

const TOOL_PREFIX: &str = "m68k-linux-gnu-";

/// What an image is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A Palm OS system library that implements `guest.h`.
    Library,
    /// A Palm OS application without globals, which starts at `PilotMain`.
    Application,
    /// A bare program at 0x4000, which starts at `main`.
    Program,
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
    /// Whether a warning fails the build.
    pub deny_warnings: bool,
}

impl Recipe {
    /// A recipe for fast code. Only a program has a 32-bit `int`.
    pub fn new(name: &str, target: Target, root: &Path, sources: Vec<PathBuf>) -> Self {
        Self {
            name: name.to_owned(),
            target,
            root: root.to_owned(),
            sources,
            variant: Variant::Tuned,
            short_int: target != Target::Program,
            flags: Vec::new(),
            deny_warnings: true,
        }
    }

    /// The flags that shape the code. The image records them.
    pub fn code_flags(&self) -> Vec<&str> {
        let mut all = flags::SAFE.to_vec();
        if self.short_int {
            all.extend(flags::SHORT_INT);
        }
        if self.target != Target::Program {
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
}

impl Builder {
    /// Finds the compiler and unpacks the SDK.
    pub fn new() -> Result<Self, BuildError> {
        let version = run(tool("gcc").arg("-dumpfullversion"))?;
        let sdk = TempDir::new()?;
        for (name, text) in SDK {
            let path = sdk.path().join(name);
            fs::create_dir_all(path.parent().expect("it lies in the folder"))?;
            fs::write(path, text)?;
        }
        let compiler = format!("{TOOL_PREFIX}gcc {}", version.trim());
        Ok(Self { sdk, compiler, runtime_lock: Mutex::new(()) })
    }

    /// Compiles and links a recipe, and checks that the result can run on a Palm.
    pub fn build(&self, recipe: &Recipe) -> Result<Image, BuildError> {
        let plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if !(1..=31).contains(&recipe.name.len()) || !recipe.name.chars().all(plain) {
            let problem = "a name has 1 to 31 letters, digits and '-', '_' or '.'";
            return Err(BuildError::Unfit(format!("'{}': {problem}", recipe.name)));
        }
        let work = TempDir::new()?;
        let mut objects = self.compile(recipe, work.path(), "own")?;
        let (start, script) = match recipe.target {
            Target::Library => (Some("start/library.S"), "link/resource.ld"),
            Target::Application => (Some("start/application.c"), "link/resource.ld"),
            Target::Program => (None, "link/program.ld"),
        };
        let mut start = self.sdk_recipe(recipe, start);
        start.flags.push(format!("-DIMAGE_NAME=\"{}\"", recipe.name));
        objects.extend(self.compile(&start, work.path(), "start")?);

        let linked = work.path().join("image.elf");
        run(tool("ld")
            .args(["--nmagic", "--gc-sections", "--emit-relocs", "--no-warn-rwx-segments"])
            .args(["-z", "noexecstack", "-T"])
            .arg(self.sdk.path().join(script))
            .args(objects)
            .arg(self.runtime(recipe)?)
            .arg("-o")
            .arg(&linked))?;
        let image = Image::parse(&fs::read(&linked)?)?;
        verify::check_opcodes(&image)?;
        if recipe.target != Target::Program {
            verify::check_resource(&image, recipe.target)?;
        }

        let record = format!("{}\n{}", self.compiler, recipe.code_flags().join(" "));
        fs::write(work.path().join("record"), record)?;
        run(tool("objcopy")
            .current_dir(work.path())
            .args(["--remove-relocations=*", "--discard-locals", "--add-section"])
            .arg(format!("{BUILD_SECTION}=record"))
            .arg(&linked))?;
        Ok(Image::parse(&fs::read(linked)?)?)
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
            let files = SDK.iter().map(|(name, _)| *name).filter(|n| n.starts_with("runtime/"));
            let mut recipe = self.sdk_recipe(guest, files);
            // Or memset's loop would become a call of memset.
            recipe.flags.push("-fno-tree-loop-distribute-patterns".into());
            let objects = self.compile(&recipe, self.sdk.path(), name)?;
            run(tool("ar").arg("rcsD").arg(&archive).args(objects))?;
        }
        Ok(archive)
    }

    fn compile(&self, recipe: &Recipe, out: &Path, tag: &str) -> Result<Vec<PathBuf>, BuildError> {
        let root = recipe.root.canonicalize()?;
        let sdk = self.sdk.path().canonicalize()?;
        let mut objects = Vec::new();
        for (index, source) in recipe.sources.iter().enumerate() {
            let object = out.join(format!("{tag}{index}.o"));
            let mut gcc = tool("gcc");
            // GCC takes the folder's name from PWD, which may lead there through a link.
            gcc.current_dir(&root).env("PWD", &root).args(flags::HOUSEKEEPING);
            gcc.arg(format!("-ffile-prefix-map={}=.", root.display()));
            gcc.arg(format!("-ffile-prefix-map={}=sdk", sdk.display()));
            gcc.args(["-iquote", ".", "-I"]).arg(sdk.join("include"));
            gcc.args(recipe.deny_warnings.then_some("-Werror")).args(recipe.code_flags());
            // The leading dot keeps a file's name from being read as a flag.
            run(gcc.arg("-c").arg(Path::new(".").join(source)).arg("-o").arg(&object))?;
            objects.push(object);
        }
        Ok(objects)
    }
}

fn tool(name: &str) -> Command {
    Command::new(format!("{TOOL_PREFIX}{name}"))
}

fn run(command: &mut Command) -> Result<String, BuildError> {
    let output = command.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            BuildError::MissingTool(command.get_program().display().to_string())
        }
        _ => error.into(),
    })?;
    if !output.status.success() {
        return Err(BuildError::Tool(String::from_utf8_lossy(&output.stderr).trim_end().into()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
