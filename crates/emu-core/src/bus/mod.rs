//! What the CPU needs from the system around it.

#[cfg(feature = "translator")]
pub(crate) mod cells;
pub(crate) mod ram;
pub(crate) mod rom;
pub(crate) mod stall;
pub(crate) mod timeline;

use std::sync::Arc;

use crate::{Address, Clocks, Ram, RomWindow, Timeline};
use rom::Rom;

/// What the CPU and the devices on its bus both use.
#[derive(Clone, Debug)]
pub struct Backplane {
    /// Main memory.
    pub ram: Ram,
    /// The clock.
    pub timeline: Timeline,
    pub(crate) rom: Rom,
    pub(crate) log: Option<Vec<LoggedCycle>>,
}

impl Backplane {
    pub(crate) fn new(ram: Ram) -> Self {
        Self { ram, timeline: Timeline::default(), rom: Rom::default(), log: None }
    }

    /// Lets the CPU read `bytes` in `window` without asking the [`Bus`], from the next bus cycle.
    pub fn map_rom(&mut self, bytes: &Arc<[u8]>, window: RomWindow) {
        self.rom.map(bytes, window, self.ram.bytes().len());
    }

    /// Starts an empty log of the CPU's reads and writes, or ends it. It grows until the next call.
    ///
    /// While it is on, every cycle goes to the [`Bus`], which must answer for the windows too.
    pub fn log_cycles(&mut self, on: bool) {
        self.ram.allow_shortcut(!on);
        self.log = on.then(Vec::new);
    }

    /// The cycles since [`log_cycles`](Self::log_cycles), oldest first.
    pub fn logged_cycles(&self) -> &[LoggedCycle] {
        self.log.as_deref().unwrap_or_default()
    }
}

/// A bus cycle that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoggedCycle {
    /// When it began, on the [`Timeline`].
    pub start: Clocks,
    /// Its length, with wait states.
    pub clocks: Clocks,
    /// Its address and control lines.
    pub cycle: BusCycle,
    /// Read or write.
    pub direction: Direction,
    /// What was transferred, unless it ended in a bus error or an address error.
    pub data: Option<u16>,
}

/// How much one bus cycle transfers. A long access is two word cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// One byte, in the low half of the data.
    Byte,
    /// Two bytes, at an even address.
    Word,
}

/// Which way a bus cycle transfers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To the CPU.
    Read,
    /// From the CPU.
    Write,
}

/// The address and control lines of one bus cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BusCycle {
    /// The byte or word addressed.
    pub address: Address,
    /// Its size.
    pub width: Width,
    /// Whether the CPU is in supervisor mode.
    pub supervisor: bool,
    /// Whether it refers to program space rather than data space.
    pub program: bool,
}

impl BusCycle {
    /// The value on the FC2 to FC0 lines.
    pub fn function_code(&self) -> u8 {
        u8::from(self.supervisor) << 2 | if self.program { 2 } else { 1 }
    }
}

/// A device ended the cycle with BERR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BusError;

/// Everything outside the [`RamWindow`](crate::RamWindow) and the [`RomWindow`].
///
/// The CPU charges each cycle's four clocks after the call returns; the bus adds any wait states
/// with [`Timeline::wait`], and any stall with [`Timeline::stall`].
pub trait Bus: 'static {
    /// Performs a read cycle.
    fn read(&mut self, cycle: BusCycle, backplane: &mut Backplane) -> Result<u16, BusError>;

    /// Performs a write cycle.
    fn write(
        &mut self,
        cycle: BusCycle,
        data: u16,
        backplane: &mut Backplane,
    ) -> Result<(), BusError>;

    /// The word at an even address, with no effect on any device or count; `None` if unmapped.
    fn peek(&self, address: Address, backplane: &Backplane) -> Option<u16>;

    /// Performs an interrupt acknowledge cycle, and returns the vector number.
    fn acknowledge(&mut self, level: u8, _backplane: &mut Backplane) -> u8 {
        const AUTOVECTOR_BASE: u8 = 24;
        AUTOVECTOR_BASE + level
    }

    /// The RESET instruction drives the reset line.
    fn reset(&mut self, _backplane: &mut Backplane) {}

    /// A word cycle at an odd address began. It takes its time but reaches no device.
    fn misaligned(&mut self, _cycle: BusCycle, _direction: Direction, _backplane: &Backplane) {}
}
