//! The memory in which a guest library runs.

use std::io::{self, Write};

use bench_guest::image::Image;
use palmos_hle::MemoryUse;

use super::attempt::{Attempt, for_rehearsal};
use super::fit::{self, extended_stack};
use crate::driver::Installation;
use crate::error::{Error, MemoryError, Misfit, Result};
use crate::request::Job;
use crate::run::host::{Observations, run_once};
use crate::run::monitor::{Monitor, NoMonitor};

/// Runs the job on the real device if that is sure to hold it, and otherwise in extended memory.
pub(in crate::run) fn run(
    job: &Job,
    monitor: &mut dyn Monitor,
    sink: Option<&mut dyn Write>,
) -> Result<(Observations, Option<Misfit>)> {
    // A period library was made for a real Palm, and is given no other.
    let Some(image) = &job.binding.code.image else {
        return Ok((run_once(job, monitor, sink)?, None));
    };
    if job.platform.rom.is_some() {
        return Ok((run_once(&for_real_palm(job)?, monitor, sink)?, None));
    }
    let mut sink = sink.map(|sink| NotingWriter { sink, is_written: false });
    let may_restart = monitor.allows_restart();
    if job.binding.stack_bytes > 0 && (may_restart || fits_as_stated(job, image)) {
        let real = attempt(job, monitor, sink.as_mut());
        let is_written = sink.as_ref().is_some_and(|sink| sink.is_written);
        if is_written || !may_restart || !real.lacked_memory(image) {
            return Ok((real.result?, None));
        }
    }
    let (seen, usage) = run_extended(job, image, monitor, sink.as_mut())?;
    Ok((seen, misfit(job, image, &usage)?))
}

/// The job with a stack that a real device can give it, or why no stack would do.
pub(crate) fn for_real_palm(job: &Job) -> Result<Job> {
    let mut real = job.clone();
    let Some(image) = &job.binding.code.image else { return Ok(real) };
    if job.binding.stack_bytes > 0 && fits_as_stated(job, image) {
        return Ok(real);
    }
    let (_, usage) = run_extended(job, image, &mut NoMonitor, None)?;
    if let Some(misfit) = misfit(job, image, &usage)? {
        let name = job.guest.name().to_owned();
        return Err(Error::run(MemoryError::DoesNotFit { name, misfit }));
    }
    real.binding.stack_bytes = usage.stack_bytes;
    Ok(real)
}

fn attempt(
    job: &Job,
    monitor: &mut dyn Monitor,
    sink: Option<&mut NotingWriter>,
) -> Attempt<Observations> {
    Attempt::make(monitor, |monitor| run_once(job, monitor, sink.map(|sink| sink as _)))
}

fn fits_as_stated(job: &Job, image: &Image) -> bool {
    let rehearsal = Job { platform: for_rehearsal(&job.platform), ..job.clone() };
    !attempt(&rehearsal, &mut NoMonitor, None).lacked_memory(image)
}

fn extended(job: &Job) -> Job {
    let mut job = Job { platform: job.platform.extended(), ..job.clone() };
    job.binding.stack_bytes = extended_stack(job.binding.stack_bytes);
    job
}

fn run_extended(
    job: &Job,
    image: &Image,
    monitor: &mut dyn Monitor,
    sink: Option<&mut NotingWriter>,
) -> Result<(Observations, MemoryUse)> {
    let extended = extended(job);
    let attempt = attempt(&extended, monitor, sink);
    let usage = attempt.usage;
    let script_bytes = match attempt.result {
        Ok(_) => 0,
        Err(_) => Installation::new(&extended)?.script.bytes.len() as u64,
    };
    let code_bytes = u64::from(image.copy_bytes().unwrap_or(0).max(job.binding.code.bytes()));
    let seen =
        attempt.last_word(job.guest.name(), script_bytes + code_bytes, job.binding.stack_bytes);
    Ok((seen?, usage))
}

fn misfit(job: &Job, image: &Image, usage: &MemoryUse) -> Result<Option<Misfit>> {
    let Installation { application, libraries, script, .. } = Installation::new(&extended(job))?;
    let resources = libraries.iter().chain([&application]).flat_map(|file| file.resources());
    let largest = resources.map(|resource| resource.data.len() as u32).max();
    let pieces = [
        ("its code", largest.unwrap_or(0)),
        ("its code with its globals", image.copy_bytes().unwrap_or(0)),
        ("its context, key or message", script.far_bytes()),
    ];
    Ok(fit::misfit(job.platform.settings.machine.device, usage, &pieces, 0))
}

/// Output cannot be taken back, so a run that has written some cannot begin again.
struct NotingWriter<'a> {
    sink: &'a mut dyn Write,
    is_written: bool,
}

impl Write for NotingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_written |= !bytes.is_empty();
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

#[cfg(test)]
mod tests {
    use mc68ez328::Device;

    use super::*;
    use crate::guest::Guest;
    use crate::request::Benchmark;

    fn job(benchmark: Benchmark, stack_bytes: u32) -> Job {
        let mut job = Job::new(&benchmark).unwrap();
        job.binding.stack_bytes = stack_bytes;
        job
    }

    #[test]
    fn both_memories_give_the_same_counts() {
        for &device in Device::ALL {
            let benchmark = Benchmark::new(Guest::built_in("aes-128").unwrap()).device(device);
            let [real, extended] = [4096, 0].map(|stack_bytes| {
                let (seen, misfit) =
                    run(&job(benchmark.clone(), stack_bytes), &mut NoMonitor, None).unwrap();
                (seen.samples[0].breakdown, seen.stack_bytes, seen.heap_bytes, misfit)
            });
            assert_eq!(real, extended, "{device}");
        }
    }

    #[test]
    fn the_verdict_turns_where_the_real_heap_is_full() {
        let mut job = job(Benchmark::new(Guest::built_in("arc4").unwrap()).size(16), 0);
        job.binding.buffers.extend([crate::guest::Buffer::Zeroed(60_000)]);
        let with_buffer = |bytes| {
            let mut job = job.clone();
            job.binding.buffers.push(crate::guest::Buffer::Zeroed(bytes));
            job
        };
        let fits =
            |bytes: &u32| run(&with_buffer(*bytes), &mut NoMonitor, None).unwrap().1.is_none();
        let sizes: Vec<u32> = (20_000..50_000).step_by(2).collect();
        let first_misfit = sizes[sizes.partition_point(fits)];
        for (bytes, runs) in [(first_misfit - 2, true), (first_misfit, false)] {
            let mut real = with_buffer(bytes);
            real.binding.stack_bytes = 1024;
            assert_eq!(run_once(&real, &mut NoMonitor, None).is_ok(), runs, "{bytes}");
        }
    }
}
