//! Random code on the whole machine, chip registers included. Both engines must agree on all of it.

use emu_core::{Address, Clocks, Engine, Exception, disassemble};
use fastrand::Rng;
use mc68ez328::{Config, Event, Key, Machine, Point};

use crate::case::{Case, engines, pick, used_its_engine};
use crate::mutate;

const HANDLER: u32 = 0x0800;
const CODE: u32 = 0x1000;
const DATA: u32 = 0x4000;
const STACK: u32 = 0x7000;
/// `ORI.W #$0700,(SP); RTE`: the request is not cleared, so the handler masks it.
const HANDLER_CODE: [u16; 3] = [0x0057, 0x0700, 0x4E73];

pub(super) fn bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// The short address of a register, or of a gap between two, in one of these pages of the chip.
fn register(random: &mut Rng, pages: &[u16]) -> u16 {
    let page = pick(random, pages);
    let length = match page {
        0x4 | 0xA => 0x38,
        0x1 | 0xB => 0x1C,
        _ => 0x14,
    };
    0xF000 | page << 8 | random.u16(..length)
}

fn instruction(random: &mut Rng, pages: &[u16]) -> Vec<u16> {
    let (at, value) = (register(random, pages), mutate::number(random));
    let (high, low) = ((value >> 16) as u16, value as u16);
    match random.u8(..32) {
        0..6 => vec![0x31FC, low, at & !1],
        6..9 => vec![0x11FC, low & 0xFF, at],
        9 => vec![0x21FC, high, low, at & !1],
        10 | 11 => vec![0x1038 | random.u16(..8) << 9, at],
        // BCHG D0, and ADD.W D1, to a register.
        12 => vec![0x0178, at],
        13 => vec![0xD378, at & !1],
        // LEA of a register, of the code, or of anywhere.
        14 => vec![0x41F8 | random.u16(..7) << 9, pick(random, &[at & !1, CODE as u16, low])],
        // Allow interrupts, or STOP.
        15 => vec![pick(random, &[0x46FC, 0x46FC, 0x46FC, 0x4E72]), 0x2000],
        // A short delay, which the JIT soon takes over.
        16 => vec![0x7E00 | random.u16(..40), 0x51CF, 0xFFFE],
        _ => {
            let operands = (0..4).map(|_| pick(random, &[at & !1, low, 2 * (low % 32), 0]));
            let mut words: Vec<u16> = operands.collect();
            words.insert(0, random.u16(..) & pick(random, &[0xFFFF, 0xFFC7, 0x4FFF]));
            words.truncate(disassemble(Address(CODE), &bytes(&words)).length() as usize / 2);
            words
        }
    }
}

fn machine(config: Config, engine: Engine, code: &[u16]) -> Machine {
    let mut machine = Machine::new(config, bytes(code).into()).unwrap();
    machine.apply_firmware_settings();
    let vectors = HANDLER.to_be_bytes().repeat(256);
    for (at, contents) in [(0, vectors), (HANDLER, bytes(&HANDLER_CODE)), (CODE, bytes(code))] {
        machine.ram_mut().write(Address(at), &contents).unwrap();
    }
    machine.cpu_mut().set_engine(engine);
    resume(&mut machine, Address(CODE));
    machine
}

fn resume(machine: &mut Machine, at: Address) {
    let cpu = machine.cpu_mut();
    cpu.registers.set_sr(cpu.registers.sr() & 0x071F | 0x2000);
    (0..8).for_each(|n| cpu.registers.set_a(n, if n == 7 { STACK } else { DATA }));
    cpu.jump(at);
}

/// Keeps the code going. Returns whether it can.
fn answer(machine: &mut Machine, event: Event, code_end: u32) -> bool {
    match event {
        Event::Exception(exception) => {
            let at = machine.cpu().instruction_address();
            let next = machine.bytes(at, 10).map(|code| at + disassemble(at, code).length());
            let survives = machine.take(exception).is_ok();
            let next = next.filter(|next| (CODE..code_end).contains(&next.0));
            resume(machine, next.unwrap_or(Address(CODE)));
            survives || machine.ram().window().writable >= STACK
        }
        Event::Interrupt(level) => machine.take(Exception::Interrupt(level)).is_ok(),
        Event::WatchdogReset => machine.reset().is_ok(),
        _ => true,
    }
}

fn disturb(machine: &mut Machine, mut random: Rng) {
    let point = Point { x: random.u8(..160), y: random.u8(..220) };
    match random.u8(..64) {
        0 => {
            machine.set_key(pick(&mut random, &[Key::Power, Key::Up, Key::HotSync]), random.bool())
        }
        1 => machine.set_pen(random.bool().then_some(point)),
        2 => machine.send_serial(&[random.u8(..); 20]),
        3 => drop(machine.dismiss_interrupts()),
        4 => machine.restart_phase(),
        _ => {}
    }
}

pub(super) fn code(case: &mut Case) -> bool {
    let mut config = Config::new(case.device());
    let (random, clocks) = (&mut case.random, Config::CLOCK_RANGE);
    config.clock = pick(random, &[config.clock, config.clock, *clocks.start(), *clocks.end()]);
    // A few peripherals at a time, so that settings that depend on each other meet.
    let pages: Vec<u16> = (0..random.u8(1..4)).map(|_| random.u16(..14)).chain([3]).collect();
    let mut code: Vec<u16> =
        (0..random.u8(4..40)).flat_map(|_| instruction(random, &pages)).collect();
    code.extend([0x4EF8, CODE as u16]);

    let mut machines = engines().map(|engine| machine(config, engine, &code));
    let mut is_alive = true;
    for _ in 0..300 {
        // A stopped CPU lets hours pass at no cost, unless a peripheral is busy.
        let longest = if machines[0].cpu().is_stopped() { 20 } else { 12 };
        let (bits, host) = (random.u32(..longest), random.fork());
        let deadline = machines[0].now() + Clocks(random.u64(..2 << bits));
        let [expected, found] = machines.each_mut().map(|machine| {
            disturb(machine, host.clone());
            let event = machine.run(deadline);
            let state = (event, machine.cpu().registers.clone(), machine.breakdown());
            is_alive = answer(machine, event, CODE + 2 * code.len() as u32);
            state
        });
        assert_eq!(expected, found, "the engines differ");
        if !is_alive {
            break;
        }
    }
    let [first, second] = &mut machines;
    assert!(first.ram().bytes() == second.ram().bytes(), "the engines' memories differ");
    assert_eq!(first.receive_serial(), second.receive_serial());
    first.screen();
    is_alive && first.instructions() > 2000 && used_its_engine(second)
}
