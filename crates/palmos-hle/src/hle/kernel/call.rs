//! The call in progress: its arguments, its cost, and where it goes on.

use emu_core::{Address, Registers};

use crate::hle::Os;
use crate::hle::abort::Outcome;
use crate::hle::costs::Term;
use crate::hle::value::Value;

impl Os {
    /// The next argument of the call in progress.
    #[inline]
    pub(crate) fn argument<T: Value>(&mut self) -> Outcome<T> {
        let value = self.load(self.call.next_argument)?;
        self.call.next_argument = self.call.next_argument + size_of::<T::Bytes>().max(2) as u32;
        Ok(value)
    }

    /// Pushes a word or a long onto the guest's stack.
    #[inline]
    pub(crate) fn push<T: Value>(&mut self, value: T) -> Outcome {
        let sp = self.sp() - size_of::<T::Bytes>() as u32;
        self.store(sp, value)?;
        self.registers().set_a(7, sp.0);
        Ok(())
    }

    pub(crate) fn sp(&self) -> Address {
        self.machine.cpu().registers.sp()
    }

    pub(crate) fn registers(&mut self) -> &mut Registers {
        &mut self.machine.cpu_mut().registers
    }

    /// Ends the call in progress by entering guest code as a subroutine.
    #[inline]
    pub(crate) fn call_guest(&mut self, routine: Address, return_address: Address) -> Outcome {
        self.call.resume_at = routine;
        self.push(return_address)
    }

    /// Adds to the cost of the call in progress.
    #[inline]
    pub(crate) fn charge(&mut self, term: Term, times: usize) {
        let price = self.costs.term(term);
        self.call.price.cost += price.cost * times as u64;
        self.call.price.is_estimate |= price.is_estimate;
    }

    /// Replaces the cost of the call in progress.
    #[inline]
    pub(crate) fn charge_instead(&mut self, term: Term) {
        self.call.price = self.costs.term(term);
    }

    /// A string that the routine walks through, and is charged for by the byte.
    pub(crate) fn scan_string(&mut self, address: Address) -> Outcome<Vec<u8>> {
        let text = self.string(address)?;
        self.charge(Term::TextByte, text.len());
        Ok(text)
    }
}
