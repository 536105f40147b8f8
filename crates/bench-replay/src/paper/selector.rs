//! How the data files name cells: `5, 6 | ECB | 2KB *`.

use serde::Deserialize;

use crate::error::{BadSelector, Result};

/// Patterns for the table, the row and the column. A pattern may start or end with `*`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Selector([Vec<String>; 3]);

impl TryFrom<String> for Selector {
    type Error = BadSelector;

    fn try_from(text: String) -> Result<Self, BadSelector> {
        let patterns =
            |part: &str| part.split(',').map(|pattern| pattern.trim().to_owned()).collect();
        let parts: Vec<_> = text.split('|').map(patterns).collect();
        parts.try_into().map(Self).map_err(|_| BadSelector(text.clone()))
    }
}

impl Selector {
    /// Whether it names the cell with these labels of table, row and column.
    pub(crate) fn names(&self, labels: [&str; 3]) -> bool {
        let mut parts = self.0.iter().zip(labels);
        parts.all(|(patterns, label)| patterns.iter().any(|pattern| fits(pattern, label)))
    }

    /// The patterns that pick none of the cells with these labels.
    #[cfg(test)]
    pub(crate) fn idle_patterns(&self, cells: &[[&str; 3]]) -> Vec<&String> {
        let picked = || cells.iter().filter(|labels| self.names(**labels));
        let is_idle =
            |part: usize, pattern: &str| !picked().any(|labels| fits(pattern, labels[part]));
        (0..3)
            .flat_map(|part| self.0[part].iter().filter(move |pattern| is_idle(part, pattern)))
            .collect()
    }
}

fn fits(pattern: &str, label: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(end), _) => label.ends_with(end),
        (_, Some(start)) => label.starts_with(start),
        _ => pattern == label,
    }
}
