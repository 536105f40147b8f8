//! The string manager.

use std::cmp::Ordering;

use emu_core::Address;

use super::format::{self, Dialect};
use crate::Database;
use crate::edition::Version;
use crate::hle::Os;
use crate::hle::abort::Outcome;
use crate::hle::costs::Term;
use crate::hle::value::NULL;

routines! {
    StrLen: length,
    StrCopy: copy,
    StrNCopy: copy_at_most,
    StrCat: |os: &mut Os, to, from| append(os, to, from, usize::MAX),
    StrNCat: |os: &mut Os, to, from, size: i16| append(os, to, from, size.max(0) as usize),
    StrCompare: |os: &mut Os, left, right| compare(os, [left, right], u32::MAX, collate),
    StrNCompare: |os: &mut Os, left, right, count| compare(os, [left, right], count, collate),
    StrCaselessCompare: |os: &mut Os, left, right| compare(os, [left, right], u32::MAX, caseless),
    StrChr: find_character,
    StrStr: find_part,
    StrToLower: to_lower,
    StrIToA: |os: &mut Os, to, value: i32| os.write_string(to, value.to_string().as_bytes()),
    StrIToH: |os: &mut Os, to, value: u32| os.write_string(to, format!("{value:08X}").as_bytes()),
    StrAToI: parse_integer,
    StrPrintF: print,
    StrVPrintF: print_from_list,
}

fn text_within(os: &mut Os, address: Address, limit: usize) -> Outcome<Vec<u8>> {
    let text = os.string_within(address, limit.min(Database::MAX_ENTRY_BYTES))?;
    os.charge(Term::TextByte, text.len());
    Ok(text)
}

fn length(os: &mut Os, text: Address) -> Outcome<u16> {
    let length = os.string(text)?.len();
    os.charge(Term::LengthByte, length);
    Ok(length as u16)
}

fn copy(os: &mut Os, to: Address, from: Address) -> Outcome<Address> {
    let text = os.scan_string(from)?;
    os.write_string(to, &text)
}

/// Unlike C's, it adds one zero if there is room, and does not pad.
fn copy_at_most(os: &mut Os, to: Address, from: Address, count: i16) -> Outcome<Address> {
    let count = count.max(0) as usize;
    let mut text = text_within(os, from, count)?;
    text.resize(count.min(text.len() + 1), 0);
    os.write(to, &text).map(|()| to)
}

/// Unlike C's, `size` is that of the whole buffer.
fn append(os: &mut Os, to: Address, from: Address, size: usize) -> Outcome<Address> {
    let used = os.scan_string(to)?.len();
    if let Some(room) = size.checked_sub(used + 1) {
        let addition = text_within(os, from, room)?;
        os.write_string(to + used as u32, &addition)?;
    }
    Ok(to)
}

fn lower(byte: u8) -> u8 {
    match byte {
        b'A'..=b'Z' | 0xC0..=0xD6 | 0xD8..=0xDE => byte + 0x20,
        0x8A | 0x8C | 0x8E => byte + 0x10,
        0x9F => 0xFF,
        _ => byte,
    }
}

/// Control characters sort first, then punctuation, digits and letters, each small letter before
/// its capital. Characters beyond ASCII follow by their codes, which Palm OS's do not.
fn rank(byte: u8) -> (u8, usize, bool) {
    const PUNCTUATION: &[u8] = b"'- \t\n\x0B\x0C\r!\"#$%&()*,./:;?@[\\]^_`{|}~+<=>";
    match PUNCTUATION.iter().position(|&other| other == byte) {
        Some(index) => (1, index, false),
        None if byte.is_ascii_control() => (0, byte.into(), false),
        None => (2, lower(byte).into(), lower(byte) != byte),
    }
}

fn collate(left: &[u8], right: &[u8]) -> Ordering {
    left.iter().copied().map(rank).cmp(right.iter().copied().map(rank))
}

fn caseless(left: &[u8], right: &[u8]) -> Ordering {
    left.iter().map(|&byte| rank(lower(byte))).cmp(right.iter().map(|&byte| rank(lower(byte))))
}

fn compare(
    os: &mut Os,
    [left, right]: [Address; 2],
    count: u32,
    order: fn(&[u8], &[u8]) -> Ordering,
) -> Outcome<i16> {
    let left = text_within(os, left, count as usize)?;
    Ok(order(&left, &text_within(os, right, count as usize)?) as i16)
}

fn find_character(os: &mut Os, start: Address, character: u16) -> Outcome<Address> {
    let with_zero = os.scan_string(start)?.into_iter().chain([0]);
    let found = with_zero.map(u16::from).position(|byte| byte == character & 0xFF);
    Ok(found.map_or(NULL, |index| start + index as u32))
}

fn find_part(os: &mut Os, start: Address, part: Address) -> Outcome<Address> {
    let (whole, part) = (os.scan_string(start)?, os.scan_string(part)?);
    for index in 0..whole.len() {
        let equal = whole[index..].iter().zip(&part).take_while(|(a, b)| a == b).count();
        os.charge(Term::TextByte, equal);
        if equal == part.len() && equal > 0 {
            return Ok(start + index as u32);
        }
    }
    Ok(NULL)
}

fn to_lower(os: &mut Os, to: Address, from: Address) -> Outcome<Address> {
    let lower: fn(u8) -> u8 = match os.version() {
        Version::V3_3 => |byte| byte.to_ascii_lowercase(),
        Version::V3_5 => lower,
    };
    let lowered: Vec<u8> = os.scan_string(from)?.into_iter().map(lower).collect();
    os.write_string(to, &lowered)
}

/// Blanks are not skipped.
fn parse_integer(os: &mut Os, address: Address) -> Outcome<i32> {
    let text = os.scan_string(address)?;
    let (sign, rest) = match &text[..] {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    let digits = rest.iter().map_while(|&byte| char::from(byte).to_digit(10));
    Ok(digits.fold(0_i32, |value, digit| value.wrapping_mul(10).wrapping_add(sign * digit as i32)))
}

fn print(os: &mut Os, to: Address, pattern: Address) -> Outcome<u16> {
    let text = format::expand(os, pattern, Dialect::Palm)?;
    os.write_string(to, &text).map(|_| text.len() as u16)
}

fn print_from_list(os: &mut Os, to: Address, pattern: Address, list: Address) -> Outcome<u16> {
    os.call.next_argument = list;
    print(os, to, pattern)
}
