//! The other primitives of a SUPERCOP tree that a folder calls.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::c_text::{Include, outside_includes};
use super::{headers, processor, sources};

/// How far below its primitive's folder an implementation is looked for.
const DEEPEST: usize = 4;
/// Libraries that SUPERCOP links, and a Palm does not have.
const LIBRARIES: [&str; 6] = ["openssl/", "cryptopp/", "libkeccak", "gmp", "NTL/", "s2n-bignum"];

/// A primitive, as its header names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Primitive {
    /// `crypto_hash`
    pub(super) operation: String,
    /// `sha512`
    pub(super) name: String,
}

impl Primitive {
    fn of_header(header: &str) -> Option<Self> {
        let stem = header.strip_suffix(".h")?;
        let stem = stem.strip_suffix("_publicinputs").unwrap_or(stem);
        let (operation, name) = stem.strip_prefix("crypto_")?.split_once('_')?;
        let operation = format!("crypto_{operation}");
        (headers::is_operation(&operation) && headers::identifier(name) == name)
            .then(|| Self { operation, name: name.to_owned() })
    }

    /// What all its names start with.
    pub(super) fn space(&self) -> String {
        format!("{}_{}", self.operation, self.name)
    }

    /// The length that a `crypto_verify` compares, which needs no tree.
    pub(super) fn compared_bytes(&self) -> Option<u32> {
        self.name.parse().ok().filter(|_| self.operation == "crypto_verify")
    }
}

/// The implementation of each primitive that is called at any remove, if the tree has one.
pub(super) type Subroutines = BTreeMap<Primitive, Option<PathBuf>>;

/// `own` is the primitive that `folder` implements.
pub(super) fn find(folder: &Path, root: Option<&Path>, own: Option<&Primitive>) -> Subroutines {
    let mut search = Search { root, own, found: Subroutines::new() };
    for (primitive, _) in called_in(&includes_of(folder)) {
        search.resolve(primitive);
    }
    search.found
}

struct Search<'a> {
    root: Option<&'a Path>,
    own: Option<&'a Primitive>,
    found: Subroutines,
}

impl Search<'_> {
    /// Whether the primitive can be had.
    fn resolve(&mut self, primitive: Primitive) -> bool {
        if Some(&primitive) == self.own {
            return false;
        }
        if !self.found.contains_key(&primitive) {
            // While it is being looked for it is missing, which ends any circle.
            self.found.insert(primitive.clone(), None);
            let chosen = self.candidates(&primitive).into_iter().find(|it| self.can_use(it));
            self.found.insert(primitive.clone(), chosen);
        }
        self.found[&primitive].is_some() || primitive.compared_bytes().is_some()
    }

    /// `ref` comes first, then what calls itself portable, then the rest by name.
    fn candidates(&self, primitive: &Primitive) -> Vec<PathBuf> {
        let Some(root) = self.root else { return Vec::new() };
        let mut all = Vec::new();
        implementations(&root.join(&primitive.operation).join(&primitive.name), DEEPEST, &mut all);
        all.sort_by_key(|folder| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            (name != "ref", !name.starts_with("portable"), folder.clone())
        });
        all
    }

    fn can_use(&mut self, folder: &Path) -> bool {
        let inputs = sources::inputs_in(folder);
        let is_c = |name: &PathBuf| name.extension().is_some_and(|extension| extension == "c");
        if inputs.is_empty() || !inputs.iter().all(is_c) || processor::other(folder, &[]).is_some()
        {
            return false;
        }
        let includes = includes_of(folder);
        let is_library = |name: &str| LIBRARIES.iter().any(|library| name.starts_with(library));
        if includes.iter().any(|include| !include.is_conditional && is_library(&include.name)) {
            return false;
        }
        let before = self.found.clone();
        let has_all = called_in(&includes).all(|(it, is_optional)| self.resolve(it) || is_optional);
        if !has_all {
            self.found = before;
        }
        has_all
    }
}

/// A header may be included through a macro, so all are looked into.
fn includes_of(folder: &Path) -> Vec<Include> {
    let mut headers = sources::files_in(folder);
    headers.retain(|name| sources::is_header(name));
    let maybe = outside_includes(folder, &headers).into_iter();
    let maybe = maybe.map(|include| Include { is_conditional: true, ..include });
    outside_includes(folder, &sources::inputs_in(folder)).into_iter().chain(maybe).collect()
}

fn called_in(includes: &[Include]) -> impl Iterator<Item = (Primitive, bool)> {
    includes.iter().filter_map(|it| Some((Primitive::of_header(&it.name)?, it.is_conditional)))
}

fn implementations(folder: &Path, depth: usize, all: &mut Vec<PathBuf>) {
    if folder.join("api.h").is_file() {
        all.push(folder.to_owned());
    } else if depth > 0 {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            implementations(&entry.path(), depth - 1, all);
        }
    }
}
