//! TOML files that people write: gates, baselines and manifests.

use std::fmt;
use std::path::Path;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use toml::de::{DeArray, DeTable, DeValue, ValueDeserializer};
use toml::{Spanned, Value};

use crate::files::{FileError, read_text_within};

/// Room for a baseline of several thousand benchmarks. Dense TOML takes 250 times its size to parse.
pub const LIMIT: usize = 2 << 20;

/// Why a text is not the TOML that was expected.
#[derive(Debug, thiserror::Error)]
pub enum TomlError {
    #[error("larger than the limit of {} MB for TOML", LIMIT >> 20)]
    TooLarge,
    /// The parser's own message quotes the line.
    #[error("{}", .0.to_string().trim_end())]
    Syntax(toml::de::Error),
    /// The parser's message would point at something that looks right.
    #[error("{what}, as a web page or a word processor writes it, at {position}; type a plain one")]
    LookAlike { what: &'static str, position: Position },
    #[error("the key `{key}` is given twice, at {position}")]
    DuplicateKey { key: String, position: Position },
    #[error(
        "this bench-runner reads version {expected} of the format, not {found}; a later version \
         needs a later bench-runner"
    )]
    OtherVersion { expected: u32, found: Value },
    #[error(
        "the version must be a whole number without quotes, not {found}; write version = {expected}, at {position}"
    )]
    NotAVersion { expected: u32, found: Value, position: Position },
    /// A key is unknown or missing, or a value has the wrong type.
    #[error("{}, at {position}", cause.to_string().trim_end().replace("\nin ", ", in "))]
    Content { cause: Box<toml::de::Error>, position: Position },
}

/// A place in a text. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    fn of_byte(offset: usize, text: &str) -> Self {
        let lines = text[..text.floor_char_boundary(offset)].split('\n');
        let column = lines.clone().next_back().unwrap_or_default().chars().count() + 1;
        Self { line: lines.count(), column }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Reads a file that is small enough to [`parse`].
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_text_within(path, LIMIT as u64)
}

/// Keys are read in lower case and with `_` for `-`. Keys and strings lose their stray spaces.
pub fn parse<T: DeserializeOwned>(text: &str, version: u32) -> Result<T, TomlError> {
    T::deserialize(document(text, version)?).map_err(|cause| content_error(cause, text))
}

/// The key and the place of each list that holds nothing, in the order of the text.
pub fn empty_lists(text: &str) -> Vec<(String, Position)> {
    fn search(key: &str, value: &Spanned<DeValue<'_>>, found: &mut Vec<(usize, String)>) {
        match value.get_ref() {
            DeValue::Array(items) if items.is_empty() => {
                found.push((value.span().start, key.to_owned()));
            }
            DeValue::Array(items) => items.iter().for_each(|item| search(key, item, found)),
            DeValue::Table(table) => {
                table.iter().for_each(|(key, value)| search(key.get_ref(), value, found));
            }
            _ => {}
        }
    }
    /// Each place takes a pass over the text.
    const MOST: usize = 100;
    let (Ok(root), mut found) = (DeTable::parse(text), Vec::new()) else { return Vec::new() };
    root.get_ref().iter().for_each(|(key, value)| search(key.get_ref(), value, &mut found));
    found.sort();
    let placed =
        |(start, key): (usize, String)| (key.to_lowercase(), Position::of_byte(start, text));
    found.into_iter().take(MOST).map(placed).collect()
}

/// Any `version` is checked first, since a later one may have keys that this one lacks.
fn document(text: &str, version: u32) -> Result<toml::Deserializer<'_>, TomlError> {
    if text.len() > LIMIT {
        return Err(TomlError::TooLarge);
    }
    let mut root = DeTable::parse(text).map_err(|cause| syntax_error(cause, text))?;
    normalise_table(root.get_mut(), text)?;
    if let Some(found) = root.get_ref().get("version") {
        let position = Position::of_byte(found.span().start, text);
        let found = Value::deserialize(ValueDeserializer::from(found.clone()));
        let found = found.map_err(|cause| content_error(cause, text))?;
        match found.as_integer() {
            Some(number) if number == i64::from(version) => {}
            Some(_) => return Err(TomlError::OtherVersion { expected: version, found }),
            None => return Err(TomlError::NotAVersion { expected: version, found, position }),
        }
    }
    Ok(root.into())
}

fn syntax_error(cause: toml::de::Error, text: &str) -> TomlError {
    let fault = text.floor_char_boundary(cause.span().unwrap_or_default().start);
    let start = text[..fault].rfind('\n').map_or(0, |end| end + 1);
    // Within a comment or a string, they are allowed.
    let code = text[start..].split(['\n', '#', '"', '\'']).next().unwrap_or_default();
    let look_alike = code.char_indices().find_map(|(offset, character)| {
        let what = match character {
            '“' | '”' | '‘' | '’' => "a curly quotation mark",
            _ if character.is_whitespace() && !character.is_ascii() => "a no-break or wide space",
            _ => return None,
        };
        Some(TomlError::LookAlike { what, position: Position::of_byte(start + offset, text) })
    });
    look_alike.unwrap_or(TomlError::Syntax(cause))
}

fn content_error(cause: toml::de::Error, text: &str) -> TomlError {
    let position = Position::of_byte(cause.span().unwrap_or_default().start, text);
    TomlError::Content { cause: Box::new(cause), position }
}

/// Works on the parser's own tree, so that every key and value keeps its place in `text`.
fn normalise_table(table: &mut DeTable<'_>, text: &str) -> Result<(), TomlError> {
    let mut entries = Vec::from_iter(std::mem::take(table));
    // Of two keys that clash, the later is the one to blame.
    entries.sort_by_key(|(key, _)| key.span().start);
    for (typed, mut value) in entries {
        normalise_value(value.get_mut(), text)?;
        let key = typed.get_ref().trim().to_lowercase().replace('-', "_");
        match (table.get_mut(key.as_str()).map(Spanned::get_mut), value.get_ref()) {
            (None, _) => drop(table.insert(Spanned::new(typed.span(), key.into()), value)),
            // `[[benchmark]]` in one place and `[[Benchmark]]` in another.
            (Some(DeValue::Array(all)), DeValue::Array(more)) if holds_tables(more) => {
                more.iter().for_each(|item| all.push(item.clone()));
            }
            _ => {
                let position = Position::of_byte(typed.span().start, text);
                return Err(TomlError::DuplicateKey { key, position });
            }
        }
    }
    Ok(())
}

fn normalise_value(value: &mut DeValue<'_>, text: &str) -> Result<(), TomlError> {
    match value {
        DeValue::Table(table) => normalise_table(table, text),
        DeValue::Array(items) => {
            items.iter_mut().try_for_each(|item| normalise_value(item.get_mut(), text))
        }
        DeValue::String(string) => {
            *string = string.trim().to_owned().into();
            Ok(())
        }
        _ => Ok(()),
    }
}

fn holds_tables(array: &DeArray<'_>) -> bool {
    array.iter().all(|item| item.get_ref().is_table())
}

/// A string or a number, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scalar(pub String);

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match Value::deserialize(from)? {
            Value::String(text) => Ok(Self(text)),
            Value::Integer(number) => Ok(Self(number.to_string())),
            other => {
                Err(D::Error::custom(format!("expected a string or a whole number, not {other}")))
            }
        }
    }
}

/// One [`Scalar`], or a list of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scalars(pub Vec<String>);

impl<'de> Deserialize<'de> for Scalars {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let items = match Value::deserialize(from)? {
            Value::Array(items) => items,
            one => vec![one],
        };
        let texts = items.into_iter().map(|item| Scalar::deserialize(item).map(|text| text.0));
        texts.collect::<Result<_, _>>().map(Self).map_err(|error| D::Error::custom(error.message()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Gate {
        benchmark: Vec<Entry>,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Entry {
        name: String,
        key_bytes: u16,
    }

    const GATE: &str = "[[benchmark]]\nname = ' é '\nkey-bytes = 5\n\n\
                        [[Benchmark]]\n  NAME = 'des'\n  Key_Bytes = 8\n";

    /// The outcome for `text` in a file: as it is, with CRLF, and with a byte-order mark too.
    fn read_each_way(text: &str) -> [Result<Gate, TomlError>; 3] {
        let windows = text.replace('\n', "\r\n");
        [text.to_owned(), windows.clone(), format!("\u{FEFF}{windows}")].map(|contents| {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, contents).unwrap();
            parse(&read_text(file.path()).unwrap(), 1)
        })
    }

    #[test]
    fn the_case_of_keys_and_stray_spaces_do_not_matter() {
        let entry = |name: &str, key_bytes| Entry { name: name.into(), key_bytes };
        for gate in read_each_way(GATE) {
            assert_eq!(gate.unwrap().benchmark, [entry("é", 5), entry("des", 8)]);
        }
    }

    #[test]
    fn a_mistake_is_given_its_line_and_column() {
        for (from, to, words, place) in [
            ("NAME", "NAEM", "unknown field `naem`", "line 6, column 3"),
            ("= 8", "= 'eight'", "in `benchmark.key_bytes`", "line 7, column 15"),
            ("  Key_Bytes = 8\n", "", "missing field `key_bytes`", "line 5, column 1"),
            ("= 8\n", "= 8\nName = 'x'\n", "`name` is given twice", "line 8, column 1"),
            ("' é '", "' é ' 1", "TOML parse error", "line 2, column 14"),
            ("NAME =", "NAME\u{A0}=", "a no-break or wide space", "line 6, column 7"),
            ("= 5", "=\u{A0}5", "a no-break or wide space", "line 3, column 12"),
            ("'des'", "“des”", "a curly quotation mark", "line 6, column 10"),
            (GATE, "Benchmark = [{ NAME = 'é', X = 1 }]", "field `x`", "line 1, column 28"),
        ] {
            for gate in read_each_way(&GATE.replace(from, to)) {
                let message = gate.unwrap_err().to_string();
                assert!(message.contains(words) && message.contains(place), "{message}");
            }
        }
    }

    #[test]
    fn a_later_version_is_refused_before_its_keys() {
        let error = parse::<Gate>("VERSION = 2\nnovelty = 1", 1).unwrap_err();
        assert!(matches!(error, TomlError::OtherVersion { expected: 1, .. }), "{error}");
    }

    #[test]
    fn a_version_that_is_no_whole_number_is_not_called_a_later_one() {
        for version in ["\"1\"", "1.0", "[1]"] {
            let error = parse::<Gate>(&format!("\nversion = {version}"), 1).unwrap_err();
            assert!(
                error.to_string().ends_with("write version = 1, at line 2, column 11"),
                "{error}"
            );
        }
    }
}
