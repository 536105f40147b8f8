//! Other people's libraries: a manifest says what one computes, and which calls make it do so.

mod algorithm;
mod calls;
mod format;

use std::path::Path;
use std::sync::Arc;

use bench_guest::catalogue::Algorithm;
use palmos_hle::{Database, DatabaseError, Entries, FourCc};
use sha2::{Digest, Sha256};

use super::{Binding, Buffer, Code, Guest, Library, Linkage, Request};
use crate::oracle::{Inputs, Oracle};
use crate::{Error, Result, toml_file};
use format::Manifest;

/// The option that chooses among a library's algorithms.
pub(crate) const ALGORITHM_OPTION: &str = "algorithm";

const BUILT_IN: [&str; 4] = [
    include_str!("../../../data/manifests/AESLib.toml"),
    include_str!("../../../data/manifests/ARC4Lib.toml"),
    include_str!("../../../data/manifests/DESLib.toml"),
    include_str!("../../../data/manifests/MDLib.toml"),
];

/// A library with its manifest.
#[derive(Clone, Debug)]
struct Described {
    code: Code,
    linkage: Linkage,
    manifest: Arc<Manifest>,
}

/// The guest for the library's first algorithm. Without a manifest, one is chosen by its hash.
pub(super) fn load(path: &Path, bytes: &[u8], manifest_path: Option<&Path>) -> Result<Guest> {
    let database = Database::parse(bytes).map_err(|error| match error {
        DatabaseError::NotADatabase(_) => Error::file(
            path,
            "not a guest or a PRC library; `bench-runner build` makes a guest from C or assembly",
        ),
        _ => Error::file(path, error),
    })?;
    let linkage = linkage(&database).map_err(|problem| Error::file(path, problem))?;
    let sha256 = hex::encode(Sha256::digest(bytes));
    let manifest = match manifest_path {
        Some(path) => {
            Manifest::parse(&toml_file::read_text(path)?).map_err(|it| Error::file(path, it))
        }
        None => built_in().find(|it| it.sha256.as_ref() == Some(&sha256)).ok_or_else(|| {
            let problem = "no built-in manifest has this library's hash; say how to call it with \
                           --manifest FILE";
            Error::file(path, problem)
        }),
    }?;

    let blame = |problem| Error::file(manifest_path.unwrap_or(path), problem);
    if manifest.sha256.as_ref().is_some_and(|it| !it.eq_ignore_ascii_case(&sha256)) {
        return Err(blame(format!(
            "it is for another file: {} has sha256 {sha256}",
            path.display()
        )));
    }
    let code = Code { database, image: None, sha256 };
    let library = Described { code, linkage, manifest: Arc::new(manifest) };
    let guests = library.manifest.algorithms.iter().map(|name| library.guest(name));
    Ok(guests.collect::<Result<Vec<_>, _>>().map_err(blame)?.remove(0))
}

fn built_in() -> impl Iterator<Item = Manifest> {
    BUILT_IN.into_iter().map(|text| Manifest::parse(text).expect("built-in manifests are sound"))
}

fn linkage(database: &Database) -> Result<Linkage, &'static str> {
    let has = |kind, id| database.resource(kind, id).is_some_and(|code| !code.is_empty());
    match database.entries {
        Entries::Records(_) => Err("a record database, not a library or an application"),
        _ if has(FourCc::LIBRARY, 0) => Ok(Linkage::System),
        _ if has(FourCc::GLIB, 0) => Ok(Linkage::GLib),
        _ if has(FourCc::CODE, 1) => {
            Err("an application, not a library; `bench-runner exec` runs it")
        }
        _ => Err("not a library: it has no code in a resource 'libr' 0 or 'GLib' 0"),
    }
}

impl Described {
    /// Also checks every call, so that a mistake shows before the options that would reach it.
    fn guest(&self, name: &str) -> Result<Guest, String> {
        let algorithm =
            algorithm::describe(&self.manifest, name, &self.code.database, self.linkage)?;
        calls::check(&self.manifest, &algorithm, self.linkage)?;
        let oracle = Oracle::find(name).filter(|_| self.manifest.shape.is_none());
        Ok(Guest { algorithm: Arc::new(algorithm), oracle, library: Arc::new(self.clone()) })
    }
}

impl Library for Described {
    fn bind(&self, request: &Request) -> Result<Binding> {
        let Request { algorithm: Algorithm { name, .. }, inputs: Inputs { options, .. }, .. } =
            request;
        let (manifest, length) = (&self.manifest, request.message_bytes);
        if !length.is_multiple_of(manifest.length_multiple.get().into()) {
            return Err(Error::Usage(format!(
                "{name}: this library takes only multiples of {} bytes, not {length}",
                manifest.length_multiple
            )));
        }
        let defect = manifest.defects.iter().find(|defect| defect.when.holds(options));
        Ok(Binding {
            code: self.code.clone(),
            linkage: if options.word("link") == "bundled" {
                Linkage::Bundled
            } else {
                self.linkage
            },
            calls: calls::select(manifest, request, self.linkage).map_err(Error::Usage)?,
            buffers: manifest
                .buffers
                .values()
                .map(|size| Buffer::Zeroed(size.get().into()))
                .collect(),
            piece_bytes: manifest.piece_bytes.map(|bytes| bytes.get().into()),
            stack_bytes: manifest.stack_bytes.into(),
            defect: defect.map(|defect| defect.because.clone()),
        })
    }

    fn for_algorithm(&self, name: &str) -> Option<Guest> {
        self.manifest.algorithms.iter().find(|it| *it == name).and_then(|it| self.guest(it).ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_manifests_are_sound() {
        let database = Database::new("Any", FourCc::LIBRARY, FourCc::LIBRARY);
        let code = Code { database, image: None, sha256: String::new() };
        let mut names = Vec::new();
        for manifest in built_in().map(Arc::new) {
            let library = Described { code: code.clone(), linkage: Linkage::System, manifest };
            for name in &library.manifest.algorithms {
                let guest = library.guest(name).unwrap();
                assert!(guest.oracle.is_some() && !guest.algorithm.answers.is_empty(), "{name}");
                names.push(name.clone());
            }
        }
        assert_eq!(names.join(" "), "aes-128 aes-192 aes-256 arc4 des desx 3des md5 md2");
    }
}
