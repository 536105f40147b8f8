//! Tells whose instructions the CPU is executing: the guest's, a system call's or a handler's.
//!
//! Palm OS runs from flash and guests from RAM. The guest is left only by an exception, which the
//! host sees anyway, so it runs at full speed. The way back is found by single steps.

use emu_core::{Address, Registers};
use mc68ez328::{Account, FLASH_BASE};

use crate::Trap;

/// A system call that a guest has made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Call {
    pub(super) trap: Trap,
    /// The address of its `TRAP`.
    pub(super) caller: Address,
}

#[derive(Clone, Copy, Debug)]
enum Frame {
    Call(Call),
    /// A system call has called guest code, with its return address here.
    Callback {
        sp: Address,
    },
    /// Handlers may nest or switch tasks; all of it counts until the CPU is back here.
    Interrupt {
        pc: Address,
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

    /// The innermost call in progress.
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
            self.frames.push(Frame::Interrupt { pc, sp });
        }
    }

    /// Follows the instruction `opcode`, which left `registers`. Returns the call that it ended.
    pub(super) fn stepped(&mut self, opcode: u16, registers: &Registers) -> Option<Call> {
        const JSR: std::ops::RangeInclusive<u16> = 0x4E80..=0x4EBF;
        let (now_pc, now_sp) = (registers.pc(), registers.sp());
        match *self.frames.as_slice() {
            [.., Frame::Interrupt { pc, sp }] if (pc, sp) == (now_pc, now_sp) => {}
            // The interrupt woke a task that slept in the call, and the idle task stays behind.
            [.., Frame::Call(call), Frame::Interrupt { .. }] if now_pc == call.caller + 4 => {
                self.frames.truncate(self.frames.len() - 2);
                return Some(call);
            }
            [.., Frame::Call(_)] if now_pc < FLASH_BASE && JSR.contains(&opcode) => {
                self.frames.push(Frame::Callback { sp: now_sp });
                return None;
            }
            [.., Frame::Call(call)] if now_pc < FLASH_BASE => {
                self.frames.pop();
                return Some(call);
            }
            [.., Frame::Callback { sp }] if now_sp > sp => {}
            _ => return None,
        }
        self.frames.pop();
        None
    }
}
