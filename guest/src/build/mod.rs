//! Turns C and assembly into images, with Debian's cross compiler and the embedded SDK.

mod align;
mod error;
mod flags;
mod recipe;
mod runtime;
mod sdk;
mod verify;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use tempfile::TempDir;

use crate::catalogue::Description;
use crate::image::{BUILD_SECTION, DESCRIPTION_SECTION, Image, RELOCATION_SECTION};
pub use error::{BuildError, Defect};
pub use recipe::{Recipe, Target};

const TOOL_PREFIX: &str = "m68k-linux-gnu-";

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
            return Err(BuildError::BadName(recipe.name.clone()));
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
        let text = toml::to_string(description)?;
        finish(image, &[(DESCRIPTION_SECTION, text.into_bytes())])
    }

    /// A program together with the size of the stack that it is to be given.
    pub fn state_stack(&self, image: &Image, bytes: u32) -> Result<Image, BuildError> {
        finish(image, &[(crate::image::STACK_SECTION, bytes.to_be_bytes().into())])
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
            .args(self.runtime(recipe)?)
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
        warnings.push_str(&diagnostics(&stderr));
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
        return Err(BuildError::Tool(diagnostics(&output.stderr).trim_end().into()));
    }
    Ok(output)
}

/// What a tool has to say about the user's code.
fn diagnostics(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    text.split_inclusive('\n').filter(|line| !line.contains(flags::DISABLED_PASS_NOTE)).collect()
}
