//! Tells code for another processor, without compiling it.

use std::path::Path;

use bench_io::files;

use super::c_text::{CText, outside_includes};
use super::sources;

/// What no 68000 assembly has.
const FOREIGN_ASSEMBLY: [&str; 10] = [
    "%rax",
    "%rdi",
    "%rsp",
    "%eax",
    "%esp",
    "%xmm",
    "%ymm",
    ".intel_syntax",
    ".syntax unified",
    ".thumb",
];

/// Why the code in `folder` is not for a 68000. `platforms` are those that `META.yml` gives it.
pub(super) fn other(folder: &Path, platforms: &[String]) -> Option<String> {
    let file = folder.join("architectures");
    let listed = file.is_file().then(|| files::read_text(&file).ok()).flatten().unwrap_or_default();
    let lists = [
        ("its architectures file", listed.split_whitespace().collect::<Vec<_>>()),
        ("META.yml", platforms.iter().map(String::as_str).collect()),
    ];
    for (file, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        if !names.iter().any(|name| name.to_lowercase().contains("68k") || name.contains("68000")) {
            return Some(format!("{file} names only {}", names.join(", ")));
        }
    }

    let mut files = sources::files_in(folder);
    files.retain(|name| sources::is_source(name) && !sources::is_harness_name(name));
    let mut includes = outside_includes(folder, &files).into_iter();
    if let Some(include) = includes.find(|it| !it.is_conditional && is_intrinsics(&it.name)) {
        return Some(format!("it includes {}", include.name));
    }
    files.retain(|name| name.extension().is_some_and(|end| end.eq_ignore_ascii_case("s")));
    let foreign = files.iter().find(|name| {
        let text = CText::read(&folder.join(name));
        let is_guarded = text.directives().any(|(name, _)| name.starts_with("if"));
        !is_guarded && FOREIGN_ASSEMBLY.iter().any(|word| text.as_str().contains(word))
    });
    foreign.map(|name| format!("{} is another processor's assembly", name.display()))
}

/// The header of intrinsics that the compiler has not found, if that is its complaint.
pub fn missing_intrinsics(diagnostics: &str) -> Option<String> {
    let (_, complaint) = diagnostics.split_once("fatal error: ")?;
    let (header, _) = complaint.split_once(':')?;
    is_intrinsics(header).then(|| format!("it includes {header}"))
}

fn is_intrinsics(header: &str) -> bool {
    header.ends_with("intrin.h")
        || ["arm_neon.h", "arm_acle.h", "arm_sve.h", "altivec.h", "cpuid.h", "riscv_vector.h"]
            .contains(&header)
        || header.starts_with("avr/")
}
