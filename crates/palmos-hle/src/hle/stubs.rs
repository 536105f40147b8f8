//! The flash image: addresses that guest code can call or return to, to reach the host.
//!
//! Each stub is one `TRAP #15`, told from a system call by its address.

use std::sync::{Arc, LazyLock};

use emu_core::Address;
use mc68ez328::FLASH_BASE;

use crate::Trap;

pub(super) const TRAP_15: [u8; 2] = [0x4E, 0x4F];
const RTE: [u8; 2] = [0x4E, 0x73];
const ILLEGAL: [u8; 2] = [0x4A, 0xFC];

const ROUTINES_END: u32 = FLASH_BASE.0 + 2 * Trap::SYSTEM_CALLS as u32;
/// Where a library's entry point returns to.
pub(super) const LIBRARY_INSTALLED: Address = Address(ROUTINES_END);
/// The handler of all interrupts, for a guest that hooks one and passes it on.
pub(super) const INTERRUPT_HANDLER: Address = Address(ROUTINES_END + 2);
/// The handler of all other exceptions.
pub(super) const CRASH_HANDLER: Address = Address(ROUTINES_END + 6);
/// Where the guest's own handler returns to, if its interrupt came while the task slept.
pub(super) const SLEEP: Address = Address(ROUTINES_END + 10);

pub(super) static FLASH: LazyLock<Arc<[u8]>> = LazyLock::new(|| {
    let routines = TRAP_15.repeat(Trap::SYSTEM_CALLS);
    [&routines[..], &TRAP_15, &TRAP_15, &RTE, &ILLEGAL, &ILLEGAL, &TRAP_15].concat().into()
});

/// The address at which a system call can be reached with `JSR`.
pub(super) fn routine(trap: Trap) -> Address {
    FLASH_BASE + 2 * trap.index() as u32
}

/// The inverse of [`routine`].
pub(super) fn routine_at(address: Address) -> Option<Trap> {
    let within = (FLASH_BASE.0..ROUTINES_END).contains(&address.0);
    within.then(|| Trap::from_word(((address.0 - FLASH_BASE.0) / 2) as u16))
}
