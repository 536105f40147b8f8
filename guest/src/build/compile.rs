//! Turns a recipe's sources into objects.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::compiler::{Compiler, Family};
use super::error::BuildError;
use super::language::Language;
use super::recipe::Recipe;
use super::tool::{diagnostics, run_within};
use super::{flags, sdk, unaligned, verify};

/// One recipe's use of one compiler.
pub(super) struct Compilation<'a> {
    pub(super) recipe: &'a Recipe,
    compiler: &'a Compiler,
    root: PathBuf,
    pub(super) sdk: PathBuf,
    /// What the compiler has said so far.
    pub(super) warnings: String,
}

impl<'a> Compilation<'a> {
    pub(super) fn new(
        recipe: &'a Recipe,
        compiler: &'a Compiler,
        sdk: &Path,
    ) -> Result<Self, BuildError> {
        let (root, sdk) = (recipe.root.canonicalize()?, sdk.canonicalize()?);
        Ok(Self { recipe, compiler, root, sdk, warnings: String::new() })
    }

    /// Writes objects whose names start with `tag` to `out`. Those given are returned as they are.
    pub(super) fn objects(&mut self, out: &Path, tag: &str) -> Result<Vec<PathBuf>, BuildError> {
        let recipe = self.recipe;
        let adapter = sdk::ADAPTER.iter().filter(|_| recipe.folder_flags.is_some());
        let adapter: Vec<_> = adapter.map(|name| self.sdk.join(name)).collect();
        let flags = recipe.folder_flags.as_deref().unwrap_or_default();
        let own = recipe.sources.iter().chain(&adapter).map(|source| (source, flags));
        let parts = recipe.parts.iter().flat_map(|part| {
            part.sources.iter().map(move |source| (source, part.flags.as_slice()))
        });
        let compile = |(index, (source, flags)): (usize, (&PathBuf, _))| {
            self.object(source, flags, out.join(format!("{tag}{index}.o")))
        };
        own.chain(parts).enumerate().map(compile).collect()
    }

    fn object(
        &mut self,
        source: &Path,
        own_flags: &[String],
        object: PathBuf,
    ) -> Result<PathBuf, BuildError> {
        let language = Language::of(source).unwrap_or(Language::C);
        if language == Language::Compiled {
            return Ok(self.root.join(source));
        }
        let mut command = self.command(own_flags);
        // The leading dot keeps a file's name from being read as a flag.
        command.arg(Path::new(".").join(source));
        if language == Language::Cxx {
            command.args(flags::CXX);
            for folder in self.compiler.cxx_headers()? {
                command.arg("-idirafter").arg(folder);
            }
        }
        let assembly = object.with_extension("s");
        let has_dumps = self.compiler.family == Family::Gcc && language != Language::Assembly;
        command.args(self.dump_flag(&assembly).filter(|_| has_dumps));

        if has_dumps && self.recipe.from_user {
            self.run(command.args(["-S", flags::PRINT_RTL, "-o"]).arg(&assembly))?;
            return self.assemble(&assembly);
        }
        let compiled = self.run(command.args(["-c", "-o"]).arg(&object));
        if language == Language::Assembly {
            compiled.map_err(BuildError::at_layout)?;
        } else {
            compiled?;
        }
        check_dump(&assembly)?;
        Ok(object)
    }

    /// Has GCC write what [`check_dump`] reads, beside the assembly.
    pub(super) fn dump_flag(&self, assembly: &Path) -> Option<String> {
        let dump = assembly.with_extension("tree");
        self.recipe.short_int.then(|| format!("{}={}", flags::DUMP, dump.display()))
    }

    /// Makes an object of GCC's assembly for a user's code, beside it.
    pub(super) fn assemble(&mut self, assembly: &Path) -> Result<PathBuf, BuildError> {
        check_dump(assembly)?;
        let text = String::from_utf8_lossy(&fs::read(assembly)?).into_owned();
        fs::write(assembly, unaligned::split_unaligned_accesses(&text))?;
        let object = assembly.with_extension("o");
        let mut command = self.compiler.command();
        command.current_dir(&self.root).args(self.recipe.code_flags(self.compiler.family));
        self.run(command.arg("-c").arg(assembly).arg("-o").arg(&object))
            .map_err(BuildError::at_layout)?;
        Ok(object)
    }

    /// The compiler with all its flags. `own_flags` come first, so that their headers are found first.
    pub(super) fn command(&self, own_flags: &[String]) -> Command {
        let Self { recipe, root, sdk, .. } = self;
        let family = self.compiler.family;
        let mut command = self.compiler.command();
        // GCC takes the folder's name from PWD, which may lead there through a link.
        command.current_dir(root).env("PWD", root).args(flags::HOUSEKEEPING);
        command.args(if family == Family::Gcc { flags::GCC_HOUSEKEEPING } else { &[] });
        command.arg(format!("-ffile-prefix-map={}=.", root.display()));
        command.arg(format!("-ffile-prefix-map={}=sdk", sdk.display()));
        command.args(own_flags);
        if recipe.folder_flags.is_some() {
            // Its warnings are not the user's to mend.
            command.args(["-w", "-I"]).arg(sdk.join("supercop"));
        } else {
            command.args(["-iquote", "."]);
        }
        // A user's own folders of headers come first, as they do on a host.
        command.arg(if recipe.from_user { "-isystem" } else { "-I" }).arg(sdk.join("include"));
        command.args((!recipe.from_user).then_some("-Werror")).args(recipe.code_flags(family));
        command
    }

    pub(super) fn run(&mut self, command: &mut Command) -> Result<(), BuildError> {
        self.warnings.push_str(&diagnostics(&run_within(command, self.recipe.time_limit)?.stderr));
        Ok(())
    }
}

fn check_dump(assembly: &Path) -> Result<(), BuildError> {
    match fs::read(assembly.with_extension("tree")) {
        Ok(dump) => verify::check_offsets(&String::from_utf8_lossy(&dump)),
        Err(_) => Ok(()),
    }
}
