//! The on-chip registers, under the manual's names (table 1-3).

use emu_core::Address;

pub(crate) const REGISTER_BASE: u32 = 0xFFFF_F000;

/// An on-chip register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub(crate) offset: u16,
    bytes: u8,
}

impl Register {
    /// Where the CPU finds it.
    pub const fn address(self) -> Address {
        Address(REGISTER_BASE + self.offset as u32)
    }

    /// Its size: 1, 2 or 4.
    pub const fn bytes(self) -> u8 {
        self.bytes
    }
}

/// Declares each register twice: as a [`Register`], and by the offset of its first word in `at`.
macro_rules! registers {
    ($($name:ident $offset:literal $bytes:literal $meaning:literal)*) => {
        impl Register {
            $(#[doc = $meaning] pub const $name: Self = Self { offset: $offset, bytes: $bytes };)*
        }

        #[allow(dead_code, reason = "registers that share a word, or repeat, are matched once")]
        pub(crate) mod at {
            $(pub(crate) const $name: u16 = $offset & !1;)*
        }
    };
}

registers! {
    SCR       0x000 1 "System control."
    ID        0x004 4 "Chip, mask and software identity."
    CSGBA     0x100 2 "Base of chip-select group A."
    CSGBB     0x102 2 "Base of chip-select group B."
    CSGBC     0x104 2 "Base of chip-select group C."
    CSGBD     0x106 2 "Base of chip-select group D."
    CSA       0x110 2 "Chip select A: flash."
    CSB       0x112 2 "Chip select B: the IIIc's display controller."
    CSC       0x114 2 "Chip select C."
    CSD       0x116 2 "Chip select D: RAM."
    EMUCS     0x118 2 "Emulation chip select."
    PLLCR     0x200 2 "PLL control."
    PLLFSR    0x202 2 "PLL frequency select."
    PCTLR     0x207 1 "Power control."
    IVR       0x300 1 "Interrupt vector base."
    ICR       0x302 2 "Polarity and edge mode of the IRQ pins."
    IMR       0x304 4 "Interrupt mask."
    ISR       0x30C 4 "Unmasked interrupt requests."
    IPR       0x310 4 "All interrupt requests."
    PADIR     0x400 1 "Port A direction."
    PADATA    0x401 1 "Port A data."
    PAPUEN    0x402 1 "Port A pull-ups."
    PBDIR     0x408 1 "Port B direction."
    PBDATA    0x409 1 "Port B data."
    PBPUEN    0x40A 1 "Port B pull-ups."
    PBSEL     0x40B 1 "Port B function select."
    PCDIR     0x410 1 "Port C direction."
    PCDATA    0x411 1 "Port C data."
    PCPDEN    0x412 1 "Port C pull-downs."
    PCSEL     0x413 1 "Port C function select."
    PDDIR     0x418 1 "Port D direction."
    PDDATA    0x419 1 "Port D data."
    PDPUEN    0x41A 1 "Port D pull-ups."
    PDSEL     0x41B 1 "Port D function select."
    PDPOL     0x41C 1 "Polarity of INT0 to INT3."
    PDIRQEN   0x41D 1 "Enables INT0 to INT3."
    PDKBEN    0x41E 1 "The pins that raise the keyboard interrupt."
    PDIQEG    0x41F 1 "Edge mode of INT0 to INT3."
    PEDIR     0x420 1 "Port E direction."
    PEDATA    0x421 1 "Port E data."
    PEPUEN    0x422 1 "Port E pull-ups."
    PESEL     0x423 1 "Port E function select."
    PFDIR     0x428 1 "Port F direction."
    PFDATA    0x429 1 "Port F data."
    PFPUEN    0x42A 1 "Port F pull-ups."
    PFSEL     0x42B 1 "Port F function select."
    PGDIR     0x430 1 "Port G direction."
    PGDATA    0x431 1 "Port G data."
    PGPUEN    0x432 1 "Port G pull-ups."
    PGSEL     0x433 1 "Port G function select."
    PWMC      0x500 2 "PWM control."
    PWMS      0x502 2 "PWM samples."
    PWMP      0x504 1 "PWM period."
    PWMCNT    0x505 1 "PWM counter."
    TCTL      0x600 2 "Timer control."
    TPRER     0x602 2 "Timer prescaler."
    TCMP      0x604 2 "Timer compare."
    TCR       0x606 2 "Timer capture."
    TCN       0x608 2 "Timer count."
    TSTAT     0x60A 2 "Timer status."
    SPIMDATA  0x800 2 "SPI master data."
    SPIMCONT  0x802 2 "SPI master control and status."
    USTCNT    0x900 2 "UART control."
    UBAUD     0x902 2 "UART baud rate."
    URX       0x904 2 "UART receiver."
    UTX       0x906 2 "UART transmitter."
    UMISC     0x908 2 "UART options."
    NIPR      0x90A 2 "UART fractional prescaler."
    LSSA      0xA00 4 "Address of the LCD's frame."
    LVPW      0xA05 1 "LCD line pitch in words."
    LXMAX     0xA08 2 "LCD width."
    LYMAX     0xA0A 2 "LCD height minus one."
    LCXP      0xA18 2 "LCD cursor column and style."
    LCYP      0xA1A 2 "LCD cursor row."
    LCWCH     0xA1C 2 "LCD cursor size."
    LBLKC     0xA1F 1 "LCD cursor blinking."
    LPICF     0xA20 1 "LCD panel bus and depth."
    LPOLCF    0xA21 1 "LCD signal polarities."
    LACDRC    0xA23 1 "LCD alternation rate."
    LPXCD     0xA25 1 "LCD pixel clock divider."
    LCKCON    0xA27 1 "LCD enable and memory timing."
    LRRA      0xA29 1 "Idle time in each LCD line."
    LPOSR     0xA2D 1 "LCD panning offset."
    LFRCM     0xA31 1 "LCD grey modulation."
    LGPMR     0xA33 1 "LCD grey palette."
    PWMR      0xA36 2 "LCD contrast."
    RTCTIME   0xB00 4 "Time of day."
    RTCALRM   0xB04 4 "Alarm time."
    WATCHDOG  0xB0A 2 "Watchdog."
    RTCCTL    0xB0C 2 "RTC control."
    RTCISR    0xB0E 2 "RTC interrupt status."
    RTCIENR   0xB10 2 "RTC interrupt enables."
    STPWCH    0xB12 2 "Minute stopwatch."
    DAYR      0xB1A 2 "Day count."
    DAYALARM  0xB1C 2 "Alarm day."
    DRAMMC    0xC00 2 "DRAM address multiplexing and refresh rate."
    DRAMC     0xC02 2 "DRAM control."
    ICEMACR   0xD00 4 "Emulation address compare."
    ICEMAMR   0xD04 4 "Emulation address mask."
    ICEMCCR   0xD08 2 "Emulation control compare."
    ICEMCMR   0xD0A 2 "Emulation control mask."
    ICEMCR    0xD0C 2 "Emulation control."
    ICEMSR    0xD0E 2 "Emulation status."
}

/// The byte lane at the even address.
pub(crate) const HIGH: u16 = 0xFF00;
/// The byte lane at the odd address.
pub(crate) const LOW: u16 = 0x00FF;

/// One write cycle to a register word. Software mixes sizes, so effects go by byte lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Write {
    data: u16,
    pub(crate) lanes: u16,
}

impl Write {
    pub(crate) fn new(data: u16, lanes: u16) -> Self {
        Self { data: data & lanes, lanes }
    }

    /// The bits written as 1.
    pub(crate) fn ones(self) -> u16 {
        self.data
    }

    /// The bits written as 0.
    pub(crate) fn zeros(self) -> u16 {
        !self.data & self.lanes
    }

    pub(crate) fn high(self) -> Option<u8> {
        (self.lanes & HIGH != 0).then_some((self.data >> 8) as u8)
    }

    pub(crate) fn low(self) -> Option<u8> {
        (self.lanes & LOW != 0).then_some(self.data as u8)
    }

    /// Changes the `writable` bits of a register.
    pub(crate) fn store(self, register: &mut u16, writable: u16) {
        *register = *register & !(self.lanes & writable) | self.data & writable;
    }

    /// Changes the `writable` bits in the half of a long register that lies at `offset`.
    pub(crate) fn store_half(self, offset: u16, register: &mut u32, writable: u32) {
        let changed = in_half(offset, self.lanes) & writable;
        *register = *register & !changed | in_half(offset, self.data) & changed;
    }
}

/// The word of a long register that lies at `offset`.
pub(crate) fn half(offset: u16, register: u32) -> u16 {
    if offset & 2 == 0 { (register >> 16) as u16 } else { register as u16 }
}

/// The inverse of [`half`].
pub(crate) fn in_half(offset: u16, word: u16) -> u32 {
    if offset & 2 == 0 { u32::from(word) << 16 } else { word.into() }
}

/// Bits `high` down to `low` of a register.
pub(crate) const fn field(register: u16, high: u32, low: u32) -> u32 {
    (register as u32 >> low) & ((2 << (high - low)) - 1)
}

/// `bit` if `condition` holds.
pub(crate) fn flag<T: Default>(condition: bool, bit: T) -> T {
    if condition { bit } else { T::default() }
}
