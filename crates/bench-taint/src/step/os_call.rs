//! The rules of the HLE's system calls. A ROM's are instructions like any others.
//!
//! A call that reads a secret counts as a use, and all that it writes is secret. The exceptions
//! are the calls that copy data without looking at it.

use std::collections::HashMap;
use std::sync::LazyLock;

use emu_core::Registers;
use emu_core::isa::instruction::Size;
use mc68ez328::FLASH_BASE;
use palmos_hle::{Access, Trap};

use super::operands::Step;
use crate::report::{Cause, Operands};
use crate::shadow::{A0, Marks, SP, general};
use crate::value::Value;

#[derive(Clone, Copy)]
enum Rule {
    /// The offsets on the stack of the source and of the length. The destination comes first.
    Copy {
        from: u32,
        length: u32,
    },
    /// The offset on the stack of the byte, which is the last argument.
    Fill {
        byte: u32,
    },
    SaveRegisters,
    RestoreRegisters,
    /// D2 chooses the routine.
    Selector,
}

static RULES: LazyLock<HashMap<Trap, Rule>> = LazyLock::new(|| {
    let rules = [
        ("MemMove", Rule::Copy { from: 4, length: 8 }),
        ("DmWrite", Rule::Copy { from: 8, length: 12 }),
        ("MemSet", Rule::Fill { byte: 8 }),
        ("DmSet", Rule::Fill { byte: 12 }),
        ("ErrSetJump", Rule::SaveRegisters),
        ("ErrLongJump", Rule::RestoreRegisters),
        ("ErrThrow", Rule::RestoreRegisters),
        ("FlpDispatch", Rule::Selector),
        ("FlpEmDispatch", Rule::Selector),
    ];
    rules.map(|(name, rule)| (Trap::from_name(name).expect("it is a system call"), rule)).into()
});

/// The longs of a jump buffer: D3 to D7, the return address, and A2 to A7.
const JUMP_BUFFER: [Option<usize>; 12] = [
    Some(3),
    Some(4),
    Some(5),
    Some(6),
    Some(7),
    None,
    Some(10),
    Some(11),
    Some(12),
    Some(13),
    Some(14),
    Some(15),
];

fn reads(accesses: &[Access]) -> impl Iterator<Item = (u32, u32)> {
    accesses.iter().filter_map(|access| match *access {
        Access::Read { address, length } => Some((address.0, length)),
        _ => None,
    })
}

fn writes(accesses: &[Access]) -> impl Iterator<Item = (u32, u32)> {
    accesses.iter().filter_map(|access| match *access {
        Access::Write { address, length } => Some((address.0, length)),
        _ => None,
    })
}

impl Step<'_> {
    /// The step's registers are those at the `TRAP`, and its memory is as the call has left it.
    pub(crate) fn os_call(&mut self, trap: Trap, accesses: &[Access], after: &Registers) {
        // A call that the guest has patched only enters the guest's own routine.
        let is_performed = after.sp() >= self.cpu.sp() && !self.register(SP).is_secret();
        let rule = RULES.get(&trap).copied().filter(|_| is_performed);
        let is_plain_copy = match rule {
            Some(Rule::Copy { from, length }) => self.copy(accesses, from, length),
            Some(Rule::Fill { byte }) => self.fill(accesses, byte),
            Some(Rule::SaveRegisters) => self.save_registers(accesses),
            Some(Rule::RestoreRegisters) if self.restore_registers(accesses) => return,
            _ => false,
        };
        let has_secret_selector =
            matches!(rule, Some(Rule::Selector)) && self.register(2).cut(Size::Word).is_secret();
        let is_secret = !is_plain_copy && self.follow(trap, accesses, has_secret_selector);

        // No caller may count on D0 and A0 being kept, so they are taken to be results.
        for number in 0..SP {
            if number % A0 == 0 || general(after, number) != general(self.cpu, number) {
                let secret = if is_secret { u32::MAX } else { 0 };
                self.set_register(number, Value::new(general(after, number), secret));
            }
        }
    }

    /// The general rule. Returns whether the call has read a secret.
    fn follow(&mut self, trap: Trap, accesses: &[Access], has_secret_selector: bool) -> bool {
        let mut is_secret = has_secret_selector || self.register(SP).is_secret();
        let mut first = Operands::default();
        for access in accesses {
            match *access {
                Access::Read { address, length } => {
                    if !is_secret && self.shadow.memory.holds_secret(address.0, length) {
                        is_secret = true;
                        first = self.first_secret_byte(address.0, length);
                    }
                }
                Access::Write { address, length } => {
                    self.shadow.memory.fill(address.0, length, if is_secret { u8::MAX } else { 0 });
                }
                Access::Move { from, to, length } => self.shadow.memory.copy(to.0, from.0, length),
            }
        }
        if is_secret {
            self.note(Cause::OsCall(trap), first);
            self.note_public_counterpart(accesses);
        }
        is_secret
    }

    fn byte(&mut self, address: u32) -> Value {
        self.load(Value::public(address), Size::Byte)
    }

    fn first_secret_byte(&mut self, address: u32, length: u32) -> Operands {
        let byte = (0..length).map(|offset| self.byte(address + offset)).find(|it| it.is_secret());
        byte.map_or_else(Operands::default, |byte| Operands {
            secret: byte.bits,
            other: 0,
            bytes: 1,
        })
    }

    /// A call such as `MemCmp` or `StrCompare` ends by reading the two texts that it compares.
    fn note_public_counterpart(&mut self, accesses: &[Access]) {
        const LONGEST: u32 = 256;
        let [.., (a, a_length), (b, b_length)] = reads(accesses).collect::<Vec<_>>()[..] else {
            return;
        };
        for offset in 0..a_length.min(b_length).min(LONGEST) {
            let (a, b) = (self.byte(a + offset), self.byte(b + offset));
            self.note_comparison(a, b, Size::Byte);
        }
    }

    /// Where the arguments start: past a return address, if the call came by `JSR` to its stub.
    fn arguments(&self) -> u32 {
        self.cpu.sp().0 + if self.cpu.pc() >= FLASH_BASE { 4 } else { 0 }
    }

    /// These four return whether the call's time is public, having done its work if so.
    fn copy(&mut self, accesses: &[Access], from: u32, length: u32) -> bool {
        let Some((to, count)) = writes(accesses).next() else { return false };
        let (start, memory) = (self.arguments(), &self.shadow.memory);
        if memory.holds_secret(start, from) || memory.holds_secret(start + length, 4) {
            return false;
        }
        let source = self.load(Value::public(start + from), Size::Long);
        if !source.is_secret() {
            self.shadow.memory.copy(to, source.bits, count);
            return true;
        }
        // The loop depends on the addresses' parity, and on which is the lower.
        let lowest = source.bits.checked_sub(source.reach.below);
        let highest = source.bits.checked_add(source.reach.above);
        let is_apart = lowest.zip(highest).is_some_and(|(low, high)| to <= low || to > high);
        let is_even_handed = is_apart && source.secret & 1 == 0;
        if is_even_handed {
            self.note_address(source);
            self.shadow.memory.fill(to, count, u8::MAX);
        }
        is_even_handed
    }

    fn fill(&mut self, accesses: &[Access], byte: u32) -> bool {
        let start = self.arguments();
        if self.shadow.memory.holds_secret(start, byte) {
            return false;
        }
        let mask = self.byte(start + byte).secret as u8;
        writes(accesses).for_each(|(to, count)| self.shadow.memory.fill(to, count, mask));
        true
    }

    fn save_registers(&mut self, accesses: &[Access]) -> bool {
        if reads(accesses).any(|(address, length)| self.shadow.memory.holds_secret(address, length))
        {
            return false;
        }
        for ((address, _), register) in writes(accesses).zip(JUMP_BUFFER) {
            let value = register.map_or(Value::ZERO, |number| self.register(number));
            self.store(Value::public(address), Size::Long, value);
        }
        true
    }

    fn restore_registers(&mut self, accesses: &[Access]) -> bool {
        let reads: Vec<_> = reads(accesses).collect();
        let Some((others, buffer)) = reads.split_last_chunk::<{ JUMP_BUFFER.len() }>() else {
            return false;
        };
        let longs = buffer.iter().zip(JUMP_BUFFER);
        let target = longs.clone().filter(|(_, register)| register.is_none()).map(|(at, _)| at);
        if others.iter().chain(target).any(|&(at, n)| self.shadow.memory.holds_secret(at, n)) {
            return false;
        }
        for (&(address, _), register) in longs {
            let value = self.load(Value::public(address), Size::Long);
            register.into_iter().for_each(|number| self.set_register(number, value));
        }
        writes(accesses).for_each(|(to, count)| self.shadow.memory.fill(to, count, 0));
        self.shadow.registers[0] = Marks::default();
        true
    }
}
