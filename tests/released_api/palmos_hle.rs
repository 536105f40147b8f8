//! What the first release of `palmos_hle` made public.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;
use std::time::Duration;

use emu_core::{Address, AluTiming, Clocks, DoubleFault, Engine, Exception, OutsideRam, Registers};
use mc68ez328::{Breakdown, Config, ConfigError, Device, Key, Machine, Point};
use palmos_hle::{
    BadFourCc, BootError, Database, DatabaseError, Entries, Event, Fault, FaultKind, FourCc,
    Handheld, LoadedResource, Observer, Peaks, Record, Resource, Rom, RomError, Segment, Settings,
    SetupError, System, Trap,
};

use crate::checks::AutoTraits;

implements! { BadFourCc => AutoTraits, Clone, Debug, Display, Eq, PartialEq, std::error::Error }

variants! { BootError =>
    Config(ConfigError), Halted(DoubleFault), Fatal(String), NotStarted(Device), NoLauncher, Busy,
    NoReturn(Trap), NoTick, NeverIdle, Null(Trap), Refused { trap: Trap, code: u16 },
    NotLaunched(String)
}
implements! { BootError =>
    AutoTraits, Clone, Debug, Display, Eq, From<ConfigError>, From<DoubleFault>, PartialEq,
    std::error::Error
}

fields! { Database =>
    name: String, kind: FourCc, creator: FourCc, version: u16, attributes: u16, dates: [u32; 3],
    modification_number: u32, app_info: Vec<u8>, sort_info: Vec<u8>, entries: Entries
}
implements! { Database => AutoTraits, Clone, Debug, Eq, PartialEq }
items! { Database =>
    parse: fn(&[u8]) -> Result<Database, DatabaseError>;
    to_bytes: fn(&Database) -> Result<Vec<u8>, DatabaseError>;
    MAX_ENTRY_BYTES: usize;
    new: fn(&str, FourCc, FourCc) -> Database;
    with_stack: fn(Database, u32) -> Database;
    resources: fn(&Database) -> &[Resource];
    resource: fn(&Database, FourCc, u16) -> Option<&[u8]>;
}
fn _database_with_resource(
    database: Database,
    kind: FourCc,
    id: u16,
    data: impl Into<Vec<u8>>,
) -> Database {
    Database::with_resource(database, kind, id, data)
}

variants! { DatabaseError =>
    NotADatabase(&'static str), Damaged(String), LineEnds, Name(String),
    TooLarge { what: String, bytes: usize }, TooMuch
}
implements! { DatabaseError => AutoTraits, Clone, Debug, Display, Eq, PartialEq, std::error::Error }

all_variants! { Entries => Resources(Vec<Resource>), Records(Vec<Record>) }
implements! { Entries => AutoTraits, Clone, Debug, Eq, PartialEq }

variants! { Event => HostCall, Ticks(u32), Exited(u32), Deadline, Stepped }
implements! { Event => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

fields! { Fault => pc: Address, kind: FaultKind }
implements! { Fault => AutoTraits, Clone, Debug, Display, Eq, PartialEq, std::error::Error }

variants! { FaultKind =>
    Exception(Exception), NewerInstruction { exception: Exception, name: &'static str },
    StorageWrite(Address), DoubleFault(DoubleFault), StackOverflow { stack_bytes: u32 },
    UnknownTrap(Trap), BadCall { trap: Trap, reason: String }, Fatal(String), Asleep,
    Reset(&'static str), NotLaunched
}
implements! { FaultKind =>
    AutoTraits, Clone, Debug, Display, Eq, From<DoubleFault>, PartialEq, std::error::Error
}

const _: fn([u8; 4]) -> FourCc = FourCc;
implements! { FourCc =>
    AutoTraits, Clone, Copy, Debug, Default, Display, Eq, From<u32>, FromStr<Err = BadFourCc>, Hash,
    Ord, PartialEq, PartialOrd
}
items! { FourCc =>
    APPLICATION: FourCc;
    LIBRARY: FourCc;
    GLIB: FourCc;
    CODE: FourCc;
}
implements! { u32 => From<FourCc> }

implements! { Handheld => AutoTraits, Clone, Debug }
items! { Handheld =>
    power_on: fn(&Rom, Device) -> Result<Handheld, BootError>;
    machine: fn(&Handheld) -> &Machine;
    machine_mut: fn(&mut Handheld) -> &mut Machine;
    wait: fn(&mut Handheld, Duration) -> Result<(), BootError>;
    tap: fn(&mut Handheld, Point) -> Result<(), BootError>;
    press: fn(&mut Handheld, Key) -> Result<(), BootError>;
    install: fn(&mut Handheld, &Database) -> Result<(), SetupError>;
    finish_setup: fn(&mut Handheld) -> Result<(), BootError>;
}

fields! { LoadedResource => database: String, kind: FourCc, id: u16, address: Address, size: u32 }
implements! { LoadedResource => AutoTraits, Clone, Debug, Eq, PartialEq }

struct MinimalObserver;
struct FullObserver;
implementable! { Observer for MinimalObserver, FullObserver =>
    required {}
    provided {
        fn os_call(&mut self, _: Address, _: Trap, _: Clocks);
        fn interrupt(&mut self, _: Clocks);
    }
}
implementable! { emu_core::Observer for MinimalObserver, FullObserver =>
    required {
        fn instruction(&mut self, _: Address, _: &Registers, _: &emu_core::Backplane);
    }
    provided {}
}
implements! { dyn Observer => emu_core::Observer }

fields! { Peaks => stack_bytes: u32, heap_bytes: u32 }
implements! { Peaks => AutoTraits, Clone, Copy, Debug, Default, Eq, PartialEq }

all_fields! { Record => attributes: u8, unique_id: u32, data: Vec<u8> }
implements! { Record => AutoTraits, Clone, Debug, Eq, PartialEq }

fields! { Resource => kind: FourCc, id: u16, data: Vec<u8> }
implements! { Resource => AutoTraits, Clone, Debug, Eq, PartialEq }

implements! { Rom => AutoTraits, Clone, Debug }
items! { Rom =>
    measure_costs: fn(&Rom) -> Result<String, SetupError>;
    parse: fn(&[u8]) -> Result<Rom, RomError>;
}

variants! { RomError =>
    NotARom, Swapped, OtherChip(&'static str), OtherBoard, OnlySmallRom,
    Truncated { found: usize, expected: usize }
}
implements! { RomError => AutoTraits, Clone, Debug, Display, Eq, PartialEq, std::error::Error }

all_fields! { Segment => address: Address, data: &'static [u8], size: u32 }
implements! { Segment<'static> => AutoTraits, Clone, Copy, Debug }

fields! { Settings =>
    machine: Config, engine: Engine, alu_timing: AluTiming, auto_off_seconds: u16,
    seconds_since_input: u32
}
implements! { Settings => AutoTraits, Clone, Copy, Debug, Default, Eq, PartialEq }
items! { Settings =>
    new: fn(Config) -> Settings;
}

variants! { SetupError =>
    Machine(ConfigError), Database(DatabaseError), Boot(BootError),
    StorageFull { name: String, device: Device }, InUse(String), NotInstalled(String),
    RecordDatabase(String), Library(String), NoCode(String),
    HeapFull { what: &'static str, bytes: u64, device: Device },
    OutsideRam { address: Address, size: u32, device: Device }, NoRoomForStack(Device),
    BadEntry(Address)
}
implements! { SetupError =>
    AutoTraits, Clone, Debug, Display, Eq, From<BootError>, From<ConfigError>, From<DatabaseError>,
    PartialEq, std::error::Error
}

implements! { System => Send, Sync, Unpin, Clone, Debug }
items! { System =>
    new: fn(Settings) -> Result<System, SetupError>;
    with_rom: fn(Settings, &Rom) -> Result<System, SetupError>;
    with_program: fn(Settings, Address, &[Segment<'_>]) -> Result<System, SetupError>;
    install: fn(&mut System, &Database) -> Result<(), SetupError>;
    launch: fn(&mut System, &str, Option<&[u8]>) -> Result<(), SetupError>;
    restart_phase: fn(&mut System);
    run: fn(&mut System, Clocks) -> Result<Event, Fault>;
    run_observed: fn(&mut System, Clocks, &mut dyn Observer) -> Result<Event, Fault>;
    step: fn(&mut System, Clocks) -> Result<Event, Fault>;
    now: fn(&System) -> Clocks;
    breakdown: fn(&System) -> Breakdown;
    instructions: fn(&System) -> u64;
    registers: fn(&System) -> &Registers;
    read: fn(&System, Address, usize) -> Result<&[u8], OutsideRam>;
    write: fn(&mut System, Address, &[u8]) -> Result<(), OutsideRam>;
    machine: fn(&System) -> &Machine;
    machine_mut: fn(&mut System) -> &mut Machine;
    resources: fn(&System) -> Vec<LoadedResource>;
    reset_peaks: fn(&mut System);
    peaks: fn(&System) -> Peaks;
    estimated_costs: fn(&System) -> Vec<&'static str>;
    output: fn(&System) -> String;
}

const _: fn(u16) -> Trap = Trap;
implements! { Trap =>
    AutoTraits, Clone, Copy, Debug, Display, Eq, Hash, Ord, PartialEq, PartialOrd
}
items! { Trap =>
    library_function: fn(Trap) -> Option<u16>;
    from_name: fn(&str) -> Option<Trap>;
    name: fn(Trap) -> Option<&'static str>;
}
