//! The kinds of file that a guest is built from.

use std::path::Path;

/// What a file holds, as GCC tells from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// `.c`
    C,
    /// `.cc`, `.cpp`, `.cxx`, `.c++` or `.C`
    Cxx,
    /// `.S` or `.s`
    Assembly,
    /// An object or an archive: `.o` or `.a`
    Compiled,
}

impl Language {
    /// `None` for a file that the builder does not take.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" => Some(Self::C),
            "cc" | "cpp" | "cxx" | "c++" | "C" | "CPP" => Some(Self::Cxx),
            "S" | "s" => Some(Self::Assembly),
            "o" | "a" => Some(Self::Compiled),
            _ => None,
        }
    }
}
