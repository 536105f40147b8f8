//! The JIT against the interpreter, on random programs in a machine that keeps disturbing them.

use std::cell::Cell;

use emu_core::{Address, AluTiming, Clocks, Exception, RamWindow, Stall, StallTable, Stop};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::machine::{CODE, DATA, Machine, NOP, RAM_SIZE, STACK, machine, put, window};
use crate::program::recover;
use crate::random_code::{check, program_in_either_memory as program};
use crate::twins::Twins;

/// Stalls that change with each idle clock up to `reach`, for the window in force.
fn set_stalls(cpu: &mut Machine, reach: u8) {
    let cycle_clocks = 4 + u32::from(cpu.backplane.ram.window().wait_states);
    let table = StallTable::new(cycle_clocks, |idle| {
        let nearness = u32::from(reach.saturating_sub(idle));
        Stall { refresh: nearness % 7 * 331, dma: 997 * nearness + u32::from(reach) }
    });
    cpu.backplane.timeline.set_window_stalls(&table);
    let in_rom =
        |idle| Stall { refresh: 0, dma: 2900 * u32::from((reach / 2).saturating_sub(idle)) };
    cpu.backplane.timeline.set_rom_stalls(&StallTable::new(9, in_rom));
}

const REACHES: &[u8] = &[0, 11, 40, 255];

/// Something that a machine may do to a running program.
#[derive(Clone, Copy, Debug)]
enum Disturbance {
    /// A new RAM window, with stalls of this reach.
    Window(RamWindow, u8),
    Timing(AluTiming),
    /// A `NOP` written over the code at this address.
    Rewrite(u32),
    StackLimit(Address),
    Interrupt(u8),
}

impl Disturbance {
    fn apply(self, cpu: &mut Machine) {
        match self {
            Self::Window(window, reach) => {
                cpu.backplane.ram.set_window(window);
                set_stalls(cpu, reach);
            }
            Self::Timing(timing) => cpu.set_timing(timing),
            Self::Rewrite(address) => put(cpu, address, &[NOP]),
            Self::StackLimit(limit) => cpu.watch_stack(limit),
            Self::Interrupt(level) if cpu.registers.interrupt_mask() == 0 => {
                _ = cpu.take(Exception::Interrupt(level));
            }
            Self::Interrupt(_) => {}
        }
    }
}

/// A window with these readable and writable sizes, and any wait states and stalls.
fn new_window(sizes: impl Strategy<Value = (u32, u32)>) -> impl Strategy<Value = Disturbance> {
    (sizes, 0..4u8, select(REACHES)).prop_map(|((readable, writable), wait_states, reach)| {
        Disturbance::Window(RamWindow { readable, writable, ..window(wait_states) }, reach)
    })
}

/// Those that drop translated code are rare, or little would be translated.
fn disturbance() -> impl Strategy<Value = Disturbance> {
    let sizes = prop_oneof![
        Just((RAM_SIZE, RAM_SIZE)),
        (0..60u32).prop_map(|word| (RAM_SIZE, DATA + 2 * word)),
        Just((STACK, RAM_SIZE)),
    ];
    let timing = (option::of(Just(8)), option::of(Just(20)))
        .prop_map(|(shift, multiply)| Disturbance::Timing(AluTiming::new(shift, multiply)));
    prop_oneof![
        3 => new_window(sizes),
        1 => timing,
        1 => (0..60u32).prop_map(|word| Disturbance::Rewrite(CODE + 12 + 2 * word)),
        15 => (0..60u32).prop_map(|long| Disturbance::StackLimit(Address(STACK - 4 * long))),
        280 => (1..=4u8).prop_map(Disturbance::Interrupt),
    ]
}

/// About 300 runs: the clocks of each, and what happens after it.
fn schedule() -> impl Strategy<Value = Vec<(u64, Option<Disturbance>)>> {
    let clocks = prop_oneof![1..40u64, 1..2000u64, 1..20_000u64];
    vec((clocks, option::weighted(0.2, disturbance())).no_shrink(), 1..600)
}

fn compare_engines(cases: u32) {
    // For programs in RAM, and in a ROM.
    let shares = [(); 2].map(|()| Cell::new((0, 0)));
    let first_window = new_window(Just((RAM_SIZE, RAM_SIZE - 0x4000)));
    check(cases, (program(), first_window, schedule()), |(program, first_window, schedule)| {
        let mut twins = Twins::new(program.load(), "the run");
        twins.both(|cpu| first_window.apply(cpu));
        for (clocks, disturbance) in schedule {
            if twins.try_run(clocks)? != Stop::Paused {
                twins.both(recover);
            }
            if let Some(disturbance) = disturbance {
                twins.both(|cpu| disturbance.apply(cpu));
            }
        }
        prop_assert!(twins.have_the_same_memory());
        let share = &shares[usize::from(program.origin != 0)];
        let ((translated, total), cpu) = (share.get(), &twins.translated);
        let instructions = cpu.backplane.timeline.instructions();
        share.set((translated + cpu.translated_instructions(), total + instructions));
        Ok(())
    });
    for (translated, total) in shares.map(Cell::into_inner) {
        println!("{translated} of {total} instructions ran as translated code");
        assert!(3 * translated > total);
    }
}

#[test]
fn random_programs_give_the_same_state_and_counts() {
    compare_engines(300);
}

#[test]
fn a_run_with_stalls_ends_at_the_first_instruction_past_its_deadline() {
    let stalled = Cell::new(0);
    let runs = vec((1..3000u64).no_shrink(), 1..400);
    check(40, (program(), select(&REACHES[1..]), runs), |(program, reach, runs)| {
        let elapsed = |cpu: &Machine| cpu.backplane.timeline.elapsed();
        let mut whole = program.load();
        set_stalls(&mut whole, reach);
        let mut stepped = whole.clone();
        for clocks in runs {
            let deadline = elapsed(&whole) + Clocks(clocks);
            if whole.run(deadline) != Stop::Paused || elapsed(&whole) < deadline {
                recover(&mut whole);
                stepped = whole.clone();
                continue;
            }
            while elapsed(&stepped) < deadline {
                stepped.step();
            }
            prop_assert_eq!(elapsed(&stepped), elapsed(&whole));
        }
        stalled.set(stalled.get() + u32::from(whole.backplane.timeline.dma_stalls() > Clocks(0)));
        Ok(())
    });
    assert_eq!(stalled.get(), 40, "every program meets stalls");
}

#[test]
fn a_stack_that_has_been_at_zero_still_stops_when_it_wraps() {
    // subq.l #2,sp; nop; bra.s to the start
    let mut cpu = machine(&[0x558F, NOP, 0x60FA]);
    cpu.registers.set_a(7, 0);
    cpu.watch_stack(Address(0x100));
    cpu.registers.set_a(7, 0x400);
    let mut twins = Twins::new(cpu, "the loop");
    assert_eq!(twins.run(100_000), Stop::StackLimit);
    assert_eq!(twins.translated.registers.sp(), Address(0xFFFF_FFFE));
    assert!(twins.translated.translated_instructions() > 1000);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_random_programs_give_the_same_state_and_counts() {
    compare_engines(20_000);
}
