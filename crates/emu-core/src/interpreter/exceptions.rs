//! Exception processing (M68000 user's manual, section 6 and table 8-14).

use super::bus_cycles::Space;
use super::step::{Abort, Step};
use crate::cpu::Core;
use crate::isa::instruction::Size;
use crate::{AccessFault, Direction, DoubleFault, Exception};

impl Core {
    pub(crate) fn process_reset(&mut self) -> Result<(), DoubleFault> {
        self.enter_supervisor();
        self.registers.interrupt_mask = 7;
        self.trace_pending = false;
        self.idle(14);
        let mut start = || {
            *self.register(15) = self.read_from(Space::Program, 0, Size::Long)?;
            let handler = self.read_from(Space::Program, 4, Size::Long)?;
            self.enter(handler)
        };
        start().map_err(|Abort| DoubleFault(self.raised))
    }

    pub(crate) fn process_exception(&mut self, exception: Exception) -> Result<(), DoubleFault> {
        use Exception::*;
        if let BusError(fault) | AddressError(fault) = exception {
            return self.enter_fault(exception, fault).map_err(|Abort| DoubleFault(self.raised));
        }
        // An instruction that completes by trapping is still traced.
        let traced =
            self.registers.trace && matches!(exception, Trap(_) | TrapV | Chk | ZeroDivide);
        if self.enter_exception(exception).is_err() {
            return self.process_exception(self.raised);
        }
        self.trace_pending |= traced;
        Ok(())
    }

    /// Returns the status register as it was.
    fn enter_supervisor(&mut self) -> u32 {
        let sr = self.registers.sr();
        self.registers.set_supervisor(true);
        (self.registers.trace, self.stopped) = (false, false);
        sr.into()
    }

    fn enter_exception(&mut self, exception: Exception) -> Step {
        let (clocks, unfetched) = match exception {
            Exception::Chk | Exception::ZeroDivide => (0, 2),
            Exception::TrapV => (0, 0),
            Exception::Trap(_) => (4, 2),
            Exception::Interrupt(_) => (6, 0),
            _ => (4, 0),
        };
        let pc = self.registers.pc.wrapping_add(unfetched);
        let sr = self.enter_supervisor();
        self.idle(clocks);
        let frame = self.reserve_frame(6);
        self.write_frame(frame, &[(4, pc)])?;
        let mut vector = exception.vector();
        if let Exception::Interrupt(level) = exception {
            self.registers.interrupt_mask = level & 7;
            vector = self.bus.acknowledge(level, &mut self.backplane);
            self.idle(8);
        }
        self.write_frame(frame, &[(0, sr), (2, pc >> 16)])?;
        self.enter_vector(vector)
    }

    fn enter_fault(&mut self, exception: Exception, fault: AccessFault) -> Step {
        let sr = self.enter_supervisor();
        self.idle(8);
        let (pc, address) = (fault.stacked_pc, fault.cycle.address.0);
        let opcode = u32::from(fault.stacked_opcode);
        let reading = u32::from(fault.direction == Direction::Read);
        // The bits that the manual leaves undefined keep the opcode's.
        let status = opcode & 0xFFE0 | reading << 4 | u32::from(fault.cycle.function_code());
        let frame = self.reserve_frame(14);
        self.write_frame(frame, &[(12, pc), (8, sr), (10, pc >> 16), (6, opcode)])?;
        self.write_frame(frame, &[(4, address), (0, status), (2, address >> 16)])?;
        self.enter_vector(exception.vector())
    }

    fn reserve_frame(&mut self, bytes: u32) -> u32 {
        *self.register(15) = self.register(15).wrapping_sub(bytes);
        *self.register(15)
    }

    /// Writes words at offsets from the frame, in the order given.
    fn write_frame(&mut self, frame: u32, words: &[(u32, u32)]) -> Step {
        words.iter().try_for_each(|&(offset, word)| {
            self.write(frame.wrapping_add(offset), Size::Word, word)
        })
    }

    fn enter_vector(&mut self, vector: u8) -> Step {
        let handler = self.read(4 * u32::from(vector), Size::Long)?;
        self.enter(handler)
    }

    fn enter(&mut self, handler: u32) -> Step {
        self.refill_around(handler, |cpu| {
            cpu.idle(2);
            Ok(())
        })
    }
}
