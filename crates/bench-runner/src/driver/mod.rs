//! The host's side of `guest/driver`: the application, and the script that it runs.

mod script;

use std::sync::{Arc, LazyLock};

use bench_guest::image::Image;
use palmos_hle::{Database, FourCc};

use crate::guest::Linkage;
use crate::job::Job;
use crate::{Error, Result};

pub(crate) use script::Script;

/// For the driver itself, and for what the system does on an application's stack.
const SPARE_STACK: u32 = 2048;
/// What Palm OS gives an application that asks for nothing.
const USUAL_STACK: u32 = 3328;
/// `code` 0 without globals: their sizes above and below A5. The system keeps a pointer above.
pub(crate) const GLOBALS_SIZES: [u8; 8] = [0, 0, 0, 4, 0, 0, 0, 0];

pub(crate) static IMAGE: LazyLock<Arc<Image>> = LazyLock::new(|| {
    let bytes = bench_roms::get("applications/driver").expect("the driver is built in");
    Arc::new(Image::parse(bytes).expect("the driver is sound"))
});

/// What the driver tells the host, in D1 of a `TRAP #13`. `script.h` says what D0 holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Report {
    Ready,
    Sample,
    Timer,
    Enter,
    Leave,
    Loaded,
}

impl Report {
    pub(crate) fn decode(d1: u32) -> Option<Self> {
        use Report::*;
        [Ready, Sample, Timer, Enter, Leave, Loaded].get(d1 as usize).copied()
    }
}

/// Puts a nonzero result of the driver into words.
pub(crate) fn failure(result: u32, job: &Job) -> Error {
    let name = job.guest.name();
    Error::Failed(match result >> 16 {
        2 => format!(
            "{name}'s context and buffers do not fit the heap of {}",
            job.platform.settings.machine.device
        ),
        3 => format!("{name} did not load: Palm OS error 0x{:04X}", result & 0xFFFF),
        _ => format!("the driver of {name} gave up with 0x{result:08X}"),
    })
}

/// All that goes onto the device for one job.
#[derive(Debug)]
pub(crate) struct Installation {
    pub(crate) application: Database,
    /// The library, unless it is bundled.
    pub(crate) libraries: Vec<Database>,
    pub(crate) script: Script,
    /// Where a bundled library starts in the application's code.
    pub(crate) bundle_offset: Option<u32>,
}

impl Installation {
    pub(crate) fn new(job: &Job) -> Result<Self> {
        let library = &job.binding.code.database;
        let name: String = format!("Bench {}", library.name).chars().take(31).collect();
        let mut application = Database::new(&name, FourCc::APPLICATION, library.creator)
            .with_stack(job.binding.stack_bytes.saturating_add(SPARE_STACK).max(USUAL_STACK))
            .with_resource(FourCc::CODE, 0, GLOBALS_SIZES);

        let mut code = IMAGE.code();
        let bundle_offset = (job.binding.linkage == Linkage::Bundled).then_some(code.len() as u32);
        for resource in library.resources().iter().filter(|_| bundle_offset.is_some()) {
            if resource.kind == FourCc::LIBRARY {
                code.extend(&resource.data);
            } else {
                application =
                    application.with_resource(resource.kind, resource.id, &*resource.data);
            }
        }
        if code.len() > Database::MAX_ENTRY_BYTES {
            return Err(Error::Usage(format!("{} is too large to be bundled", library.name)));
        }
        Ok(Self {
            application: application.with_resource(FourCc::CODE, 1, code),
            libraries: bundle_offset.is_none().then(|| library.clone()).into_iter().collect(),
            script: Script::new(job, bundle_offset.unwrap_or(0))?,
            bundle_offset,
        })
    }
}
