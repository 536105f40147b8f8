//! Results as text. Nothing here measures.

pub(crate) mod catalogue;
pub(crate) mod chart;
pub(crate) mod ci;
pub(crate) mod comparison;
pub(crate) mod document;
pub(crate) mod execution;
pub(crate) mod leakage;
pub(crate) mod measurement;
pub(crate) mod number;
pub(crate) mod profile;
pub(crate) mod replay;
pub(crate) mod sweep;
pub(crate) mod trace;

use comfy_table::{CellAlignment, Table, presets};
use serde::Serialize;

use crate::{Breakdown, WhatIf};

/// The version of every JSON document's layout.
pub(crate) const SCHEMA: u32 = 1;

/// A JSON document: `"schema"`, then the fields of `body`.
pub(crate) fn json(body: impl Serialize) -> String {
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Results<'a, T> {
    pub(crate) results: &'a [T],
}

/// Text from a guest or a file, without anything that a terminal would act on.
pub(crate) fn printable(text: &str) -> String {
    let escape = |c: char| match c {
        '\n' | '\t' => c.to_string(),
        _ if c.is_control() => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// Text for HTML or SVG, in an element or an attribute.
pub(crate) fn escape_markup(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;").replace('"', "&quot;");
    // XML forbids these two, even as references.
    text.replace('<', "&lt;").replace('>', "&gt;").replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

/// Aligned columns, two spaces apart. `alignment` has an `l` or an `r` for each.
pub(crate) fn columns<R: Into<Vec<String>>>(
    alignment: &str,
    rows: impl IntoIterator<Item = R>,
) -> String {
    // Every row is padded to the longest text, which a file or a guest may have chosen.
    const LONGEST: usize = 1000;
    let cut = |text: String| match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    };
    let rows = rows.into_iter().map(|row| row.into().into_iter().map(cut));
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (column, side) in table.column_iter_mut().zip(alignment.chars()) {
        column.set_padding((2, 0));
        column.set_cell_alignment(if side == 'r' {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    table.trim_fmt() + "\n"
}

/// A row of a label, a figure and a remark.
fn row(label: &str, figure: String, remark: &str) -> [String; 3] {
    [label.to_owned(), figure, remark.to_owned()]
}

/// The rows for cycles that are a part of `total`.
fn share_rows<'a>(parts: impl IntoIterator<Item = (&'a str, u64)>, total: u64) -> Vec<[String; 3]> {
    let share = |cycles| format!("{:5.1}%", 100.0 * cycles as f64 / total.max(1) as f64);
    parts.into_iter().map(|(name, it)| row(name, number::grouped(it), &share(it))).collect()
}

/// A device's name, with any changes to it.
pub(crate) fn device(name: &str, what_if: Option<WhatIf>) -> String {
    what_if.map_or_else(|| name.to_owned(), |it| format!("{name} with {}", it.hardware))
}

fn speed_up(what_if: WhatIf) -> String {
    format!("{:.3}x", what_if.speed_up)
}

fn speed_up_row(what_if: WhatIf) -> [String; 3] {
    let remark = format!("over the real device's {} cycles", number::grouped(what_if.real_cycles));
    row("speed-up", speed_up(what_if), &remark)
}

fn breakdown_rows(breakdown: &Breakdown) -> Vec<[String; 3]> {
    share_rows(breakdown.parts(), breakdown.total())
}

fn estimates_note(estimated_costs: &[String]) -> Option<String> {
    let calls = estimated_costs.join(", ");
    (!calls.is_empty()).then(|| format!("The cost of these OS calls is an estimate: {calls}."))
}
