//! A machine's parts, its counts, and its plan for the next event.

use std::fmt;
use std::sync::Arc;

use emu_core::{Clocks, Cpu, DoubleFault, Ram};

use super::charge::Charge;
use crate::accounting::Ledger;
use crate::chip::END_OF_TIME;
use crate::{Account, Breakdown, Chip, Config, ConfigError, FLASH_SIZE, Hertz, WaitStates};

/// What holds until the next event, so that re-entering a run needs no arithmetic.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    pub(super) level: u8,
    /// The time of the chip's next event.
    pub(super) event: Clocks,
}

/// An emulated device. Its times are real clocks since power-on, stalled and idle ones included.
#[derive(Clone)]
pub struct Machine {
    pub(super) cpu: Cpu<Chip>,
    pub(super) ledger: Ledger,
    pub(super) plan: Plan,
    /// The part of charged calls whose time has yet to pass.
    pub(super) owed: Charge,
}

impl Machine {
    /// A machine at power-on, with `flash` at the start of its flash memory. Follow with
    /// [`reset`](Self::reset) or [`apply_firmware_settings`](Self::apply_firmware_settings).
    pub fn new(config: Config, flash: Arc<[u8]>) -> Result<Self, ConfigError> {
        config.check()?;
        if flash.len() > FLASH_SIZE as usize {
            return Err(ConfigError::FlashSize(flash.len()));
        }
        let mut cpu = Cpu::new(Chip::new(config, flash), Ram::new(config.ram_size()));
        cpu.bus.reset_chip(&mut cpu.backplane);
        Ok(Self { cpu, ledger: Ledger::default(), plan: Plan::default(), owed: Charge::default() })
    }

    /// Changes the timing model of a running machine. The board must stay the same.
    pub fn reconfigure(&mut self, config: Config) -> Result<(), ConfigError> {
        config.check()?;
        let board = |config: &Config| (config.device.board(), config.extended_memory);
        if board(&config) != board(self.config()) {
            return Err(ConfigError::Board(config.device));
        }
        self.cpu.bus.reconfigure(config, &mut self.cpu.backplane);
        Ok(())
    }

    /// Resets the chip and starts the CPU from the vectors in flash. RAM and the time of day stay.
    pub fn reset(&mut self) -> Result<(), DoubleFault> {
        self.owed = Charge::default();
        self.cpu.bus.reset_chip(&mut self.cpu.backplane);
        self.cpu.reset()
    }

    /// Starts the timer's period, the RTC's second, refresh and LCD DMA afresh, and drops their
    /// pending flags, so that the counts that follow do not depend on the time so far.
    pub fn restart_phase(&mut self) {
        self.cpu.bus.restart_phase(&mut self.cpu.backplane);
    }

    #[inline]
    pub(super) fn interrupt_is_due(&self) -> bool {
        self.plan.level > self.cpu.registers.interrupt_mask()
    }

    #[inline]
    pub(super) fn keep_plan_current(&mut self) {
        if self.cpu.bus.disturbed || self.now() >= self.plan.event {
            self.replan();
        }
    }

    #[inline(never)]
    fn replan(&mut self) {
        let chip = &mut self.cpu.bus;
        chip.catch_up(&self.cpu.backplane);
        chip.disturbed = false;
        let peripherals = &chip.peripherals;
        let level = if peripherals.cpu_is_frozen() { 0 } else { peripherals.interrupts.level() };
        // An interrupt that is due will move the next event, so this plan is only for the present.
        let is_due = level > self.cpu.registers.interrupt_mask();
        let event = if is_due { Clocks(0) } else { chip.next_event(false).min(END_OF_TIME) };
        self.plan = Plan { level, event };
    }

    /// Books the instructions from here on to `account`.
    pub fn set_account(&mut self, account: Account) {
        self.ledger.settle(&self.cpu.backplane.timeline);
        self.ledger.account = account;
    }

    fn settled_ledger(&self) -> Ledger {
        let mut ledger = self.ledger.clone();
        ledger.settle(&self.cpu.backplane.timeline);
        ledger
    }

    /// The time since power-on.
    #[inline]
    pub fn now(&self) -> Clocks {
        self.cpu.bus.now(&self.cpu.backplane)
    }

    /// What the time since power-on was spent on.
    pub fn breakdown(&self) -> Breakdown {
        let timeline = &self.cpu.backplane.timeline;
        Breakdown {
            refresh: timeline.refresh_stalls(),
            lcd_dma: timeline.dma_stalls(),
            idle: self.cpu.bus.idle,
            ..self.settled_ledger().totals
        }
    }

    /// The instructions executed for [`Account::Program`].
    pub fn instructions(&self) -> u64 {
        self.settled_ledger().instructions
    }

    /// The read cycles made in flash since power-on.
    pub fn flash_cycles(&self) -> u64 {
        self.cpu.bus.flash_cycles + self.cpu.backplane.timeline.rom_cycles()
    }

    /// The system clock, as the PLL is set now.
    pub fn clock(&self) -> Hertz {
        Hertz(self.cpu.bus.system_hz.try_into().unwrap_or(u32::MAX))
    }

    /// What the machine was built from.
    pub fn config(&self) -> &Config {
        &self.cpu.bus.config
    }

    /// The wait states in force.
    #[inline]
    pub fn wait_states(&self) -> WaitStates {
        self.cpu.bus.map.wait_states()
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Machine")
            .field("config", self.config())
            .field("now", &self.now())
            .field("registers", &self.cpu.registers)
            .finish_non_exhaustive()
    }
}
