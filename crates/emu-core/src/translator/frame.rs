//! The CPU's state as translated code keeps it.

use super::tallies::StepCounts;
use crate::StallTable;
use crate::cpu::Core;
use crate::isa::instruction::{BinaryOp, Size};
use crate::observer::{LegEnd, Progress};
use crate::registers::{Flags, SP};

/// In [`Frame::recipe`]: N, Z, V and C are in [`Frame::flags`].
pub(super) const EXPLICIT: u32 = 0;
/// In [`Frame::recipe`]: they are those of `left - right`.
pub(super) const DIFFERENCE: u32 = 0x100;
/// In [`Frame::recipe`]: they are those of `left + right`.
pub(super) const SUM: u32 = 0x200;

/// In [`Frame::prepaid`]: nothing is.
const NOT_PREPAID: u32 = u32::MAX;

/// A budget counts in units of so many bits below a clock.
pub(super) const BUDGET_BITS: u32 = 8;
/// Too few clocks for 65,536 bus cycles or instructions.
pub(super) const LARGEST_BUDGET: u64 = 250_000;
/// In the PC that translated code returns: it has stopped for lack of time.
pub(super) const OUT_OF_BUDGET: u32 = 1;

#[repr(C)]
pub(super) struct Frame {
    /// These are the slots of the intermediate code.
    pub(super) general: [u32; 16],
    /// Most condition codes are never read, so an operation only leaves its kind and operands.
    /// The low byte is the number of unused bits above each operand.
    pub(super) recipe: u32,
    /// Follows `recipe`, so that one store sets both when it is zero.
    pub(super) right: u32,
    pub(super) left: u32,
    pub(super) pc: u32,
    /// A7 may not go below this. It is signed, so that wrapping past zero counts as below.
    pub(super) stack_floor: i32,
    /// What the last run did, and its packed stalls.
    pub(super) progress: Progress,
    pub(super) stalls: u64,
    /// Since the last bus cycle, up to 255.
    pub(super) idle_clocks: u32,
    /// Set by code that leaves before a tree's first instruction: what its stall was prepaid for.
    pub(super) prepaid: u32,
    /// The profile's slots, and the one of the running translation's first head.
    pub(super) slots: *const u32,
    pub(super) first_slot: u32,
    /// The bus cycles of the present run that were in the ROM.
    pub(super) rom_cycles: u32,
    /// For profiled code: the counts of the running translation's steps, and the log of legs.
    pub(super) step_counts: *mut StepCounts,
    pub(super) leg_log: *mut LegEnd,
    pub(super) legs_logged: u16,
    /// The CPU shows these of its last instruction. Only fine code can end a run, and so sets them.
    pub(super) instruction_address: u32,
    pub(super) opcode: u16,
    /// The status register without the condition codes.
    pub(super) system_byte: u16,
    /// X is always here.
    pub(super) flags: Flags,
}

impl Frame {
    /// `None` if the CPU is in a state that translated code does not allow for.
    #[inline]
    pub(super) fn load(cpu: &Core) -> Option<Self> {
        let registers = &cpu.registers;
        // Under a limit, an A7 that has been at 0 can still wrap.
        let is_unwatched = cpu.lowest_sp == 0 && cpu.stack_limit == 0;
        let stack_floor = if is_unwatched { i32::MIN } else { cpu.lowest_sp.try_into().ok()? };
        let queue_is_fresh = [0, 1].into_iter().all(|word| {
            cpu.peek_word(registers.pc.wrapping_add(2 * word as u32))
                == Some(registers.prefetch[word])
        });
        queue_is_fresh.then(|| Self {
            general: registers.general,
            recipe: EXPLICIT,
            right: 0,
            left: 0,
            pc: registers.pc,
            stack_floor,
            progress: Progress::default(),
            stalls: 0,
            prepaid: NOT_PREPAID,
            slots: std::ptr::null(),
            first_slot: 0,
            rom_cycles: 0,
            step_counts: std::ptr::null_mut(),
            leg_log: std::ptr::null_mut(),
            legs_logged: 0,
            instruction_address: cpu.instruction_address,
            opcode: cpu.opcode,
            idle_clocks: cpu.backplane.timeline.idle_clocks.into(),
            system_byte: registers.sr() & 0xFF00,
            flags: registers.flags,
        })
    }

    /// Whether translated code may start. Its stack checks assume this at the start of each budget.
    #[inline]
    pub(super) fn is_above_floor(&self) -> bool {
        self.general[SP] as i32 >= self.stack_floor
    }

    /// What the idle clocks so far add to the stall of an instruction that begins with `leading`
    /// more. It may be negative, and wraps.
    #[inline]
    fn prepayment(&self, table: &StallTable, leading: u8) -> u64 {
        let [all, own] = [leading.saturating_add(self.idle_clocks as u8), leading];
        table.packed[usize::from(all)].wrapping_sub(table.packed[usize::from(own)])
    }

    /// The stalls of a run, without a prepayment for an instruction that it did not get to.
    #[inline]
    pub(super) fn settled_stalls(&mut self, table: &StallTable) -> u64 {
        match std::mem::replace(&mut self.prepaid, NOT_PREPAID) {
            NOT_PREPAID => self.stalls,
            leading => self.stalls.wrapping_sub(self.prepayment(table, leading as u8)),
        }
    }

    #[inline]
    pub(super) fn store(&self, cpu: &mut Core) {
        let mut flags = self.flags;
        if self.recipe != EXPLICIT {
            let unused = self.recipe & 0xFF;
            let op = if self.recipe & SUM != 0 { BinaryOp::Add } else { BinaryOp::Cmp };
            flags.binary(op, Size::Long, self.left << unused, self.right << unused);
        }
        cpu.registers.flags = Flags { extend: self.flags.extend, ..flags };
        cpu.registers.general = self.general;
        cpu.backplane.timeline.idle_clocks = self.idle_clocks as u8;
        (cpu.instruction_address, cpu.opcode) = (self.instruction_address, self.opcode);
        cpu.refill_for_free(self.pc);
    }
}
