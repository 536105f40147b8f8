//! The way from each instruction to the next: branches, calls and returns.

use emu_codegen::Comparison;
use emu_codegen::Value;

use super::emitter::{Emitter, Store};
use super::registers::SP;
use crate::isa::instruction::{BinaryOp, Condition, Operation, Size};
use crate::isa::statement::Statement;
use crate::translator::assumptions::QUEUE;
use crate::translator::timing::BranchOutcome;

/// How many of a computed jump's targets are tried by comparison, before the look-up.
const PREDICTED_TARGETS: usize = 4;

impl Emitter<'_> {
    /// Emits the instruction at `address` and all that follows it in its tree.
    pub(super) fn emit_path(&mut self, address: u32) {
        let node = &self.region.nodes[&address];
        self.begin(address);
        self.start_lap_if_due();
        self.emit_instruction(&node.statement, &node.successors);
    }

    /// Emits an instruction and goes on to whatever follows it.
    fn emit_instruction(&mut self, statement: &Statement, successors: &[u32]) {
        use Operation::*;
        match statement.operation {
            Bcc(condition) => return self.branch(statement, condition),
            Dbcc(condition) => return self.count_down(statement, condition),
            Bsr | Jsr | Jmp | Rts => return self.jump(statement, successors),
            Move | Moveq => self.move_data(statement),
            Movea => self.move_address(statement),
            Movem => self.move_multiple(statement),
            Movep => self.move_peripheral(statement),
            Lea => self.load_address(statement),
            Pea => self.push_address(statement),
            Exg => self.exchange(statement),
            Swap => self.swap(statement),
            Ext => self.extend_sign(statement),
            Link => self.link(statement),
            Unlk => self.unlink(statement),
            Binary(op) => self.binary(statement, op),
            Cmpm => self.binary(statement, BinaryOp::Cmp),
            OnAddress(op) => self.on_address(statement, op),
            OnStatus(op) => self.on_ccr(statement, op),
            Extended(op) => self.extended(statement, op),
            Unary(op) => self.unary(statement, op),
            Tst => self.test(statement),
            Tas => self.test_and_set(statement),
            Shift(op) => self.shift(statement, op),
            Bit(op) => self.bit(statement, op),
            Multiply(sign) => self.multiply(statement, sign),
            Divide(sign) => self.divide(statement, sign),
            Scc(condition) => self.set_on(statement, condition),
            MoveFromSr => self.move_from_sr(statement),
            MoveToStatus => self.move_to_ccr(statement),
            Nop => {}
            Chk | Trap | Trapv | Illegal | LineA | LineF | Rtr | Rte | MoveUsp | Reset | Stop => {
                unreachable!("regions hold no {:?}", statement.operation)
            }
        }
        self.commit();
        self.proceed(statement, BranchOutcome::Fails, statement.end());
    }

    /// Ends the instruction's checks, and lets it take effect.
    fn commit(&mut self) {
        self.check_stack();
        for Store { address, value, place } in std::mem::take(&mut self.stores) {
            self.path.stored.note(&self.values, address, value);
            self.values.store(place, value);
        }
        self.path.registers.lend_slots(&mut self.values);
    }

    fn proceed(&mut self, statement: &Statement, outcome: BranchOutcome, next: u32) {
        self.charge(statement, outcome);
        if self.assumptions.is_profiled
            && !self.region.within_legs.contains(&(statement.address, next))
        {
            let next = self.values.long(next);
            self.end_leg(statement.address, next);
        }
        self.go_to(next);
    }

    fn go_to(&mut self, address: u32) {
        if !self.assumptions.chains || !self.region.nodes.contains_key(&address) {
            let (exit, pc) = (self.values.new_cold_block(), self.values.long(address));
            self.values.jump(exit, []);
            let [] = self.values.resume(exit);
            return self.leave_for(pc);
        }
        match &mut self.path.unrolling {
            Some((head, left @ 1..)) if *head == address => *left -= 1,
            _ if self.heads.contains_key(&address) => return self.enter(address),
            _ if self.path.is_fine => return self.go_to_fine(self.path.clone(), address),
            _ => {}
        }
        self.emit_path(address);
    }

    fn leave_for(&mut self, pc: Value) {
        self.path.clone().leave(&mut self.values);
        self.values.jump(self.leave, [pc]);
    }

    /// Emits two paths from the current one.
    fn fork(
        &mut self,
        holds: Value,
        usually_holds: bool,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        match self.values.as_constant(holds) {
            Some(0) => return otherwise(self),
            Some(_) => return then(self),
            None => {}
        }
        let [first, second] = [(); 2].map(|()| self.values.new_block(&[]));
        self.values.branch(holds, [first, second], usually_holds);
        let (path, address) = (self.path.clone(), self.start.0);
        let resume = |emitter: &mut Self, block, is_usual: bool| {
            emitter.stretches += 1;
            (emitter.path, emitter.start.0) = (path.clone(), address);
            emitter.path.stretch = emitter.stretches;
            emitter.path.unrolling.take_if(|_| !is_usual);
            let [] = emitter.values.resume(block);
        };
        resume(self, first, usually_holds);
        then(self);
        resume(self, second, !usually_holds);
        otherwise(self);
    }

    fn branch(&mut self, statement: &Statement, condition: Condition) {
        let taken = |emitter: &mut Self| {
            emitter.proceed(statement, BranchOutcome::Holds, statement.destination.value)
        };
        if condition == Condition::True {
            return taken(self);
        }
        let holds = self.path.flags.codes.holds(&mut self.values, condition);
        self.fork(holds, self.node().usually_jumps, taken, |emitter| {
            emitter.proceed(statement, BranchOutcome::Fails, statement.end())
        });
    }

    fn count_down(&mut self, statement: &Statement, condition: Condition) {
        if condition == Condition::False {
            return self.count(statement);
        }
        let holds = self.path.flags.codes.holds(&mut self.values, condition);
        self.fork(
            holds,
            false,
            |emitter| emitter.proceed(statement, BranchOutcome::Holds, statement.end()),
            |emitter| emitter.count(statement),
        );
    }

    /// Either way the whole register can be set at once, as no borrow leaves its low word.
    fn count(&mut self, statement: &Statement) {
        let [low, whole] = [Size::Word, Size::Long].map(|size| self.read(statement.source, size));
        let step = |emitter: &mut Self, by: u32, outcome, next| {
            let counted = emitter.values.offset(whole, by);
            emitter.write(statement.source, Size::Long, counted);
            emitter.proceed(statement, outcome, next);
        };
        let expires = self.values.is_zero(low);
        self.fork(
            expires,
            false,
            |emitter| step(emitter, 0xFFFF, BranchOutcome::Expires, statement.end()),
            |emitter| step(emitter, u32::MAX, BranchOutcome::Fails, statement.destination.value),
        );
    }

    fn jump(&mut self, statement: &Statement, successors: &[u32]) {
        let target = match (statement.fixed_target(), statement.operation) {
            (Some(target), _) => self.values.long(target),
            (None, Operation::Rts) => {
                let sp = self.register(SP, Size::Long);
                self.pop_from(sp)
            }
            (None, _) => self.address_of(statement.source, Size::Long),
        };
        let pushed = matches!(statement.operation, Operation::Bsr | Operation::Jsr).then(|| {
            let next = self.values.long(statement.end());
            self.push(next)
        });
        if let Some(target) = statement.fixed_target() {
            self.commit();
            return self.proceed(statement, BranchOutcome::Holds, target);
        }
        self.check_target(target, pushed);
        self.commit();
        self.charge(statement, BranchOutcome::Holds);
        if self.assumptions.is_profiled {
            self.end_leg(statement.address, target);
        }
        let mut known = successors.to_vec();
        known.retain(|next| self.region.nodes.contains_key(next));
        // Many comparisons would mispredict more often than one indirect jump.
        self.go_to_one_of(target, if known.len() <= PREDICTED_TARGETS { &known } else { &[] });
    }

    /// The fetch must be an ordinary one. JSR makes it before its push, which must not change it.
    fn check_target(&mut self, target: Value, pushed: Option<Value>) {
        let mask = u64::from(self.assumptions.address_mask);
        let (base, length) = self.assumptions.span(self.region.home);
        self.exit_if(|values| {
            let target = values.keep(target, mask);
            let offset = values.offset(target, base.wrapping_neg());
            values.is_misplaced(offset, length - QUEUE, true)
        });
        if let Some(sp) = pushed {
            self.exit_if(|values| {
                let distance = values.subtract(target, sp);
                let distance = values.keep(distance, mask);
                values.compare_to(Comparison::Below, distance, 4)
            });
        }
    }

    fn go_to_one_of(&mut self, target: Value, predictions: &[u32]) {
        let Some((&likeliest, others)) = predictions.split_first() else {
            return if self.assumptions.chains {
                self.look_up(target)
            } else {
                self.leave_for(target)
            };
        };
        let as_predicted = self.values.compare_to(Comparison::Equal, target, likeliest.into());
        self.fork(
            as_predicted,
            true,
            |emitter| emitter.go_to(likeliest),
            |emitter| emitter.go_to_one_of(target, others),
        );
    }
}
