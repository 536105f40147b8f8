//! Why a guest cannot start, or cannot go on.

use emu_core::{Address, Direction, Disassembly, DoubleFault, Exception, disassemble};
use mc68ez328::{ConfigError, Device, Machine};

use crate::{BootError, DatabaseError, FourCc, Trap};

/// Why a system cannot be built, or cannot install or launch something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SetupError {
    #[error(transparent)]
    Machine(#[from] ConfigError),
    #[error(transparent)]
    Database(#[from] DatabaseError),
    #[error(transparent)]
    Boot(#[from] BootError),
    #[error("{name:?} does not fit the storage left on {device}")]
    StorageFull { name: String, device: Device },
    #[error("{0:?} is in use, and cannot be replaced")]
    InUse(String),
    #[error("no database named {0:?} is installed")]
    NotInstalled(String),
    #[error("{0:?} is a record database, not an application")]
    RecordDatabase(String),
    #[error("{0:?} is a shared library, not an application")]
    Library(String),
    #[error("{0:?} is not an application: it has no code in a resource 'code' 1")]
    NoCode(String),
    #[error("{what} of {bytes} bytes does not fit the dynamic heap of {device}")]
    HeapFull { what: &'static str, bytes: u64, device: Device },
    #[error(
        "the program's {size} bytes at {address} lie outside the {megabytes} MB of RAM of \
         {device}; link it lower, as with -Wl,-Ttext=0x4000",
        megabytes = device.ram_size() >> 20
    )]
    OutsideRam { address: Address, size: u32, device: Device },
    #[error("the program leaves no room for a stack in the RAM of {0}")]
    NoRoomForStack(Device),
    #[error("the entry point {0} is odd, or lies outside the program")]
    BadEntry(Address),
}

impl SetupError {
    /// Why a database without code cannot be launched, given which resources 0 it has.
    pub(crate) fn no_application(
        name: &str,
        has_resources: bool,
        has: impl Fn(FourCc) -> bool,
    ) -> Self {
        match has_resources {
            false => Self::RecordDatabase(name.to_owned()),
            true if has(FourCc::LIBRARY) || has(FourCc::GLIB) => Self::Library(name.to_owned()),
            true => Self::NoCode(name.to_owned()),
        }
    }
}

/// The guest did something that would crash a device, or that needs more of Palm OS than there is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
#[non_exhaustive]
pub struct Fault {
    /// The instruction at fault. For a system call, its `TRAP`.
    pub pc: Address,
    /// What happened.
    pub kind: FaultKind,
}

/// What a [`Fault`] consists of.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum FaultKind {
    #[error("{0}")]
    Exception(Exception),
    #[error("{exception}: this is {name}, which a 68000 lacks; use -m68000, and no libgcc")]
    NewerInstruction { exception: Exception, name: &'static str },
    #[error("bus error (vector 2) writing to {0}: storage is write-protected; use DmWrite")]
    StorageWrite(Address),
    #[error(transparent)]
    DoubleFault(#[from] DoubleFault),
    #[error("stack overflow: the stack has {stack_bytes} bytes")]
    StackOverflow { stack_bytes: u32 },
    #[error(
        "the system call {name}(0x{word:04X}) is not emulated",
        name = .0.name().map(|name| format!("{name} ")).unwrap_or_default(),
        word = .0.0
    )]
    UnknownTrap(Trap),
    #[error("{trap} (0x{word:04X}): {reason}", word = trap.0)]
    BadCall { trap: Trap, reason: String },
    #[error("fatal alert: {0}")]
    Fatal(String),
    #[error("the CPU has stopped, and no interrupt can wake it")]
    Asleep,
    #[error("the device was reset by {0}")]
    Reset(&'static str),
    #[error("nothing has been launched")]
    NotLaunched,
}

impl FaultKind {
    /// The most telling account of an exception that `machine` has just raised.
    pub(crate) fn explain(exception: Exception, machine: &Machine) -> Self {
        let device = machine.config().device;
        let name = match exception {
            Exception::BusError(access) if access.direction == Direction::Write => {
                let address = access.cycle.address;
                if (device.unprotected_size()..device.ram_size()).contains(&address.0) {
                    return Self::StorageWrite(address);
                }
                None
            }
            Exception::AddressError(_) | Exception::IllegalInstruction | Exception::LineF => {
                faulting_instruction(machine).later_cpu()
            }
            _ => None,
        };
        name.map_or(Self::Exception(exception), |name| Self::NewerInstruction { exception, name })
    }
}

fn faulting_instruction(machine: &Machine) -> Disassembly {
    let (cpu, address) = (machine.cpu(), machine.cpu().instruction_address());
    let words = [0, 2, 4, 6, 8].map(|at| cpu.peek(address + at).unwrap_or(0).to_be_bytes());
    disassemble(address, words.as_flattened())
}
