//! What the first release of `mc68ez328` made public.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Add, AddAssign, Mul, RangeInclusive, Sub};
use std::str::FromStr;
use std::sync::Arc;

use emu_core::{Address, Bus, Clocks, Cpu, DoubleFault, Exception, Observer, Ram};
use mc68ez328::{
    Account, Breakdown, Chip, Config, ConfigError, Cost, Device, Dismissed, Event, FLASH_BASE,
    FLASH_SIZE, Hertz, Key, Machine, Picture, Point, Register, UnknownDevice, WaitStates,
};

use crate::checks::AutoTraits;

variants! { Account => Program, OsCalls, Interrupts }
discriminants! { Account => Program = 0, OsCalls = 1, Interrupts = 2 }
implements! { Account => AutoTraits, Clone, Copy, Debug, Default, Eq, PartialEq }

fields! { Breakdown =>
    execution: Clocks, wait_states: Clocks, refresh: Clocks, lcd_dma: Clocks, os_calls: Clocks,
    interrupts: Clocks, idle: Clocks
}
implements! { Breakdown =>
    AutoTraits, Add<Output = Breakdown>, Clone, Copy, Debug, Default, Eq, PartialEq,
    Sub<Output = Breakdown>
}
items! { Breakdown =>
    total: fn(&Breakdown) -> Clocks;
}

implements! { Chip => AutoTraits, Bus, Clone, Debug }

fields! { Config =>
    device: Device, clock: Hertz, ram_wait_states: Option<u8>, rom_wait_states: Option<u8>,
    refresh_clocks: u8, lcd_line_clocks: Option<u16>
}
implements! { Config => AutoTraits, Clone, Copy, Debug, Default, Eq, Hash, PartialEq }
items! { Config =>
    CLOCK_RANGE: RangeInclusive<Hertz>;
    new: fn(Device) -> Config;
}

variants! { ConfigError => Clock(Hertz), FlashSize(usize), Board(Device) }
implements! { ConfigError => AutoTraits, Clone, Debug, Display, Eq, PartialEq, std::error::Error }

all_fields! { Cost => clocks: u64, rom_cycles: u64, ram_cycles: u64 }
implements! { Cost =>
    AutoTraits, Add<Output = Cost>, AddAssign, Clone, Copy, Debug, Default, Eq,
    Mul<u64, Output = Cost>, PartialEq
}

variants! { Device => PalmV, PalmIIIc, OneWait, Ideal }
discriminants! { Device => PalmV = 0, PalmIIIc = 1, OneWait = 2, Ideal = 3 }
implements! { Device =>
    AutoTraits, Clone, Copy, Debug, Default, Display, Eq, FromStr<Err = UnknownDevice>, Hash, Ord,
    PartialEq, PartialOrd
}
items! { Device =>
    ALL: &[Device];
    name: fn(Device) -> &'static str;
    board: fn(Device) -> Device;
    clock: fn(Device) -> Hertz;
    ram_size: fn(Device) -> u32;
    unprotected_size: fn(Device) -> u32;
    charges_interrupts: fn(Device) -> bool;
}

fields! { Dismissed => timer: bool, rtc: bool, other: bool }
implements! { Dismissed => AutoTraits, Clone, Copy, Debug, Default, Eq, PartialEq }

variants! { Event =>
    Deadline, Exception(Exception), Interrupt(u8), StackLimit, Stepped, Asleep, WatchdogReset
}
implements! { Event => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

const _: Address = FLASH_BASE;

const _: u32 = FLASH_SIZE;

const _: fn(u32) -> Hertz = Hertz;
implements! { Hertz =>
    AutoTraits, Clone, Copy, Debug, Display, Eq, Hash, Ord, PartialEq, PartialOrd
}

variants! { Key => DateBook, Address, ToDo, Memo, Up, Down, Power, Contrast, HotSync }
discriminants! { Key =>
    DateBook = 0, Address = 1, ToDo = 2, Memo = 3, Up = 4, Down = 5, Power = 6, Contrast = 7,
    HotSync = 8
}
implements! { Key => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

implements! { Machine => AutoTraits, Clone, Debug }
items! { Machine =>
    apply_firmware_settings: fn(&mut Machine);
    start_tick: fn(&mut Machine);
    cpu: fn(&Machine) -> &Cpu<Chip>;
    cpu_mut: fn(&mut Machine) -> &mut Cpu<Chip>;
    ram: fn(&Machine) -> &Ram;
    ram_mut: fn(&mut Machine) -> &mut Ram;
    flash: fn(&Machine) -> &[u8];
    bytes: fn(&Machine, Address, usize) -> Option<&[u8]>;
    read_register: fn(&mut Machine, Register) -> u32;
    write_register: fn(&mut Machine, Register, u32);
    set_key: fn(&mut Machine, Key, bool);
    set_pen: fn(&mut Machine, Option<Point>);
    send_serial: fn(&mut Machine, &[u8]);
    receive_serial: fn(&mut Machine) -> Vec<u8>;
    screen: fn(&Machine) -> Option<Picture>;
    new: fn(Config, Arc<[u8]>) -> Result<Machine, ConfigError>;
    reconfigure: fn(&mut Machine, Config) -> Result<(), ConfigError>;
    reset: fn(&mut Machine) -> Result<(), DoubleFault>;
    restart_phase: fn(&mut Machine);
    run: fn(&mut Machine, Clocks) -> Event;
    run_observed: fn(&mut Machine, Clocks, &mut dyn Observer) -> Event;
    step: fn(&mut Machine, Clocks) -> Event;
    idle: fn(&mut Machine, Clocks) -> Event;
    take: fn(&mut Machine, Exception) -> Result<(), DoubleFault>;
    dismiss_interrupts: fn(&mut Machine) -> Dismissed;
    price: fn(&Machine, Cost) -> Clocks;
    charge_call: fn(&mut Machine, Cost);
    charge_interrupt: fn(&mut Machine, Cost);
    set_account: fn(&mut Machine, Account);
    now: fn(&Machine) -> Clocks;
    breakdown: fn(&Machine) -> Breakdown;
    instructions: fn(&Machine) -> u64;
    flash_cycles: fn(&Machine) -> u64;
    clock: fn(&Machine) -> Hertz;
    config: fn(&Machine) -> &Config;
    wait_states: fn(&Machine) -> WaitStates;
}

fields! { Picture => width: u32, height: u32, pixels: Vec<[u8; 3]> }
implements! { Picture => AutoTraits, Clone, Debug, Eq, PartialEq }

all_fields! { Point => x: u8, y: u8 }
implements! { Point => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }

implements! { Register => AutoTraits, Clone, Copy, Debug, Eq, PartialEq }
constants! { Register =>
    SCR, ID, CSGBA, CSGBB, CSGBC, CSGBD, CSA, CSB, CSC, CSD, EMUCS, PLLCR, PLLFSR, PCTLR, IVR, ICR,
    IMR, ISR, IPR, PADIR, PADATA, PAPUEN, PBDIR, PBDATA, PBPUEN, PBSEL, PCDIR, PCDATA, PCPDEN,
    PCSEL, PDDIR, PDDATA, PDPUEN, PDSEL, PDPOL, PDIRQEN, PDKBEN, PDIQEG, PEDIR, PEDATA, PEPUEN,
    PESEL, PFDIR, PFDATA, PFPUEN, PFSEL, PGDIR, PGDATA, PGPUEN, PGSEL, PWMC, PWMS, PWMP, PWMCNT,
    TCTL, TPRER, TCMP, TCR, TCN, TSTAT, SPIMDATA, SPIMCONT, USTCNT, UBAUD, URX, UTX, UMISC, NIPR,
    LSSA, LVPW, LXMAX, LYMAX, LCXP, LCYP, LCWCH, LBLKC, LPICF, LPOLCF, LACDRC, LPXCD, LCKCON, LRRA,
    LPOSR, LFRCM, LGPMR, PWMR, RTCTIME, RTCALRM, WATCHDOG, RTCCTL, RTCISR, RTCIENR, STPWCH, DAYR,
    DAYALARM, DRAMMC, DRAMC, ICEMACR, ICEMAMR, ICEMCCR, ICEMCMR, ICEMCR, ICEMSR
}
items! { Register =>
    address: fn(Register) -> Address;
    bytes: fn(Register) -> u8;
}
const _: (Address, u8) = (Register::SCR.address(), Register::SCR.bytes());

implements! { UnknownDevice => AutoTraits, Clone, Debug, Display, Eq, PartialEq, std::error::Error }

fields! { WaitStates => ram: u8, rom: u8 }
implements! { WaitStates => AutoTraits, Clone, Copy, Debug, Default, Eq, PartialEq }
