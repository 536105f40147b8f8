//! Makes one instruction work on aligned copies of its operands, which it keeps on the stack.
//!
//! No register is known to be free, so the code changes none but those that the instruction does.
//! It has no branch, so its time does not depend on the address.

use super::instruction::{Instruction, Memory, Operand, Step};

const STACK: &str = "%sp";
/// More than the code ever adds to a displacement.
const MARGIN: i64 = 32;

/// `may_be_odd` tells for each operand whether it must be accessed by bytes.
pub(super) fn by_bytes(
    mut instruction: Instruction,
    bytes: i64,
    may_be_odd: &[bool],
    flags_are_read: bool,
) -> Vec<String> {
    let mut code = Code { lines: Vec::new(), depth: 0, bytes };
    let final_depth = code.take_over_pushes_and_pops(&mut instruction.operands);
    let keeps_earlier_flags = flags_are_read && instruction.keeps_flags();
    if keeps_earlier_flags {
        code.save_flags();
    }
    let borrowed = code.shorten_displacements(&mut instruction.operands);
    let depth = code.depth;

    match (constant_stored(&instruction), instruction.operands.last()) {
        (Some(value), Some(&Operand::Memory(place))) if !flags_are_read => {
            code.each_word(place, |code, offset, high, low| {
                let [first, second] = ((value >> (8 * (bytes - 2 - offset))) as u16).to_be_bytes();
                code.emit(format!("move.b #{first},{}", code.now(high)));
                code.emit(format!("move.b #{second},{}", code.now(low)));
            });
        }
        _ => code.on_copies(&instruction, may_be_odd, flags_are_read),
    }

    code.move_stack_to(depth);
    for register in borrowed.iter().rev() {
        code.emit(format!("move.l (%sp)+,{register}"));
        code.depth -= 4;
    }
    if keeps_earlier_flags {
        code.restore_flags();
    }
    code.move_stack_to(final_depth);
    code.lines
}

fn constant_stored(instruction: &Instruction) -> Option<i64> {
    match (instruction.name, instruction.operands.first()?) {
        ("clr", _) => Some(0),
        ("move", Operand::Other(source)) => source.strip_prefix('#')?.parse().ok(),
        _ => None,
    }
}

/// Offsets from the stack pointer count from its value before the code, until they are printed.
struct Code {
    lines: Vec<String>,
    /// How far the stack pointer has moved down.
    depth: i64,
    /// The width of an operand.
    bytes: i64,
}

impl Code {
    fn emit(&mut self, line: String) {
        self.lines.push(line);
    }

    fn now<'a>(&self, place: Memory<'a>) -> Memory<'a> {
        let moved = if place.base == Some(STACK) { self.depth } else { 0 };
        Memory { offset: place.offset + moved, ..place }
    }

    /// Changes no flag.
    fn add(&mut self, amount: i64, register: &str) {
        match amount {
            0 => {}
            1..=8 => self.emit(format!("addq.l #{amount},{register}")),
            -8..=-1 => self.emit(format!("subq.l #{},{register}", -amount)),
            _ => self.emit(format!("lea {amount}({register}),{register}")),
        }
    }

    fn move_stack_to(&mut self, depth: i64) {
        self.add(self.depth - depth, STACK);
        self.depth = depth;
    }

    fn save_flags(&mut self) {
        self.emit("move.w %sr,-(%sp)".into());
        self.depth += 2;
    }

    fn restore_flags(&mut self) {
        self.emit("move.w (%sp)+,%ccr".into());
        self.depth -= 2;
    }

    /// Gives such operands fixed places. Returns the depth at which the instruction leaves the stack.
    fn take_over_pushes_and_pops(&mut self, operands: &mut [Operand]) -> i64 {
        let mut final_depth = 0;
        for operand in operands {
            let Operand::Memory(Memory { base: Some(STACK), step: Some(step), .. }) = *operand
            else {
                continue;
            };
            final_depth = if step == Step::PreDecrement { self.bytes } else { -self.bytes };
            self.move_stack_to(final_depth.max(0));
            *operand = Operand::Memory(Memory::at(-self.depth, STACK));
        }
        final_depth
    }

    /// Where a displacement has no room to grow, puts the address in a register. Returns those saved.
    fn shorten_displacements(&mut self, operands: &mut [Operand]) -> Vec<&'static str> {
        let in_use: String = operands.iter().map(Operand::to_string).collect();
        let in_use = in_use.replace("%fp", "%a6");
        let free = ["%a0", "%a1", "%a2", "%a3", "%a4", "%a6"];
        let free = free.into_iter().filter(|register| !in_use.contains(register));
        let far = operands.iter_mut().filter_map(|operand| {
            let Operand::Memory(place) = operand else { return None };
            let limit = if place.index.is_some() { i8::MAX.into() } else { i64::from(i16::MAX) };
            (place.base.is_some() && place.offset + MARGIN > limit).then_some(place)
        });
        let borrow = |(place, register): (&mut Memory, &'static str)| {
            self.emit(format!("move.l {register},-(%sp)"));
            self.depth += 4;
            self.emit(format!("lea {place},{register}"));
            *place = Memory::at(self.now(*place).offset - place.offset, register);
            register
        };
        far.zip(free).map(borrow).collect()
    }

    /// Gives the offset and the two bytes of each word of an operand, the last word first.
    fn each_word(&mut self, place: Memory, mut access: impl FnMut(&mut Self, i64, Memory, Memory)) {
        let base = place.base.unwrap_or_default();
        if place.step == Some(Step::PreDecrement) {
            self.add(-self.bytes, base);
        }
        let byte = |offset| Memory { offset: place.offset + offset, step: None, ..place };
        for offset in (0..self.bytes / 2).rev().map(|word| 2 * word) {
            access(self, offset, byte(offset), byte(offset + 1));
        }
        if place.step == Some(Step::PostIncrement) {
            self.add(self.bytes, base);
        }
    }

    /// A pushed byte takes the upper half of a word.
    fn push_copy(&mut self, place: Memory) {
        self.each_word(place, |code, _, high, low| {
            code.emit(format!("move.b {},-(%sp)", code.now(high)));
            code.depth += 2;
            code.emit(format!("move.b {},1(%sp)", code.now(low)));
        });
    }

    fn on_copies(&mut self, instruction: &Instruction, may_be_odd: &[bool], flags_are_read: bool) {
        let Instruction { name, size, .. } = *instruction;
        let mut operands = instruction.operands.clone();
        let (last, mut result) = (operands.len() - 1, None);
        for (index, operand) in operands.iter_mut().enumerate().rev() {
            let Operand::Memory(mut place) = *operand else { continue };
            if !may_be_odd[index] && name != "cmpm" {
                continue;
            }
            let is_written = index == last && !["cmp", "cmpm", "tst"].contains(&name);
            if is_written && ["move", "clr"].contains(&name) {
                self.move_stack_to(self.depth + self.bytes);
            } else {
                self.push_copy(place);
                // The register has made its step.
                let back = if place.step == Some(Step::PostIncrement) { self.bytes } else { 0 };
                place = Memory { offset: place.offset - back, step: None, ..place };
            }
            let copy = Memory::at(-self.depth, STACK);
            result = result.or(is_written.then_some((copy, place)));
            *operand = Operand::Memory(copy);
        }

        if name == "cmpm" {
            self.emit(format!("cmpm.{size} (%sp)+,(%sp)+"));
            self.depth -= 2 * self.bytes;
        } else {
            let texts = operands.iter().map(|operand| match *operand {
                Operand::Memory(place) => self.now(place).to_string(),
                Operand::Other(text) => text.to_owned(),
            });
            self.emit(format!("{name}.{size} {}", texts.collect::<Vec<_>>().join(",")));
        }
        if let Some((copy, place)) = result {
            self.write_back(copy, place, flags_are_read);
        }
    }

    fn write_back(&mut self, copy: Memory, place: Memory, flags_are_read: bool) {
        if flags_are_read {
            self.save_flags();
        }
        self.each_word(place, |code, offset, high, low| {
            for (offset, byte) in [(offset, high), (offset + 1, low)] {
                let source = code.now(Memory::at(copy.offset + offset, STACK));
                code.emit(format!("move.b {source},{}", code.now(byte)));
            }
        });
        if flags_are_read {
            self.restore_flags();
        }
    }
}
