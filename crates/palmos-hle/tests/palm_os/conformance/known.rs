//! The differences that are left, each with its row in `docs/palm-os.md`.

use mc68ez328::Device;

pub(super) struct Known {
    /// The first cell of its row.
    pub(super) row: &'static str,
    /// Whose ROMs differ.
    pub(super) devices: &'static [Device],
    /// The cases and calls that show it.
    pub(super) probes: &'static [(&'static str, &'static str)],
}

const OS_3_3: &[Device] = &[Device::PalmV];
const OS_3_5: &[Device] = &[Device::PalmIIIc];
const BOTH: &[Device] = &[Device::PalmV, Device::PalmIIIc];

pub(super) const KNOWN: &[Known] = &[
    Known {
        row: "A handle's value",
        devices: BOTH,
        probes: &[("the bits of a handle", "MemHandleNew")],
    },
    Known {
        row: "Free memory, and the largest free chunk",
        devices: BOTH,
        probes: &[("free memory", "MemHeapFreeBytes")],
    },
    Known {
        row: "The ROM's own databases, resources and heap",
        devices: BOTH,
        probes: &[
            ("the ROM's own databases", "DmNumDatabases"),
            ("the ROM's own resources", "DmGetResource"),
            ("the heap of the ROM", "MemHeapSize"),
        ],
    },
    Known {
        row: "System feature 4, the built-in ciphers",
        devices: BOTH,
        probes: &[("the system's ciphers", "FtrGet")],
    },
    Known {
        row: "The date at the start",
        devices: BOTH,
        probes: &[("the date at the start", "TimGetSeconds")],
    },
    Known {
        row: "A database's modification date",
        devices: BOTH,
        probes: &[("the modification date", "DmDatabaseInfo")],
    },
    Known {
        row: "The unique IDs of new records",
        devices: BOTH,
        probes: &[("unique identifiers", "DmRecordInfo")],
    },
    Known {
        row: "`SysRandom` before any seed",
        devices: BOTH,
        probes: &[("random numbers without a seed", "SysRandom")],
    },
    Known {
        row: "Events and alerts",
        devices: BOTH,
        probes: &[
            ("polling for events", "EvtGetEvent"),
            ("waiting for an event", "EvtGetEvent"),
            ("an alert", "FrmCustomAlert"),
        ],
    },
    Known { row: "HostControl", devices: BOTH, probes: &[("the host", "HostControl")] },
    Known {
        row: "Collation beyond ASCII",
        devices: BOTH,
        probes: &[
            ("comparing beyond ASCII", "StrCompare"),
            ("comparing beyond ASCII", "StrNCompare"),
            ("comparing beyond ASCII", "StrCaselessCompare"),
        ],
    },
    Known {
        row: "A null string in `StrLen` or `StrCompare`",
        devices: BOTH,
        probes: &[("the length of null", "StrLen"), ("comparing null", "StrCompare")],
    },
    Known {
        row: "A record call on a resource database, or the reverse",
        devices: BOTH,
        probes: &[
            ("a record in a resource database", "DmQueryRecord"),
            ("a resource in a record database", "DmGetResourceIndex"),
        ],
    },
    Known {
        row: "`SysGetStackInfo` on an intact stack",
        devices: OS_3_3,
        probes: &[("the stack", "SysGetStackInfo")],
    },
    Known {
        row: "`StrIToA` of -2,147,483,648",
        devices: OS_3_3,
        probes: &[("the lowest long", "StrIToA")],
    },
    Known {
        row: "Freeing a chunk twice; closing a null database",
        devices: OS_3_5,
        probes: &[("freeing twice", "MemChunkFree"), ("closing null", "DmCloseDatabase")],
    },
    Known {
        row: "`FtrPtrNew` of more than 65,505 bytes",
        devices: OS_3_5,
        probes: &[("large feature memory", "FtrPtrNew")],
    },
    Known {
        row: "`DmGetLastErr` after only a date is set",
        devices: OS_3_5,
        probes: &[("the modification date", "DmSetDatabaseInfo")],
    },
    Known {
        row: "Renaming a database to a name that is taken",
        devices: OS_3_5,
        probes: &[("taking another database's name", "DmSetDatabaseInfo")],
    },
];
