//! JSON and CSV.

use serde::Serialize;
use serde_json::{Value, json};

use crate::replay::Replay;
use crate::replay::cell::{Cell, Code};
use crate::replay::claim::Judgement;
use crate::replay::gap::{Accuracy, Explanation};
use crate::replay::space::Ranking;
use crate::replay::unit::Unit;
use crate::report;

const CELL_FIELDS: &str = "paper table row column unit published measured error code \
    spread/least spread/most published_ticks ticks samples calls cycles verified fewer_calls \
    erratum fitted defect assumptions notes commands";
const CLAIM_FIELDS: &str = "paper section claim verdict tolerance evidence";

/// A unit variant's name in JSON.
pub(super) fn word(variant: impl Serialize) -> String {
    text(&json!(variant))
}

/// The papers' figures beside ours, and the verdicts on their claims.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Replayed<'a> {
    /// bench-runner's.
    version: &'a str,
    accuracy: Vec<&'a Accuracy>,
    /// The cells that we measured as numbers.
    cells: Vec<&'a Cell>,
    /// Those that are words.
    choices: Vec<&'a Cell>,
    /// Other people's figures.
    quoted: Vec<&'a Cell>,
    /// The cells that `--quick` left out.
    left_out: Vec<&'a Cell>,
    claims: Vec<&'a Judgement>,
    gaps: Vec<&'a Explanation>,
    stages: Vec<&'a Ranking>,
}

/// The configurations of each stage, ranked.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Explored<'a> {
    /// bench-runner's.
    version: &'a str,
    stages: &'a [Ranking],
}

pub(super) fn replay_json(replays: &[Replay]) -> String {
    let cells = || replays.iter().flat_map(|replay| &replay.cells);
    let (choices, figures) =
        cells().filter(|it| it.is_measured()).partition(|it| it.unit == Unit::Choice);
    report::json(Replayed {
        version: crate::VERSION,
        accuracy: replays.iter().flat_map(|it| &it.accuracy).collect(),
        cells: figures,
        choices,
        quoted: cells().filter(|it| it.code == Code::Quoted).collect(),
        left_out: replays.iter().flat_map(Replay::left_out).collect(),
        claims: replays.iter().flat_map(|it| &it.claims).collect(),
        gaps: replays.iter().flat_map(|it| &it.gaps).collect(),
        stages: replays.iter().flat_map(|it| &it.rankings).collect(),
    })
}

pub(super) fn rankings_json(stages: &[Ranking]) -> String {
    report::json(Explored { version: crate::VERSION, stages })
}

pub(super) fn replay_sheets(replays: &[Replay]) -> Vec<(&'static str, String)> {
    let cells = replays.iter().flat_map(|it| &it.cells);
    let cells = cells.filter(|it| it.is_measured() || it.code == Code::Quoted);
    let claims = replays.iter().flat_map(|it| &it.claims);
    let rankings = replays.iter().filter(|it| !it.rankings.is_empty());
    let mut sheets =
        vec![("cells.csv", sheet(CELL_FIELDS, cells)), ("claims.csv", sheet(CLAIM_FIELDS, claims))];
    sheets.extend(rankings.map(|it| rankings_sheet(&it.rankings)));
    sheets
}

pub(super) fn rankings_sheet(stages: &[Ranking]) -> (&'static str, String) {
    let parameters = stages.iter().take(1).flat_map(|it| &it.parameters);
    let options: String = parameters.map(|name| format!("options/{name} ")).collect();
    let fields = format!("stage device rank {options}cycles seconds speed_up verified command");
    let points = stages.iter().flat_map(|ranking| {
        ranking.configurations.iter().map(|point| {
            let mut point = json!(point);
            (point["stage"], point["device"]) = (json!(ranking.stage), json!(ranking.device));
            point
        })
    });
    ("configurations.csv", sheet(&fields, points))
}

/// A column for each of `fields`, which are paths into a record's JSON.
fn sheet(fields: &str, records: impl Iterator<Item = impl Serialize>) -> String {
    let fields: Vec<_> = fields.split_whitespace().collect();
    let header = fields.iter().map(|it| it.replace("options/", "").replace('/', "_")).collect();
    let lines = records.map(|record| {
        let record = json!(record);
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
