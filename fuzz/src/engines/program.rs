//! An endless loop of valid code, with inner loops, branches, calls and code that rewrites itself.

use super::instruction::{CODE, CODE_END, ROM, STACK, plain, pointer};
use crate::fixtures::halves;
use crate::input::Input;

/// Where the program counts the passes between two rewrites.
const PASSES: u16 = 0x0900;
const DEEPEST: u8 = 3;
const RTS: u16 = 0x4E75;
const BRA: u16 = 0x6000;
const BSR: u16 = 0x6100;
const BNE: u16 = 0x6600;
const NOP: u16 = 0x4E71;

/// Makes an instruction or two for the machine that the program runs on.
pub(super) type Special<'a> = &'a dyn Fn(&mut Input) -> Vec<u16>;

/// The program to load at [`CODE`]. It takes the rest of the input.
pub(super) fn generate(mut input: Input, special: Special) -> Vec<u16> {
    let mut writer = Writer { input: &mut input, special, words: Vec::new(), routines: Vec::new() };
    writer.load_pointer(7, STACK);
    for register in 0..7 {
        let address = pointer(writer.input);
        // A pointer that is not loaded on each pass walks through memory.
        if !writer.input.one_in(8) {
            writer.load_pointer(register, address);
        }
    }
    while writer.has_room() {
        writer.item(0);
    }
    writer.branch_to(BRA, CODE as u16);
    writer.words
}

struct Writer<'a, 'b> {
    input: &'a mut Input<'b>,
    special: Special<'a>,
    words: Vec<u16>,
    /// The addresses of the subroutines so far.
    routines: Vec<u16>,
}

impl Writer<'_, '_> {
    fn has_room(&self) -> bool {
        !self.input.is_empty() && u32::from(self.here()) < (CODE + CODE_END) / 2
    }

    fn here(&self) -> u16 {
        CODE as u16 + 2 * self.words.len() as u16
    }

    fn emit(&mut self, words: &[u16]) {
        self.words.extend(words);
    }

    fn load_pointer(&mut self, register: u16, address: u32) {
        let [high, low] = halves(address);
        self.emit(&[0x41F9 | register << 9, high, low]);
    }

    fn condition(&mut self) -> u16 {
        self.input.within(2..=15u16) << 8
    }

    fn body(&mut self, depth: u8) {
        for _ in 0..self.input.within(1..=5) {
            if self.has_room() {
                self.item(depth + 1);
            }
        }
    }

    /// A branch over whatever `skipped` writes.
    fn branch_over(&mut self, opcode: u16, skipped: impl FnOnce(&mut Self)) {
        self.emit(&[opcode, 0]);
        let (displacement, from) = (self.words.len() - 1, self.here() - 2);
        skipped(self);
        self.words[displacement] = self.here() - from;
    }

    fn branch_to(&mut self, opcode: u16, target: u16) {
        let distance = target.wrapping_sub(self.here() + 2);
        if opcode & 0xF000 == BRA && distance >= 0xFF80 {
            self.emit(&[opcode | distance & 0xFF]);
        } else {
            self.emit(&[opcode, distance]);
        }
    }

    fn item(&mut self, depth: u8) {
        let kind = self.input.index(if depth < DEEPEST { 64 } else { 52 });
        let register = self.input.within(0..=7u16);
        match kind {
            0..42 => self.words.extend(plain(self.input)),
            42..45 => {
                let [high, low] = halves(self.input.number());
                self.emit(&[0x203C | register << 9, high, low]);
            }
            45 => {
                let address = pointer(self.input);
                self.load_pointer(register % 7, address);
            }
            // LEA d(Am),An
            46 => {
                let (from, step) = (self.input.within(0..=7u16), self.input.any::<i8>() & !1);
                self.emit(&[0x41E8 | (register % 7) << 9 | from, i16::from(step) as u16]);
            }
            47 | 48 => self.call(register % 7),
            49 | 50 => self.words.extend((self.special)(self.input)),
            51 if self.input.one_in(4) => self.rewrite(register),
            51 => self.jump_table(register),
            52..56 => {
                let branch = BRA | self.condition();
                self.branch_over(branch, |writer| writer.body(depth));
            }
            56..60 => self.counted_loop(register, depth),
            60 | 61 => self.branch_over(BRA, |writer| {
                let start = writer.here();
                writer.body(depth);
                writer.emit(&[RTS]);
                writer.routines.push(start);
            }),
            // LINK and UNLK
            62 => {
                self.emit(&[0x4E56, (4 * register).wrapping_neg()]);
                self.body(depth);
                self.emit(&[0x4E5E]);
            }
            // MOVEM.L to the stack, and back
            _ => {
                let list = self.input.any::<u16>() & 0x7FFF;
                self.emit(&[0x48E7, list.reverse_bits()]);
                self.body(depth);
                self.emit(&[0x4CDF, list]);
            }
        }
    }

    /// The body may spoil the counter, so a deadline is all that ends some loops.
    fn counted_loop(&mut self, counter: u16, depth: u8) {
        let passes = self.input.within(1..=20u16);
        self.emit(&[0x7000 | counter << 9 | passes]);
        let start = self.here();
        self.body(depth);
        match self.input.index(3) {
            0 => self.branch_to(0x51C8 | counter, start),
            1 => {
                let opcode = 0x50C8 | self.condition() | counter;
                self.branch_to(opcode, start);
            }
            // SUBQ.B #1 and BGT
            _ => {
                self.emit(&[0x5300 | counter]);
                self.branch_to(0x6E00, start);
            }
        }
    }

    fn call(&mut self, register: u16) {
        if self.routines.is_empty() {
            return;
        }
        let routine = self.input.pick(&self.routines);
        match self.input.index(6) {
            0 | 1 => self.branch_to(BSR, routine),
            // Its copy in RAM, or in the ROM
            2 => self.emit(&[0x4EB8, routine]),
            3 => self.emit(&[0x4EB9, halves(ROM)[0], routine]),
            // JSR (An), with the register saved around it
            4 => {
                self.emit(&[0x2F08 | register, 0x41F8 | register << 9, routine]);
                self.emit(&[0x4E90 | register, 0x205F | register << 9]);
            }
            // Two PEAs and an RTS, so that returns do not match calls
            _ => self.emit(&[0x4878, self.here() + 10, 0x4878, routine, RTS]),
        }
    }

    /// ANDI.W #6,Dn and JMP 2(PC,Dn.W), into a row of ADDQs.
    fn jump_table(&mut self, index: u16) {
        self.emit(&[0x0240 | index, 6, 0x4EFB, index << 12 | 2]);
        self.emit(&[0x5280 | index, 0x5480, 0x5681, 0x5882]);
    }

    /// Changes a MOVEQ that may be in the prefetch queue already. It does so only every so many
    /// passes, or the code would never stay long enough to be compiled.
    fn rewrite(&mut self, register: u16) {
        let (step, gap) = (self.input.pick(&[1u16, 2, 4, 0]), self.input.within(0..=3u16));
        // ADDQ.B to the count of passes
        self.emit(&[0x5038 | step << 9, PASSES]);
        self.branch_over(BNE, |writer| {
            // ADDQ.B #1 to the constant
            writer.emit(&[0x5238, writer.here() + 4 + 2 * gap + 1]);
        });
        self.words.extend((0..gap).map(|_| NOP));
        self.emit(&[0x7000 | register << 9]);
    }
}
