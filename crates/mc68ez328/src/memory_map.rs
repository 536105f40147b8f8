//! Which device answers at an address, and how soon: the chip selects as a board wires them.

use emu_core::{RamWindow, RomWindow, Width};

use crate::board::sed1375;
use crate::peripherals::Peripherals;
use crate::peripherals::chip_selects::Group;
use crate::peripherals::ports::signal;
use crate::{Config, FLASH_BASE, FLASH_SIZE, WaitStates};

const FLASH_GROUP: usize = 1;
const RAM_GROUP: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Target {
    Flash,
    Display,
    Ram,
    /// The cycle ends normally, but no device is fitted.
    #[default]
    Nothing,
}

/// One group's addresses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Region {
    pub(crate) group: Group,
    target: Target,
    /// `None` if the cycle waits for a DTACK that never comes.
    word_wait_states: Option<u8>,
    byte_wait_states: Option<u8>,
}

impl Region {
    fn new(group: Group, target: Target, waits: Option<u8>, fixed: Option<u8>) -> Self {
        // 4.1.2: an 8-bit device takes a word in two cycles.
        let word = waits.map(|waits| if group.eight_bits { 4 + 2 * waits } else { waits });
        Self { group, target, word_wait_states: fixed.or(word), byte_wait_states: fixed.or(waits) }
    }

    /// Only RAM is wired to the second line of its group as well as the first.
    #[inline]
    pub(crate) fn target(&self, offset: u32) -> Target {
        let wired = offset < self.group.line_size || self.target == Target::Ram;
        if wired { self.target } else { Target::Nothing }
    }

    #[inline]
    pub(crate) fn is_dram(&self) -> bool {
        self.group.dram && self.target == Target::Ram
    }

    #[inline]
    pub(crate) fn wait_states(&self, width: Width) -> Option<u8> {
        match width {
            Width::Byte => self.byte_wait_states,
            Width::Word => self.word_wait_states,
        }
    }
}

/// RAM's group, stretched over more memory than its registers can state.
fn extended(group: Group, config: &Config) -> Group {
    let stretch = |bytes| match bytes {
        0 => 0,
        _ if bytes == group.size => config.ram_size(),
        _ => config.unprotected_size(),
    };
    let [size, writable, public] = [group.size, group.writable, group.public].map(stretch);
    Group { size, writable, public, ..group }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MemoryMap {
    /// EMUCS and groups A to D. The earlier wins where they overlap, as at boot (2.13).
    regions: [Region; 5],
}

impl MemoryMap {
    pub(crate) fn new(peripherals: &Peripherals, config: &Config) -> Self {
        let [a, b, c, d] = peripherals.chip_selects.groups();
        let d = if config.extended_memory { extended(d, config) } else { d };
        // 14.1.2: the DRAM controller ends its own cycles. The manual does not say whether CSD.WS
        // counts as well; a real Palm Vx, whose CSD.WS is 1, is too fast for that.
        let ram_waits = if d.dram { peripherals.dram.wait_states() } else { d.wait_states };
        let emulation = peripherals.chip_selects.emulation_group();
        // 7.2.2: a chip select reaches its device only through port B. The cycle ends all the same.
        let is_dedicated = |pin| peripherals.ports.is_dedicated(pin);
        let display = if is_dedicated(signal::CSB0) { Target::Display } else { Target::Nothing };
        let selects_ram = is_dedicated(signal::CSD0) || is_dedicated(signal::CSD1);
        let ram = if selects_ram { Target::Ram } else { Target::Nothing };
        let regions = [
            Region::new(emulation, Target::Nothing, emulation.wait_states, None),
            Region::new(a, Target::Flash, a.wait_states, config.rom_wait_states),
            if config.device.wiring().has_sed1375 {
                Region::new(b, display, b.wait_states.or(Some(sed1375::WAIT_STATES)), None)
            } else {
                Region::new(b, Target::Nothing, b.wait_states, None)
            },
            Region::new(c, Target::Nothing, c.wait_states, None),
            Region::new(d, ram, ram_waits, config.ram_wait_states),
        ];
        Self { regions }
    }

    /// The region that holds `address`, and the offset in it.
    #[inline]
    pub(crate) fn find(&self, address: u32) -> Option<(&Region, u32)> {
        self.regions
            .iter()
            .map(|region| (region, address.wrapping_sub(region.group.base)))
            .find(|(region, offset)| *offset < region.group.size)
    }

    #[inline]
    pub(crate) fn wait_states(&self) -> WaitStates {
        let waits = |group: usize| self.regions[group].word_wait_states.unwrap_or(0);
        WaitStates { ram: waits(RAM_GROUP), rom: waits(FLASH_GROUP) }
    }

    pub(crate) fn ram_is_dram(&self) -> bool {
        self.regions[RAM_GROUP].is_dram()
    }

    /// The flash at its usual address, as far as it behaves alike for every kind of read.
    pub(crate) fn rom_window(&self) -> Option<RomWindow> {
        let (flash, offset) = self.find(FLASH_BASE.0)?;
        let wait_states =
            flash.word_wait_states.filter(|&own| Some(own) == flash.byte_wait_states)?;
        let Group { size, line_size, public, .. } = flash.group;
        let length = size.min(line_size).min(public).saturating_sub(offset);
        let window = RomWindow { base: FLASH_BASE, length, wait_states };
        (flash.target == Target::Flash && offset % FLASH_SIZE == 0).then_some(window)
    }

    /// The RAM that behaves alike for every kind of cycle, so that the CPU need not ask.
    pub(crate) fn ram_window(&self) -> RamWindow {
        let ram = &self.regions[RAM_GROUP];
        match ram.word_wait_states {
            Some(wait_states)
                if ram.target == Target::Ram
                    && ram.group.base == 0
                    && ram.byte_wait_states == Some(wait_states) =>
            {
                let rivals = self.regions[..RAM_GROUP].iter().filter(|other| other.group.size > 0);
                let readable =
                    rivals.map(|other| other.group.base).fold(ram.group.public, u32::min);
                RamWindow { readable, writable: ram.group.writable, wait_states }
            }
            _ => RamWindow::default(),
        }
    }
}
