//! The words that follow `TRAP #15`, and their names.

use std::fmt;

/// A system call or a library call. As on a device, only the low 12 bits count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trap(pub u16);

const FIRST_WORD: u16 = 0xA000;
const LIBRARY_BIT: u16 = 0x0800;

impl Trap {
    pub(crate) const TIM_GET_TICKS: Self = Self(0xA0F7);
    /// How many system calls the word has room for.
    pub(crate) const SYSTEM_CALLS: usize = LIBRARY_BIT as usize;

    /// The system call with this name, which must be one.
    pub(crate) fn named(name: &str) -> Self {
        Self::from_name(name).unwrap_or_else(|| panic!("{name} is no system call"))
    }

    pub(crate) fn from_word(word: u16) -> Self {
        Self(FIRST_WORD | word & 0x0FFF)
    }

    /// Its place among the system calls, or in a library's dispatch table.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 % LIBRARY_BIT)
    }

    /// For a library call, the function's place in the dispatch table: 1 is open, 2 close.
    pub fn library_function(self) -> Option<u16> {
        (self.0 & LIBRARY_BIT != 0).then_some(self.0 % LIBRARY_BIT)
    }

    /// The system call with this name in the SDK, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        named().find_map(|(trap, other)| other.eq_ignore_ascii_case(name).then_some(trap))
    }

    /// The SDK's name for a system call of Palm OS 3.5 or earlier.
    pub fn name(self) -> Option<&'static str> {
        let trap = Self::from_word(self.0);
        named().find_map(|(other, name)| (other == trap).then_some(name))
    }
}

/// All system calls.
pub(crate) fn named() -> impl Iterator<Item = (Trap, &'static str)> {
    include_str!("../data/trap-names.txt").lines().filter_map(|line| {
        let (word, name) = line.split_once(' ')?;
        Some((Trap(u16::from_str_radix(word, 16).ok()?), name))
    })
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.library_function(), self.name()) {
            (Some(function), _) => write!(f, "library function {function}"),
            (None, Some(name)) => f.write_str(name),
            (None, None) => write!(f, "trap 0x{:04X}", self.0),
        }
    }
}
