//! The encodings of the few instructions that are needed, from volume 2 of Intel's manual.

use crate::Type::{self, I8, I16, I32, I64};
use crate::{Arithmetic, Shift};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Register(pub(super) u8);

pub(super) const RAX: Register = Register(0);
pub(super) const RCX: Register = Register(1);
pub(super) const RDX: Register = Register(2);
pub(super) const RSP: Register = Register(4);
pub(super) const RSI: Register = Register(6);
pub(super) const RDI: Register = Register(7);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Register(Register),
    /// A base and a displacement.
    At(Register, i32),
    /// A base, an index, the logarithm of its scale, and a displacement.
    Indexed(Register, Register, u8, i32),
    /// No immediate may follow it.
    Label(Label),
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

/// The low four bits of `Jcc`, `SETcc` and `CMOVcc`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Condition(pub(super) u8);

impl Condition {
    pub(super) const BELOW: Self = Self(2);
    pub(super) const EQUAL: Self = Self(4);
    pub(super) const ABOVE: Self = Self(7);
    pub(super) const SIGN: Self = Self(8);
    pub(super) const LESS: Self = Self(12);
    pub(super) const GREATER: Self = Self(15);

    pub(super) fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The number of an operation in the group of `ADD`.
#[derive(Clone, Copy)]
pub(super) struct Alu(u8);

impl Alu {
    pub(super) const ADD: Self = Self(0);
    pub(super) const SUB: Self = Self(5);
    pub(super) const CMP: Self = Self(7);

    /// `None` for a multiplication.
    pub(super) fn of(operation: Arithmetic) -> Option<Self> {
        Some(match operation {
            Arithmetic::Add => Self::ADD,
            Arithmetic::Or => Self(1),
            Arithmetic::And => Self(4),
            Arithmetic::Subtract => Self::SUB,
            Arithmetic::Xor => Self(6),
            Arithmetic::Multiply => return None,
        })
    }
}

/// The prefix and the opcode of an SSE2 instruction.
#[derive(Clone, Copy)]
pub(super) struct Sse(u8, u8);

impl Sse {
    pub(super) const ADD_QUADS: Self = Self(0x66, 0xD4);
    pub(super) const XOR: Self = Self(0x66, 0xEF);
    pub(super) const FROM_QUAD: Self = Self(0x66, 0x6E);
    pub(super) const TO_QUAD: Self = Self(0x66, 0x7E);
    pub(super) const SHUFFLE_LONGS: Self = Self(0x66, 0x70);
    pub(super) const LOAD: Self = Self(0xF3, 0x6F);
    pub(super) const STORE: Self = Self(0xF3, 0x7F);
}

#[derive(Default)]
pub(super) struct Assembler {
    code: Vec<u8>,
    labels: Vec<Option<u32>>,
    /// The ends of the 32-bit distances that are still to be filled in.
    references: Vec<(u32, Label)>,
    constants: Vec<(Label, [u64; 2])>,
}

impl Assembler {
    pub(super) fn position(&self) -> usize {
        self.code.len()
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() as u32 - 1)
    }

    pub(super) fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize] = Some(self.code.len() as u32);
    }

    pub(super) fn is_bound(&self, label: Label) -> bool {
        self.labels[label.0 as usize].is_some()
    }

    /// Writes the distance to a label from the end of these four bytes.
    pub(super) fn distance_to(&mut self, label: Label) {
        self.code.extend([0; 4]);
        self.references.push((self.code.len() as u32, label));
    }

    /// Sixteen aligned bytes after the code.
    pub(super) fn constant(&mut self, quads: [u64; 2]) -> Operand {
        let label = self.new_label();
        self.constants.push((label, quads));
        Operand::Label(label)
    }

    /// Pads with breakpoints, so no code may run into it.
    pub(super) fn align(&mut self, bytes: usize) {
        self.code.resize(self.code.len().next_multiple_of(bytes), 0xCC);
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.align(16);
        for (label, quads) in std::mem::take(&mut self.constants) {
            self.bind(label);
            self.code.extend(quads.map(u64::to_le_bytes).as_flattened());
        }
        for (end, label) in self.references {
            let target = self.labels[label.0 as usize].expect("every label is bound");
            let distance = target.wrapping_sub(end).to_le_bytes();
            self.code[end as usize - 4..end as usize].copy_from_slice(&distance);
        }
        self.code
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.code.extend_from_slice(bytes);
    }

    /// The bits R, X and B of a REX prefix.
    #[inline]
    fn extension_bits(field: u8, operand: Operand) -> u8 {
        let (base, index) = match operand {
            Operand::Register(base) | Operand::At(base, _) => (base, RAX),
            Operand::Indexed(base, index, ..) => (base, index),
            Operand::Label(_) => (RAX, RAX),
        };
        field >> 3 << 2 | index.0 >> 3 << 1 | base.0 >> 3
    }

    /// The ModR/M byte and what follows it.
    #[inline]
    fn operand(&mut self, field: u8, operand: Operand) {
        let field = (field & 7) << 3;
        let (base, index, displacement) = match operand {
            Operand::Register(register) => return self.code.push(0xC0 | field | register.0 & 7),
            Operand::Label(label) => {
                self.code.push(field | 5);
                return self.distance_to(label);
            }
            // As an index, RSP means none.
            Operand::At(base, by) => (base.0 & 7, (base.0 & 7 == RSP.0).then_some(RSP.0), by),
            Operand::Indexed(base, index, scale, by) => {
                (base.0 & 7, Some(scale << 3 | index.0 & 7), by)
            }
        };
        let (mode, length) = match i8::try_from(displacement) {
            Ok(0) if base != 5 => (0x00, 0),
            Ok(_) => (0x40, 1),
            Err(_) => (0x80, 4),
        };
        match index {
            Some(index) => self.bytes(&[mode | field | 4, index << 3 | base]),
            None => self.code.push(mode | field | base),
        }
        self.bytes(&displacement.to_le_bytes()[..length]);
    }

    /// `field` is a register or a part of the opcode. With `I8`, the registers are bytes.
    #[inline]
    fn instruction(&mut self, ty: Type, opcode: &[u8], field: u8, operand: Operand) {
        if ty == I16 {
            self.code.push(0x66);
        }
        let rex = u8::from(ty == I64) << 3 | Self::extension_bits(field, operand);
        // Without the prefix, registers 4 to 7 would be AH to BH.
        if rex != 0 || ty == I8 {
            self.code.push(0x40 | rex);
        }
        self.bytes(opcode);
        self.operand(field, operand);
    }

    /// An instruction whose form for bytes has the opcode before.
    #[inline]
    fn sized(&mut self, ty: Type, opcode: u8, field: u8, operand: Operand) {
        self.instruction(ty, &[opcode - u8::from(ty == I8)], field, operand);
    }

    fn immediate(&mut self, ty: Type, number: i32) {
        self.bytes(&number.to_le_bytes()[..ty.min(I32).bytes() as usize]);
    }

    /// `code` has the opcode's map, the implied prefix and the opcode.
    fn vex(&mut self, ty: Type, code: [u8; 3], to: Register, from: Operand, third: Register) {
        let first = (!Self::extension_bits(to.0, from) & 7) << 5 | code[0];
        let second = u8::from(ty == I64) << 7 | (!third.0 & 15) << 3 | code[1];
        self.bytes(&[0xC4, first, second, code[2]]);
        self.operand(to.0, from);
    }

    /// A byte or a word leaves the rest of the register as it is.
    pub(super) fn copy(&mut self, ty: Type, to: Register, from: Operand) {
        self.sized(ty, 0x8B, to.0, from);
    }

    pub(super) fn store(&mut self, ty: Type, to: Operand, from: Register) {
        self.sized(ty, 0x89, from.0, to);
    }

    pub(super) fn store_immediate(&mut self, ty: Type, to: Operand, number: i32) {
        self.sized(ty, 0xC7, 0, to);
        self.immediate(ty, number);
    }

    /// It leaves the flags alone.
    pub(super) fn set(&mut self, to: Register, number: u64) {
        let is_wide = number > u32::MAX.into();
        self.in_opcode(is_wide, &[], 0xB8, to);
        self.bytes(&number.to_le_bytes()[..if is_wide { 8 } else { 4 }]);
    }

    fn in_opcode(&mut self, is_wide: bool, escape: &[u8], opcode: u8, register: Register) {
        if is_wide || register.0 >= 8 {
            self.code.push(0x40 | u8::from(is_wide) << 3 | register.0 >> 3);
        }
        self.bytes(escape);
        self.code.push(opcode | register.0 & 7);
    }

    pub(super) fn zero_extend(&mut self, from_type: Type, to: Register, from: Operand) {
        match from_type {
            I8 => self.instruction(I8, &[0x0F, 0xB6], to.0, from),
            I16 => self.instruction(I32, &[0x0F, 0xB7], to.0, from),
            _ => self.copy(from_type, to, from),
        }
    }

    pub(super) fn sign_extend(&mut self, ty: Type, from_type: Type, to: Register, from: Operand) {
        match from_type {
            I8 => self.instruction(if ty == I64 { I64 } else { I8 }, &[0x0F, 0xBE], to.0, from),
            I16 => self.instruction(ty, &[0x0F, 0xBF], to.0, from),
            _ => self.instruction(I64, &[0x63], to.0, from),
        }
    }

    pub(super) fn load_swapped(&mut self, ty: Type, to: Register, from: Operand) {
        self.instruction(ty, &[0x0F, 0x38, 0xF0], to.0, from);
    }

    pub(super) fn store_swapped(&mut self, ty: Type, to: Operand, from: Register) {
        self.instruction(ty, &[0x0F, 0x38, 0xF1], from.0, to);
    }

    pub(super) fn swap_bytes(&mut self, ty: Type, register: Register) {
        match ty {
            I8 => {}
            I16 => self.shift(Shift::RotateLeft, I16, register, Some(8)),
            _ => self.in_opcode(ty == I64, &[0x0F], 0xC8, register),
        }
    }

    pub(super) fn exchange(&mut self, first: Register, second: Register) {
        self.instruction(I64, &[0x87], first.0, second.into());
    }

    pub(super) fn address(&mut self, ty: Type, to: Register, of: Operand) {
        self.instruction(ty, &[0x8D], to.0, of);
    }

    pub(super) fn alu(&mut self, alu: Alu, ty: Type, left: Register, right: Operand) {
        self.sized(ty, alu.0 << 3 | 3, left.0, right);
    }

    pub(super) fn alu_immediate(&mut self, alu: Alu, ty: Type, left: Operand, number: i32) {
        let is_short = ty != I8 && i8::try_from(number).is_ok();
        self.sized(ty, if is_short { 0x83 } else { 0x81 }, alu.0, left);
        self.immediate(if is_short { I8 } else { ty }, number);
    }

    pub(super) fn test(&mut self, ty: Type, register: Register) {
        self.sized(ty, 0x85, register.0, register.into());
    }

    pub(super) fn multiply(&mut self, ty: Type, left: Register, right: Operand) {
        self.instruction(ty, &[0x0F, 0xAF], left.0, right);
    }

    pub(super) fn count_ones(&mut self, to: Register, from: Operand) {
        self.code.push(0xF3);
        self.instruction(I32, &[0x0F, 0xB8], to.0, from);
    }

    /// Without a count, it takes CL.
    pub(super) fn shift(&mut self, shift: Shift, ty: Type, register: Register, count: Option<u8>) {
        let field = match shift {
            Shift::RotateLeft => 0,
            Shift::RotateRight => 1,
            Shift::Left => 4,
            Shift::Right => 5,
            Shift::RightSigned => 7,
        };
        self.sized(ty, if count.is_some() { 0xC1 } else { 0xD3 }, field, register.into());
        self.code.extend(count);
    }

    /// `SHLX`, `SHRX` or `SARX`.
    pub(super) fn shift_into(
        &mut self,
        shift: Shift,
        ty: Type,
        to: Register,
        from: Operand,
        count: Register,
    ) {
        let prefix = match shift {
            Shift::Left => 1,
            Shift::RightSigned => 2,
            _ => 3,
        };
        self.vex(ty, [2, prefix, 0xF7], to, from, count);
    }

    /// `RORX`.
    pub(super) fn rotate_right_into(&mut self, ty: Type, to: Register, from: Operand, count: u8) {
        self.vex(ty, [3, 3, 0xF0], to, from, RAX);
        self.code.push(count);
    }

    pub(super) fn set_if(&mut self, condition: Condition, to: Register) {
        self.instruction(I8, &[0x0F, 0x90 | condition.0], 0, to.into());
    }

    pub(super) fn copy_if(&mut self, condition: Condition, ty: Type, to: Register, from: Operand) {
        self.instruction(ty, &[0x0F, 0x40 | condition.0], to.0, from);
    }

    /// `vector` numbers an XMM register, and so does a register operand, unless it is a quad's.
    pub(super) fn sse(&mut self, sse: Sse, vector: u8, operand: Operand) {
        let has_quad = [Sse::FROM_QUAD.1, Sse::TO_QUAD.1].contains(&sse.1);
        self.code.push(sse.0);
        self.instruction(if has_quad { I64 } else { I32 }, &[0x0F, sse.1], vector, operand);
    }

    pub(super) fn push(&mut self, register: Register) {
        self.in_opcode(false, &[], 0x50, register);
    }

    pub(super) fn pop(&mut self, register: Register) {
        self.in_opcode(false, &[], 0x58, register);
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.code.push(0xE9);
        self.distance_to(label);
    }

    pub(super) fn jump_if(&mut self, condition: Condition, label: Label) {
        self.bytes(&[0x0F, 0x80 | condition.0]);
        self.distance_to(label);
    }

    pub(super) fn jump_to(&mut self, target: Register) {
        self.instruction(I32, &[0xFF], 4, target.into());
    }

    pub(super) fn call(&mut self, target: Register) {
        self.instruction(I32, &[0xFF], 2, target.into());
    }

    pub(super) fn return_(&mut self) {
        self.code.push(0xC3);
    }
}
