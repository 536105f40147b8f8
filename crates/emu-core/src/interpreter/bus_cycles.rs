//! Reads, writes and the prefetch queue: everything that takes time.

use super::step::{Abort, Step};
use crate::bus::timeline::CLOCKS_PER_CYCLE;
use crate::cpu::Core;
use crate::isa::instruction::Size;
use crate::{AccessFault, Address, Backplane, BusCycle, Clocks, Direction, Exception};
use crate::{LoggedCycle, Width};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    Data,
    Program,
}

/// Which word of a long is written first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    HighFirst,
    LowFirst,
}

#[inline(always)]
fn is_aligned(address: u32, size: Size) -> bool {
    size == Size::Byte || address & 1 == 0
}

#[inline(always)]
fn cycles(size: Size) -> u64 {
    if size == Size::Long { 2 } else { 1 }
}

impl Core {
    #[inline(always)]
    pub(super) fn idle(&mut self, clocks: u32) {
        self.backplane.timeline.pass_idle(clocks);
    }

    #[inline(always)]
    fn charge_window(&mut self, size: Size) {
        let wait_states = self.backplane.ram.shortcut().wait_states;
        self.backplane.timeline.pass_ram_cycles(cycles(size), wait_states);
    }

    /// The value at `address`, if it lies in the RAM window.
    #[inline(always)]
    fn in_ram(&self, address: u32, size: Size) -> Option<u32> {
        let ram = is_aligned(address, size).then_some(&self.backplane.ram)?;
        Some(match size {
            Size::Byte => u8::from_be_bytes(ram.load(address)?).into(),
            Size::Word => u16::from_be_bytes(ram.load(address)?).into(),
            Size::Long => u32::from_be_bytes(ram.load(address)?),
        })
    }

    #[inline(always)]
    pub(super) fn read_from(&mut self, space: Space, address: u32, size: Size) -> Step<u32> {
        if let Some(value) = self.in_ram(address, size) {
            self.charge_window(size);
            return Ok(value);
        }
        std::hint::cold_path();
        match size {
            Size::Byte => self.read_beyond_ram::<1>(space, address),
            Size::Word => self.read_beyond_ram::<2>(space, address),
            Size::Long => self.read_beyond_ram::<4>(space, address),
        }
    }

    #[inline(always)]
    pub(super) fn read(&mut self, address: u32, size: Size) -> Step<u32> {
        self.read_from(Space::Data, address, size)
    }

    #[inline(always)]
    pub(super) fn write_in(&mut self, order: Order, address: u32, size: Size, value: u32) -> Step {
        let ram = &mut self.backplane.ram;
        let is_stored = is_aligned(address, size)
            && match size {
                Size::Byte => ram.store(address, [value as u8]),
                Size::Word => ram.store(address, (value as u16).to_be_bytes()),
                Size::Long => ram.store(address, value.to_be_bytes()),
            };
        if !is_stored {
            return self.write_outside_window(order, address, size, value);
        }
        self.charge_window(size);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn write(&mut self, address: u32, size: Size, value: u32) -> Step {
        self.write_in(Order::HighFirst, address, size, value)
    }

    /// The value at `address`, if it lies in the ROM window.
    #[inline(always)]
    fn in_rom<const BYTES: usize>(&self, address: u32) -> Option<u32> {
        let bytes: &[u8; BYTES] = self.backplane.rom.bytes_from(address)?.first_chunk()?;
        let value = bytes.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
        (BYTES == 1 || address & 1 == 0).then_some(value)
    }

    #[inline(never)]
    fn read_beyond_ram<const BYTES: usize>(&mut self, space: Space, address: u32) -> Step<u32> {
        self.read_rom_or_bus::<BYTES>(space, address)
    }

    #[inline(always)]
    fn read_rom_or_bus<const BYTES: usize>(&mut self, space: Space, address: u32) -> Step<u32> {
        let size = [Size::Byte, Size::Word, Size::Long][BYTES / 2];
        let Some(value) = self.in_rom::<BYTES>(address).filter(|_| self.backplane.log.is_none())
        else {
            return self.read_outside_window(space, address, size);
        };
        let Backplane { rom, timeline, .. } = &mut self.backplane;
        timeline.pass_rom_cycles(cycles(size), rom.window.wait_states);
        if space == Space::Data {
            rom.last_reader = timeline.instructions;
        }
        Ok(value)
    }

    #[cold]
    #[inline(never)]
    fn read_outside_window(&mut self, space: Space, address: u32, size: Size) -> Step<u32> {
        if size == Size::Long {
            let high = self.read_from(space, address, Size::Word)?;
            return Ok(high << 16 | self.read_from(space, address.wrapping_add(2), Size::Word)?);
        }
        let cycle = self.begin_cycle(space, address, size, Direction::Read)?;
        let start = self.backplane.timeline.now();
        let data = self.bus.read(cycle, &mut self.backplane);
        self.end_cycle(start, cycle, Direction::Read, data.ok());
        match data {
            Ok(data) => Ok(u32::from(data) & size.mask()),
            Err(_) => self.raise(Exception::BusError(self.fault(cycle, Direction::Read))),
        }
    }

    #[cold]
    #[inline(never)]
    fn write_outside_window(&mut self, order: Order, address: u32, size: Size, value: u32) -> Step {
        if size == Size::Long {
            let mut words = [(address, value >> 16), (address.wrapping_add(2), value)];
            if order == Order::LowFirst {
                words.reverse();
            }
            return words.into_iter().try_for_each(|(at, word)| self.write(at, Size::Word, word));
        }
        let cycle = self.begin_cycle(Space::Data, address, size, Direction::Write)?;
        let (start, data) = (self.backplane.timeline.now(), (value & size.mask()) as u16);
        let outcome = self.bus.write(cycle, data, &mut self.backplane);
        self.end_cycle(start, cycle, Direction::Write, outcome.ok().and(Some(data)));
        outcome.or_else(|_| self.raise(Exception::BusError(self.fault(cycle, Direction::Write))))
    }

    fn begin_cycle(
        &mut self,
        space: Space,
        address: u32,
        size: Size,
        direction: Direction,
    ) -> Step<BusCycle> {
        let cycle = BusCycle {
            address: Address(address),
            width: if size == Size::Byte { Width::Byte } else { Width::Word },
            supervisor: self.registers.supervisor,
            program: space == Space::Program,
        };
        if is_aligned(address, size) {
            return Ok(cycle);
        }
        self.bus.misaligned(cycle, direction, &self.backplane);
        self.end_cycle(self.backplane.timeline.now(), cycle, direction, None);
        self.raise(Exception::AddressError(self.fault(cycle, direction)))
    }

    #[inline(always)]
    fn end_cycle(
        &mut self,
        start: Clocks,
        cycle: BusCycle,
        direction: Direction,
        data: Option<u16>,
    ) {
        self.backplane.timeline.now += CLOCKS_PER_CYCLE;
        self.backplane.timeline.idle_clocks = 0;
        if let Some(log) = &mut self.backplane.log {
            let clocks = self.backplane.timeline.now() - start;
            log.push(LoggedCycle { start, clocks, cycle, direction, data });
        }
    }

    fn fault(&self, cycle: BusCycle, direction: Direction) -> AccessFault {
        let stacked_pc = self.registers.pc.wrapping_add(2);
        AccessFault { cycle, direction, stacked_pc, stacked_opcode: self.opcode }
    }

    /// Amends what the fault just raised will stack.
    #[cold]
    pub(super) fn amend_fault(&mut self, amend: impl FnOnce(&mut AccessFault)) -> Abort {
        if let Exception::BusError(fault) | Exception::AddressError(fault) = &mut self.raised {
            amend(fault);
        }
        Abort
    }

    /// The microcode updates its PC at its own pace, so a fault may stack one that is `bytes`
    /// off the address of the last word fetched.
    #[cold]
    pub(super) fn skew_stacked_pc(&mut self, bytes: i32) -> Abort {
        self.amend_fault(|fault| fault.stacked_pc = fault.stacked_pc.wrapping_add_signed(bytes))
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self, address: u32) -> Step<u16> {
        Ok(self.read_from(Space::Program, address, Size::Word)? as u16)
    }

    /// Moves the queue on by a word, and returns the word that reaches its head.
    #[inline(always)]
    pub(super) fn extension(&mut self) -> Step<u16> {
        // The PC is even, or else the queue holds ILLEGAL.
        let (next, word) = (self.registers.pc.wrapping_add(4), self.registers.prefetch[1]);
        if let Some(fetched) = self.backplane.ram.load(next) {
            self.charge_window(Size::Word);
            self.advance_queue(u16::from_be_bytes(fetched));
            return Ok(word);
        }
        std::hint::cold_path();
        self.prefetch_beyond_ram().map(|()| word)
    }

    #[inline(never)]
    fn prefetch_beyond_ram(&mut self) -> Step {
        let fetched =
            self.read_rom_or_bus::<2>(Space::Program, self.registers.pc.wrapping_add(4))?;
        self.advance_queue(fetched as u16);
        Ok(())
    }

    #[inline(always)]
    fn advance_queue(&mut self, fetched: u16) {
        self.registers.pc = self.registers.pc.wrapping_add(2);
        self.registers.prefetch = [self.registers.prefetch[1], fetched];
    }

    /// Brings the next opcode to the head of the queue.
    #[inline(always)]
    pub(super) fn prefetch(&mut self) -> Step {
        self.extension().map(drop)
    }

    /// Fills the queue from `target`, doing `between` after the first word.
    #[inline(always)]
    pub(super) fn refill_around(
        &mut self,
        target: u32,
        between: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        let opcode = self.fetch(target)?;
        between(self)?;
        self.registers.prefetch = [opcode, self.fetch(target.wrapping_add(2))?];
        self.registers.pc = target;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn refill(&mut self, target: u32) -> Step {
        self.refill_around(target, |_| Ok(()))
    }

    /// Unmapped or odd code reads as ILLEGAL, so that the mistake shows at the next instruction.
    pub(crate) fn refill_for_free(&mut self, target: u32) {
        const ILLEGAL: u16 = 0x4AFC;
        let word = |address| self.peek_word(address).unwrap_or(ILLEGAL);
        self.registers.prefetch = [word(target), word(target.wrapping_add(2))];
        self.registers.pc = target;
        self.stopped = false;
    }

    #[inline]
    pub(crate) fn peek_word(&self, address: u32) -> Option<u16> {
        if let Some(word) = self.in_ram(address, Size::Word).or_else(|| self.in_rom::<2>(address)) {
            Some(word as u16)
        } else if address & 1 == 0 {
            self.bus.peek(Address(address), &self.backplane)
        } else {
            None
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: u32) -> Step {
        let sp = self.register(15);
        *sp = sp.wrapping_sub(4);
        let sp = *sp;
        self.write(sp, Size::Long, value)
    }
}
