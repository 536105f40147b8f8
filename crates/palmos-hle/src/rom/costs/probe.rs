//! An application that does nothing, in whose place the host makes calls and times them.

use std::collections::HashMap;

use emu_core::{Address, Clocks, Exception};
use mc68ez328::{Cost, Device, Machine, Register};

use crate::rom::calls::Argument::{self, Long};
use crate::rom::calls::{CALL_TIMEOUT, Returned, reached};
use crate::rom::{Handheld, Rom};
use crate::{BootError, Database, FourCc, SetupError, Trap};

pub(super) const CREATOR: FourCc = FourCc(*b"BRco");
pub(super) const TABLE: FourCc = FourCc(*b"tabl");
/// How many resources the application has. The first is its code.
pub(super) const RESOURCES: u16 = 9;

pub(super) const LIBRARY_NAME: &str = "ProbeLib";
pub(super) const LIBRARY_OPEN: Trap = Trap(0xA801);
/// Where the library's only function lies in its code.
pub(super) const LIBRARY_FUNCTION: u32 = 18;
#[rustfmt::skip]
const LIBRARY_CODE: [u16; 10] = [
    0x226F, 0x0006, // movea.l 6(sp),a1
    0x41FA, 0x0008, // lea table(pc),a0
    0x2288,         // move.l a0,(a1)
    0x7000,         // moveq #0,d0
    RTS,
    6, 4,           // table: the offsets of the name and the function
    RTS,
];
const RTS: u16 = 0x4E75;

/// How far a row can be trusted.
#[derive(Clone, Copy, Debug)]
pub(super) enum Basis {
    Measured,
    /// The cost depends on arguments in a way that the table does not follow.
    Estimate,
    /// The row is one price of a model that was fitted to many calls.
    Fitted,
}

impl Basis {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Measured => "measured",
            Self::Estimate => "estimate",
            Self::Fitted => "fitted",
        }
    }
}

/// All that the CPU has done. Wait states tell RAM cycles from the rest, so a cycle in the IIIc's
/// display controller counts as the RAM cycles that wait as long.
pub(super) struct BusCounters {
    execution: u64,
    wait_states: u64,
    flash_cycles: u64,
}

impl BusCounters {
    pub(super) fn read(machine: &Machine) -> Self {
        let timeline = &machine.cpu().backplane.timeline;
        let (execution, wait_states) = (timeline.execution().0, timeline.wait_states().0);
        Self { execution, wait_states, flash_cycles: machine.flash_cycles() }
    }

    /// The work done since this reading.
    pub(super) fn cost(&self, machine: &Machine) -> Cost {
        let (now, waits) = (Self::read(machine), machine.wait_states());
        let rom_cycles = now.flash_cycles - self.flash_cycles;
        let in_ram =
            (now.wait_states - self.wait_states).saturating_sub(rom_cycles * u64::from(waits.rom));
        let ram_cycles = in_ram / u64::from(waits.ram.max(1));
        Cost { clocks: now.execution - self.execution, rom_cycles, ram_cycles }
    }
}

/// What each of `units` adds to take `less` to `more`.
pub(super) fn slope(more: Cost, less: Cost, units: u64) -> Cost {
    let each = |more: u64, less| (more.saturating_sub(less) + units / 2) / units;
    Cost {
        clocks: each(more.clocks, less.clocks),
        rom_cycles: each(more.rom_cycles, less.rom_cycles),
        ram_cycles: each(more.ram_cycles, less.ram_cycles),
    }
}

pub(super) fn minus(whole: Cost, part: Cost) -> Cost {
    slope(whole, part, 1)
}

pub(super) struct Probe {
    pub(super) handheld: Handheld,
    rows: HashMap<(String, String), (Cost, Basis)>,
}

impl Probe {
    pub(super) fn launch(rom: &Rom, device: Device) -> Result<Self, SetupError> {
        let mut library_code: Vec<u8> =
            LIBRARY_CODE.into_iter().flat_map(u16::to_be_bytes).collect();
        library_code.extend(LIBRARY_NAME.bytes().chain([0]));
        let library = Database::new(LIBRARY_NAME, FourCc::LIBRARY, CREATOR);
        let application = Database::new("Probe", FourCc::APPLICATION, CREATOR);
        let application = (1..RESOURCES)
            .fold(application.with_resource(FourCc::CODE, 1, RTS.to_be_bytes()), |database, id| {
                database.with_resource(TABLE, id, [0; 256])
            });

        let mut handheld = rom.booted(device)?;
        handheld.store(&library.with_resource(FourCc::LIBRARY, 0, library_code))?;
        let stored = handheld.store(&application)?;
        let code = stored.handles[0].expect("the code is not empty");
        handheld.switch_to(&application.name, stored.id, code, None)?;
        let mut probe = Self { handheld, rows: HashMap::new() };
        probe.typical("SysAppStartup", &[Argument::Out; 3])?;
        Ok(probe)
    }

    pub(super) fn row(&self, routine: &str, term: &str) -> Option<(Cost, Basis)> {
        self.rows.get(&(routine.to_owned(), term.to_owned())).copied()
    }

    pub(super) fn record(&mut self, routine: &str, term: &str, cost: Cost, basis: Basis) {
        self.rows.insert((routine.to_owned(), term.to_owned()), (cost, basis));
    }

    pub(super) fn term(&mut self, routine: &str, term: &str, cost: Cost) {
        self.record(routine, term, cost, Basis::Measured);
    }

    /// Makes a call, and records its cost as the routine's.
    pub(super) fn measure(&mut self, name: &str, arguments: &[Argument]) -> Outcome<Returned> {
        let (cost, returned) = self.time(Trap::named(name), arguments, None)?;
        self.term(name, "call", cost);
        Ok(returned)
    }

    /// As [`measure`](Self::measure), for a routine of which this is only one case.
    pub(super) fn typical(&mut self, name: &str, arguments: &[Argument]) -> Outcome<Returned> {
        let (cost, returned) = self.time(Trap::named(name), arguments, None)?;
        self.record(name, "call", cost, Basis::Estimate);
        Ok(returned)
    }

    pub(super) fn cost(&mut self, name: &str, arguments: &[Argument]) -> Outcome<Cost> {
        Ok(self.time(Trap::named(name), arguments, None)?.0)
    }

    /// A call's cost with interrupts held off: all of it, or as far as the instruction `until`.
    pub(super) fn time(
        &mut self,
        trap: Trap,
        arguments: &[Argument],
        until: Option<Address>,
    ) -> Outcome<(Cost, Returned)> {
        const LONGEST_DISPATCH: usize = 100;
        let mask = self.handheld.machine.read_register(Register::IMR);
        self.handheld.machine.write_register(Register::IMR, u32::MAX);
        let (meter, mut part) = (BusCounters::read(&self.handheld.machine), None);
        let returned = self.handheld.call_with(trap, arguments, |handheld, end| {
            if let Some(until) = until {
                handheld.machine.step(Clocks::NEVER);
                handheld.machine.take(Exception::Trap(15))?;
                let arrived = (0..LONGEST_DISPATCH).any(|_| {
                    handheld.machine.step(Clocks::NEVER);
                    handheld.pc() == until
                });
                if !arrived {
                    return Ok(false);
                }
                part = Some(meter.cost(&handheld.machine));
            }
            handheld.run_until(CALL_TIMEOUT, |machine, raised| reached(machine, raised, end))
        })?;
        self.handheld.machine.write_register(Register::IMR, mask);
        Ok((part.unwrap_or_else(|| meter.cost(&self.handheld.machine)), returned))
    }

    /// A zeroed chunk of the dynamic heap, from its first multiple of four on.
    pub(super) fn buffer(&mut self, bytes: u32) -> Outcome<u32> {
        let chunk = self.handheld.call("MemPtrNew", &[Long(bytes + 2)])?.non_null()?;
        self.handheld.write(Address(chunk), &vec![0; bytes as usize + 2])?;
        Ok(chunk.next_multiple_of(4))
    }
}

pub(super) type Outcome<T = ()> = Result<T, BootError>;
