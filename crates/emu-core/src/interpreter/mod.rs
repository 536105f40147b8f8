//! The reference engine. Each instruction lists its bus cycles and idle clocks in the chip's
//! order, and its time is their sum.

mod arithmetic;
mod bus_cycles;
mod control;
mod data_movement;
mod dispatch;
mod exceptions;
mod operands;
mod step;

use crate::cpu::Core;
use crate::registers::SP;
use crate::{Address, Clocks, Exception, Observer, Stop};
pub(crate) use dispatch::Table;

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
        let table = Table::get();
        // Whatever sets T also pauses, so it need not be tested again.
        let tracing = self.registers.trace;
        while !self.stopped && self.backplane.timeline.is_running() {
            if let Some(observer) = &mut observer {
                observer.starting(&self.registers, &self.backplane);
            }
            let stop = self.execute(table);
            if let Some(observer) = &mut observer {
                let address = Address(self.instruction_address);
                observer.instruction(address, &self.registers, &self.backplane);
            }
            match stop {
                Some(stop) => {
                    self.trace_pending = tracing && stop == Stop::StackLimit;
                    return stop;
                }
                None if tracing => return Stop::Exception(Exception::Trace),
                None => {}
            }
        }
        self.pause_reason()
    }

    pub(crate) fn pause_reason(&self) -> Stop {
        if self.stopped { Stop::Stopped } else { Stop::Paused }
    }

    /// Executes the instruction at the head of the queue.
    #[inline(always)]
    pub(crate) fn execute(&mut self, table: &Table) -> Option<Stop> {
        self.instruction_address = self.registers.pc;
        self.opcode = self.registers.prefetch[0];
        self.backplane.timeline.instructions += 1;
        if table.dispatch(self).is_err() {
            return Some(Stop::Exception(self.raised));
        }
        let sp = self.registers.general[SP];
        if sp < self.lowest_sp {
            self.lowest_sp = sp;
            return (sp < self.stack_limit).then_some(Stop::StackLimit);
        }
        // A frame larger than all the memory below it takes A7 past 0, to the top addresses.
        let has_wrapped = sp.cast_signed() < 0 && self.lowest_sp.cast_signed() >= 0;
        (has_wrapped && self.stack_limit > 0).then_some(Stop::StackLimit)
    }
}
