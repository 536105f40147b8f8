//! One run under the tracker: marks the secret as the host supplies it, and says when to watch.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use bench_measure::error::{Error as MeasureError, RequestError};
use bench_measure::guest::{Call, Phase, Section, Slot};
use bench_measure::run::{Milestone, Monitor, RunResult, Workload};
use bench_measure::symbols::Symbols;
use bench_taint::{Cause, Report, Rules, Tracker, Use, Watch};
use emu_core::{Address, Clocks, Disassembly, OutsideRam, disassemble};
use mc68ez328::FLASH_BASE;
use palmos_hle::{Event, Fault, System, Trap};

use crate::error::Result;
use crate::leakage::recorder::own_cycles;
use crate::leakage::secrets::{Trial, Varied};

/// No instruction takes less.
const SHORTEST_INSTRUCTION: Clocks = Clocks(4);
const TRAP_15: [u8; 2] = [0x4E, 0x4F];

/// How a run is followed.
#[derive(Clone, Debug)]
pub(super) struct Plan<'a> {
    pub(super) varied: &'a Varied,
    /// The bytes of the secret that are marked.
    pub(super) part: Range<usize>,
    pub(super) phase: Option<Phase>,
    pub(super) lists_addresses: bool,
    /// When to give up, since a secret that was made up may send the code into an endless loop.
    pub(super) limit: Clocks,
    /// The instructions whose callers are wanted.
    pub(super) of_interest: &'a BTreeSet<Address>,
}

#[derive(Debug)]
pub(super) struct Followed {
    /// Its uses are in `uses`.
    pub(super) report: Report,
    pub(super) uses: Vec<(Use, Disassembly)>,
    pub(super) callers: BTreeMap<Address, Vec<Address>>,
    /// Of the instructions and OS calls that were watched.
    pub(super) cycles: u64,
    /// Of the whole run.
    pub(super) elapsed: Clocks,
    pub(super) symbols: Symbols,
    pub(super) result: RunResult,
}

pub(super) fn follow(trial: &Trial, plan: &Plan, progress: &mut dyn Monitor) -> Result<Followed> {
    if plan.phase.is_some() && matches!(trial.workload, Workload::Program(..)) {
        return Err(MeasureError::from(RequestError::PhaseOfProgram).into());
    }
    let mut follower = Follower {
        trial,
        plan,
        progress,
        tracker: None,
        symbols: Symbols::default(),
        uses: Vec::new(),
        opened: None,
        cycles: 0,
        elapsed: Clocks(0),
        position: 0,
        error: None,
    };
    let outcome = trial.workload.run(&mut follower);
    let Follower { tracker, symbols, mut uses, cycles, elapsed, error, .. } = follower;
    if let Some(error) = error {
        return Err(error.into());
    }
    let result = outcome.map_err(|cause| trial.blame(cause))?;
    let tracker = tracker.expect("code is loaded before it runs");
    let callers = tracker.first_callers(plan.of_interest);
    let mut report = tracker.into_report();
    for ((placed, _), used) in uses.iter_mut().zip(report.uses.drain(..)) {
        placed.tally = used.tally;
    }
    Ok(Followed { report, uses, callers, cycles, elapsed, symbols, result })
}

struct Follower<'a> {
    trial: &'a Trial,
    plan: &'a Plan<'a>,
    progress: &'a mut dyn Monitor,
    tracker: Option<Tracker>,
    symbols: Symbols,
    /// The tracker's uses, each placed in the guest's own code.
    uses: Vec<(Use, Disassembly)>,
    /// The cycles when the present watch began.
    opened: Option<u64>,
    cycles: u64,
    elapsed: Clocks,
    /// How much of the secret has been supplied, where it comes in pieces.
    position: usize,
    error: Option<OutsideRam>,
}

impl Follower<'_> {
    fn tracker(&mut self) -> &mut Tracker {
        self.tracker.as_mut().expect("code is loaded before it runs")
    }

    fn load(&mut self, symbols: &Symbols, system: &mut System) {
        if self.tracker.is_none() {
            let machine = system.machine();
            let timing = self.trial.workload.platform().settings.alu_timing;
            let rules = Rules {
                has_fixed_shifts: timing.shift.is_some(),
                has_fixed_multiplies: timing.multiply.is_some(),
                lists_addresses: self.plan.lists_addresses,
            };
            self.tracker = Some(Tracker::new(machine.ram().bytes().len(), machine.flash(), rules));
            if let Some(address) = self.trial.address {
                self.error = system.write(address, &self.trial.secret.bytes).err();
                self.mark_piece(address, 0, self.trial.secret.bytes.len() as u32);
            }
        }
        let images = symbols.images();
        let functions = images.iter().flat_map(|loaded| {
            let functions = loaded.image.symbols().iter().filter(|it| it.size > 0 && !it.is_data);
            functions.map(|function| Address(function.address.wrapping_add(loaded.offset)))
        });
        self.tracker().set_functions(functions);
        self.symbols = symbols.clone();
    }

    /// The bytes at `address` are those of the secret from `start` on.
    fn mark_piece(&mut self, address: Address, start: usize, length: u32) {
        let within = |offset: usize| offset.saturating_sub(start).min(length as usize) as u32;
        let (first, end) = (within(self.plan.part.start), within(self.plan.part.end));
        self.tracker().mark(address, length, 0);
        self.tracker().mark(address + first, end - first, u8::MAX);
    }

    fn supply(&mut self, slot: Slot, address: Address, length: u32) {
        let total = self.trial.secret.bytes.len();
        // What a folder is given may be longer than the secret: a key drawn from a seed, or a
        // ciphertext with its tag.
        let is_whole = self.plan.part.len() == total;
        match (self.plan.varied, slot) {
            (Varied::Inputs, Slot::Key | Slot::Iv | Slot::Extra | Slot::Message) => {
                self.tracker().mark(address, length, u8::MAX);
            }
            (Varied::Key(_), Slot::Key) | (Varied::Message, Slot::Message) if is_whole => {
                self.tracker().mark(address, length, u8::MAX);
            }
            (Varied::Key(_), Slot::Key) => self.mark_piece(address, 0, length),
            (Varied::Message, Slot::Message) => {
                self.mark_piece(address, self.position, length);
                self.position = total.min(self.position + length as usize) % total;
            }
            _ => self.tracker().mark(address, length, 0),
        }
    }

    /// Whether some of the secret has yet to take the place of what the program declares secret.
    fn awaits_marker(&self) -> bool {
        *self.plan.varied == Varied::Marked && self.position < self.trial.secret.bytes.len()
    }

    fn replace_marked(&mut self, system: &mut System) {
        let Some((address, length)) = self.tracker().take_classified() else { return };
        let rest = &self.trial.secret.bytes[self.position..];
        let piece = &rest[..rest.len().min(length as usize)];
        if system.write(address, piece).is_ok() {
            self.mark_piece(address, self.position, piece.len() as u32);
            self.position += piece.len();
        }
    }

    /// What the secret steers before the timed work is watched too, or it would hide leaks there.
    fn enter(&mut self, call: &Call, system: &System) {
        match (call.section, self.plan.phase) {
            (Section::Timed, None) => {}
            (Section::Timed, Some(phase)) if call.phase == phase => self.open(system),
            (Section::Timed, Some(Phase::Bulk)) | (Section::Open | Section::BeforeSample, _) => {
                self.tracker().watch(Watch::Steering);
            }
            _ => {}
        }
    }

    fn open(&mut self, system: &System) {
        self.opened = Some(own_cycles(&system.breakdown()));
        self.tracker().watch(Watch::Everything);
    }

    fn close(&mut self, system: &System) {
        if let Some(start) = self.opened.take() {
            self.cycles += own_cycles(&system.breakdown()) - start;
        }
        let placed = self.uses.len();
        let new = self.tracker().report().uses[placed..].iter().map(|used| place(used, system));
        let new: Vec<_> = new.collect();
        self.uses.extend(new);
        self.tracker().watch(Watch::Nothing);
    }
}

/// Puts a use inside a ROM at the guest's call, as the HLE's are.
fn place(used: &Use, system: &System) -> (Use, Disassembly) {
    let mut used = used.clone();
    used.callers.retain(|&caller| caller < FLASH_BASE);
    if used.address >= FLASH_BASE && !used.callers.is_empty() {
        used.address = used.callers.remove(0);
        if let Ok(&[a, b, high, low]) = system.read(used.address, 4)
            && [a, b] == TRAP_15
            && used.cause != Cause::Address
        {
            used.cause = Cause::OsCall(Trap(u16::from_be_bytes([high, low])));
        }
    }
    let bytes = (1..=5).rev().find_map(|words| system.read(used.address, 2 * words).ok());
    let instruction = disassemble(used.address, bytes.unwrap_or_default());
    (used, instruction)
}

impl Monitor for Follower<'_> {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        if system.now() >= self.plan.limit {
            return None;
        }
        let awaits_marker = self.awaits_marker();
        let end = if awaits_marker { system.now() + SHORTEST_INSTRUCTION } else { self.plan.limit };
        let event = system.run_observed(deadline.min(end), self.tracker());
        if awaits_marker {
            self.replace_marked(system);
        }
        self.elapsed = system.now();
        Some(event)
    }

    fn mark(&mut self, mark: Milestone, system: &mut System) {
        match (mark, self.plan.phase) {
            (Milestone::Loaded(symbols), _) => self.load(symbols, system),
            (Milestone::Supplied(slot, address, length), _) => self.supply(slot, address, length),
            (Milestone::TimerStarted, None) => self.open(system),
            (Milestone::TimerStopped, None) => self.close(system),
            (Milestone::Entering(call), _) => self.enter(call, system),
            (Milestone::Left, phase) => {
                // Whether a call has failed is no secret.
                self.tracker().declassify_result();
                if phase.is_some() || self.opened.is_none() {
                    self.close(system);
                }
            }
            _ => {}
        }
    }

    fn progress(&mut self, done: f64) {
        self.progress.progress(done);
    }
}
