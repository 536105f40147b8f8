//! Hints for misspelt names.

use std::fmt;

/// The Jaro-Winkler similarity above which a name is worth suggesting.
const LEAST_SIMILARITY: f64 = 0.75;

/// The known name nearest to a mistyped one. It shows as `; did you mean 'x'?`, or as nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion(Option<String>);

/// The one of `known` that `typed` was probably meant to be.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Suggestion {
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    let near = scored.filter(|(score, _)| *score > LEAST_SIMILARITY);
    Suggestion(near.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name.to_owned()))
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|name| write!(f, "; did you mean '{name}'?"))
    }
}
