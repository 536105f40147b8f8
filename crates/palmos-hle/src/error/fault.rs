//! Why a guest cannot go on.

use emu_core::{Address, Direction, Disassembly, DoubleFault, Exception, disassemble};
use mc68ez328::Machine;

use super::BootError;
use crate::Trap;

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
pub enum FaultKind {
    /// An exception for which the guest has no handler.
    #[error("{0}")]
    Exception(Exception),
    /// An instruction of a later processor raised an exception.
    #[error("{exception}: this is {name}, which a 68000 lacks; use -m68000, and no libgcc")]
    NewerInstruction {
        /// What the 68000 raised.
        exception: Exception,
        /// The instruction, such as "the 68020's long multiply".
        name: &'static str,
    },
    /// A write to this address in protected storage.
    #[error("bus error (vector 2) writing to {0}: storage is write-protected; use DmWrite")]
    StorageWrite(Address),
    /// The CPU halted.
    #[error(transparent)]
    DoubleFault(#[from] DoubleFault),
    /// The stack pointer went below the stack.
    #[error("stack overflow: the stack has {stack_bytes} bytes")]
    StackOverflow {
        /// The stack's size.
        stack_bytes: u32,
    },
    /// A chunk header of the dynamic heap has been overwritten, at this address.
    #[error(
        "the heap is damaged: a chunk header was overwritten at {0}; look for a write outside an \
         allocated chunk"
    )]
    HeapDamaged(Address),
    /// An interrupt or a system call came while the stack pointer held this odd address.
    #[error(
        "the stack pointer is odd ({0}) at an interrupt or a system call, which halts the CPU with \
         a double fault"
    )]
    OddStackPointer(Address),
    /// A system call that the HLE lacks.
    #[error(
        "the system call {name}(0x{word:04X}) is not emulated",
        name = .0.name().map(|name| format!("{name} ")).unwrap_or_default(),
        word = .0.0
    )]
    UnknownTrap(Trap),
    /// A call whose arguments would crash a device.
    #[error("{trap} (0x{word:04X}): {reason}", word = trap.0)]
    BadCall {
        /// The call.
        trap: Trap,
        /// What is wrong with them.
        reason: String,
    },
    /// A fatal alert, with this text.
    #[error("fatal alert: {0}")]
    Fatal(String),
    /// The CPU has stopped for good, in a run without a deadline.
    #[error("the CPU has stopped, and no interrupt can wake it")]
    Asleep,
    /// A reset, with its cause.
    #[error("the device was reset by {0}")]
    Reset(&'static str),
    /// The system was run before any launch.
    #[error("nothing has been launched")]
    NotLaunched,
    /// `TRAP #0` or `TRAP #8`. A debugger can go on, by jumping to the next instruction.
    #[error("debugger break (TRAP #{0}); `debug` stops here, and can go on")]
    DebuggerBreak(u8),
    /// The ROM did not carry out an [`Action`](crate::Action).
    #[error(transparent)]
    Action(#[from] BootError),
}

impl FaultKind {
    /// The most telling account of an exception that `machine` has just raised.
    pub(crate) fn explain(exception: Exception, machine: &Machine) -> Self {
        let config = machine.config();
        let name = match exception {
            Exception::Trap(number @ (0 | 8)) => return Self::DebuggerBreak(number),
            Exception::BusError(access) if access.direction == Direction::Write => {
                let address = access.cycle.address;
                if (config.unprotected_size()..config.ram_size()).contains(&address.0) {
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
