//! The CPU against the test vectors of SingleStepTests/m68000, in the folder that
//! `SINGLE_STEP_TESTS` names.

mod recording_bus;
#[cfg(feature = "translator")]
mod translated;
mod vectors;

use std::fmt::Debug;

use emu_core::{Address, Bus, Cpu, Exception, Ram, Stop};
use recording_bus::RecordingBus;
use vectors::{Case, State};

/// One thing in which our CPU and a test vector differ.
#[derive(Debug, thiserror::Error)]
#[error("{what} {ours}, not {expected}")]
struct Mismatch {
    what: String,
    ours: String,
    expected: String,
}

/// Applies `check` to every case, and fails with the first mismatches of each file.
fn check_all(mut check: impl FnMut(&Case) -> Result<(), Mismatch>) {
    let folder = std::env::var_os("SINGLE_STEP_TESTS")
        .expect("set SINGLE_STEP_TESTS to a folder of SingleStepTests/m68000 .json.bin files");
    let entries = std::fs::read_dir(&folder).expect("SINGLE_STEP_TESTS names no readable folder");
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.to_string_lossy().ends_with(".json.bin"));
    files.sort();
    let (mut total, mut failed) = (0, 0);
    for path in &files {
        let cases = vectors::parse(&std::fs::read(path).unwrap());
        let failures: Vec<_> =
            cases.iter().filter_map(|case| Some((&case.name, check(case).err()?))).collect();
        for (name, difference) in failures.iter().take(2) {
            println!("{name} (one of {}): {difference}", failures.len());
        }
        total += cases.len();
        failed += failures.len();
    }
    println!("{} of {total} cases in {} files pass", total - failed, files.len());
    assert!(total > 0, "no .json.bin file in {folder:?}");
    assert_eq!(failed, 0);
}

fn same<T: PartialEq + Debug>(what: &str, ours: T, expected: T) -> Result<(), Mismatch> {
    (ours == expected).then_some(()).ok_or_else(|| Mismatch {
        what: what.to_owned(),
        ours: format!("{ours:X?}"),
        expected: format!("{expected:X?}"),
    })
}

/// Memory must be in place: the queue is filled from it.
fn set_registers(cpu: &mut Cpu<impl Bus>, state: &State) {
    cpu.registers.set_sr(state.sr);
    cpu.registers.set_stack_pointers(Address(state.usp), Address(state.ssp));
    (0..8).for_each(|n| cpu.registers.set_d(n, state.general[n]));
    (0..7).for_each(|n| cpu.registers.set_a(n, state.general[8 + n]));
    cpu.jump(Address(state.pc) - 4);
    assert_eq!(cpu.registers.prefetch(), state.prefetch);
}

/// A case takes in any exception but a trace.
fn finish(cpu: &mut Cpu<impl Bus>, stop: Stop) {
    match stop {
        Stop::Exception(Exception::Trace) => {}
        Stop::Exception(exception) => cpu.take(exception).unwrap(),
        _ => {}
    }
}

fn compare_state(cpu: &Cpu<impl Bus>, case: &Case) -> Result<(), Mismatch> {
    let (ours, after) = (&cpu.registers, &case.after);
    (0..8).try_for_each(|n| same(&format!("d{n}"), ours.d(n), after.general[n]))?;
    (0..7).try_for_each(|n| same(&format!("a{n}"), ours.a(n), after.general[8 + n]))?;
    same("stack pointers", ours.stack_pointers(), (Address(after.usp), Address(after.ssp)))?;
    same("sr", ours.sr(), after.sr)?;
    same("pc", ours.pc() + if cpu.is_stopped() { 0 } else { 4 }, Address(after.pc))?;
    same("prefetch", ours.prefetch(), after.prefetch)?;
    for &(address, word) in &after.memory {
        same(&format!("word at {address:X}"), cpu.peek(Address(address)).unwrap_or(0), word)?;
    }
    same("clocks", cpu.backplane.timeline.now().0, case.clocks)
}

#[test]
#[ignore = "needs SINGLE_STEP_TESTS"]
fn the_interpreter_matches_state_clocks_and_bus_cycles() {
    check_all(|case| {
        let memory = case.before.memory.iter().copied().collect();
        let mut cpu = Cpu::new(RecordingBus { memory, ..Default::default() }, Ram::new(0));
        set_registers(&mut cpu, &case.before);
        let stop = cpu.step();
        finish(&mut cpu, stop);
        for (ours, expected) in cpu.bus.transactions.iter().zip(&case.transactions) {
            same("bus cycle", ours, expected)?;
        }
        same("number of bus cycles", cpu.bus.transactions.len(), case.transactions.len())?;
        compare_state(&cpu, case)
    });
}
