//! A run, as the command line that repeats it.
//!
//! It is read by the same parser as `bench-runner run`, so what a report shows is what ran.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;

use clap::Parser;

use super::originals::Originals;
use super::unit::Phase;
use crate::cli::arguments::BenchmarkArgs;
use crate::guest::ALGORITHM_OPTION;
use crate::{Benchmark, Error, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Command {
    /// The benchmark's, or the file's.
    pub(crate) name: String,
    flags: BTreeMap<String, String>,
    options: BTreeMap<String, String>,
    /// To count this phase's cycles by instruction, in place of a timing.
    pub(crate) profile: Option<Phase>,
}

impl Command {
    /// This with more arguments: a name, and flags with a value each. The last of a kind wins.
    pub(crate) fn with(&self, arguments: &str) -> Self {
        let mut command = self.clone();
        let mut words = arguments.split_whitespace();
        while let Some(word) = words.next() {
            if !word.starts_with("--") {
                word.clone_into(&mut command.name);
                continue;
            }
            let value = words.next().unwrap_or_default();
            match value.split_once('=').filter(|_| word == "--set") {
                Some((option, value)) => command.options.insert(option.into(), value.into()),
                None => command.flags.insert(word.into(), value.into()),
            };
        }
        command
    }

    pub(crate) fn with_option(&self, option: &str, value: &str) -> Self {
        let mut command = self.clone();
        command.options.insert(option.into(), value.into());
        command
    }

    /// The same work, done by the library in `file`.
    pub(crate) fn in_library(&self, file: &str) -> Self {
        Self { name: file.into(), ..self.with_option(ALGORITHM_OPTION, &self.name) }
    }

    pub(crate) fn option(&self, option: &str) -> Option<&str> {
        self.options.get(option).map(String::as_str)
    }

    fn arguments(&self) -> Vec<String> {
        let flags = self.flags.iter().map(|(flag, value)| [flag.clone(), value.clone()]);
        let options =
            self.options.iter().map(|(name, it)| ["--set".into(), format!("{name}={it}")]);
        flags.chain(options).flatten().collect()
    }

    pub(crate) fn benchmark(&self, originals: &Originals) -> Result<Benchmark> {
        #[derive(Parser)]
        #[command(no_binary_name = true)]
        struct Line {
            #[command(flatten)]
            arguments: BenchmarkArgs,
        }
        let subject = originals.path(&self.name).unwrap_or(self.name.as_ref()).into();
        let arguments = self.arguments().into_iter().map(OsString::from);
        let line = Line::try_parse_from([subject].into_iter().chain(arguments));
        line.map_err(|error| Error::failed(format!("{self}: {error}")))?.arguments.single("a cell")
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.profile.is_some() { "profile" } else { "run" };
        let profile = self.profile.map(|phase| match phase {
            Phase::Setup => "--by type --phase setup",
            Phase::Bulk => "--by type --phase bulk",
            Phase::Whole => "--by type",
        });
        write!(f, "bench-runner {verb} {}", self.name)?;
        let arguments = self.arguments();
        arguments.iter().map(String::as_str).chain(profile).try_for_each(|it| write!(f, " {it}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_arguments_win_and_their_order_is_forgotten() {
        let base = Command::default().with("--calls 32 --set rounds=8 rc5 --set key-bytes=5");
        let command = base.with("--set rounds=12 --calls 2");
        assert_eq!(
            command.to_string(),
            "bench-runner run rc5 --calls 2 --set key-bytes=5 --set rounds=12"
        );
        assert_eq!(command.benchmark(&Originals::default()).unwrap().calls, 2);
    }
}
