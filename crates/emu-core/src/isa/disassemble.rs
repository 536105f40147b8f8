//! Instructions as text, in Motorola syntax.

use std::fmt::{self, Write};

use crate::Address;
use crate::isa::instruction::{Condition, Operand, Operation, Sign, Size};
use crate::isa::statement::{Argument, Statement};

/// One instruction. It displays as `move.l $10(a0),d1`, or as `dc.w` if it is no instruction.
#[derive(Clone, Debug)]
pub struct Disassembly {
    opcode: Option<u16>,
    statement: Option<Statement>,
}

/// Decodes the instruction at the start of `bytes`, which lie at `address`. Ten bytes suffice.
pub fn disassemble(address: Address, bytes: &[u8]) -> Disassembly {
    let statement = Statement::read(address.0, bytes).filter(|statement| {
        !matches!(statement.operation, Operation::Illegal | Operation::LineA | Operation::LineF)
    });
    Disassembly { opcode: bytes.first_chunk().map(|&word| u16::from_be_bytes(word)), statement }
}

/// How an instruction passes control on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// To the next instruction.
    Next,
    /// Bcc and DBcc: to its target or to the next instruction.
    Branch,
    /// BRA and JMP.
    Jump,
    /// BSR and JSR.
    Call,
    /// RTS, RTR and RTE.
    Return,
    /// TRAP, or no instruction at all.
    Exception,
}

impl Disassembly {
    /// Its length in bytes; 2 if it is no instruction.
    pub fn length(&self) -> u32 {
        self.statement.map_or(2, |statement| statement.length)
    }

    /// Whether it is a whole 68000 instruction.
    pub fn is_legal(&self) -> bool {
        self.statement.is_some()
    }

    /// The mnemonic without its size, such as `addq`; `dc` if it is no instruction.
    pub fn mnemonic(&self) -> String {
        self.statement.as_ref().map_or_else(|| "dc".to_owned(), mnemonic)
    }

    /// How it passes control on.
    pub fn flow(&self) -> Flow {
        match self.statement.map(|statement| statement.operation) {
            Some(Operation::Bcc(Condition::True) | Operation::Jmp) => Flow::Jump,
            Some(Operation::Bcc(_) | Operation::Dbcc(_)) => Flow::Branch,
            Some(Operation::Bsr | Operation::Jsr) => Flow::Call,
            Some(Operation::Rts | Operation::Rtr | Operation::Rte) => Flow::Return,
            Some(Operation::Trap) | None => Flow::Exception,
            Some(_) => Flow::Next,
        }
    }

    /// The address that it branches to or refers to, where the instruction alone gives one.
    pub fn target(&self) -> Option<Address> {
        use Operand::*;
        let statement = self.statement?;
        [statement.source, statement.destination]
            .iter()
            .find(|argument| {
                matches!(
                    argument.operand,
                    Relative(_) | PcDisplacement | AbsoluteShort | AbsoluteLong
                )
            })
            .map(|argument| Address(argument.value))
    }

    /// What a later CPU of the family would take it for, such as "the 68020's long multiply".
    ///
    /// A 68000 runs two of these without complaint, and wrongly: a scaled index and a long branch.
    pub fn later_cpu(&self) -> Option<&'static str> {
        let opcode = self.opcode?;
        let Some(statement) = self.statement else {
            let known = LATER_OPCODES.iter().find(|&&(mask, bits, _)| opcode & mask == bits);
            return known.map(|&(_, _, name)| name);
        };
        let indexes = statement.source.index.0 | statement.destination.index.0;
        if statement.destination.operand == Operand::Relative(-1) {
            Some("the 68020's long branch")
        } else if indexes & 0x0100 != 0 {
            Some("the 68020's full index format")
        } else if indexes & 0x0600 != 0 {
            Some("the 68020's scaled index")
        } else {
            None
        }
    }
}

/// Mask, pattern and name of opcodes that are illegal on a 68000.
const LATER_OPCODES: [(u16, u16, &str); 19] = [
    (0xFFC0, 0x4C00, "the 68020's long multiply"),
    (0xFFC0, 0x4C40, "the 68020's long divide"),
    (0xFFF8, 0x49C0, "the 68020's EXTB"),
    (0xFFF8, 0x4808, "the 68020's LINK.L"),
    (0xF8C0, 0xE8C0, "the 68020's bit-field instruction"),
    (0xFF38, 0x4A08, "the 68020's TST of an address register"),
    (0xFF3E, 0x4A3A, "the 68020's PC-relative TST"),
    (0xFF3E, 0x0C3A, "the 68020's PC-relative CMPI"),
    (0xF1C0, 0x4100, "the 68020's CHK.L"),
    (0xF9C0, 0x00C0, "the 68020's CMP2 or CHK2"),
    (0xF9C0, 0x08C0, "the 68020's CAS"),
    (0xF1F0, 0x8140, "the 68020's PACK"),
    (0xF1F0, 0x8180, "the 68020's UNPK"),
    (0xF0F8, 0x50F8, "the 68020's TRAPcc"),
    (0xFFFF, 0x4E74, "the 68010's RTD"),
    (0xFFFE, 0x4E7A, "the 68010's MOVEC"),
    (0xFF00, 0x0E00, "the 68010's MOVES"),
    (0xFFC0, 0x42C0, "the 68010's MOVE from CCR"),
    (0xFE00, 0xF200, "the 68881's floating-point instruction"),
];

fn mnemonic(statement: &Statement) -> String {
    use Operation::*;
    let sign = |sign| if sign == Sign::Signed { 's' } else { 'u' };
    let condition = |condition| match condition {
        Condition::True => "t".to_owned(),
        Condition::False => "f".to_owned(),
        other => format!("{other:?}"),
    };
    let quick = matches!(statement.source.operand, Operand::Quick(_));
    let name = match statement.operation {
        Binary(op) | OnAddress(op) if quick => format!("{op:?}q"),
        Binary(op) | OnStatus(op) if statement.opcode >> 12 == 0 => format!("{op:?}i"),
        Binary(op) => format!("{op:?}"),
        OnAddress(op) => format!("{op:?}a"),
        Extended(op) => format!("{op:?}"),
        Unary(op) => format!("{op:?}"),
        Shift(op) => format!("{op:?}"),
        Bit(op) => format!("{op:?}"),
        Multiply(kind) => format!("mul{}", sign(kind)),
        Divide(kind) => format!("div{}", sign(kind)),
        Bcc(Condition::True) => "bra".to_owned(),
        Bcc(code) => format!("b{}", condition(code)),
        Dbcc(code) => format!("db{}", condition(code)),
        Scc(code) => format!("s{}", condition(code)),
        MoveFromSr | MoveToStatus | MoveUsp => "move".to_owned(),
        other => format!("{other:?}"),
    };
    name.to_ascii_lowercase()
}

fn size_suffix(statement: &Statement) -> &'static str {
    use Operation::*;
    match (statement.operation, statement.size) {
        (Moveq | Lea | Pea | Exg | Swap | Link | Unlk | Tas | Bit(_) | Scc(_) | Dbcc(_), _) => "",
        (Jmp | Jsr | Rts | Rtr | Rte | Trap | Trapv | Nop | Reset | Stop, _) => "",
        (Bcc(_) | Bsr, Size::Byte) => ".s",
        (_, Size::Byte) => ".b",
        (_, Size::Word) => ".w",
        (_, Size::Long) => ".l",
    }
}

fn register(number: u8) -> String {
    match number {
        0..8 => format!("d{number}"),
        15 => "sp".to_owned(),
        _ => format!("a{}", number - 8),
    }
}

fn number(value: u32) -> String {
    if value < 10 { value.to_string() } else { format!("${value:X}") }
}

fn signed(value: u32) -> String {
    if (value as i32) < 0 { format!("-{}", number(value.wrapping_neg())) } else { number(value) }
}

fn register_list(list: u16) -> String {
    let mut ranges: Vec<(u8, u8)> = Vec::new();
    for n in (0..16).filter(|n| list >> n & 1 != 0) {
        match ranges.last_mut() {
            Some((_, last)) if *last + 1 == n && n != 8 => *last = n,
            _ => ranges.push((n, n)),
        }
    }
    let name = |&(first, last): &(u8, u8)| match first == last {
        true => register(first),
        false => format!("{}-{}", register(first), register(last)),
    };
    if list == 0 { "#0".to_owned() } else { ranges.iter().map(name).collect::<Vec<_>>().join("/") }
}

fn argument(statement: &Statement, argument: Argument) -> Option<String> {
    let Argument { operand, value, index } = argument;
    let index_size = if index.size() == Size::Long { 'l' } else { 'w' };
    let index = || format!("{}.{index_size}", register(index.register()));
    Some(match operand {
        Operand::Register(n) => register(n),
        Operand::Indirect(n) => format!("({})", register(n)),
        Operand::PostIncrement(n) => format!("({})+", register(n)),
        Operand::PreDecrement(n) => format!("-({})", register(n)),
        Operand::Displacement(n) => format!("{}({})", signed(value), register(n)),
        Operand::Indexed(n) => format!("{}({},{})", signed(value), register(n), index()),
        Operand::AbsoluteShort => format!("(${value:X}).w"),
        Operand::AbsoluteLong => format!("(${value:X}).l"),
        Operand::PcDisplacement => format!("${value:X}(pc)"),
        Operand::PcIndexed => format!("${value:X}(pc,{})", index()),
        Operand::Immediate(size) if statement.operation == Operation::Link => {
            format!("#{}", signed(size.sign_extend(value)))
        }
        Operand::Immediate(_) => format!("#{}", number(value)),
        Operand::Quick(value) => format!("#{value}"),
        Operand::Relative(_) => format!("${value:X}"),
        Operand::RegisterList => register_list(statement.register_list()),
        Operand::Ccr => "ccr".to_owned(),
        Operand::Sr => "sr".to_owned(),
        Operand::Usp => "usp".to_owned(),
        Operand::None => return None,
    })
}

impl fmt::Display for Disassembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(statement) = &self.statement else {
            return f.pad(&self.opcode.map_or("?".to_owned(), |word| format!("dc.w ${word:04X}")));
        };
        let mut text = mnemonic(statement) + size_suffix(statement);
        let shifts_memory = matches!(statement.operation, Operation::Shift(_))
            && statement.destination.operand.is_memory();
        let arguments = [statement.source, statement.destination].into_iter();
        let shown =
            arguments.skip(shifts_memory.into()).filter_map(|shown| argument(statement, shown));
        for (separator, argument) in [' ', ','].into_iter().zip(shown) {
            write!(text, "{separator}{argument}")?;
        }
        f.pad(&text)
    }
}
