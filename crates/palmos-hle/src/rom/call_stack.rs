//! Tells whose instructions the CPU is executing: the guest's, a system call's or a handler's.
//!
//! Palm OS runs from flash and guests from RAM. The guest is left only by an exception, which the
//! host sees anyway, so it runs at full speed. The way back is found by single steps.

use std::ops::Range;

use emu_core::{Address, Registers};
use mc68ez328::{Account, FLASH_BASE};

use crate::Trap;

/// A system call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Call {
    pub(super) trap: Trap,
    /// The address of its `TRAP`.
    pub(super) caller: Address,
    /// The stack pointer at its `TRAP`.
    pub(super) sp: Address,
}

impl Call {
    /// Where the dispatcher leaves the return address.
    pub(super) fn level(self) -> Address {
        self.sp - 4
    }

    fn returns_to(self, registers: &Registers) -> bool {
        registers.pc() == self.caller + 4 && registers.sp() >= self.sp
    }
}

/// The memory by which an application is told from Palm OS.
#[derive(Clone, Debug, Default)]
pub(super) struct Territory {
    pub(super) stack: Range<Address>,
    /// Its main code, which is in flash if the application is one of the ROM's own.
    pub(super) code: Range<Address>,
}

impl Territory {
    fn runs(&self, pc: Address) -> bool {
        // A call that the ROM lacks may lead to address 0, which is no way back to the guest.
        const END_OF_VECTORS: Address = Address(0x100);
        (END_OF_VECTORS..FLASH_BASE).contains(&pc) || self.code.contains(&pc)
    }
}

#[derive(Clone, Copy, Debug)]
enum Frame {
    Call(Call),
    /// A system call has called guest code, with its return address here.
    Callback {
        sp: Address,
    },
    /// Handlers may nest or switch tasks; all of it counts until the CPU is back here, or in the
    /// guest's task. The idle loop has no place to come back to.
    Interrupt {
        pc: Option<Address>,
        sp: Address,
    },
}

#[derive(Clone, Debug, Default)]
pub(super) struct CallStack {
    frames: Vec<Frame>,
}

impl CallStack {
    pub(super) fn account(&self) -> Account {
        match self.frames.last() {
            None | Some(Frame::Callback { .. }) => Account::Program,
            Some(Frame::Call(_)) => Account::OsCalls,
            Some(Frame::Interrupt { .. }) => Account::Interrupts,
        }
    }

    /// Whether [`stepped`](Self::stepped) must see every instruction.
    pub(super) fn needs_steps(&self) -> bool {
        !self.frames.is_empty()
    }

    /// The guest's innermost call in progress.
    pub(super) fn call(&self) -> Option<Call> {
        self.frames.iter().rev().find_map(|frame| match frame {
            Frame::Call(call) => Some(*call),
            _ => None,
        })
    }

    pub(super) fn enter_call(&mut self, call: Call) {
        self.frames.push(Frame::Call(call));
    }

    /// An interrupt is about to be taken.
    pub(super) fn enter_interrupt(&mut self, pc: Address, sp: Address) {
        if self.account() != Account::Interrupts {
            self.frames.push(Frame::Interrupt { pc: Some(pc), sp });
        }
    }

    /// The kernel has no task to run. What it does on each tick until the guest's task wakes is
    /// the ticks' doing, and no part of the cost of the call that sleeps.
    pub(super) fn enter_idle_loop(&mut self, sp: Address, guest: &Territory) {
        if let Some(Frame::Call(call)) = self.frames.last()
            && guest.stack.contains(&call.sp)
            && !guest.stack.contains(&sp)
        {
            self.frames.push(Frame::Interrupt { pc: None, sp });
        }
    }

    /// Follows the instruction `opcode`, which left `registers`. Returns the call that it ended.
    pub(super) fn stepped(
        &mut self,
        opcode: u16,
        registers: &Registers,
        guest: &Territory,
    ) -> Option<Call> {
        const JSR: std::ops::RangeInclusive<u16> = 0x4E80..=0x4EBF;
        let (now_pc, now_sp) = (registers.pc(), registers.sp());
        match *self.frames.as_slice() {
            [.., Frame::Interrupt { pc, sp }] if (pc, sp) == (Some(now_pc), now_sp) => {}
            // The interrupt woke the task that slept in the call, and the idle loop stays behind.
            [.., Frame::Call(_), Frame::Interrupt { sp, .. }]
                if guest.stack.contains(&now_sp) && !guest.stack.contains(&sp) => {}
            [.., Frame::Call(call), Frame::Interrupt { .. }] if call.returns_to(registers) => {
                self.frames.pop();
                return self.leave(call);
            }
            [.., Frame::Call(call)] if call.returns_to(registers) => return self.leave(call),
            [.., Frame::Call(call)] if guest.runs(now_pc) => {
                // Deeper in the stack, the dispatcher has led Palm OS to a library or a patch.
                if JSR.contains(&opcode) || now_sp < call.level() {
                    self.frames.push(Frame::Callback { sp: now_sp });
                    return None;
                }
                return self.leave(call);
            }
            // It has returned, or has jumped on to the routine that it patches.
            [.., Frame::Callback { sp }] if now_sp >= sp && !guest.runs(now_pc) => {}
            [.., Frame::Callback { .. }] => {
                self.unwind(now_sp, guest);
                return None;
            }
            _ => return None,
        }
        self.frames.pop();
        None
    }

    fn leave(&mut self, call: Call) -> Option<Call> {
        self.frames.pop();
        Some(call)
    }

    /// Drops the calls that a long jump has left.
    fn unwind(&mut self, sp: Address, guest: &Territory) {
        while let [.., Frame::Call(call), Frame::Callback { .. }] = *self.frames.as_slice()
            && sp >= call.sp
            && guest.stack.contains(&sp)
        {
            self.frames.truncate(self.frames.len() - 2);
        }
    }
}
