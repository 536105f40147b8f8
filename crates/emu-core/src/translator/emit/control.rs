//! The way from each instruction to the next: branches, calls and returns.

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;

use super::Emitter;
use super::stack::SP;
use crate::instruction::{BinaryOp, Condition, Operation, Size};
use crate::statement::Statement;
use crate::translator::region::QUEUE;
use crate::translator::timing::Outcome;

/// How many of a computed jump's targets are tried by comparison, before the look-up.
const PREDICTED_TARGETS: usize = 4;

impl Emitter<'_> {
    /// Emits an instruction and goes on to whatever follows it.
    pub(super) fn emit_instruction(&mut self, it: &Statement, successors: &[u32]) {
        use Operation::*;
        match it.operation {
            Bcc(condition) => return self.branch(it, condition),
            Dbcc(condition) => return self.count_down(it, condition),
            Bsr | Jsr | Jmp | Rts => return self.jump(it, successors),
            Move | Moveq => self.move_data(it),
            Movea => self.move_address(it),
            Movem => self.move_multiple(it),
            Movep => self.move_peripheral(it),
            Lea => self.load_address(it),
            Pea => self.push_address(it),
            Exg => self.exchange(it),
            Swap => self.swap(it),
            Ext => self.extend_sign(it),
            Link => self.link(it),
            Unlk => self.unlink(it),
            Binary(op) => self.binary(it, op),
            Cmpm => self.binary(it, BinaryOp::Cmp),
            OnAddress(op) => self.on_address(it, op),
            OnStatus(op) => self.on_ccr(it, op),
            Extended(op) => self.extended(it, op),
            Unary(op) => self.unary(it, op),
            Tst => self.test(it),
            Tas => self.test_and_set(it),
            Shift(op) => self.shift(it, op),
            Bit(op) => self.bit(it, op),
            Multiply(sign) => self.multiply(it, sign),
            Divide(sign) => self.divide(it, sign),
            Scc(condition) => self.set_on(it, condition),
            MoveFromSr => self.move_from_sr(it),
            MoveToStatus => self.move_to_ccr(it),
            Nop => {}
            Chk | Trap | Trapv | Illegal | LineA | LineF | Rtr | Rte | MoveUsp | Reset | Stop => {
                unreachable!("regions hold no {:?}", it.operation)
            }
        }
        self.commit();
        self.proceed(it, Outcome::Fails, it.end());
    }

    fn proceed(&mut self, it: &Statement, outcome: Outcome, next: u32) {
        self.charge(it, outcome);
        self.go_to(next);
    }

    fn go_to(&mut self, address: u32) {
        let head = self.heads.get(&address).copied();
        if head.is_none() && self.region.nodes.contains_key(&address) {
            return self.emit_path(address);
        }
        match head.filter(|_| self.setting.chains) {
            Some(head) => self.path.clone().enter(&mut self.values, head),
            None => {
                let counter = self.path.clone().leave(&mut self.values);
                let pc = self.values.long(address);
                self.values.jump(self.leave, [pc, counter]);
            }
        }
    }

    /// Emits two paths from the current one.
    fn fork(
        &mut self,
        holds: Value,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let [first, second] = [(); 2].map(|()| self.values.new_block(&[]));
        self.values.branch(holds, first, second);
        let path = self.path.clone();
        let resume = |emitter: &mut Self, block| {
            emitter.stretches += 1;
            emitter.path = super::Path { stretch: emitter.stretches, ..path.clone() };
            let [] = emitter.values.resume(block);
        };
        resume(self, first);
        then(self);
        resume(self, second);
        otherwise(self);
    }

    fn branch(&mut self, it: &Statement, condition: Condition) {
        let taken = |emitter: &mut Self| emitter.proceed(it, Outcome::Holds, it.destination.value);
        if condition == Condition::True {
            return taken(self);
        }
        let holds = self.path.flags.codes.holds(&mut self.values, condition);
        self.fork(holds, taken, |emitter| emitter.proceed(it, Outcome::Fails, it.end()));
    }

    fn count_down(&mut self, it: &Statement, condition: Condition) {
        if condition == Condition::False {
            return self.count(it);
        }
        let holds = self.path.flags.codes.holds(&mut self.values, condition);
        self.fork(holds, |e| e.proceed(it, Outcome::Holds, it.end()), |e| e.count(it));
    }

    /// Either way the whole register can be set at once, as no borrow leaves its low word.
    fn count(&mut self, it: &Statement) {
        let [low, whole] = [Size::Word, Size::Long].map(|size| self.read(it.source, size));
        let step = |emitter: &mut Self, by: u32, outcome, next| {
            let counted = emitter.values.offset(whole, by);
            emitter.write(it.source, Size::Long, counted);
            emitter.proceed(it, outcome, next);
        };
        let expires = self.values.is_zero(low);
        self.fork(
            expires,
            |emitter| step(emitter, 0xFFFF, Outcome::Expires, it.end()),
            |emitter| step(emitter, u32::MAX, Outcome::Fails, it.destination.value),
        );
    }

    fn jump(&mut self, it: &Statement, successors: &[u32]) {
        let target = match (it.fixed_target(), it.operation) {
            (Some(target), _) => self.values.long(target),
            (None, Operation::Rts) => {
                let sp = self.register(SP, Size::Long);
                self.pop_from(sp)
            }
            (None, _) => self.address_of(it.source, Size::Long),
        };
        let pushed = matches!(it.operation, Operation::Bsr | Operation::Jsr).then(|| {
            let next = self.values.long(it.end());
            self.push(next)
        });
        if let Some(target) = it.fixed_target() {
            self.commit();
            return self.proceed(it, Outcome::Holds, target);
        }
        self.check_target(target, pushed);
        self.commit();
        self.charge(it, Outcome::Holds);
        let mut known = successors.to_vec();
        known.retain(|next| self.region.nodes.contains_key(next));
        // Many comparisons would mispredict more often than one indirect jump.
        self.go_to_one_of(target, if known.len() <= PREDICTED_TARGETS { &known } else { &[] });
    }

    /// The fetch must be an ordinary one. JSR makes it before its push, which must not change it.
    fn check_target(&mut self, target: Value, pushed: Option<Value>) {
        let mask = u64::from(self.setting.address_mask);
        let checkpoint = self.checkpoint();
        self.finish(checkpoint, |emitter| {
            let target = emitter.values.keep(target, mask);
            emitter.is_odd_or_above(target, emitter.setting.window.readable - QUEUE)
        });
        let [] = self.values.resume(checkpoint.pass);
        if let Some(sp) = pushed {
            self.exit_if(|values| {
                let distance = values.subtract(target, sp);
                let distance = values.keep(distance, mask);
                values.compare_to(IntCC::UnsignedLessThan, distance, 4)
            });
        }
    }

    fn go_to_one_of(&mut self, target: Value, predictions: &[u32]) {
        let Some((&likeliest, others)) = predictions.split_first() else {
            let counter = self.path.clone().leave(&mut self.values);
            if !self.setting.chains {
                return self.values.jump(self.leave, [target, counter]);
            }
            // A jump ends with a bus cycle, so there is nothing to prepay.
            let carried = self.path.stalls.map(|stalls| stalls.enter_head(&mut self.values, None));
            let arguments = [target, counter].into_iter().chain(carried.into_iter().flatten());
            return self.values.jump(self.lookup, arguments);
        };
        let as_predicted = self.values.compare_to(IntCC::Equal, target, likeliest.into());
        self.fork(as_predicted, |it| it.go_to(likeliest), |it| it.go_to_one_of(target, others));
    }
}
