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
    /// The features that it starts with.
    pub(crate) features: &'static [&'static [Feature]],
    /// The table of costs, as CSV.
    pub(crate) costs: &'static str,
}

/// A creator, a number and a value.
type Feature = (&'static [u8; 4], u16, u32);

const SYSTEM: &[u8; 4] = b"psys";

/// The processor, the country and language, the character set and some managers' versions. Number
/// 4 alone is not the ROMs': they have `EncDES`, and the HLE does not.
const COMMON_FEATURES: &[Feature] = &[
    (SYSTEM, 2, 0x0002_0000),
    (SYSTEM, 4, 0),
    (SYSTEM, 5, 23),
    (SYSTEM, 6, 0),
    (SYSTEM, 10, 1),
    (SYSTEM, 11, 3),
    (SYSTEM, 12, 0),
    (SYSTEM, 13, 7),
    (b"irda", 0, 0x0301_3000),
    (b"modm", 1, 1),
    (b"netl", 0, 0x0320_0000),
    (b"smgr", 1, 1),
];

/// The version, the backlight and the display's depth. Numbers 8 and 9 describe each board.
const FEATURES_3_3: &[Feature] = &[(SYSTEM, 1, 0x0330_3000), (SYSTEM, 3, 1), (SYSTEM, 7, 1)];

const FEATURES_3_5: &[Feature] = &[
    (SYSTEM, 1, 0x0350_3001),
    (SYSTEM, 7, 8),
    (SYSTEM, 16, 1),
    (SYSTEM, 17, 1),
    (SYSTEM, 19, 1),
    (SYSTEM, 20, u32::from_be_bytes(*b"palm")),
    (SYSTEM, 21, 0),
    (SYSTEM, 22, u32::from_be_bytes(*b"astn")),
    (b"tsml", 0, 0x0350_3000),
];

const PALM_V: Edition = Edition {
    version: Version::V3_3,
    heap_start: 0x15B0,
    system_share: 24_900,
    extra_stack: 0,
    features: &[COMMON_FEATURES, FEATURES_3_3, &[(SYSTEM, 8, 0xBB0B), (SYSTEM, 9, 0x112)]],
    costs: include_str!("../data/trap-costs.csv"),
};

const PALM_VX: Edition = Edition {
    features: &[COMMON_FEATURES, FEATURES_3_3, &[(SYSTEM, 8, 0xBB0B), (SYSTEM, 9, 0x114)]],
    costs: include_str!("../data/trap-costs-vx.csv"),
    ..PALM_V
};

const PALM_IIIX: Edition = Edition {
    features: &[COMMON_FEATURES, FEATURES_3_3, &[(SYSTEM, 8, 0xD80B), (SYSTEM, 9, 0x100)]],
    costs: include_str!("../data/trap-costs-iiix.csv"),
    ..PALM_V
};

const PALM_IIIC: Edition = Edition {
    version: Version::V3_5,
    heap_start: 0x1800,
    system_share: 14_750,
    extra_stack: 208,
    features: &[COMMON_FEATURES, FEATURES_3_5, &[(SYSTEM, 8, 0x980A), (SYSTEM, 9, 0x710)]],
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
