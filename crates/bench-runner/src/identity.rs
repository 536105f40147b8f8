//! The name of a result: all that sets it apart from others, and nothing that is a default.

use bench_guest::catalogue::{Options, Variant};
use mc68ez328::Device;

use crate::job::Job;
use crate::report::number::size;
use crate::{Hardware, Measurement};

#[derive(Debug)]
pub(crate) struct Identity<'a> {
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

impl Identity<'_> {
    /// `ssc2 form=portable (reconstructed)`
    pub(crate) fn label(&self) -> String {
        let caveat = self.caveat.map(|caveat| format!("({caveat})")).unwrap_or_default();
        joined([self.benchmark.to_owned(), self.changed_options.to_string(), caveat])
    }

    /// `arc4 paper palm-v`: the name without the amount of work.
    pub(crate) fn series(&self) -> String {
        let is_own_clock =
            self.device.parse().is_ok_and(|it: Device| it.clock().0 == self.clock_hz);
        let clock = if is_own_clock { String::new() } else { format!("{}Hz", self.clock_hz) };
        let hardware = self.hardware.map(|it| format!("({it})")).unwrap_or_default();
        let rom = if self.has_rom { "(ROM)" } else { "" }.to_owned();
        joined([
            self.label(),
            self.variant.to_string(),
            self.device.to_owned(),
            clock,
            hardware,
            rom,
        ])
    }

    /// `arc4 paper palm-v 2KB x10`. Baselines and CI histories are keyed by it.
    pub(crate) fn name(&self) -> String {
        let size =
            if self.bytes > 0 { size(self.bytes).replace([' ', ','], "") } else { String::new() };
        let calls = if self.calls > 1 { format!("x{}", self.calls) } else { String::new() };
        joined([self.series(), size, calls])
    }
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

impl Measurement {
    pub(crate) fn identity(&self) -> Identity<'_> {
        Identity {
            benchmark: &self.benchmark,
            caveat: self.caveat.as_deref(),
            changed_options: &self.changed_options,
            variant: self.variant,
            device: &self.device,
            clock_hz: self.clock_hz,
            hardware: self.what_if.map(|it| it.hardware),
            has_rom: self.provenance.os_rom_sha256.is_some(),
            bytes: self.bytes,
            calls: self.calls,
        }
    }
}

impl Job {
    pub(crate) fn identity(&self) -> Identity<'_> {
        let machine = &self.platform.settings.machine;
        Identity {
            benchmark: self.guest.name(),
            caveat: self.guest.algorithm.caveat.as_deref(),
            changed_options: &self.changed_options,
            variant: self.variant,
            device: machine.device.name(),
            clock_hz: machine.clock.0,
            hardware: self.platform.what_if,
            has_rom: self.platform.rom.is_some(),
            bytes: self.message.len(),
            calls: self.calls,
        }
    }
}
