//! Turns a job into a measurement.

use std::io::Write;

use bench_guest::catalogue::{Kind, KnownAnswer};
use bench_io::text::number::counted;
use sha2::Digest;

use super::monitor::{Monitor, NoMonitor};
use super::samples::Counters;
use super::{folder, samples, vectors};
use crate::error::{Error, Result};
use crate::guest::Buffer;
use crate::request::{Benchmark, Job};
use crate::results::{Measurement, Provenance, Sample, WhatIf};

const SAME_SOURCE: &str = "the same source compiled for the host, which shares its mistakes";

impl Benchmark {
    /// Measures the guest and checks its output. A wrong output is an error.
    pub fn run(&self) -> Result<Measurement> {
        self.run_with(&mut NoMonitor, None)
    }

    /// As [`run`](Self::run), with the monitor and the output of [`measure`].
    pub fn run_with(
        &self,
        monitor: &mut dyn Monitor,
        output: Option<&mut dyn Write>,
    ) -> Result<Measurement> {
        measure(&Job::new(self)?, monitor, output)
    }
}

/// The one way to a measurement, for every command.
///
/// `output` gets the first call's ciphertext, and then its digest, tag or result. It may have had
/// a part of them when an error comes.
pub fn measure(
    job: &Job,
    monitor: &mut dyn Monitor,
    output: Option<&mut dyn Write>,
) -> Result<Measurement> {
    // The test vectors come second, so that a monitor can watch a broken guest go wrong.
    let outcome = folder::run(job, monitor, output);
    if matches!(&outcome, Ok(_) | Err(Error::Fault(_) | Error::WrongOutput(_))) {
        check_buffers_without_rom(job)?;
    }
    let (seen, misfit) = outcome?;
    let vectors = if job.binding.defect.is_none() { vectors::check(job, false)? } else { vec![] };
    let verified_by = verified_by(job, vectors);

    let (algorithm, code) = (&job.guest.algorithm, &job.binding.code);
    let machine = &job.platform.settings.machine;
    let (mean, samples) = summarise(job, &seen.samples);
    let cycles = mean.breakdown.total();
    let what_if = job
        .platform
        .what_if
        .map(|hardware| real_cycles(job).map(|real| WhatIf::comparing(hardware, real, cycles)));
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
        bytes: job.message.length(),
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
        fits_palm: misfit.is_none(),
        fits_palm_reason: misfit.map(|misfit| misfit.to_string()),
        figures: algorithm.figures.iter().cloned().zip(seen.outputs.figures).collect(),
        verified: verified_by.is_some(),
        output_checked: seen.outputs.is_confirmed
            || job.oracle.is_some()
            || job.guest.on_host.is_some(),
        verified_by,
        defect: job.binding.defect.clone(),
        result: seen.outputs.result.map(hex::encode),
        output_sha256: hex::encode(seen.outputs.hash.finalize()),
        estimated_costs: seen.estimated_costs.into_iter().map(String::from).collect(),
        printed: seen.printed,
        published: None,
        what_if,
        samples,
        provenance: Provenance {
            version: bench_io::VERSION.to_owned(),
            image_sha256: code.sha256.clone(),
            compiler: built_with.map(|(compiler, _)| compiler.to_owned()),
            flags: built_with.map(|(_, flags)| flags.to_owned()),
            runtime: code.image.as_ref().and_then(|image| image.runtime()).map(str::to_owned),
            ram_wait_states: seen.wait_states.ram,
            rom_wait_states: seen.wait_states.rom,
            os_rom_sha256: job.platform.rom.as_ref().map(|file| file.sha256.clone()),
            seed: job.seed,
        },
    })
}

/// Only the HLE guards the buffers, so a job under a ROM runs there too, as far as it can.
fn check_buffers_without_rom(job: &Job) -> Result<()> {
    if job.platform.rom.is_none() {
        return Ok(());
    }
    let mut twin = job.clone();
    twin.platform.rom = None;
    let outcome = folder::run(&twin, &mut NoMonitor, None);
    outcome.err().filter(Error::is_misconduct).map_or(Ok(()), Err)
}

fn real_cycles(job: &Job) -> Result<u64> {
    let (seen, _) =
        folder::run(&Job { platform: job.platform.real(), ..job.clone() }, &mut NoMonitor, None)?;
    Ok(summarise(job, &seen.samples).0.breakdown.total())
}

/// A scheme's slow samples are no outliers: it has drawn again, and that is a part of its cost.
fn summarise(job: &Job, readings: &[Counters]) -> (Counters, Vec<Sample>) {
    let algorithm = &job.guest.algorithm;
    samples::summarise(readings, algorithm.folder.is_some() && algorithm.kind == Kind::Operation)
}

fn verified_by(job: &Job, mut vectors: Vec<&KnownAnswer>) -> Option<String> {
    vectors.retain(|vector| job.oracle.is_some() || vectors::vouches_for(vector, job));
    let references = references(job.oracle.map(|oracle| oracle.by), vectors.into_iter());
    let passed = job.guest.algorithm.folder.iter().flat_map(|folder| folder.passed.clone());
    let on_host = job.guest.on_host.as_ref().map(|_| SAME_SOURCE.to_owned());
    let all = [references].into_iter().chain(passed).chain(on_host).filter(|it| !it.is_empty());
    Some(all.collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty())
}

/// `RustCrypto's rc4; 2 known answers from RFC 6229`, or nothing if there is neither.
pub fn references<'a>(
    oracle: Option<&str>,
    vectors: impl ExactSizeIterator<Item = &'a KnownAnswer>,
) -> String {
    let count = vectors.len();
    let mut sources = Vec::new();
    for vector in vectors {
        if !sources.contains(&&*vector.source) {
            sources.push(&*vector.source);
        }
    }
    let noun = counted(count as u64, "known answer");
    let separator = if sources.iter().any(|source| source.contains(',')) { "; " } else { ", " };
    let vectors = (count > 0).then(|| format!("{noun} from {}", sources.join(separator)));
    oracle.into_iter().chain(vectors.as_deref()).collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
mod tests {
    use mc68ez328::Hertz;

    use super::*;
    use crate::device::Hardware;
    use crate::guest::Guest;

    fn arc4() -> Benchmark {
        Benchmark::new(Guest::built_in("arc4").unwrap()).size(16)
    }

    /// The command line refuses these before they get here.
    #[test]
    fn a_senseless_request_is_an_error() {
        let changed = |change: fn(&mut Hardware)| {
            let mut hardware = Hardware::default();
            change(&mut hardware);
            arc4().hardware(hardware)
        };
        for (benchmark, words) in [
            (arc4().clock(Hertz(0)), "clock"),
            (arc4().size(u64::MAX), "at most 1 GB"),
            (arc4().calls(0), "calls"),
            (changed(|hardware| hardware.ram_waits = Some(255)), "0 to 15"),
            (changed(|hardware| hardware.rom_waits = Some(16)), "0 to 15"),
            (changed(|hardware| hardware.shift_clocks = Some(0)), "4 clocks"),
            (changed(|hardware| hardware.multiply_clocks = Some(3)), "4 clocks"),
        ] {
            let message = benchmark.run().unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
        assert!(arc4().max_cycles(u64::MAX).run().unwrap().verified);
    }
}
