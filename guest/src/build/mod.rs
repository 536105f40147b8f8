//! Turns C and assembly into images, with Debian's cross compiler and the embedded SDK.

mod compile;
mod compiler;
mod error;
mod flags;
mod host;
mod language;
mod link;
mod opcodes;
mod recipe;
mod runtime;
mod sdk;
mod sections;
mod tool;
mod unaligned;
mod verify;
mod watchdog;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bench_io::files::Temporary;

use crate::catalogue::Description;
use crate::image::{
    BUILD_SECTION, BYTEWISE_SECTION, DESCRIPTION_SECTION, Image, RELOCATION_SECTION,
    RUNTIME_SECTION,
};
use compile::Compilation;
use compiler::{Compiler, Family};
pub use error::{BuildError, Defect, SectionProblem};
pub use host::{HostBuildError, HostProgram};
pub use language::Language;
pub use recipe::{Part, Recipe, Target};
use tool::{run, tool};
pub use unaligned::split_unaligned_accesses;
pub use verify::check_offsets;

/// The cross compiler, with the SDK unpacked in a temporary folder. Threads may share one.
#[derive(Debug)]
pub struct Builder {
    sdk: Temporary,
    /// It builds the SDK's own code, whichever compiler a recipe names.
    compiler: Compiler,
    /// Held while a runtime archive is looked for or unpacked.
    runtime_lock: Mutex<()>,
    warnings: Mutex<String>,
}

impl Builder {
    /// Finds the compiler and unpacks the SDK.
    pub fn new() -> Result<Self, BuildError> {
        let compiler = Compiler::usual()?;
        let sdk = Temporary::folder()?;
        sdk::unpack(sdk.path())?;
        Ok(Self { sdk, compiler, runtime_lock: Mutex::default(), warnings: Mutex::default() })
    }

    /// The name and version of the compiler that `command` names, or else of the usual one.
    pub fn compiler_name(command: Option<&str>) -> Result<String, BuildError> {
        Ok(command.map_or_else(Compiler::usual, Compiler::named)?.name)
    }

    /// Compiles and links a recipe, and checks that the result can run on a Palm.
    ///
    /// A user's library that cannot be one position-independent resource is relocated instead.
    pub fn build(&self, recipe: &Recipe) -> Result<Image, BuildError> {
        self.build_as_it_fits(recipe).map_err(|error| error.with_any_doubt_of_language(recipe))
    }

    fn build_as_it_fits(&self, recipe: &Recipe) -> Result<Image, BuildError> {
        let plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if !(1..=31).contains(&recipe.name.len()) || !recipe.name.chars().all(plain) {
            return Err(BuildError::BadName(recipe.name.clone()));
        }
        let named = recipe.compiler.as_deref().map(Compiler::named).transpose()?;
        let compiler = named.as_ref().unwrap_or(&self.compiler);
        if compiler.family != Family::Gcc && recipe.short_int {
            return Err(BuildError::ShortIntNeedsGcc);
        }
        if recipe.from_user && recipe.target == Target::Library {
            if compiler.family == Family::Gcc {
                match self.build_as_given(recipe, compiler) {
                    Err(error) if error.is_cured_by_relocation(recipe) => {}
                    result => return result,
                }
            }
            let relocated = Recipe { target: Target::RelocatedLibrary, ..recipe.clone() };
            return self.build_as_given(&relocated, compiler);
        }
        self.build_as_given(recipe, compiler)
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

    /// A folder for generated headers. Its path does not show in an image.
    pub fn scratch_folder(&self) -> Result<PathBuf, BuildError> {
        let folder = self.sdk.path().canonicalize()?.join("generated");
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// The compiler's warnings since this was last called.
    pub fn take_warnings(&self) -> String {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn build_as_given(&self, recipe: &Recipe, compiler: &Compiler) -> Result<Image, BuildError> {
        let work = Temporary::folder()?;
        let mut compilation = Compilation::new(recipe, compiler, self.sdk.path())?;
        let mut inputs = compilation.objects(work.path(), "own")?;
        inputs.extend(self.compile(&self.start_recipe(recipe), work.path(), "start")?);
        inputs.extend(self.runtime(recipe)?);
        let image = link::link(&mut compilation, inputs, work.path())?;
        opcodes::check(&image)?;
        verify::check_references(&image, recipe.target)?;

        let record = format!("{}\n{}", compiler.name, recipe.code_flags(compiler.family).join(" "));
        let runtime = self.runtime_name(recipe);
        let mut sections = vec![(BUILD_SECTION, record.into()), (RUNTIME_SECTION, runtime.into())];
        if recipe.from_user && !recipe.has_compiled_sources() {
            sections.push((BYTEWISE_SECTION, vec![1]));
        }
        match recipe.target {
            Target::Program => {}
            Target::RelocatedLibrary => {
                sections.push((RELOCATION_SECTION, verify::relocations(&image)?))
            }
            Target::Library | Target::Application => verify::check_position_independent(&image)?,
        }
        let image = finish(&image, &sections)?;
        verify::check_fit(&image, recipe)?;
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.push_str(&compilation.warnings);
        Ok(image)
    }

    fn start_recipe(&self, guest: &Recipe) -> Recipe {
        let files: &[_] = match guest.target {
            Target::Library => &["start/library.S"],
            Target::RelocatedLibrary => &["start/library.S", "start/relocate.c"],
            Target::Application => &["start/application.c"],
            Target::Program => &["start/program.S"],
        };
        let mut start = self.sdk_recipe(guest, files.iter().copied());
        start.flags.push(format!("-DIMAGE_NAME=\"{}\"", guest.name));
        match guest.target {
            Target::RelocatedLibrary => start.flags.push("-DRELOCATED".into()),
            Target::Program => start.target = Target::Program,
            Target::Library | Target::Application => {}
        }
        start
    }

    /// Parts of the SDK, built for speed with the calling convention of `guest`.
    fn sdk_recipe<'a>(&self, guest: &Recipe, files: impl IntoIterator<Item = &'a str>) -> Recipe {
        let sources = files.into_iter().map(PathBuf::from).collect();
        let recipe = Recipe::new("sdk", Target::Library, self.sdk.path(), sources);
        Recipe { short_int: guest.short_int, ..recipe }
    }

    /// Compiles parts of the SDK.
    fn compile(&self, recipe: &Recipe, out: &Path, tag: &str) -> Result<Vec<PathBuf>, BuildError> {
        Compilation::new(recipe, &self.compiler, self.sdk.path())?.objects(out, tag)
    }
}

/// Drops what only the builder needs, and adds these sections.
fn finish(image: &Image, sections: &[(&str, Vec<u8>)]) -> Result<Image, BuildError> {
    let work = Temporary::folder()?;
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
