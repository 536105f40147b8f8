//! Recognises a folder, and the tree around it.

use std::path::{Component, Path, PathBuf};

use bench_guest::catalogue::{Interface, Kind};

use super::c_text::CText;
use super::meta::Meta;
use super::{headers, processor, sources};
use crate::error::{Error, FileProblem, Result};

/// How far below the folder of its interface an implementation may lie.
const DEEPEST: usize = 7;

/// A folder with an `api.h`. [`Source`](crate::compile::Source) builds it.
#[derive(Clone, Debug)]
pub struct Folder {
    /// Absolute, with its links not followed: SUPERCOP's lead into other primitives.
    pub(super) path: PathBuf,
    pub(super) interface: Interface,
    pub(super) api: CText,
    pub(super) place: Option<Place>,
    pub(super) meta: Option<Meta>,
}

/// Where a folder lies in a tree: `root/crypto_hash/sha256/ref`.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) root: PathBuf,
    /// `crypto_hash`
    pub(super) operation: String,
    /// `sha256`, and then `ref`.
    pub(super) below: Vec<String>,
}

impl Folder {
    /// Whether `path` is an implementation's folder.
    pub fn is_at(path: &Path) -> bool {
        path.join("api.h").is_file()
    }

    /// Nothing is compiled. It fails for an interface that cannot be measured.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_as(path, None)
    }

    /// `kind` chooses, if `api.h` describes both an AEAD and a hash.
    pub(crate) fn open_as(given: &Path, kind: Option<Kind>) -> Result<Self> {
        let unreadable = |error| Error::file(given, error);
        let real = given.canonicalize().map_err(unreadable)?;
        let mut path = std::path::absolute(given).map_err(unreadable)?;
        if path.components().any(|part| part == Component::ParentDir) {
            path = without_parents(&path).filter(|it| is_same(it, &real)).unwrap_or(real.clone());
        }
        if Place::of(&path).is_none() {
            path = real;
        }
        let (place, api) = (Place::of(&path), CText::read(&path.join("api.h")));
        let interface = interface(&path, &api, place.as_ref(), kind)
            .map_err(|problem| Error::file(given, problem))?;
        Ok(Self { meta: Meta::of(&path)?, path, interface, api, place })
    }

    pub fn interface(&self) -> Interface {
        self.interface
    }

    /// What [`Benchmark::operation`](crate::request::Benchmark::operation) takes.
    pub fn operations(&self) -> &'static [&'static str] {
        self.interface.operations()
    }

    /// Why its code is not for a 68000, if it is not: `its architectures file names only amd64`.
    pub fn other_processor(&self) -> Option<String> {
        let platforms = self.meta.as_ref().map_or(&[][..], |meta| &meta.platforms);
        processor::other(&self.path, platforms)
    }

    /// What PQClean puts before every name, or nothing.
    pub(super) fn prefix(&self) -> &str {
        let names = || self.api.macros().map(|(name, _)| name);
        let prefixes = |end| names().filter_map(move |name: &str| name.strip_suffix(end));
        let all = prefixes("CRYPTO_PUBLICKEYBYTES").chain(prefixes("CRYPTO_BYTES"));
        let all: Vec<_> = all.collect();
        all.first().filter(|_| !all.contains(&"")).copied().unwrap_or_default()
    }

    /// It and the folders above it that may hold its answers, up to its primitive's.
    pub(super) fn surroundings(&self) -> impl Iterator<Item = &Path> {
        self.path.ancestors().take(self.place.as_ref().map_or(2, |place| place.below.len()))
    }

    pub(super) fn checksum_file(&self) -> Option<PathBuf> {
        self.surroundings().map(|folder| folder.join("checksumsmall")).find(|file| file.is_file())
    }

    /// Whether it expects SUPERCOP's own build, and not only its layout.
    pub(crate) fn is_in_supercop(&self) -> bool {
        let has_harness = |place: &Place| place.root.join(&place.operation).join("try.c").is_file();
        self.checksum_file().is_some() || self.place.as_ref().is_some_and(has_harness)
    }
}

impl Place {
    fn of(folder: &Path) -> Option<Self> {
        let (top, operation) = folder.ancestors().skip(1).take(DEEPEST).find_map(|above| {
            let name = above.file_name()?.to_str()?;
            headers::is_operation(name).then_some((above, name.to_owned()))
        })?;
        let below = folder.strip_prefix(top).ok()?.iter().map(|name| name.display().to_string());
        Some(Self { root: top.parent()?.to_owned(), operation, below: below.collect() })
    }
}

fn without_parents(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |so_far, part| match part {
        Component::ParentDir => so_far.parent().map(Path::to_owned),
        _ => Some(so_far.join(part)),
    })
}

fn is_same(path: &Path, real: &Path) -> bool {
    path.canonicalize().is_ok_and(|found| found == real)
}

/// The folder above decides where it can, and otherwise the lengths that the headers define.
fn interface(
    folder: &Path,
    api: &CText,
    place: Option<&Place>,
    kind: Option<Kind>,
) -> Result<Interface, FileProblem> {
    let texts = |is_wanted: fn(&Path) -> bool| {
        let names = sources::files_in(folder).into_iter().filter(move |name| is_wanted(name));
        names.map(|name| CText::read(&folder.join(name)))
    };
    let mut described = described_by(std::slice::from_ref(api));
    if described.is_empty() {
        described = described_by(&texts(sources::is_header).collect::<Vec<_>>());
    }
    let above = place.map(|place| &place.operation);
    let named = Interface::ALL.into_iter().find(|it| Some(&it.to_string()) == above);
    if let (Some(operation), None) = (above, named) {
        return Err(FileProblem::OtherInterface(operation.clone()));
    }
    let wanted = described.iter().copied().find(|interface| Some(interface.kind()) == kind);
    let named = named.filter(|it| described.is_empty() || described.contains(it));
    let named = named.filter(|it| wanted.is_none_or(|wanted| wanted.kind() == it.kind()));
    match named.or(wanted).or(described.first().copied()) {
        Some(Interface::Auth)
            if named.is_none()
                && texts(sources::is_source).any(|text| text.defines("crypto_onetimeauth")) =>
        {
            Ok(Interface::Onetimeauth)
        }
        found => found.ok_or(FileProblem::NoInterface),
    }
}

/// The interfaces whose lengths these headers define, the likeliest first.
fn described_by(headers: &[CText]) -> Vec<Interface> {
    let names: Vec<_> = headers.iter().flat_map(CText::macros).map(|(name, _)| name).collect();
    let has = |length: &str| names.iter().any(|name| name.ends_with(&format!("CRYPTO_{length}")));
    let needs: [(_, &[_]); 8] = [
        (Interface::Kem, &["PUBLICKEYBYTES", "CIPHERTEXTBYTES"]),
        (Interface::Sign, &["PUBLICKEYBYTES", "BYTES"]),
        (Interface::Scalarmult, &["SCALARBYTES"]),
        (Interface::Aead, &["ABYTES"]),
        (Interface::Stream, &["NONCEBYTES"]),
        (Interface::Auth, &["KEYBYTES", "BYTES"]),
        (Interface::Onetimeauth, &["KEYBYTES", "BYTES"]),
        (Interface::Hash, &["BYTES"]),
    ];
    let is_authenticator =
        |interface| matches!(interface, Interface::Auth | Interface::Onetimeauth);
    // The key of an AEAD that is also a hash is not the hash's.
    let fitting = needs.into_iter().filter(|&(interface, lengths)| {
        lengths.iter().all(|length| has(length)) && !(is_authenticator(interface) && has("ABYTES"))
    });
    fitting.map(|(interface, _)| interface).collect()
}
