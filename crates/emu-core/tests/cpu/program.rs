//! A test program as a tree, so that it stays well formed when shrinking takes parts of it away.

use std::fmt;

use emu_core::{Address, RomWindow, disassemble};

use crate::machine::{CODE, DATA, Machine, RAM_SIZE, ROM, RTS, STACK, bytes, machine, put};

/// Holds values for D0 to A6, which each pass of the loop loads.
const RELOADED: u16 = 0x800;
const FIRST_SUBROUTINE: u32 = CODE + 0x2000;
const SUBROUTINE_SPACING: u32 = 0x400;

/// Code that goes on to whatever follows it. A condition is the number in an opcode.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    Instructions(Vec<u16>),
    /// A call of the subroutine with this number.
    Call(u32),
    /// The same, by way of the stack and a register.
    IndirectCall(u32),
    Block(Wrapper, Vec<Item>),
}

/// What surrounds the body of a block.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wrapper {
    Nothing,
    SkipIf(u16),
    LoopUntil(u16),
    StackFrame,
}

/// An endless loop, two subroutines, and their data.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) main: Vec<Item>,
    pub(crate) subroutines: [Vec<Item>; 2],
    /// Each data register's first value, and whether each pass loads another.
    pub(crate) data_registers: [(u32, Option<u32>); 8],
    /// What each pass loads into A0 to A6.
    pub(crate) pointers: [u32; 7],
    pub(crate) data: Vec<u32>,
    /// Where the loop and the first subroutine run: at 0, or in a copy of RAM at [`ROM`].
    pub(crate) origin: u32,
}

fn subroutine_address(number: u32, origin: u32) -> u32 {
    FIRST_SUBROUTINE + SUBROUTINE_SPACING * number + if number == 0 { origin } else { 0 }
}

/// An opcode for an absolute short address, and its operand in the form that fits.
fn absolute(opcode: u16, address: u32) -> Vec<u16> {
    match u16::try_from(address) {
        Ok(short) => vec![opcode, short],
        Err(_) => vec![opcode | 1, (address >> 16) as u16, address as u16],
    }
}

fn assemble(items: &[Item], origin: u32) -> Vec<u16> {
    let words = |item: &Item| match item {
        Item::Instructions(words) => words.clone(),
        Item::Call(number) => absolute(0x4EB8, subroutine_address(*number, origin)),
        Item::IndirectCall(number) => {
            let address = subroutine_address(*number, origin);
            vec![0x2F3C, (address >> 16) as u16, address as u16, 0x2A5F, 0x4E95, 0x2A4C]
        }
        Item::Block(wrapper, body) => wrapper.around(assemble(body, origin)),
    };
    items.iter().flat_map(words).collect()
}

impl Wrapper {
    fn around(self, body: Vec<u16>) -> Vec<u16> {
        let skip = 2 * body.len() as u16 + 2;
        match self {
            Self::Nothing => body,
            Self::SkipIf(condition) => [vec![0x6000 | condition << 8, skip], body].concat(),
            Self::LoopUntil(condition) => {
                [vec![0x7E03], body, vec![0x50CF | condition << 8, skip.wrapping_neg()]].concat()
            }
            Self::StackFrame => [vec![0x4E56, 0xFFF0], body, vec![0x4E5E]].concat(),
        }
    }
}

impl Program {
    /// The address and the code of the loop, and then of each subroutine.
    fn routines(&self) -> impl Iterator<Item = (u32, Vec<u16>)> {
        let reloaded = (0..8).filter(|&number| self.data_registers[number].1.is_some());
        let list = reloaded.fold(0x7F00, |list, number| list | 1 << number);
        let start = vec![0x4CF8, list, RELOADED, 0x4FF9, (STACK >> 16) as u16, STACK as u16];
        let main = [start, assemble(&self.main, self.origin), absolute(0x4EF8, self.origin + CODE)]
            .concat();
        let subroutines = (0..).zip(&self.subroutines).map(|(number, body)| {
            (subroutine_address(number, 0), [assemble(body, self.origin), vec![RTS]].concat())
        });
        [(CODE, main)].into_iter().chain(subroutines)
    }

    /// An interpreting machine about to run it.
    pub(crate) fn load(&self) -> Machine {
        let mut cpu = machine(&[]);
        self.routines().for_each(|(address, code)| put(&mut cpu, address, &code));
        for (number, &(first, _)) in self.data_registers.iter().enumerate() {
            cpu.registers.set_d(number, first);
        }
        let reloaded = self.data_registers.iter().filter_map(|&(_, value)| value);
        let reloaded = reloaded.chain(self.pointers).collect();
        for (address, longs) in [(RELOADED.into(), &reloaded), (DATA - 0x400, &self.data)] {
            let bytes: Vec<u8> = longs.iter().flat_map(|long| long.to_be_bytes()).collect();
            cpu.backplane.ram.write(Address(address), &bytes).unwrap();
        }
        if self.origin == ROM {
            let window = RomWindow { base: Address(ROM), length: RAM_SIZE, wait_states: 5 };
            cpu.backplane.map_rom(&cpu.backplane.ram.bytes().into(), window);
        }
        cpu.jump(Address(self.origin + CODE));
        cpu
    }
}

/// The disassembly, which is what a failing test prints.
impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (start, code) in self.routines() {
            let (code, mut offset) = (bytes(&code), 0);
            while offset < code.len() {
                let address = Address(start + offset as u32);
                let listing = disassemble(address, &code[offset..]);
                write!(f, "\n{address}  {listing}")?;
                offset += listing.length() as usize;
            }
        }
        let registers = format!("{:X?}, a0-a6 = {:X?}", self.data_registers, self.pointers);
        write!(f, "\nd0-d7 = {registers}")
    }
}

/// After an exception: skips the instruction, and points the address registers back into RAM.
pub(crate) fn recover(cpu: &mut Machine) {
    let at = cpu.instruction_address();
    let code = cpu.backplane.ram.read(Address(at.0 % ROM), 10);
    let next = code.map(|code| at + disassemble(at, code).length()).ok();
    let is_code = |next: &Address| (CODE..CODE + 0x3000).contains(&(next.0 & !ROM));
    cpu.jump(next.filter(is_code).unwrap_or(Address(CODE)));
    (0..7).for_each(|n| cpu.registers.set_a(n, DATA | cpu.registers.a(n) & 0xFE));
    cpu.registers.set_sr(0x2000 | cpu.registers.sr() & 0x1F);
    if cpu.registers.a(7).abs_diff(STACK) & !0xFE != 0 {
        cpu.registers.set_a(7, STACK);
    }
}
