//! The driver's application and library, as they go onto the device.

use std::sync::{Arc, LazyLock};

use bench_guest::image::Image;
use palmos_hle::{Database, FourCc};

use super::script::Script;
use crate::error::{RequestError, Result};
use crate::guest::Linkage;
use crate::request::Job;

/// For the driver itself, and for what the system does on an application's stack.
const SPARE_STACK: u32 = 2048;
/// What Palm OS gives an application that asks for nothing.
const USUAL_STACK: u32 = 3328;
/// `code` 0 without globals: their sizes above and below A5. The system keeps a pointer above.
pub(crate) const GLOBALS_SIZES: [u8; 8] = [0, 0, 0, 4, 0, 0, 0, 0];

pub(crate) static DRIVER_IMAGE: LazyLock<Arc<Image>> = LazyLock::new(|| {
    let bytes = bench_roms::get("applications/driver").expect("the driver is built in");
    Arc::new(Image::parse(bytes).expect("the driver is sound"))
});

/// The stack to ask Palm OS for, if the guest uses this much.
pub(crate) fn stack_with_spare(guest_bytes: u32) -> u32 {
    guest_bytes.saturating_add(SPARE_STACK).max(USUAL_STACK)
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
            .with_stack(stack_with_spare(job.binding.stack_bytes))
            .with_resource(FourCc::CODE, 0, GLOBALS_SIZES);

        let mut code = DRIVER_IMAGE.code();
        let bundle_offset = (job.binding.linkage == Linkage::Bundled).then_some(code.len() as u32);
        for resource in library.resources().iter().filter(|_| bundle_offset.is_some()) {
            if resource.kind == FourCc::LIBRARY {
                code.extend(&resource.data);
            } else {
                application =
                    application.with_resource(resource.kind, resource.id, &*resource.data);
            }
        }
        let is_extended = job.platform.settings.machine.extended_memory;
        if code.len() > Database::MAX_ENTRY_BYTES && !is_extended {
            return Err(RequestError::TooLargeToBundle { library: library.name.clone() }.into());
        }
        Ok(Self {
            application: application.with_resource(FourCc::CODE, 1, code),
            libraries: bundle_offset.is_none().then(|| library.clone()).into_iter().collect(),
            script: Script::new(job, bundle_offset.unwrap_or(0))?,
            bundle_offset,
        })
    }
}
