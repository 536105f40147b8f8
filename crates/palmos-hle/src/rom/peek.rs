//! Reads memory and the call that is about to be made, at no cost to the device.

use emu_core::{Address, Exception};
use mc68ez328::Machine;

use crate::{Trap, charset};

const FATAL_ALERT: Trap = Trap(0xA0AD);
const FAILED_ASSERTION: Trap = Trap(0xA084);

pub(super) fn read<const N: usize>(machine: &Machine, address: Address) -> [u8; N] {
    machine.bytes(address, N).and_then(|bytes| bytes.try_into().ok()).unwrap_or([0; N])
}

/// The long that lies `offset` bytes above the stack pointer.
pub(super) fn stacked(machine: &Machine, offset: u32) -> u32 {
    u32::from_be_bytes(read(machine, machine.cpu().registers.sp() + offset))
}

/// The call that an untaken exception would make.
pub(super) fn trap_of(machine: &Machine, exception: Exception) -> Option<Trap> {
    let word = machine.cpu().registers.prefetch()[1];
    (exception == Exception::Trap(15)).then(|| Trap::from_word(word))
}

/// The text of the alert that an untaken exception would raise.
pub(super) fn fatal_alert(machine: &Machine, exception: Exception) -> Option<String> {
    const LONGEST: u32 = 200;
    let text = |offset| {
        let start = Address(stacked(machine, offset));
        let bytes = (0..LONGEST).map(|index| read::<1>(machine, start + index)[0]);
        charset::decode_printable(&bytes.take_while(|&byte| byte != 0).collect::<Vec<u8>>())
    };
    match trap_of(machine, exception)? {
        FATAL_ALERT => Some(text(0)),
        FAILED_ASSERTION => {
            Some(format!("{}, line {}: {}", text(0), stacked(machine, 4) >> 16, text(6)))
        }
        _ => None,
    }
}
