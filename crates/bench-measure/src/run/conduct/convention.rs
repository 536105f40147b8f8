//! The registers that a call must leave as it found them.

use emu_core::Registers;

use crate::error::{ChangedRegister, Misconduct};

/// Those of Palm OS. GCC keeps D2 as well, but the library dispatcher does not.
pub(super) const PRESERVED: [&str; 11] =
    ["D3", "D4", "D5", "D6", "D7", "A2", "A3", "A4", "A5", "A6", "the stack pointer (A7)"];
const STACK_POINTER: usize = PRESERVED.len() - 1;
/// Where the driver keeps its stack pointer from before the arguments.
const DRIVER_FRAME: usize = 3;

/// Those that the driver does not need between its two reports of a call: all but A2, A3, A5 and
/// A7. Of D3 it needs only a low word that is not 0.
const SPARE: [usize; 7] = [0, 1, 2, 3, 4, 7, 9];
const MARK: u32 = 0xC0DE_5A31;

fn set(registers: &mut Registers, i: usize, value: u32) {
    if i < 5 { registers.set_d(3 + i, value) } else { registers.set_a(i - 3, value) }
}

pub(super) fn preserved(registers: &Registers) -> [u32; PRESERVED.len()] {
    std::array::from_fn(|i| if i < 5 { registers.d(3 + i) } else { registers.a(i - 3) })
}

/// What the driver expects back from one call.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Convention {
    values: [u32; PRESERVED.len()],
    /// The driver's values in the [`SPARE`] registers.
    set_aside: [u32; SPARE.len()],
    /// The address after the last argument.
    pub(super) arguments_end: u32,
    /// Somebody else's library may remove its own arguments, as Pascal's do.
    may_pop: bool,
}

impl Convention {
    /// Gives the spare registers values that no guest would leave there by chance, as it might a 0.
    pub(super) fn enter(registers: &mut Registers, may_pop: bool) -> Self {
        let own = preserved(registers);
        SPARE.into_iter().for_each(|i| set(registers, i, MARK + 0x0202 * i as u32));
        let (values, arguments_end) = (preserved(registers), registers.a(DRIVER_FRAME));
        Self { values, set_aside: SPARE.map(|i| own[i]), arguments_end, may_pop }
    }

    /// Gives the driver its registers back.
    pub(super) fn leave(&self, registers: &mut Registers) {
        SPARE.into_iter().zip(self.set_aside).for_each(|(i, value)| set(registers, i, value));
    }

    /// The registers that are not as they were, by their places in [`PRESERVED`].
    pub(super) fn changed(&self, registers: &Registers) -> impl Iterator<Item = usize> {
        let now = preserved(registers);
        let has_popped = self.may_pop && now[STACK_POINTER] == self.arguments_end;
        (0..PRESERVED.len() - usize::from(has_popped)).filter(move |&i| now[i] != self.values[i])
    }

    pub(super) fn breach(&self, registers: &Registers) -> Option<Misconduct> {
        let now = preserved(registers);
        let changed = self.changed(registers).map(|i| ChangedRegister {
            name: PRESERVED[i],
            before: self.values[i],
            after: now[i],
        });
        Some(changed.collect::<Vec<_>>()).filter(|all| !all.is_empty()).map(Misconduct::Registers)
    }
}
