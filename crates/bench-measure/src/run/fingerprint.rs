//! A fingerprint of the timing model, by which a baseline can tell that the emulator has changed.

use mc68ez328::{Config, Device};
use sha2::{Digest, Sha256};

use super::monitor::NoMonitor;
use super::program::Program;
use crate::device::Platform;
use crate::driver::DRIVER_IMAGE;
use crate::error::Result;

/// A hash that changes when the driver does, or the time of a fixed program on any device.
pub fn timing_model_hash() -> Result<String> {
    let name = "programs/runtime";
    let probe = Program::new(name.as_ref(), bench_roms::get(name).expect("it is built in"))?;
    let mut hash = Sha256::new_with_prefix(DRIVER_IMAGE.code());
    for &device in Device::ALL {
        let execution = probe.execute(&Platform::new(Config::new(device)), &mut NoMonitor)?;
        execution.breakdown.cycles().iter().for_each(|cycles| hash.update(cycles.to_be_bytes()));
    }
    Ok(hex::encode(&hash.finalize()[..8]))
}
