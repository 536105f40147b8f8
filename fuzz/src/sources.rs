//! The files of an implementation's folder, and what the compiler says about them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bench_guest::build::{check_offsets, split_unaligned_accesses};
use bench_measure::folder::{Folder, missing_intrinsics};
use walkdir::WalkDir;

use crate::fixtures::{Scratch, project_file, project_path};
use crate::input::{Input, seed};
use crate::target::{Outcome, Subject, Target};

/// `api.h`, `META.yml` and a folder's other files, and GCC's assembly, dumps and messages.
pub static SOURCES: Target = Target {
    name: "sources",
    subjects: &[
        Subject { name: "folder", run: folder, seeds: folder_files },
        Subject { name: "assembly", run: assembly, seeds: assemblies },
        Subject { name: "diagnostics", run: diagnostics, seeds: compiler_messages },
    ],
    is_text: true,
    words: "#include #define #if #ifndef #endif /* */ // CRYPTO_ ABYTES KEYBYTES NONCEBYTES \
        SCALARBYTES randombytes( main(){ \"crypto_verify_16.h\" \"crypto_hash_toy.h\" \"api.h\" \
        <immintrin.h> <openssl/ nistkat-rng: hqc architecture: #APP #NO_APP cmpm.l clr.w tst.l \
        movea.l -(%sp) (%sp)+ (%a0)+ -(%a1) (%pc) %fp ,%d0.l) @GOT A8] (mem:HI",
};

/// A folder in `tests/folders`, the file that is replaced, and the folders that it needs beside it.
type Place = (&'static str, &'static str, &'static [&'static str]);

const HASH: &str = "supercop/crypto_hash/toy/ref";
const BLOCKS: &[&str] = &["supercop/crypto_hashblocks"];
const PQCLEAN: &str = "pqclean/crypto_kem/toy/clean";
const COMMON: &[&str] = &["pqclean/common"];
const NIST: &str = "nist/Reference_Implementation/crypto_kem/toy8";
const PLACES: [Place; 11] = [
    ("integers", "api.h", &[]),
    (HASH, "api.h", BLOCKS),
    (HASH, "hash.c", BLOCKS),
    (HASH, "../checksumsmall", &[]),
    (HASH, "../../../crypto_hashblocks/mix/plain/api.h", BLOCKS),
    (PQCLEAN, "api.h", COMMON),
    (PQCLEAN, "../META.yml", COMMON),
    (PQCLEAN, "../../../common/fold.c", COMMON),
    (NIST, "api.h", &[]),
    (NIST, "rng.c", &[]),
    (NIST, "rng.h", &[]),
];

static TREE: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
    let root = project_path("tests/folders");
    let paths = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let file = |path: PathBuf| (path.strip_prefix(&root).unwrap().into(), fs::read(&path).unwrap());
    paths.filter(|path| path.is_file()).map(file).collect()
});

/// Does all that `build` does with a folder before it starts the compiler.
fn folder(mut input: Input) -> Outcome {
    let ((folder, file, others), bytes) = (input.pick(&PLACES), input.bytes());
    let text = String::from_utf8_lossy(bytes);
    if ["\"/", "</", "../"].iter().any(|start| text.contains(start)) {
        return Err("it might include a file outside the tree".into());
    }
    // Answers are looked for in the folders above, which must be ours too.
    let (scratch, root) = (Scratch::new(), Path::new("a/b/c"));
    for (path, contents) in TREE.iter() {
        if others.iter().chain([&folder]).any(|wanted| path.starts_with(wanted)) {
            scratch.file(root.join(path), contents);
        }
    }
    scratch.file(root.join(folder).join(file), bytes);
    let path = scratch.path(root.join(folder));
    let folder = Folder::open(&path)?;
    folder.other_processor().map_or(Ok(()), Err)?;
    assert!(folder.inputs().contains(&path.join("api.h")));
    folder.answers()?;
    folder.plan(&path, &scratch.path("headers"))?;
    Ok(())
}

fn folder_files() -> Vec<Vec<u8>> {
    let original = |((folder, file, _), index): (Place, u8)| {
        seed(&[index], project_file(&format!("tests/folders/{folder}/{file}")))
    };
    PLACES.into_iter().zip(0..).map(original).collect()
}

/// The rewriting of unaligned accesses must keep every label.
fn assembly(input: Input) -> Outcome {
    fn labels(assembly: &str) -> Vec<&str> {
        let lines = assembly.lines().map(str::trim_end);
        lines.filter(|line| line.ends_with(':') && !line.starts_with(['\t', '|'])).collect()
    }
    let text = input.text();
    let rewritten = split_unaligned_accesses(&text);
    assert_eq!(labels(&rewritten), labels(&text));
    let byte_moves = |assembly: &str| assembly.matches("move.b").count();
    if byte_moves(&rewritten) > byte_moves(&text) {
        Ok(())
    } else {
        Err("nothing was split".into())
    }
}

fn assemblies() -> Vec<Vec<u8>> {
    let whole = include_str!("../samples/unaligned.s");
    whole.split_inclusive("\t.size").filter(|part| part.contains("A8]")).map(Vec::from).collect()
}

fn diagnostics(input: Input) -> Outcome {
    let text = input.text();
    let found = check_offsets(&text).err().map(|error| error.to_string());
    found.or(missing_intrinsics(&text)).map(drop).ok_or("it shows no defect".into())
}

fn compiler_messages() -> Vec<Vec<u8>> {
    vec![
        b"  [./a.c:3:9] x = MEM[(long *)p + 65528B];\n".into(),
        b"a.c:1:10: fatal error: immintrin.h: No such file or directory\n".into(),
    ]
}
