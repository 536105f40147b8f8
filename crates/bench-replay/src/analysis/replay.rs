//! The replay of one paper: what was asked of it, and what came of that.

use bench_batch::Task;
use bench_guest::catalogue::Options;
use mc68ez328::Device;

use super::accuracy::{Accuracy, Explanation, accuracy};
use super::cell::{Cell, Code};
use super::judgement::Judgement;
use super::plan::{CellPlan, USUAL_CYCLES, plans};
use super::search::{Ranking, Stage};
use crate::error::{Error, Result};
use crate::paper::{PaperId, RunSpec, Space};
use crate::simulation::{Originals, Records};

/// `--quick` leaves out the cells whose runs are guessed to take more cycles than this.
const QUICK_CYCLES: f64 = 3e10;

/// What was asked of one paper.
#[derive(Debug)]
pub struct ReplayPlan {
    paper: PaperId,
    /// Each with whether its table was asked for.
    plans: Vec<(bool, CellPlan)>,
    stages: Vec<Stage>,
    pub tasks: Vec<Task<RunSpec>>,
}

/// What came of it.
#[derive(Debug)]
pub struct Replay {
    pub paper: PaperId,
    /// Those of the tables asked for, in the paper's order.
    pub(crate) cells: Vec<Cell>,
    /// Those whose cells all ran.
    pub(crate) claims: Vec<Judgement>,
    pub(crate) accuracy: Vec<Accuracy>,
    pub(crate) gaps: Vec<Explanation>,
    pub(crate) rankings: Vec<Ranking>,
    /// Whether every table was asked for.
    pub(crate) is_whole: bool,
}

impl ReplayPlan {
    /// For the papers that have any of `tables`; no tables means all.
    pub fn for_papers(
        papers: &[PaperId],
        tables: &[String],
        quick: bool,
        originals: &Originals,
    ) -> Result<Vec<Self>> {
        let ids = |paper: &PaperId| paper.paper().tables.iter().map(|table| &*table.id);
        let is_known =
            |typed: &&String| papers.iter().flat_map(ids).any(|id| names_table(typed, id));
        if let Some(typed) = tables.iter().find(|typed| !is_known(typed)) {
            let known = papers.iter().map(|paper| (paper.name(), ids(paper).collect())).collect();
            return Err(Error::UnknownTable { typed: typed.clone(), known });
        }
        let is_asked =
            |id: &str| tables.is_empty() || tables.iter().any(|typed| names_table(typed, id));
        let papers = papers
            .iter()
            .filter(|paper| paper.paper().tables.iter().any(|table| is_asked(&table.id)));
        papers.map(|paper| Self::new(*paper, is_asked, quick, originals)).collect()
    }

    fn new(
        paper: PaperId,
        is_asked: impl Fn(&str) -> bool,
        quick: bool,
        originals: &Originals,
    ) -> Result<Self> {
        let (plans, stages) =
            (plans(paper, originals), Space::stages(paper, Device::default(), &Options::default()));
        let mut tasks = Vec::new();
        for plan in plans.iter().filter(|plan| is_asked(plan.cell.table)) {
            let needs = plan.tasks(&stages, &plans, originals)?;
            if quick && needs.iter().map(|task| task.cost).sum::<f64>() > QUICK_CYCLES {
                continue;
            }
            let gaps = paper.paper().gaps.iter().filter(|gap| gap.covers(&plan.cell));
            tasks.extend(gaps.map(|gap| originals.task(gap.run(paper), USUAL_CYCLES)));
            tasks.extend(needs);
            tasks.extend(plan.reconstruction_tasks(originals)?);
        }
        let plans = plans.into_iter().map(|plan| (is_asked(plan.cell.table), plan)).collect();
        Ok(Self { paper, plans, stages, tasks })
    }

    /// The runs that follow from `records`: each searched stage's leaders, with further seeds.
    pub fn further_tasks(&self, records: &Records) -> Vec<Task<RunSpec>> {
        let searched = self.stages.iter().filter(|stage| stage.is_searched_by(&self.tasks));
        searched.flat_map(|stage| stage.further_tasks(records)).collect()
    }

    /// The cells and conclusions that the records give.
    pub fn conclude(&self, records: &Records) -> Replay {
        let (paper, data) = (self.paper, self.paper.paper());
        let mut all = Vec::new();
        for (_, plan) in &self.plans {
            let found = plan.evaluate(records, &self.stages, &all).unwrap_or_default();
            let reconstruction = plan.evaluate_reconstruction(records);
            all.push(Cell { found, reconstruction, ..plan.cell.clone() });
        }
        let is_whole = self.plans.iter().all(|(is_asked, _)| *is_asked);
        let asked = all.iter().zip(&self.plans).filter(|(_, (is_asked, _))| *is_asked);
        let cells: Vec<_> = asked.map(|(cell, _)| cell.clone()).collect();
        let claims = data.claims.iter().filter_map(|claim| claim.judge(paper, &all));
        Replay {
            paper,
            claims: claims.filter(|claim| is_whole || claim.tolerance.is_some()).collect(),
            accuracy: accuracy(paper, &cells),
            gaps: data.gaps.iter().filter_map(|gap| gap.explain(&cells, records)).collect(),
            rankings: self.stages.iter().filter_map(|stage| stage.ranking(records)).collect(),
            cells,
            is_whole,
        }
    }
}

/// Letter case and a leading `table` do not matter, nor whether a numeral is Roman.
fn names_table(typed: &str, id: &str) -> bool {
    let plain = |text: &str| {
        let text = text.trim().to_lowercase().replace([' ', '_'], "-");
        match text.trim_start_matches("table").trim_start_matches('-') {
            "ii" => "2".to_owned(),
            "iii" => "3".to_owned(),
            "iv" => "4".to_owned(),
            other => other.to_owned(),
        }
    };
    plain(typed) == plain(id)
}

impl Replay {
    /// The cells that `--quick` left out.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.code != Code::Quoted && !cell.is_measured())
    }

    /// The cells with a large error that neither a gap nor an erratum explains.
    pub(crate) fn unexplained(&self) -> impl Iterator<Item = &Cell> {
        let gaps = &self.paper.paper().gaps;
        let far = self.cells.iter().filter(|cell| cell.is_far_off() && cell.erratum.is_none());
        far.filter(|cell| !gaps.iter().any(|gap| gap.covers(cell)))
    }
}
