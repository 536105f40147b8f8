//! MOVE and its relatives (M68000 user's manual, tables 8-2, 8-3, 8-10, 8-12 and 8-13).

use super::bus_cycles::{Order, Space};
use super::step::{Abort, Step};
use crate::cpu::Core;
use crate::isa::instruction::{Instruction, Operand, Size};

impl Core {
    #[inline(always)]
    pub(super) fn move_data(&mut self, instruction: &Instruction, size: Size) -> Step {
        let value = self.read_operand(instruction.source, size)?;
        let address = match instruction.destination {
            Operand::Register(n) => {
                self.registers.flags.logical(size, value);
                self.set_register(n, size, value);
                return self.prefetch();
            }
            Operand::PreDecrement(n) => return self.move_downward(n, size, value),
            Operand::PostIncrement(n) | Operand::Indirect(n) => *self.register(n),
            Operand::AbsoluteLong if instruction.source.is_memory() => {
                return self.move_memory_to_absolute(*instruction, value);
            }
            Operand::Displacement(n) => self.address_of(Operand::Displacement(n), size)?,
            other => self.control_address(other)?,
        };
        if self.write(address, size, value).is_err() {
            return Err(self.move_fault(*instruction, value));
        }
        self.registers.flags.logical(size, value);
        if let Operand::PostIncrement(n) = instruction.destination {
            *self.register(n) = address.wrapping_add(size.stride(n));
        }
        self.prefetch()
    }

    /// A long sets its flags a word at a time, and may fault with that half done.
    #[cold]
    fn move_fault(&mut self, instruction: Instruction, value: u32) -> Abort {
        use Operand::*;
        let flags = &mut self.registers.flags;
        match (instruction.size, instruction.source.is_memory(), instruction.destination) {
            (Size::Long, false, Indirect(_) | PostIncrement(_)) => {}
            (Size::Long, false, Displacement(_) | Indexed(_)) => {
                (flags.negative, flags.zero) = (Size::Long.is_negative(value), value >> 16 == 0);
            }
            (Size::Long, true, Indirect(_) | PostIncrement(_) | AbsoluteLong) => {
                flags.logical(Size::Word, value & 0xFFFF);
            }
            (size, ..) => _ = flags.logical(size, value),
        }
        match instruction.destination {
            Indirect(_) | PostIncrement(_) => self.skew_stacked_pc(2),
            _ => Abort,
        }
    }

    #[inline(always)]
    fn move_downward(&mut self, register: u8, size: Size, value: u32) -> Step {
        self.registers.flags.logical(size, value);
        self.prefetch()?;
        let address = self.register(register).wrapping_sub(size.stride(register));
        let written = self.write_in(Order::LowFirst, address, size, value);
        if written.is_err() && size == Size::Long {
            return written;
        }
        *self.register(register) = address;
        // After a shorter write the next instruction has already been loaded.
        let next = self.registers.prefetch[0];
        written.map_err(|_| self.amend_fault(|fault| fault.stacked_opcode = next))
    }

    /// The write comes as soon as the address is in the queue, ahead of the fetch that follows it.
    #[inline(never)]
    fn move_memory_to_absolute(&mut self, instruction: Instruction, value: u32) -> Step {
        let address = u32::from(self.extension()?) << 16 | u32::from(self.registers.prefetch[1]);
        self.write(address, instruction.size, value)
            .map_err(|_| self.move_fault(instruction, value))?;
        self.registers.flags.logical(instruction.size, value);
        self.prefetch()?;
        self.prefetch()
    }

    #[inline(always)]
    pub(super) fn move_address(&mut self, instruction: &Instruction, size: Size) -> Step {
        let value = size.sign_extend(self.read_operand(instruction.source, size)?);
        *self.register(instruction.destination.number()) = value;
        self.prefetch()
    }

    #[inline(always)]
    pub(super) fn move_quick(&mut self, instruction: &Instruction) -> Step {
        let value =
            self.registers.flags.logical(Size::Long, instruction.source.number() as i8 as u32);
        *self.register(instruction.destination.number()) = value;
        self.prefetch()
    }

    #[inline(always)]
    pub(super) fn move_multiple(&mut self, instruction: &Instruction, size: Size) -> Step {
        let list = self.extension()?;
        let moved = match (instruction.source, instruction.destination) {
            (_, Operand::PreDecrement(n)) => self.store_list_downward(list, n, size),
            (Operand::RegisterList, destination) => self.store_list(list, destination, size),
            (source, _) => self.load_list(list, source, size),
        };
        moved.map_err(|_| self.skew_stacked_pc(2))?;
        self.prefetch()
    }

    #[inline(always)]
    fn store_list_downward(&mut self, list: u16, base: u8, size: Size) -> Step {
        let mut address = *self.register(base);
        for position in set_bits(list) {
            address = address.wrapping_sub(size.bytes());
            let value = *self.register(15 - position);
            self.write_in(Order::LowFirst, address, size, value)?;
        }
        *self.register(base) = address;
        Ok(())
    }

    #[inline(always)]
    fn store_list(&mut self, list: u16, destination: Operand, size: Size) -> Step {
        let mut address = self.control_address(destination)?;
        for number in set_bits(list) {
            let value = *self.register(number);
            self.write(address, size, value)?;
            address = address.wrapping_add(size.bytes());
        }
        Ok(())
    }

    #[inline(always)]
    fn load_list(&mut self, list: u16, source: Operand, size: Size) -> Step {
        let space = if source.is_pc_relative() { Space::Program } else { Space::Data };
        let mut address = match source {
            Operand::PostIncrement(n) => *self.register(n),
            _ => self.control_address(source)?,
        };
        for number in set_bits(list) {
            *self.register(number) = size.sign_extend(self.read_from(space, address, size)?);
            address = address.wrapping_add(size.bytes());
        }
        // The 68000 reads one word too many.
        self.read_from(space, address, Size::Word)?;
        if let Operand::PostIncrement(n) = source {
            *self.register(n) = address;
        }
        Ok(())
    }

    pub(super) fn move_peripheral(&mut self, instruction: &Instruction) -> Step {
        let storing = instruction.destination.is_memory();
        let (memory, register) = match storing {
            true => (instruction.destination, instruction.source.number()),
            false => (instruction.source, instruction.destination.number()),
        };
        let mut address = self.control_address(memory)?;
        let (stored, mut loaded) = (*self.register(register), 0);
        for byte in (0..instruction.size.bytes()).rev() {
            match storing {
                true => self.write(address, Size::Byte, stored >> (8 * byte))?,
                false => loaded |= self.read(address, Size::Byte)? << (8 * byte),
            }
            address = address.wrapping_add(2);
        }
        if !storing {
            self.set_register(register, instruction.size, loaded);
        }
        self.prefetch()
    }

    #[inline(always)]
    fn effective_address(&mut self, operand: Operand) -> Step<u32> {
        let address = self.address_of(operand, Size::Long)?;
        if matches!(operand, Operand::Indexed(_) | Operand::PcIndexed) {
            self.idle(2);
        }
        Ok(address)
    }

    #[inline(always)]
    pub(super) fn load_address(&mut self, instruction: &Instruction) -> Step {
        *self.register(instruction.destination.number()) =
            self.effective_address(instruction.source)?;
        self.prefetch()
    }

    #[inline(always)]
    pub(super) fn push_address(&mut self, instruction: &Instruction) -> Step {
        let address = self.effective_address(instruction.source)?;
        if matches!(instruction.source, Operand::AbsoluteShort | Operand::AbsoluteLong) {
            self.push(address)?;
            return self.prefetch();
        }
        self.prefetch()?;
        self.push(address)
    }

    pub(super) fn exchange(&mut self, instruction: &Instruction) -> Step {
        self.registers
            .general
            .swap(instruction.source.number().into(), instruction.destination.number().into());
        self.prefetch()?;
        self.idle(2);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn swap(&mut self, instruction: &Instruction) -> Step {
        self.modify(
            Operand::Register(instruction.destination.number()),
            Size::Long,
            0,
            #[inline(always)]
            |cpu, value| cpu.registers.flags.logical(Size::Long, value.rotate_left(16)),
        )
    }

    #[inline(always)]
    pub(super) fn extend_sign(&mut self, instruction: &Instruction, size: Size) -> Step {
        let half = if size == Size::Long { Size::Word } else { Size::Byte };
        self.modify(
            Operand::Register(instruction.destination.number()),
            size,
            0,
            #[inline(always)]
            |cpu, value| cpu.registers.flags.logical(size, half.sign_extend(value) & size.mask()),
        )
    }

    pub(super) fn link(&mut self, instruction: &Instruction) -> Step {
        let displacement = self.extension()? as i16;
        let saved = *self.register(instruction.source.number());
        self.push(saved)?;
        let frame = *self.register(15);
        *self.register(instruction.source.number()) = frame;
        *self.register(15) = frame.wrapping_add_signed(displacement.into());
        self.prefetch()
    }

    pub(super) fn unlink(&mut self, instruction: &Instruction) -> Step {
        let frame = *self.register(instruction.destination.number());
        let saved = self.read(frame, Size::Long).map_err(|_| self.skew_stacked_pc(2))?;
        *self.register(15) = frame.wrapping_add(4);
        *self.register(instruction.destination.number()) = saved;
        self.prefetch()
    }
}

/// The positions of the ones in a register mask, lowest first.
#[inline(always)]
fn set_bits(mut mask: u16) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let position = mask.trailing_zeros() as u8;
        mask &= mask.checked_sub(1)?;
        Some(position)
    })
}
