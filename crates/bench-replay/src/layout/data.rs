//! JSON and CSV.

use bench_io::formats::json_file;
use bench_report::csv_sheet;
use serde::Serialize;
use serde_json::json;

use crate::analysis::{
    Accuracy, Cell, Code, ERROR_BOUNDS, ErrorBounds, Explanation, Judgement, Provenance, Ranking,
    Replay,
};
use crate::paper::{Paper, PaperId, Unit};

const CELL_FIELDS: &str = "paper table row column unit published measured error code \
    spread/least spread/most published_ticks ticks samples calls cycles verified fewer_calls \
    erratum fitted defect assumptions notes commands uncertainty/least uncertainty/most stable \
    decisive reconstruction/measured reconstruction/error reconstruction/uncertainty/least \
    reconstruction/uncertainty/most";
const CLAIM_FIELDS: &str = "conclusion reason paper section claim verdict tolerance evidence";

/// A unit variant's name in JSON.
pub(super) fn word(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().to_owned()
}

/// The papers' figures beside ours, and the conclusions on their claims.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Replayed<'a> {
    /// bench-runner's.
    version: &'a str,
    claims: Vec<&'a Judgement>,
    papers: Vec<Citation>,
    provenance: &'a Provenance,
    error_bounds: ErrorBounds,
    accuracy: Vec<&'a Accuracy>,
    /// The cells that we measured as numbers.
    cells: Vec<&'a Cell>,
    /// Those that are words.
    choices: Vec<&'a Cell>,
    /// Other people's figures.
    quoted: Vec<&'a Cell>,
    /// The cells that `--quick` left out.
    left_out: Vec<&'a Cell>,
    gaps: Vec<&'a Explanation>,
    stages: Vec<&'a Ranking>,
}

/// A paper, as far as its own text names it.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Citation {
    paper: PaperId,
    authors: &'static str,
    affiliations: Option<&'static str>,
    title: &'static str,
}

fn citation(replay: &Replay) -> Citation {
    let Paper { authors, affiliations, title, .. } = replay.paper.paper();
    Citation { paper: replay.paper, authors, affiliations: affiliations.as_deref(), title }
}

/// The configurations of each stage, ranked.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Explored<'a> {
    /// bench-runner's.
    version: &'a str,
    provenance: &'a Provenance,
    stages: &'a [Ranking],
}

pub(super) fn replay_json(replays: &[Replay], provenance: &Provenance) -> String {
    let cells = || replays.iter().flat_map(|replay| &replay.cells);
    let (choices, figures) =
        cells().filter(|cell| cell.is_measured()).partition(|cell| cell.unit == Unit::Choice);
    json_file::to_string(Replayed {
        version: bench_io::VERSION,
        papers: replays.iter().map(citation).collect(),
        provenance,
        error_bounds: *ERROR_BOUNDS,
        accuracy: replays.iter().flat_map(|replay| &replay.accuracy).collect(),
        cells: figures,
        choices,
        quoted: cells().filter(|cell| cell.code == Code::Quoted).collect(),
        left_out: replays.iter().flat_map(Replay::left_out).collect(),
        claims: replays.iter().flat_map(|replay| &replay.claims).collect(),
        gaps: replays.iter().flat_map(|replay| &replay.gaps).collect(),
        stages: replays.iter().flat_map(|replay| &replay.rankings).collect(),
    })
}

pub(super) fn rankings_json(stages: &[Ranking], provenance: &Provenance) -> String {
    json_file::to_string(Explored { version: bench_io::VERSION, provenance, stages })
}

pub(super) fn replay_sheets(replays: &[Replay]) -> Vec<(&'static str, String)> {
    let cells = replays.iter().flat_map(|replay| &replay.cells);
    let cells = cells.filter(|cell| cell.is_measured() || cell.code == Code::Quoted);
    let claims = replays.iter().flat_map(|replay| &replay.claims);
    let rankings = replays.iter().filter(|replay| !replay.rankings.is_empty());
    let cells: Vec<_> = cells.map(|cell| json!(cell)).collect();
    let claims: Vec<_> = claims.map(|claim| json!(claim)).collect();
    let mut sheets = vec![
        ("cells.csv", csv_sheet(CELL_FIELDS, &cells)),
        ("claims.csv", csv_sheet(CLAIM_FIELDS, &claims)),
    ];
    sheets.extend(rankings.map(|replay| rankings_sheet(&replay.rankings)));
    sheets
}

pub(super) fn rankings_sheet(stages: &[Ranking]) -> (&'static str, String) {
    let parameters = stages.iter().take(1).flat_map(|stage| &stage.parameters);
    let options: String = parameters.map(|name| format!("options/{name} ")).collect();
    let fields = format!(
        "stage device rank {options}cycles seconds speed_up verified command cycles_by_seed \
         rank_by_seed"
    );
    let points = stages.iter().flat_map(|ranking| {
        ranking.configurations.iter().map(|point| {
            let mut point = json!(point);
            (point["stage"], point["device"]) = (json!(ranking.stage), json!(ranking.device));
            point
        })
    });
    ("configurations.csv", csv_sheet(&fields, &points.collect::<Vec<_>>()))
}
