//! Calls a folder's functions one after another on one device, without timing them.

use std::cell::Cell;
use std::sync::PoisonError;

use bench_guest::catalogue::FolderRecord;
use bench_oracle::folder::{Call, Caller, Generator, Implementation, Reply};
use emu_core::Clocks;
use mc68ez328::{Config, Device};
use palmos_hle::{Event, Fault, System};

use super::halt::{Halt, wrong_output};
use super::memo::{Memo, Remembering};
use crate::device::Platform;
use crate::error::{CrashCause, Error, GuestFault, MemoryError, Misconduct, Result};
use crate::request::Job;
use crate::run::exchange::{Mailbox, Order, Petition};
use crate::run::memory;
use crate::run::monitor::{Milestone, Monitor};
use crate::symbols::Symbols;

/// A stated stack is for the timed function. Up to this size, the others get all that there is.
const USUAL_STACK: u32 = 16 << 20;
/// How far a call runs between two looks at its guards, when it is known to overrun.
const SLICE: Clocks = Clocks(1 << 16);

/// The calls of a session. The cell holds the cycles that they have taken so far.
pub(super) type Work<'a, T> = dyn FnMut(&mut Caller<Halt>, &Cell<u64>) -> Result<T, Halt> + 'a;

/// Does `work` with the job's guest. It may be begun twice, as no device is started without need.
pub(super) fn with_code<T>(job: &Job, folder: &FolderRecord, work: &mut Work<T>) -> Result<T> {
    let memo = Memo::of(job);
    let memo = &mut *memo.lock().unwrap_or_else(PoisonError::into_inner);
    let mut outcome =
        work(&mut Caller::new(&mut Remembering { memo, code: None }, folder), &0.into());
    if matches!(outcome, Err(Halt::NotRemembered)) {
        let mut session = Session { job, folder, memo, work, symbols: None, outcome: None };
        let ended = memory::guest::run(&untimed(job), &mut session, None);
        outcome = match (session.outcome, ended) {
            (Some(Err(Halt::Event(_))) | None, Err(error)) if !matches!(error, Error::Stopped) => {
                return Err(error);
            }
            (outcome, _) => outcome.unwrap_or(Err(Halt::NotRemembered)),
        };
    }
    outcome.map_err(|halt| match halt {
        Halt::Flaw(flaw) => wrong_output(job, flaw),
        Halt::Error(error) => error,
        Halt::Event(_) | Halt::NotRemembered => {
            GuestFault::DriverCorrupted { guest: job.guest.name().to_owned() }.into()
        }
    })
}

fn untimed(job: &Job) -> Job {
    let mut platform = Platform::new(Config::new(Device::Ideal));
    platform.settings.engine = job.platform.settings.engine;
    let mut untimed = Job { platform, samples: 1, calls: 1, ..job.through_exchange(Vec::new()) };
    if untimed.binding.stack_bytes <= USUAL_STACK {
        untimed.binding.stack_bytes = 0;
    }
    untimed
}

/// Takes over when the guest first asks for an order, and gives up the run when its work is done.
struct Session<'a, 'w, T> {
    job: &'a Job,
    folder: &'a FolderRecord,
    memo: &'a mut Memo,
    work: &'a mut Work<'w, T>,
    symbols: Option<Symbols>,
    outcome: Option<Result<T, Halt>>,
}

impl<T> Monitor for Session<'_, '_, T> {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        if self.outcome.is_some() {
            return None;
        }
        let event = system.run(deadline);
        let petition = event.as_ref().ok().and_then(|event| Petition::of(event, system));
        let Some(Petition::Order(address)) = petition else { return Some(event) };

        let mut mailbox = Mailbox::new(self.job.guest.name(), false, Generator::supercop());
        mailbox.address = address;
        let (job, symbols, spent) = (self.job, self.symbols.as_ref()?, &Cell::new(0));
        let mut device = Running { job, symbols, system, mailbox, spent };
        let mut code = Remembering { memo: self.memo, code: Some(&mut device) };
        let outcome = (self.work)(&mut Caller::new(&mut code, self.folder), spent);
        // Code that was refused memory is not wrong, whatever it did next.
        let usage = system.memory_use().unwrap_or_default();
        let exhausted = MemoryError::of_refusal(job.guest.name(), &usage).map(Error::run);
        match self.outcome.insert(outcome.map_err(|halt| exhausted.map_or(halt, Halt::Error))) {
            Err(Halt::Event(event)) => Some(event.clone()),
            _ => None,
        }
    }

    fn mark(&mut self, mark: Milestone, _: &mut System) {
        if let Milestone::Loaded(symbols) = mark {
            self.symbols = Some(symbols.clone());
        }
    }

    fn allows_restart(&self) -> bool {
        true
    }
}

/// A guest that is waiting for an order.
struct Running<'a> {
    job: &'a Job,
    symbols: &'a Symbols,
    system: &'a mut System,
    mailbox: Mailbox<'a>,
    spent: &'a Cell<u64>,
}

impl Implementation for Running<'_> {
    type Error = Halt;

    fn call(&mut self, call: &Call) -> Result<Reply, Halt> {
        let bytes = call.inputs.iter().map(Vec::len).max().unwrap_or(0) as u32;
        let limit = self.job.platform.max_cycles.unwrap_or(self.job.cycle_limit(bytes));
        while self.mailbox.reserve(call, self.system)? {
            self.finish_order(limit)?;
        }
        let start = self.begin(call)?;
        let ended = self.finish_order(limit);
        let took = self.system.now() - start;
        self.spent.set(self.spent.get() + took.0);
        if let Some((address, trespass)) = self.mailbox.trespass(self.system) {
            let found = ended.ok().and_then(|()| self.find_overrun(call, took));
            let (guest, misconduct) =
                (self.job.guest.name().to_owned(), Misconduct::Write { address, trespass });
            let unplaced = GuestFault::Overrun { guest, call: call.name(), misconduct };
            return Err(found.unwrap_or(unplaced.into()).into());
        }
        ended?;
        Ok(self.mailbox.reply(call, self.system)?)
    }
}

impl Running<'_> {
    fn begin(&mut self, call: &Call) -> Result<Clocks> {
        self.mailbox.load(call, self.system)?;
        self.mailbox.order(Order::Call, self.system)?;
        Ok(self.system.now())
    }

    fn finish_order(&mut self, limit: u64) -> Result<(), Halt> {
        if self.run_until(self.system.now() + Clocks(limit))? {
            return Ok(());
        }
        let (pc, cause) = (self.system.registers().pc(), CrashCause::CycleLimit(limit));
        Err(Error::from(self.symbols.crash(self.system, self.job.guest.name(), pc, cause)).into())
    }

    /// Whether the guest has asked for the next order by then.
    fn run_until(&mut self, deadline: Clocks) -> Result<bool, Halt> {
        while self.system.now() < deadline {
            let event = self.system.run(deadline);
            if self.is_next_order(event)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_next_order(&mut self, event: Result<Event, Fault>) -> Result<bool, Halt> {
        let petition = event.as_ref().ok().and_then(|event| Petition::of(event, self.system));
        match (petition, event) {
            (Some(Petition::Order(_)), _) => return Ok(true),
            (Some(Petition::Random(address, count)), _) => {
                self.mailbox.give_random(address, count, self.system)?;
            }
            (_, event @ (Err(_) | Ok(Event::HostCall | Event::Exited(_)))) => {
                return Err(Halt::Event(event));
            }
            _ => {}
        }
        Ok(false)
    }

    /// Makes the call twice more: to learn roughly when it overruns, and then by which instruction.
    fn find_overrun(&mut self, call: &Call, took: Clocks) -> Option<Error> {
        let limit = 2 * took.0 + SLICE.0;
        let start = self.begin(call).ok()?;
        let (mut sound, mut has_ended) = (Clocks(0), false);
        while !has_ended && sound.0 < limit && self.mailbox.trespass(self.system).is_none() {
            sound = self.system.now() - start;
            has_ended = self.run_until(self.system.now() + SLICE).ok()?;
        }
        if !has_ended {
            self.finish_order(limit).ok()?;
        }

        let start = self.begin(call).ok()?;
        has_ended = self.run_until(start + Clocks(sound.0.saturating_sub(SLICE.0))).ok()?;
        has_ended |= self.mailbox.trespass(self.system).is_some();
        while !has_ended && self.system.now() < start + sound + SLICE + SLICE {
            let (pc, event) = (self.system.registers().pc(), self.system.step(Clocks::NEVER));
            has_ended = self.is_next_order(event).ok()?;
            if let Some((address, trespass)) = self.mailbox.trespass(self.system) {
                let misconduct = Misconduct::Write { address, trespass };
                let cause = CrashCause::Misconduct { call: call.name(), misconduct };
                return Some(
                    self.symbols.crash(self.system, self.job.guest.name(), pc, cause).into(),
                );
            }
        }
        None
    }
}
