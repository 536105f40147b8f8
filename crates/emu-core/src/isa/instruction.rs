//! What an opcode means. The interpreter, the translator and the disassembler all start here.

use crate::registers::Flags;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte = 1,
    Word = 2,
    Long = 4,
}

impl Size {
    pub const fn bytes(self) -> u32 {
        self as u32
    }

    pub const fn bits(self) -> u32 {
        8 * self.bytes()
    }

    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    pub const fn is_negative(self, value: u32) -> bool {
        value >> (self.bits() - 1) & 1 != 0
    }

    pub const fn sign_extend(self, value: u32) -> u32 {
        ((value << (32 - self.bits())) as i32 >> (32 - self.bits())) as u32
    }

    /// How far `(An)+` and `-(An)` move. The stack pointer stays even.
    pub const fn stride(self, register: u8) -> u32 {
        if matches!(self, Self::Byte) && register == 15 { 2 } else { self.bytes() }
    }
}

/// Where an operand is. Registers are numbered 0 to 15: D0 to D7, then A0 to A7.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(u8),
    Indirect(u8),
    PostIncrement(u8),
    PreDecrement(u8),
    Displacement(u8),
    Indexed(u8),
    AbsoluteShort,
    AbsoluteLong,
    PcDisplacement,
    PcIndexed,
    Immediate(Size),
    /// A constant inside the opcode.
    Quick(i8),
    /// A branch displacement inside the opcode; 0 means that a word follows.
    Relative(i8),
    RegisterList,
    Ccr,
    Sr,
    Usp,
    None,
}

impl Operand {
    pub fn is_memory(self) -> bool {
        use Operand::*;
        self.is_pc_relative()
            || matches!(self, Indirect(_) | PostIncrement(_) | PreDecrement(_))
            || matches!(self, Displacement(_) | Indexed(_) | AbsoluteShort | AbsoluteLong)
    }

    pub(crate) fn is_pc_relative(self) -> bool {
        matches!(self, Self::PcDisplacement | Self::PcIndexed)
    }

    /// The number inside a register, quick or relative operand.
    #[inline(always)]
    pub fn number(self) -> u8 {
        use Operand::*;
        match self {
            Register(n) | Indirect(n) | PostIncrement(n) | PreDecrement(n) => n,
            Displacement(n) | Indexed(n) => n,
            Quick(n) | Relative(n) => n as u8,
            _ => 0,
        }
    }
}

/// The extension word of an indexed operand. The 68000 ignores bits 8 to 10.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IndexWord(pub(crate) u16);

impl IndexWord {
    pub fn register(self) -> u8 {
        (self.0 >> 12) as u8
    }

    pub fn size(self) -> Size {
        if self.0 & 0x0800 != 0 { Size::Long } else { Size::Word }
    }

    pub fn displacement(self) -> u32 {
        self.0 as i8 as u32
    }
}

/// In the order of their four-bit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    True,
    False,
    Hi,
    Ls,
    Cc,
    Cs,
    Ne,
    Eq,
    Vc,
    Vs,
    Pl,
    Mi,
    Ge,
    Lt,
    Gt,
    Le,
}

impl Condition {
    pub(crate) fn from_code(code: u16) -> Self {
        use Condition::*;
        [True, False, Hi, Ls, Cc, Cs, Ne, Eq, Vc, Vs, Pl, Mi, Ge, Lt, Gt, Le][code as usize & 15]
    }

    #[inline(always)]
    pub(crate) fn holds(self, flags: &Flags) -> bool {
        match self {
            Self::True => true,
            Self::False => false,
            Self::Hi => !(flags.carry | flags.zero),
            Self::Ls => flags.carry | flags.zero,
            Self::Cc => !flags.carry,
            Self::Cs => flags.carry,
            Self::Ne => !flags.zero,
            Self::Eq => flags.zero,
            Self::Vc => !flags.overflow,
            Self::Vs => flags.overflow,
            Self::Pl => !flags.negative,
            Self::Mi => flags.negative,
            Self::Ge => flags.negative == flags.overflow,
            Self::Lt => flags.negative != flags.overflow,
            Self::Gt => !flags.zero & (flags.negative == flags.overflow),
            Self::Le => flags.zero | (flags.negative != flags.overflow),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Cmp,
    And,
    Or,
    Eor,
}

/// The two-operand operations that take in the X flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtendedOp {
    Addx,
    Subx,
    Abcd,
    Sbcd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Clr,
    Neg,
    Negx,
    Not,
    Nbcd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShiftOp {
    Asr,
    Asl,
    Lsr,
    Lsl,
    Roxr,
    Roxl,
    Ror,
    Rol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitOp {
    Btst,
    Bchg,
    Bclr,
    Bset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Move,
    Movea,
    Moveq,
    Movem,
    Movep,
    Lea,
    Pea,
    Exg,
    Swap,
    Ext,
    Link,
    Unlk,
    /// With its immediate and quick forms, on a data register or memory.
    Binary(BinaryOp),
    /// ADDA, SUBA and CMPA, and ADDQ and SUBQ on an address register.
    OnAddress(BinaryOp),
    /// ANDI, ORI and EORI to CCR or SR.
    OnStatus(BinaryOp),
    Cmpm,
    Extended(ExtendedOp),
    Unary(UnaryOp),
    Tst,
    Tas,
    Shift(ShiftOp),
    Bit(BitOp),
    Multiply(Sign),
    Divide(Sign),
    Chk,
    Scc(Condition),
    /// BRA is the condition `True`.
    Bcc(Condition),
    Dbcc(Condition),
    Bsr,
    Jmp,
    Jsr,
    Rts,
    Rtr,
    Rte,
    MoveFromSr,
    MoveToStatus,
    MoveUsp,
    Trap,
    Trapv,
    Nop,
    Reset,
    Stop,
    Illegal,
    LineA,
    LineF,
}

/// A decoded opcode, without its extension words. A lone operand is the destination if it is
/// written, and otherwise the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instruction {
    pub(crate) operation: Operation,
    pub(crate) size: Size,
    pub(crate) source: Operand,
    pub(crate) destination: Operand,
}
