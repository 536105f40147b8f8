//! Branches, calls and the status register (M68000 user's manual, tables 8-9, 8-10 and 8-12).

use super::step::Step;
use crate::Exception;
use crate::cpu::Core;
use crate::isa::instruction::{BinaryOp, Condition, Instruction, Operand, Size};
use crate::registers::Flags;

impl Core {
    /// A branch's target and the address after it. Its displacement is already in the queue.
    #[inline(always)]
    fn branch_ends(&self, operand: Operand) -> (u32, u32) {
        let pc = self.registers.pc.wrapping_add(2);
        match operand.number() as i8 {
            0 => (pc.wrapping_add(self.registers.prefetch[1] as i16 as u32), pc.wrapping_add(2)),
            short => (pc.wrapping_add(short as u32), pc),
        }
    }

    #[inline(always)]
    pub(super) fn branch(&mut self, instruction: &Instruction, condition: Condition) -> Step {
        if condition.holds(&self.registers.flags) {
            self.idle(2);
            return self.refill(self.branch_ends(instruction.destination).0);
        }
        self.idle(4);
        if instruction.size == Size::Word {
            self.prefetch()?;
        }
        self.prefetch()
    }

    #[inline(always)]
    pub(super) fn branch_to_subroutine(&mut self, instruction: &Instruction) -> Step {
        let (target, next) = self.branch_ends(instruction.destination);
        self.idle(2);
        self.push(next)?;
        self.refill(target).map_err(|_| self.amend_fault(|fault| fault.stacked_pc = target))
    }

    #[inline(always)]
    pub(super) fn count_down(&mut self, instruction: &Instruction, condition: Condition) -> Step {
        if condition.holds(&self.registers.flags) {
            self.idle(4);
        } else {
            let (counter, target) =
                (instruction.source.number(), self.branch_ends(instruction.destination).0);
            let count = self.register(counter).wrapping_sub(1) & 0xFFFF;
            self.idle(2);
            // The first word of the target is fetched before the count is known.
            let opcode = self.fetch(target).map_err(|_| self.skew_stacked_pc(2))?;
            self.set_register(counter, Size::Word, count);
            if count != 0xFFFF {
                self.registers.prefetch = [opcode, self.fetch(target.wrapping_add(2))?];
                self.registers.pc = target;
                return Ok(());
            }
        }
        self.prefetch()?;
        self.prefetch()
    }

    /// The target of JMP or JSR and the address after it. The last extension word is used from
    /// the queue, without the fetch that would replace it.
    #[inline(always)]
    fn jump_ends(&mut self, operand: Operand) -> Step<(u32, u32)> {
        let (pc, word) = (self.registers.pc.wrapping_add(2), self.registers.prefetch[1]);
        let base = match operand {
            Operand::AbsoluteShort => 0,
            Operand::PcDisplacement | Operand::PcIndexed => pc,
            _ => *self.register(operand.number()),
        };
        Ok(match operand {
            Operand::Indirect(_) => (base, pc),
            Operand::AbsoluteLong => {
                let low = self.fetch(pc.wrapping_add(2))?;
                (u32::from(word) << 16 | u32::from(low), pc.wrapping_add(4))
            }
            Operand::Indexed(_) | Operand::PcIndexed => {
                self.idle(6);
                (self.indexed(base, word), pc.wrapping_add(2))
            }
            _ => {
                self.idle(2);
                (base.wrapping_add(word as i16 as u32), pc.wrapping_add(2))
            }
        })
    }

    pub(super) fn jump_to(&mut self, instruction: &Instruction) -> Step {
        let (target, _) = self.jump_ends(instruction.source)?;
        self.refill(target)
    }

    #[inline(always)]
    pub(super) fn jump_to_subroutine(&mut self, instruction: &Instruction) -> Step {
        let (target, next) = self.jump_ends(instruction.source)?;
        self.refill_around(target, |cpu| cpu.push(next))
            .map_err(|_| self.amend_fault(|fault| fault.stacked_pc = next))
    }

    #[inline(always)]
    pub(super) fn return_from_subroutine(&mut self) -> Step {
        let sp = *self.register(15);
        let target = self.read(sp, Size::Long)?;
        *self.register(15) = sp.wrapping_add(4);
        self.refill(target)
    }

    /// RTE or RTR, by the register that it restores.
    pub(super) fn return_with(&mut self, status: Operand) -> Step {
        self.require_privilege_for(status)?;
        let sp = *self.register(15);
        let value = self.read(sp, Size::Word)?;
        let target = self.read(sp.wrapping_add(2), Size::Long)?;
        *self.register(15) = sp.wrapping_add(6);
        self.set_status(status, value as u16);
        self.refill(target)
    }

    fn require_privilege_for(&mut self, register: Operand) -> Step {
        match register == Operand::Ccr || self.registers.supervisor {
            true => Ok(()),
            false => self.raise(Exception::PrivilegeViolation),
        }
    }

    fn set_status(&mut self, register: Operand, value: u16) {
        if register == Operand::Ccr {
            self.registers.flags = Flags::from_ccr(value as u8);
        } else {
            self.registers.set_sr(value);
            self.backplane.timeline.pause();
        }
    }

    /// The queue is fetched again, since the mode may have changed.
    fn change_status(&mut self, register: Operand, value: u16, clocks: u32) -> Step {
        self.idle(clocks);
        self.set_status(register, value);
        self.refill(self.registers.pc.wrapping_add(2))
    }

    pub(super) fn move_to_status(&mut self, instruction: &Instruction) -> Step {
        self.require_privilege_for(instruction.destination)?;
        let value = self.read_operand(instruction.source, Size::Word)?;
        self.change_status(instruction.destination, value as u16, 4)
    }

    pub(super) fn on_status(&mut self, instruction: &Instruction, op: BinaryOp) -> Step {
        self.require_privilege_for(instruction.destination)?;
        let (sr, operand) = (self.registers.sr(), self.extension()?);
        let value = Flags::default().binary(op, Size::Word, sr.into(), operand.into());
        self.change_status(instruction.destination, value as u16, 8)
    }

    pub(super) fn move_from_sr(&mut self, instruction: &Instruction) -> Step {
        self.modify(instruction.destination, Size::Word, 2, |cpu, _| cpu.registers.sr().into())
    }

    pub(super) fn move_usp(&mut self, instruction: &Instruction) -> Step {
        self.require_privilege_for(Operand::Usp)?;
        match instruction.source {
            Operand::Register(n) => self.registers.inactive_sp = *self.register(n),
            _ => *self.register(instruction.destination.number()) = self.registers.inactive_sp,
        }
        self.prefetch()
    }

    pub(super) fn trap_on_overflow(&mut self) -> Step {
        if !self.registers.flags.overflow {
            return self.prefetch();
        }
        // The fetch already belongs to exception processing, and shows supervisor mode.
        let supervisor = std::mem::replace(&mut self.registers.supervisor, true);
        let fetched = self.prefetch();
        self.registers.supervisor = supervisor;
        fetched.and_then(|()| self.raise(Exception::TrapV))
    }

    pub(super) fn reset_devices(&mut self) -> Step {
        self.require_privilege_for(Operand::Sr)?;
        self.idle(128);
        self.bus.reset(&mut self.backplane);
        self.backplane.timeline.pause();
        self.prefetch()
    }

    /// The queue is left stale: only an exception or a jump leads on from here.
    pub(super) fn stop(&mut self) -> Step {
        self.require_privilege_for(Operand::Sr)?;
        self.set_status(Operand::Sr, self.registers.prefetch[1]);
        self.registers.pc = self.registers.pc.wrapping_add(4);
        self.stopped = true;
        self.idle(4);
        Ok(())
    }
}
