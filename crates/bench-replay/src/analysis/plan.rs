//! From a paper's tables to cells, each with the runs that it needs.

use bench_batch::Task;

use super::cell::{Cell, Code, Measured};
use super::search::Stage;
use crate::error::Result;
use crate::paper::{
    Line, PaperId, Phase, RemarkKind, RunSpec, SearchQuery, Selector, Stated, Table, Unit, Value,
};
use crate::simulation::Originals;

/// What a run is taken to cost when nothing says more.
pub(super) const USUAL_CYCLES: f64 = 1e8;
const ROUGH_CYCLES_A_BYTE: f64 = 4000.0;

/// A cell that has not run, and how to fill it.
#[derive(Debug)]
pub(crate) struct CellPlan {
    pub(crate) cell: Cell,
    pub(super) source: CellSource,
    /// The same runs of our own code, where an original fills the cell.
    pub(super) reconstruction: Option<CellRuns>,
    pub(super) phase: Phase,
    pub(super) bits: Option<u32>,
    pub(crate) stated: Option<Stated>,
    cycles: Option<f64>,
}

#[derive(Debug)]
pub(super) enum CellSource {
    Quoted,
    CellRuns(CellRuns),
    Explored { row: &'static Line, finding: &'static SearchQuery },
    Ranks(&'static Selector),
}

#[derive(Clone, Debug)]
pub(super) struct CellRuns {
    pub(super) parts: Vec<RunSpec>,
    /// Whether they are one run with several seeds, and not parts of a whole.
    pub(super) are_seeds: bool,
    /// The parts of what they are compared with.
    pub(super) against: Vec<RunSpec>,
}

/// Every cell of a paper, table by table and row by row.
pub(crate) fn plans(id: PaperId, originals: &Originals) -> Vec<CellPlan> {
    let mut all = Vec::new();
    for table in &id.paper().tables {
        let columns = id.paper().columns(&table.columns);
        for row in &table.rows {
            let count = if row.published.is_empty() { columns.len() } else { row.published.len() };
            let places = (0..count).map(|index| Place { id, table, row, columns, index });
            all.extend(places.filter_map(|place| place.plan(originals)));
        }
    }
    all
}

struct Place {
    id: PaperId,
    table: &'static Table,
    row: &'static Line,
    columns: &'static [Line],
    index: usize,
}

impl Place {
    fn column(&self) -> &'static Line {
        &self.columns[self.index]
    }

    fn own<T>(&self, field: impl Fn(&Line) -> Option<T>) -> Option<T> {
        field(self.column()).or(field(self.row))
    }

    /// Nothing, for a blank in a quoted column.
    fn plan(&self, originals: &Originals) -> Option<CellPlan> {
        let Self { table, row, .. } = self;
        let ours = self.runs(None, None);
        let original = self.id.paper().original_of(ours.parts[0].name());
        let original = original.filter(|name| originals.path(name).is_some());
        let unit = self.own(|line| line.unit).unwrap_or(table.unit);
        let phase = self.own(|line| line.phase).or(table.phase).unwrap_or_default();
        let source = match (&table.ranks, &row.finding) {
            _ if self.column().quoted => self.published().map(|_| CellSource::Quoted)?,
            (Some(cells), _) => CellSource::Ranks(cells),
            (_, Some(finding)) if table.explored || self.column().explored => {
                CellSource::Explored { row, finding }
            }
            _ => CellSource::CellRuns(self.runs(original, (unit == Unit::Share).then_some(phase))),
        };
        let code = match (&source, original) {
            (CellSource::Quoted, _) => Code::Quoted,
            (_, Some(_)) => Code::Original,
            (_, None) => Code::Reconstruction,
        };
        Some(CellPlan {
            cell: self.cell(unit, code),
            source,
            reconstruction: (code == Code::Original).then_some(ours),
            phase,
            bits: self.own(|line| line.bits).or(table.bits),
            stated: table.stated,
            cycles: self.own(|line| line.cycles).or(table.cycles),
        })
    }

    fn published(&self) -> Option<Value> {
        let beside = self.column().beside.as_ref();
        let index = self.columns.iter().position(|column| Some(&column.label) == beside);
        let value = self.row.published.get(index.unwrap_or(self.index));
        value.filter(|value| **value != Value::Word("-".into())).cloned()
    }

    fn cell(&self, unit: Unit, code: Code) -> Cell {
        let mut cell = Cell {
            paper: self.id,
            table: &self.table.id,
            row: &self.row.label,
            column: &self.column().label,
            unit,
            published: self.published(),
            published_ticks: self.row.ticks.get(self.index).copied(),
            code,
            found: Measured::default(),
            reconstruction: None,
            erratum: None,
            fitted: None,
            assumptions: Vec::new(),
            notes: Vec::new(),
        };
        for remark in &self.id.paper().remarks {
            if remark.cells.iter().any(|cells| cells.matches(&cell)) {
                match remark.kind {
                    RemarkKind::Erratum => cell.erratum = Some(&remark.text),
                    RemarkKind::Fitted => cell.fitted = Some(&remark.text),
                    RemarkKind::Assumed => cell.assumptions.push(&remark.text),
                    RemarkKind::Note => cell.notes.push(&remark.text),
                }
            }
        }
        cell
    }

    fn runs(&self, original: Option<&str>, profile: Option<Phase>) -> CellRuns {
        let Self { id, table, row, index, .. } = self;
        let extend = |base: &RunSpec, more: &RunSpec| id.paper().extend(base, more);
        let layers = [&table.run, &row.run, &self.column().run].into_iter();
        let layers = layers.chain(row.each.get(*index));
        let mut run = layers.fold(RunSpec::default(), |base, more| extend(&base, more));
        run.profile = profile;
        if let Some(file) = original {
            run = run.in_library(file);
        }
        let seeds = (1..=table.seeds.unwrap_or(0)).map(|seed| run.with_seed(seed.into()));
        let terms = table.sum.iter().chain(&row.sum).map(|term| extend(&run, term));
        let parts: Vec<_> = seeds.chain(terms).collect();
        CellRuns {
            against: table.against.iter().map(|more| extend(&run, more)).collect(),
            parts: if parts.is_empty() { vec![run] } else { parts },
            are_seeds: table.seeds.is_some(),
        }
    }
}

impl CellPlan {
    /// The stage that its column names, or else all.
    pub(super) fn stages<'a>(&self, all: &'a [Stage]) -> &'a [Stage] {
        all.iter().find(|stage| stage.label == self.cell.column).map_or(all, std::slice::from_ref)
    }

    /// The runs of a cell that names them itself.
    pub(crate) fn runs(&self) -> impl Iterator<Item = &RunSpec> {
        let runs = if let CellSource::CellRuns(runs) = &self.source { Some(runs) } else { None };
        runs.into_iter().flat_map(|runs| runs.parts.iter().chain(&runs.against))
    }

    pub(super) fn tasks(
        &self,
        stages: &[Stage],
        all: &[Self],
        originals: &Originals,
    ) -> Result<Vec<Task<RunSpec>>> {
        match &self.source {
            CellSource::Explored { .. } => Ok(self
                .stages(stages)
                .iter()
                .flat_map(|stage| stage.tasks(true, originals))
                .collect()),
            CellSource::Ranks(cells) => {
                let ranked = all.iter().filter(|plan| cells.matches(&plan.cell));
                Ok(ranked
                    .map(|plan| plan.tasks(stages, all, originals))
                    .collect::<Result<Vec<_>>>()?
                    .concat())
            }
            _ => self.runs().map(|run| self.task(run, originals)).collect(),
        }
    }

    pub(super) fn reconstruction_tasks(&self, originals: &Originals) -> Result<Vec<Task<RunSpec>>> {
        let runs =
            self.reconstruction.iter().flat_map(|runs| runs.parts.iter().chain(&runs.against));
        runs.map(|run| self.task(run, originals)).collect()
    }

    /// The published figure gives the cost, where it is a DragonBall's.
    fn task(&self, run: &RunSpec, originals: &Originals) -> Result<Task<RunSpec>> {
        let figure = self.cell.published_number().filter(|_| self.cell.paper.paper().absolute);
        let benchmark = originals.benchmark(run)?;
        let (bytes, clock) =
            (benchmark.message.length() as f64, benchmark.platform.settings.machine.clock.0);
        let a_call =
            figure.and_then(|figure| self.cell.unit.cycles_behind(figure, bytes, clock.into()));
        let calls = f64::from(benchmark.samples) * f64::from(benchmark.calls);
        let guess = (ROUGH_CYCLES_A_BYTE * bytes * calls).max(USUAL_CYCLES);
        let cycles = a_call.map(|cycles| cycles * calls).or(self.cycles).unwrap_or(guess);
        Ok(originals.task(run.clone(), cycles))
    }
}
