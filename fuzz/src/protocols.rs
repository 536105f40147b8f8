//! The two parties that make requests of a running machine.

use crate::input::noise;
use crate::target::{Subject, Target};
use crate::{gdb, system_calls};

/// GDB's packets, and a guest's system calls with their format strings and numbers.
pub static PROTOCOLS: Target = Target {
    name: "protocols",
    subjects: &[
        Subject { name: "gdb", run: gdb::session, seeds: gdb::sessions },
        Subject { name: "system-calls", run: system_calls::run, seeds: || noise(3, 3000) },
    ],
    is_text: true,
    words: "ffffffff fffffffe 1fffff 10c00000 fffff000 vCont;c vKill;1 QStartNoAckMode qAttached \
        Hg0 p11 P0= Z1, %s %*ld %-9999x %c %% 1.5e-300",
};
