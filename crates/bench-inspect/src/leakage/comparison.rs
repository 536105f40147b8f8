//! What differs between the runs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bench_measure::instrument::Site;
use bench_measure::symbols::Symbols;
use emu_core::{Address, Disassembly, Flow};

use super::model::{Dependence, Finding, Spread};
use super::recorder::Signature;

/// The spread of a figure over the runs, and the first run at each end of it.
#[derive(Clone, Copy, Debug)]
struct Extremes {
    spread: Spread,
    runs: [u32; 2],
}

impl Default for Extremes {
    fn default() -> Self {
        Self { spread: Spread::EMPTY, runs: [0; 2] }
    }
}

impl Extremes {
    fn include(&mut self, run: u32, value: u64) {
        let [low, high] = self.runs;
        self.runs = [
            if value < self.spread.least { run } else { low },
            if value > self.spread.most { run } else { high },
        ];
        self.spread.include(value);
    }

    fn witnesses(&self) -> Option<[u32; 2]> {
        (self.spread.width() > 0).then_some(self.runs)
    }
}

/// One instruction, over all runs.
#[derive(Debug)]
struct Record {
    instruction: Disassembly,
    /// The first run that reached it.
    reference: (u32, Signature),
    /// The first run in which it behaved otherwise, and not just more or less often.
    first_divergent: Option<u32>,
    clocks: Spread,
    executions: Extremes,
    cycles: Extremes,
}

impl Record {
    fn add(&mut self, run: u32, signature: &Signature) {
        self.executions.include(run, signature.executions);
        self.cycles.include(run, signature.cycles);
        if signature.executions == 0 {
            return;
        }
        self.clocks.include(signature.clocks.least);
        self.clocks.include(signature.clocks.most);
        let first = &self.reference.1;
        // Repeating one pattern more often leaves the mean as it is.
        let scaled = |a: &Signature, b: &Signature| u128::from(a.cycles) * u128::from(b.executions);
        let differs = match signature.executions == first.executions {
            true => signature.history != first.history,
            false => scaled(signature, first) != scaled(first, signature),
        };
        self.first_divergent = self.first_divergent.or(differs.then_some(run));
    }

    fn dependence(&self) -> Option<(Dependence, [u32; 2])> {
        let by_cycles = self.cycles.witnesses();
        let Some(first_divergent) = self.first_divergent else {
            return Some((Dependence::Execution, self.executions.witnesses()?));
        };
        let dependence = match self.instruction.flow() {
            Flow::Branch | Flow::Jump | Flow::Call => Dependence::Branch,
            _ => Dependence::Clocks,
        };
        Some((dependence, by_cycles.unwrap_or([self.reference.0, first_divergent])))
    }
}

#[derive(Debug, Default)]
pub(super) struct Comparison {
    runs: u32,
    records: BTreeMap<Address, Record>,
    total: Extremes,
}

impl Comparison {
    /// Takes in the next run, whose sites are sorted.
    pub(super) fn add(&mut self, sites: &[Site<Signature>], cycles: u64) {
        let run = self.runs;
        for site in sites {
            self.records.entry(site.address).or_insert_with(|| {
                let mut record = Record {
                    instruction: site.instruction.clone(),
                    reference: (run, site.data),
                    first_divergent: None,
                    clocks: Spread::EMPTY,
                    executions: Extremes::default(),
                    cycles: Extremes::default(),
                };
                if run > 0 {
                    record.add(0, &Signature::UNREACHED);
                }
                record
            });
        }
        for (address, record) in &mut self.records {
            let found = sites.binary_search_by_key(address, |site| site.address);
            record.add(run, found.map_or(&Signature::UNREACHED, |index| &sites[index].data));
        }
        self.total.include(run, cycles);
        self.runs += 1;
    }

    pub(super) fn total(&self) -> (Spread, Option<[u32; 2]>) {
        (self.total.spread, self.total.witnesses())
    }

    pub(super) fn into_findings(self, symbols: &Symbols) -> Vec<Finding> {
        let sources = symbols.sources();
        let findings = self.records.into_iter().filter_map(|(address, record)| {
            let (depends, witnesses) = record.dependence()?;
            Some(Finding {
                depends,
                address: address.0,
                place: symbols.place(address),
                text: record.instruction.to_string(),
                source: sources(address),
                clocks: record.clocks,
                executions: record.executions.spread,
                cycles: record.cycles.spread,
                witnesses,
            })
        });
        let mut findings: Vec<_> = findings.collect();
        findings.sort_by_key(|finding| {
            (finding.depends == Dependence::Execution, Reverse(finding.cycles.width()))
        });
        findings
    }
}
