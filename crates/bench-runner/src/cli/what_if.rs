//! The flags that change the hardware.

use clap::{Args, value_parser};

use crate::Hardware;

const MOST_WAITS: i64 = Hardware::MOST_WAITS as i64;
const LEAST_CLOCKS: i64 = Hardware::LEAST_CLOCKS as i64;

#[derive(Args, Debug)]
#[command(next_help_heading = "What-if hardware")]
pub(super) struct HardwareArgs {
    /// Wait states in RAM, 0 to 15
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=MOST_WAITS))]
    ram_waits: Option<u8>,

    /// Wait states in flash, where Palm OS runs, 0 to 15
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=MOST_WAITS))]
    rom_waits: Option<u8>,

    /// The LCD controller takes no time from the CPU
    #[arg(long)]
    lcd_off: bool,

    /// Every shift and rotate of a register takes this many clocks, 4 or more
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(LEAST_CLOCKS..))]
    shift_clocks: Option<u8>,

    /// Every multiply takes this many clocks, 4 or more
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(LEAST_CLOCKS..))]
    multiply_clocks: Option<u8>,
}

impl HardwareArgs {
    pub(super) fn hardware(&self) -> Hardware {
        let Self { ram_waits, rom_waits, lcd_off, shift_clocks, multiply_clocks } = *self;
        Hardware { ram_waits, rom_waits, lcd_off, shift_clocks, multiply_clocks }
    }
}
