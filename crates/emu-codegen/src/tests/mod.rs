//! Compiled code must do what a plain evaluation of the same function does.

mod evaluation;
mod random;

use crate::{Function, HostCode};
use evaluation::State;

#[allow(unsafe_code)]
fn check(compile: impl Fn(&Function) -> Option<HostCode>) {
    for seed in 0..if crate::IS_QUICK { 1500 } else { 200 } {
        let mut rng = fastrand::Rng::with_seed(seed);
        let function = random::function(&mut rng);
        let code = compile(&function).expect("the host runs compiled code");
        for _ in 0..6 {
            let mut bytes = |length| Vec::from_iter((0..length).map(|_| rng.u8(..)));
            let mut found = State { frame: bytes(random::FRAME), memory: bytes(random::MEMORY) };
            let (mut expected, laps) = (found.clone(), rng.u32(1..6));
            // SAFETY: the function's places all lie within these two lengths.
            let result =
                unsafe { code.call(found.frame.as_mut_ptr(), found.memory.as_mut_ptr(), laps) };
            assert_eq!(result, expected.evaluate(&function, laps), "seed {seed}");
            assert_eq!(found, expected, "seed {seed}");
        }
    }
}

#[test]
fn random_functions_do_what_they_say() {
    check(HostCode::compile);
}

#[test]
#[cfg(all(target_arch = "x86_64", not(feature = "cranelift")))]
fn random_functions_do_what_they_say_without_bmi2_and_movbe() {
    check(|function| HostCode::compile_for(function, false));
}
