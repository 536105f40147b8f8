//! An ELF program or a PRC application, and how it is put on a device.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bench_guest::image::{Image, Symbol, Variable};
use bench_io::files;
use emu_core::Address;
use palmos_hle::{Database, Entries, FourCc, Segment, System};
use sha2::{Digest, Sha256};

use crate::device::Platform;
use crate::error::{Error, FileProblem, Result, StartError};
use crate::symbols::Module;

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

    /// An ELF file's global and static data.
    pub fn variables(&self) -> Vec<Variable<'_>> {
        match &self.contents {
            Contents::Elf(image) => image.variables(),
            Contents::Application(_) => Vec::new(),
        }
    }

    /// Whether these bytes occur in what it loads.
    pub fn contains(&self, wanted: &[u8]) -> bool {
        let holds = |bytes: &[u8]| bytes.windows(wanted.len()).any(|window| window == wanted);
        match &self.contents {
            Contents::Elf(image) => image.segments().iter().any(|segment| holds(&segment.data)),
            Contents::Application(database) => {
                database.resources().iter().any(|resource| holds(&resource.data))
            }
        }
    }

    /// An ELF file's; an application has none.
    pub fn symbols(&self) -> &[Symbol] {
        match &self.contents {
            Contents::Elf(image) => image.symbols(),
            Contents::Application(_) => &[],
        }
    }

    /// The bytes that its file gives it: an ELF file's segments, or an application's resources.
    pub fn code_bytes(&self) -> u32 {
        match &self.contents {
            Contents::Elf(image) => {
                image.segments().iter().map(|part| part.data.len() as u32).sum()
            }
            Contents::Application(database) => {
                database.resources().iter().map(|part| part.data.len() as u32).sum()
            }
        }
    }

    /// Whether it is a PRC application, and not an ELF program.
    pub fn is_application(&self) -> bool {
        matches!(self.contents, Contents::Application(_))
    }

    pub(super) fn image(&self) -> Option<&Arc<Image>> {
        match &self.contents {
            Contents::Elf(image) => Some(image),
            Contents::Application(_) => None,
        }
    }

    pub(super) fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub(super) fn sha256(&self) -> &str {
        &self.sha256
    }

    /// A fresh device, about to run its first instruction.
    pub(super) fn start(&self, platform: &Platform) -> Result<(System, Vec<Module>)> {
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
