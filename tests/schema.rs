//! Keeps the published JSON schemas true to the types. `UPDATE_SCHEMAS=1` rewrites them.

use std::path::Path;
use std::{env, fs};

use bench_gate::compare::Comparison;
use bench_io::formats::json_file::{Results, SCHEMA};
use bench_measure::results::Execution;
use bench_replay::layout::{Explored, Replayed};
use bench_results::measurement::Runs;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::json;

fn check<Body: JsonSchema>(command: &str) {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut schema = generator.into_root_schema_for::<Body>().to_value();
    schema["title"] = json!(format!("bench-runner {command} --format json"));
    schema["properties"]["schema"] = json!({ "const": SCHEMA });
    schema["required"].as_array_mut().unwrap().push(json!("schema"));

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/schema");
    let path = folder.join(command).with_extension("json");
    if env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&path, format!("{schema:#}\n")).unwrap();
    }
    let published: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert!(
        published == schema,
        "{} is stale; run this test with UPDATE_SCHEMAS=1",
        path.display()
    );
}

#[test]
fn the_published_schemas_are_current() {
    check::<Runs>("run");
    check::<Results<Execution>>("exec");
    check::<bench_survey::Surveyed>("survey");
    check::<Comparison>("check");
    check::<Replayed>("replay");
    check::<Explored>("explore");
}
