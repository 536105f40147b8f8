//! Hardware that was never built.

use std::fmt;

use bench_io::text::number::counted;
use serde::{Deserialize, Serialize};

use crate::error::{HardwareError, Result};

/// Changes to a device. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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

/// With more, the tick's handler would leave a slow clock no time for the guest.
pub const MOST_WAIT_STATES: u8 = 15;
/// An instruction cannot be quicker than its prefetch.
pub const LEAST_INSTRUCTION_CLOCKS: u8 = 4;

impl Hardware {
    pub(crate) fn check(&self) -> Result<(), HardwareError> {
        let (most, least) = (MOST_WAIT_STATES, LEAST_INSTRUCTION_CLOCKS);
        let mut instruction_clocks = self.shift_clocks.iter().chain(&self.multiply_clocks);
        if self.ram_waits.max(self.rom_waits) > Some(most) {
            Err(HardwareError::TooManyWaitStates { most })
        } else if instruction_clocks.any(|&clocks| clocks < least) {
            Err(HardwareError::TooFewClocks { least })
        } else if self.display_bits.is_some_and(|bits| ![1, 2, 4].contains(&bits)) {
            Err(HardwareError::DisplayDepth)
        } else if self.lcd_off && self.display_bits.is_some() {
            Err(HardwareError::DepthWithDisplayOff)
        } else {
            Ok(())
        }
    }
}
