//! The archives that replace libgcc and the C library.
//!
//! They are built ahead into `sdk/lib` and embedded. A guest's build thus compiles only the guest,
//! and links the same runtime whichever compiler and flags it names.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use object::{Object, ObjectSection, ObjectSymbol, SectionKind};
use sha2::{Digest, Sha256};

use super::tool::{run, tool};
use super::{BuildError, Builder, Recipe, Target, flags, sdk};
use crate::catalogue::Variant;
use crate::image::ImageError;

/// The file of `sdk/lib` that holds a hash of the tuned runtime's code.
const DIGEST_FILE: &str = "digest.txt";
const DIGEST: &str = include_str!("../../sdk/lib/digest.txt");

/// Beside `runtime/period`, the sources that the period runtime shares with the tuned one.
const SHARED_WITH_PERIOD: [&str; 2] = ["runtime/integer/count.c", "runtime/libc/text.c"];

/// The runtime's own flags, so that its counts stay when those for guests change.
const CODE_FLAGS: &[&str] = &[
    "-m68000",
    "-ffreestanding",
    "-fno-store-merging",
    "-fno-expensive-optimizations",
    "-fno-tree-vectorize",
    "-fno-jump-tables",
    "-fomit-frame-pointer",
    "-ffixed-a5",
    // Or memset's loop would become a call of memset.
    "-fno-tree-loop-distribute-patterns",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flavour {
    /// Plain routines, like those of the papers' time. What it lacks comes from another flavour.
    Period,
    /// For a code resource: position-independent, and without `errno`.
    Resource,
    /// For programs and relocated libraries, whose calls may have to reach further than 32 KB.
    Absolute,
}

#[derive(Debug)]
struct Archive {
    flavour: Flavour,
    short_int: bool,
    file: &'static str,
    bytes: &'static [u8],
}

macro_rules! archives {
    ($($flavour:ident, $bits:literal, $file:literal;)*) => {
        [$(Archive {
            flavour: Flavour::$flavour,
            short_int: $bits == 16,
            file: $file,
            bytes: include_bytes!(concat!("../../sdk/lib/", $file)),
        }),*]
    };
}

/// In the order of linking: the first definition of a function wins.
static ARCHIVES: [Archive; 6] = archives! {
    Period, 16, "period16.a";
    Period, 32, "period32.a";
    Resource, 16, "resource16.a";
    Resource, 32, "resource32.a";
    Absolute, 16, "absolute16.a";
    Absolute, 32, "absolute32.a";
};

impl Builder {
    /// The archives to link after everything else, in this order.
    pub(super) fn runtime(&self, guest: &Recipe) -> Result<Vec<PathBuf>, BuildError> {
        let _guard = self.runtime_lock.lock();
        let folder = self.sdk.path().join("lib");
        fs::create_dir_all(&folder)?;
        let unpack = |archive: &Archive| {
            let path = folder.join(archive.file);
            if !path.exists() {
                fs::write(&path, archive.bytes)?;
            }
            Ok(path)
        };
        ARCHIVES.iter().filter(|archive| archive.serves(guest)).map(unpack).collect()
    }

    /// What an image records: `period`, or `tuned` and a hash that changes with the runtime's code.
    pub(super) fn runtime_name(&self, guest: &Recipe) -> String {
        if has_period_runtime(guest) {
            return "period".to_owned();
        }
        let rebuilt = fs::read_to_string(self.sdk.path().join("lib").join(DIGEST_FILE));
        format!("tuned {}", rebuilt.as_deref().unwrap_or(DIGEST).trim())
    }

    /// Compiles the runtime from its sources, and links that from now on. Returns the name and the
    /// contents of each file that `sdk/lib` must hold.
    pub fn rebuild_runtime(&mut self) -> Result<Vec<(&'static str, Vec<u8>)>, BuildError> {
        let sdk = &self.sdk.path().canonicalize()?;
        let codes = thread::scope(|scope| {
            let threads = ARCHIVES.each_ref().map(|archive| scope.spawn(|| archive.build(sdk)));
            threads.map(|thread| thread.join().expect("a build does not panic"))
        });
        let mut digest = Sha256::new();
        for (archive, code) in ARCHIVES.iter().zip(codes) {
            let code = code?;
            if archive.flavour != Flavour::Period {
                digest.update(code);
            }
        }
        let folder = sdk.join("lib");
        fs::write(folder.join(DIGEST_FILE), hex::encode(&digest.finalize()[..4]) + "\n")?;
        let files = ARCHIVES.iter().map(|archive| archive.file).chain([DIGEST_FILE]);
        files.map(|file| Ok((file, fs::read(folder.join(file))?))).collect()
    }
}

fn has_period_runtime(guest: &Recipe) -> bool {
    guest.period_runtime || guest.variant == Variant::Paper
}

impl Archive {
    fn serves(&self, guest: &Recipe) -> bool {
        let is_resource = matches!(guest.target, Target::Library | Target::Application);
        self.short_int == guest.short_int
            && match self.flavour {
                Flavour::Period => has_period_runtime(guest),
                Flavour::Resource => is_resource,
                Flavour::Absolute => !is_resource,
            }
    }

    fn holds(&self, source: &str) -> bool {
        let is_source = source.starts_with("runtime/") && !source.ends_with(".h");
        let is_period = source.starts_with("runtime/period/");
        is_source && is_period == (self.flavour == Flavour::Period)
            || SHARED_WITH_PERIOD.contains(&source)
    }

    fn optimisation(&self, source: &str) -> &'static str {
        match source.split('/').nth(1) {
            // Any higher, and GCC crashes on position-independent long double constants.
            Some("math") => "-O1",
            Some("libc") if !SHARED_WITH_PERIOD.contains(&source) => "-Os",
            _ => "-O2",
        }
    }

    /// Writes the archive into the SDK's `lib`, and returns its code and constants.
    fn build(&self, sdk: &Path) -> Result<Vec<u8>, BuildError> {
        let path = sdk.join("lib").join(self.file);
        let folder = path.with_extension("");
        fs::create_dir_all(&folder)?;
        let (mut objects, mut code) = (Vec::new(), Vec::new());
        for (source, _) in sdk::FILES.iter().filter(|(name, _)| self.holds(name)) {
            let object = folder.join(source["runtime/".len()..].replace('/', "_"));
            let object = object.with_extension("o");
            self.compile(sdk, source, &object)?;
            code.extend(weaken(&object)?);
            objects.push(object);
        }
        // Or `ar` would add to the embedded one.
        fs::write(&path, "!<arch>\n")?;
        run(tool("ar").arg("rcsD").arg(&path).args(objects))?;
        Ok(code)
    }

    fn compile(&self, sdk: &Path, source: &str, object: &Path) -> Result<(), BuildError> {
        let mut gcc = tool("gcc");
        gcc.current_dir(sdk).env("PWD", sdk).arg("-Werror");
        gcc.args(flags::HOUSEKEEPING).args(flags::GCC_HOUSEKEEPING);
        gcc.arg(format!("-ffile-prefix-map={}=sdk", sdk.display())).arg("-Iinclude");
        gcc.args(CODE_FLAGS).arg(self.optimisation(source));
        if self.short_int {
            gcc.args(flags::SHORT_INT);
        }
        if self.flavour != Flavour::Absolute {
            gcc.args(flags::POSITION_INDEPENDENT).arg("-DWITHOUT_GLOBALS");
        }
        run(gcc.arg("-c").arg(source).arg("-o").arg(object)).map(drop)
    }
}

/// Makes each definition weak, so that a guest may bring its own. Returns the code and constants.
fn weaken(path: &Path) -> Result<Vec<u8>, BuildError> {
    let bytes = fs::read(path)?;
    let object = object::File::parse(&*bytes).map_err(ImageError::from)?;
    let defined = object.symbols().filter(|symbol| symbol.is_global() && !symbol.is_undefined());
    let flags = defined.filter_map(|symbol| Some(format!("-W{}", symbol.name().ok()?)));
    run(tool("objcopy").args(flags).arg("--discard-locals").arg(path))?;

    let is_loaded = |kind| {
        use SectionKind::{Data, ReadOnlyData, ReadOnlyString, Text};
        matches!(kind, Text | Data | ReadOnlyData | ReadOnlyString)
    };
    let loaded = object.sections().filter(|section| is_loaded(section.kind()));
    Ok(loaded.flat_map(|section| section.data().unwrap_or_default()).copied().collect())
}
