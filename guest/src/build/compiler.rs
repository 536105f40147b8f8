//! Which compiler is used: Debian's, or one that the user names.

use std::path::{self, PathBuf};
use std::process::Command;

use super::error::BuildError;
use super::flags;
use super::tool::{self, run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Gcc,
    Clang,
}

#[derive(Clone, Debug)]
pub(super) struct Compiler {
    program: PathBuf,
    arguments: Vec<String>,
    pub(super) family: Family,
    /// Its command and version, which the image records.
    pub(super) name: String,
}

impl Compiler {
    pub(super) fn usual() -> Result<Self, BuildError> {
        Self::identify(&format!("{}gcc", tool::PREFIX))
    }

    /// `command` is a program and perhaps its arguments, as in Make's `CC`.
    pub(super) fn named(command: &str) -> Result<Self, BuildError> {
        Self::identify(command).map_err(|error| match error {
            BuildError::MissingTool(_) => BuildError::MissingCompiler(command.to_owned()),
            error => error,
        })
    }

    fn identify(command: &str) -> Result<Self, BuildError> {
        let words: Vec<_> = match path::Path::new(command).is_file() {
            true => vec![command],
            false => command.split_whitespace().collect(),
        };
        let Some((&program, arguments)) = words.split_first() else {
            return Err(BuildError::MissingCompiler(command.to_owned()));
        };
        // The compiler runs in another folder.
        let is_path = program.contains(path::is_separator);
        let mut compiler = Self {
            program: if is_path { path::absolute(program)? } else { program.into() },
            arguments: arguments.iter().map(|&word| word.to_owned()).collect(),
            family: Family::Gcc,
            name: String::new(),
        };

        let mut macros = compiler.macros()?;
        if macros.contains(" __clang__ ") {
            compiler.family = Family::Clang;
            compiler.arguments.insert(0, flags::CLANG_TARGET.to_owned());
            macros = compiler.macros()?;
        }
        let value = |name: &str| {
            let mut lines = macros.lines();
            lines.find_map(|line| {
                line.strip_prefix("#define ")?.strip_prefix(name)?.strip_prefix(' ')
            })
        };
        let version = match compiler.family {
            Family::Gcc => ["__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"],
            Family::Clang => ["__clang_major__", "__clang_minor__", "__clang_patchlevel__"],
        };
        let version: Option<Vec<_>> = version.into_iter().map(value).collect();
        let version = version.filter(|_| value("__mc68000__").or(value("__m68k__")).is_some());
        let version = version.ok_or_else(|| BuildError::NotCrossCompiler(command.to_owned()))?;
        compiler.name = format!("{} {}", words.join(" "), version.join("."));
        Ok(compiler)
    }

    fn macros(&self) -> Result<String, BuildError> {
        let output = run(self.command().args(["-dM", "-E", "-x", "c", "-"]))?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    /// Where its own C++ headers are. Those that need no library, such as `<array>`, work.
    pub(super) fn cxx_headers(&self) -> Result<Vec<PathBuf>, BuildError> {
        let probe = run(self.command().args(["-E", "-v", "-x", "c++", "-"]));
        let output = probe.map_err(|_| BuildError::NoCxx(self.name.clone()))?;
        let text = String::from_utf8_lossy(&output.stderr);
        let folders = text.lines().filter_map(|line| line.strip_prefix(' ')).map(PathBuf::from);
        let is_cxx = |folder: &PathBuf| folder.is_dir() && folder.iter().any(|part| part == "c++");
        Ok(folders.filter(is_cxx).collect())
    }
}
