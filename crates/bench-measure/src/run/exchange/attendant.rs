//! Serves a folder's guest while the driver runs it.

use bench_guest::catalogue::Kind;
use bench_oracle::folder::{Call, Function, Generator, Reply};
use emu_core::Clocks;
use palmos_hle::{Event, Fault, System};

use super::mailbox::{Mailbox, Order, Petition};
use crate::error::{Error, GuestFault, Misconduct, Result};
use crate::guest::{Section, Slot};
use crate::request::Job;
use crate::run::monitor::{Milestone, Monitor};

/// Stands between the host and its monitor, and answers the guest's own requests itself.
pub(in crate::run) struct Attendant<'a> {
    job: &'a Job,
    monitor: &'a mut dyn Monitor,
    mailbox: Mailbox<'a>,
    /// The call of the sample in progress.
    call: Option<&'a Call>,
    samples: usize,
    is_timed: bool,
    replies: Vec<Reply>,
    error: Option<Error>,
}

impl<'a> Attendant<'a> {
    pub(in crate::run) fn new(job: &'a Job, monitor: &'a mut dyn Monitor) -> Self {
        let is_odd = job.options().word("alignment") == "odd";
        let mailbox = Mailbox::new(job.guest.name(), is_odd, Generator::of_seed(job.seed));
        let (call, samples, is_timed, replies, error) = Default::default();
        Self { job, monitor, mailbox, call, samples, is_timed, replies, error }
    }

    /// The reply to each sample's last call. An error is why it gave up the run.
    pub(in crate::run) fn into_replies(self) -> Result<Vec<Reply>> {
        self.error.map_or(Ok(self.replies), Err)
    }

    fn serve(&mut self, petition: Petition, system: &mut System) -> Result<()> {
        match petition {
            Petition::Random(address, count) => {
                self.mailbox.give_random(address, count, system)?;
                // A scheme's randomness is as secret as its key. A cipher's only masks it.
                let is_secret = self.job.guest.algorithm.kind == Kind::Operation;
                let slot = if is_secret { Slot::Key } else { Slot::Extra };
                self.monitor.mark(Milestone::Supplied(slot, address, count), system);
                Ok(())
            }
            Petition::Order(address) => {
                self.mailbox.address = address;
                let reserved = self.call.map(|call| self.mailbox.reserve(call, system));
                if reserved.transpose()? != Some(true) {
                    self.mailbox.order(Order::Leave, system)?;
                }
                Ok(())
            }
        }
    }

    /// Tells the monitor what each operand is, as the driver's host does of its buffers.
    fn announce(&mut self, call: &Call, system: &mut System) {
        let inputs: &[_] = match call.function {
            Function::Decrypt => &[Slot::Message, Slot::Extra, Slot::Iv, Slot::Key],
            Function::Verify => &[Slot::Extra, Slot::Message, Slot::Key],
            Function::Multiply | Function::MultiplyBase => &[Slot::Key, Slot::Extra],
            Function::Sign => &[Slot::Message, Slot::Key],
            Function::Open => &[Slot::Message, Slot::Extra],
            _ => &[Slot::Extra, Slot::Key],
        };
        let slots = call.rooms.iter().map(|_| &Slot::Output).chain(inputs);
        for (&slot, (address, length)) in slots.zip(self.mailbox.places()) {
            self.monitor.mark(Milestone::Supplied(slot, address, length), system);
            if slot == Slot::Key && !call.public_part.is_empty() {
                let (start, length) = (call.public_part.start, call.public_part.len());
                let public =
                    Milestone::Supplied(Slot::Extra, address + start as u32, length as u32);
                self.monitor.mark(public, system);
            }
        }
    }

    fn follow(&mut self, mark: Milestone, system: &mut System) -> Result<()> {
        if let Milestone::Entering(step) = mark {
            self.is_timed = step.section == Section::Timed;
            self.mailbox.renew_random();
            if step.section == Section::BeforeSample {
                self.call = self.job.folder_calls.get(self.samples);
                self.samples += 1;
            }
        }
        let Some(call) = self.call.filter(|_| self.is_timed) else { return Ok(()) };
        match mark {
            Milestone::Entering(_) => {
                self.mailbox.load(call, system)?;
                self.announce(call, system);
            }
            Milestone::Left => {
                if let Some((address, trespass)) = self.mailbox.trespass(system) {
                    let (guest, misconduct) =
                        (self.job.guest.name().to_owned(), Misconduct::Write { address, trespass });
                    return Err(GuestFault::Overrun { guest, call: call.name(), misconduct }.into());
                }
                self.replies.truncate(self.samples - 1);
                self.replies.push(self.mailbox.reply(call, system)?);
                self.monitor.progress(self.samples as f64 / f64::from(self.job.samples));
            }
            _ => {}
        }
        Ok(())
    }
}

impl Monitor for Attendant<'_> {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        while self.error.is_none() {
            let event = self.monitor.advance(system, deadline)?;
            let petition = event.as_ref().ok().and_then(|event| Petition::of(event, system));
            match petition.filter(|_| self.job.guest.algorithm.folder.is_some()) {
                Some(petition) => self.error = self.serve(petition, system).err(),
                None => return Some(event),
            }
        }
        None
    }

    fn mark(&mut self, mark: Milestone, system: &mut System) {
        if let Err(error) = self.follow(mark, system) {
            self.error.get_or_insert(error);
        }
        self.monitor.mark(mark, system);
    }

    fn progress(&mut self, done: f64) {
        if self.call.is_none() {
            self.monitor.progress(done);
        }
    }
}
