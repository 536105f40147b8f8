//! The names that CodeWarrior leaves in the code, for debuggers.
//!
//! A function's last instruction is followed by a byte 0x80 + the name's length (or 0x80 and then
//! the length), the name, padding to a word, and a word with the size of its constants.

use std::ops::Range;

const RTS: [u8; 2] = [0x4E, 0x75];
const JMP_A0: [u8; 2] = [0x4E, 0xD0];
const LINK_A6: [u8; 2] = [0x4E, 0x56];

/// A function that is named by its trailer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routine {
    pub name: String,
    /// Its instructions, within the resource.
    pub offsets: Range<u32>,
}

pub(super) fn routines(code: &[u8]) -> Vec<Routine> {
    let mut routines = Vec::new();
    let (mut start, mut end) = (0, 0);
    while let Some(word) = code.get(end..end + 2) {
        if word == LINK_A6 {
            // What came before is a table, or a function without a name.
            start = end;
        }
        end += 2;
        if (word == RTS || word == JMP_A0)
            && let Some((name, length)) = trailer(&code[end..])
        {
            routines.push(Routine { name: name.to_owned(), offsets: start as u32..end as u32 });
            end += length;
            start = end;
        }
    }
    routines
}

/// The name at the start of `bytes`, and the distance to the next function.
fn trailer(bytes: &[u8]) -> Option<(&str, usize)> {
    let (first, length) = match *bytes {
        [0x80, length @ 1..=0xFF, ..] => (2, usize::from(length)),
        [length @ 0x81..=0x9F, ..] => (1, usize::from(length - 0x80)),
        _ => return None,
    };
    let name = str::from_utf8(bytes.get(first..first + length)?).ok()?;
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_%.@$<>,".contains(c));
    let after = (first + length).next_multiple_of(2);
    let constants = u16::from_be_bytes(*bytes.get(after..)?.first_chunk()?);
    let total = after + 2 + usize::from(constants).next_multiple_of(2);
    (is_name && total <= bytes.len()).then_some((name, total))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(parts: &[&[u8]]) -> Vec<(String, Range<u32>)> {
        routines(&parts.concat())
            .into_iter()
            .map(|routine| (routine.name, routine.offsets))
            .collect()
    }

    #[test]
    fn a_function_starts_behind_the_constants_of_the_last() {
        let code: [&[u8]; 6] =
            [&LINK_A6, &RTS, b"\x84Open\0\0\x02Nu", &LINK_A6, &JMP_A0, b"\x80\x03Big\0\0\0"];
        assert_eq!(found(&code), [("Open".into(), 0..4), ("Big".into(), 14..18)]);
    }

    #[test]
    fn a_function_without_a_name_is_no_part_of_the_next() {
        assert_eq!(found(&[&RTS, &LINK_A6, &RTS, b"\x81F\0\0"]), [("F".into(), 2..6)]);
    }

    #[test]
    fn code_and_cut_off_names_are_no_names() {
        for tail in [&b"\x82\x40\x30\x01\0\0"[..], b"\x85Op", b"\x81F\0\x08", b"\x80"] {
            assert_eq!(found(&[&RTS, tail]), []);
        }
    }
}
