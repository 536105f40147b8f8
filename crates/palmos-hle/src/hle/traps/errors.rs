//! The error manager: fatal alerts, long jumps and exceptions.

use emu_core::Address;

use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::state::task::info;
use crate::hle::value::NULL;
use crate::{FaultKind, charset};

routines! {
    SysFatalAlert: |os: &mut Os, text| fatal(message(os, text)),
    ErrDisplayFileLineMsg: fatal_at,
    ErrExceptionList: |os: &mut Os| Ok(exception_list(os)),
    ErrSetJump: set_jump,
    ErrLongJump: long_jump,
    ErrThrow: throw,
}

/// A jump buffer holds D3 to D7, and then A1 to A7 with the return address in place of A1.
const FIRST_DATA_REGISTER: usize = 3;
const RETURN_ADDRESS: u32 = 20;
/// Offsets in a try frame.
const FRAME_BUFFER: u32 = 4;
const FRAME_CODE: u32 = 52;

fn message(os: &Os, text: Address) -> String {
    charset::decode_printable(&os.string_within(text, 500).unwrap_or_default())
}

fn fatal(text: String) -> Outcome {
    Err(FaultKind::Fatal(text).into())
}

fn fatal_at(os: &mut Os, file: Address, line: u16, text: Address) -> Outcome {
    fatal(format!("{}, line {line}: {}", message(os, file), message(os, text)))
}

fn exception_list(os: &Os) -> Address {
    os.task().info + info::EXCEPTION_LIST
}

fn set_jump(os: &mut Os, buffer: Address) -> Outcome<u16> {
    let registers = os.registers().clone();
    let data = (FIRST_DATA_REGISTER..8).map(|number| registers.d(number));
    let saved = data.chain([os.call.resume_at.0]).chain((2..8).map(|number| registers.a(number)));
    for (index, value) in (0..).zip(saved) {
        os.store(buffer + 4 * index, value)?;
    }
    Ok(0)
}

fn long_jump(os: &mut Os, buffer: Address, value: i16) -> Outcome<i16> {
    for (index, number) in (0..).zip(FIRST_DATA_REGISTER..8) {
        let saved = os.load(buffer + 4 * index)?;
        os.registers().set_d(number, saved);
    }
    os.call.resume_at = os.load(buffer + RETURN_ADDRESS)?;
    for (index, number) in (1..).zip(2..8) {
        let saved = os.load(buffer + RETURN_ADDRESS + 4 * index)?;
        os.registers().set_a(number, saved);
    }
    Ok(value)
}

fn throw(os: &mut Os, code: i32) -> Outcome<i16> {
    let frame: Address = os.load(exception_list(os))?;
    if frame == NULL {
        return Err(Misuse::UncaughtException(code).into());
    }
    os.store(frame + FRAME_CODE, code)?;
    long_jump(os, frame + FRAME_BUFFER, 1)
}
