//! Turns a job into a measurement. Nothing here prints.

pub(crate) mod answers;
mod host;
mod monitor;
mod samples;
mod transfer;

use std::io::Write;

use bench_guest::catalogue::KnownAnswer;
use sha2::Digest;

use crate::guest::Buffer;
use crate::job::Job;
use crate::{Measurement, Provenance, Result, WhatIf, published};

pub(crate) use host::over_limit;
pub(crate) use monitor::{Mark, Monitor, Unwatched};
pub(crate) use samples::Reading;

/// `output` gets the first call's ciphertext, and then its digest, tag or result. It may have had
/// a part of them when an error comes.
pub(crate) fn measure(
    job: &Job,
    monitor: &mut dyn Monitor,
    output: Option<&mut dyn Write>,
) -> Result<Measurement> {
    // The known answers come second, so that a monitor can watch a broken guest go wrong.
    let seen = host::run(job, monitor, output)?;
    let answers = if job.binding.defect.is_none() { answers::check(job, false)? } else { vec![] };
    let verified_by = verified_by(job, answers);

    let (algorithm, code) = (&job.guest.algorithm, &job.binding.code);
    let machine = &job.platform.settings.machine;
    let (mean, samples) = samples::summarise(&seen.samples);
    let cycles = mean.breakdown.total();
    let what_if = job.platform.what_if.map(|it| Ok(WhatIf::new(it, real_cycles(job)?, cycles)));
    let what_if = what_if.transpose()?;
    let seconds = cycles as f64 / f64::from(machine.clock.0);
    let all_bytes = f64::from(job.message_bytes()) * f64::from(job.calls);
    let context_bytes = job.binding.buffers.iter().map(|buffer| match buffer {
        Buffer::Zeroed(size) => *size,
        Buffer::Record(_) => 0,
    });
    let copy_bytes = code.image.as_ref().and_then(|image| image.copy_bytes());
    let built_with = code.image.as_ref().and_then(|image| image.built_with());

    Ok(Measurement {
        benchmark: algorithm.name.clone(),
        title: algorithm.title.clone(),
        caveat: algorithm.caveat.clone(),
        variant: job.variant,
        options: job.options().clone(),
        changed_options: job.changed_options.clone(),
        device: machine.device.name().to_owned(),
        clock_hz: machine.clock.0,
        bytes: job.message.len(),
        calls: job.calls,
        cycles,
        ticks: mean.ticks,
        instructions: mean.instructions,
        seconds,
        bytes_per_second: all_bytes / seconds,
        cycles_per_byte: (all_bytes > 0.0).then(|| cycles as f64 / all_bytes),
        setup_cycles: mean.setup,
        bulk_cycles: mean.bulk,
        breakdown: mean.breakdown,
        stack_bytes: seen.stack_bytes,
        heap_bytes: seen.heap_bytes + context_bytes.chain(copy_bytes).sum::<u32>(),
        code_bytes: code.bytes(),
        figures: algorithm.figures.iter().cloned().zip(seen.outputs.figures).collect(),
        verified: verified_by.is_some(),
        verified_by,
        defect: job.binding.defect.clone(),
        result: seen.outputs.result.map(hex::encode),
        output_sha256: hex::encode(seen.outputs.hash.finalize()),
        estimated_costs: seen.estimated_costs.into_iter().map(String::from).collect(),
        published: published::figure_for(job).filter(|_| what_if.is_none()),
        what_if,
        samples,
        provenance: Provenance {
            version: crate::VERSION.to_owned(),
            image_sha256: code.sha256.clone(),
            compiler: built_with.map(|(compiler, _)| compiler.to_owned()),
            flags: built_with.map(|(_, flags)| flags.to_owned()),
            ram_wait_states: seen.wait_states.ram,
            rom_wait_states: seen.wait_states.rom,
            os_rom_sha256: job.platform.rom.as_ref().map(|file| file.sha256.clone()),
            seed: job.seed,
        },
    })
}

fn real_cycles(job: &Job) -> Result<u64> {
    let seen =
        host::run(&Job { platform: job.platform.real(), ..job.clone() }, &mut Unwatched, None)?;
    Ok(samples::summarise(&seen.samples).0.breakdown.total())
}

fn verified_by(job: &Job, mut answers: Vec<&KnownAnswer>) -> Option<String> {
    answers.retain(|answer| job.oracle.is_some() || answers::vouches_for(answer, job));
    let references = references(job.oracle.map(|oracle| oracle.by), answers.into_iter());
    Some(references).filter(|text| !text.is_empty())
}

/// `RustCrypto's rc4; 2 known answers from RFC 6229`, or nothing if there is neither.
pub(crate) fn references<'a>(
    oracle: Option<&str>,
    answers: impl ExactSizeIterator<Item = &'a KnownAnswer>,
) -> String {
    let count = answers.len();
    let mut sources = Vec::new();
    for answer in answers {
        if !sources.contains(&&*answer.source) {
            sources.push(&*answer.source);
        }
    }
    let noun = crate::report::number::counted(count as u64, "known answer");
    let separator = if sources.iter().any(|source| source.contains(',')) { "; " } else { ", " };
    let answers = (count > 0).then(|| format!("{noun} from {}", sources.join(separator)));
    oracle.into_iter().chain(answers.as_deref()).collect::<Vec<_>>().join("; ")
}
