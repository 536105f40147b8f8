//! Which registers and flags an instruction uses, as far as choosing what to keep at hand needs.

use crate::isa::instruction::{BinaryOp, Condition, Operand, Operation, ShiftOp, Size, UnaryOp};
use crate::isa::statement::Statement;

const SP: u8 = 15;

/// Condition codes whose values nobody can see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DeadFlags {
    /// N, Z, V and C.
    pub(super) codes: bool,
    pub(super) extend: bool,
}

impl Statement {
    /// The flags that it overwrites, if it reads none and translated code can never leave before it.
    pub(super) fn flags_surely_overwritten(&self) -> Option<DeadFlags> {
        use Operation::*;
        let operands = [self.source.operand, self.destination.operand];
        let accesses_memory = self.operation != Lea && operands.iter().any(|own| own.is_memory());
        if accesses_memory || operands.contains(&Operand::Register(SP)) {
            return None;
        }
        let is_fixed_shift = matches!(self.source.operand, Operand::Quick(_));
        let (codes, extend) = match self.operation {
            Binary(BinaryOp::Add | BinaryOp::Sub) | Unary(UnaryOp::Neg) => (true, true),
            Shift(ShiftOp::Asl | ShiftOp::Asr | ShiftOp::Lsl | ShiftOp::Lsr) if is_fixed_shift => {
                (true, true)
            }
            Shift(ShiftOp::Rol | ShiftOp::Ror) if is_fixed_shift => (true, false),
            Move | Moveq | Binary(_) | OnAddress(BinaryOp::Cmp) | Tst | Swap | Ext => (true, false),
            Unary(UnaryOp::Clr | UnaryOp::Not) | Multiply(_) => (true, false),
            Movea | Lea | OnAddress(_) | Exg | Nop => (false, false),
            _ => return None,
        };
        Some(DeadFlags { codes, extend })
    }

    pub(super) fn reads_flags(&self) -> bool {
        use Operation::*;
        !self.keeps_codes() && matches!(self.operation, Bcc(_) | Dbcc(_) | Scc(_) | Extended(_))
    }

    /// Whether it reads X, if it is one of the usual instructions that read or set it.
    pub(super) fn reads_or_sets_extend(&self) -> Option<bool> {
        use Operation::*;
        match self.operation {
            Extended(_) | Unary(UnaryOp::Negx) | Shift(ShiftOp::Roxl | ShiftOp::Roxr) => Some(true),
            Binary(BinaryOp::Add | BinaryOp::Sub) | Unary(UnaryOp::Neg) => Some(false),
            Shift(ShiftOp::Asl | ShiftOp::Asr | ShiftOp::Lsl | ShiftOp::Lsr) => Some(false),
            _ => None,
        }
    }

    /// Whether it neither reads nor sets N, Z, V and C.
    pub(super) fn keeps_codes(&self) -> bool {
        use Operation::*;
        match self.operation {
            OnAddress(op) => op != BinaryOp::Cmp,
            Bcc(Condition::True) | Dbcc(Condition::False) | Bsr | Jsr | Jmp | Rts => true,
            Movea | Movem | Lea | Pea | Exg | Link | Unlk | Nop => true,
            _ => false,
        }
    }

    /// Whether it replaces the whole of a register, whatever was there.
    pub(super) fn only_sets(&self, number: u8) -> bool {
        use Operation::*;
        let is_whole = match self.operation {
            Move | Unary(UnaryOp::Clr) => self.size == Size::Long,
            _ => matches!(self.operation, Moveq | Movea | Lea),
        };
        is_whole && self.destination.operand == Operand::Register(number)
    }

    /// Each register that it names, and whether it is likely to change it. MOVEM's list is left out.
    pub(super) fn registers(&self) -> impl Iterator<Item = (u8, bool)> {
        use Operation::*;
        let compares = matches!(self.operation, Binary(BinaryOp::Cmp) | OnAddress(BinaryOp::Cmp));
        let changes_source = matches!(self.operation, Dbcc(_) | Exg | Link);
        let arguments = [(self.source, changes_source), (self.destination, !compares)];
        let named = arguments.into_iter().flat_map(|(argument, changes)| {
            let index = Some((argument.index.register(), false));
            match argument.operand {
                Operand::Register(n) => [Some((n, changes)), None],
                Operand::Indirect(n) | Operand::Displacement(n) => [Some((n, false)), None],
                Operand::PostIncrement(n) | Operand::PreDecrement(n) => [Some((n, true)), None],
                Operand::Indexed(n) => [Some((n, false)), index],
                Operand::PcIndexed => [None, index],
                _ => [None, None],
            }
        });
        let moves_stack = matches!(self.operation, Bsr | Jsr | Rts | Pea | Link | Unlk);
        named.flatten().chain(moves_stack.then_some((SP, true)))
    }
}
