//! A scratch folder to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use bench_guest::image::Image;
use palmos_hle::{Database, FourCc};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Scratch(TempDir);

impl Scratch {
    /// Its name has a space and an accent, as users' folders do.
    pub(crate) fn new() -> Self {
        Self(TempDir::with_prefix("bench é ").unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Copies one of `roms/`, such as `programs/runtime`, to a file.
    pub(crate) fn write_image(&self, name: &str, image: &str) -> &Self {
        self.write(name, bench_roms::get(image).unwrap())
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bench-runner"));
        command.current_dir(self.0.path());
        command
    }

    /// Runs a command line, split at its spaces.
    pub(crate) fn run(&self, line: &str) -> Ran {
        Ran::of(self.command().args(line.split_whitespace()))
    }

    /// Runs a script for `sh`, in which `$0` is the binary.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).args(["-c", script, env!("CARGO_BIN_EXE_bench-runner")]);
        Ran::of(&mut shell)
    }

    /// The document of a command that must succeed.
    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --format json")).exits(0).json()
    }

    /// The only entry of that document's `results`.
    #[track_caller]
    pub(crate) fn result(&self, line: &str) -> Value {
        let results = self.json(line)["results"].take();
        assert_eq!(results.as_array().unwrap().len(), 1);
        results[0].clone()
    }
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn shows(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(self.stdout.contains(part), "no {part:?} in:\n{}", self.stdout);
        }
        self
    }

    /// It ended with this code and these words on stderr, and gave no result.
    #[track_caller]
    pub(crate) fn fails(self, code: i32, parts: &[&str]) {
        for part in parts {
            assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr);
        }
        assert_eq!(self.exits(code).stdout, "");
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        let document: Value = serde_json::from_str(&self.stdout).unwrap();
        assert_eq!(document["schema"], 1);
        document
    }
}

#[track_caller]
pub(crate) fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

/// The entries of a JSON list.
#[track_caller]
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The sum of one field over a JSON list.
#[track_caller]
pub(crate) fn sum(entries: &Value, field: &str) -> u64 {
    list(entries).iter().map(|entry| number(&entry[field])).sum()
}

/// The first entry of a JSON list with this text in this field.
#[track_caller]
pub(crate) fn entry<'a>(entries: &'a Value, field: &str, text: &str) -> &'a Value {
    let found = list(entries).iter().find(|entry| entry[field] == text);
    found.unwrap_or_else(|| panic!("no {field} is {text:?} in {entries:#}"))
}

/// The code in one of `roms/`.
pub(crate) fn code_of(image: &str) -> Vec<u8> {
    Image::parse(bench_roms::get(image).unwrap()).unwrap().code()
}

/// One of `roms/`, as a stranger's system library or GLib.
pub(crate) fn library(image: &str, kind: FourCc) -> Database {
    Database::new("Theirs", kind, FourCc(*b"Them")).with_resource(kind, 0, code_of(image))
}

/// A folder with `leaks.elf`, from `guest/programs/leaks.S`.
pub(crate) fn with_leaks() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_image("leaks.elf", "programs/leaks");
    scratch
}

/// An ELF program with these words at 0x4000, and 16 bytes of `.bss` after them.
pub(crate) fn elf(code: &[u16]) -> Vec<u8> {
    let size = 2 * code.len() as u32;
    let header = [0x7F45_4C46, 0x0102_0100, 0, 0, 0x0002_0004, 1, 0x4000, 52, 0, 0x0100_0000];
    let table_sizes = [0x0034_0020, 0x0001_0028, 0];
    let segment = [1, 84, 0x4000, 0x4000, size, size + 16, 7, 2];
    let longs = header.into_iter().chain(table_sizes).chain(segment);
    longs
        .flat_map(u32::to_be_bytes)
        .chain(code.iter().flat_map(|word| word.to_be_bytes()))
        .collect()
}
