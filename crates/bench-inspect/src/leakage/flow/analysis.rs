//! Follows one secret, and then as many others as it takes to show what it reaches.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use bench_batch::parallel_map;
use bench_measure::run::{Monitor, NoMonitor, RunResult};
use bench_measure::symbols::Symbols;
use bench_taint::{Cause, Operands, Use};
use emu_core::{Address, Clocks};

use super::candidates;
use super::follower::{Followed, Plan, follow};
use super::frames::Frames;
use crate::error::Result;
use crate::leakage::evidence::{Evidence, Extremes};
use crate::leakage::model::{Search, Secret};
use crate::leakage::recorder::Signature;

use crate::leakage::secrets::{Secrets, Trial, Varied};

/// The drawn secrets that are followed first, where one is not enough.
const FIRST_DRAWN: u32 = 4;
/// The further runs of a search take about this many cycles, within these numbers of runs.
const BUDGET_CYCLES: u64 = 300_000_000;
const FEWEST_RUNS: u64 = 4;
const MOST_RUNS: u64 = 400;
/// So that one instruction does not use them all up.
const RUNS_A_LEAD: usize = 80;
const PUBLIC_INPUTS_TRIED: usize = 4;
/// The runs that are made only to learn call stacks.
const RUNS_FOR_STACKS: usize = 4;

/// What makes a finding: an instruction, the frame that is blamed for it, whether it is only its
/// address that is secret, and whether it is timed.
type Key = (Address, Address, bool, bool);

/// An instruction that the secret reaches.
#[derive(Debug)]
pub(in crate::leakage) struct Lead {
    /// As it was first seen.
    pub(in crate::leakage) first: Use,
    pub(in crate::leakage) blame: Address,
    pub(in crate::leakage) evidence: Evidence,
    /// The secret with which it was first seen.
    secret: u32,
    was_solved_for: bool,
}

#[derive(Debug)]
pub(in crate::leakage) struct Analysis<'a> {
    secrets: &'a Secrets,
    search: &'a Search,
    pub(in crate::leakage) symbols: Symbols,
    pub(in crate::leakage) result: RunResult,
    pub(in crate::leakage) leads: BTreeMap<Key, Lead>,
    pub(in crate::leakage) total: Extremes,
    pub(in crate::leakage) classifies: bool,
    pub(in crate::leakage) declassifies: bool,
    /// The secrets that have been followed, by number.
    pub(in crate::leakage) followed: BTreeMap<u32, Secret>,
    /// Whether another secret may run other code than secret 0 does.
    may_diverge: bool,
    /// What secret 0 was compared with.
    comparisons: Vec<Operands>,
    tried: HashSet<Vec<u8>>,
    runs_left: u64,
    limit: Clocks,
}

impl<'a> Analysis<'a> {
    pub(in crate::leakage) fn of(
        secrets: &'a Secrets,
        search: &'a Search,
        progress: &mut dyn Monitor,
    ) -> Result<Self> {
        let mut trial = secrets.trial(0)?;
        let (part, nothing) = (secrets.part_of(&trial.secret), BTreeSet::new());
        let first =
            follow(&trial, &plan(secrets, search, part, Clocks::NEVER, &nothing), progress)?;
        if secrets.varied == Varied::Marked {
            trial.secret.bytes =
                secrets.marked.get_or_init(|| first.report.classified.clone()).clone();
        }
        let symbols = first.symbols.clone();
        let mut analysis = Self {
            secrets,
            search,
            symbols: symbols.clone(),
            result: first.result.clone(),
            leads: BTreeMap::new(),
            total: Extremes::default(),
            classifies: !first.report.classified.is_empty(),
            declassifies: false,
            followed: BTreeMap::new(),
            may_diverge: false,
            comparisons: first.report.comparisons.clone(),
            tried: HashSet::new(),
            runs_left: (BUDGET_CYCLES / first.elapsed.0.max(1)).clamp(FEWEST_RUNS, MOST_RUNS),
            limit: Clocks(first.elapsed.0.saturating_mul(16).saturating_add(1 << 24)),
        };
        let has_others = !trial.secret.bytes.is_empty() || secrets.varied == Varied::Inputs;
        let frames = Frames::new(&symbols);
        analysis.add(trial.secret, first, &frames);
        if has_others && (analysis.may_diverge || !analysis.leads.is_empty()) {
            analysis.look_further(&frames)?;
        }
        Ok(analysis)
    }

    fn look_further(&mut self, frames: &Frames) -> Result<()> {
        let first_drawn = FIRST_DRAWN.min(self.secrets.count);
        self.draw(1..2, frames)?;
        if self.may_diverge || self.has_unshown() {
            self.draw(2..first_drawn, frames)?;
        }
        let can_make_up = self.secrets.can_be_made_up();
        if can_make_up && (self.may_diverge || self.has_unshown()) {
            self.try_structured(frames)?;
        }
        let mut next = first_drawn;
        while next < self.secrets.count && self.has_unshown() && self.runs_left > MOST_RUNS / 2 {
            let end = self.secrets.count.min(next + FIRST_DRAWN);
            self.draw(next..end, frames)?;
            (self.runs_left, next) = (self.runs_left - u64::from(end - next), end);
        }
        while can_make_up && let Some(key) = self.next_to_solve() {
            self.solve(key, frames);
        }
        while next < self.secrets.count && self.has_unshown() && self.runs_left > 0 {
            self.draw(next..next + 1, frames)?;
            (self.runs_left, next) = (self.runs_left - 1, next + 1);
        }
        Ok(())
    }

    /// Under `--phase`, what is not timed is no finding.
    fn needs_witnesses(&self, lead: &Lead) -> bool {
        !lead.evidence.diverges() && (lead.first.is_timed || self.search.phase.is_none())
    }

    fn has_unshown(&self) -> bool {
        self.leads.values().any(|lead| self.needs_witnesses(lead))
    }

    fn draw(&mut self, numbers: Range<u32>, frames: &Frames) -> Result<()> {
        let (secrets, search, nothing) = (self.secrets, self.search, BTreeSet::new());
        // A program that marks its own secret may well check what it computes from it.
        let is_made_up = secrets.varied == Varied::Marked;
        let limit = if is_made_up { self.limit } else { Clocks::NEVER };
        let run = |&number: &u32| -> Result<_> {
            let trial = secrets.trial(number)?;
            let plan = plan(secrets, search, secrets.part_of(&trial.secret), limit, &nothing);
            let followed = follow(&trial, &plan, &mut NoMonitor)?;
            Ok((trial.secret, followed))
        };
        for outcome in parallel_map(&Vec::from_iter(numbers), search.threads, run) {
            match outcome {
                Ok((secret, followed)) => self.add(secret, followed, frames),
                Err(_) if is_made_up => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn try_structured(&mut self, frames: &Frames) -> Result<()> {
        let base = self.followed[&0].clone();
        let part = self.secrets.part_of(&base);
        for (byte, name) in [(0, "all zeros"), (u8::MAX, "all ones")] {
            self.try_made_up(&base, &vec![byte; part.len()], name, frames);
        }
        for (name, mut bytes) in
            self.secrets.public_inputs(part.len())?.into_iter().take(PUBLIC_INPUTS_TRIED)
        {
            if self.has_unshown() {
                bytes.resize(part.len(), 0);
                self.try_made_up(&base, &bytes, &format!("equal to {name}"), frames);
            }
        }
        if self.has_unshown() {
            let bytes = candidates::matching(&base.bytes[part], &self.comparisons);
            self.try_made_up(&base, &bytes, "equal to what it is compared with", frames);
        }
        Ok(())
    }

    fn next_to_solve(&mut self) -> Option<Key> {
        let mut leads = self.leads.iter().filter(|_| self.runs_left > 0);
        let (&key, _) = leads.find(|(_, lead)| {
            self.needs_witnesses(lead) && !lead.was_solved_for && lead.first.operands.bytes > 0
        })?;
        self.leads.get_mut(&key)?.was_solved_for = true;
        Some(key)
    }

    /// Changes the bytes that the instruction's operand comes from.
    fn solve(&mut self, key: Key, frames: &Frames) {
        let lead = &self.leads[&key];
        let (base, operands) = (self.followed[&lead.secret].clone(), lead.first.operands);
        let part = self.secrets.part_of(&base);
        let Some(origin) = self.origin(key, &base, frames) else { return };
        let name = format!("solved for {}", frames.at(key.0).place);
        let made = candidates::solving(&base.bytes[part.clone()], origin - part.start, operands);
        let last_run = self.runs_left.saturating_sub(RUNS_A_LEAD as u64);
        for bytes in made {
            if self.leads[&key].evidence.diverges() || self.runs_left <= last_run {
                break;
            }
            self.try_made_up(&base, &bytes, &name, frames);
        }
    }

    /// A byte on which an instruction depends: the last of the shortest start of the secret that
    /// reaches it. One byte alone may not, as when a test for equality fails on the others.
    fn origin(&mut self, key: Key, secret: &Secret, frames: &Frames) -> Option<usize> {
        let (trial, mut part) = (self.trial_again(secret).ok()?, self.secrets.part_of(secret));
        let start = part.start;
        while part.len() > 1 {
            self.runs_left = self.runs_left.checked_sub(1)?;
            let middle = part.start + part.len() / 2;
            let followed = self.follow(&trial, start..middle, &BTreeSet::new()).ok()?;
            let is_reached = followed.uses.iter().any(|(used, _)| key_of(used, frames) == key);
            part = if is_reached { part.start..middle } else { middle..part.end };
        }
        part.next()
    }

    /// One that the code refuses, or with which it fails, is passed over.
    fn try_made_up(&mut self, base: &Secret, part: &[u8], construction: &str, frames: &Frames) {
        let (mut bytes, range) = (base.bytes.clone(), self.secrets.part_of(base));
        bytes[range.clone()].copy_from_slice(part);
        if self.runs_left == 0 || !self.tried.insert(bytes.clone()) {
            return;
        }
        let number = self.secrets.count + self.constructed();
        let secret =
            Secret { number, seed: base.seed, construction: Some(construction.into()), bytes };
        let Ok(trial) = self.secrets.trial_of(secret) else { return };
        self.runs_left -= 1;
        if let Ok(followed) = self.follow(&trial, range, &BTreeSet::new()) {
            self.add(trial.secret, followed, frames);
        }
    }

    fn trial_again(&self, secret: &Secret) -> Result<Trial> {
        match secret.construction {
            Some(_) => self.secrets.trial_of(secret.clone()),
            None => self.secrets.trial(secret.number),
        }
    }

    fn follow(
        &self,
        trial: &Trial,
        part: Range<usize>,
        wanted: &BTreeSet<Address>,
    ) -> Result<Followed> {
        follow(trial, &plan(self.secrets, self.search, part, self.limit, wanted), &mut NoMonitor)
    }

    fn add(&mut self, secret: Secret, followed: Followed, frames: &Frames) {
        let run = secret.number;
        let mut signatures = BTreeMap::new();
        for (used, _) in &followed.uses {
            signatures
                .entry(key_of(used, frames))
                .or_insert(Signature::UNREACHED)
                .merge(&used.tally);
            self.may_diverge |= used.cause.steers();
        }
        for (first, instruction) in followed.uses {
            let key @ (address, blame, ..) = key_of(&first, frames);
            self.leads.entry(key).or_insert_with(|| {
                let evidence = Evidence::new(address, instruction, run, signatures[&key]);
                Lead { first, blame, evidence, secret: run, was_solved_for: false }
            });
        }
        for (key, lead) in &mut self.leads {
            lead.evidence.add(run, signatures.get(key).unwrap_or(&Signature::UNREACHED));
        }
        self.total.include(run, followed.cycles);
        self.declassifies |= followed.report.declassifications > 0;
        self.may_diverge |= self.declassifies || followed.report.has_wide_address;
        self.tried.insert(secret.bytes.clone());
        self.followed.insert(run, secret);
    }

    /// How many secrets were made up and followed.
    pub(in crate::leakage) fn constructed(&self) -> u32 {
        self.followed.range(self.secrets.count..).count() as u32
    }

    /// The callers of instructions that the secret does not reach, each given with a secret that runs it.
    pub(in crate::leakage) fn callers_of(
        &self,
        mut wanted: BTreeMap<Address, u32>,
    ) -> BTreeMap<Address, Vec<Address>> {
        let mut found = BTreeMap::new();
        for _ in 0..RUNS_FOR_STACKS {
            let Some((_, &number)) = wanted.first_key_value() else { break };
            let trial = match self.followed.get(&number) {
                Some(secret) => self.trial_again(secret),
                None => self.secrets.trial(number),
            };
            let addresses = wanted.keys().copied().collect();
            let followed = trial.and_then(|trial| self.follow(&trial, 0..0, &addresses));
            found.extend(followed.into_iter().flat_map(|followed| followed.callers));
            wanted.retain(|address, other| *other != number && !found.contains_key(address));
        }
        found
    }
}

fn plan<'a>(
    secrets: &'a Secrets,
    search: &Search,
    part: Range<usize>,
    limit: Clocks,
    of_interest: &'a BTreeSet<Address>,
) -> Plan<'a> {
    let Search { phase, lists_addresses, .. } = *search;
    Plan { varied: &secrets.varied, part, phase, lists_addresses, limit, of_interest }
}

fn key_of(used: &Use, frames: &Frames) -> Key {
    let blame = frames.blame(used.address, &used.callers);
    (used.address, blame, used.cause == Cause::Address, used.is_timed)
}
