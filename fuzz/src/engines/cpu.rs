//! A program on two bare CPUs, under a host that keeps disturbing it.

use emu_core::{
    Address, AluTiming, Bus, Clocks, Cpu, Engine, Exception, Ram, RamWindow, Stall, StallTable,
    Stop, disassemble,
};

use super::board::{Board, DEVICE, RAM_SIZE};
use super::instruction::{CODE, CODE_END, DATA, STACK, pointer};
use super::{program, was_compiled};
use crate::fixtures::big_endian;
use crate::input::{Input, noise};
use crate::target::Outcome;

pub(super) const HANDLER: u32 = 0x0800;
const RTE: u16 = 0x4E73;
const MOST_INSTRUCTIONS: u64 = 20_000;
const MOST_RUNS: usize = 1000;

/// What the host does between two runs.
#[derive(Clone, Copy, Debug)]
enum Disturbance {
    /// The stalls change with each idle clock up to `reach`.
    Window {
        window: RamWindow,
        reach: u8,
        scale: u32,
    },
    Timing(AluTiming),
    Write {
        address: Address,
        word: u16,
    },
    StackLimit(Address),
    Interrupt(u8),
    Status(u16),
    Skip(Clocks),
    Step,
}

impl Disturbance {
    fn window(input: &mut Input) -> Self {
        let mut size = || if input.one_in(5) { pointer(input) } else { RAM_SIZE };
        let (readable, writable) = (size(), size());
        let window = RamWindow { readable, writable, wait_states: input.within(0..=7) };
        let reach = input.pick(&[0, 0, 3, 11, 40, 255]);
        Self::Window { window, reach, scale: input.pick(&[997, 997, 13, 70_001]) }
    }

    fn any(input: &mut Input) -> Self {
        match input.index(12) {
            0 => Self::Step,
            1 => Self::window(input),
            2 => Self::Timing(AluTiming::new(input.any(), input.any())),
            3 => {
                let address = Address(CODE + 2 * input.within(0..=255));
                Self::Write { address, word: input.any() }
            }
            4..7 => Self::StackLimit(Address(STACK - input.within(0..=255))),
            7 => Self::Status(input.any::<u16>() & input.pick(&[0x271F, 0xA71F])),
            8 => Self::Skip(Clocks(input.any::<u8>().into())),
            _ => Self::Interrupt(input.within(1..=7)),
        }
    }

    fn apply(self, cpu: &mut Cpu<Board>) {
        match self {
            Self::Window { window, reach, scale } => {
                let stalls = StallTable::new(4 + u32::from(window.wait_states), |idle| {
                    let nearness = u32::from(reach.saturating_sub(idle));
                    Stall { refresh: nearness % 7 * 331, dma: scale * nearness + u32::from(reach) }
                });
                cpu.backplane.ram.set_window(window);
                cpu.backplane.timeline.set_window_stalls(&stalls);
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

/// Fills the vectors and the data, and starts `code`. Every exception leads to `handler`.
pub(super) fn load<B: Bus>(cpu: &mut Cpu<B>, code: &[u16], handler: &[u16]) {
    let parts = [
        (0, HANDLER.to_be_bytes().repeat(256)),
        (HANDLER, big_endian(handler)),
        (CODE, big_endian(code)),
        (DATA - 0x200, noise(1, 0x800).concat()),
    ];
    for (address, bytes) in parts {
        cpu.backplane.ram.write(Address(address), &bytes).unwrap();
    }
    (0..7).for_each(|number| cpu.registers.set_a(number, DATA));
    cpu.registers.set_stack_pointers(Address(STACK), Address(STACK));
    cpu.jump(Address(CODE));
}

/// After an exception at `address`: skips the instruction, and points stray registers at the data.
pub(super) fn recover<B: Bus>(cpu: &mut Cpu<B>, address: Address, stack: u32) {
    let code = cpu.backplane.ram.read(address, 10).ok();
    let next = code.map(|code| address + disassemble(address, code).length());
    let next = next.filter(|next| (CODE..CODE_END).contains(&next.0) && next.0 % 2 == 0);
    // Beyond the program's end there are zeros.
    let next = next.filter(|&next| cpu.peek(next) != Some(0));
    cpu.registers.set_sr(0x2000 | cpu.registers.sr() & 0x071F);
    for number in 0..7 {
        let pointer = cpu.registers.a(number);
        if pointer % 2 == 1 || pointer >= RAM_SIZE {
            cpu.registers.set_a(number, DATA | pointer & 0xFE);
        }
    }
    cpu.registers.set_a(7, if stack.abs_diff(STACK) < 0x400 { stack & !1 } else { STACK });
    cpu.jump(next.unwrap_or(Address(CODE)));
}

/// Runs both for `clocks`, compares all that can be seen of them, and makes them fit to go on.
fn run_both(cpus: &mut [Cpu<Board>; 2], clocks: Clocks) {
    let (start, deadline) = (cpus[0].registers.pc(), cpus[0].backplane.timeline.elapsed() + clocks);
    let [expected, found] = cpus.each_mut().map(|cpu| {
        let stop = cpu.run(deadline);
        let places = (cpu.instruction_address(), cpu.lowest_sp(), cpu.is_stopped());
        (stop, places, &cpu.registers, &cpu.backplane.timeline, &cpu.bus)
    });
    assert!(found == expected, "from {start}, the JIT gives\n{found:X?}, not\n{expected:X?}");
    let stop = expected.0;
    let [expected, found] = cpus.each_ref().map(|cpu| cpu.backplane.ram.bytes());
    assert!(found == expected, "from {start}, the memories differ");

    let has_strayed = !(HANDLER..CODE_END).contains(&cpus[0].registers.pc().0);
    for cpu in cpus.iter_mut().filter(|_| stop != Stop::Paused || has_strayed) {
        let (address, stack) = (cpu.instruction_address(), cpu.registers.a(7));
        if let Stop::Exception(exception) = stop {
            _ = cpu.take(exception);
        }
        recover(cpu, address, stack);
    }
}

pub(super) fn compare(mut input: Input) -> Outcome {
    let mut cpu = Cpu::new(Board::default(), Ram::new(RAM_SIZE));
    // Each part has its own bytes, so that a change to one leaves the others as they were.
    let (mut start, mut host) = (input.split_off(56), input.split_off(64));
    cpu.bus.protects_ram = start.any();
    Disturbance::window(&mut start).apply(&mut cpu);
    (0..8).for_each(|number| cpu.registers.set_d(number, start.number()));
    let lengths = [(); 7].map(|()| {
        let longest = host.pick(&[4000, 20_000, 300, 40]);
        Clocks(host.within(1..=longest))
    });
    let disturbances = [(); 5].map(|()| (host.within(0..=150), Disturbance::any(&mut host)));
    load(&mut cpu, &program::generate(input, &special), &[RTE]);
    cpu.watch_stack(Address(0));

    let mut cpus = [Engine::Interpreter, Engine::Translator].map(|engine| {
        let mut twin = cpu.clone();
        twin.set_engine(engine);
        twin
    });
    for (run, &clocks) in lengths.iter().cycle().take(MOST_RUNS).enumerate() {
        run_both(&mut cpus, clocks);
        if cpus[0].backplane.timeline.instructions() > MOST_INSTRUCTIONS {
            break;
        }
        for (_, disturbance) in disturbances.iter().filter(|(when, _)| *when == run) {
            cpus.iter_mut().for_each(|cpu| disturbance.apply(cpu));
        }
    }
    was_compiled(&cpus[1])
}
