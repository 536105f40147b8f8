//! A program on two bare CPUs, under a host that keeps disturbing it.

use std::sync::Arc;

use emu_core::{
    Address, AluTiming, Clocks, Cpu, Engine, Exception, Ram, RamWindow, RomWindow, Stall,
    StallTable, Stop,
};

use super::board::{Board, DEVICE, RAM_SIZE};
use super::instruction::{CODE, DATA, ROM, ROM_SIZE, STACK, pointer};
use super::tallies::Tallies;
use super::{host, program, was_compiled};
use crate::input::Input;
use crate::target::Outcome;

const RTE: u16 = 0x4E73;
const MOST_INSTRUCTIONS: u64 = 20_000;
const MOST_RUNS: usize = 1000;

/// They change with each idle clock up to `reach`.
#[derive(Clone, Copy, Debug)]
struct Stalls {
    reach: u8,
    scale: u32,
}

impl Stalls {
    fn any(input: &mut Input) -> Self {
        Self {
            reach: input.pick(&[0, 0, 3, 11, 40, 255]),
            scale: input.pick(&[997, 997, 13, 70_001]),
        }
    }

    fn table(self, wait_states: u8) -> StallTable {
        StallTable::new(4 + u32::from(wait_states), |idle| {
            let nearness = u32::from(self.reach.saturating_sub(idle));
            Stall {
                refresh: nearness % 7 * 331,
                dma: self.scale * nearness + u32::from(self.reach),
            }
        })
    }
}

/// What the host does between two runs.
#[derive(Clone, Copy, Debug)]
enum Disturbance {
    Ram(RamWindow, Stalls),
    Rom(RomWindow, Stalls),
    Timing(AluTiming),
    Write { address: Address, word: u16 },
    StackLimit(Address),
    Interrupt(u8),
    Status(u16),
    Skip(Clocks),
    Step,
}

impl Disturbance {
    fn ram_window(input: &mut Input) -> Self {
        let mut size = || if input.one_in(5) { pointer(input) } else { RAM_SIZE };
        let (readable, writable) = (size(), size());
        let window = RamWindow { readable, writable, wait_states: input.within(0..=7) };
        Self::Ram(window, Stalls::any(input))
    }

    fn rom_window(input: &mut Input) -> Self {
        let length = input.pick(&[ROM_SIZE, ROM_SIZE, ROM_SIZE, DATA, CODE + 0x100]);
        let window = RomWindow { base: Address(ROM), length, wait_states: input.within(0..=7) };
        Self::Rom(window, Stalls::any(input))
    }

    fn any(input: &mut Input) -> Self {
        match input.index(13) {
            0 => Self::Step,
            1 => Self::ram_window(input),
            2 => Self::Timing(AluTiming::new(input.any(), input.any())),
            3 => {
                let address = Address(CODE + 2 * input.within(0..=255));
                Self::Write { address, word: input.any() }
            }
            4..7 => Self::StackLimit(Address(STACK - input.within(0..=255))),
            7 => Self::Status(input.any::<u16>() & input.pick(&[0x271F, 0xA71F])),
            8 => Self::Skip(Clocks(input.any::<u8>().into())),
            9 => Self::rom_window(input),
            _ => Self::Interrupt(input.within(1..=7)),
        }
    }

    fn apply(self, cpu: &mut Cpu<Board>, rom: &Arc<[u8]>) {
        match self {
            Self::Ram(window, stalls) => {
                cpu.backplane.ram.set_window(window);
                cpu.backplane.timeline.set_window_stalls(&stalls.table(window.wait_states));
            }
            Self::Rom(window, stalls) => {
                cpu.backplane.map_rom(rom, window);
                cpu.backplane.timeline.set_rom_stalls(&stalls.table(window.wait_states));
            }
            Self::Timing(timing) => cpu.set_timing(timing),
            Self::Write { address, word } => {
                cpu.backplane.ram.write(address, &word.to_be_bytes()).unwrap();
            }
            Self::StackLimit(limit) => cpu.watch_stack(limit),
            Self::Interrupt(level) => _ = cpu.take(Exception::Interrupt(level)),
            Self::Status(sr) => cpu.registers.set_sr(sr),
            Self::Skip(clocks) => cpu.backplane.timeline.skip(clocks),
            Self::Step => _ = cpu.step(),
        }
    }
}

fn special(input: &mut Input) -> Vec<u16> {
    let (register, device) = (input.within(0..=7u16), DEVICE as u16);
    match input.index(8) {
        // Read the clock, or pause.
        0..3 => vec![0x3038 | register << 9, device],
        3 => vec![0x31C0 | register, device],
        // CHK, or TRAPV.
        4 => vec![input.pick(&[0x4181 | register << 9, 0x4E76])],
        // Any word at all.
        5 => vec![input.any()],
        // Push a register, and pop it into the condition codes.
        _ => vec![0x3F00 | register, 0x44DF],
    }
}

struct Twin {
    cpu: Cpu<Board>,
    /// If the run is profiled.
    tallies: Option<Tallies>,
}

/// Runs both for `clocks`, compares all that can be seen of them, and makes them fit to go on.
fn run_both(twins: &mut [Twin; 2], clocks: Clocks) {
    let first = &twins[0].cpu;
    let (start, deadline) = (first.registers.pc(), first.backplane.timeline.elapsed() + clocks);
    let [expected, found] = twins.each_mut().map(|Twin { cpu, tallies }| {
        let stop = match tallies {
            Some(tallies) => tallies.run(cpu, deadline),
            None => cpu.run(deadline),
        };
        let places = (cpu.instruction_address(), cpu.lowest_sp(), cpu.is_stopped());
        (stop, places, &cpu.registers, &cpu.backplane.timeline, &cpu.bus)
    });
    assert!(found == expected, "from {start}, the JIT gives\n{found:X?}, not\n{expected:X?}");
    let stop = expected.0;
    let [expected, found] = twins.each_ref().map(|twin| twin.cpu.backplane.ram.bytes());
    assert!(found == expected, "from {start}, the memories differ");

    if stop == Stop::Paused && host::is_code(twins[0].cpu.registers.pc()) {
        return;
    }
    for Twin { cpu, .. } in twins {
        let (address, stack) = (cpu.instruction_address(), cpu.registers.a(7));
        if let Stop::Exception(exception) = stop {
            _ = cpu.take(exception);
        }
        host::recover(cpu, address, stack);
    }
}

pub(super) fn compare(mut input: Input) -> Outcome {
    // Each part has its own bytes, so that a change to one leaves the others as they were.
    let (mut setup, mut plan) = (input.split_off(64), input.split_off(64));
    let rom = host::image(&program::generate(input, &special), &[RTE]);
    let mut cpu = Cpu::new(Board::default(), Ram::new(RAM_SIZE));
    let [is_in_rom, is_profiled, lacks_guards] = [3, 4, 8].map(|times| setup.one_in(times));
    cpu.bus.protects_ram = setup.any();
    Disturbance::ram_window(&mut setup).apply(&mut cpu, &rom);
    Disturbance::rom_window(&mut setup).apply(&mut cpu, &rom);
    (0..8).for_each(|number| cpu.registers.set_d(number, setup.number()));
    host::start(&mut cpu, &rom, is_in_rom);
    cpu.watch_stack(Address(0));
    let lengths = [(); 7].map(|()| {
        let longest = plan.pick(&[4000, 20_000, 300, 40]);
        Clocks(plan.within(1..=longest))
    });
    let disturbances = [(); 5].map(|()| (plan.within(0..=150), Disturbance::any(&mut plan)));

    let mut twins = [Engine::Interpreter, Engine::Translator].map(|engine| {
        let mut cpu = cpu.clone();
        cpu.set_engine(engine);
        if lacks_guards {
            #[cfg(feature = "translator")]
            cpu.backplane.ram.drop_guards();
        }
        Twin { cpu, tallies: is_profiled.then(Tallies::default) }
    });
    for (run, &clocks) in lengths.iter().cycle().take(MOST_RUNS).enumerate() {
        run_both(&mut twins, clocks);
        if twins[0].cpu.backplane.timeline.instructions() > MOST_INSTRUCTIONS {
            break;
        }
        for (_, disturbance) in disturbances.iter().filter(|(when, _)| *when == run) {
            twins.iter_mut().for_each(|twin| disturbance.apply(&mut twin.cpu, &rom));
        }
    }
    let [expected, found] =
        twins.each_mut().map(|Twin { cpu, tallies }| tallies.as_mut().map(|own| own.total(cpu)));
    assert!(found == expected, "the JIT's profile is\n{found:X?}, not\n{expected:X?}");
    was_compiled(&twins[1].cpu)
}
