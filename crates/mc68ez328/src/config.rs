//! Which machine to build.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::board::{self, Wiring};
use crate::peripherals::lcd;
use crate::peripherals::power::{CRYSTAL_HZ, multiplier};

/// A frequency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hertz(pub u32);

impl fmt::Display for Hertz {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = self.0.to_string();
        for position in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(position, ',');
        }
        f.pad(&format!("{digits} Hz"))
    }
}

/// A board, and how much of its timing counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Device {
    /// A Palm V: wait states, DRAM refresh and LCD DMA.
    #[default]
    PalmV,
    /// A Palm IIIc: wait states and DRAM refresh. Its display has memory of its own.
    PalmIIIc,
    /// A Palm V with one wait state everywhere and nothing else: what POSE's profiler counts.
    OneWait,
    /// A Palm V without any delay: the counts of the 68000's manual.
    Ideal,
    /// A Palm Vx: a Palm V with a faster clock and 8 MB of RAM.
    PalmVx,
    /// A Palm IIIx: a Palm V's clock, 4 MB of RAM and a slower display.
    PalmIIIx,
}

impl Device {
    /// Every device.
    pub const ALL: &[Self] =
        &[Self::PalmV, Self::PalmIIIc, Self::OneWait, Self::Ideal, Self::PalmVx, Self::PalmIIIx];

    /// The name on the command line and in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::PalmV => "palm-v",
            Self::PalmIIIc => "palm-iiic",
            Self::OneWait => "one-wait",
            Self::Ideal => "ideal",
            Self::PalmVx => "palm-vx",
            Self::PalmIIIx => "palm-iiix",
        }
    }

    fn names() -> String {
        Self::ALL.iter().map(|device| device.name()).collect::<Vec<_>>().join(", ")
    }

    /// The real device whose board this one has.
    pub fn board(self) -> Self {
        match self {
            Self::OneWait | Self::Ideal => Self::PalmV,
            Self::PalmV | Self::PalmVx | Self::PalmIIIx | Self::PalmIIIc => self,
        }
    }

    /// The clock that the device's ROM selects.
    pub fn clock(self) -> Hertz {
        Hertz(CRYSTAL_HZ * multiplier(self.wiring().firmware.pllfsr))
    }

    /// The bytes of RAM fitted.
    pub fn ram_size(self) -> u32 {
        self.wiring().ram_size
    }

    /// The bytes at the bottom of RAM that the ROM leaves writable.
    pub fn unprotected_size(self) -> u32 {
        crate::peripherals::chip_selects::unprotected_size(self.wiring().firmware.csd)
    }

    /// Whether servicing the tick takes time.
    pub fn charges_interrupts(self) -> bool {
        self.fixed_wait_states().is_none()
    }

    fn fixed_wait_states(self) -> Option<u8> {
        match self {
            Self::PalmV | Self::PalmVx | Self::PalmIIIx | Self::PalmIIIc => None,
            Self::OneWait => Some(1),
            Self::Ideal => Some(0),
        }
    }

    pub(crate) fn wiring(self) -> &'static Wiring {
        match self {
            Self::PalmV | Self::OneWait | Self::Ideal => &board::PALM_V,
            Self::PalmVx => &board::PALM_VX,
            Self::PalmIIIx => &board::PALM_IIIX,
            Self::PalmIIIc => &board::PALM_IIIC,
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that no [`Device`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown device {0:?}: choose one of {names}", names = Device::names())]
pub struct UnknownDevice(String);

impl FromStr for Device {
    type Err = UnknownDevice;

    /// Ignores letter case, spaces, hyphens and underscores.
    fn from_str(text: &str) -> Result<Self, UnknownDevice> {
        let bare = |name: &str| name.trim().replace([' ', '-', '_'], "").to_ascii_lowercase();
        let found = Self::ALL.iter().copied().find(|device| bare(device.name()) == bare(text));
        found.ok_or_else(|| UnknownDevice(text.to_owned()))
    }
}

/// A device and the parameters of its timing model. Start from [`Config::new`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Config {
    /// The board.
    pub device: Device,
    /// The system clock with the PLL as the device's ROM sets it. Other settings scale it.
    pub clock: Hertz,
    /// The clocks added to each RAM cycle, or `None` to follow the registers.
    pub ram_wait_states: Option<u8>,
    /// The clocks added to each flash cycle, or `None` to follow the registers.
    pub rom_wait_states: Option<u8>,
    /// The clocks for which one refresh holds the DRAM.
    pub refresh_clocks: u8,
    /// The clocks for which one display line's bursts hold the bus, or `None` to follow the registers.
    pub lcd_line_clocks: Option<u16>,
    /// The bits a pixel for which the display's bursts are timed, with the pixel clock that
    /// Palm OS would choose, or `None` to follow the registers.
    pub lcd_bits_per_pixel: Option<u8>,
    /// Fits more RAM than any device had or the chip could select, with the same timing. No real
    /// ROM knows of it.
    pub extended_memory: bool,
}

const EXTENDED_RAM_SIZE: u32 = 64 << 20;
const EXTENDED_UNPROTECTED_SIZE: u32 = 56 << 20;

impl Config {
    /// The clocks allowed. The timer cannot divide much more than the highest down to 100 Hz.
    pub const CLOCK_RANGE: RangeInclusive<Hertz> = Hertz(1_000_000)..=Hertz(1_000_000_000);

    /// The device as it was sold.
    pub fn new(device: Device) -> Self {
        // 14.1.2: a cycle that collides with a refresh is delayed by 1 to 4 clocks.
        const REFRESH_CLOCKS: u8 = 4;
        let fixed = device.fixed_wait_states();
        Self {
            device,
            clock: device.clock(),
            ram_wait_states: fixed,
            rom_wait_states: fixed,
            refresh_clocks: if fixed.is_some() { 0 } else { REFRESH_CLOCKS },
            lcd_line_clocks: fixed.map(|_| 0),
            lcd_bits_per_pixel: None,
            extended_memory: false,
        }
    }

    /// The bytes of RAM fitted.
    pub fn ram_size(&self) -> u32 {
        if self.extended_memory { EXTENDED_RAM_SIZE } else { self.device.ram_size() }
    }

    /// The bytes at the bottom of RAM that stay writable while storage is protected.
    pub fn unprotected_size(&self) -> u32 {
        if self.extended_memory {
            EXTENDED_UNPROTECTED_SIZE
        } else {
            self.device.unprotected_size()
        }
    }

    pub(crate) fn lcd_overrides(&self) -> lcd::Overrides {
        lcd::Overrides {
            line_clocks: self.lcd_line_clocks,
            bits_per_pixel: self.lcd_bits_per_pixel,
        }
    }

    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        let in_range = Self::CLOCK_RANGE.contains(&self.clock);
        if in_range { Ok(()) } else { Err(ConfigError::Clock(self.clock)) }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new(Device::default())
    }
}

/// Why a machine cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The clock is outside [`Config::CLOCK_RANGE`].
    #[error("a clock of {0} is out of range: choose one from 1 MHz to 1 GHz")]
    Clock(Hertz),
    /// The image is larger than [`FLASH_SIZE`](crate::FLASH_SIZE).
    #[error("an image of {0} bytes does not fit the board's 2 MB of flash")]
    FlashSize(usize),
    /// [`Machine::reconfigure`](crate::Machine::reconfigure) was given another board.
    #[error("a running machine cannot become a {0}, which has another board")]
    Board(Device),
}
