//! Records as CSV.

use serde_json::Value;

/// A column for each of `fields`, which are paths into a record's JSON. The `options/` that starts
/// a path is left out of its heading.
pub fn csv_sheet(fields: &str, records: &[Value]) -> String {
    let fields: Vec<_> = fields.split_whitespace().collect();
    let header = fields.iter().map(|path| path.replace("options/", "").replace('/', "_")).collect();
    let lines = records.iter().map(|record| {
        let field = |path| record.pointer(&format!("/{path}")).map(text).unwrap_or_default();
        fields.iter().map(field).collect::<Vec<_>>()
    });
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    for line in [header].into_iter().chain(lines) {
        writer.write_record(line).expect("every line has the header's length");
    }
    drop(writer);
    String::from_utf8_lossy(&bytes).into_owned()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(" | "),
        _ => value.to_string(),
    }
}
