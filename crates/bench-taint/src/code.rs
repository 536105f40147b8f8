//! The instructions that have been decoded, found by address.

use emu_core::Registers;
use emu_core::isa::statement::Statement;
use mc68ez328::FLASH_BASE;

use crate::calls::Context;
use crate::report::Cause;

/// The markers of `secret.h`: a `CMPI.B` on D0 whose ignored byte no assembler would emit. A0 holds
/// an address, and D0 a length.
pub(crate) const DECLASSIFY_MARKER: u32 = 0x0C00_D501;
/// The instruction with which code declares bytes secret.
pub const CLASSIFY_MARKER: u32 = 0x0C00_D502;

const LONGEST_INSTRUCTION: usize = 10;

#[derive(Debug)]
pub(crate) struct Site {
    pub(crate) statement: Statement,
    /// The first two words, and any others, as they were decoded.
    pub(crate) head: u32,
    tail: u64,
    /// The chain of calls in which it was first watched.
    pub(crate) first_context: Option<Context>,
    /// These two save a search when it does again what it did last.
    pub(crate) last_use: Option<((Context, Cause, bool), usize)>,
    pub(crate) last_call: Option<(Context, Context)>,
}

#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) flash: Vec<u8>,
    /// For each word of RAM and then of flash, 0 or one more than its index.
    numbers: Vec<u32>,
    pub(crate) sites: Vec<Site>,
}

/// The words of an instruction beyond the two that are prefetched.
#[inline(always)]
fn tail(bytes: &[u8], at: usize, length: u32) -> u64 {
    let (mut tail, mut next) = (0, at + 4);
    while next < at + length as usize && next < bytes.len() {
        tail = tail << 8 | bytes[next] as u64;
        next += 1;
    }
    tail
}

impl Code {
    pub(crate) fn new(ram_size: usize, flash: &[u8]) -> Self {
        let numbers = vec![0; (ram_size + flash.len()) / 2 + 1];
        Self { flash: flash.to_vec(), numbers, sites: Vec::new() }
    }

    /// The index of the instruction that the CPU is about to execute. Code may have changed.
    #[inline(always)]
    pub(crate) fn find(&mut self, registers: &Registers, ram: &[u8]) -> usize {
        let (pc, [first, second]) = (registers.pc().0, registers.prefetch());
        let head = (first as u32) << 16 | second as u32;
        let (bytes, at, word) = if (pc as usize) < ram.len() {
            (ram, pc as usize, pc as usize / 2)
        } else {
            let offset = (pc.wrapping_sub(FLASH_BASE.0) as usize).min(self.flash.len());
            (&self.flash[..], offset, (ram.len() + offset) / 2)
        };
        let index = (self.numbers[word] as usize).wrapping_sub(1);
        if index < self.sites.len() {
            let Site { statement, head: known_head, tail: known_tail, .. } = &self.sites[index];
            if *known_head == head
                && statement.address == pc
                && *known_tail == tail(bytes, at, statement.length)
            {
                return index;
            }
        }
        let site = decode(pc, head, bytes, at);
        match self.sites.get_mut(index) {
            Some(stale) => *stale = site,
            None => {
                self.sites.push(site);
                self.numbers[word] = self.sites.len() as u32;
            }
        }
        self.numbers[word] as usize - 1
    }
}

#[cold]
fn decode(pc: u32, head: u32, bytes: &[u8], at: usize) -> Site {
    let rest = bytes.iter().copied().skip(at + 4).chain(std::iter::repeat(0));
    let words: Vec<_> =
        head.to_be_bytes().into_iter().chain(rest).take(LONGEST_INSTRUCTION).collect();
    let statement = Statement::read(pc, &words).expect("no instruction is longer");
    let tail = tail(bytes, at, statement.length);
    Site { statement, head, tail, first_context: None, last_use: None, last_call: None }
}
