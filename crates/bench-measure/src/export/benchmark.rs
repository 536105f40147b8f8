//! A benchmark as PRC files for a real Palm.

use std::sync::Arc;

use palmos_hle::{Database, FourCc};

use crate::driver::Installation;
use crate::error::{Error, RequestError, Result};
use crate::request::{Benchmark, Job};
use crate::run::{NoMonitor, Program, for_real_palm, measure};

/// Where the driver looks for its script when it is launched by hand.
const SCRIPT: FourCc = FourCc(*b"Scrp");

/// A benchmark's files, and what they do on the emulated device.
#[derive(Debug)]
pub struct Export {
    /// The application's name in the launcher.
    pub application: String,
    /// Each file's name and contents, the application's first.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the application draws on the emulated device.
    pub screen: String,
    pub ticks: u64,
}

impl Export {
    /// A guest is exported only if its output is right, since the application cannot check it.
    pub fn new(benchmark: &Benchmark) -> Result<Self> {
        if benchmark.platform.what_if.is_some() {
            return Err(RequestError::ExportOfWhatIf.into());
        }
        let asked = Job::new(benchmark)?;
        let draws = asked.code().image.as_ref().is_some_and(|image| image.defines("folder_random"));
        if asked.needs_exchange() || draws {
            return Err(RequestError::ExportOfHostedOperation.into());
        }
        let job = for_real_palm(&Job::new(benchmark)?)?;
        let measurement = measure(&job, &mut NoMonitor, None)?;
        let Installation { application, libraries, script, .. } = Installation::new(&job)?;
        if !script.returned.is_empty() {
            return Err(RequestError::ExportOfReturnedPointers.into());
        }
        let application = application.with_resource(SCRIPT, 0, script.bytes);

        let mut platform = job.platform.clone();
        platform.databases.extend(libraries.iter().cloned().map(Arc::new));
        // The HLE is the one that ends an application's wait for events.
        platform.rom = None;
        let all_cycles: u64 = measurement.samples.iter().map(|sample| sample.cycles).sum();
        platform.max_cycles =
            Some(all_cycles.saturating_mul(2).saturating_add(Program::DEFAULT_MAX_CYCLES));
        let bytes = |database: &Database| database.to_bytes().map_err(Error::run);
        let name = job.guest.name().replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
        let mut files = vec![(format!("{name}-bench.prc"), bytes(&application)?)];
        for library in &libraries {
            files.push((format!("{name}-lib.prc"), bytes(library)?));
        }

        let (file, contents) = &files[0];
        let screen =
            Program::new(file.as_ref(), contents)?.execute(&platform, &mut NoMonitor)?.output;
        let ticks = measurement.samples.iter().map(|sample| sample.ticks).sum();
        Ok(Self { application: application.name, files, screen, ticks })
    }
}
