//! How Palm OS differs between the devices. Each figure was read from the device's own ROM.

use mc68ez328::Device;

/// A release of Palm OS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version {
    V3_3,
    V3_5,
}

/// Palm OS as one device has it.
#[derive(Debug)]
pub(crate) struct Edition {
    pub(crate) version: Version,
    /// Where the dynamic heap begins, behind the system's globals.
    pub(crate) heap_start: u32,
    /// What the system keeps of the dynamic heap for its tasks, its windows and the screen.
    pub(crate) system_share: u32,
    /// What it adds to the stack that an application asks for.
    pub(crate) extra_stack: u32,
    /// The table of costs, as CSV.
    pub(crate) costs: &'static str,
}

const PALM_V: Edition = Edition {
    version: Version::V3_3,
    heap_start: 0x15B0,
    system_share: 24_900,
    extra_stack: 0,
    costs: include_str!("../data/trap-costs.csv"),
};

const PALM_VX: Edition = Edition { costs: include_str!("../data/trap-costs-vx.csv"), ..PALM_V };

const PALM_IIIX: Edition = Edition { costs: include_str!("../data/trap-costs-iiix.csv"), ..PALM_V };

const PALM_IIIC: Edition = Edition {
    version: Version::V3_5,
    heap_start: 0x1800,
    system_share: 14_750,
    extra_stack: 208,
    costs: include_str!("../data/trap-costs-iiic.csv"),
};

impl Edition {
    pub(crate) fn of(device: Device) -> &'static Self {
        match device {
            Device::PalmVx => &PALM_VX,
            Device::PalmIIIx => &PALM_IIIX,
            Device::PalmIIIc => &PALM_IIIC,
            _ => &PALM_V,
        }
    }
}
