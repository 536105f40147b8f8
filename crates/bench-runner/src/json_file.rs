//! JSON documents that bench-runner wrote, and reads back.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::report::SCHEMA;

/// The `schema` is checked first, since a later one may have another layout.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Header {
        schema: u32,
    }
    let in_words = |error: serde_json::Error| error.to_string();
    match serde_json::from_str(text).map_err(in_words)? {
        Header { schema: SCHEMA } => serde_json::from_str(text).map_err(in_words),
        Header { schema } => {
            Err(format!("it has schema {schema}, and this version reads {SCHEMA}"))
        }
    }
}
