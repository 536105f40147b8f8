//! What every step of an instruction is built on: the registers, and the way out by an exception.

use crate::Exception;
use crate::cpu::Core;
use crate::isa::instruction::Size;

/// The instruction cannot go on; [`Core::raised`] says why.
pub(super) struct Abort;

pub(super) type Step<T = ()> = Result<T, Abort>;

impl Core {
    pub(super) fn raise<T>(&mut self, exception: Exception) -> Step<T> {
        self.raised = exception;
        Err(Abort)
    }

    #[inline(always)]
    pub(super) fn register(&mut self, number: u8) -> &mut u32 {
        &mut self.registers.general[usize::from(number & 15)]
    }

    /// Replaces the low `size` of a register.
    #[inline(always)]
    pub(super) fn set_register(&mut self, number: u8, size: Size, value: u32) {
        let register = self.register(number);
        *register = *register & !size.mask() | value;
    }
}
