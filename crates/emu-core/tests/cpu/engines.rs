//! The translator against the interpreter, on random programs in a restless machine.

use emu_core::{Address, AluTiming, Clocks, Engine, Exception, RamWindow, Stall, StallTable, Stop};
use fastrand::Rng;

use crate::machine::{CODE, DATA, Machine, NOP, RAM_SIZE, STACK, put, window};
use crate::random_code::{random_machine, recover};

/// One machine on each engine.
pub(crate) struct Twins {
    reference: Machine,
    pub(crate) translated: Machine,
    name: String,
}

impl Twins {
    pub(crate) fn new(reference: Machine, name: impl ToString) -> Self {
        let mut translated = reference.clone();
        translated.set_engine(Engine::Translator);
        Self { reference, translated, name: name.to_string() }
    }

    pub(crate) fn both(&mut self, change: impl Fn(&mut Machine)) {
        change(&mut self.reference);
        change(&mut self.translated);
    }

    /// Runs both for `clocks`, and checks everything but memory.
    pub(crate) fn run(&mut self, clocks: u64) -> Stop {
        let (start, deadline) = (
            self.reference.registers.pc(),
            self.reference.backplane.timeline.elapsed() + Clocks(clocks),
        );
        let [expected, found] = [&mut self.reference, &mut self.translated].map(|cpu| {
            let stop = cpu.run(deadline);
            (
                stop,
                &cpu.registers,
                &cpu.backplane.timeline,
                cpu.lowest_sp(),
                cpu.instruction_address(),
            )
        });
        assert!(found == expected, "{} from {start}:\n{found:X?}, not\n{expected:X?}", self.name);
        expected.0
    }

    pub(crate) fn compare_memory(&self) {
        let [expected, found] =
            [&self.reference, &self.translated].map(|cpu| cpu.backplane.ram.bytes());
        assert!(found == expected, "{}: memory differs", self.name);
    }
}

/// Stalls that change with each idle clock up to `reach`, for the window in force.
fn set_stalls(cpu: &mut Machine, reach: u8) {
    let cycle_clocks = 4 + u32::from(cpu.backplane.ram.window().wait_states);
    let table = StallTable::new(cycle_clocks, |idle| {
        let nearness = u32::from(reach.saturating_sub(idle));
        Stall { refresh: nearness % 7 * 331, dma: 997 * nearness + u32::from(reach) }
    });
    cpu.backplane.timeline.set_window_stalls(&table);
}

const REACHES: [u8; 4] = [0, 11, 40, 255];

/// Something that a machine may do to a running program.
fn disturb(twins: &mut Twins, rng: &mut Rng) {
    let (choice, small, word) = (rng.u16(..1500), rng.u8(..4), rng.u32(..60));
    let timing = AluTiming::new(rng.bool().then_some(8), rng.bool().then_some(20));
    twins.both(|cpu| match choice {
        0 => cpu.backplane.ram.set_window(window(small)),
        1 => cpu.backplane.ram.set_window(RamWindow { writable: DATA + 2 * word, ..window(small) }),
        2 => cpu.backplane.ram.set_window(RamWindow { readable: STACK, ..window(small) }),
        3 => cpu.set_timing(timing),
        4 => put(cpu, CODE + 12 + 2 * word, &[NOP]),
        5..20 => cpu.watch_stack(Address(STACK - 4 * word)),
        20..300 if cpu.registers.interrupt_mask() == 0 => {
            _ = cpu.take(Exception::Interrupt(small + 1))
        }
        _ => {}
    });
    if choice < 3 {
        twins.both(|cpu| set_stalls(cpu, REACHES[word as usize % 4]));
    }
}

fn check_seeds(seeds: std::ops::Range<u64>) {
    let (mut translated, mut total) = (0, 0);
    for seed in seeds {
        let mut rng = Rng::with_seed(seed);
        let mut cpu = random_machine(&mut rng);
        cpu.backplane
            .ram
            .set_window(RamWindow { writable: RAM_SIZE - 0x4000, ..window(rng.u8(..4)) });
        set_stalls(&mut cpu, REACHES[seed as usize % 4]);
        let mut twins = Twins::new(cpu, format!("seed {seed}"));
        for _ in 0..300 {
            let longest = [40, 2000, 20_000][rng.usize(..3)];
            if twins.run(rng.u64(1..longest)) != Stop::Paused {
                twins.both(recover);
            }
            disturb(&mut twins, &mut rng);
        }
        twins.compare_memory();
        translated += twins.translated.translated_instructions();
        total += twins.translated.backplane.timeline.instructions();
    }
    println!("{translated} of {total} instructions ran as translated code");
    assert!(3 * translated > total);
}

#[test]
fn random_programs_give_the_same_state_and_counts() {
    check_seeds(0..150);
}

#[test]
fn a_run_with_stalls_ends_at_the_first_instruction_past_its_deadline() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut whole = random_machine(&mut rng);
        set_stalls(&mut whole, REACHES[1 + seed as usize % 3]);
        let mut stepped = whole.clone();
        for _ in 0..200 {
            let deadline = whole.backplane.timeline.elapsed() + Clocks(rng.u64(1..3000));
            if whole.run(deadline) != Stop::Paused || whole.backplane.timeline.elapsed() < deadline
            {
                recover(&mut whole);
                stepped = whole.clone();
                continue;
            }
            while stepped.backplane.timeline.elapsed() < deadline {
                stepped.step();
            }
            assert_eq!(stepped.backplane.timeline.elapsed(), whole.backplane.timeline.elapsed());
        }
        assert!(whole.backplane.timeline.dma_stalls() > Clocks(0));
    }
}

#[test]
#[ignore = "takes minutes"]
fn many_more_random_programs_give_the_same_state_and_counts() {
    check_seeds(150..20_000);
}
