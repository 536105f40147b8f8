//! The flags that change the hardware.

use bench_io::text::warn;
use bench_measure::device::{Hardware, LEAST_INSTRUCTION_CLOCKS, MOST_WAIT_STATES};
use clap::{Args, ValueEnum, value_parser};
use mc68ez328::{Config, Device};

const MOST_WAITS: i64 = MOST_WAIT_STATES as i64;
const LEAST_CLOCKS: i64 = LEAST_INSTRUCTION_CLOCKS as i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Display {
    Off = 0,
    #[value(name = "1")]
    OneBit = 1,
    #[value(name = "2")]
    TwoBits = 2,
    #[value(name = "4")]
    FourBits = 4,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "What-if hardware")]
pub(super) struct HardwareArgs {
    /// Wait states in RAM, 0 to 15
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=MOST_WAITS))]
    ram_waits: Option<u8>,

    /// Wait states in flash, where Palm OS runs, 0 to 15
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=MOST_WAITS))]
    rom_waits: Option<u8>,

    /// The display is off, or has this many bits a pixel
    #[arg(long, value_enum, ignore_case = true)]
    display: Option<Display>,

    /// The same as --display off
    #[arg(long, conflicts_with = "display")]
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
        let mut hardware = Hardware::default();
        hardware.ram_waits = self.ram_waits;
        hardware.rom_waits = self.rom_waits;
        hardware.lcd_off = self.lcd_off || self.display == Some(Display::Off);
        hardware.display_bits = self.display.map(|bits| bits as u8).filter(|_| !hardware.lcd_off);
        hardware.shift_clocks = self.shift_clocks;
        hardware.multiply_clocks = self.multiply_clocks;
        hardware
    }

    pub(super) fn warn_if_idle_on(&self, machines: &[Config]) {
        let shares_the_bus = |machine: &Config| {
            !matches!(machine.device, Device::PalmIIIc | Device::OneWait | Device::Ideal)
        };
        let flag = self.display.map(|_| "--display").or(self.lcd_off.then_some("--lcd-off"));
        if let Some(flag) = flag.filter(|_| !machines.iter().any(shares_the_bus)) {
            let device = machines[0].device;
            warn(&format!("{flag} has no effect on {device}, whose display takes no bus time"));
        }
    }
}
