//! Which of a folder's files are compiled.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use bench_guest::build::Language;

use super::c_text::CText;

/// The names of the files at the top of a folder, in order.
pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<PathBuf> = entries.map(|entry| entry.file_name().into()).collect();
    names.retain(|name| !name.to_string_lossy().starts_with('.') && folder.join(name).is_file());
    names.sort();
    names
}

fn has_extension(name: &Path, any: &[&str]) -> bool {
    name.extension().is_some_and(|extension| any.iter().any(|known| extension == *known))
}

pub(super) fn is_source(name: &Path) -> bool {
    Language::of(name).is_some_and(|language| language != Language::Compiled)
}

pub(super) fn is_header(name: &Path) -> bool {
    has_extension(name, &["h"])
}

/// NIST's generator of test vectors.
pub(super) fn is_harness_name(name: &Path) -> bool {
    name.to_string_lossy().to_lowercase().contains("genkat")
}

/// Whether a file of a submission to NIST serves only to test or time it on a workstation.
fn is_test_program(name: &Path, text: &CText) -> bool {
    let is_timer =
        name.file_stem().is_some_and(|stem| stem == "cpucycles" || stem == "speed_print");
    let has_entry = ["crypto_kem_keypair", "crypto_sign_keypair"].iter().any(|it| text.defines(it));
    (is_timer || text.defines("main")) && !has_entry
}

/// What to do with a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Use {
    Compile,
    /// It has a `randombytes` that must give way to the host's, beside other functions.
    CompileWithoutRandom,
    Omit,
}

/// For a KEM or a signature scheme, outside SUPERCOP.
pub(super) fn use_in_submission(folder: &Path, name: &Path) -> Use {
    let text = CText::read(&folder.join(name));
    let needs_system = text.includes().iter().any(|include| {
        ["openssl/", "sys/", "fcntl.h", "windows.h"].iter().any(|it| include.name.starts_with(it))
    });
    match (text.defines("randombytes"), needs_system) {
        _ if is_test_program(name, &text) => Use::Omit,
        (true, true) => Use::Omit,
        (true, false) => Use::CompileWithoutRandom,
        (false, _) => Use::Compile,
    }
}

/// The sources, and whatever was compiled for a 68000 and has no source there.
pub(super) fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let (mut sources, others): (Vec<_>, Vec<_>) =
        files_in(folder).into_iter().partition(|name| is_source(name));
    sources.retain(|name| !is_harness_name(name));
    let is_needed = |name: &PathBuf| match has_extension(name, &["o"]) {
        true => {
            !sources.iter().any(|source| source.file_stem() == name.file_stem())
                && is_for_68000(&folder.join(name))
        }
        false => has_extension(name, &["a"]) && sources.is_empty(),
    };
    let built: Vec<_> = others.into_iter().filter(is_needed).collect();
    [sources, built].concat()
}

fn is_for_68000(object: &Path) -> bool {
    let mut header = [0; 20];
    File::open(object).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header[18..] == [0, 4]
}
