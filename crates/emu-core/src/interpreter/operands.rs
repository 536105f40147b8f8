//! Effective addresses (M68000 user's manual, section 2.2 and table 8-1).

use super::bus_cycles::{Order, Space};
use super::step::{Abort, Step};
use crate::cpu::Core;
use crate::isa::instruction::{IndexWord, Operand, Size};

impl Core {
    #[inline(always)]
    pub(super) fn indexed(&mut self, base: u32, word: u16) -> u32 {
        let word = IndexWord(word);
        let index = word.size().sign_extend(*self.register(word.register()));
        base.wrapping_add(index).wrapping_add(word.displacement())
    }

    #[inline(always)]
    pub(super) fn long_extension(&mut self) -> Step<u32> {
        Ok(u32::from(self.extension()?) << 16 | u32::from(self.extension()?))
    }

    /// The address of a memory operand, with `(An)+` and `-(An)` applied.
    #[inline(always)]
    pub(super) fn address_of(&mut self, operand: Operand, size: Size) -> Step<u32> {
        let pc = self.registers.pc.wrapping_add(2);
        Ok(match operand {
            Operand::AbsoluteShort => self.extension()? as i16 as u32,
            Operand::AbsoluteLong => self.long_extension()?,
            Operand::PcDisplacement => pc.wrapping_add(self.extension()? as i16 as u32),
            Operand::PcIndexed => {
                self.idle(2);
                let word = self.extension()?;
                self.indexed(pc, word)
            }
            _ => self.address_by_register(operand, size)?,
        })
    }

    #[inline(always)]
    fn address_by_register(&mut self, operand: Operand, size: Size) -> Step<u32> {
        Ok(match operand {
            Operand::PostIncrement(n) => {
                let address = *self.register(n);
                *self.register(n) = address.wrapping_add(size.stride(n));
                address
            }
            Operand::PreDecrement(n) => {
                self.idle(2);
                *self.register(n) = self.register(n).wrapping_sub(size.stride(n));
                *self.register(n)
            }
            Operand::Displacement(n) => {
                let displacement = self.extension()? as i16;
                self.register(n).wrapping_add_signed(displacement.into())
            }
            Operand::Indexed(n) => {
                self.idle(2);
                let (base, word) = (*self.register(n), self.extension()?);
                self.indexed(base, word)
            }
            _ => *self.register(operand.number()),
        })
    }

    #[inline(never)]
    pub(super) fn control_address(&mut self, operand: Operand) -> Step<u32> {
        self.address_of(operand, Size::Long)
    }

    #[inline(always)]
    pub(super) fn read_operand(&mut self, operand: Operand, size: Size) -> Step<u32> {
        match operand {
            Operand::Register(n) => Ok(*self.register(n) & size.mask()),
            Operand::Quick(value) => Ok(value as u32),
            Operand::Immediate(Size::Long) => self.long_extension(),
            Operand::Immediate(size) => Ok(u32::from(self.extension()?) & size.mask()),
            _ => Ok(self.read_memory(operand, size)?.1),
        }
    }

    /// The address and the value of a memory operand.
    #[inline(always)]
    pub(super) fn read_memory(&mut self, operand: Operand, size: Size) -> Step<(u32, u32)> {
        use Operand::{Displacement, Indexed, Indirect, PostIncrement};
        if let Indirect(_) | PostIncrement(_) | Displacement(_) | Indexed(_) = operand {
            let address = self.address_by_register(operand, size)?;
            return self.read_at(Space::Data, operand, size, address);
        }
        match size {
            Size::Byte => self.read_in_rare_mode::<1>(operand),
            Size::Word => self.read_in_rare_mode::<2>(operand),
            Size::Long => self.read_in_rare_mode::<4>(operand),
        }
    }

    #[inline(never)]
    fn read_in_rare_mode<const BYTES: usize>(&mut self, operand: Operand) -> Step<(u32, u32)> {
        let size = [Size::Byte, Size::Word, Size::Long][BYTES / 2];
        let address = self.address_of(operand, size)?;
        let space = if operand.is_pc_relative() { Space::Program } else { Space::Data };
        self.read_at(space, operand, size, address)
    }

    #[inline(always)]
    fn read_at(
        &mut self,
        space: Space,
        operand: Operand,
        size: Size,
        address: u32,
    ) -> Step<(u32, u32)> {
        match self.read_from(space, address, size) {
            Ok(value) => Ok((address, value)),
            Err(Abort) => Err(self.operand_fault(operand, size, address)),
        }
    }

    #[cold]
    fn operand_fault(&mut self, operand: Operand, size: Size, address: u32) -> Abort {
        use Operand::*;
        match operand {
            PostIncrement(n) if size == Size::Long => {
                *self.register(n) = address;
                Abort
            }
            PreDecrement(_) if size != Size::Long => self.skew_stacked_pc(2),
            Displacement(_) | Indexed(_) | PcDisplacement | PcIndexed => self.skew_stacked_pc(-2),
            _ => Abort,
        }
    }

    /// Reads an operand, prefetches, and writes back what `change` makes of it. On a register the
    /// write is replaced by `register_clocks` idle clocks.
    #[inline(always)]
    pub(super) fn modify(
        &mut self,
        operand: Operand,
        size: Size,
        register_clocks: u32,
        change: impl FnOnce(&mut Self, u32) -> u32,
    ) -> Step {
        if let Operand::Register(n) = operand {
            let value = *self.register(n) & size.mask();
            let result = change(self, value);
            self.set_register(n, size, result);
            self.prefetch()?;
            self.idle(register_clocks);
            return Ok(());
        }
        let (address, value) = self.read_memory(operand, size)?;
        let result = change(self, value);
        self.prefetch()?;
        self.write_in(Order::LowFirst, address, size, result)
    }
}
