//! Why an instruction did not simply end.

use std::fmt;

use crate::{BusCycle, Direction};

/// The bus cycle behind a bus error or an address error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AccessFault {
    /// The cycle that failed.
    pub cycle: BusCycle,
    /// Whether it was a read or a write.
    pub direction: Direction,
    /// What the exception frame records of the CPU's inner state at that moment.
    pub(crate) stacked_pc: u32,
    pub(crate) stacked_opcode: u16,
}

/// An exception that has been raised but not yet processed. Pass it to
/// [`Cpu::take`](crate::Cpu::take), or emulate its handler (HLE).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exception {
    /// A device refused a bus cycle.
    BusError(AccessFault),
    /// A word or long was accessed at an odd address.
    AddressError(AccessFault),
    /// The opcode is no 68000 instruction.
    IllegalInstruction,
    /// DIVU or DIVS had a zero divisor.
    ZeroDivide,
    /// CHK found a value out of bounds.
    Chk,
    /// TRAPV found V set.
    TrapV,
    /// A supervisor instruction ran in user mode.
    PrivilegeViolation,
    /// An instruction ended with the T bit set.
    Trace,
    /// The opcode starts with 0xA.
    LineA,
    /// The opcode starts with 0xF.
    LineF,
    /// A device asks for service at this level, 1 to 7. Raised by the caller, never by the CPU.
    Interrupt(u8),
    /// `TRAP #n`. It has taken no time yet, and the PC is still at the opcode.
    Trap(u8),
}

impl Exception {
    /// The vector number. For an interrupt this is the autovector; the bus may supply another.
    pub fn vector(&self) -> u8 {
        match *self {
            Self::BusError(_) => 2,
            Self::AddressError(_) => 3,
            Self::IllegalInstruction => 4,
            Self::ZeroDivide => 5,
            Self::Chk => 6,
            Self::TrapV => 7,
            Self::PrivilegeViolation => 8,
            Self::Trace => 9,
            Self::LineA => 10,
            Self::LineF => 11,
            Self::Interrupt(level) => 24 + (level & 7),
            Self::Trap(number) => 32 + (number & 15),
        }
    }
}

impl fmt::Display for AccessFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.direction {
            Direction::Write => "writing to",
            Direction::Read if self.cycle.program => "fetching from",
            Direction::Read => "reading from",
        };
        write!(f, "{verb} {}", self.cycle.address)
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BusError(fault) => write!(f, "bus error {fault}"),
            Self::AddressError(fault) => write!(f, "address error {fault}"),
            Self::IllegalInstruction => f.write_str("illegal instruction"),
            Self::ZeroDivide => f.write_str("division by zero"),
            Self::Chk => f.write_str("CHK out of bounds"),
            Self::TrapV => f.write_str("TRAPV overflow"),
            Self::PrivilegeViolation => f.write_str("privilege violation"),
            Self::Trace => f.write_str("trace"),
            Self::LineA => f.write_str("line A opcode"),
            Self::LineF => f.write_str("line F opcode"),
            Self::Interrupt(level) => write!(f, "level {level} interrupt"),
            Self::Trap(number) => write!(f, "TRAP #{number}"),
        }?;
        write!(f, " (vector {})", self.vector())
    }
}

/// A bus or address error struck while another was being processed. Only a reset restarts the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the CPU halted on a double fault: {0}")]
pub struct DoubleFault(pub Exception);
