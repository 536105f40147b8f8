//! How the data files name cells: `5, 6 | ECB | 2KB *`.

use serde::Deserialize;

use super::cell::Cell;

/// Patterns for the table, the row and the column. A pattern may start or end with `*`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Selector([Vec<String>; 3]);

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let patterns = |part: &str| part.split(',').map(|it| it.trim().to_owned()).collect();
        let parts: Vec<_> = text.split('|').map(patterns).collect();
        parts.try_into().map(Self).map_err(|_| format!("'{text}' is not table | row | column"))
    }
}

impl Selector {
    pub(crate) fn matches(&self, cell: &Cell) -> bool {
        let labels = [cell.table, cell.row, cell.column];
        self.0.iter().zip(labels).all(|(any, label)| any.iter().any(|it| fits(it, label)))
    }

    /// In the paper's order.
    pub(crate) fn select<'a>(&self, cells: &'a [Cell]) -> Vec<&'a Cell> {
        cells.iter().filter(|cell| self.matches(cell)).collect()
    }

    /// The patterns that pick none of `cells`.
    #[cfg(test)]
    pub(crate) fn idle_patterns(&self, cells: &[Cell]) -> Vec<&String> {
        let picked = self.select(cells);
        let is_idle = |part: usize, pattern: &str| {
            !picked.iter().any(|it| fits(pattern, [it.table, it.row, it.column][part]))
        };
        (0..3).flat_map(|part| self.0[part].iter().filter(move |it| is_idle(part, it))).collect()
    }
}

fn fits(pattern: &str, label: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(end), _) => label.ends_with(end),
        (_, Some(start)) => label.starts_with(start),
        _ => pattern == label,
    }
}
