//! Plain text in aligned columns.

use comfy_table::{CellAlignment, Table, presets};

/// Aligned columns, two spaces apart. `alignment` has an `l` or an `r` for each.
pub fn columns<R: Into<Vec<String>>>(alignment: &str, rows: impl IntoIterator<Item = R>) -> String {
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
