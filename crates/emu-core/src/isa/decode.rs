//! From an opcode to an [`Instruction`] (M68000 family programmer's reference manual, section 8).

use crate::isa::instruction::Operand::{self, *};
use crate::isa::instruction::Operation::{self, *};
use crate::isa::instruction::Size::{self, Byte, Long, Word};
use crate::isa::instruction::{
    BinaryOp, BitOp, Condition, ExtendedOp, Instruction, ShiftOp, Sign, UnaryOp,
};
use Option::None as Refused;

/// A set of addressing modes: one bit each, in the order of their encodings from Dn to #imm.
#[derive(Clone, Copy)]
struct Modes(u16);

const ANY: Modes = Modes(0b1111_1111_1111);
const DATA: Modes = Modes(0b1111_1111_1101);
const DATA_BUT_IMMEDIATE: Modes = Modes(0b0111_1111_1101);
const ALTERABLE: Modes = Modes(0b0001_1111_1111);
const DATA_ALTERABLE: Modes = Modes(0b0001_1111_1101);
const MEMORY_ALTERABLE: Modes = Modes(0b0001_1111_1100);
const CONTROL: Modes = Modes(0b0111_1110_0100);
const LIST_SOURCE: Modes = Modes(0b0111_1110_1100);
const LIST_DESTINATION: Modes = Modes(0b0001_1111_0100);

fn operand(mode: u8, register: u8, size: Size, allowed: Modes) -> Option<Operand> {
    let operand = match (mode, register) {
        (0, _) => Register(register),
        (1, _) if size == Byte => return Refused,
        (1, _) => Register(8 + register),
        (2, _) => Indirect(8 + register),
        (3, _) => PostIncrement(8 + register),
        (4, _) => PreDecrement(8 + register),
        (5, _) => Displacement(8 + register),
        (6, _) => Indexed(8 + register),
        (_, 0) => AbsoluteShort,
        (_, 1) => AbsoluteLong,
        (_, 2) => PcDisplacement,
        (_, 3) => PcIndexed,
        _ => Immediate(size),
    };
    let position = if mode < 7 { mode } else { 7 + register };
    (allowed.0 >> position & 1 != 0).then_some(operand)
}

#[derive(Clone, Copy)]
struct Opcode(u16);

impl Opcode {
    fn field(self, shift: u8) -> u8 {
        (self.0 >> shift) as u8 & 7
    }

    fn low(self) -> u8 {
        self.field(0)
    }

    fn mode(self) -> u8 {
        self.field(3)
    }

    fn opmode(self) -> u8 {
        self.field(6)
    }

    fn high(self) -> u8 {
        self.field(9)
    }

    fn bit(self, number: u8) -> bool {
        self.0 >> number & 1 != 0
    }

    fn size(self) -> Option<Size> {
        [Byte, Word, Long].get(usize::from(self.opmode() & 3)).copied()
    }

    fn word_or_long(self, bit: u8) -> Size {
        if self.bit(bit) { Long } else { Word }
    }

    fn ea(self, size: Size, allowed: Modes) -> Option<Operand> {
        operand(self.mode(), self.low(), size, allowed)
    }

    fn condition(self) -> Condition {
        Condition::from_code(self.0 >> 8)
    }

    /// A count of 1 to 8.
    fn quick(self) -> Operand {
        Quick(if self.high() == 0 { 8 } else { self.high() as i8 })
    }

    fn sign(self) -> Sign {
        if self.bit(8) { Sign::Signed } else { Sign::Unsigned }
    }
}

fn new(operation: Operation, size: Size, source: Operand, destination: Operand) -> Instruction {
    Instruction { operation, size, source, destination }
}

fn bare(operation: Operation) -> Instruction {
    new(operation, Word, None, None)
}

pub(crate) fn decode(opcode: u16) -> Instruction {
    let op = Opcode(opcode);
    let instruction = match opcode >> 12 {
        0x0 => immediate_and_bit(op),
        0x1 => data_move(op, Byte),
        0x2 => data_move(op, Long),
        0x3 => data_move(op, Word),
        0x4 => miscellaneous(op),
        0x5 => quick_and_conditional(op),
        0x6 => Some(branch(op)),
        0x7 => (!op.bit(8)).then(|| new(Moveq, Long, Quick(opcode as i8), Register(op.high()))),
        0x8 => logic(op, BinaryOp::Or),
        0x9 => arithmetic(op, BinaryOp::Sub, ExtendedOp::Subx),
        0xA => Some(bare(LineA)),
        0xB => compare_and_eor(op),
        0xC => logic(op, BinaryOp::And),
        0xD => arithmetic(op, BinaryOp::Add, ExtendedOp::Addx),
        0xE => shift(op),
        _ => Some(bare(LineF)),
    };
    instruction.unwrap_or(bare(Illegal))
}

fn immediate_and_bit(op: Opcode) -> Option<Instruction> {
    if op.bit(8) && op.mode() == 1 {
        let (register, memory) = (Register(op.high()), Displacement(8 + op.low()));
        let (from, to) = if op.bit(7) { (register, memory) } else { (memory, register) };
        return Some(new(Movep, op.word_or_long(6), from, to));
    }
    if op.bit(8) {
        return bit_operation(op, Register(op.high()), DATA);
    }
    let operation = match op.high() {
        0 => BinaryOp::Or,
        1 => BinaryOp::And,
        2 => BinaryOp::Sub,
        3 => BinaryOp::Add,
        4 => return bit_operation(op, Immediate(Byte), DATA_BUT_IMMEDIATE),
        5 => BinaryOp::Eor,
        6 => BinaryOp::Cmp,
        _ => return Refused,
    };
    let size = op.size()?;
    let logical = matches!(operation, BinaryOp::Or | BinaryOp::And | BinaryOp::Eor);
    Some(match op.0 & 0xFF {
        0x3C if logical => new(OnStatus(operation), size, Immediate(size), Ccr),
        0x7C if logical => new(OnStatus(operation), size, Immediate(size), Sr),
        _ => new(Binary(operation), size, Immediate(size), op.ea(size, DATA_ALTERABLE)?),
    })
}

fn bit_operation(op: Opcode, number: Operand, testable: Modes) -> Option<Instruction> {
    let kind = [BitOp::Btst, BitOp::Bchg, BitOp::Bclr, BitOp::Bset][usize::from(op.opmode() & 3)];
    let size = if op.mode() == 0 { Long } else { Byte };
    let allowed = if kind == BitOp::Btst { testable } else { DATA_ALTERABLE };
    Some(new(Bit(kind), size, number, op.ea(size, allowed)?))
}

fn data_move(op: Opcode, size: Size) -> Option<Instruction> {
    let operation = if op.opmode() == 1 { Movea } else { Move };
    Some(new(operation, size, op.ea(size, ANY)?, operand(op.opmode(), op.high(), size, ALTERABLE)?))
}

fn miscellaneous(op: Opcode) -> Option<Instruction> {
    let unary = |kind, size| Some(new(Unary(kind), size, None, op.ea(size, DATA_ALTERABLE)?));
    let list_size = op.word_or_long(6);
    Some(match (op.high(), op.opmode()) {
        (n, 7) => new(Lea, Long, op.ea(Long, CONTROL)?, Register(8 + n)),
        (n, 6) => new(Chk, Word, op.ea(Word, DATA)?, Register(n)),
        (_, 4 | 5) => return Refused,
        (0, 3) => new(MoveFromSr, Word, Sr, op.ea(Word, DATA_ALTERABLE)?),
        (2, 3) => new(MoveToStatus, Word, op.ea(Word, DATA)?, Ccr),
        (3, 3) => new(MoveToStatus, Word, op.ea(Word, DATA)?, Sr),
        (0, _) => unary(UnaryOp::Negx, op.size()?)?,
        (1, _) => unary(UnaryOp::Clr, op.size()?)?,
        (2, _) => unary(UnaryOp::Neg, op.size()?)?,
        (3, _) => unary(UnaryOp::Not, op.size()?)?,
        (4, 0) => unary(UnaryOp::Nbcd, Byte)?,
        (4, 1) if op.mode() == 0 => new(Swap, Long, None, Register(op.low())),
        (4, 1) => new(Pea, Long, op.ea(Long, CONTROL)?, None),
        (4, _) if op.mode() == 0 => new(Ext, list_size, None, Register(op.low())),
        (4, _) => new(Movem, list_size, RegisterList, op.ea(list_size, LIST_DESTINATION)?),
        (5, 3) => new(Tas, Byte, None, op.ea(Byte, DATA_ALTERABLE)?),
        (5, _) => new(Tst, op.size()?, op.ea(op.size()?, DATA_ALTERABLE)?, None),
        (6, 2 | 3) => new(Movem, list_size, op.ea(list_size, LIST_SOURCE)?, RegisterList),
        (7, 1) => system(op)?,
        (7, 2) => new(Jsr, Long, op.ea(Long, CONTROL)?, None),
        (7, 3) => new(Jmp, Long, op.ea(Long, CONTROL)?, None),
        _ => return Refused,
    })
}

fn system(op: Opcode) -> Option<Instruction> {
    let address_register = Register(8 + op.low());
    Some(match (op.mode(), op.low()) {
        (0 | 1, _) => new(Trap, Word, Quick(op.0 as i8 & 15), None),
        (2, _) => new(Link, Word, address_register, Immediate(Word)),
        (3, _) => new(Unlk, Long, None, address_register),
        (4, _) => new(MoveUsp, Long, address_register, Usp),
        (5, _) => new(MoveUsp, Long, Usp, address_register),
        (6, 0) => bare(Reset),
        (6, 1) => bare(Nop),
        (6, 2) => new(Stop, Word, Immediate(Word), None),
        (6, 3) => bare(Rte),
        (6, 5) => bare(Rts),
        (6, 6) => bare(Trapv),
        (6, 7) => bare(Rtr),
        _ => return Refused,
    })
}

fn quick_and_conditional(op: Opcode) -> Option<Instruction> {
    let kind = if op.bit(8) { BinaryOp::Sub } else { BinaryOp::Add };
    Some(match (op.size(), op.mode()) {
        (Refused, 1) => new(Dbcc(op.condition()), Word, Register(op.low()), Relative(0)),
        (Refused, _) => new(Scc(op.condition()), Byte, None, op.ea(Byte, DATA_ALTERABLE)?),
        (Some(size), 1) => new(OnAddress(kind), size, op.quick(), op.ea(size, ALTERABLE)?),
        (Some(size), _) => new(Binary(kind), size, op.quick(), op.ea(size, ALTERABLE)?),
    })
}

fn branch(op: Opcode) -> Instruction {
    let operation = match op.condition() {
        Condition::False => Bsr,
        condition => Bcc(condition),
    };
    let displacement = op.0 as i8;
    new(operation, if displacement == 0 { Word } else { Byte }, None, Relative(displacement))
}

/// `<ea>,Dn` or `Dn,<ea>`, by bit 8.
fn binary(op: Opcode, kind: BinaryOp, sources: Modes) -> Option<Instruction> {
    let (size, register) = (op.size()?, Register(op.high()));
    Some(match op.bit(8) {
        false => new(Binary(kind), size, op.ea(size, sources)?, register),
        true => new(Binary(kind), size, register, op.ea(size, MEMORY_ALTERABLE)?),
    })
}

fn on_address(op: Opcode, kind: BinaryOp) -> Option<Instruction> {
    let size = op.word_or_long(8);
    Some(new(OnAddress(kind), size, op.ea(size, ANY)?, Register(8 + op.high())))
}

fn extended(op: Opcode, kind: ExtendedOp) -> Option<Instruction> {
    let place = |n| if op.bit(3) { PreDecrement(8 + n) } else { Register(n) };
    Some(new(Extended(kind), op.size()?, place(op.low()), place(op.high())))
}

fn logic(op: Opcode, kind: BinaryOp) -> Option<Instruction> {
    let exchange = |first, second| {
        Some(new(Exg, Long, Register(first + op.high()), Register(second + op.low())))
    };
    let on_word = |operation| Some(new(operation, Word, op.ea(Word, DATA)?, Register(op.high())));
    match (kind, op.opmode(), op.mode()) {
        (BinaryOp::Or, 3 | 7, _) => on_word(Divide(op.sign())),
        (_, 3 | 7, _) => on_word(Multiply(op.sign())),
        (BinaryOp::Or, 4, 0 | 1) => extended(op, ExtendedOp::Sbcd),
        (_, 4, 0 | 1) => extended(op, ExtendedOp::Abcd),
        (BinaryOp::And, 5, 0) => exchange(0, 0),
        (BinaryOp::And, 5, 1) => exchange(8, 8),
        (BinaryOp::And, 6, 1) => exchange(0, 8),
        _ => binary(op, kind, DATA),
    }
}

fn arithmetic(op: Opcode, kind: BinaryOp, with_extend: ExtendedOp) -> Option<Instruction> {
    match (op.opmode(), op.mode()) {
        (3 | 7, _) => on_address(op, kind),
        (4..=6, 0 | 1) => extended(op, with_extend),
        _ => binary(op, kind, ANY),
    }
}

fn compare_and_eor(op: Opcode) -> Option<Instruction> {
    let Some(size) = op.size() else { return on_address(op, BinaryOp::Cmp) };
    Some(match (op.bit(8), op.mode()) {
        (false, _) => binary(op, BinaryOp::Cmp, ANY)?,
        (true, 1) => new(Cmpm, size, PostIncrement(8 + op.low()), PostIncrement(8 + op.high())),
        _ => new(Binary(BinaryOp::Eor), size, Register(op.high()), op.ea(size, DATA_ALTERABLE)?),
    })
}

fn shift(op: Opcode) -> Option<Instruction> {
    use ShiftOp::*;
    let kind = |family: u8| {
        let index = 2 * usize::from(family) + usize::from(op.bit(8));
        [Asr, Asl, Lsr, Lsl, Roxr, Roxl, Ror, Rol].get(index).copied().map(Shift)
    };
    let Some(size) = op.size() else {
        return Some(new(kind(op.high())?, Word, Quick(1), op.ea(Word, MEMORY_ALTERABLE)?));
    };
    let count = if op.bit(5) { Register(op.high()) } else { op.quick() };
    Some(new(kind(op.mode() & 3)?, size, count, Register(op.low())))
}
