//! The secret bits of the whole machine, and what the instruction in progress has done with them.

use emu_core::Registers;

use crate::memory::Memory;
use crate::report::{Cause, Operands, Report};
use crate::value::{Reach, Value};

pub(crate) const A0: usize = 8;
pub(crate) const SP: usize = 15;
pub(crate) const SUPERVISOR: u16 = 0x2000;

/// What counts as a use of the secret.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// What-if hardware, on which a shift takes the same time for every count.
    pub has_fixed_shifts: bool,
    pub has_fixed_multiplies: bool,
    /// Whether every access through a secret address counts.
    pub lists_addresses: bool,
}

/// A register's part of a [`Value`]. The CPU has the bits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub(crate) secret: u32,
    pub(crate) reach: Reach,
}

#[derive(Debug)]
pub(crate) struct Shadow {
    pub(crate) rules: Rules,
    /// D0 to D7, then A0 to A7.
    pub(crate) registers: [Marks; 16],
    pub(crate) inactive_sp: Marks,
    pub(crate) flags: u32,
    pub(crate) memory: Memory,
    /// What last made a flag secret.
    pub(crate) tested: Operands,
    /// How the instruction in progress depends on the secret.
    pub(crate) cause: Option<(Cause, Operands)>,
    /// Its last secret address.
    pub(crate) address: Option<Value>,
    pub(crate) report: Report,
}

impl Shadow {
    pub(crate) fn new(ram_size: usize, rules: Rules) -> Self {
        Self {
            rules,
            registers: Default::default(),
            inactive_sp: Marks::default(),
            flags: 0,
            memory: Memory::new(ram_size),
            tested: Operands::default(),
            cause: None,
            address: None,
            report: Report::default(),
        }
    }

    pub(crate) fn switch_stacks(&mut self) {
        std::mem::swap(&mut self.registers[SP], &mut self.inactive_sp);
    }
}

impl Marks {
    #[inline(always)]
    pub(crate) fn of(value: Value) -> Self {
        Self { secret: value.secret, reach: value.reach }
    }

    #[inline(always)]
    pub(crate) fn on(self, bits: u32) -> Value {
        Value { bits, secret: self.secret, reach: self.reach }
    }
}

/// One of D0 to D7 and A0 to A7.
#[inline(always)]
pub(crate) fn general(registers: &Registers, number: usize) -> u32 {
    if number < A0 { registers.d(number) } else { registers.a(number) }
}
