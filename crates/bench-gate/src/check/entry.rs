//! From one entry of a gate file to its cases.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use bench_io::files::note_input;
use bench_io::formats::toml_file::Scalar;
use bench_io::text::warn;
use bench_measure::compile::Source;
use bench_measure::device::{Platform, RomFile, read_database};
use bench_measure::error::Error as MeasureError;
use bench_measure::guest::{ALGORITHM_OPTION, Guest, find_algorithm};
use bench_measure::request::{
    Benchmark, Interaction, Message, combinations, machines, or_unset, parse_seconds,
    parse_steps_in, values,
};
use bench_measure::run::{Invocation, Program, Workload};
use mc68ez328::Device;

use super::case::Case;
use super::gate::{CASE_LIMIT, starts_with_label};
use super::gate_file::{Entry, list, optional, with_limits};
use super::globs;
use crate::baseline::normalised;
use crate::error::GateFileError;
use crate::metrics::Limits;

const SEED_LIMIT: usize = 1000;

/// What an entry runs.
enum Code {
    Guest(Guest),
    Program(Program),
}

impl Entry {
    /// What the names of its results start with, as far as is known without compiling it.
    pub(super) fn label(&self, folder: &Path) -> String {
        match (&self.name, &self.file) {
            (Some(name), None) if self.sources.0.is_empty() => {
                find_algorithm(&name.0).map_or(name.0.clone(), |algorithm| algorithm.name.clone())
            }
            (Some(name), _) => name.0.clone(),
            (None, Some(file)) => match self.load(&file.0, folder) {
                Ok(Code::Guest(guest)) => self
                    .benchmark(guest.clone())
                    .map_or(guest, |benchmark| benchmark.guest)
                    .name()
                    .to_owned(),
                _ => stem(&file.0),
            },
            (None, None) => {
                let paths = globs::expand(&self.sources.0, folder);
                let paths =
                    paths.unwrap_or_else(|_| self.sources.0.iter().map(Into::into).collect());
                Source { root: folder.to_owned(), paths, ..Source::default() }.name()
            }
        }
    }

    /// Whether `name` is just its name.
    pub(super) fn is_called(&self, name: &str, folder: &Path) -> bool {
        self.words_after_name(name, folder).is_some_and(|words| words.is_empty())
    }

    /// The further words, if `name` starts with one of its names: its label, its file, or an alias
    /// of its built-in guest.
    pub(super) fn words_after_name(&self, name: &str, folder: &Path) -> Option<Vec<String>> {
        let (name, label) = (normalised(name), self.label(folder));
        let file = self.file.iter().flat_map(|file| [file.0.clone(), stem(&file.0)]);
        let is_built_in = self.file.is_none() && self.sources.0.is_empty();
        let alias =
            [name.split(' ').next().unwrap_or_default(), &name].into_iter().filter(|typed| {
                is_built_in && find_algorithm(typed).is_ok_and(|algorithm| algorithm.name == label)
            });
        let mut own = [label.clone()].into_iter().chain(file).chain(alias.map(str::to_owned));
        let own = normalised(&own.find(|own| starts_with_label(&name, own))?);
        Some(name[own.len()..].split_whitespace().map(str::to_owned).collect())
    }

    /// One for each device, clock and size, and at most `room`.
    pub(super) fn cases(
        &self,
        folder: &Path,
        limits: Limits,
        room: usize,
    ) -> Result<Vec<Case>, GateFileError> {
        let limits = with_limits(limits, &self.limits)?;
        let mut devices = list("device", &self.device, Device::from_str)?;
        let clocks = list("clock", &self.clock, values::clock)?;
        if devices.is_empty() && clocks.is_empty() {
            // No ROM runs on both.
            devices.push(Device::PalmV);
            devices.extend(self.rom.is_none().then_some(Device::PalmIIIc));
        }
        let sizes =
            list("size", &self.size, |text| values::sizes(text).map(|sweep| sweep.0))?.concat();
        let mut seeds = list("seeds", &self.seeds, |seed| seed.parse::<u32>().map(u64::from))?;
        if combinations([devices.len(), clocks.len(), sizes.len()]) > room
            || seeds.len() > SEED_LIMIT
        {
            return Err(GateFileError::TooLarge { cases: CASE_LIMIT, seeds: SEED_LIMIT });
        }

        let (code, source) = self.code(folder)?;
        let base = self.platform(folder)?;
        let platforms = machines(&devices, &clocks).into_iter().map(|machine| {
            let mut platform = base.clone();
            platform.settings.machine = machine;
            platform
        });
        let mut workloads = Vec::<Workload>::new();
        match code {
            Code::Program(program) => {
                let invocation = self.invocation(program, folder)?;
                for platform in platforms {
                    let mut invocation = invocation.clone();
                    invocation.platform = platform;
                    invocation.check().map_err(MeasureError::from)?;
                    workloads.push(invocation.into());
                }
            }
            Code::Guest(guest) => {
                let base = self.benchmark(guest)?;
                if !base.takes_message() && !sizes.is_empty() {
                    let guest = base.guest.name().to_owned();
                    return Err(GateFileError::SizeOfOperation { guest });
                }
                seeds.extend(seeds.is_empty().then_some(Benchmark::DEFAULT_SEED));
                for platform in platforms {
                    for size in or_unset(&sizes) {
                        let message = size.map_or(Message::Usual, Message::Seeded);
                        let platform = platform.clone();
                        let benchmark = Benchmark { platform, message, ..base.clone() };
                        workloads.extend(benchmark.each_operation()?.into_iter().map(Into::into));
                    }
                }
            }
        }
        let (label, checks_output) = (self.label(folder), !self.ignore_output);
        let case = |workload| Case {
            workload,
            label: label.clone(),
            source: source.clone(),
            seeds: seeds.clone(),
            limits,
            checks_output,
            demands_constant_time: self.constant_time,
            vary: self.vary.clone().map(|vary| vary.0),
        };
        Ok(workloads.into_iter().map(case).collect())
    }

    /// Keeps every output from replacing a file that it names, even if it is not run or is at fault.
    pub(super) fn note_inputs(&self, folder: &Path) {
        let single = [&self.file, &self.manifest, &self.rom].into_iter().flatten();
        for name in single.map(|name| &name.0).chain(&self.install.0) {
            note_input(&folder.join(name));
        }
        // Parsing a step reads the file that it sends.
        self.steps.0.iter().for_each(|steps| drop(parse_steps_in(steps, folder)));
        let paths = self.sources.0.chunks(1).flat_map(|pattern| globs::expand(pattern, folder));
        let source = Source {
            root: folder.to_owned(),
            flags: self.flags.0.clone(),
            answers: self.answers.as_ref().map(|path| path.0.clone().into()),
            ..Source::new(paths.flatten())
        };
        source.note_inputs();
    }

    /// With the source that it was built from, if any.
    fn code(&self, folder: &Path) -> Result<(Code, Option<Arc<Source>>), GateFileError> {
        let source = self.source(folder)?;
        let Source { root, name, paper, max_cycles, .. } = source.clone();
        let builds_nothing = !self.program
            && source == Source { root, name, paper, max_cycles, ..Source::default() };
        let code = match (&self.name, &self.file) {
            (_, None) if !source.paths.is_empty() && self.program => {
                let image = source.build_program()?.image;
                Code::Program(Program::new(source.name().as_ref(), image.bytes())?)
            }
            (_, None) if !source.paths.is_empty() => Code::Guest(source.build()?),
            (Some(name), None) if builds_nothing => Code::Guest(Guest::built_in(&name.0)?),
            (_, Some(file)) if builds_nothing => self.load(&file.0, folder)?,
            _ => return Err(GateFileError::NoGuest),
        };
        Ok((code, (!source.paths.is_empty()).then(|| source.into())))
    }

    fn load(&self, file: &str, folder: &Path) -> Result<Code, MeasureError> {
        let path = folder.join(file);
        Ok(match (&self.manifest, Program::from_file(&path)) {
            (Some(manifest), _) => {
                Code::Guest(Guest::from_library(path, folder.join(&manifest.0))?)
            }
            (None, Ok(program)) => Code::Program(program),
            (None, Err(_)) => Code::Guest(Guest::from_file(path)?),
        })
    }

    fn platform(&self, folder: &Path) -> Result<Platform, GateFileError> {
        let databases = self.install.0.iter().map(|file| read_database(&folder.join(file)));
        Ok(Platform {
            databases: databases.map(|read| read.map(Arc::new)).collect::<Result<_, _>>()?,
            rom: self.rom.as_ref().map(|file| RomFile::read(&folder.join(&file.0))).transpose()?,
            max_cycles: optional("max-cycles", &self.max_cycles, values::cycles)?,
            ..Platform::default()
        })
    }

    fn benchmark(&self, guest: Guest) -> Result<Benchmark, GateFileError> {
        let for_programs = [
            ("do", !self.steps.0.is_empty()),
            ("step-limit", self.step_limit.is_some()),
            ("ignore-output", self.ignore_output),
        ];
        if let Some(key) = first_given(for_programs) {
            return Err(GateFileError::KeyForPrograms { key });
        }
        let mut base = Benchmark::new(guest).calls(self.calls.unwrap_or(1));
        if self.manifest.is_some() && !base.has_option(ALGORITHM_OPTION) {
            return Err(GateFileError::ManifestWithoutLibrary);
        }
        base.variant = self.variant()?;
        let mode = self.mode.iter().map(|mode| ("mode", &*mode.0));
        let options = mode.chain(self.set.iter().map(|(key, value)| (&**key, &*value.0)));
        let (mut base, overridden) = base.set_all(options)?;
        for words in overridden {
            warn(&format!("in the gate's entry for {}, {words}", base.guest.name()));
        }
        if let (Some(Scalar(name)), Some(_)) = (&self.name, &self.file) {
            base.guest = base.guest.renamed(name);
        }
        Ok(base)
    }

    fn invocation(&self, program: Program, folder: &Path) -> Result<Invocation, GateFileError> {
        let for_guests = [
            ("size", !self.size.0.is_empty()),
            ("mode", self.mode.is_some()),
            ("set", !self.set.is_empty()),
            ("calls", self.calls.is_some()),
            ("seeds", !self.seeds.0.is_empty()),
            ("manifest", self.manifest.is_some()),
            ("like", self.like.is_some()),
            ("variant", self.variant.is_some() && !self.program),
        ];
        if let Some(key) = first_given(for_guests) {
            return Err(GateFileError::KeyForGuests { key });
        }
        let mut interaction = Interaction::default();
        for steps in &self.steps.0 {
            interaction.steps.extend(parse_steps_in(steps, folder)?.0);
        }
        if let Some(limit) = optional("step-limit", &self.step_limit, parse_seconds)? {
            interaction.step_limit = limit;
        }
        let invocation = Invocation::new(program, Platform::default());
        Ok(invocation.with_interaction(interaction).without_screenshots())
    }
}

fn first_given<const N: usize>(keys: [(&'static str, bool); N]) -> Option<&'static str> {
    keys.into_iter().find_map(|(key, is_given)| is_given.then_some(key))
}

fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().display().to_string()
}
