//! Each instruction of a run, as it happens. Nothing here prints.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use emu_core::{Address, Backplane, Direction, Registers, Width};
use palmos_hle::{System, Trap};
use serde::Serialize;

use crate::error::suggestion;
use crate::guest::Phase;
use crate::measure::Unwatched;
use crate::subject::Subject;
use crate::symbols::Symbols;
use crate::watch::{Code, Step, Witness, watch};
use crate::{Error, Result};

/// What to show.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub(crate) phase: Option<Phase>,
    /// When an entry must begin. The run is given up at its end.
    pub(crate) cycles: Range<u64>,
    /// The functions in which it must lie; any, if there are none.
    pub(crate) symbols: Vec<String>,
    pub(crate) os: bool,
    pub(crate) bus: bool,
    pub(crate) registers: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    /// The clocks of all before it, shown or not.
    pub(crate) cycle: u64,
    pub(crate) clocks: u64,
    #[serde(flatten)]
    pub(crate) what: What,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum What {
    Instruction {
        address: u32,
        place: String,
        text: String,
        /// The new values of those that have changed since the instruction before.
        #[serde(skip_serializing_if = "Option::is_none")]
        registers: Option<BTreeMap<&'static str, u32>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        bus: Option<Vec<BusCycle>>,
    },
    OsCall {
        name: String,
    },
    Interrupt,
}

#[derive(Debug, Serialize)]
pub(crate) struct BusCycle {
    pub(crate) cycle: u64,
    pub(crate) clocks: u64,
    /// `fetch` (a read in program space), `read` or `write`.
    pub(crate) access: &'static str,
    pub(crate) address: u32,
    pub(crate) bytes: u8,
    /// `None` if the cycle faulted.
    pub(crate) data: Option<u16>,
}

/// Where the entries go. An error ends the run.
pub(crate) trait Sink {
    fn entry(&mut self, entry: &Entry) -> io::Result<()>;

    /// The next entry may be long in coming.
    fn flush(&mut self) -> io::Result<()>;
}

/// Runs `subject`, and hands each selected entry to `sink`.
pub(crate) fn trace(subject: &Subject, selection: &Selection, sink: &mut dyn Sink) -> Result<()> {
    let mut tracer = Tracer {
        selection,
        sink,
        code: Code::default(),
        now: 0,
        registers: Registers::default(),
        is_selected: selection.symbols.is_empty(),
        is_logging: false,
        error: None,
    };
    let outcome = watch(subject, selection.phase, &mut tracer, &mut Unwatched);
    match (tracer.error, outcome) {
        (None, Ok(_) | Err(Error::Stopped)) => Ok(()),
        (Some(error), _) | (None, Err(error)) => Err(error),
    }
}

struct Tracer<'a> {
    selection: &'a Selection,
    sink: &'a mut dyn Sink,
    code: Code,
    now: u64,
    registers: Registers,
    /// Whether the last instruction lay in a selected function.
    is_selected: bool,
    is_logging: bool,
    error: Option<Error>,
}

impl Tracer<'_> {
    fn pass(&mut self, clocks: u64, is_wanted: bool, describe: impl FnOnce(&Self) -> What) {
        let is_due = self.selection.cycles.contains(&self.now) && self.error.is_none();
        if is_wanted && is_due && self.is_selected {
            let entry = Entry { cycle: self.now, clocks, what: describe(self) };
            self.error = self.sink.entry(&entry).map_err(Error::writing).err();
        }
        self.now += clocks;
    }

    /// Those of the instruction that has just taken `clocks`.
    fn bus_cycles(&self, clocks: u64, backplane: &Backplane) -> Vec<BusCycle> {
        let (log, start) = (backplane.logged_cycles(), backplane.timeline.now().0 - clocks);
        let cycles =
            log[log.partition_point(|it| it.start.0 < start)..].iter().map(|it| BusCycle {
                cycle: self.now + it.start.0 - start,
                clocks: it.clocks.0,
                access: match it.direction {
                    Direction::Read if it.cycle.program => "fetch",
                    Direction::Read => "read",
                    Direction::Write => "write",
                },
                address: it.cycle.address.0,
                bytes: if it.cycle.width == Width::Byte { 1 } else { 2 },
                data: it.data,
            });
        cycles.collect()
    }
}

fn changes(before: &Registers, after: &Registers) -> BTreeMap<&'static str, u32> {
    const NAMES: [&str; 17] = [
        "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6",
        "sp", "sr",
    ];
    let value = |registers: &Registers, number| match number {
        0..8 => registers.d(number),
        8..16 => registers.a(number - 8),
        _ => registers.sr().into(),
    };
    let changed = (0..NAMES.len()).filter(|&it| value(before, it) != value(after, it));
    changed.map(|it| (NAMES[it], value(after, it))).collect()
}

impl Witness for Tracer<'_> {
    fn loaded(&mut self, symbols: &Symbols, system: &mut System) {
        self.code = Code::new(symbols, system);
        let known = || symbols.modules.iter().flat_map(|module| module.names());
        if let Some(name) = self.selection.symbols.iter().find(|it| known().all(|name| name != *it))
        {
            let hint = suggestion(name, known());
            self.error = Some(Error::Usage(format!("no symbol is called '{name}'{hint}")));
        }
    }

    fn begin(&mut self, system: &mut System) {
        self.registers = system.registers().clone();
        self.is_logging = self.selection.bus;
    }

    fn end(&mut self, system: &mut System) {
        self.is_logging = false;
        system.machine_mut().cpu_mut().backplane.log_cycles(false);
    }

    fn instruction(&mut self, Step { address, clocks, registers, backplane }: Step) {
        let Selection { symbols, bus, registers: shows_registers, .. } = self.selection;
        if !symbols.is_empty() {
            let label = self.code.symbols.module_at(address).and_then(|it| it.label_at(address));
            self.is_selected = label.is_some_and(|label| symbols.iter().any(|it| it == label.name));
        }
        self.pass(clocks, true, |tracer| What::Instruction {
            address: address.0,
            place: tracer.code.symbols.place(address),
            text: tracer.code.instruction(address, &backplane.ram).to_string(),
            registers: shows_registers.then(|| changes(&tracer.registers, registers)),
            bus: bus.then(|| tracer.bus_cycles(clocks, backplane)),
        });
        self.registers.clone_from(registers);
    }

    fn os_call(&mut self, _: Address, trap: Trap, clocks: u64) {
        self.pass(clocks, self.selection.os, |_| What::OsCall { name: trap.to_string() });
    }

    fn interrupt(&mut self, clocks: u64) {
        self.pass(clocks, self.selection.os, |_| What::Interrupt);
    }

    fn goes_on(&mut self, system: &mut System) -> bool {
        system.machine_mut().cpu_mut().backplane.log_cycles(self.is_logging);
        self.error = self.error.take().or_else(|| self.sink.flush().map_err(Error::writing).err());
        self.error.is_none() && self.now < self.selection.cycles.end
    }
}
