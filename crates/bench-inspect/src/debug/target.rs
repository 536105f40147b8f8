//! What GDB can ask of a guest that stands still.

use std::convert::Infallible;

use bench_io::text::printable;
use bench_measure::symbols::Symbols;
use emu_core::{Address, Clocks};
use gdbstub::common::Signal;
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::singlethread::{
    SingleThreadBase, SingleThreadResume, SingleThreadResumeOps, SingleThreadSingleStep,
    SingleThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::{
    Breakpoints, BreakpointsOps, HwBreakpoint, HwBreakpointOps, HwWatchpoint, HwWatchpointOps,
    SwBreakpoint, SwBreakpointOps, WatchKind,
};
use gdbstub::target::ext::monitor_cmd::{ConsoleOutput, MonitorCmd, MonitorCmdOps, outputln};
use gdbstub::target::ext::section_offsets::{Offsets, SectionOffsets, SectionOffsetsOps};
use gdbstub::target::{Target, TargetError, TargetResult};
use mc68ez328::FLASH_BASE;
use palmos_hle::System;

use super::arch::{M68000, RegisterFile};
use super::control::{Control, Watchpoint};
use crate::error::Result;

const HELP: &str =
    "monitor cycles   the cycles since the timer started, and since the last time of asking
monitor where    the PC, by the names that bench-runner knows
monitor symbols  the addresses of the functions in RAM that have MacsBug names";

pub(super) struct Debuggee {
    /// The real system only within [`with_system`](Self::with_system): the stub cannot borrow it.
    system: System,
    pub(super) symbols: Symbols,
    pub(super) control: Control,
    /// When the last sample's timer started, and when it stopped.
    pub(super) timer: Option<(Clocks, Option<Clocks>)>,
    last_asked: Clocks,
    pub(super) was_changed: bool,
}

impl Debuggee {
    pub(super) fn new(symbols: Symbols, system: System) -> Self {
        let (control, last_asked) = (Control::default(), system.now());
        Self { system, symbols, control, timer: None, last_asked, was_changed: false }
    }

    pub(super) fn with_system<T>(
        &mut self,
        system: &mut System,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        std::mem::swap(&mut self.system, system);
        let result = work(self);
        std::mem::swap(&mut self.system, system);
        result
    }

    fn cycles(&mut self) -> String {
        let now = self.system.now();
        let timed = match self.timer {
            None => "the timer has not started".to_owned(),
            Some((start, None)) => format!("{} cycles since the timer started", now - start),
            Some((start, Some(end))) => format!("the timer stopped at {} cycles", end - start),
        };
        format!(
            "{timed}; {} since the last look",
            now - std::mem::replace(&mut self.last_asked, now)
        )
    }

    fn routines(&self) -> String {
        let lines =
            self.symbols.modules.iter().filter(|module| module.start < FLASH_BASE).flat_map(
                |module| {
                    module.routines.iter().map(|routine| {
                        format!("{} {}", module.start + routine.offsets.start, routine.name)
                    })
                },
            );
        let lines: Vec<_> = lines.collect();
        if lines.is_empty() { "there are none".to_owned() } else { lines.join("\n") }
    }
}

impl Target for Debuggee {
    type Arch = M68000;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, M68000, Infallible> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn support_monitor_cmd(&mut self) -> Option<MonitorCmdOps<'_, Self>> {
        Some(self)
    }

    fn support_section_offsets(&mut self) -> Option<SectionOffsetsOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadBase for Debuggee {
    fn read_registers(&mut self, file: &mut RegisterFile) -> TargetResult<(), Self> {
        *file = RegisterFile::of(self.system.registers());
        Ok(())
    }

    fn write_registers(&mut self, file: &RegisterFile) -> TargetResult<(), Self> {
        let cpu = self.system.machine_mut().cpu_mut();
        let old = RegisterFile::of(&cpu.registers);
        if file.0[RegisterFile::PC] % 2 == 1 {
            return Err(TargetError::NonFatal);
        }
        for (number, &value) in
            file.0.iter().enumerate().filter(|&(number, new)| old.0[number] != *new)
        {
            match number {
                ..RegisterFile::A0 => cpu.registers.set_d(number, value),
                RegisterFile::SR => cpu.registers.set_sr(value as u16),
                RegisterFile::PC => cpu.jump(Address(value)),
                _ => cpu.registers.set_a(number - RegisterFile::A0, value),
            }
            self.was_changed = true;
        }
        Ok(())
    }

    fn read_addrs(&mut self, start: u32, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        // `gdbstub` would go on to the next piece, and overflow its address.
        let end = start.checked_add(bytes.len() as u32).ok_or(TargetError::NonFatal)?;
        let cpu = self.system.machine().cpu();
        let read = bytes.iter_mut().zip(start..end).map_while(|(byte, address)| {
            *byte = cpu.peek(Address(address & !1))?.to_be_bytes()[address as usize % 2];
            Some(())
        });
        Some(read.count()).filter(|&count| count > 0).ok_or(TargetError::NonFatal)
    }

    fn write_addrs(&mut self, start: u32, bytes: &[u8]) -> TargetResult<(), Self> {
        // GDB writes nothing to find out which packets it may use.
        if bytes.is_empty() {
            return Ok(());
        }
        self.system.write(Address(start), bytes).map_err(drop)?;
        self.was_changed = true;
        let cpu = self.system.machine_mut().cpu_mut();
        let pc = cpu.registers.pc();
        if pc.0 < start + bytes.len() as u32 && start < (pc + 4).0 {
            // The prefetch queue holds the old words.
            cpu.jump(pc);
        }
        Ok(())
    }

    fn support_resume(&mut self) -> Option<SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadResume for Debuggee {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.control.is_stepping = false;
        Ok(())
    }

    fn support_single_step(&mut self) -> Option<SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadSingleStep for Debuggee {
    fn step(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.control.is_stepping = true;
        Ok(())
    }
}

impl Breakpoints for Debuggee {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_breakpoint(&mut self) -> Option<HwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_watchpoint(&mut self) -> Option<HwWatchpointOps<'_, Self>> {
        Some(self)
    }
}

impl SwBreakpoint for Debuggee {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.control.breakpoints.insert(address);
        Ok(true)
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        Ok(self.control.breakpoints.remove(&address))
    }
}

impl HwBreakpoint for Debuggee {
    fn add_hw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.control.hardware_breakpoints.insert(address);
        Ok(true)
    }

    fn remove_hw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        Ok(self.control.hardware_breakpoints.remove(&address))
    }
}

impl HwWatchpoint for Debuggee {
    fn add_hw_watchpoint(
        &mut self,
        start: u32,
        length: u32,
        kind: WatchKind,
    ) -> TargetResult<bool, Self> {
        self.control
            .watchpoints
            .push(Watchpoint { bytes: start..start.saturating_add(length), kind });
        Ok(true)
    }

    fn remove_hw_watchpoint(
        &mut self,
        start: u32,
        length: u32,
        kind: WatchKind,
    ) -> TargetResult<bool, Self> {
        let unwanted = Watchpoint { bytes: start..start.saturating_add(length), kind };
        let index = self.control.watchpoints.iter().position(|watchpoint| *watchpoint == unwanted);
        Ok(index.map(|index| self.control.watchpoints.remove(index)).is_some())
    }
}

impl MonitorCmd for Debuggee {
    fn handle_monitor_cmd(
        &mut self,
        command: &[u8],
        mut out: ConsoleOutput<'_>,
    ) -> Result<(), Infallible> {
        let pc = self.system.registers().pc();
        let answer = match &command.trim_ascii().to_ascii_lowercase()[..] {
            b"cycles" => self.cycles(),
            b"where" => self.symbols.describe(pc).unwrap_or_else(|| pc.to_string()),
            b"symbols" => self.routines(),
            _ => HELP.to_owned(),
        };
        outputln!(out, "{}", printable(&answer));
        Ok(())
    }
}

/// GDB moves the symbols of the file that it was started with to where that code lies.
impl SectionOffsets for Debuggee {
    fn get_section_offsets(&mut self) -> Result<Offsets<u32>, Infallible> {
        let offset = self.symbols.images().first().map_or(0, |first| first.offset);
        Ok(Offsets::Sections { text: offset, data: offset, bss: None })
    }
}
