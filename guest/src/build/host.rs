//! Builds a guest's sources for the host, around a driver that calls them as the Palm's does.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use bench_io::files::Temporary;

use super::Builder;
use super::language::Language;
use super::recipe::Recipe;

/// The 68000's `char` is signed. A function that is never called may call what the host lacks.
const FLAGS: &[&str] = &[
    "-O1",
    "-w",
    "-fsigned-char",
    "-fno-strict-aliasing",
    "-ffunction-sections",
    "-fdata-sections",
];
const DROP_UNUSED: &str =
    if cfg!(target_vendor = "apple") { "-Wl,-dead_strip" } else { "-Wl,--gc-sections" };
/// In `host/include/palmos.h`.
const NO_PALM_OS: &str = "the host has no Palm OS";

/// An executable for the host. It is deleted with this value.
#[derive(Debug)]
pub struct HostProgram(Temporary);

/// Why the sources could not be built for the host.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HostBuildError {
    /// The host's compiler is not on the path.
    #[error("the host's compiler, {0}, was not found; on Debian or Ubuntu: sudo apt install g++")]
    MissingCompiler(String),
    /// One of the files is assembly or an object.
    #[error("{} is 68000 assembly or object code, which the host cannot run", .0.display())]
    NotPortable(PathBuf),
    /// The sources include `palmos.h`.
    #[error("the source calls Palm OS, which the host does not have")]
    CallsPalmOs,
    /// The compiler or the linker refused. The text is its own.
    #[error("the host's compiler refuses the source; any inline assembly needs a C fallback:\n{0}")]
    Refused(String),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl HostProgram {
    /// The executable.
    pub fn path(&self) -> PathBuf {
        self.0.path().join("guest")
    }
}

impl Builder {
    /// Compiles a library's recipe with the host's `cc`, and its C library.
    pub fn build_for_host(&self, recipe: &Recipe) -> Result<HostProgram, HostBuildError> {
        let (program, sdk) = (HostProgram(Temporary::folder()?), self.sdk.path().canonicalize()?);
        let adapter = recipe.folder_flags.as_ref().map(|_| sdk.join("supercop/adapter.c"));
        let flags = recipe.folder_flags.as_deref().unwrap_or_default();
        let own = recipe.sources.iter().chain(&adapter).map(|source| (source, flags));
        let parts = recipe.parts.iter().flat_map(|part| {
            part.sources.iter().map(move |source| (source, part.flags.as_slice()))
        });

        let (mut objects, mut linker) = (Vec::new(), "cc");
        for (source, own_flags) in own.chain(parts) {
            let compiler = match Language::of(source) {
                Some(Language::C) | None => "cc",
                Some(Language::Cxx) => "c++",
                Some(_) => return Err(HostBuildError::NotPortable(source.clone())),
            };
            linker = if compiler == "cc" { linker } else { compiler };
            let object = program.0.path().join(format!("{}.o", objects.len()));
            let mut command = Command::new(compiler);
            command.current_dir(&recipe.root).args(own_flags);
            add_flags(&mut command, recipe, &sdk);
            run(command.arg("-c").arg(Path::new(".").join(source)).arg("-o").arg(&object))?;
            objects.push(object);
        }

        let driver = program.0.path().join("driver.o");
        let mut command = Command::new("cc");
        command.args(FLAGS).arg("-I").arg(sdk.join("host/include"));
        run(command.arg("-c").arg(sdk.join("host/driver.c")).arg("-o").arg(&driver))?;
        let mut command = Command::new(linker);
        run(command
            .args(objects)
            .arg(driver)
            .args([DROP_UNUSED, "-lm", "-o"])
            .arg(program.path()))?;
        Ok(program)
    }
}

fn add_flags(command: &mut Command, recipe: &Recipe, sdk: &Path) {
    // On a Palm, a library's own `main` is never called.
    command.args(FLAGS).arg("-Dmain=unused_main");
    match &recipe.folder_flags {
        Some(_) => command.arg("-I").arg(sdk.join("supercop")),
        None => command.args(["-iquote", "."]),
    };
    command.arg("-I").arg(sdk.join("host/include")).arg("-idirafter").arg(sdk.join("include"));
    command.args(meaningful(&recipe.flags));
}

/// The flags that decide what the source means, rather than which code is made of it.
fn meaningful(flags: &[String]) -> Vec<&String> {
    const WITH_VALUE: [&str; 8] =
        ["-D", "-U", "-I", "-include", "-imacros", "-iquote", "-isystem", "-idirafter"];
    const DIALECT: [&str; 10] = [
        "-std=",
        "-ansi",
        "-fwrapv",
        "-funsigned-",
        "-fsigned-",
        "-fcommon",
        "-fshort-enums",
        "-fgnu89-inline",
        "-fpermissive",
        "-fms-extensions",
    ];
    let (mut kept, mut is_value) = (Vec::new(), false);
    for flag in flags {
        if is_value || WITH_VALUE.iter().chain(&DIALECT).any(|start| flag.starts_with(start)) {
            kept.push(flag);
        }
        is_value = !is_value && WITH_VALUE.contains(&flag.as_str());
    }
    kept
}

fn run(command: &mut Command) -> Result<(), HostBuildError> {
    let output = command.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            HostBuildError::MissingCompiler(command.get_program().display().to_string())
        }
        _ => error.into(),
    })?;
    let text = String::from_utf8_lossy(&output.stderr);
    match output.status.success() {
        true => Ok(()),
        false if text.contains(NO_PALM_OS) => Err(HostBuildError::CallsPalmOs),
        false => Err(HostBuildError::Refused(text.trim_end().to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_flags_that_bear_on_the_meaning_reach_the_host() {
        let flags = "-O3 -D A=1 -m68020 -Iinclude -include a.h -ffixed-a4 -std=c99 -flto";
        let flags: Vec<_> = flags.split(' ').map(String::from).collect();
        assert_eq!(meaningful(&flags), ["-D", "A=1", "-Iinclude", "-include", "a.h", "-std=c99"]);
    }
}
