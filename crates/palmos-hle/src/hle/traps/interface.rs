//! What a small program needs of the user interface: events, and ways to show text.

use emu_core::Address;

use crate::hle::Os;
use crate::hle::abort::Outcome;
use crate::hle::costs::Term;
use crate::hle::kernel::abi::nothing;
use crate::hle::value::NULL;
use crate::{FourCc, charset};

routines! {
    EvtGetEvent: next_event,
    SysHandleEvent: |_: &mut Os| Ok(false),
    SndPlaySystemSound: nothing,
    WinDrawChars: draw,
    WinDrawChar: |os: &mut Os, character: u16, _x: i16, y| Ok(os.output.draw(&[character as u8], y)?),
    WinEraseRectangle: nothing,
    WinCopyRectangle: nothing,
    RctSetRectangle: set_rectangle,
    FntCharWidth: character_width,
    FrmCustomAlert: alert,
}

const EVENT_BYTES: usize = 24;
const NIL_EVENT: u16 = 0;
const STOP_EVENT: u16 = 22;
/// A program that polls while it works may do so this often. One that only polls ends then.
const PATIENT_POLLS: u32 = 100_000;

fn next_event(os: &mut Os, event: Address, timeout: i32) -> Outcome {
    os.services.polls = os.services.polls.saturating_add(1);
    let is_busy = timeout == 0 && os.services.polls <= PATIENT_POLLS;
    os.edit(event, EVENT_BYTES)?.fill(0);
    os.store(event, if is_busy { NIL_EVENT } else { STOP_EVENT })
}

fn draw(os: &mut Os, text: Address, length: i16, _x: i16, y: i16) -> Outcome {
    let text = os.read(text, length.max(0) as usize)?.to_vec();
    os.charge(Term::TextByte, text.len());
    Ok(os.output.draw(&text, y)?)
}

/// In the standard font, as Palm OS answers: a hexadecimal digit for each character.
fn character_width(_: &mut Os, character: u8) -> Outcome<u16> {
    const WIDTHS: &[u8; 256] = b"\
        55555555525555555555b5886555555522486872446634255555555555236665\
        8555644662465867575566686663536435545545523528555544455666442475\
        853856664b548aaaa33554477a44855622668625485664865644356242568885\
        5555557544443233767777758666666655555584555522335555555675555656";
    let width = char::from(WIDTHS[usize::from(character)]).to_digit(16);
    Ok(width.expect("it is a digit") as u16)
}

fn set_rectangle(
    os: &mut Os,
    out: Address,
    left: u16,
    top: u16,
    width: u16,
    height: u16,
) -> Outcome {
    (0..).zip([left, top, width, height]).try_for_each(|(at, value)| os.store(out + 2 * at, value))
}

/// The message of an alert resource, which follows four words and the title.
fn alert_message(os: &Os, id: u16) -> Option<Vec<u8>> {
    let handle =
        os.store.open_for_resources().find_map(|open| open.resource(FourCc(*b"Talt"), id))?;
    let strings = os.contents(handle)?.get(8..)?;
    Some(charset::until_zero(strings.get(charset::until_zero(strings).len() + 1..)?).to_vec())
}

/// Prints the message with `^1` to `^3` filled in, and chooses the first button.
fn alert(os: &mut Os, id: u16, first: Address, second: Address, third: Address) -> Outcome<u16> {
    let mut texts = Vec::new();
    for address in [first, second, third] {
        texts.push(if address == NULL { Vec::new() } else { os.scan_string(address)? });
    }
    let Some(message) = alert_message(os, id) else {
        texts.retain(|text| !text.is_empty());
        return Ok(os.output.print_line(&texts.join(&b' ')).map(|()| 0)?);
    };
    let (mut shown, mut rest) = (Vec::new(), &message[..]);
    while let [byte, after @ ..] = rest {
        rest = match (byte, after) {
            (b'^', [digit @ b'1'..=b'3', after @ ..]) => {
                shown.append(&mut texts[usize::from(digit - b'1')]);
                after
            }
            _ => {
                shown.push(*byte);
                after
            }
        };
    }
    Ok(os.output.print_line(&shown).map(|()| 0)?)
}
