//! Palm's calling convention, so that a system call can be written as a plain function: its
//! parameters' types say what is on the stack, and its result's type where the result goes.

use emu_core::{Address, Registers};

use crate::hle::Os;
use crate::hle::abort::{Abort, Outcome};
use crate::hle::codes::Code;
use crate::hle::value::{NULL, Value};

/// What a system call can return.
pub(crate) trait Returned {
    fn deliver(self, registers: &mut Registers);

    /// Delivers what stands for an error in a call with this kind of result.
    fn fail(_code: Code, registers: &mut Registers) {
        registers.set_d(0, 0);
    }
}

/// An `Err`, or nothing.
impl Returned for () {
    fn deliver(self, registers: &mut Registers) {
        registers.set_d(0, 0);
    }

    fn fail(code: Code, registers: &mut Registers) {
        registers.set_d(0, code as u32);
    }
}

impl Returned for Address {
    fn deliver(self, registers: &mut Registers) {
        registers.set_a(0, self.0);
    }

    fn fail(_: Code, registers: &mut Registers) {
        NULL.deliver(registers);
    }
}

/// The position of a resource.
pub(crate) struct Index(pub(crate) usize);

impl Returned for Index {
    fn deliver(self, registers: &mut Registers) {
        registers.set_d(0, self.0 as u32);
    }

    fn fail(_: Code, registers: &mut Registers) {
        registers.set_d(0, 0xFFFF);
    }
}

macro_rules! integer_results {
    ($($integer:ty),*) => {$(
        impl Returned for $integer {
            fn deliver(self, registers: &mut Registers) {
                registers.set_d(0, i64::from(self) as u32);
            }
        }
    )*};
}
integer_results!(bool, u16, i16, u32, i32);

/// A system call, ready to run: it fetches its own arguments.
pub(crate) type Handler = fn(&mut Os) -> Outcome;

/// For a call that has no effect here.
pub(crate) fn nothing(_: &mut Os) -> Outcome {
    Ok(())
}

/// A function that takes the system and then the guest's `Arguments`.
pub(crate) trait Routine<Arguments> {
    /// Fetches the arguments, calls the function and delivers its result, or its error code.
    fn invoke(self, os: &mut Os) -> Outcome;
}

macro_rules! routines_of {
    ($($argument:ident)*) => {
        impl<Function, Output: Returned, $($argument: Value),*> Routine<($($argument,)*)> for Function
        where
            Function: FnOnce(&mut Os, $($argument),*) -> Outcome<Output>,
        {
            #[inline]
            #[allow(non_snake_case, reason = "each value is named after its type")]
            fn invoke(self, os: &mut Os) -> Outcome {
                $(let $argument = os.argument()?;)*
                let outcome = self(os, $($argument),*);
                let registers = &mut os.machine.cpu_mut().registers;
                if let Err(Abort::Error(code)) = outcome {
                    Output::fail(code, registers);
                }
                outcome.map(|output| output.deliver(registers))
            }
        }
    };
}
routines_of!();
routines_of!(A);
routines_of!(A B);
routines_of!(A B C);
routines_of!(A B C D);
routines_of!(A B C D E);
routines_of!(A B C D E F);
