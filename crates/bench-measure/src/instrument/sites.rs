//! What a probe keeps for each instruction, found by address in constant time.

use emu_core::{Address, Disassembly, Ram, disassemble};
use mc68ez328::FLASH_BASE;
use palmos_hle::System;
use rustc_hash::FxHashMap;

use crate::symbols::Symbols;

/// What an observer, which sees only RAM, needs to read and name all code.
#[derive(Debug, Default)]
pub struct CodeMap {
    pub symbols: Symbols,
    flash: Vec<u8>,
}

impl CodeMap {
    /// Keeps the symbols, and a copy of the flash.
    pub fn new(symbols: &Symbols, system: &System) -> Self {
        Self { symbols: symbols.clone(), flash: system.machine().flash().to_vec() }
    }

    /// The bytes from `address` to the end of its memory.
    pub fn bytes<'a>(&'a self, address: Address, ram: &'a Ram) -> &'a [u8] {
        let bytes = match address.0.checked_sub(FLASH_BASE.0) {
            Some(offset) => self.flash.get(offset as usize..),
            None => ram.bytes().get(address.0 as usize..),
        };
        bytes.unwrap_or_default()
    }

    /// The instruction at `address`, in RAM or in flash.
    pub fn instruction(&self, address: Address, ram: &Ram) -> Disassembly {
        disassemble(address, self.bytes(address, ram))
    }
}

/// An instruction that has been executed.
#[derive(Debug)]
pub struct Site<T> {
    pub address: Address,
    /// As it was the first time.
    pub instruction: Disassembly,
    pub data: T,
}

/// A `T` for each instruction that has been executed.
#[derive(Debug)]
pub struct Sites<T> {
    /// For each word of RAM, 0 or one more than its index. Untouched pages cost nothing.
    in_ram: Vec<u32>,
    elsewhere: FxHashMap<Address, u32>,
    /// Apart from the rest, so that the data that changes stays close together.
    data: Vec<T>,
    instructions: Vec<(Address, Disassembly)>,
}

impl<T> Sites<T> {
    /// An empty table, for a device with this much RAM.
    pub fn new(ram_size: u32) -> Self {
        let (elsewhere, data, instructions) = Default::default();
        Self { in_ram: vec![0; ram_size as usize / 2], elsewhere, data, instructions }
    }

    /// The data of the instruction at `address`, if it has been inserted.
    #[inline(always)]
    pub fn get(&mut self, address: Address) -> Option<&mut T> {
        let number = self.in_ram.get(address.0 as usize / 2);
        let number = number.or_else(|| self.elsewhere.get(&address))?;
        self.data.get_mut((*number as usize).wrapping_sub(1))
    }

    /// Adds an instruction that is not yet in the table.
    pub fn insert(&mut self, site: Site<T>) {
        self.data.push(site.data);
        self.instructions.push((site.address, site.instruction));
        let number = self.in_ram.get_mut(site.address.0 as usize / 2);
        *number.unwrap_or_else(|| self.elsewhere.entry(site.address).or_default()) =
            self.data.len() as u32;
    }

    /// By address.
    pub fn into_sorted(self) -> Vec<Site<T>> {
        let all = self.instructions.into_iter().zip(self.data);
        let mut sites: Vec<_> =
            all.map(|((address, instruction), data)| Site { address, instruction, data }).collect();
        sites.sort_by_key(|site| site.address);
        sites
    }
}
