//! Turns what a run does into entries.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use bench_io::text::suggestion;
use bench_measure::error::Error as MeasureError;
use bench_measure::guest::Phase;
use bench_measure::instrument::{CodeMap, Probe, Retired, run_instrumented};
use bench_measure::run::{NoMonitor, Workload};
use bench_measure::symbols::Symbols;
use emu_core::{Address, Backplane, Direction, Registers, Width};
use palmos_hle::{OsWork, OsWorkKind, System, Trap};

use super::model::{BusCycle, Entry, EntryKind, Sink};
use super::writer::TraceWriter;
use crate::error::{Error, Result, SelectionError};

/// What to show.
#[derive(Clone, Debug)]
pub struct Selection {
    pub phase: Option<Phase>,
    /// When an entry must begin. The run is given up at its end.
    pub cycles: Range<u64>,
    /// The functions in which it must lie; any, if there are none.
    pub symbols: Vec<String>,
    pub os: bool,
    pub bus: bool,
    pub registers: bool,
}

/// Runs `workload`, and writes each selected entry to `out` as a line of text or of JSON.
pub fn write_trace(
    workload: &Workload,
    selection: &Selection,
    out: &mut dyn Write,
    is_json: bool,
) -> Result<()> {
    let mut writer = TraceWriter::new(out, is_json);
    let traced = trace(workload, selection, &mut writer);
    // What led up to a fault is still wanted.
    let finished = if traced.is_ok() || writer.has_begun() { writer.finish() } else { Ok(()) };
    traced.and(finished.map_err(output_error))
}

fn output_error(error: io::Error) -> Error {
    MeasureError::writing(error).into()
}

fn trace(workload: &Workload, selection: &Selection, sink: &mut dyn Sink) -> Result<()> {
    let mut tracer = Tracer {
        selection,
        sink,
        code: CodeMap::default(),
        now: 0,
        registers: Registers::default(),
        is_selected: selection.symbols.is_empty(),
        is_logging: false,
        error: None,
    };
    let outcome = run_instrumented(workload, selection.phase, &mut tracer, &mut NoMonitor);
    match (tracer.error, outcome) {
        (None, Ok(_) | Err(MeasureError::Stopped)) => Ok(()),
        (None, Err(error)) => Err(error.into()),
        (Some(error), _) => Err(error),
    }
}

struct Tracer<'a> {
    selection: &'a Selection,
    sink: &'a mut dyn Sink,
    code: CodeMap,
    now: u64,
    registers: Registers,
    /// Whether the last instruction lay in a selected function.
    is_selected: bool,
    is_logging: bool,
    error: Option<Error>,
}

impl Tracer<'_> {
    fn pass(&mut self, clocks: u64, is_wanted: bool, describe: impl FnOnce(&Self) -> EntryKind) {
        let is_due = self.selection.cycles.contains(&self.now) && self.error.is_none();
        if is_wanted && is_due && self.is_selected {
            let entry = Entry { cycle: self.now, clocks, kind: describe(self) };
            self.error = self.sink.entry(&entry).map_err(output_error).err();
        }
        self.now += clocks;
    }

    /// Those of the instruction that has just taken `clocks`.
    fn bus_cycles(&self, clocks: u64, backplane: &Backplane) -> Vec<BusCycle> {
        let (log, start) = (backplane.logged_cycles(), backplane.timeline.now().0 - clocks);
        let cycles =
            log[log.partition_point(|logged| logged.start.0 < start)..].iter().map(|logged| {
                BusCycle {
                    cycle: self.now + logged.start.0 - start,
                    clocks: logged.clocks.0,
                    access: match logged.direction {
                        Direction::Read if logged.cycle.program => "fetch",
                        Direction::Read => "read",
                        Direction::Write => "write",
                    },
                    address: logged.cycle.address.0,
                    bytes: if logged.cycle.width == Width::Byte { 1 } else { 2 },
                    data: logged.data,
                }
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
    let changed = (0..NAMES.len()).filter(|&number| value(before, number) != value(after, number));
    changed.map(|number| (NAMES[number], value(after, number))).collect()
}

impl Probe for Tracer<'_> {
    fn loaded(&mut self, symbols: &Symbols, system: &mut System) {
        self.code = CodeMap::new(symbols, system);
        let known = || symbols.modules.iter().flat_map(|module| module.names());
        if let Some(name) =
            self.selection.symbols.iter().find(|wanted| known().all(|name| name != *wanted))
        {
            let hint = suggestion(name, known());
            self.error = Some(SelectionError::UnknownSymbol { name: name.clone(), hint }.into());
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

    fn instruction(&mut self, Retired { address, clocks, registers, backplane }: Retired) {
        let Selection { symbols, bus, registers: shows_registers, .. } = self.selection;
        if !symbols.is_empty() {
            let label =
                self.code.symbols.module_at(address).and_then(|module| module.label_at(address));
            self.is_selected =
                label.is_some_and(|label| symbols.iter().any(|wanted| wanted == label.name));
        }
        self.pass(clocks, true, |tracer| EntryKind::Instruction {
            address: address.0,
            place: tracer.code.symbols.place(address),
            text: tracer.code.instruction(address, &backplane.ram).to_string(),
            registers: shows_registers.then(|| changes(&tracer.registers, registers)),
            bus: bus.then(|| tracer.bus_cycles(clocks, backplane)),
        });
        self.registers.clone_from(registers);
    }

    fn os_call(&mut self, _: Address, trap: Trap, clocks: u64) {
        self.pass(clocks, self.selection.os, |_| EntryKind::OsCall { name: trap.to_string() });
    }

    fn os_work(&mut self, work: OsWork) {
        let name = |_: &Self| match work.kind {
            OsWorkKind::Kernel => "kernel".to_owned(),
            _ => work.trap.to_string(),
        };
        self.pass(work.clocks.0, self.selection.os, |tracer| EntryKind::OsCall {
            name: name(tracer),
        });
    }

    fn interrupt(&mut self, clocks: u64) {
        self.pass(clocks, self.selection.os, |_| EntryKind::Interrupt);
    }

    fn should_continue(&mut self, system: &mut System) -> bool {
        system.machine_mut().cpu_mut().backplane.log_cycles(self.is_logging);
        self.error = self.error.take().or_else(|| self.sink.flush().map_err(output_error).err());
        self.error.is_none() && self.now < self.selection.cycles.end
    }
}
