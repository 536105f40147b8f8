//! JSON documents that bench-runner wrote, and reads back.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Why a text is not the document that was expected.
#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
    #[error("it has schema {0}, and this version reads {SCHEMA}")]
    OtherSchema(u32),
}

/// The `schema` is checked first, since a later one may have another layout.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    #[derive(Deserialize)]
    struct Header {
        schema: u32,
    }
    match serde_json::from_str(text)? {
        Header { schema: SCHEMA } => Ok(serde_json::from_str(text)?),
        Header { schema } => Err(JsonError::OtherSchema(schema)),
    }
}

/// Whether `text` starts as a document does, however damaged.
pub fn resembles(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// The version of every JSON document's layout.
pub const SCHEMA: u32 = 1;

/// A JSON document: `"schema"`, then the fields of `body`.
pub fn to_string(body: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Document<T> {
        schema: u32,
        #[serde(flatten)]
        body: T,
    }
    let text = serde_json::to_string_pretty(&Document { schema: SCHEMA, body });
    text.expect("results are plain data") + "\n"
}

/// The body of most documents.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Results<'a, T> {
    pub results: &'a [T],
}
