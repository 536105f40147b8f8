//! An ELF program or a PRC application, run to its end.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bench_guest::image::{Image, Symbol};
use emu_core::{Address, Clocks};
use palmos_hle::{Database, Entries, Event, FourCc, Segment, System};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::measure::{Mark, Monitor, Reading, Unwatched, over_limit};
use crate::platform::Platform;
use crate::symbols::{Module, Symbols};
use crate::{Breakdown, Error, Result, WhatIf, files};

#[derive(Clone, Debug)]
pub(crate) struct Program {
    path: PathBuf,
    sha256: String,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    Elf(Arc<Image>),
    Application(Database),
}

/// What a program did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Execution {
    /// The file, as it was named.
    pub(crate) program: String,
    /// The device's name.
    pub(crate) device: String,
    /// The exact clock.
    pub(crate) clock_hz: u32,
    /// From the first instruction through the last RTS.
    pub(crate) cycles: u64,
    /// The program's own instructions.
    pub(crate) instructions: u64,
    /// `cycles` over `clock_hz`.
    pub(crate) seconds: f64,
    /// The program's result.
    pub(crate) d0: u32,
    /// The text that it printed or drew.
    pub(crate) output: String,
    /// `cycles` by cause.
    pub(crate) breakdown: Breakdown,
    /// The most stack that it used.
    pub(crate) stack_bytes: u32,
    /// The most that it allocated.
    pub(crate) heap_bytes: u32,
    /// The OS calls of this run whose cost is an estimate, not a measurement.
    pub(crate) estimated_costs: Vec<String>,
    /// How the run compares with the real device, if the hardware was changed.
    pub(crate) what_if: Option<WhatIf>,
    /// The SHA-256 of the file.
    pub(crate) image_sha256: String,
    /// bench-runner's version.
    pub(crate) version: String,
}

impl Program {
    pub(crate) const DEFAULT_MAX_CYCLES: u64 = 20_000_000_000;

    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        Self::new(path, &files::read(path)?)
    }

    /// `path` is its name in messages.
    pub(crate) fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let contents = Contents::parse(bytes).map_err(|problem| Error::file(path, problem))?;
        Ok(Self { path: path.to_owned(), sha256: hex::encode(Sha256::digest(bytes)), contents })
    }

    /// An ELF file's; an application has none.
    pub(crate) fn symbols(&self) -> &[Symbol] {
        match &self.contents {
            Contents::Elf(image) => image.symbols(),
            Contents::Application(_) => &[],
        }
    }

    pub(crate) fn execute(
        &self,
        platform: &Platform,
        monitor: &mut dyn Monitor,
    ) -> Result<Execution> {
        let (mut system, modules) = self.start(platform)?;
        let symbols = Symbols::new(&system, modules);
        monitor.mark(Mark::Loaded(&symbols), &mut system);
        monitor.mark(Mark::TimerStarted, &mut system);

        let start = Reading::of(&system, 0);
        let limit = platform.max_cycles.unwrap_or(Self::DEFAULT_MAX_CYCLES);
        let deadline = system.now() + Clocks(limit);
        let d0 = loop {
            let (pc, what) = match monitor.advance(&mut system, deadline).ok_or(Error::Stopped)? {
                Ok(Event::Exited(d0)) => break d0,
                Ok(Event::Deadline) if system.now() >= deadline => {
                    (system.registers().pc(), over_limit(limit))
                }
                Ok(_) => continue,
                Err(fault) => (fault.pc, fault.to_string()),
            };
            let fault = symbols.fault(&system, pc, &format!("{}: {what}", self.path.display()));
            return Err(Error::Fault(format!("{fault}{}", last_words(&system.output()))));
        };
        monitor.mark(Mark::TimerStopped, &mut system);

        let Reading { breakdown, instructions, .. } = Reading::of(&system, 0).since(&start);
        let machine = &platform.settings.machine;
        let what_if = platform.what_if.map(|hardware| {
            let real = self.execute(&platform.real(), &mut Unwatched)?;
            Ok(WhatIf::new(hardware, real.cycles, breakdown.total()))
        });
        Ok(Execution {
            what_if: what_if.transpose()?,
            program: self.path.display().to_string(),
            device: machine.device.name().to_owned(),
            clock_hz: machine.clock.0,
            cycles: breakdown.total(),
            instructions,
            seconds: breakdown.total() as f64 / f64::from(machine.clock.0),
            d0,
            output: system.output(),
            breakdown,
            stack_bytes: system.peaks().stack_bytes,
            heap_bytes: system.peaks().heap_bytes,
            estimated_costs: system.estimated_costs().into_iter().map(String::from).collect(),
            image_sha256: self.sha256.clone(),
            version: crate::VERSION.to_owned(),
        })
    }

    fn start(&self, platform: &Platform) -> Result<(System, Vec<Module>)> {
        let image = match &self.contents {
            Contents::Application(it) => return Ok((platform.launch(it, &[], None)?, Vec::new())),
            Contents::Elf(image) => image,
        };
        let segments = image.segments().iter().map(|it| Segment {
            address: Address(it.address),
            data: &it.data,
            size: it.size,
        });
        let segments: Vec<_> = segments.collect();
        let system = System::with_program(platform.settings, Address(image.entry()), &segments);
        let mut system = system.map_err(|error| Error::file(&self.path, error))?;
        platform.install(&mut system)?;

        let modules = segments.iter().map(|segment| Module {
            name: self.path.file_name().unwrap_or_default().display().to_string(),
            start: segment.address,
            size: segment.size,
            image: Some((image.clone(), segment.address.0)),
            routines: Vec::new(),
        });
        Ok((system, modules.collect()))
    }
}

/// The end of what a program showed before it failed.
fn last_words(output: &str) -> String {
    const LINES: usize = 5;
    let lines: Vec<_> = output.lines().rev().take(LINES).collect();
    lines.iter().rev().map(|line| format!("\n  output: {line:.200}")).collect()
}

impl Contents {
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(b"\x7FELF") {
            let image = Image::parse(bytes).map_err(|error| error.to_string())?;
            image.check_processor().map_err(|error| error.to_string())?;
            return match image.needs() {
                Some(_) => {
                    Err("a guest library, not a program; `bench-runner run` measures it".into())
                }
                None => Ok(Self::Elf(Arc::new(image))),
            };
        }
        let database = Database::parse(bytes).map_err(|error| error.to_string())?;
        if let Entries::Records(_) = database.entries {
            Err("a record database, not an application; give it to one with --install".into())
        } else if database.resource(FourCc::CODE, 1).is_none() {
            Err(format!(
                "a database of type '{}' without code 1, not an application; `bench-runner run` \
                 measures a library",
                database.kind
            ))
        } else {
            Ok(Self::Application(database))
        }
    }
}
