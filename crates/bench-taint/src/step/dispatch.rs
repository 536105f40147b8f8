//! From an operation to its rule, and the rules of control flow.

use emu_core::isa::instruction::{BinaryOp, Condition, Operand, Operation, Size};
use emu_core::isa::statement::Statement;

use super::operands::{Place, Step, operands};
use crate::flags::{self, ALL, V};
use crate::report::Cause;
use crate::value::Value;

/// The trace bit, the supervisor bit and the interrupt mask.
const SYSTEM_BITS: u32 = 0xA700;

impl Step<'_> {
    #[inline]
    pub(crate) fn execute(&mut self, statement: &Statement) {
        use Operation::*;
        let Statement { source, destination, size, .. } = statement;
        match statement.operation {
            Move | Moveq => self.move_data(statement),
            Movea => self.move_address(statement),
            Movem => self.move_multiple(statement),
            Movep => self.move_peripheral(statement),
            Lea => {
                let address = self.address(source, Size::Long);
                self.set_register(destination.operand.number() as usize, address);
            }
            Pea => {
                let address = self.address(source, Size::Long);
                self.push(address);
            }
            Exg => {
                let [a, b] = [source, destination].map(|it| it.operand.number() as usize);
                self.shadow.registers.swap(a, b);
            }
            Swap | Ext => self.rearrange(statement),
            Link => self.link(statement),
            Unlk => self.unlink(destination.operand.number() as usize),
            MoveUsp => self.move_usp(statement),

            Binary(op) => self.binary(statement, op),
            Cmpm => self.binary(statement, BinaryOp::Cmp),
            OnAddress(op) => self.on_address(statement, op),
            Extended(op) => self.extended(statement, op),
            Unary(op) => self.unary(statement, op),
            Tst => {
                let value = self.fetch(source, *size);
                self.set_logical_flags(value, *size);
            }
            Tas => self.test_and_set(statement),
            Shift(op) => self.shift(statement, op),
            Bit(op) => self.bit(statement, op),
            Multiply(sign) => self.multiply(statement, sign),
            Divide(_) => self.divide(statement),
            Chk => self.check_bounds(statement),

            Scc(condition) => self.set_on(statement, condition),
            Bcc(condition) => {
                if self.shadow.flags != 0 && flags::test(condition, self.ccr()).is_secret() {
                    self.depends_on_flags(Cause::Branch);
                }
            }
            Dbcc(condition) => self.count_down(source.operand.number() as usize, condition),
            Bsr => self.push(Value::public(statement.address.wrapping_add(statement.length))),
            Jmp | Jsr => {
                let target = self.address(source, Size::Long);
                self.jump_to(target);
                if statement.operation == Jsr {
                    self.push(Value::public(statement.address.wrapping_add(statement.length)));
                }
            }
            Rts | Rtr | Rte => {
                if statement.operation != Rts {
                    let status = self.pop(Size::Word);
                    self.set_status(status, statement.operation == Rte);
                }
                let target = self.pop(Size::Long);
                self.jump_to(target);
            }
            MoveFromSr => {
                let place = self.locate(destination, Size::Word);
                self.write(place, Size::Word, Value::new(self.cpu.sr().into(), self.shadow.flags));
            }
            MoveToStatus => {
                let status = self.fetch(source, Size::Word);
                self.set_status(status, destination.operand == Operand::Sr);
            }
            OnStatus(BinaryOp::And) => self.shadow.flags &= source.value,
            OnStatus(BinaryOp::Or) => self.shadow.flags &= !source.value,
            Stop => self.shadow.flags = 0,
            Trapv if self.shadow.flags & V != 0 => self.depends_on_flags(Cause::Exception),
            OnStatus(_) | Trapv | Trap | Nop | Reset | Illegal | LineA | LineF => {}
        }
    }

    fn jump_to(&mut self, target: Value) {
        if target.is_secret() {
            self.depends(Cause::Jump, target, Size::Long);
        }
    }

    fn set_status(&mut self, status: Value, is_whole: bool) {
        self.shadow.flags = status.secret & ALL;
        if is_whole && status.secret & SYSTEM_BITS != 0 {
            self.depends(Cause::Exception, status, Size::Word);
        }
    }

    /// A register takes two clocks more to set than to clear. Memory does not.
    fn set_on(&mut self, statement: &Statement, condition: Condition) {
        let holds = flags::test(condition, self.ccr());
        let place = self.locate(&statement.destination, Size::Byte);
        if holds.is_secret() && matches!(place, Place::Register(_)) {
            self.depends_on_flags(Cause::Condition);
        }
        self.write(place, Size::Byte, Value::new(0xFF * holds.bits, 0xFF * holds.secret));
    }

    #[inline]
    fn count_down(&mut self, counter: usize, condition: Condition) {
        if self.shadow.registers[counter].secret == 0 && condition == Condition::False {
            return;
        }
        let (holds, count) = (flags::test(condition, self.ccr()), self.register(counter));
        let count = count.cut(Size::Word);
        let mut left = count.subtract(Value::public(1), Value::ZERO, Size::Word).value;
        if holds.is_secret() {
            self.depends_on_flags(Cause::Branch);
            left = Value::new(if holds.bits == 0 { left.bits } else { count.bits }, 0xFFFF);
        } else if holds.bits != 0 {
            return;
        } else if count.is_zero_secret() {
            self.note(Cause::Branch, operands(count, 0, Size::Word));
        }
        self.write(Place::Register(counter), Size::Word, left);
    }

    fn check_bounds(&mut self, statement: &Statement) {
        let bound = self.fetch(&statement.source, Size::Word);
        let value = self.fetch(&statement.destination, Size::Word);
        self.set_logical_flags(value, Size::Word);
        let always_fits = bound.most() < 0x8000 && value.most() <= bound.least();
        match (value.is_secret(), bound.is_secret()) {
            _ if always_fits => {}
            (true, _) => self.note(Cause::Exception, operands(value, bound.bits, Size::Word)),
            (_, true) => self.note(Cause::Exception, operands(bound, value.bits, Size::Word)),
            _ => {}
        }
    }
}
