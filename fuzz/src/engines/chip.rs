//! A program on two whole machines. It reads and writes the chip's registers, and takes interrupts.

use emu_core::{Clocks, Engine, Exception};
use mc68ez328::{Config, Event, Key, Machine, Point};

use super::instruction::STACK;
use super::{host, program, was_compiled};
use crate::fixtures::halves;
use crate::input::Input;
use crate::target::Outcome;

/// `ORI.W #$0700,(SP); RTE`: the request is not cleared, so the handler masks it.
const HANDLER: [u16; 3] = [0x0057, 0x0700, 0x4E73];
const MOST_INSTRUCTIONS: u64 = 20_000;
const MOST_RUNS: usize = 1000;

/// An access to a register, or to a gap between two, in one of these pages of the chip.
fn access(input: &mut Input, pages: &[u16]) -> Vec<u16> {
    let page = input.pick(pages);
    let last = match page {
        0x4 | 0xA => 0x37,
        0x1 | 0xB => 0x1B,
        _ => 0x13,
    };
    let (at, [high, low]) = (0xF000 | page << 8 | input.within(0..=last), halves(input.number()));
    match input.index(16) {
        0..5 => vec![0x31FC, low, at & !1],
        5..8 => vec![0x11FC, low & 0xFF, at],
        8 => vec![0x21FC, high, low, at & !1],
        9..12 => vec![0x1038 | (low % 8) << 9, at],
        // BCHG D0, and ADD.W D1, to a register.
        12 => vec![0x0178, at],
        13 => vec![0xD378, at & !1],
        // Allow interrupts, or STOP.
        _ => vec![input.pick(&[0x46FC, 0x46FC, 0x46FC, 0x4E72]), 0x2000],
    }
}

/// Keeps the code going. Returns whether it can.
fn answer(machine: &mut Machine, event: Event) -> bool {
    match event {
        Event::Exception(exception) => {
            let (address, stack) =
                (machine.cpu().instruction_address(), machine.cpu().registers.a(7));
            let survives = machine.take(exception).is_ok();
            host::recover(machine.cpu_mut(), address, stack);
            survives || machine.ram().window().writable >= STACK
        }
        Event::Interrupt(level) => machine.take(Exception::Interrupt(level)).is_ok(),
        Event::WatchdogReset => machine.reset().is_ok(),
        _ => true,
    }
}

fn disturb(machine: &mut Machine, [kind, x, y]: [u8; 3]) {
    let keys = [Key::Power, Key::Up, Key::HotSync];
    match kind % 16 {
        1 => machine.set_key(keys[usize::from(x) % keys.len()], y % 2 == 0),
        2 => machine.set_pen((x < 160).then_some(Point { x, y: y % 220 })),
        3 => machine.send_serial(&[x; 20]),
        4 => drop(machine.dismiss_interrupts()),
        5 => machine.restart_phase(),
        _ => {}
    }
}

pub(super) fn compare(mut input: Input) -> Outcome {
    let (mut plan, clocks) = (input.split_off(64), Config::CLOCK_RANGE);
    let mut config = Config::new(plan.device());
    config.clock = plan.pick(&[config.clock, config.clock, *clocks.start(), *clocks.end()]);
    let is_in_rom = plan.one_in(3);
    // A few peripherals at a time, so that settings that depend on each other meet.
    let pages = [3, plan.within(0..=13), plan.within(0..=13)];
    let runs = [(); 9].map(|()| {
        let longest = plan.pick(&[4000, 20_000, 40]);
        (plan.within(1..=longest), plan.any::<[u8; 3]>())
    });
    let accesses = |input: &mut Input| {
        (0..input.within(1..=4)).flat_map(|_| access(input, &pages)).collect::<Vec<_>>()
    };
    let rom = host::image(&program::generate(input, &accesses), &HANDLER);

    let mut machines = [Engine::Interpreter, Engine::Translator].map(|engine| {
        let mut machine = Machine::new(config, rom.clone()).unwrap();
        machine.apply_firmware_settings();
        machine.cpu_mut().set_engine(engine);
        host::start(machine.cpu_mut(), &rom, is_in_rom);
        machine
    });
    for &(clocks, disturbance) in runs.iter().cycle().take(MOST_RUNS) {
        // A stopped CPU lets time pass at no cost, unless a peripheral is busy.
        let pace = if machines[0].cpu().is_stopped() { 64 } else { 1 };
        let deadline = machines[0].now() + Clocks(pace * clocks);
        let [expected, found] = machines.each_mut().map(|machine| {
            disturb(machine, disturbance);
            let event = machine.run(deadline);
            let counts = (machine.breakdown(), machine.instructions(), machine.flash_cycles());
            (event, machine.cpu().registers.clone(), counts, answer(machine, event))
        });
        assert!(found == expected, "the JIT gives\n{found:X?}, not\n{expected:X?}");
        let (.., is_alive) = expected;
        if !is_alive || machines[0].instructions() > MOST_INSTRUCTIONS {
            break;
        }
    }
    let [first, second] = &mut machines;
    assert!(first.ram().bytes() == second.ram().bytes(), "the memories differ");
    assert_eq!(first.receive_serial(), second.receive_serial());
    first.screen();
    was_compiled(second.cpu())
}
