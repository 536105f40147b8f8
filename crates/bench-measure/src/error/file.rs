//! Files that are not what they should be.

use std::io;

use bench_guest::image::ImageError;
use bench_io::files::AccessError;
use bench_oracle::VectorFileError;
use palmos_hle::{DatabaseError, FourCc, RomError};

use super::manifest::ManifestError;
use super::run::{GuestImageError, StartError};

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
pub enum FileProblem {
    #[error(transparent)]
    Access(#[from] AccessError),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    GuestImage(#[from] GuestImageError),
    #[error(transparent)]
    Database(#[from] DatabaseError),
    #[error(transparent)]
    Rom(#[from] RomError),
    /// The ROM does not boot, or the program does not load.
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error(transparent)]
    Vectors(#[from] VectorFileError),

    #[error("not a guest or a PRC library; `bench-runner build` makes a guest from C or assembly")]
    NotAGuest,
    #[error(
        "no built-in manifest has this library's hash; say how to call it with --manifest FILE"
    )]
    NoManifest,
    #[error("a record database, not a library or an application")]
    RecordsAsLibrary,
    #[error("an application, not a library; `bench-runner exec` runs it")]
    ApplicationAsLibrary,
    #[error("not a library: it has no code in a resource 'libr' 0 or 'GLib' 0")]
    NoLibraryCode,

    #[error("a guest library, not a program; `bench-runner run` measures it")]
    GuestAsProgram,
    #[error("a record database, not an application; give it to one with --install")]
    RecordsAsProgram,
    #[error(
        "a database of type '{0}' without code 1, not an application; `bench-runner run` measures \
         a library"
    )]
    NoApplicationCode(FourCc),

    #[error(
        "not C (.c), C++ (.cpp, .cc, .cxx), assembly (.S, .s), an object (.o) or an archive (.a)"
    )]
    NotSource,
    #[error("no .c, .cpp or .S file here; name the folder with api.h in it")]
    NoSources,
    #[error(
        "its api.h does not have the lengths of a cipher, a hash, an authenticator, a KEM, a signature scheme or a scalar multiplication"
    )]
    NoInterface,
    #[error("it implements {0}, which cannot be measured")]
    OtherInterface(String),
    #[error("this code is for another processor: {0}")]
    OtherProcessor(String),
    #[error("its api.h gives a length that is negative, or too large for any memory of ours")]
    BadLengths,
    #[error("a checksum must have 64 hexadecimal digits")]
    NotAChecksum,
    #[error("its nistkat-rng is '{0}', and only nist and hqc are known")]
    UnknownDrbg(String),
}

impl From<io::Error> for FileProblem {
    fn from(error: io::Error) -> Self {
        Self::Access(error.into())
    }
}
