//! The state of the smaller managers: time, random numbers, features, files and floats.

use std::collections::BTreeMap;

use emu_core::Address;
use mc68ez328::Device;

use crate::FourCc;
use crate::edition::Edition;

#[derive(Clone, Debug, Default)]
pub(crate) struct Services {
    /// What `TimSetSeconds` has added to the clock.
    pub(crate) clock_adjustment: u32,
    pub(crate) random_state: u32,
    /// How often the memory semaphore is held for writing.
    pub(crate) storage_writers: u32,
    /// How often the application has asked for an event.
    pub(crate) polls: u32,
    pub(crate) features: Features,
    pub(crate) files: Files,
    /// The rounding mode and the exception flags.
    pub(crate) float_status: u32,
}

impl Services {
    pub(crate) fn new(device: Device) -> Self {
        Self { features: system_features(device), ..Self::default() }
    }
}

pub(crate) type Features = BTreeMap<(FourCc, u16), u32>;

fn system_features(device: Device) -> Features {
    let features = Edition::of(device).features.iter().copied().flatten();
    features.map(|&(creator, number, value)| ((FourCc(*creator), number), value)).collect()
}

/// HostControl's files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    pub(crate) contents: BTreeMap<Vec<u8>, Vec<u8>>,
    pub(crate) streams: BTreeMap<Address, OpenFile>,
    pub(crate) last_error: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct OpenFile {
    pub(crate) name: Vec<u8>,
    pub(crate) position: usize,
    pub(crate) appends: bool,
}
