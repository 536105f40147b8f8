//! Moves inputs into the driver's buffers and outputs out of them, checking as it goes.

use std::cell::RefCell;
use std::io::{Read, Write};

use bench_guest::catalogue::Kind;
use bench_oracle::{BackgroundChecker, Checker, Inputs, Part, compare, compare_from};
use emu_core::Address;
use palmos_hle::System;
use sha2::{Digest, Sha256};

use super::monitor::{Milestone, Monitor};
use super::on_host::HostRun;
use crate::driver::Script;
use crate::error::{Error, GuestFault, OutputProblem, Result, RunError, WrongOutput};
use crate::guest::{Argument, Call, Returns, Slot};
use crate::request::Job;

/// What came out of the guest.
#[derive(Debug, Default)]
pub(super) struct Outputs {
    /// Of the first message or, for an operation, of every sample's result.
    pub(super) hash: Sha256,
    /// The first digest, tag or result.
    pub(super) result: Option<Vec<u8>>,
    /// The last sample's.
    pub(super) figures: Vec<u32>,
    /// Whether they all equal known answers of a folder.
    pub(super) is_confirmed: bool,
}

/// One message on its way through the guest.
struct MessageStream {
    source: Box<dyn Read>,
    checker: Option<BackgroundChecker>,
    left: u32,
}

pub(super) struct Transfer<'a, 'w> {
    job: &'a Job,
    script: &'a Script,
    /// Where the script lies.
    pub(super) base: Address,
    sample: usize,
    stream: Option<MessageStream>,
    piece: Vec<u8>,
    /// The IV as this sample's first timed call found it.
    first_iv: Option<Vec<u8>>,
    /// Messages or results, checked to their end.
    finished: u64,
    bytes_done: u64,
    sink: Option<&'w mut dyn Write>,
    outputs: Outputs,
    /// It is started when the guest gives its first output.
    on_host: Option<HostRun>,
    /// The buffers that have been filled since a monitor was last told.
    supplied: RefCell<Vec<(Slot, Address, u32)>>,
}

impl<'a, 'w> Transfer<'a, 'w> {
    pub(super) fn new(job: &'a Job, script: &'a Script, sink: Option<&'w mut dyn Write>) -> Self {
        let (base, sample, stream, piece, finished, bytes_done, outputs) = Default::default();
        let supplied = RefCell::default();
        Self {
            job,
            script,
            base,
            sample,
            stream,
            piece,
            first_iv: None,
            finished,
            bytes_done,
            sink,
            outputs,
            on_host: None,
            supplied,
        }
    }

    fn inputs(&self) -> &'a Inputs {
        &self.job.inputs[self.sample % self.job.inputs.len()]
    }

    fn kind(&self) -> Kind {
        self.job.guest.algorithm.kind
    }

    pub(super) fn start_sample(&mut self, sample: usize, system: &mut System) -> Result<()> {
        (self.sample, self.first_iv) = (sample, None);
        for slot in [Slot::Key, Slot::Iv, Slot::Extra] {
            self.write(system, slot, slot.contents(self.inputs()))?;
        }
        for &(offset, slot) in &self.script.lengths {
            let length = (slot.contents(self.inputs()).len() as u32).to_be_bytes();
            system.write(self.base + offset, &length).map_err(|_| self.driver_corrupted())?;
        }
        Ok(())
    }

    /// Returns the number of message bytes that the call is given.
    pub(super) fn before(&mut self, call: &Call, system: &mut System) -> Result<u32> {
        if self.stream.is_none() && self.script.starts_timed_work(call) {
            self.renew_iv(system)?;
        }
        if call.takes(Slot::Result) {
            // Or a guest that wrote nothing would pass on the last call's result.
            self.write(system, Slot::Result, &vec![0; self.job.result_bytes as usize])?;
        }
        if !call.takes(Slot::Message) {
            return Ok(0);
        }
        let mut stream = self.take_stream()?;
        let length = stream.left.min(self.script.piece_bytes);
        self.piece.resize(length as usize, 0);
        let read = stream.source.read_exact(&mut self.piece);
        read.map_err(RunError::Input)?;
        stream.left -= length;
        self.stream = Some(stream);
        self.write(system, Slot::Message, &self.piece)?;
        Ok(length)
    }

    /// Many libraries chain their calls by writing the IV back, but each message starts afresh.
    fn renew_iv(&mut self, system: &mut System) -> Result<()> {
        match &self.first_iv {
            Some(iv) => self.write(system, Slot::Iv, iv)?,
            None => {
                self.first_iv = Some(self.read(system, Slot::Iv, self.inputs().iv.len())?.into())
            }
        }
        Ok(())
    }

    pub(super) fn after(&mut self, call: &Call, system: &mut System) -> Result<()> {
        match call.returns {
            Some(Returns::Pointer(index)) => self.pass_pointer(index, system)?,
            Some(Returns::ResultLength) => self.pad_result(system)?,
            Some(Returns::Result) => self.store_result(system)?,
            None => {}
        }
        if call.takes(Slot::Message) {
            self.drain(
                if call.takes(Slot::Output) { Slot::Output } else { Slot::Message },
                system,
            )?;
        }
        let has_more_pieces =
            call.is_piecewise() && self.stream.as_ref().is_some_and(|stream| stream.left > 0);
        self.carry_result(call, has_more_pieces, system)?;
        if call.gives_result() && !has_more_pieces && self.job.result_bytes > 0 {
            self.finish(system)?;
        }
        if call.takes(Slot::Figures) {
            let bytes =
                self.read(system, Slot::Figures, 4 * self.job.guest.algorithm.figures.len())?;
            self.outputs.figures =
                bytes.as_chunks().0.iter().copied().map(u32::from_be_bytes).collect();
        }
        Ok(())
    }

    /// Gives the pointer in A0 to every step that takes it.
    fn pass_pointer(&self, index: usize, system: &mut System) -> Result<()> {
        let pointer = system.registers().a(0).to_be_bytes();
        for (offset, _) in self.script.returned.iter().filter(|(_, wanted)| *wanted == index) {
            system.write(self.base + *offset, &pointer).map_err(|_| self.driver_corrupted())?;
        }
        Ok(())
    }

    fn store_result(&self, system: &mut System) -> Result<()> {
        let register = system.registers().d(0).to_be_bytes();
        self.write(system, Slot::Result, &register[4 - self.result_length().min(4)..])
    }

    /// Gives a call what it has just returned, or its first value for the next message.
    fn carry_result(&self, call: &Call, has_more_pieces: bool, system: &mut System) -> Result<()> {
        let Some((offset, first)) = call.carried_result() else { return Ok(()) };
        let returned = has_more_pieces.then(|| system.registers().d(0));
        let bytes = match first {
            Argument::CarriedWord(first) => {
                returned.map_or(first, |d0| d0 as u16).to_be_bytes().to_vec()
            }
            Argument::CarriedLong(first) => returned.unwrap_or(first).to_be_bytes().to_vec(),
            _ => return Ok(()),
        };
        let place = self.base + self.script.arguments_of(call) + offset;
        system.write(place, &bytes).map_err(|_| self.driver_corrupted())
    }

    /// Restores the leading zeros of a number whose length is in D0.
    fn pad_result(&self, system: &mut System) -> Result<()> {
        let (width, written) = (self.result_length(), system.registers().d(0) as u16);
        let number = self.read(system, Slot::Result, width.min(written.into()))?;
        let padded = [&vec![0; width - number.len()], number].concat();
        self.write(system, Slot::Result, &padded)
    }

    fn expected_result(&self) -> Option<&'a Vec<u8>> {
        self.job.results.get(self.sample).filter(|_| self.job.oracle.is_some())
    }

    fn result_length(&self) -> usize {
        self.expected_result().map_or(self.job.result_bytes as usize, Vec::len)
    }

    fn take_stream(&mut self) -> Result<MessageStream> {
        if let Some(stream) = self.stream.take() {
            return Ok(stream);
        }
        let (job, block_bytes) = (self.job, self.job.guest.algorithm.block_bytes);
        Ok(MessageStream {
            source: job.message.open(job.seed)?,
            checker: BackgroundChecker::new(job.message_bytes(), || {
                Checker::new(job.oracle?.model, block_bytes, self.inputs())
            }),
            left: job.message_bytes(),
        })
    }

    fn drain(&mut self, slot: Slot, system: &System) -> Result<()> {
        let mut stream = self.take_stream()?;
        let length = if self.kind().is_cipher() { self.piece.len() } else { 0 };
        let output = self.read(system, slot, length)?;
        let checked =
            stream.checker.map(|checker| checker.piece(&mut self.piece, output)).transpose();
        stream.checker = checked.map_err(|problem| self.wrong_output(problem))?;
        self.compare_with_host(Part::Output, output, output.len(), self.bytes_done)?;
        self.record(output)?;
        self.bytes_done += self.piece.len() as u64;
        if stream.left == 0 && self.job.result_bytes == 0 {
            let verdict = stream.checker.map_or(Ok(()), |checker| checker.finish(&[]));
            verdict.map_err(|problem| self.wrong_output(problem))?;
            self.finished += 1;
        } else {
            self.stream = Some(stream);
        }
        Ok(())
    }

    fn finish(&mut self, system: &System) -> Result<()> {
        let expected = self.expected_result();
        let result = self.read(system, Slot::Result, self.result_length())?;
        let stream = self.take_stream()?;
        let verdict = match (expected, stream.checker) {
            _ if stream.left > 0 => return Err(self.wrong_output(OutputProblem::MessageUnfinished)),
            (Some(expected), _) => compare(Part::Result, result, expected),
            (None, Some(checker)) => checker.finish(result),
            (None, None) => Ok(()),
        };
        verdict.map_err(|problem| self.wrong_output(problem))?;
        self.compare_with_host(Part::Result, result, self.job.result_bytes as usize, 0)?;
        self.record(result)?;
        self.outputs.result.get_or_insert_with(|| result.to_vec());
        self.finished += 1;
        Ok(())
    }

    /// The host gives `room` bytes, which start with those `found`. `done` bytes came before them.
    fn compare_with_host(
        &mut self,
        part: Part,
        found: &[u8],
        room: usize,
        done: u64,
    ) -> Result<()> {
        let job = self.job;
        let Some(program) = &job.guest.on_host else { return Ok(()) };
        let guest = || job.guest.name().to_owned();
        let failed = |problem| RunError::OnHost { guest: guest(), problem };
        let mut run = match self.on_host.take() {
            Some(run) => run,
            None => HostRun::start(program, job, self.script.piece_bytes)
                .map_err(|error| failed(error.into()))?,
        };
        let expected = run.take(room).map_err(failed)?;
        self.on_host = Some(run);
        let start = done % job.message.length().max(1);
        compare_from(start, part, found, &expected[..found.len()])
            .map_err(|mismatch| WrongOutput::OnHost { guest: guest(), mismatch }.into())
    }

    fn record(&mut self, output: &[u8]) -> Result<()> {
        if self.finished == 0 || self.kind() == Kind::Operation {
            self.outputs.hash.update(output);
        }
        match self.sink.as_mut().filter(|_| self.finished == 0) {
            Some(sink) => sink.write_all(output).map_err(Error::writing),
            None => Ok(()),
        }
    }

    /// How many messages or results the job has in all.
    fn expected(&self) -> u64 {
        let calls = if self.kind() == Kind::Operation { 1 } else { self.job.calls };
        let has_output = self.job.message_bytes() > 0 || self.job.result_bytes > 0;
        u64::from(has_output) * u64::from(self.job.samples) * u64::from(calls)
    }

    /// The share of the work that is done.
    pub(super) fn progress(&self) -> f64 {
        let messages = match self.job.message_bytes() {
            0 => self.finished as f64,
            length => self.bytes_done as f64 / f64::from(length),
        };
        messages / self.expected().max(1) as f64
    }

    /// Fails unless every output was seen.
    pub(super) fn into_outputs(self) -> Result<Outputs> {
        if self.finished < self.expected() {
            let functions = match self.kind() {
                Kind::Stream | Kind::Block => "guest_process",
                Kind::Operation => "guest_operate and guest_finish",
                _ => "guest_process and guest_finish",
            };
            return Err(self.wrong_output(OutputProblem::NoOutput { functions }));
        }
        Ok(self.outputs)
    }

    fn address(&self, system: &System, slot: Slot) -> Result<Address> {
        let (offset, skip) = self.script.pointer(slot);
        let pointer = system.read(self.base + offset, 4).ok().and_then(<[u8]>::first_chunk);
        Ok(Address(u32::from_be_bytes(*pointer.ok_or_else(|| self.driver_corrupted())?)) + skip)
    }

    fn read<'s>(&self, system: &'s System, slot: Slot, length: usize) -> Result<&'s [u8]> {
        system.read(self.address(system, slot)?, length).map_err(|_| self.driver_corrupted())
    }

    fn write(&self, system: &mut System, slot: Slot, bytes: &[u8]) -> Result<()> {
        let address = self.address(system, slot)?;
        self.supplied.borrow_mut().push((slot, address, bytes.len() as u32));
        system.write(address, bytes).map_err(|_| self.driver_corrupted())
    }

    /// Tells `monitor` what has been written for the guest.
    pub(super) fn announce(&mut self, monitor: &mut dyn Monitor, system: &mut System) {
        for (slot, address, length) in self.supplied.get_mut().drain(..) {
            monitor.mark(Milestone::Supplied(slot, address, length), system);
        }
    }

    pub(super) fn driver_corrupted(&self) -> Error {
        GuestFault::DriverCorrupted { guest: self.job.guest.name().to_owned() }.into()
    }

    fn wrong_output(&self, problem: impl Into<OutputProblem>) -> Error {
        let (guest, oracle) =
            (self.job.guest.name().to_owned(), self.job.oracle.map(|oracle| oracle.by));
        WrongOutput::Run { guest, problem: problem.into(), oracle, mode: self.job.mode_hint() }
            .into()
    }
}
