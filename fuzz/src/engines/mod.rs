//! The JIT against the interpreter.

mod board;
mod chip;
mod cpu;
mod host;
mod instruction;
mod program;
mod tallies;

use emu_core::{Bus, Cpu, Engine};

use crate::input::noise;
use crate::target::{Outcome, Subject, Target};

/// Programs on both engines: on a bare CPU, and on the whole chip.
pub static ENGINES: Target = Target {
    name: "engines",
    subjects: &[
        Subject { name: "cpu", run: cpu::compare, seeds: || noise(40, 500) },
        Subject { name: "chip", run: chip::compare, seeds: || noise(12, 400) },
    ],
    is_text: false,
    words: "",
};

/// A comparison shows little unless the JIT ran a good part of the program.
fn was_compiled<B: Bus>(cpu: &Cpu<B>) -> Outcome {
    #[cfg(feature = "translator")]
    let compiled = cpu.translated_instructions();
    #[cfg(not(feature = "translator"))]
    let compiled = 0;
    let total = cpu.backplane.timeline.instructions();
    if Engine::Translator.is_available() && 4 * compiled <= total {
        return Err(format!("only {compiled} of {total} instructions ran as compiled code").into());
    }
    Ok(())
}
