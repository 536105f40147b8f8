//! The checks that a folder's guest passes once, when it is built.

use std::cell::Cell;

use bench_guest::catalogue::{FolderRecord, Interface, KnownAnswer, Options};
use bench_io::text::number::grouped;
use bench_oracle::folder::nist::Response;
use bench_oracle::folder::round_trip::{FIRST_MESSAGE_BYTES, draws};
use bench_oracle::folder::{Caller, Flaw, Function};
use bench_oracle::{Inputs, Part, Random, compare};

use super::halt::Halt;
use super::session::with_code;
use crate::error::Result;
use crate::request::{Benchmark, Job};

/// No further answer of an `.rsp` file is begun after this many cycles.
const RESPONSE_CYCLES: u64 = 100_000_000_000;
/// How many of them are kept, so that a measurement with the same inputs is compared with them.
const CONFIRMED_RESPONSES: usize = 8;

/// The answers that a guest must give. Each file's list comes with its name.
#[derive(Debug, Default)]
pub(crate) struct Expected {
    pub(crate) nistkat: Option<String>,
    pub(crate) checksum: Option<String>,
    pub(crate) responses: Option<(String, Vec<Response>)>,
    /// The text is what a result will say of them.
    pub(crate) vectors: Option<(String, Vec<KnownAnswer>)>,
}

/// Returns the folder's record, with what it has passed.
pub(crate) fn verify(
    job: &Job,
    folder: &FolderRecord,
    expected: &Expected,
) -> Result<FolderRecord> {
    with_code(job, folder, &mut |caller, spent| {
        let mut record = folder.clone();
        if let Some(checksum) = &expected.checksum {
            caller.check_checksum(checksum)?;
            record.passed.push("its checksumsmall".into());
        }
        if let Some(hash) = &expected.nistkat {
            record.confirmed.extend(caller.check_nistkat(hash)?);
            record.passed.push("its nistkat-sha256 in META.yml".into());
        }
        if let Some((file, responses)) = &expected.responses {
            check_responses(caller, file, responses, spent, &mut record)?;
        }
        if let Some((words, vectors)) = &expected.vectors {
            vectors.iter().try_for_each(|vector| check_vector(caller, vector))?;
            record.passed.push(words.clone());
        }
        // SUPERCOP's checksum has its own round trips, and its own rule for forgeries.
        if expected.checksum.is_none() {
            check_round_trip(caller)?;
        }
        Ok(record)
    })
}

fn check_responses(
    caller: &mut Caller<Halt>,
    file: &str,
    responses: &[Response],
    spent: &Cell<u64>,
    record: &mut FolderRecord,
) -> Result<(), Halt> {
    let (end, mut count) = (spent.get() + RESPONSE_CYCLES, 0);
    for response in responses.iter().take_while(|_| spent.get() < end) {
        let confirmed = caller.check_response(response)?;
        record.confirmed.extend(confirmed.into_iter().filter(|_| count < CONFIRMED_RESPONSES));
        count += 1;
    }
    let [passed, all] = [count, responses.len()].map(|count| grouped(count as u64));
    let share =
        if passed == all { format!("all {all}") } else { format!("the first {passed} of {all}") };
    record.passed.push(format!("known answers from {file} ({share} passed when it was built)"));
    Ok(())
}

fn check_vector(caller: &mut Caller<Halt>, vector: &KnownAnswer) -> Result<(), Halt> {
    let inputs = Inputs::of_vector(vector, Options::default());
    let output = caller.process(&vector.input, &inputs)?;
    compare(Part::Output, &output, &[&vector.output[..], &vector.result].concat()).map_err(
        |mismatch| Flaw::KnownAnswer { origin: vector.source.clone(), field: "output", mismatch },
    )?;
    caller.undo(&output, &vector.input, &inputs).map(drop)
}

fn check_round_trip(caller: &mut Caller<Halt>) -> Result<(), Halt> {
    let FolderRecord { interface, lengths, drbg, .. } = *caller.folder;
    let mut random = Random::new(Benchmark::DEFAULT_SEED, "round trip");
    let mut bytes = |count: u32| random.bytes(count as usize);
    match interface {
        Interface::Hash | Interface::Stream => {}
        Interface::Scalarmult => drop(caller.agree(&bytes(lengths.key), &bytes(lengths.key))?),
        Interface::Kem | Interface::Sign => {
            // The first known answer has made these calls already, if there is one.
            let mut all = draws(drbg, Benchmark::DEFAULT_SEED, FIRST_MESSAGE_BYTES);
            let draw = all.next().expect("the draws never end");
            caller.reseed(&draw.seed);
            let used = caller.exchange(&draw.message)?;
            if interface == Interface::Sign {
                let genuine = caller.next(Function::Open, &[&used.sent, &used.public_key]);
                caller.forge(&genuine, draw.message.len())?;
            }
        }
        Interface::Aead | Interface::Auth | Interface::Onetimeauth => {
            for (message_bytes, extra_bytes) in [(0, 0), (33, 5)] {
                let [key, iv, extra, message] =
                    [lengths.key, lengths.nonce, extra_bytes, message_bytes].map(&mut bytes);
                let inputs = Inputs { key, iv, extra, ..Inputs::default() };
                let output = caller.process(&message, &inputs)?;
                if let Some(genuine) = caller.undo(&output, &message, &inputs)? {
                    caller.forge(&genuine, message.len())?;
                }
            }
        }
    }
    Ok(())
}
