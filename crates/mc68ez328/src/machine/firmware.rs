//! The registers as a device's ROM leaves them, for running programs without that ROM.

use crate::{Machine, Register};

const TICKS_PER_SECOND: u32 = 100;

impl Machine {
    /// Programs the chip, in no time, as Palm OS has it while an application runs: clock, memory
    /// map with the storage area write-protected, display, 100 Hz tick and 1 Hz RTC interrupt.
    /// The CPU's registers and the display's address are left to the caller.
    pub fn apply_firmware_settings(&mut self) {
        let wiring = self.config().device.wiring();
        let board = &wiring.firmware;
        // Observed on each emulated board under its own ROM.
        let panel = [
            (Register::LVPW, 10),
            (Register::LXMAX, 160),
            (Register::LYMAX, 159),
            (Register::LPICF, 0x08),
        ];
        let settings = [
            (Register::SCR, 0xF8),
            (Register::WATCHDOG, 0),
            (Register::PLLCR, 0x2490),
            (Register::PLLFSR, board.pllfsr.into()),
            (Register::PCTLR, 0x9F),
            (Register::PBSEL, board.pbsel.into()),
            (Register::PESEL, 0),
            (Register::PFSEL, board.pfsel.into()),
            (Register::CSGBA, 0x8600),
            (Register::CSA, 0x0199),
            (Register::CSGBB, board.csgbb.into()),
            (Register::CSB, board.csb.into()),
            (Register::DRAMMC, 0x2F01),
            (Register::DRAMC, 0x8767),
            (Register::CSGBD, 0),
            (Register::CSD, board.csd.into()),
            (Register::LPXCD, board.lpxcd.into()),
            (Register::LRRA, 0xFE),
            (Register::LCKCON, board.lckcon.into()),
            (Register::RTCCTL, 0x0080),
            (Register::RTCIENR, 0x0018),
            (Register::IVR, 0x18),
            (Register::ICR, 0x0800),
            (Register::IMR, 0xFFE6_F0E9),
        ];
        let panel = panel.into_iter().filter(|_| !wiring.has_sed1375);
        for (register, value) in panel.chain(settings) {
            self.write_register(register, value);
        }
        self.start_tick();
    }

    /// Sets the timer to interrupt 100 times a second at the present clock, by Palm OS's rule:
    /// the smallest prescaler that brings the period within 16 bits.
    pub fn start_tick(&mut self) {
        const SYSTEM_CLOCK_WITH_INTERRUPT: u32 = 0x0033;
        let period = self.clock().0.saturating_add(TICKS_PER_SECOND / 2) / TICKS_PER_SECOND;
        let divider = period.div_ceil(u16::MAX.into()).clamp(1, 256);
        self.write_register(Register::TCTL, 0);
        self.write_register(Register::TPRER, divider - 1);
        self.write_register(Register::TCMP, (period / divider).min(u16::MAX.into()));
        self.write_register(Register::TCTL, SYSTEM_CLOCK_WITH_INTERRUPT);
    }
}
