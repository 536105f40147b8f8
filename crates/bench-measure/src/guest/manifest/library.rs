//! A PRC library together with its manifest.

use std::path::Path;

use bench_guest::catalogue::Algorithm;
use bench_io::formats::toml_file;
use bench_oracle::Inputs;
use palmos_hle::{Database, DatabaseError, Entries, FourCc};
use sha2::{Digest, Sha256};

use super::format::Manifest;
use super::{algorithm, calls};
use crate::error::{Error, FileProblem, ManifestError, RequestError, Result};
use crate::guest::binding::{Binding, Buffer, Code, Linkage, Request};

const BUILT_IN: [&str; 7] = [
    include_str!("../../../data/manifests/AESLib.toml"),
    include_str!("../../../data/manifests/ARC4Lib.toml"),
    include_str!("../../../data/manifests/BNLib.toml"),
    include_str!("../../../data/manifests/DESLib.toml"),
    include_str!("../../../data/manifests/DESLib-SSLeay.toml"),
    include_str!("../../../data/manifests/MDLib.toml"),
    include_str!("../../../data/manifests/SysZLib.toml"),
];

/// A library with its manifest.
#[derive(Debug)]
pub(crate) struct ManifestLibrary {
    code: Code,
    linkage: Linkage,
    manifest: Manifest,
}

fn built_in() -> impl Iterator<Item = Manifest> {
    BUILT_IN.into_iter().map(|text| Manifest::parse(text).expect("built-in manifests are sound"))
}

fn linkage(database: &Database) -> Result<Linkage, FileProblem> {
    let has = |kind, id| database.resource(kind, id).is_some_and(|code| !code.is_empty());
    match database.entries {
        Entries::Records(_) => Err(FileProblem::RecordsAsLibrary),
        _ if has(FourCc::LIBRARY, 0) => Ok(Linkage::System),
        _ if has(FourCc::GLIB, 0) => Ok(Linkage::GLib),
        _ if has(FourCc::CODE, 1) => Err(FileProblem::ApplicationAsLibrary),
        _ => Err(FileProblem::NoLibraryCode),
    }
}

impl ManifestLibrary {
    /// The library in `bytes`, and its first algorithm. Without a manifest, its hash chooses one.
    pub(crate) fn load(
        path: &Path,
        bytes: &[u8],
        manifest_path: Option<&Path>,
    ) -> Result<(Self, Algorithm)> {
        let database = Database::parse(bytes).map_err(|error| match error {
            DatabaseError::NotADatabase(_) => Error::file(path, FileProblem::NotAGuest),
            _ => Error::file(path, error),
        })?;
        let linkage = linkage(&database).map_err(|problem| Error::file(path, problem))?;
        let sha256 = hex::encode(Sha256::digest(bytes));
        let in_manifest = |problem| Error::file(manifest_path.unwrap_or(path), problem);
        let manifest = match manifest_path {
            Some(file) => Manifest::parse(&toml_file::read_text(file)?).map_err(in_manifest)?,
            None => built_in()
                .find(|manifest| manifest.sha256.as_ref() == Some(&sha256))
                .ok_or_else(|| Error::file(path, FileProblem::NoManifest))?,
        };
        if manifest.sha256.as_ref().is_some_and(|stated| !stated.eq_ignore_ascii_case(&sha256)) {
            return Err(in_manifest(ManifestError::OtherLibrary { library: path.into(), sha256 }));
        }
        let library = Self { code: Code { database, image: None, sha256 }, linkage, manifest };
        let algorithms = library.manifest.algorithms.iter().map(|name| library.describe(name));
        let first = algorithms.collect::<Result<Vec<_>, _>>().map_err(in_manifest)?.remove(0);
        Ok((library, first))
    }

    /// The name that the library has on a device.
    pub(crate) fn database_name(&self) -> &str {
        &self.code.database.name
    }

    /// Whether its algorithms are the catalogue's, and so have the catalogue's oracles.
    pub(crate) fn follows_catalogue(&self) -> bool {
        self.manifest.shape.is_none()
    }

    pub(crate) fn find_algorithm(&self, name: &str) -> Option<Algorithm> {
        self.describe(self.manifest.algorithms.iter().find(|known| *known == name)?).ok()
    }

    /// Also checks every call, so that a mistake shows before the options that would reach it.
    fn describe(&self, name: &str) -> Result<Algorithm, ManifestError> {
        let algorithm =
            algorithm::describe(&self.manifest, name, &self.code.database, self.linkage)?;
        calls::check(&self.manifest, &algorithm, self.linkage)?;
        Ok(algorithm)
    }

    pub(crate) fn bind(&self, request: &Request) -> Result<Binding> {
        let Request { algorithm: Algorithm { name, .. }, inputs: Inputs { options, .. }, .. } =
            request;
        let (manifest, length) = (&self.manifest, request.message_bytes);
        let multiple = manifest.length_multiple.get();
        if !length.is_multiple_of(multiple.into()) {
            return Err(RequestError::PartialPiece { guest: name.clone(), multiple, length }.into());
        }
        let defect = manifest.defects.iter().find(|defect| defect.when.holds(options));
        Ok(Binding {
            code: self.code.clone(),
            linkage: if options.word("link") == "bundled" {
                Linkage::Bundled
            } else {
                self.linkage
            },
            calls: calls::select(manifest, request, self.linkage)
                .map_err(|problem| RequestError::Manifest(Box::new(problem)))?,
            buffers: manifest
                .buffers
                .values()
                .map(|size| Buffer::Zeroed(size.get().into()))
                .collect(),
            piece_bytes: manifest.piece_bytes(options).map(|bytes| bytes.get().into()),
            keeps_message: false,
            stack_bytes: manifest.stack_bytes.into(),
            defect: defect.map(|defect| defect.because.clone()),
        })
    }
}

#[cfg(test)]
mod tests {
    use bench_oracle::Oracle;

    use super::*;

    #[test]
    fn the_built_in_manifests_are_sound() {
        let database = Database::new("Any", FourCc::LIBRARY, FourCc::LIBRARY);
        let code = Code { database, image: None, sha256: String::new() };
        let mut names = Vec::new();
        for manifest in built_in() {
            let library =
                ManifestLibrary { code: code.clone(), linkage: Linkage::System, manifest };
            for name in &library.manifest.algorithms {
                let has_oracle = !library.follows_catalogue() || Oracle::find(name).is_some();
                assert!(
                    has_oracle && !library.describe(name).unwrap().answers.is_empty(),
                    "{name}"
                );
                names.push(name.clone());
            }
        }
        assert_eq!(
            names.join(" "),
            "aes-128 aes-192 aes-256 arc4 mod-mul mod-reduce mod-add mod-inverse des desx 3des des 3des \
             md5 md2 crc32"
        );
    }
}
