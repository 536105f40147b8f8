//! An ELF program or a PRC application, run to its end.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bench_guest::image::{Image, Symbol};
use bench_io::files;
use emu_core::{Address, Clocks};
use palmos_hle::{Database, Entries, Event, FourCc, Segment, System};
use sha2::{Digest, Sha256};

use super::memory;
use super::monitor::{Milestone, Monitor, NoMonitor};
use super::samples::Counters;
use crate::device::Platform;
use crate::error::{Crash, CrashCause, Error, FileProblem, Result, StartError};
use crate::results::{Execution, WhatIf};
use crate::symbols::{Module, Symbols};

/// What `exec` runs.
#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    sha256: String,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    Elf(Arc<Image>),
    Application(Database),
}

impl Program {
    pub(crate) const DEFAULT_MAX_CYCLES: u64 = 20_000_000_000;

    /// Reads an ELF program or a PRC application.
    pub fn from_file(path: &Path) -> Result<Self> {
        Self::new(path, &files::read(path)?)
    }

    /// `path` is its name in messages.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let contents = Contents::parse(bytes).map_err(|problem| Error::file(path, problem))?;
        Ok(Self { path: path.to_owned(), sha256: hex::encode(Sha256::digest(bytes)), contents })
    }

    /// An ELF file's; an application has none.
    pub fn symbols(&self) -> &[Symbol] {
        match &self.contents {
            Contents::Elf(image) => image.symbols(),
            Contents::Application(_) => &[],
        }
    }

    /// Runs it on a fresh device until it returns.
    pub fn execute(&self, platform: &Platform, monitor: &mut dyn Monitor) -> Result<Execution> {
        let run_once = |platform: &_, monitor: &mut dyn Monitor| self.run_once(platform, monitor);
        let (mut execution, misfit) = match &self.contents {
            Contents::Elf(image) => {
                let name = self.path.display().to_string();
                memory::program::run(&name, image, platform, monitor, run_once)?
            }
            Contents::Application(_) => (run_once(platform, monitor)?, None),
        };
        execution.fits_palm = misfit.is_none();
        execution.fits_palm_reason = misfit.map(|misfit| misfit.to_string());
        if let Some(hardware) = platform.what_if {
            let real = self.execute(&platform.real(), &mut NoMonitor)?;
            execution.what_if = Some(WhatIf::comparing(hardware, real.cycles, execution.cycles));
        }
        Ok(execution)
    }

    fn run_once(&self, platform: &Platform, monitor: &mut dyn Monitor) -> Result<Execution> {
        let (mut system, modules) = self.start(platform)?;
        let symbols = Symbols::new(&system, modules);
        monitor.mark(Milestone::Loaded(&symbols), &mut system);
        monitor.mark(Milestone::TimerStarted, &mut system);

        let start = Counters::of(&system, 0);
        let limit = platform.max_cycles.unwrap_or(Self::DEFAULT_MAX_CYCLES);
        let deadline = system.now() + Clocks(limit);
        let d0 = loop {
            let (pc, cause) = match monitor.advance(&mut system, deadline).ok_or(Error::Stopped)? {
                Ok(Event::Exited(d0)) => break d0,
                Ok(Event::Deadline) if system.now() >= deadline => {
                    (system.registers().pc(), CrashCause::CycleLimit(limit))
                }
                Ok(_) => continue,
                Err(fault) => (fault.pc, CrashCause::Fault(fault)),
            };
            let crash = symbols.crash(&system, &self.path.display().to_string(), pc, cause);
            return Err(Crash { output: last_lines(&system.output()), ..crash }.into());
        };
        monitor.mark(Milestone::TimerStopped, &mut system);

        let Counters { breakdown, instructions, .. } = Counters::of(&system, 0).since(&start);
        let machine = &platform.settings.machine;
        Ok(Execution {
            what_if: None,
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
            fits_palm: true,
            fits_palm_reason: None,
            estimated_costs: system.estimated_costs().into_iter().map(String::from).collect(),
            image_sha256: self.sha256.clone(),
            version: bench_io::VERSION.to_owned(),
        })
    }

    fn start(&self, platform: &Platform) -> Result<(System, Vec<Module>)> {
        let image = match &self.contents {
            Contents::Application(application) => {
                return Ok((platform.launch(application, &[], None)?, Vec::new()));
            }
            Contents::Elf(image) => image,
        };
        let segments = image.segments().iter().map(|segment| Segment {
            address: Address(segment.address),
            data: &segment.data,
            size: segment.size,
        });
        let segments: Vec<_> = segments.collect();
        let system = System::with_program(platform.settings, Address(image.entry()), &segments);
        let mut system =
            system.map_err(|error| Error::file(&self.path, StartError::Setup(error)))?;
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
fn last_lines(output: &str) -> Vec<String> {
    const LINES: usize = 5;
    let skipped = output.lines().count().saturating_sub(LINES);
    output.lines().skip(skipped).map(str::to_owned).collect()
}

impl Contents {
    fn parse(bytes: &[u8]) -> Result<Self, FileProblem> {
        if bytes.starts_with(b"\x7FELF") {
            let image = Image::parse(bytes)?;
            image.check_processor()?;
            return match image.needs() {
                Some(_) => Err(FileProblem::GuestAsProgram),
                None => Ok(Self::Elf(Arc::new(image))),
            };
        }
        let database = Database::parse(bytes)?;
        if let Entries::Records(_) = database.entries {
            Err(FileProblem::RecordsAsProgram)
        } else if database.resource(FourCc::CODE, 1).is_none() {
            Err(FileProblem::NoApplicationCode(database.kind))
        } else {
            Ok(Self::Application(database))
        }
    }
}
