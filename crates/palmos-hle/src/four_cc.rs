//! Four-character codes.

use std::fmt;
use std::str::FromStr;

/// The type or creator of a database, or the type of a resource. Any four bytes will do.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FourCc(pub [u8; 4]);

impl FourCc {
    /// The type of an application.
    pub const APPLICATION: Self = Self(*b"appl");
    /// The type of a system library, and of its code resource.
    pub const LIBRARY: Self = Self(*b"libr");
    /// The type of a prc-tools shared library, and of its code resource.
    pub const GLIB: Self = Self(*b"GLib");
    /// The type of an application's code resources.
    pub const CODE: Self = Self(*b"code");
}

impl From<u32> for FourCc {
    fn from(value: u32) -> Self {
        Self(value.to_be_bytes())
    }
}

impl From<FourCc> for u32 {
    fn from(code: FourCc) -> Self {
        Self::from_be_bytes(code.0)
    }
}

impl fmt::Display for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.escape_ascii().to_string())
    }
}

impl fmt::Debug for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{self}'")
    }
}

/// Text that is no [`FourCc`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no type or creator: those have exactly four characters, such as \"libr\"")]
pub struct BadFourCc(String);

impl FromStr for FourCc {
    type Err = BadFourCc;

    fn from_str(text: &str) -> Result<Self, BadFourCc> {
        let bytes = crate::charset::encode(text).and_then(|bytes| bytes.try_into().ok());
        bytes.map(Self).ok_or_else(|| BadFourCc(text.to_owned()))
    }
}
