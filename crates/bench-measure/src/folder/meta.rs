//! PQClean's `META.yml`, of which a few plain `key: value` lines matter.

use std::path::Path;

use bench_guest::catalogue::Drbg;
use bench_io::files;

use crate::error::{Error, FileProblem, Result};

/// What the file says of one implementation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Meta {
    pub(super) nistkat: Option<String>,
    pub(super) drbg: Drbg,
    /// The architectures that it is for, or none if it is portable.
    pub(super) platforms: Vec<String>,
}

impl Meta {
    /// The file lies in the scheme's folder, above the implementation's.
    pub(super) fn of(folder: &Path) -> Result<Option<Self>> {
        let mut places = folder.ancestors().take(2).map(|place| place.join("META.yml"));
        let Some(path) = places.find(|path| path.is_file()) else { return Ok(None) };
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let meta = Self::parse(&files::read_text(&path)?, &name);
        meta.map(Some).map_err(|problem| Error::file(&path, problem))
    }

    fn parse(text: &str, implementation: &str) -> Result<Self, FileProblem> {
        let (mut meta, mut is_ours) = (Self::default(), false);
        for line in text.lines() {
            let line = line.split(" #").next().unwrap_or_default();
            let Some((key, value)) = line.split_once(':') else { continue };
            let value = value.trim().trim_matches(['"', '\'']);
            match (&*key.trim_start_matches([' ', '\t', '-']).trim().to_lowercase(), value) {
                ("nistkat-sha256", _) => meta.nistkat = Some(checksum(value)?),
                ("nistkat-rng", _) => {
                    meta.drbg = match &*value.to_lowercase() {
                        "nist" => Drbg::Nist,
                        "hqc" => Drbg::Hqc,
                        _ => return Err(FileProblem::UnknownDrbg(value.to_owned())),
                    }
                }
                ("name", _) => is_ours = value == implementation,
                ("architecture", _) if is_ours => meta.platforms.push(value.to_owned()),
                _ => {}
            }
        }
        Ok(meta)
    }
}

/// Both PQClean's checksums and SUPERCOP's have 256 bits.
pub(super) fn checksum(text: &str) -> Result<String, FileProblem> {
    let bytes = hex::decode(text.trim()).ok().filter(|bytes| bytes.len() == 32);
    bytes.map(hex::encode).ok_or(FileProblem::NotAChecksum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_implementation_has_its_own_platforms() {
        let text = format!(
            "name: Toy\r\nnistkat-sha256: '{}' # the first\r\nnistkat-rng: hqc\r\n\
             implementations:\n  - name: clean\n    version: https://example.org\n  - name: avx2\n    \
             supported_platforms:\n      - architecture: x86_64\n",
            "AB".repeat(32)
        );
        let clean = Meta { nistkat: Some("ab".repeat(32)), drbg: Drbg::Hqc, platforms: vec![] };
        assert_eq!(Meta::parse(&text, "clean").unwrap(), clean);
        assert_eq!(Meta::parse(&text, "avx2").unwrap().platforms, ["x86_64"]);
        assert!(Meta::parse("nistkat-sha256: 12", "clean").is_err());
        assert!(Meta::parse("nistkat-rng: dice", "clean").is_err());
    }
}
