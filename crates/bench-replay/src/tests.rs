//! The data files, and the verdicts that they give.

use std::path::Path;

use bench_batch::{Task, schedule};
use bench_io::files;
use bench_measure::guest::Guest;
use bench_measure::request::{Benchmark, Job};
use bench_measure::run::NoMonitor;

use crate::analysis::{Cell, CellPlan, Conclusion, Measured, ReplayPlan, Verdict, plans};
use crate::paper::{Claim, Drawing, PaperId, RunSpec, Selector, Space, Value, Work};
use crate::simulation::{Originals, Record, Records};

fn selectors(claim: &Claim) -> Vec<&Selector> {
    let tests = || claim.tests.iter();
    let sums = tests().flat_map(|test| [&test.of, &test.over, &test.gain_over, &test.minus]);
    let words = tests().filter_map(|test| test.agrees.as_ref());
    sums.flatten().flat_map(|sum| &sum.0).chain(words).collect()
}

fn blank_cells(paper: PaperId) -> Vec<Cell> {
    plans(paper, &Originals::default()).into_iter().map(|plan| plan.cell).collect()
}

/// As if we had measured just what the paper did.
fn faithful_cells(paper: PaperId) -> Vec<Cell> {
    let found = |cell: &Cell| Measured { measured: cell.published.clone(), ..Measured::default() };
    blank_cells(paper).into_iter().map(|cell| Cell { found: found(&cell), ..cell }).collect()
}

#[test]
fn wong_has_168_cells_in_its_tables_and_seven_in_its_prose() {
    let cells = blank_cells(PaperId::Wong);
    let count =
        |is_counted: fn(&Cell) -> bool| cells.iter().filter(|cell| is_counted(cell)).count();
    assert_eq!(count(|cell| cell.table.parse::<u8>().is_ok() && cell.published.is_some()), 168);
    assert_eq!(count(|cell| cell.table == "prose" && cell.published.is_some()), 7);
    assert_eq!(
        (count(|cell| cell.erratum.is_some()), count(|cell| cell.fitted.is_some())),
        (5, 96)
    );
}

#[test]
fn wongs_ticks_repeat_its_times() {
    let plans = plans(PaperId::Wong, &Originals::default());
    let timed: Vec<_> = plans.iter().filter(|plan| plan.cell.published_ticks.is_some()).collect();
    assert_eq!(timed.len(), 18);
    for CellPlan { cell, stated, .. } in timed {
        let seconds = cell.published_ticks.unwrap() as f64 / 100.0;
        let a_call = seconds / f64::from(stated.unwrap().calls.unwrap());
        let work = Work { bytes: 0.0, cycles: a_call, clock_hz: 1.0 };
        let ratio = cell.unit.of_work(work).unwrap() / cell.published_number().unwrap();
        assert!((ratio - 1.0).abs() < 0.005, "{cell:?}");
    }
}

#[test]
fn every_pattern_names_a_cell() {
    for id in PaperId::ALL {
        let (paper, cells) = (id.paper(), blank_cells(id));
        let mut all: Vec<_> = paper.claims.iter().flat_map(selectors).collect();
        all.extend(paper.remarks.iter().flat_map(|remark| &remark.cells));
        all.extend(paper.gaps.iter().flat_map(|gap| &gap.cells));
        for figure in &paper.figures {
            match &figure.drawing {
                Drawing::Bars { bars } => all.extend(bars.iter().map(|(_, cells)| cells)),
                Drawing::Scatter { scatter } => all.push(scatter),
                Drawing::Stacked { stacked: id } | Drawing::Lines { lines: id, .. } => {
                    assert!(cells.iter().any(|cell| cell.table == id), "{id}");
                }
            }
        }
        let labels: Vec<_> = cells.iter().map(Cell::labels).collect();
        for selector in all {
            assert_eq!(selector.idle_patterns(&labels), [""; 0], "{id:?}: {selector:?}");
        }
    }
}

#[test]
fn every_run_is_a_sound_job() {
    let originals = Originals::default();
    let replays = ReplayPlan::for_papers(&PaperId::ALL, &[], false, &originals).unwrap();
    for Task { work: command, .. } in schedule(replays.into_iter().flat_map(|replay| replay.tasks))
    {
        let benchmark = originals.benchmark(&command).unwrap();
        // Drawing a hundred RSA keys would take long.
        if !["ssl-stage", "rsa-private", "rsa-public"].contains(&command.name()) {
            Job::new(&benchmark.samples(1)).unwrap_or_else(|error| panic!("{command}: {error}"));
        }
    }
}

#[test]
fn the_space_has_450_configurations_of_each_stage() {
    let stages = Space::stages(PaperId::Potlapally, Default::default(), &Default::default());
    let counts =
        stages.iter().map(|stage| schedule(stage.tasks(false, &Originals::default())).len());
    assert_eq!(counts.collect::<Vec<_>>(), [450; 3]);
}

/// A test that the paper's own figures fail is either our mistake or the paper's.
#[test]
fn the_papers_own_figures_pass_all_but_two_of_their_claims() {
    let (mut passed, mut failed) = (0, Vec::new());
    for id in PaperId::ALL.into_iter().filter(|id| *id != PaperId::Preneel) {
        let cells = faithful_cells(id);
        for judgement in id.paper().claims.iter().filter_map(|claim| claim.judge(id, &cells)) {
            match judgement.verdict {
                Verdict::Holds => passed += 1,
                Verdict::DoesNotHold => failed.push(judgement.claim),
                Verdict::NotTestable => assert_eq!(judgement.evidence.len(), 1),
            }
        }
    }
    assert_eq!(passed, 40);
    assert_eq!(
        failed,
        [
            "On a very long message, SEAL is almost twice as fast as SSC2.",
            "The time to hash grows with the logarithm of the input's size."
        ]
    );
}

#[test]
fn a_verdict_turns_at_the_tolerance_and_waits_for_its_cells() {
    let claims = &PaperId::Wong.paper().claims;
    let claim = claims.iter().find(|claim| claim.says.contains("4 times as fast as DES")).unwrap();
    let verdict = |rijndael: Option<f64>| {
        let mut cells = blank_cells(PaperId::Wong);
        for cell in &mut cells {
            cell.found.measured =
                if cell.table == "4" { rijndael } else { Some(1.0) }.map(Value::Number);
        }
        claim.judge(PaperId::Wong, &cells).map(|judgement| judgement.verdict)
    };
    assert_eq!([3.21, 4.79].map(Some).map(verdict), [Some(Verdict::Holds); 2]);
    assert_eq!([3.19, 4.81].map(Some).map(verdict), [Some(Verdict::DoesNotHold); 2]);
    assert_eq!(verdict(None), None);
}

/// Records of a search in which larger blocks are much faster and nothing else matters. A run
/// whose command `upset` picks is the fastest of all. The figures are invented.
fn searched(tasks: &[Task<RunSpec>], upset: impl Fn(&str) -> bool) -> Vec<Record> {
    let any = Benchmark::new(Guest::built_in("md5").unwrap()).size(8);
    let any = any.run_with(&mut NoMonitor, None).unwrap();
    let record = |Task { work: run, key, .. }: &Task<RunSpec>| {
        let cycles =
            if upset(key) { 1 } else { 1_000_000 / run.options.number("block-bits") as u64 };
        let mut result = any.clone();
        (result.cycles, result.setup_cycles, result.options) = (cycles, 0, run.options.clone());
        Record::Measurement(Box::new(result))
    };
    tasks.iter().map(record).collect()
}

#[test]
fn a_claim_on_the_best_configuration_follows_the_margins_and_the_seeds() {
    let (papers, tables) = ([PaperId::Potlapally], ["II".to_owned()]);
    let plan = &ReplayPlan::for_papers(&papers, &tables, false, &Originals::default()).unwrap()[0];
    let mut tasks = schedule(plan.tasks.clone());
    let further = plan.further_tasks(&Records::new(&tasks, &searched(&tasks, |_| false)));
    assert_eq!(further.len(), 3 * 10 * 4);
    tasks.extend(further);

    let upset = |command: &str| command.contains("--seed 3") && command.contains("cache=pre-me");
    let replay = plan.conclude(&Records::new(&tasks, &searched(&tasks, upset)));
    for (words, conclusion, reason) in [
        ("512-bit blocks are best", Conclusion::Confirmed, "holds across"),
        ("Multiplier 4 is best", Conclusion::Undecided, "either answer"),
        ("pre-ME cache helps", Conclusion::Undecided, "changes with the seed"),
    ] {
        let claim = replay.claims.iter().find(|claim| claim.claim.contains(words)).unwrap();
        assert!(claim.conclusion == conclusion && claim.reason.contains(reason), "{claim:?}");
    }
}

/// Each row's figures must stand in the text in order and close together.
#[test]
#[ignore = "needs PAPER_TEXTS, a folder with wong.txt and the other papers as text"]
fn the_figures_are_those_in_the_papers() {
    let folder = std::env::var_os("PAPER_TEXTS").expect("PAPER_TEXTS names the papers' folder");
    for id in PaperId::ALL {
        let path = Path::new(&folder).join(id.name()).with_extension("txt");
        let text = files::read_text(&path).unwrap().replace(',', "");
        let words = text.split(|c: char| !c.is_ascii_digit() && c != '.');
        let numbers: Vec<f64> =
            words.filter_map(|word| word.trim_end_matches('.').parse().ok()).collect();
        let rows = id.paper().tables.iter().flat_map(|table| &table.rows);
        let lists = rows.flat_map(|row| {
            let figures: Vec<_> = row.published.iter().filter_map(Value::number).collect();
            [figures, row.ticks.iter().map(|ticks| *ticks as f64).collect()]
        });
        for mut list in lists.filter(|list| !list.is_empty()) {
            // One figure may stand for two of our columns; Wong's prose has the IIIc first.
            list.dedup();
            let holds = |window: &[f64]| {
                let mut rest = window.iter();
                list.iter().all(|figure| rest.any(|number| number == figure))
                    || window.starts_with(&list.iter().rev().copied().collect::<Vec<_>>())
            };
            assert!(numbers.windows(4 * list.len()).any(holds), "{id:?}: {list:?}");
        }
    }
}
