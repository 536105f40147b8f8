//! The name of a result: all that sets it apart from others, and nothing that is a default.

use bench_guest::catalogue::{Options, Variant};
use bench_io::text::number::size;
use mc68ez328::Device;

use super::measurement::Measurement;
use super::what_if::WhatIf;
use crate::device::{Hardware, Platform};
use crate::request::Job;

/// The parts of a result's name.
#[derive(Debug)]
pub struct ResultName<'a> {
    benchmark: &'a str,
    caveat: Option<&'a str>,
    changed_options: &'a Options,
    variant: Variant,
    device: &'a str,
    clock_hz: u32,
    hardware: Option<Hardware>,
    has_rom: bool,
    bytes: u64,
    calls: u32,
}

impl<'a> ResultName<'a> {
    /// The name of a finished run.
    pub fn of(run: &'a Measurement) -> Self {
        Self {
            benchmark: &run.benchmark,
            caveat: run.caveat.as_deref(),
            changed_options: &run.changed_options,
            variant: run.variant,
            device: &run.device,
            clock_hz: run.clock_hz,
            hardware: run.what_if.map(|what_if| what_if.hardware),
            has_rom: run.provenance.os_rom_sha256.is_some(),
            bytes: run.bytes,
            calls: run.calls,
        }
    }

    /// The name that a job's result will have.
    pub fn of_job(job: &'a Job) -> Self {
        let machine = &job.platform.settings.machine;
        Self {
            benchmark: job.guest.name(),
            caveat: job.guest.algorithm.caveat.as_deref(),
            changed_options: &job.changed_options,
            variant: job.variant,
            device: machine.device.name(),
            clock_hz: machine.clock.0,
            hardware: job.platform.what_if,
            has_rom: job.platform.rom.is_some(),
            bytes: job.message.length(),
            calls: job.calls,
        }
    }

    /// `ssc2 form=portable (reconstructed)`
    pub fn label(&self) -> String {
        let caveat = self.caveat.map(|caveat| format!("({caveat})")).unwrap_or_default();
        joined([self.benchmark.to_owned(), self.changed_options.to_string(), caveat])
    }

    /// `arc4 paper palm-v`: the name without the amount of work.
    pub fn series(&self) -> String {
        let machine = machine_label(self.device, self.clock_hz, self.hardware, self.has_rom);
        joined([self.label(), self.variant.to_string(), machine])
    }

    /// `arc4 paper palm-v 2KB x10`. Baselines and CI histories are keyed by it.
    pub fn full(&self) -> String {
        let size =
            if self.bytes > 0 { size(self.bytes).replace([' ', ','], "") } else { String::new() };
        let calls = if self.calls > 1 { format!("x{}", self.calls) } else { String::new() };
        joined([self.series(), size, calls])
    }
}

fn machine_label(device: &str, clock_hz: u32, hardware: Option<Hardware>, has_rom: bool) -> String {
    let is_own_clock = device.parse().is_ok_and(|device: Device| device.clock().0 == clock_hz);
    let clock = if is_own_clock { String::new() } else { format!("{clock_hz}Hz") };
    let hardware = hardware.map(|hardware| format!("({hardware})")).unwrap_or_default();
    let rom = if has_rom { "(ROM)" } else { "" }.to_owned();
    joined([device.to_owned(), clock, hardware, rom])
}

/// `palm-v (ROM)`: the part of a result's name that says where it ran.
pub fn platform_label(platform: &Platform) -> String {
    let machine = &platform.settings.machine;
    machine_label(machine.device.name(), machine.clock.0, platform.what_if, platform.rom.is_some())
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A device's name, with any changes to it.
pub fn device_label(name: &str, what_if: Option<WhatIf>) -> String {
    what_if.map_or_else(|| name.to_owned(), |what_if| format!("{name} with {}", what_if.hardware))
}
