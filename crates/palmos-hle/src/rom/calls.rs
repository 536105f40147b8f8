//! System calls made by the host, on the stack of whichever application is running.

use std::time::Duration;

use emu_core::{Address, Exception};
use mc68ez328::Machine;

use super::Handheld;
use crate::{BootError, Trap};

/// Room for a few of the host's instructions: vectors 16 to 23, which the 68000 never takes.
pub(super) const STUB: Address = Address(0x40);
pub(super) const TRAP_15: u16 = 0x4E4F;
pub(super) const ILLEGAL: u16 = 0x4AFC;

/// No call that the host makes takes nearly as long.
pub(super) const CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// An argument, as Palm OS's C calling convention passes it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Argument<'a> {
    Byte(u8),
    Word(u16),
    Long(u32),
    /// A pointer to a copy of these bytes.
    Data(&'a [u8]),
    /// A pointer to a zero-terminated copy of this text.
    Text(&'a [u8]),
    /// A pointer to a long for the call to fill.
    Out,
}

/// The only memory card.
pub(super) const CARD: Argument = Argument::Word(0);
pub(super) const NULL: Argument = Argument::Long(0);
/// A database's open mode.
pub(super) const READ_WRITE: Argument = Argument::Word(3);
/// A record's index, for `DmNewRecord` and `DmAttachRecord` to append at.
pub(super) const AT_END: Argument = Argument::Data(&[0xFF; 2]);

#[derive(Clone, Debug)]
pub(super) struct Returned {
    trap: Trap,
    pub(super) d0: u32,
    pub(super) a0: u32,
    /// What each [`Argument::Out`] received. A word lands in the upper half.
    pub(super) out: Vec<u32>,
}

impl Returned {
    /// For a call that returns an error code.
    pub(super) fn ok(self) -> Result<Self, BootError> {
        match self.d0 as u16 {
            0 => Ok(self),
            code => Err(BootError::Refused { trap: self.trap, code }),
        }
    }

    /// For a call that returns a pointer or a handle.
    pub(super) fn non_null(self) -> Result<u32, BootError> {
        if self.a0 == 0 { Err(BootError::Null(self.trap)) } else { Ok(self.a0) }
    }
}

/// Whether this exception is the one that ends the host's code at `end`.
pub(super) fn reached(machine: &Machine, exception: Exception, end: Address) -> bool {
    exception == Exception::IllegalInstruction && machine.cpu().instruction_address() == end
}

impl Handheld {
    /// Makes a call and restores the registers. An application must be between instructions.
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[Argument],
    ) -> Result<Returned, BootError> {
        self.call_trap(Trap::named(name), arguments)
    }

    pub(super) fn call_trap(
        &mut self,
        trap: Trap,
        arguments: &[Argument],
    ) -> Result<Returned, BootError> {
        self.call_with(trap, arguments, |handheld, end| {
            handheld.run_until(CALL_TIMEOUT, |machine, exception| reached(machine, exception, end))
        })
    }

    /// As [`call`](Self::call), with `run` to take the CPU from the `TRAP` to the given address.
    pub(super) fn call_with(
        &mut self,
        trap: Trap,
        arguments: &[Argument],
        run: impl FnOnce(&mut Self, Address) -> Result<bool, BootError>,
    ) -> Result<Returned, BootError> {
        self.preserving_registers(|handheld| {
            let outputs = handheld.push_arguments(arguments)?;
            handheld.enter_stub(&[TRAP_15, trap.0, ILLEGAL])?;
            if !run(handheld, STUB + 4)? {
                return Err(BootError::NoReturn(trap));
            }
            let registers = &handheld.machine.cpu().registers;
            let out = outputs.into_iter().map(|at| u32::from_be_bytes(handheld.read(at))).collect();
            Ok(Returned { trap, d0: registers.d(0), a0: registers.a(0), out })
        })
    }

    /// Does `work`, then puts the CPU back where it was.
    pub(super) fn preserving_registers<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.machine.cpu().registers.clone();
        let result = work(self);
        let cpu = self.machine.cpu_mut();
        cpu.registers = saved;
        cpu.jump(cpu.registers.pc());
        result
    }

    pub(super) fn enter_stub(&mut self, code: &[u16]) -> Result<(), BootError> {
        self.write(STUB, &code.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>())?;
        self.machine.cpu_mut().jump(STUB);
        Ok(())
    }

    /// Returns where each [`Argument::Out`] points.
    fn push_arguments(&mut self, arguments: &[Argument]) -> Result<Vec<Address>, BootError> {
        let (mut frame, mut outputs) = (Vec::new(), Vec::new());
        for argument in arguments {
            match *argument {
                Argument::Byte(byte) => frame.extend([byte, 0]),
                Argument::Word(word) => frame.extend(word.to_be_bytes()),
                Argument::Long(long) => frame.extend(long.to_be_bytes()),
                Argument::Data(bytes) => frame.extend(self.push(bytes)?.0.to_be_bytes()),
                Argument::Text(text) => {
                    frame.extend(self.push(&[text, &[0]].concat())?.0.to_be_bytes());
                }
                Argument::Out => {
                    let address = self.push(&[0; 4])?;
                    outputs.push(address);
                    frame.extend(address.0.to_be_bytes());
                }
            }
        }
        self.push(&frame).map(|_| outputs)
    }

    fn push(&mut self, bytes: &[u8]) -> Result<Address, BootError> {
        let registers = &mut self.machine.cpu_mut().registers;
        let top = registers.sp() - bytes.len().next_multiple_of(2) as u32;
        registers.set_a(7, top.0);
        self.write(top, bytes).map(|()| top)
    }
}
