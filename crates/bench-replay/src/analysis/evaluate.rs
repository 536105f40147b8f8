//! From finished runs to a cell's figure.

use bench_io::text::number::counted;
use bench_measure::results::Measurement;

use super::cell::{Cell, Code, Counts, Measured};
use super::plan::{CellPlan, CellRuns, CellSource};
use super::search::Stage;
use super::statistics::{rank_correlation, rank_correlation_limits};
use super::uncertainty::{Cycles, Formula, Source, Spread};
use crate::paper::{Line, RunSpec, SearchQuery, Selector, Unit, Value, Work};
use crate::simulation::Records;

impl CellPlan {
    /// Nothing, if a run is missing. `earlier` holds the cells of the tables before this one.
    pub(super) fn evaluate(
        &self,
        records: &Records,
        stages: &[Stage],
        earlier: &[Cell],
    ) -> Option<Measured> {
        let found = match &self.source {
            CellSource::Quoted => None,
            CellSource::CellRuns(runs) if self.cell.unit == Unit::Share => {
                self.share(runs, records)
            }
            CellSource::CellRuns(runs) => self.figure(runs, records),
            CellSource::Explored { row, finding } => self.finding(row, finding, stages, records),
            CellSource::Ranks(cells) => self.correlation(cells, earlier),
        }?;
        Some(self.completed(found))
    }

    /// What our own code gives, if an original fills the cell and both have run.
    pub(super) fn evaluate_reconstruction(&self, records: &Records) -> Option<Measured> {
        Some(self.completed(self.figure(self.reconstruction.as_ref()?, records)?))
    }

    /// With its error and its uncertainty.
    fn completed(&self, found: Measured) -> Measured {
        let Cell { paper, unit, .. } = self.cell;
        let compares = paper.paper().absolute && !unit.is_relative();
        let ours = found.measured.as_ref().and_then(Value::number);
        let figures = ours.zip(self.cell.published_number());
        let error = figures.filter(|_| compares).map(|(ours, theirs)| ours / theirs - 1.0);
        Measured { error, uncertainty: ours.map(|ours| found.formula.range(ours)), ..found }
    }

    fn share(&self, runs: &CellRuns, records: &Records) -> Option<Measured> {
        let (run, column) = (&runs.parts[0], self.cell.column);
        let mix = records.mix(run)?;
        let formula = Formula::Ratio {
            of: Cycles::of_mix(run, mix, |name| name == column),
            over: Cycles::of_mix(run, mix, |_| true),
            scale: 100.0,
            offset: 0.0,
        };
        let share = found(Value::Number(mix.share(column)), &runs.parts);
        // A profile is taken only of a run whose output is right.
        Some(Measured { verified: true, formula, ..share })
    }

    fn figure(&self, runs: &CellRuns, records: &Records) -> Option<Measured> {
        let look_up = |commands: &[RunSpec]| -> Option<Vec<_>> {
            commands.iter().map(|spec| records.measurement(spec)).collect()
        };
        let (ours, against) = (look_up(&runs.parts)?, look_up(&runs.against)?);
        let total = |all: &[&Measurement]| -> f64 {
            all.iter().map(|run| self.phase.cycles_a_call(run)).sum()
        };
        let cycles = total(&ours) / if runs.are_seeds { ours.len() as f64 } else { 1.0 };
        let first = ours[0];
        let count = |name: &str| first.figures.get(name).copied().map(f64::from);
        let figure = match self.cell.unit {
            Unit::Faster => 100.0 * (total(&against) / cycles - 1.0),
            Unit::Saved => 100.0 * (1.0 - cycles / total(&against)),
            Unit::HeapBytes => first.heap_bytes.into(),
            Unit::HitRatio => 100.0 * count("cache_hits")? / count("cache_lookups")?,
            _ => self.in_unit(first, cycles)?,
        };
        let is_single = ours.len() == 1 && against.is_empty();
        let [our_cycles, other_cycles] = [(&runs.parts, &ours), (&runs.against, &against)]
            .map(|(specs, all)| Cycles::of_runs(specs.iter().zip(all.iter().copied()), self.phase));
        let guessed = ours.iter().find(|run| run.caveat.is_some());
        Some(Measured {
            formula: self.formula(our_cycles, other_cycles),
            guessed_algorithm: guessed.map(|run| run.benchmark.to_uppercase()),
            spread: self.spread(&ours, runs.are_seeds),
            counts: if is_single { counts(first) } else { Counts::default() },
            fewer_calls: self.fewer_calls(first),
            verified: ours.iter().chain(&against).all(|run| run.verified),
            defect: first.defect.clone(),
            ..found(Value::Number(figure), &[&runs.parts[..], &runs.against].concat())
        })
    }

    fn formula(&self, ours: Cycles, against: Cycles) -> Formula {
        match self.cell.unit {
            Unit::Faster => {
                Formula::Ratio { of: against, over: ours, scale: 100.0, offset: -100.0 }
            }
            Unit::Saved => Formula::Ratio { of: ours, over: against, scale: -100.0, offset: 100.0 },
            Unit::BytesPerSecond | Unit::KilobitsPerSecond | Unit::MegabitsPerSecond => {
                Formula::Speed(ours)
            }
            unit if unit.is_relative() => Formula::Exact,
            _ => Formula::Time(ours),
        }
    }

    fn in_unit(&self, run: &Measurement, cycles: f64) -> Option<f64> {
        let bytes = self.bits.map_or(run.bytes as f64, |bits| f64::from(bits) / 8.0);
        self.cell.unit.of_work(Work { bytes, cycles, clock_hz: run.clock_hz.into() })
    }

    fn spread(&self, runs: &[&Measurement], are_seeds: bool) -> Option<Spread> {
        let cycles: Vec<f64> = match runs {
            _ if are_seeds => runs.iter().map(|run| self.phase.cycles_a_call(run)).collect(),
            // Only an operation draws new inputs for each sample. A sample holds no phases, so
            // they are taken to vary as the whole does.
            [run] if run.bytes == 0 => {
                let scale = self.phase.cycles_a_call(run) / run.cycles as f64;
                run.samples.iter().map(|sample| sample.cycles as f64 * scale).collect()
            }
            _ => return None,
        };
        let figures = cycles.into_iter().filter_map(|cycles| self.in_unit(runs[0], cycles));
        let (least, most) = (figures.clone().reduce(f64::min)?, figures.reduce(f64::max)?);
        (least < most).then_some(Spread { least, most })
    }

    fn fewer_calls(&self, run: &Measurement) -> Option<String> {
        let (stated, samples) = (self.stated?, run.samples.len() as u32);
        let calls = stated.calls.unwrap_or(run.calls);
        (samples < stated.samples || run.calls < calls).then(|| {
            let ran = format!("{} of {}", counted(samples, "sample"), counted(run.calls, "call"));
            format!("{ran} ran, where the paper states {} of {calls}.", stated.samples)
        })
    }

    fn finding(
        &self,
        row: &Line,
        query: &SearchQuery,
        all: &[Stage],
        records: &Records,
    ) -> Option<Measured> {
        let stages = self.stages(all);
        let commands = stages.iter().map(|stage| stage.pick(query, &all[0], records));
        let commands = commands.collect::<Option<Vec<_>>>()?;
        if let SearchQuery::Best(option) = query {
            let best = stages[0].best(option, records)?;
            let word = |run: &RunSpec| {
                let value = run.options.0.get(option)?.to_string();
                Some(row.words.get(&value).cloned().unwrap_or(value))
            };
            let is_alike = |run: &RunSpec| word(run) == word(best);
            return Some(Measured {
                verified: records.measurement(best)?.verified,
                stable: stages[0]
                    .winners(records)
                    .filter(|_| !stages[0].sweeps(option))
                    .map(|winners| winners.into_iter().all(is_alike)),
                decisive: stages[0].is_decisive(option, is_alike, records),
                ..found(Value::Word(word(best)?), std::slice::from_ref(best))
            });
        }
        let against = stages.iter().filter(|_| self.cell.unit == Unit::Saved);
        let against = against.map(|stage| stage.conventional.clone()).collect();
        let figure =
            self.figure(&CellRuns { parts: commands, are_seeds: false, against }, records)?;
        // The other queries ask for a cost, which a swap between near equals hardly moves.
        let winners = all[0].winners(records).filter(|_| matches!(query, SearchQuery::Fixed));
        let stable = winners.map(|winners| winners.iter().all(|run| *run == winners[0]));
        Some(Measured { stable, ..figure })
    }

    fn correlation(&self, ours: &Selector, earlier: &[Cell]) -> Option<Measured> {
        let (ours, mut pairs, mut ranges) = (ours.select(earlier), Vec::new(), Vec::new());
        for cell in &ours {
            let place = (cell.table, cell.row, self.cell.row, Code::Quoted);
            let theirs = earlier
                .iter()
                .find(|other| (other.table, other.row, other.column, other.code) == place);
            let (figure, range) = cell.measured_number().zip(cell.found.uncertainty)?;
            if let Some(theirs) = theirs.and_then(Cell::published_number) {
                pairs.push((figure, theirs));
                ranges.push((range, theirs));
            }
        }
        let verified = ours.iter().all(|cell| cell.found.verified);
        let (figure, formula) = if self.cell.unit == Unit::Rows {
            (pairs.len() as f64, Formula::Exact)
        } else {
            let source = Source::Own(self.cell.labels().join(" | "));
            (rank_correlation(&pairs), Formula::Within(rank_correlation_limits(&ranges), source))
        };
        Some(Measured { verified, formula, ..found(Value::Number(figure), &[]) })
    }
}

fn found(measured: Value, commands: &[RunSpec]) -> Measured {
    let commands = commands.iter().map(RunSpec::to_string).collect();
    Measured { measured: Some(measured), commands, ..Measured::default() }
}

fn counts(run: &Measurement) -> Counts {
    Counts {
        samples: Some(run.samples.len() as u32),
        calls: Some(run.calls),
        cycles: Some(run.cycles),
        ticks: Some(run.ticks),
        breakdown: Some(run.breakdown),
    }
}
