//! Hardware that was never built, and how it compares with what was.

use std::fmt;

use emu_core::AluTiming;
use mc68ez328::Config;
use serde::{Deserialize, Serialize};

use crate::platform::Platform;
use crate::report::number::counted;

/// Changes to a device. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Hardware {
    /// The clocks added to each bus cycle in RAM, 0 to 15.
    pub ram_waits: Option<u8>,
    /// The clocks added to each bus cycle in flash, 0 to 15.
    pub rom_waits: Option<u8>,
    /// The LCD controller takes no time from the CPU.
    pub lcd_off: bool,
    /// The bits a pixel that the LCD controller fetches: 1, 2 or 4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub display_bits: Option<u8>,
    /// The clocks of every shift and rotate of a register, without wait states: 4 or more.
    pub shift_clocks: Option<u8>,
    /// The clocks of `MULU` and `MULS` on registers, without wait states: 4 or more.
    pub multiply_clocks: Option<u8>,
}

impl Hardware {
    /// With more, the tick's handler would leave a slow clock no time for the guest.
    pub(crate) const MOST_WAITS: u8 = 15;
    /// An instruction cannot be quicker than its prefetch.
    pub(crate) const LEAST_CLOCKS: u8 = 4;

    pub(crate) fn check(&self) -> Result<(), String> {
        let (most, least) = (Self::MOST_WAITS, Self::LEAST_CLOCKS);
        if self.ram_waits.max(self.rom_waits) > Some(most) {
            Err(format!("memory has 0 to {most} wait states"))
        } else if self.shift_clocks.iter().chain(&self.multiply_clocks).any(|&it| it < least) {
            Err(format!("an instruction takes at least {least} clocks"))
        } else if self.display_bits.is_some_and(|bits| ![1, 2, 4].contains(&bits)) {
            Err("the display has 1, 2 or 4 bits a pixel".to_owned())
        } else if self.lcd_off && self.display_bits.is_some() {
            Err("a display that is off has no bits a pixel".to_owned())
        } else {
            Ok(())
        }
    }
}

/// How a run on changed hardware compares with the same run on the real device.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WhatIf {
    /// What was changed.
    #[serde(flatten)]
    pub hardware: Hardware,
    /// The cycles without the changes, at the same clock.
    pub real_cycles: u64,
    /// `real_cycles` over the cycles with them.
    pub speed_up: f64,
}

impl WhatIf {
    pub(crate) fn new(hardware: Hardware, real_cycles: u64, cycles: u64) -> Self {
        Self { hardware, real_cycles, speed_up: real_cycles as f64 / cycles.max(1) as f64 }
    }
}

impl Platform {
    /// The device with these changes, in place of any earlier ones.
    pub(crate) fn with_hardware(mut self, hardware: Hardware) -> Self {
        let machine = &mut self.settings.machine;
        let real = Config::new(machine.device);
        machine.ram_wait_states = hardware.ram_waits.or(real.ram_wait_states);
        machine.rom_wait_states = hardware.rom_waits.or(real.rom_wait_states);
        machine.lcd_line_clocks = if hardware.lcd_off { Some(0) } else { real.lcd_line_clocks };
        machine.lcd_bits_per_pixel = hardware.display_bits;
        self.settings.alu_timing = AluTiming::new(hardware.shift_clocks, hardware.multiply_clocks);
        Self { what_if: Some(hardware).filter(|it| *it != Hardware::default()), ..self }
    }

    pub(crate) fn real(&self) -> Self {
        self.clone().with_hardware(Hardware::default())
    }
}

/// `0 RAM wait states, the LCD off`
impl fmt::Display for Hardware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes = [
            self.ram_waits.map(|waits| counted(waits, "RAM wait state")),
            self.rom_waits.map(|waits| counted(waits, "ROM wait state")),
            self.lcd_off.then(|| "the LCD off".to_owned()),
            self.display_bits.map(|bits| format!("{} a pixel", counted(bits, "bit"))),
            self.shift_clocks.map(|clocks| format!("shifts of {clocks} clocks")),
            self.multiply_clocks.map(|clocks| format!("multiplies of {clocks} clocks")),
        ];
        f.write_str(&changes.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
