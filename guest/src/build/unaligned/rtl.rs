//! What GCC's RTL says about the alignment of an instruction's accesses.
//!
//! An access reads `(mem:SI (reg:SI 8 %a0) [1 *p+0 S4 A8])`, where `A8` is its alignment in bits.

use super::instruction::Operand;

/// The registers that form the address of each word or long access.
#[derive(Debug, Default)]
pub(super) struct Accesses<'a> {
    aligned: Vec<Vec<&'a str>>,
    doubtful: Vec<Vec<&'a str>>,
}

impl<'a> Accesses<'a> {
    pub(super) fn of(rtl: &'a str) -> Self {
        let mut accesses = Self::default();
        for access in rtl.split("(mem").skip(1) {
            let mode = access.split([':', ' ']).nth(1).unwrap_or_default();
            let Some((end, bits)) = alignment(access).filter(|_| !["QI", "BLK"].contains(&mode))
            else {
                continue;
            };
            let list = if bits < 16 { &mut accesses.doubtful } else { &mut accesses.aligned };
            list.push(registers(&access[..end]));
        }
        accesses
    }

    pub(super) fn may_be_odd(&self, operand: &Operand) -> bool {
        let Operand::Memory(memory) = operand else { return false };
        // The stack is even, and GCC writes %fp only where A6 is the frame pointer.
        if matches!(memory.base, Some("%sp" | "%fp")) && memory.index.is_none() {
            return memory.offset % 2 != 0;
        }
        // A pattern of several instructions may move an address into another register.
        let registers = memory.registers();
        self.doubtful.contains(&registers)
            || !self.doubtful.is_empty() && !self.aligned.contains(&registers)
    }
}

/// Where the first ` A16]` is, and its number.
fn alignment(access: &str) -> Option<(usize, u32)> {
    access.match_indices(" A").find_map(|(at, _)| {
        let (digits, _) = access[at + 2..].split_once(']')?;
        Some((at, digits.parse().ok()?))
    })
}

fn registers(address: &str) -> Vec<&str> {
    let names = address.match_indices('%').filter_map(|(at, _)| address.get(at..at + 3));
    // `%sfp` is the name of a spill slot.
    let mut names: Vec<_> = names.filter(|&name| name != "%sf").collect();
    names.sort_unstable();
    names
}
