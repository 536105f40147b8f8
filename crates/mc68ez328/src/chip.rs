//! The chip on its board: routes bus cycles, keeps the peripherals' time, and knows what is next.

use std::sync::Arc;

use emu_core::{Address, Backplane, Bus, BusCycle, BusError, Clocks, Direction, Ram, Width};

use crate::Config;
use crate::board::Board;
use crate::contention::{Contention, Load};
use crate::memory_map::{MemoryMap, Target};
use crate::peripherals::power::{CRYSTAL_HZ, multiplier};
use crate::peripherals::system::Violation;
use crate::peripherals::{Peripherals, Ticks, divide};
use crate::register::{HIGH, LOW, Write, at};

/// Time goes no further, so that no count can overflow. It is 146 years at 1 GHz.
pub(crate) const END_OF_TIME: Clocks = Clocks(1 << 62);
/// 3.1: how long a cycle without DTACK lasts.
const TIME_OUT: Clocks = Clocks(128);
/// What is read when nothing drives the data bus.
const OPEN_BUS: u16 = 0xFFFF;

/// Where a bus cycle ends up.
enum Route {
    Register(u16),
    Memory(Target, u32),
}

/// Everything on the CPU's bus. Reach it through a [`Machine`](crate::Machine).
#[derive(Clone, Debug)]
pub struct Chip {
    pub(crate) config: Config,
    pub(crate) peripherals: Peripherals,
    pub(crate) board: Board,
    pub(crate) map: MemoryMap,
    pub(crate) contention: Arc<Contention>,
    /// The time for which the CPU has been stopped or gated.
    pub(crate) idle: Clocks,
    pub(crate) system_hz: u64,
    /// Those that were outside the CPU's ROM window.
    pub(crate) flash_cycles: u64,
    /// The real time up to which the peripherals have advanced.
    caught_up: Clocks,
    /// The part of a crystal period that had passed by then, in units of 1 / `system_hz`.
    crystal_phase: u64,
    /// Whether an event may have moved, or the interrupt level changed, since the machine looked.
    pub(crate) disturbed: bool,
}

impl Chip {
    /// Call [`reset_chip`](Self::reset_chip) next.
    pub(crate) fn new(config: Config, flash: Arc<[u8]>) -> Self {
        Self {
            config,
            peripherals: Peripherals::default(),
            board: Board::new(config.device.wiring(), flash),
            map: MemoryMap::default(),
            contention: Arc::default(),
            idle: Clocks(0),
            system_hz: config.clock.0.into(),
            flash_cycles: 0,
            caught_up: Clocks(0),
            crystal_phase: 0,
            disturbed: true,
        }
    }

    pub(crate) fn reset_chip(&mut self, backplane: &mut Backplane) {
        self.change(backplane, |chip| {
            let before = std::mem::take(&mut chip.peripherals);
            chip.peripherals.rtc = before.rtc.after_reset();
            chip.peripherals.uart.host = before.uart.host;
            chip.update_pins();
        });
        self.remap(backplane);
        self.retime(backplane);
    }

    pub(crate) fn reconfigure(&mut self, config: Config, backplane: &mut Backplane) {
        self.change(backplane, |chip| chip.config = config);
        self.remap(backplane);
        self.retime(backplane);
    }

    #[inline]
    pub(crate) fn now(&self, backplane: &Backplane) -> Clocks {
        backplane.timeline.elapsed() + self.idle
    }

    /// Brings the peripherals up to the present.
    pub(crate) fn catch_up(&mut self, backplane: &Backplane) {
        self.advance_to(self.now(backplane));
    }

    fn advance_to(&mut self, now: Clocks) {
        let clocks = (now - self.caught_up).0;
        if clocks == 0 {
            return;
        }
        // Whole seconds are taken apart, so that the product fits.
        let (hz, mut rest) = (self.system_hz, 0);
        let seconds = divide(&mut rest, clocks, hz);
        let periods = divide(&mut self.crystal_phase, rest * u64::from(CRYSTAL_HZ), hz);
        let crystal = seconds.saturating_mul(CRYSTAL_HZ.into()).saturating_add(periods);
        let crystal = crystal.min(END_OF_TIME.0);
        self.caught_up = now;
        self.peripherals.power.crystal_high = 2 * self.crystal_phase >= self.system_hz;
        self.peripherals.advance(Ticks { system: clocks, crystal });
        if let Some(display) = &mut self.board.display {
            display.advance(crystal);
        }
    }

    /// Lets real time pass without the CPU.
    pub(crate) fn idle_until(&mut self, until: Clocks, backplane: &Backplane) {
        self.catch_up(backplane);
        self.idle += until - self.caught_up;
        self.advance_to(until);
        self.disturbed = true;
    }

    /// The real time of the next event, as seen from the last [`catch_up`](Self::catch_up).
    pub(crate) fn next_event(&self, cpu_stopped: bool) -> Clocks {
        let Ticks { mut system, mut crystal } = self.peripherals.next_event();
        if !cpu_stopped && !self.peripherals.cpu_is_frozen() {
            crystal = crystal.min(self.peripherals.power.next_gate_change().crystal);
        }
        if crystal != u64::MAX {
            let phase = crystal * self.system_hz - self.crystal_phase;
            system = system.min(phase.div_ceil(CRYSTAL_HZ.into()));
        }
        self.caught_up + Clocks(system)
    }

    /// Changes the peripherals or the board, at the present time.
    pub(crate) fn change<T>(
        &mut self,
        backplane: &mut Backplane,
        edit: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.catch_up(backplane);
        let result = edit(self);
        self.peripherals.update_requests();
        self.disturbed = true;
        backplane.timeline.pause();
        result
    }

    pub(crate) fn restart_phase(&mut self, backplane: &mut Backplane) {
        backplane.timeline.drop_fractions();
        self.change(backplane, |chip| {
            chip.crystal_phase = 0;
            chip.peripherals.power.crystal_high = false;
            chip.peripherals.timer.restart_phase();
            chip.peripherals.rtc.restart_phase();
        });
    }

    pub(crate) fn update_pins(&mut self) {
        let Peripherals { ports, interrupts, uart, .. } = &mut self.peripherals;
        ports.set_inputs(self.board.respond_to(ports));
        interrupts.set_pins(ports.irq_pins());
        uart.connect(ports);
    }

    fn remap(&mut self, backplane: &mut Backplane) {
        self.map = MemoryMap::new(&self.peripherals, &self.config);
        backplane.ram.set_window(self.map.ram_window());
        backplane.map_rom(&self.board.flash, self.map.rom_window().unwrap_or_default());
    }

    /// Derives the clock, and the bursts of refresh and LCD DMA, from the registers.
    fn retime(&mut self, backplane: &mut Backplane) {
        let Peripherals { power, dram, lcd, .. } = &self.peripherals;
        let usual_multiplier = multiplier(self.config.device.wiring().firmware.pllfsr);
        let hz = u64::from(self.config.clock.0) * u64::from(power.multiplier())
            / u64::from(usual_multiplier * power.system_divider());
        let phase = u128::from(self.crystal_phase) * u128::from(hz) / u128::from(self.system_hz);
        (self.system_hz, self.crystal_phase) = (hz, phase as u64);

        let ram_is_dram = self.map.ram_is_dram();
        let load = Load {
            refresh: dram.refreshes(self.config.refresh_clocks, hz),
            lcd: lcd.bursts(ram_is_dram.then_some(dram), power, self.config.lcd_overrides()),
            ram_is_dram,
            wait_states: self.map.wait_states(),
        };
        // Palm OS rewrites these registers on every tick, with the values that they have.
        if load != self.contention.load {
            self.contention = Arc::new(Contention::new(load));
            backplane.timeline.set_window_stalls(&self.contention.ram);
            backplane.timeline.set_rom_stalls(&self.contention.flash);
        }
    }

    pub(crate) fn read_register(
        &mut self,
        offset: u16,
        lanes: u16,
        backplane: &mut Backplane,
    ) -> u16 {
        self.change(backplane, |chip| chip.peripherals.read(offset, lanes))
    }

    pub(crate) fn write_register(&mut self, offset: u16, write: Write, backplane: &mut Backplane) {
        let block = offset & 0xF00;
        self.change(backplane, |chip| {
            chip.peripherals.write(offset, write);
            match block {
                at::PADIR => chip.update_pins(),
                at::SPIMDATA => {
                    let Peripherals { spi, ports, .. } = &mut chip.peripherals;
                    spi.start_exchange(ports, |bit| chip.board.converter.exchange(bit))
                }
                _ => {}
            }
        });
        let moves_memory = matches!(block, at::CSGBA | at::DRAMMC) || offset == at::PBSEL;
        if moves_memory {
            self.remap(backplane);
        }
        if moves_memory || matches!(block, at::PLLCR | at::LSSA) {
            self.retime(backplane);
        }
    }

    /// Finds a cycle's device and charges its stall and its wait states.
    #[inline]
    fn route(
        &self,
        cycle: BusCycle,
        direction: Direction,
        backplane: &mut Backplane,
    ) -> Result<Route, Violation> {
        let system = &self.peripherals.system;
        if let Some(offset) = system.register_at(cycle.address.0) {
            if !cycle.supervisor && system.is_supervisor_only() {
                return Err(Violation::Privilege);
            }
            // 4.1.2: the registers have no wait states.
            self.contention.stall_cycle(&mut backplane.timeline, false, 0);
            return Ok(Route::Register(offset));
        }
        let (region, offset) = self.map.find(cycle.address.0 & !1).ok_or(Violation::Unanswered)?;
        if !cycle.supervisor && offset >= region.group.public {
            return Err(Violation::Privilege);
        }
        if direction == Direction::Write && offset >= region.group.writable {
            return Err(Violation::WriteProtect);
        }
        let wait_states = region.wait_states(cycle.width).ok_or(Violation::Unanswered)?;
        self.contention.stall_cycle(&mut backplane.timeline, region.is_dram(), wait_states);
        backplane.timeline.wait(Clocks(wait_states.into()));
        Ok(Route::Memory(region.target(offset), offset))
    }

    /// Ends a cycle that gets no DTACK. One that hangs fails too, which aborts its instruction.
    #[cold]
    fn refuse(&mut self, violation: Violation, backplane: &mut Backplane) -> BusError {
        self.contention.stall_cycle(&mut backplane.timeline, false, TIME_OUT.0 as u8 - 4);
        backplane.timeline.wait(TIME_OUT - Clocks(4));
        self.peripherals.system.refuse(violation);
        self.disturbed = true;
        BusError
    }

    #[inline]
    fn memory_word(&self, target: Target, offset: u32, ram: &Ram) -> u16 {
        match target {
            Target::Flash => self.board.flash_word(offset),
            Target::Display => {
                self.board.display.as_ref().map_or(OPEN_BUS, |display| display.value(offset))
            }
            Target::Ram => {
                let index = mirrored(offset, ram).0 as usize;
                u16::from_be_bytes([ram.bytes()[index], ram.bytes()[index + 1]])
            }
            Target::Nothing => OPEN_BUS,
        }
    }

    /// The word at an even address outside the registers, if anything answers there.
    pub(crate) fn peek_memory(&self, address: u32, ram: &Ram) -> Option<u16> {
        let (region, offset) = self.map.find(address)?;
        Some(self.memory_word(region.target(offset), offset, ram))
    }
}

/// RAM repeats through its chip select's range, which is how the ROM finds its size.
fn mirrored(offset: u32, ram: &Ram) -> Address {
    Address(offset % ram.bytes().len() as u32)
}

fn lanes(cycle: BusCycle) -> u16 {
    match cycle.width {
        Width::Word => HIGH | LOW,
        Width::Byte if cycle.address.0 & 1 == 0 => HIGH,
        Width::Byte => LOW,
    }
}

impl Bus for Chip {
    fn read(&mut self, cycle: BusCycle, backplane: &mut Backplane) -> Result<u16, BusError> {
        let lanes = lanes(cycle);
        let word = match self.route(cycle, Direction::Read, backplane) {
            Ok(Route::Register(offset)) => self.read_register(offset, lanes, backplane),
            Ok(Route::Memory(Target::Display, offset)) => self.change(backplane, |chip| {
                chip.board.display.as_mut().map_or(OPEN_BUS, |display| display.read(offset, lanes))
            }),
            Ok(Route::Memory(target, offset)) => {
                self.flash_cycles += u64::from(target == Target::Flash);
                self.memory_word(target, offset, &backplane.ram)
            }
            Err(violation) => return Err(self.refuse(violation, backplane)),
        };
        Ok((word & lanes) >> lanes.trailing_zeros())
    }

    fn write(
        &mut self,
        cycle: BusCycle,
        data: u16,
        backplane: &mut Backplane,
    ) -> Result<(), BusError> {
        let lanes = lanes(cycle);
        let write = Write::new(data << lanes.trailing_zeros(), lanes);
        match self.route(cycle, Direction::Write, backplane) {
            Ok(Route::Register(offset)) => self.write_register(offset, write, backplane),
            Ok(Route::Memory(Target::Display, offset)) => {
                if let Some(display) = &mut self.board.display {
                    display.write(offset, write);
                }
            }
            Ok(Route::Memory(Target::Ram, offset)) => {
                let address = mirrored(offset | cycle.address.0 & 1, &backplane.ram);
                let bytes = &data.to_be_bytes()[usize::from(cycle.width == Width::Byte)..];
                backplane.ram.write(address, bytes).map_err(|_| BusError)?;
            }
            Ok(Route::Memory(Target::Flash | Target::Nothing, _)) => {}
            Err(violation) => return Err(self.refuse(violation, backplane)),
        }
        Ok(())
    }

    fn peek(&self, address: Address, backplane: &Backplane) -> Option<u16> {
        let Some(offset) = self.peripherals.system.register_at(address.0) else {
            return self.peek_memory(address.0 & !1, &backplane.ram);
        };
        let mut copy = self.clone();
        copy.catch_up(backplane);
        Some(copy.peripherals.value(offset))
    }

    fn acknowledge(&mut self, level: u8, _backplane: &mut Backplane) -> u8 {
        self.peripherals.interrupts.vector(level)
    }
}
