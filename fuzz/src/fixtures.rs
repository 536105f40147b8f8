//! The project's own files and images, and a place for the files that a subject writes.

use std::fs;
use std::path::{Path, PathBuf};

use bench_guest::image::Image;
use bench_measure::device::Platform;
use bench_measure::guest::Guest;
use bench_measure::request::Benchmark;
use emu_core::Engine;
use mc68ez328::{Config, Device};
use palmos_hle::{Database, FourCc, Settings};
use tempfile::TempDir;

/// Enough for a launch, which takes half a million, and a key schedule.
pub(crate) const CYCLES: u64 = 4_000_000;

pub(crate) fn project_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

pub(crate) fn project_file(name: &str) -> Vec<u8> {
    fs::read(project_path(name)).expect(name)
}

pub(crate) fn image(name: &str) -> &'static [u8] {
    bench_roms::get(name).expect(name)
}

pub(crate) fn code_of(name: &str) -> Vec<u8> {
    Image::parse(image(name)).unwrap().code()
}

pub(crate) fn application(code: Vec<u8>) -> Database {
    let application = Database::new("Fuzz", FourCc::APPLICATION, FourCc(*b"Fuzz"));
    application.with_resource(FourCc::CODE, 1, code)
}

pub(crate) fn big_endian(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

pub(crate) fn halves(long: u32) -> [u16; 2] {
    [(long >> 16) as u16, long as u16]
}

/// It interprets, since compiling takes far longer than a short run.
pub(crate) fn platform(device: Device) -> Platform {
    let mut settings = Settings::new(Config::new(device));
    settings.engine = Engine::Interpreter;
    Platform { settings, max_cycles: Some(CYCLES), ..Platform::default() }
}

pub(crate) fn short_benchmark(guest: Guest, device: Device) -> Benchmark {
    let benchmark = Benchmark { platform: platform(device), ..Benchmark::new(guest) };
    if benchmark.takes_message() { benchmark.size(16) } else { benchmark }
}

/// A folder that lasts for one input.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn file(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }
}
