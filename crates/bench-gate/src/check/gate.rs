//! A gate's entries, and the choice among them by name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bench_io::files::FileError;
use bench_io::formats::toml_file;
use bench_io::text::{suggestion, warn};
use bench_measure::error::Error as MeasureError;

use super::case::Case;
use super::gate_file::{self, Entry};
use crate::baseline::normalised;
use crate::error::{EntryError, Error, GateFileError, Result};
use crate::metrics::Limits;

/// Their baseline fits the limit of a TOML file.
pub(super) const CASE_LIMIT: usize = 3000;

/// What a gate file lists. Nothing is built until it is selected.
#[derive(Debug)]
pub struct Gate {
    path: Option<PathBuf>,
    limits: Limits,
    entries: Vec<Entry>,
    /// Whether the entries are the built-in guests, because no file lists any.
    is_built_in: bool,
    warnings: Vec<String>,
}

/// The cases that were asked for.
#[derive(Debug)]
pub struct Selection {
    pub cases: Vec<Case>,
    pub(super) unbuilt: Vec<Unbuilt>,
    /// The labels of all entries, if only some were asked for.
    pub(super) part_of: Option<Vec<String>>,
    pub(super) gate: Option<PathBuf>,
    pub(super) is_built_in: bool,
}

/// An entry whose code could not be compiled or loaded.
#[derive(Clone, Debug)]
pub(super) struct Unbuilt {
    pub(super) label: String,
    pub(super) error: Arc<EntryError>,
}

/// Whether `name` is `label`, or goes on from it with further words.
pub(super) fn starts_with_label(name: &str, label: &str) -> bool {
    let rest = normalised(name).strip_prefix(&normalised(label)).map(str::to_owned);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

impl Gate {
    /// The file that is taken if none is named.
    pub const DEFAULT_FILE: &str = "bench-gate.toml";

    /// Reads a gate file. Without one, the gate has every variant of every built-in guest.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let text = path.map(toml_file::read_text).transpose()?;
        let parsed = text.as_deref().map(gate_file::parse).transpose();
        let (limits, entries) =
            parsed.map_err(|problem| mistake(path, problem))?.unwrap_or_default();
        let warnings = text.as_deref().map(gate_file::warnings).unwrap_or_default();
        let is_built_in = entries.is_empty();
        let entries = if is_built_in { Entry::built_in() } else { entries };
        Ok(Self { path: path.map(Path::to_owned), limits, entries, is_built_in, warnings })
    }

    /// As [`read`](Self::read), for a gate that is to be run. It warns of what has no effect, and
    /// keeps every output from replacing a file that it names.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let gate = Self::read(path)?;
        if let Some(path) = path {
            gate.warnings.iter().for_each(|words| warn(&format!("{}: {words}", path.display())));
            gate.entries.iter().for_each(|entry| entry.note_inputs(gate.folder()));
        }
        Ok(gate)
    }

    /// Whether the file itself lists an entry of this name.
    pub fn lists(&self, name: &str) -> bool {
        let is_named = |entry: &Entry| entry.is_called(name, self.folder());
        !self.is_built_in && self.entries.iter().any(is_named)
    }

    /// The `vary` of the entry that `name` starts with.
    pub fn secret_of(&self, name: &str) -> Option<&str> {
        let mut named =
            self.entries.iter().filter(|it| it.words_after_name(name, self.folder()).is_some());
        named.find_map(|entry| Some(&*entry.vary.as_ref()?.0))
    }

    /// Every case.
    pub fn whole(&self) -> Result<Selection> {
        let mut selection = self.nothing();
        for entry in &self.entries {
            self.add(entry, &mut selection)?;
        }
        Ok(selection)
    }

    /// The cases with these names. A name is an entry's, and may go on with any words from the
    /// names of its results, such as a device or a size.
    pub fn named(&self, names: &[String]) -> Result<Selection> {
        let folder = self.folder();
        let labels: Vec<_> = self.entries.iter().map(|entry| entry.label(folder)).collect();
        let mut selection = self.nothing();
        let mut candidates = Vec::new();
        for entry in &self.entries {
            let qualifiers = names.iter().map(|name| entry.words_after_name(name, folder));
            let qualifiers: Vec<_> = qualifiers.collect();
            if qualifiers.iter().any(Option::is_some) {
                let mut own = self.nothing();
                self.add(entry, &mut own)?;
                candidates.push((qualifiers, own));
            }
        }

        let mut is_wanted: Vec<_> =
            candidates.iter().map(|(_, own)| vec![false; own.cases.len()]).collect();
        for (number, name) in names.iter().enumerate() {
            let (mut fitting, mut exact, mut is_unbuilt) = (Vec::new(), Vec::new(), false);
            for (index, (qualifiers, own)) in candidates.iter().enumerate() {
                let Some(words) = &qualifiers[number] else { continue };
                is_unbuilt |= !own.unbuilt.is_empty();
                for (position, case) in own.cases.iter().enumerate() {
                    let full = normalised(&case.name()?);
                    if full == normalised(name) {
                        exact.push((index, position));
                    } else if words.iter().all(|word| full.split(' ').any(|own| own == word)) {
                        fitting.push((index, position));
                    }
                }
            }
            let found = if exact.is_empty() { fitting } else { exact };
            if found.is_empty() && !is_unbuilt {
                return Err(self.unknown(name, &labels, &candidates));
            }
            found.into_iter().for_each(|(index, position)| is_wanted[index][position] = true);
        }
        for ((_, own), is_wanted) in candidates.into_iter().zip(is_wanted) {
            let cases = own.cases.into_iter().zip(is_wanted);
            selection.cases.extend(cases.filter_map(|(case, is_wanted)| is_wanted.then_some(case)));
            selection.unbuilt.extend(own.unbuilt);
        }
        Ok(Selection { part_of: Some(labels), ..selection })
    }

    fn unknown<T>(&self, name: &str, labels: &[String], near: &[(T, Selection)]) -> Error {
        const LISTED: usize = 12;
        let cases = near.iter().flat_map(|(_, own)| &own.cases).filter_map(|case| case.name().ok());
        let mut known: Vec<_> = cases.filter(|case| shares_first_word(case, name)).collect();
        if known.is_empty() {
            known = labels.to_vec();
            known.dedup();
        }
        let hint = suggestion(name, known.iter().map(String::as_str));
        if known.len() > LISTED {
            known.splice(LISTED.., ["...".to_owned()]);
        }
        let gate = self.path.as_ref().map_or("the gate".into(), |path| path.display().to_string());
        Error::UnknownEntry { gate, name: name.to_owned(), hint, known }
    }

    fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    fn nothing(&self) -> Selection {
        let (cases, unbuilt, part_of) = Default::default();
        Selection {
            cases,
            unbuilt,
            part_of,
            gate: self.path.clone(),
            is_built_in: self.is_built_in,
        }
    }

    /// Code that does not compile or load is a result. Any other mistake is the gate's.
    fn add(&self, entry: &Entry, selection: &mut Selection) -> Result<()> {
        let room = CASE_LIMIT.saturating_sub(selection.cases.len());
        let error = match entry.cases(self.folder(), self.limits, room) {
            Ok(cases) => {
                selection.cases.extend(cases);
                return Ok(());
            }
            Err(GateFileError::Entry(error)) => error,
            Err(GateFileError::Measure(cause)) if !matches!(cause, MeasureError::Request(_)) => {
                cause.into()
            }
            Err(problem) => return Err(mistake(self.path.as_deref(), problem)),
        };
        selection.unbuilt.push(Unbuilt { label: entry.label(self.folder()), error: error.into() });
        Ok(())
    }
}

impl Selection {
    /// The cases, if all of them were built.
    pub fn into_cases(self) -> Result<Vec<Case>> {
        match self.unbuilt.into_iter().next() {
            Some(Unbuilt { error, .. }) => Err(Error::Unbuilt(error)),
            None => Ok(self.cases),
        }
    }
}

fn shares_first_word(one: &str, other: &str) -> bool {
    normalised(one).split(' ').next() == normalised(other).split(' ').next()
}

fn mistake(path: Option<&Path>, problem: GateFileError) -> Error {
    let path = path.unwrap_or(Path::new(Gate::DEFAULT_FILE));
    Error::GateFile(Box::new(FileError::new(path, problem)))
}
