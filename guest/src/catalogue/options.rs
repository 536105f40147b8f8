//! An algorithm's options: what `--set` may say, and what it has said.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The length of `Parameters.option` in `guest.h`.
pub const OPTION_SLOTS: usize = 16;

/// The value of an option.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// A count or a size.
    Number(u32),
    /// One of the option's named choices.
    Word(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// What one option may be.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct OptionSpec {
    /// A few words for `list`.
    pub help: String,
    /// The choices; the first is the default, unless `default` says otherwise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
    /// Or the least and the greatest number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[u32; 2]>,
    /// The value when none is set.
    pub default: Option<Value>,
    /// Where the guest finds it in `Parameters.option`: a number as it is, a word as its index.
    #[serde(skip_serializing)]
    pub slot: Option<u8>,
    /// Whether it changes only how the output is computed, so that test vectors hold for any value.
    #[serde(default, skip_serializing)]
    pub same_output: bool,
}

impl OptionSpec {
    pub(super) fn words(help: &str, words: &[&str]) -> Self {
        let values = words.iter().map(|&word| Value::Word(word.into())).collect();
        Self { help: help.into(), values, same_output: true, ..Self::default() }
    }

    /// The value when none is set.
    pub fn default_value(&self) -> Value {
        let least = Value::Number(self.range.map_or(0, |[least, _]| least));
        self.default.as_ref().or(self.values.first()).cloned().unwrap_or(least)
    }

    /// Whether the option may have this value.
    pub fn allows(&self, value: &Value) -> bool {
        match (value, self.range) {
            (Value::Number(number), Some([least, greatest])) => (least..=greatest).contains(number),
            _ => self.values.contains(value),
        }
    }

    /// Reads a value as a user types it, in any case.
    pub fn parse(&self, text: &str) -> Option<Value> {
        let text = text.trim().to_lowercase();
        let number = text.parse().ok().map(Value::Number);
        number.into_iter().chain([Value::Word(text)]).find(|value| self.allows(value))
    }

    /// The number that the guest is given for an allowed value.
    pub fn encode(&self, value: &Value) -> u32 {
        match value {
            Value::Number(number) => *number,
            word => self.values.iter().position(|known| known == word).unwrap_or(0) as u32,
        }
    }

    /// The allowed values in words: `ecb, cbc` or `4 to 16`.
    pub fn choices(&self) -> String {
        match self.range {
            Some([least, greatest]) => format!("{least} to {greatest}"),
            None => self.values.iter().map(Value::to_string).collect::<Vec<_>>().join(", "),
        }
    }
}

/// A value for each of some options.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct Options(pub BTreeMap<String, Value>);

impl Options {
    /// A numeric option's value, or 0 if there is no such option.
    pub fn number(&self, name: &str) -> u32 {
        match self.0.get(name) {
            Some(Value::Number(number)) => *number,
            _ => 0,
        }
    }

    /// The choice made for an option, or nothing if there is no such option.
    pub fn word(&self, name: &str) -> &str {
        match self.0.get(name) {
            Some(Value::Word(word)) => word,
            _ => "",
        }
    }

    /// Whether a cipher is to run backwards.
    #[doc(hidden)]
    pub fn decrypt(&self) -> bool {
        self.word("direction") == "decrypt"
    }

    /// Whether every option in `conditions` has the same value here.
    #[doc(hidden)]
    pub fn satisfy(&self, conditions: &Options) -> bool {
        conditions.0.iter().all(|(name, value)| self.0.get(name) == Some(value))
    }

    /// These options, with `changes` laid over them.
    #[doc(hidden)]
    pub fn with(mut self, changes: &Options) -> Self {
        self.0.extend(changes.0.clone());
        self
    }
}

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<_> = self.0.iter().map(|(name, value)| format!("{name}={value}")).collect();
        f.write_str(&pairs.join(" "))
    }
}
