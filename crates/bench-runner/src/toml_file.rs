//! TOML files that people write: gates, baselines and manifests.

use std::path::Path;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::{Result, files};

/// Room for a baseline of several thousand benchmarks. Dense TOML takes 250 times its size to parse.
pub(crate) const LIMIT: usize = 2 << 20;

pub(crate) fn read_text(path: &Path) -> Result<String> {
    files::read_text_within(path, LIMIT as u64)
}

/// Keys are read in lower case and with `_` for `-`. Keys and strings lose their stray spaces.
///
/// Any `version` is checked first, since a later one may have keys that this one lacks.
pub(crate) fn parse<T: DeserializeOwned>(text: &str, version: u32) -> Result<T, String> {
    if text.len() > LIMIT {
        return Err(format!("larger than the limit of {} MB for TOML", LIMIT >> 20));
    }
    let table =
        text.parse().map_err(|error: toml::de::Error| error.to_string().trim_end().to_owned())?;
    let value = tidied(Value::Table(table))?;
    if let Some(found) = value.get("version").filter(|it| it.as_integer() != Some(version.into())) {
        return Err(format!(
            "this bench-runner reads version {version} of the format, not {found}; a later version \
             needs a later bench-runner"
        ));
    }
    value.try_into().map_err(|error| error.to_string().trim_end().replace("\nin ", ", in "))
}

fn tidied(value: Value) -> Result<Value, String> {
    Ok(match value {
        Value::Array(items) => {
            Value::Array(items.into_iter().map(tidied).collect::<Result<_, _>>()?)
        }
        Value::Table(table) => {
            let mut plain = toml::Table::new();
            for (typed, value) in table {
                let key = typed.trim().to_lowercase().replace('-', "_");
                match (plain.get_mut(&key), tidied(value)?) {
                    (None, value) => drop(plain.insert(key, value)),
                    // `[[benchmark]]` in one place and `[[Benchmark]]` in another.
                    (Some(Value::Array(all)), Value::Array(more))
                        if more.iter().all(Value::is_table) =>
                    {
                        all.extend(more);
                    }
                    _ => return Err(format!("the key `{key}` is given twice")),
                }
            }
            Value::Table(plain)
        }
        Value::String(text) => Value::String(text.trim().to_owned()),
        scalar => scalar,
    })
}

/// A string or a number, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Text(pub(crate) String);

impl<'de> Deserialize<'de> for Text {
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

/// One [`Text`], or a list of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Texts(pub(crate) Vec<String>);

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let items = match Value::deserialize(from)? {
            Value::Array(items) => items,
            one => vec![one],
        };
        let texts = items.into_iter().map(|item| Text::deserialize(item).map(|text| text.0));
        texts.collect::<Result<_, _>>().map(Self).map_err(|error| D::Error::custom(error.message()))
    }
}
