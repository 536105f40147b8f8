//! An instruction at an address, together with its extension words.

use crate::isa::decode::decode;
use crate::isa::instruction::{IndexWord, Operand, Operation, Size};

/// An operand and what its extension words say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    pub operand: Operand,
    /// The constant, displacement, register mask or address. The PC is already added in.
    pub value: u32,
    pub index: IndexWord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    pub address: u32,
    pub opcode: u16,
    pub length: u32,
    pub operation: Operation,
    pub size: Size,
    pub source: Argument,
    pub destination: Argument,
}

struct Words<'a> {
    start: u32,
    bytes: &'a [u8],
    taken: u32,
}

impl Words<'_> {
    fn word(&mut self) -> Option<u32> {
        let word = self.bytes.get(self.taken as usize..)?.first_chunk()?;
        self.taken += 2;
        Some(u16::from_be_bytes(*word).into())
    }

    fn argument(&mut self, operand: Operand) -> Option<Argument> {
        use Operand::*;
        let pc = self.start.wrapping_add(self.taken);
        let mut index = IndexWord::default();
        let value = match operand {
            Displacement(_) | AbsoluteShort | PcDisplacement | Relative(0) => {
                Size::Word.sign_extend(self.word()?)
            }
            Indexed(_) | PcIndexed => {
                index = IndexWord(self.word()? as u16);
                index.displacement()
            }
            AbsoluteLong | Immediate(Size::Long) => self.word()? << 16 | self.word()?,
            Immediate(size) => self.word()? & size.mask(),
            RegisterList => self.word()?,
            Quick(value) | Relative(value) => value as u32,
            _ => 0,
        };
        let from_pc = matches!(operand, PcDisplacement | PcIndexed | Relative(_));
        Some(Argument {
            operand,
            value: if from_pc { pc.wrapping_add(value) } else { value },
            index,
        })
    }
}

impl Statement {
    /// Decodes the start of `bytes`; `None` if they end too soon.
    pub fn read(address: u32, bytes: &[u8]) -> Option<Self> {
        let mut words = Words { start: address, bytes, taken: 0 };
        let opcode = words.word()? as u16;
        let instruction = decode(opcode);
        // MOVEM's mask comes first in either direction.
        let (source, destination) = if instruction.destination == Operand::RegisterList {
            let list = words.argument(instruction.destination)?;
            (words.argument(instruction.source)?, list)
        } else {
            (words.argument(instruction.source)?, words.argument(instruction.destination)?)
        };
        let (operation, size) = (instruction.operation, instruction.size);
        Some(Self { address, opcode, length: words.taken, operation, size, source, destination })
    }

    /// MOVEM's registers, with D0 in bit 0. For `-(An)` the opcode holds them the other way round.
    pub fn register_list(&self) -> u16 {
        match self.destination.operand {
            Operand::RegisterList => self.destination.value as u16,
            Operand::PreDecrement(_) => (self.source.value as u16).reverse_bits(),
            _ => self.source.value as u16,
        }
    }
}
