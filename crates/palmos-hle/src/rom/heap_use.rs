//! Follows a guest's use of the dynamic heap by the calls that it makes.

use std::collections::HashMap;

use mc68ez328::Machine;

use super::peek::stacked;
use crate::Trap;

const CHUNK_NEW: Trap = Trap(0xA011);
const CHUNK_FREE: Trap = Trap(0xA012);
const POINTER_NEW: Trap = Trap(0xA013);
const POINTER_RESIZE: Trap = Trap(0xA01C);
const HANDLE_NEW: Trap = Trap(0xA01E);
const HANDLE_FREE: Trap = Trap(0xA02B);
const HANDLE_RESIZE: Trap = Trap(0xA033);

#[derive(Clone, Debug, Default)]
pub(super) struct HeapUse {
    /// The size asked for, by pointer or handle.
    chunks: HashMap<u32, u32>,
    used: u64,
    mark: u64,
    most: u64,
}

impl HeapUse {
    /// Takes note of a call that has just returned, with its arguments still on the stack.
    pub(super) fn follow(&mut self, trap: Trap, machine: &Machine) {
        let registers = &machine.cpu().registers;
        let (made, succeeded) = (registers.a(0), registers.d(0) as u16 == 0);
        let first = || stacked(machine, 0);
        let (chunk, size) = match trap {
            POINTER_NEW | HANDLE_NEW if made != 0 => (made, first()),
            CHUNK_NEW if made != 0 && first() >> 16 == 0 => (made, stacked(machine, 2)),
            POINTER_RESIZE | HANDLE_RESIZE if succeeded && self.chunks.contains_key(&first()) => {
                (first(), stacked(machine, 4))
            }
            CHUNK_FREE | HANDLE_FREE if succeeded => (first(), 0),
            _ => return,
        };
        let before = self.chunks.insert(chunk, size).unwrap_or(0);
        self.used = self.used + u64::from(size) - u64::from(before);
        self.most = self.most.max(self.used);
    }

    pub(super) fn reset_peak(&mut self) {
        (self.mark, self.most) = (self.used, self.used);
    }

    pub(super) fn peak(&self) -> u32 {
        (self.most - self.mark).try_into().unwrap_or(u32::MAX)
    }
}
