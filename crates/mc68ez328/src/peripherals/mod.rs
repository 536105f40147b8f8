//! The on-chip peripherals, and the routing of register accesses to them.
//!
//! Not modelled: the bootstrap mode (section 16), which no board starts in.

pub(crate) mod chip_selects;
pub(crate) mod dram;
pub(crate) mod interrupts;
pub(crate) mod lcd;
pub(crate) mod ports;
pub(crate) mod power;
mod pwm;
pub(crate) mod rtc;
mod spi;
pub(crate) mod system;
mod ticks;
pub(crate) mod timer;
mod uart;

use crate::register::{Write, at, flag};
use interrupts::source;
pub(crate) use ticks::{Ticks, divide};

/// All of them, in their reset state by default.
#[derive(Clone, Debug, Default)]
pub(crate) struct Peripherals {
    pub(crate) system: system::System,
    pub(crate) chip_selects: chip_selects::ChipSelects,
    pub(crate) power: power::Power,
    pub(crate) interrupts: interrupts::Interrupts,
    pub(crate) ports: ports::Ports,
    pub(crate) pwm: pwm::Pwm,
    pub(crate) timer: timer::Timer,
    pub(crate) spi: spi::Spi,
    pub(crate) uart: uart::Uart,
    pub(crate) lcd: lcd::Lcd,
    pub(crate) rtc: rtc::Rtc,
    pub(crate) dram: dram::Dram,
}

impl Peripherals {
    /// The word at an even offset. Where there is no register it is zero.
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match offset & 0xF00 {
            at::SCR | at::ICEMACR => self.system.value(offset),
            at::CSGBA => self.chip_selects.value(offset),
            at::PLLCR => self.power.value(offset),
            at::IVR => self.interrupts.value(offset),
            at::PADIR => self.ports.value(offset),
            at::PWMC => self.pwm.value(offset),
            at::TCTL => self.timer.value(offset),
            at::SPIMDATA => self.spi.value(offset),
            at::USTCNT => self.uart.value(offset),
            at::LSSA => self.lcd.value(offset),
            at::RTCTIME => self.rtc.value(offset),
            at::DRAMMC => self.dram.value(offset),
            _ => 0,
        }
    }

    /// As [`value`](Self::value), with the side effects of reading those byte lanes.
    pub(crate) fn read(&mut self, offset: u16, lanes: u16) -> u16 {
        let value = self.value(offset);
        match offset {
            at::PWMC => self.pwm.control_read(lanes),
            at::TSTAT => self.timer.status_read(lanes),
            at::URX => self.uart.receiver_read(lanes),
            _ => {}
        }
        value
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match offset & 0xF00 {
            at::SCR | at::ICEMACR => self.system.write(offset, write),
            at::CSGBA => self.chip_selects.write(offset, write),
            at::PLLCR => self.power.write(offset, write),
            at::IVR => self.interrupts.write(offset, write),
            at::PADIR => self.ports.write(offset, write),
            at::PWMC => self.pwm.write(offset, write),
            at::TCTL => self.timer.write(offset, write),
            at::SPIMDATA => self.spi.write(offset, write),
            at::USTCNT => self.uart.write(offset, write),
            at::LSSA => self.lcd.write(offset, write),
            at::RTCTIME => self.rtc.write(offset, write),
            at::DRAMMC => self.dram.write(offset, write),
            _ => {}
        }
    }

    pub(crate) fn advance(&mut self, elapsed: Ticks) {
        // 5.3.1.3: in sleep only the crystal runs.
        let elapsed = Ticks { system: self.power.advance(elapsed), ..elapsed };
        self.pwm.advance(elapsed);
        self.timer.advance(elapsed);
        self.spi.advance(elapsed.system);
        self.uart.advance(elapsed.system);
        self.rtc.advance(elapsed.crystal);
        self.update_requests();
    }

    /// Carries each peripheral's request line to the interrupt controller.
    pub(crate) fn update_requests(&mut self) {
        self.interrupts.set_internal_requests(
            flag(self.spi.requests(), source::SPI)
                | flag(self.timer.requests(), source::TIMER)
                | flag(self.uart.requests(), source::UART)
                | flag(self.pwm.requests(), source::PWM)
                | self.rtc.requests()
                | self.ports.requests(),
        );
        let unmasked = self.interrupts.status();
        if unmasked != 0 {
            self.power.end_gating();
        }
        if unmasked & !self.ports.edge_sources() != 0 {
            self.power.wake();
        }
    }

    /// Whether the CPU can neither execute nor take an interrupt: it is asleep, or hung.
    #[inline]
    pub(crate) fn cpu_is_frozen(&self) -> bool {
        self.power.is_asleep() || self.system.bus_is_hung
    }

    /// Whether the CPU cannot execute just now.
    #[inline]
    pub(crate) fn cpu_is_held(&self) -> bool {
        self.cpu_is_frozen() || self.power.cpu_gated()
    }

    /// How long until a request line may next rise, the watchdog bite, or the PLL stop or lock.
    pub(crate) fn next_event(&self) -> Ticks {
        let events = [
            self.power.next_event(),
            self.pwm.next_event(),
            self.timer.next_event(),
            self.spi.next_event(),
            self.uart.next_event(),
            self.rtc.next_event(),
        ];
        let next = events.into_iter().fold(Ticks::NEVER, Ticks::earlier);
        if self.power.is_asleep() { Ticks::crystal(next.crystal) } else { next }
    }
}
