//! Palm's calling convention, so that a system call can be written as a plain function: its
//! parameters' types say what is on the stack, and its result's type where the result goes.

use emu_core::{Address, Registers};

use super::Os;
use super::codes::Code;
use crate::{FaultKind, FourCc};

/// Why a system call does not end with its usual result.
#[derive(Debug)]
pub(super) enum Abort {
    /// It returns an error, or the value that stands for one.
    Error(Code),
    /// Its arguments would crash a device, for this reason.
    Misuse(String),
    /// It ends the run.
    Fault(Box<FaultKind>),
}

pub(super) type Outcome<T = ()> = Result<T, Abort>;

impl From<Code> for Abort {
    fn from(code: Code) -> Self {
        Self::Error(code)
    }
}

impl From<FaultKind> for Abort {
    fn from(kind: FaultKind) -> Self {
        Self::Fault(Box::new(kind))
    }
}

/// What can lie in guest memory or be passed on the stack.
pub(super) trait Value: Copy {
    /// Its bytes in memory. On the stack a single byte is followed by one of padding.
    type Bytes: AsRef<[u8]> + for<'a> TryFrom<&'a [u8]>;

    fn from_bytes(bytes: Self::Bytes) -> Self;
    fn to_bytes(self) -> Self::Bytes;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Value for $number {
            type Bytes = [u8; size_of::<$number>()];

            fn from_bytes(bytes: Self::Bytes) -> Self {
                Self::from_be_bytes(bytes)
            }

            fn to_bytes(self) -> Self::Bytes {
                self.to_be_bytes()
            }
        }
    )*};
}
numbers!(u8, u16, i16, u32, i32, u64, i64, f64);

impl Value for bool {
    type Bytes = [u8; 1];

    fn from_bytes([byte]: [u8; 1]) -> Self {
        byte != 0
    }

    fn to_bytes(self) -> [u8; 1] {
        [self.into()]
    }
}

impl Value for Address {
    type Bytes = [u8; 4];

    fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(u32::from_be_bytes(bytes))
    }

    fn to_bytes(self) -> [u8; 4] {
        self.0.to_be_bytes()
    }
}

impl Value for FourCc {
    type Bytes = [u8; 4];

    fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(bytes)
    }

    fn to_bytes(self) -> [u8; 4] {
        self.0
    }
}

pub(super) const NULL: Address = Address(0);

/// What a system call can return.
pub(super) trait Returned {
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
pub(super) struct Index(pub(super) usize);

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

/// A function that takes the system and then the guest's `Arguments`.
pub(super) trait Routine<Arguments> {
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

impl Os {
    /// The next argument of the call in progress.
    #[inline]
    pub(super) fn argument<T: Value>(&mut self) -> Outcome<T> {
        let value = self.load(self.call.next_argument)?;
        self.call.next_argument = self.call.next_argument + size_of::<T::Bytes>().max(2) as u32;
        Ok(value)
    }

    /// Pushes a word or a long onto the guest's stack.
    #[inline]
    pub(super) fn push<T: Value>(&mut self, value: T) -> Outcome {
        let sp = self.sp() - size_of::<T::Bytes>() as u32;
        self.store(sp, value)?;
        self.registers().set_a(7, sp.0);
        Ok(())
    }

    pub(super) fn sp(&self) -> Address {
        self.machine.cpu().registers.sp()
    }

    pub(super) fn registers(&mut self) -> &mut Registers {
        &mut self.machine.cpu_mut().registers
    }
}
