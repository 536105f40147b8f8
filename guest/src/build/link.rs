//! Links objects with one of the SDK's scripts.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::compile::Compilation;
use super::error::BuildError;
use super::flags;
use super::recipe::Target;
use super::sections::{self, CONSTRUCTORS, OtherSections};
use super::tool::{run, tool};
use crate::image::Image;

/// The start of the name of each section in which GCC keeps code for `-flto`.
const LTO_SECTION: &[u8] = b".gnu.lto_";

/// `inputs` are objects and archives. `work` is a folder for temporary files.
pub(super) fn link(
    compilation: &mut Compilation,
    mut inputs: Vec<PathBuf>,
    work: &Path,
) -> Result<Image, BuildError> {
    let (target, scripts) = (compilation.recipe.target, compilation.sdk.join("link"));
    let allows_duplicates = compilation.recipe.allows_duplicates;
    let linker = Linker { target, allows_duplicates, scripts, work };
    OtherSections::default().write_scripts(work)?;
    if compilation.recipe.from_user {
        inputs = linker.optimise_together(compilation, inputs)?;
    }

    // Only a link shows which sections are in use, those of an archive's members among them.
    let image = linker.link(&inputs, None)?;
    let others = OtherSections::of(&image, target)?;
    let has_constructors = target == Target::Program && sections::has(&image, CONSTRUCTORS);
    if others.is_empty() && !has_constructors {
        return Ok(image);
    }
    others.write_scripts(work)?;
    linker.link(&inputs, has_constructors.then_some("--entry=construct_and_run"))
}

struct Linker<'a> {
    target: Target,
    allows_duplicates: bool,
    scripts: PathBuf,
    work: &'a Path,
}

impl Linker<'_> {
    fn arguments(&self, inputs: &[PathBuf]) -> Vec<OsString> {
        let script = match self.target {
            Target::Library | Target::Application => "resource.ld",
            Target::RelocatedLibrary => "relocated.ld",
            Target::Program => "program.ld",
        };
        let mut all: Vec<OsString> = flags::LINKER.iter().map(Into::into).collect();
        all.extend(["-L".into(), self.scripts.clone().into(), "-T".into(), script.into()]);
        all.extend((self.target == Target::Program).then(|| "--require-defined=main".into()));
        all.extend(self.allows_duplicates.then(|| "--allow-multiple-definition".into()));
        all.push("--start-group".into());
        all.extend(inputs.iter().map(Into::into));
        all.push("--end-group".into());
        all
    }

    fn link(&self, inputs: &[PathBuf], entry: Option<&str>) -> Result<Image, BuildError> {
        let linked = self.work.join("image.elf");
        let mut ld = tool("ld");
        ld.current_dir(self.work).args(self.arguments(inputs)).args(entry).arg("-o").arg(&linked);
        run(&mut ld).map_err(BuildError::at_layout)?;
        Ok(Image::parse(&fs::read(&linked)?)?)
    }

    /// Under `-flto`, GCC makes code only as it links. A trial link leaves that code's assembly,
    /// whose object then takes the place of those that it came from.
    fn optimise_together(
        &self,
        compilation: &mut Compilation,
        mut inputs: Vec<PathBuf>,
    ) -> Result<Vec<PathBuf>, BuildError> {
        let (mut kept, mut is_needed) = (Vec::new(), false);
        for (index, input) in inputs.iter_mut().enumerate() {
            let bytes = fs::read(&input)?;
            let is_deferred = bytes.windows(LTO_SECTION.len()).any(|name| name == LTO_SECTION);
            if !is_deferred || input.extension().is_some_and(|extension| extension == "a") {
                kept.push(input.clone());
            }
            if is_deferred {
                // GCC writes files beside it.
                *input = self.work.join(format!("deferred{index}"));
                fs::write(input, bytes)?;
                is_needed = true;
            }
        }
        if !is_needed {
            return Ok(inputs);
        }

        let assembly = self.work.join("trial.elf.ltrans0.ltrans.s");
        let mut gcc = compilation.command(&[]);
        gcc.current_dir(self.work).args(flags::LTO).arg(flags::PRINT_RTL);
        gcc.args(compilation.dump_flag(&assembly));
        for argument in self.arguments(&inputs) {
            gcc.arg("-Xlinker").arg(argument);
        }
        gcc.arg("-o").arg(self.work.join("trial.elf"));
        compilation.run(&mut gcc).map_err(BuildError::at_layout)?;

        if assembly.exists() {
            kept.insert(0, compilation.assemble(&assembly)?);
        }
        // Its debugging information refers to theirs.
        let files = fs::read_dir(self.work)?.flatten().map(|entry| entry.path());
        let mut debugging: Vec<_> =
            files.filter(|file| file.to_string_lossy().ends_with(".debug.temp.o")).collect();
        debugging.sort();
        Ok([kept, debugging].concat())
    }
}
