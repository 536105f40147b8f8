//! Names the frames of a call stack, and tells the user's code from the runtime's.

use std::cell::RefCell;
use std::collections::BTreeMap;

use bench_guest::image::SourceLine;
use bench_measure::symbols::Symbols;
use emu_core::Address;
use mc68ez328::FLASH_BASE;

use crate::leakage::model::Frame;

/// Where the builder says that the SDK's sources lie.
const SDK_FOLDER: &str = "sdk/";
/// For code without line tables. The compiler's own helpers start with two underscores.
const LIBRARY_FUNCTIONS: [&str; 14] = [
    "bcmp", "memchr", "memcmp", "memcpy", "memmove", "memset", "strcat", "strchr", "strcmp",
    "strcpy", "strlen", "strncmp", "strncpy", "strstr",
];

pub(in crate::leakage) struct Frames<'a> {
    symbols: &'a Symbols,
    sources: Box<dyn Fn(Address) -> Vec<SourceLine> + 'a>,
    known: RefCell<BTreeMap<Address, Frame>>,
}

impl<'a> Frames<'a> {
    pub(in crate::leakage) fn new(symbols: &'a Symbols) -> Self {
        Self { symbols, sources: Box::new(symbols.sources()), known: RefCell::default() }
    }

    pub(in crate::leakage) fn at(&self, address: Address) -> Frame {
        let new = || Frame {
            address: address.0,
            place: self.symbols.place(address),
            source: (self.sources)(address),
        };
        self.known.borrow_mut().entry(address).or_insert_with(new).clone()
    }

    /// An instruction and its callers, as far as the driver.
    pub(in crate::leakage) fn stack(&self, address: Address, callers: &[Address]) -> Vec<Frame> {
        let callers = callers.iter().filter(|&&caller| caller < FLASH_BASE);
        let callers = callers.take_while(|&&caller| !self.is_in_driver(caller));
        [&address].into_iter().chain(callers).map(|&address| self.at(address)).collect()
    }

    /// The first of an instruction and its callers that is outside the runtime.
    pub(in crate::leakage) fn blame(&self, address: Address, callers: &[Address]) -> Address {
        let mut stack = [&address].into_iter().chain(callers).copied();
        let own = stack.find(|&address| !self.is_in_runtime(address));
        own.filter(|&own| !self.is_in_driver(own)).unwrap_or(address)
    }

    fn is_in_driver(&self, address: Address) -> bool {
        self.symbols.module_at(address).is_some_and(|module| module.name == "driver")
    }

    fn is_in_runtime(&self, address: Address) -> bool {
        let frame = self.at(address);
        match frame.source.last() {
            _ if address >= FLASH_BASE => true,
            Some(outermost) => outermost.file.starts_with(SDK_FOLDER),
            None => {
                frame.function().starts_with("__") || LIBRARY_FUNCTIONS.contains(&frame.function())
            }
        }
    }
}
