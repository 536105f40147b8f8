//! What a survey is asked to do.

use std::str::FromStr;
use std::time::Duration;

use bench_guest::catalogue::Interface;
use bench_measure::device::Platform;
use glob::{MatchOptions, Pattern};

use crate::error::ValueError;

/// How each folder is built and measured.
#[derive(Debug)]
pub struct Survey {
    /// Each folder is built once for each of these.
    pub flags: Vec<Flags>,
    /// The operations to time, or none for all.
    pub operations: Vec<String>,
    /// The command of a compiler other than Debian's GCC.
    pub compiler: Option<String>,
    /// How long the compiler may take for one file.
    pub build_timeout: Duration,
    /// The length of a message, in place of each interface's usual one.
    pub size: Option<u64>,
    pub samples: u32,
    pub seed: u64,
    pub platform: Platform,
}

impl Survey {
    /// Those of `all` that are to be timed.
    pub(crate) fn chosen(&self, all: &[&'static str]) -> Vec<&'static str> {
        let is_chosen = |name: &&str| self.operations.iter().any(|chosen| chosen == name);
        all.iter().copied().filter(|name| self.operations.is_empty() || is_chosen(name)).collect()
    }
}

/// The name of an operation of any interface, in its usual spelling.
pub fn operation(text: &str) -> Result<String, ValueError> {
    let mut known: Vec<_> = Interface::ALL.iter().flat_map(|it| it.operations()).copied().collect();
    known.sort_unstable();
    known.dedup();
    let name = text.trim().to_lowercase();
    if known.contains(&&*name) { Ok(name) } else { Err(ValueError::Operation(known)) }
}

/// One set of compiler flags, split as a shell would.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flags {
    pub(crate) text: String,
    pub(crate) words: Vec<String>,
}

impl FromStr for Flags {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let words = shlex::split(text).ok_or(ValueError::OpenQuote)?;
        match words.first().filter(|word| !word.starts_with('-')) {
            Some(word) => Err(ValueError::NotAFlag(word.clone())),
            None => Ok(Self { text: text.trim().to_owned(), words }),
        }
    }
}

/// A glob, which may match a whole name or any run of its parts.
#[derive(Clone, Debug)]
pub struct NamePattern(Pattern);

impl FromStr for NamePattern {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        Ok(Self(Pattern::new(text.trim().trim_start_matches("./").trim_matches('/'))?))
    }
}

impl NamePattern {
    fn matches(&self, name: &str) -> bool {
        let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
        let parts: Vec<_> = name.split('/').collect();
        let mut runs = (1..=parts.len()).flat_map(|length| parts.windows(length));
        runs.any(|run| self.0.matches_with(&run.join("/"), options))
    }
}

/// Which implementations to take, by name.
#[derive(Debug, Default)]
pub struct NameFilter {
    /// A name must match one of these, if there are any.
    pub include: Vec<NamePattern>,
    pub exclude: Vec<NamePattern>,
}

impl NameFilter {
    pub(crate) fn allows(&self, name: &str) -> bool {
        let matches = |patterns: &[NamePattern]| patterns.iter().any(|glob| glob.matches(name));
        (self.include.is_empty() || matches(&self.include)) && !matches(&self.exclude)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_whole_parts_of_a_name() {
        let matches = |glob: &str| {
            glob.parse::<NamePattern>().unwrap().matches("crypto_kem/ml-kem-512/clean")
        };
        for glob in ["clean", "ML-KEM-*", "*/clean", "ml-*/clean/", "*kem-5*", "**/clean"] {
            assert!(matches(glob), "{glob}");
        }
        assert!(!["ml-kem", "lean", "crypto_kem/clean"].into_iter().any(matches));
    }

    #[test]
    fn flags_are_split_as_by_a_shell() {
        assert_eq!(" -O2  '-DA=b c'".parse::<Flags>().unwrap().words, ["-O2", "-DA=b c"]);
        assert!("O2".parse::<Flags>().is_err() && "-D'".parse::<Flags>().is_err());
    }
}
