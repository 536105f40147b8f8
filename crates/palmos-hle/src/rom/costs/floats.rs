//! The floating-point routines, whose prices are fitted to calls with seeded operands.

use fastrand::Rng;
use mc68ez328::Cost;

use super::fit;
use super::probe::{Basis, Outcome, Probe};
use crate::Trap;
use crate::float_work::{EMULATOR, MANAGER, Operands, ROUTINES, Routine, TERMS, Work};
use crate::rom::calls::Argument::{self, Data, Long, Text, Word};

const CALLS_A_ROUTINE: usize = 600;
const ROOM: Argument = Data(&[0; 24]);

pub(super) fn measure(probe: &mut Probe) -> Outcome {
    // The rows of the traps themselves serve the selectors that compute nothing.
    const STATUS: u16 = 1;
    const VERSION: u16 = 5;
    for (trap, selector) in [(EMULATOR, STATUS), (MANAGER, VERSION)] {
        select(probe, selector);
        probe.typical(trap, &[])?;
    }

    let mut random = Rng::with_seed(1);
    for routine in ROUTINES {
        let trap = Trap::named(routine.trap);
        let samples = (0..CALLS_A_ROUTINE).map(|_| sample(probe, trap, routine, &mut random));
        let samples = samples.collect::<Outcome<Vec<_>>>()?;
        let fitted = |part: fn(&Cost) -> u64| {
            fit::prices(&Vec::from_iter(samples.iter().map(|(work, cost)| (*work, part(cost)))))
        };
        let clocks = fitted(|cost| cost.clocks);
        let (rom, ram) = (fitted(|cost| cost.rom_cycles), fitted(|cost| cost.ram_cycles));
        for (index, term) in TERMS.iter().enumerate() {
            let cost =
                Cost { clocks: clocks[index], rom_cycles: rom[index], ram_cycles: ram[index] };
            if cost != Cost::default() {
                probe.record(routine.name, term, cost, Basis::Fitted);
            }
        }
    }
    Ok(())
}

fn select(probe: &mut Probe, selector: u16) {
    probe.handheld.machine.cpu_mut().registers.set_d(2, selector.into());
}

fn sample(
    probe: &mut Probe,
    trap: Trap,
    routine: &Routine,
    random: &mut Rng,
) -> Outcome<(Work, Cost)> {
    let selector = routine.selectors[random.usize(..routine.selectors.len())];
    let bytes = operands(routine.operands, random);
    let mut arguments = Vec::from_iter(routine.has_hidden_pointer.then_some(ROOM));
    match routine.operands {
        Operands::LongDouble => arguments.push(Data(&bytes)),
        Operands::Text => arguments.push(Text(&bytes)),
        _ => {
            arguments.extend(bytes.as_chunks().0.iter().map(|&long| Long(u32::from_be_bytes(long))))
        }
    }
    // What may follow: the pointers for a decimal form, or the default accuracy of a sum.
    arguments.extend(if routine.has_hidden_pointer { [Word(0); 3] } else { [ROOM; 3] });
    select(probe, selector);
    Ok(((routine.work)(selector, &bytes), probe.time(trap, &arguments, None)?.0))
}

fn operands(operands: Operands, random: &mut Rng) -> Vec<u8> {
    let first = number(random);
    match operands {
        Operands::Integer { bytes } => {
            let value = random.i64(..) >> random.usize(64 - 8 * bytes..64);
            value.to_be_bytes()[8 - bytes..].to_vec()
        }
        Operands::Numbers { bytes, count } => {
            let second = match random.u8(..4) {
                0 => first * (1.0 + power_of_two(-random.i64(1..40))) * sign(random),
                1 => first * power_of_two(-random.i64(0..60)) * (1.0 + random.f64()),
                _ => number(random),
            };
            let encode = |value: f64| match bytes {
                4 => (value as f32).to_be_bytes().to_vec(),
                _ => value.to_be_bytes().to_vec(),
            };
            [first, second][..count].iter().copied().flat_map(encode).collect()
        }
        Operands::LongDouble => first.to_be_bytes().to_vec(),
        Operands::Text if random.bool() => format!("{first:.*e}", random.usize(..9)).into_bytes(),
        Operands::Text => format!("{first:.*}", random.usize(..5)).into_bytes(),
    }
}

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

fn sign(random: &mut Rng) -> f64 {
    if random.bool() { 1.0 } else { -1.0 }
}

/// Programs compute with zeros and short constants as well as with full significands.
fn number(random: &mut Rng) -> f64 {
    let fraction_bits = match random.u8(..10) {
        0 => return 0.0,
        1..=3 => random.u32(..12),
        4 | 5 => random.u32(12..52),
        _ => 52,
    };
    let significand =
        f64::from_bits((1.0 + random.f64()).to_bits() & u64::MAX << (52 - fraction_bits));
    significand * power_of_two(random.i64(-40..40) >> random.u32(..4)) * sign(random)
}
