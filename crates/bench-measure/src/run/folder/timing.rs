//! Times one function of a folder: the others make its operands beforehand, and check it afterwards.

use std::io::{Read, Write};
use std::sync::PoisonError;

use bench_guest::catalogue::{FolderRecord, Interface, OPERATION_OPTION};
use bench_oracle::Random;
use bench_oracle::folder::round_trip::{Draw, FIRST_MESSAGE_BYTES, check_outputs, draws};
use bench_oracle::folder::{Call, Caller, Flaw, Function, Reply};
use sha2::Digest;

use super::halt::{Halt, wrong_output};
use super::memo::Memo;
use super::session::with_code;
use crate::error::{Error, GuestFault, Misfit, RequestError, Result, RunError};
use crate::guest::Guest;
use crate::request::{Benchmark, Job, Message};
use crate::run::host::Observations;
use crate::run::memory;
use crate::run::monitor::{Monitor, NoMonitor};
use crate::run::transfer::Outputs;

/// A longer result is left to `--output`.
const LONGEST_RESULT: usize = 16 * 1024;

type Outcome = (Observations, Option<Misfit>);

/// As `memory::guest::run`, for any guest.
pub(in crate::run) fn run(
    job: &Job,
    monitor: &mut dyn Monitor,
    sink: Option<&mut dyn Write>,
) -> Result<Outcome> {
    let Some(folder) = &job.guest.algorithm.folder else {
        return memory::guest::run(job, monitor, sink);
    };
    let function = Function::all_of(folder.interface)[job.operation()];
    let timing = || Ok::<_, Error>(Timing { job, folder, function, message: whole_message(job)? });
    let (outcome, output) = match function {
        Function::Encrypt => timing()?.encrypt(monitor)?,
        _ if job.needs_exchange() => timing()?.through_exchange(monitor)?,
        _ => return memory::guest::run(job, monitor, sink),
    };
    sink.map_or(Ok(()), |sink| sink.write_all(&output)).map_err(Error::writing)?;
    Ok(outcome)
}

fn whole_message(job: &Job) -> Result<Vec<u8>> {
    /// It must fit extended memory beside its ciphertext.
    const LIMIT: u32 = 16 << 20;
    if job.message_bytes() > LIMIT {
        let guest = job.guest.name().to_owned();
        return Err(RequestError::MessageExceedsChunk { guest, limit: LIMIT }.into());
    }
    let mut message = vec![0; job.message_bytes() as usize];
    job.message.open(job.seed)?.read_exact(&mut message).map_err(RunError::Input)?;
    Ok(message)
}

struct Timing<'a> {
    job: &'a Job,
    folder: &'a FolderRecord,
    function: Function,
    message: Vec<u8>,
}

impl Timing<'_> {
    /// The driver encrypts by itself. Only the folder knows how much of the result is the tag.
    fn encrypt(&self, monitor: &mut dyn Monitor) -> Result<(Outcome, Vec<u8>)> {
        let mut output = Vec::new();
        let (mut seen, misfit) = memory::guest::run(self.job, monitor, Some(&mut output))?;
        let inputs = &self.job.inputs[0];
        let sealed = with_code(self.job, self.folder, &mut |caller, _| {
            let sealed = caller.process(&self.message, inputs)?;
            let timed = output.get(..sealed.len()).unwrap_or_default();
            check_outputs(&caller.next(self.function, &[]), &[timed.to_vec()], &[&sealed])?;
            caller.undo(&sealed, &self.message, inputs)?;
            Ok(sealed)
        })?;
        seen.outputs = Outputs::default();
        seen.outputs.hash.update(&sealed);
        seen.outputs.result = sealed.get(self.message.len()..).map(<[u8]>::to_vec);
        Ok(((seen, misfit), sealed))
    }

    fn through_exchange(&self, monitor: &mut dyn Monitor) -> Result<(Outcome, Vec<u8>)> {
        let (job, samples) = (self.job, self.draws());
        let calls = with_code(job, self.folder, &mut |caller, _| {
            samples.iter().enumerate().map(|(n, draw)| self.prepare(caller, n, draw)).collect()
        })?;
        let timed = job.through_exchange(calls);
        let calls = &timed.folder_calls;
        let (mut seen, misfit) = match memory::guest::run(&timed, monitor, None) {
            // Outside the timer, the instruction at fault can be found.
            Err(error @ Error::Fault(GuestFault::Overrun { .. })) => {
                with_code(job, self.folder, &mut |caller, _| {
                    calls.iter().try_for_each(|call| caller.attempt(call).map(drop))
                })?;
                return Err(error);
            }
            outcome => outcome?,
        };

        let replies = std::mem::take(&mut seen.replies);
        let is_confirmed = self.check(calls, &replies, &samples)?;
        let mut outputs = replies.iter().map(|reply| match self.function {
            Function::Decrypt => reply.outputs[0].clone(),
            _ => reply.outputs.concat(),
        });
        let first = outputs.next().unwrap_or_default();
        seen.outputs = Outputs { is_confirmed, ..Outputs::default() };
        seen.outputs.hash.update(&first);
        if self.function == Function::Decrypt {
            self.check_with_oracle(&calls[0], &first)?;
        } else if self.function == Function::Verify {
            self.check_with_oracle(&calls[0], &self.message)?;
        } else {
            outputs.for_each(|output| seen.outputs.hash.update(output));
            seen.outputs.result = (first.len() <= LONGEST_RESULT).then(|| first.clone());
        }
        Ok(((seen, misfit), first))
    }

    /// One for each sample. Only a KEM or a signature scheme makes use of them.
    fn draws(&self) -> Vec<Draw> {
        let job = self.job;
        let is_drawn = matches!(job.message, Message::Seeded(_));
        let is_signed = self.folder.interface == Interface::Sign;
        let length = match self.function {
            Function::Sign | Function::Open => job.message_bytes(),
            _ if is_signed => FIRST_MESSAGE_BYTES,
            _ => 0,
        };
        let all = draws(self.folder.drbg, job.seed, length).take(job.samples as usize);
        let complete = |(draw, inputs): (Draw, &bench_oracle::Inputs)| Draw {
            seed: inputs.key[..].try_into().unwrap_or(draw.seed),
            message: if is_signed && !is_drawn { self.message.clone() } else { draw.message },
        };
        all.zip(job.inputs.iter().cycle()).map(complete).collect()
    }

    /// The timed call of sample `n`.
    fn prepare(&self, caller: &mut Caller<Halt>, n: usize, draw: &Draw) -> Result<Call, Halt> {
        let inputs = &self.job.inputs[n % self.job.inputs.len()];
        Ok(match self.function {
            Function::Decrypt | Function::Verify => {
                let is_sealed = self.is_given_sealed();
                let output = if is_sealed {
                    self.message.clone()
                } else {
                    caller.process(&self.message, inputs)?
                };
                caller.inverse(&output, &self.message, inputs).expect("the interface has one")
            }
            Function::MultiplyBase => caller.next(self.function, &[&inputs.key]),
            Function::Multiply if inputs.extra.is_empty() => {
                let [point] = caller.require(Function::MultiplyBase, &[&self.peer_scalar()])?;
                caller.next(self.function, &[&inputs.key, &point])
            }
            Function::Multiply => caller.next(self.function, &[&inputs.key, &inputs.extra]),
            _ => caller.lead_up(self.function, draw, self.job.other_secret.as_ref())?,
        })
    }

    /// Whether the message is a ciphertext with its tag, and not one to be encrypted first.
    fn is_given_sealed(&self) -> bool {
        self.function == Function::Decrypt
            && matches!(self.job.message, Message::Bytes(_) | Message::File(..))
    }

    fn peer_scalar(&self) -> Vec<u8> {
        Random::new(self.job.seed, "peer").bytes(self.folder.lengths.key as usize)
    }

    /// Returns whether every reply equals one that the folder's known answers confirm.
    fn check(&self, calls: &[Call], replies: &[Reply], samples: &[Draw]) -> Result<bool> {
        let job = self.job;
        let is_mismatched = job.other_secret.is_some();
        let mut unconfirmed = Vec::new();
        for ((call, reply), draw) in calls.iter().zip(replies).zip(samples) {
            if self.is_given_sealed() && reply.status != 0 && !reply.is_absent() {
                return Err(RunError::InputRejected { guest: job.guest.name().to_owned() }.into());
            } else if !(is_mismatched && self.function == Function::Decapsulate) {
                reply.check_status(call).map_err(|flaw| wrong_output(job, flaw))?;
            }
            match self.folder.confirmed.get(&call.digest()) {
                Some(known) if *known == reply.digest() => {}
                Some(_) => {
                    return Err(wrong_output(job, Flaw::Unconfirmed { function: call.name() }));
                }
                None => unconfirmed.push((call, reply, draw)),
            }
        }
        if !is_mismatched {
            with_code(job, self.folder, &mut |caller, _| {
                unconfirmed.iter().try_for_each(|(call, reply, draw)| {
                    caller.assume(call, reply);
                    self.round_trip(caller, call, reply, draw)
                })
            })?;
        }
        let memo = Memo::of(job);
        let mut memo = memo.lock().unwrap_or_else(PoisonError::into_inner);
        calls.iter().zip(replies).for_each(|(call, reply)| memo.insert(call, reply));
        Ok(unconfirmed.is_empty())
    }

    fn round_trip(
        &self,
        caller: &mut Caller<Halt>,
        call: &Call,
        reply: &Reply,
        draw: &Draw,
    ) -> Result<(), Halt> {
        match self.function {
            Function::Decrypt if !self.is_given_sealed() => {
                check_outputs(call, &reply.outputs, &[&self.message])?;
            }
            Function::Decrypt | Function::Verify => {}
            Function::Multiply if !self.job.inputs[0].extra.is_empty() => {}
            Function::Multiply | Function::MultiplyBase => {
                caller.agree(&call.inputs[0], &self.peer_scalar())?;
            }
            _ => {
                caller.reseed(&draw.seed);
                caller.exchange(&draw.message)?;
            }
        }
        Ok(())
    }

    /// A decryption or a verification is right if going forwards, with its output checked, gives
    /// what it was given.
    fn check_with_oracle(&self, call: &Call, plaintext: &[u8]) -> Result<()> {
        if self.job.oracle.is_none() && self.job.guest.on_host.is_none() {
            return Ok(());
        }
        let inputs = &self.job.inputs[0];
        let mut options = inputs.options.clone();
        options.0.retain(|name, _| name != "direction" && name != OPERATION_OPTION);
        let forwards = Job::new(&Benchmark {
            options,
            key: Some(inputs.key.clone()),
            iv: Some(inputs.iv.clone()),
            extra: Some(inputs.extra.clone()),
            message: Message::Bytes(plaintext.into()),
            ..Benchmark::new(Guest::clone(&self.job.guest))
        })?;
        let mut sealed = Vec::new();
        memory::guest::run(&forwards, &mut NoMonitor, Some(&mut sealed))?;
        sealed.truncate(call.inputs[0].len());
        check_outputs(call, &[sealed], &[&call.inputs[0]])
            .map_err(|flaw| wrong_output(self.job, flaw))
    }
}
