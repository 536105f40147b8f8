//! What the default engine leaves to the interpreter. The measure is instructions, never time.

use emu_core::{Address, Clocks, Engine, Stop};

use crate::machine::{CODE, Machine, machine, window};

/// Runs in slices, as a machine with a timer does, and returns the share that ran translated.
fn translated_share(cpu: &mut Machine, slices: u64) -> f64 {
    cpu.set_engine(Engine::Auto);
    for slice in 1..=slices {
        assert_eq!(cpu.run(Clocks(100_000 * slice)), Stop::Paused);
    }
    cpu.translated_instructions() as f64 / cpu.backplane.timeline.instructions() as f64
}

#[test]
fn wide_lukewarm_code_is_mostly_left_alone_and_still_meets_its_deadlines() {
    // addq.l #1,d0 many times over; jmp back
    let mut cpu = machine(&[vec![0x5280; 50_000], vec![0x4EF8, CODE as u16]].concat());
    assert!(translated_share(&mut cpu, 2400) < 0.1);
}

#[test]
fn translations_outlive_wait_states_that_keep_changing() {
    let mut cpu = machine(&[0x5280, 0x60FC]);
    cpu.set_engine(Engine::Translator);
    for slice in 1..=200 {
        cpu.backplane.ram.set_window(window(slice % 3));
        cpu.jump(Address(CODE));
        let before = (cpu.backplane.timeline.instructions(), cpu.translated_instructions());
        // Enough deadlines for each setting to get its fine code in the first slices.
        for _ in 0..8 {
            cpu.run(cpu.backplane.timeline.now() + Clocks(2000));
        }
        let all = cpu.backplane.timeline.instructions() - before.0;
        let interpreted = all - (cpu.translated_instructions() - before.1);
        assert!(slice < 10 || interpreted < 8, "{interpreted} in slice {slice}");
    }
}

#[test]
fn a_loop_that_deadlines_keep_ending_is_translated_right_up_to_them() {
    // addq.l #1,d0 forty times over; bra back
    let mut cpu = machine(&[vec![0x5280; 40], vec![0x60AE]].concat());
    cpu.set_engine(Engine::Translator);
    let mut interpreted_in = |slices: u64| {
        let interpreted =
            |cpu: &Machine| cpu.backplane.timeline.instructions() - cpu.translated_instructions();
        let before = interpreted(&cpu);
        for _ in 0..slices {
            assert_eq!(cpu.run(cpu.backplane.timeline.now() + Clocks(5003)), Stop::Paused);
        }
        interpreted(&cpu) - before
    };
    interpreted_in(50);
    assert!(interpreted_in(100) < 50);
}
