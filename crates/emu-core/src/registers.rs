//! The programmer's model (M68000 user's manual, section 2.1).

use crate::Address;

/// The condition codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags {
    pub(crate) carry: bool,
    pub(crate) overflow: bool,
    pub(crate) zero: bool,
    pub(crate) negative: bool,
    pub(crate) extend: bool,
}

impl Flags {
    pub(crate) fn from_ccr(ccr: u8) -> Self {
        let [carry, overflow, zero, negative, extend] = [1, 2, 4, 8, 16].map(|bit| ccr & bit != 0);
        Self { carry, overflow, zero, negative, extend }
    }

    pub(crate) fn ccr(self) -> u8 {
        u8::from(self.carry)
            | u8::from(self.overflow) << 1
            | u8::from(self.zero) << 2
            | u8::from(self.negative) << 3
            | u8::from(self.extend) << 4
    }
}

const SR_TRACE: u16 = 0x8000;
const SR_SUPERVISOR: u16 = 0x2000;
const SR_MASK_SHIFT: u16 = 8;

/// The index of A0 among the sixteen general registers.
pub(crate) const A0: usize = 8;
/// The index of the active stack pointer.
pub(crate) const SP: usize = 15;

/// All registers. Register numbers are taken modulo 8.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registers {
    /// D0 to D7, then A0 to A7.
    pub(crate) general: [u32; 16],
    /// The stack pointer of the mode that the CPU is not in.
    pub(crate) inactive_sp: u32,
    /// Between instructions, the address of the next one. It moves on with each prefetch.
    pub(crate) pc: u32,
    /// The words at `pc` and `pc + 2`, as they were when fetched.
    pub(crate) prefetch: [u16; 2],
    pub(crate) flags: Flags,
    pub(crate) trace: bool,
    pub(crate) supervisor: bool,
    pub(crate) interrupt_mask: u8,
}

impl Default for Registers {
    /// Zeroed, in supervisor mode with interrupts masked, as after a reset.
    fn default() -> Self {
        Self {
            general: [0; 16],
            inactive_sp: 0,
            pc: 0,
            prefetch: [0; 2],
            flags: Flags::default(),
            trace: false,
            supervisor: true,
            interrupt_mask: 7,
        }
    }
}

impl Registers {
    /// A data register.
    pub fn d(&self, number: usize) -> u32 {
        self.general[number & 7]
    }

    /// Sets a data register.
    pub fn set_d(&mut self, number: usize, value: u32) {
        self.general[number & 7] = value;
    }

    /// An address register; A7 is the active stack pointer.
    pub fn a(&self, number: usize) -> u32 {
        self.general[A0 + (number & 7)]
    }

    /// Sets an address register.
    pub fn set_a(&mut self, number: usize, value: u32) {
        self.general[A0 + (number & 7)] = value;
    }

    /// The active stack pointer.
    pub fn sp(&self) -> Address {
        Address(self.general[SP])
    }

    /// The user and the supervisor stack pointer, in that order.
    pub fn stack_pointers(&self) -> (Address, Address) {
        let inactive = Address(self.inactive_sp);
        if self.supervisor { (inactive, self.sp()) } else { (self.sp(), inactive) }
    }

    /// Sets both stack pointers.
    pub fn set_stack_pointers(&mut self, user: Address, supervisor: Address) {
        (self.general[SP], self.inactive_sp) =
            if self.supervisor { (supervisor.0, user.0) } else { (user.0, supervisor.0) };
    }

    /// The address of the next instruction. [`Cpu::jump`](crate::Cpu::jump) sets it.
    pub fn pc(&self) -> Address {
        Address(self.pc)
    }

    /// The prefetch queue: the next opcode and the word after it.
    pub fn prefetch(&self) -> [u16; 2] {
        self.prefetch
    }

    /// The status register.
    pub fn sr(&self) -> u16 {
        (u16::from(self.trace) * SR_TRACE)
            | (u16::from(self.supervisor) * SR_SUPERVISOR)
            | u16::from(self.interrupt_mask) << SR_MASK_SHIFT
            | u16::from(self.flags.ccr())
    }

    /// Sets the status register, switching stacks if the mode changes. Unused bits are dropped.
    pub fn set_sr(&mut self, sr: u16) {
        self.flags = Flags::from_ccr(sr as u8);
        self.trace = sr & SR_TRACE != 0;
        self.interrupt_mask = (sr >> SR_MASK_SHIFT) as u8 & 7;
        self.set_supervisor(sr & SR_SUPERVISOR != 0);
    }

    /// Interrupts at this level or below wait, except a new one at level 7.
    pub fn interrupt_mask(&self) -> u8 {
        self.interrupt_mask
    }

    pub(crate) fn set_supervisor(&mut self, supervisor: bool) {
        if supervisor != self.supervisor {
            std::mem::swap(&mut self.general[SP], &mut self.inactive_sp);
            self.supervisor = supervisor;
        }
    }
}
