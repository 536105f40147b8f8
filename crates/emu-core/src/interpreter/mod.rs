//! The reference engine. Each instruction lists its bus cycles and idle clocks in the chip's
//! order, and its time is their sum.

mod arithmetic;
mod bus_cycles;
mod control;
mod data_movement;
mod dispatch;
mod exceptions;
mod modes;
mod operands;
mod step;

use crate::cpu::Core;
use crate::registers::SP;
use crate::{Address, Clocks, Exception, Observer, Stop};
pub(crate) use dispatch::Table;

/// A frame larger than all the memory below it takes A7 past 0, to within this distance of the top.
const WRAPPED: u32 = 1 << 30;

impl Core {
    pub(crate) fn interpret(&mut self) -> Stop {
        self.interpret_with(None)
    }

    pub(crate) fn interpret_one(&mut self) -> Stop {
        let timeline = &mut self.backplane.timeline;
        timeline.set_deadline(timeline.elapsed() + Clocks(1));
        self.interpret()
    }

    pub(crate) fn interpret_observed(&mut self, observer: &mut dyn Observer) -> Stop {
        self.interpret_with(Some(observer))
    }

    #[inline(always)]
    fn interpret_with(&mut self, mut observer: Option<&mut dyn Observer>) -> Stop {
        if std::mem::take(&mut self.trace_pending) {
            return Stop::Exception(Exception::Trace);
        }
        // Whatever sets T or stops the CPU also pauses, so neither need be tested again.
        if self.stopped || !self.backplane.timeline.is_running() {
            return self.pause_reason();
        }
        let table = Table::get();
        if self.registers.trace {
            let stop = self.execute(table, &mut observer);
            self.trace_pending = stop == Some(Stop::StackLimit);
            return stop.unwrap_or(Stop::Exception(Exception::Trace));
        }
        loop {
            if let Some(stop) = self.execute(table, &mut observer) {
                return stop;
            } else if !self.backplane.timeline.is_running() {
                return self.pause_reason();
            }
        }
    }

    pub(crate) fn pause_reason(&self) -> Stop {
        if self.stopped { Stop::Stopped } else { Stop::Paused }
    }

    /// Executes the instruction at the head of the queue.
    #[inline(always)]
    pub(crate) fn execute(
        &mut self,
        table: Table,
        observer: &mut Option<&mut dyn Observer>,
    ) -> Option<Stop> {
        if let Some(observer) = observer {
            observer.starting(&self.registers, &self.backplane);
        }
        self.instruction_address = self.registers.pc;
        self.opcode = self.registers.prefetch[0];
        self.backplane.timeline.instructions += 1;
        let outcome = table.dispatch(self);
        if let Some(observer) = observer {
            let address = Address(self.instruction_address);
            observer.instruction(address, &self.registers, &self.backplane);
        }
        if outcome.is_err() {
            std::hint::cold_path();
            return Some(Stop::Exception(self.raised));
        }
        let sp = self.registers.general[SP];
        // One comparison finds both a new low and an A7 that has wrapped.
        let is_low =
            u64::from(sp.wrapping_add(WRAPPED)) < u64::from(self.lowest_sp) + u64::from(WRAPPED);
        (is_low && self.passes_stack_limit(sp)).then_some(Stop::StackLimit)
    }

    #[cold]
    fn passes_stack_limit(&mut self, sp: u32) -> bool {
        if sp < self.lowest_sp {
            self.lowest_sp = sp;
            return sp < self.stack_limit;
        }
        self.lowest_sp.cast_signed() >= 0 && self.stack_limit > 0
    }
}
