//! Reads the text that is drawn from the arguments of the window manager's calls.

use std::collections::HashMap;
use std::ops::Range;

use emu_core::Address;
use mc68ez328::Machine;

use super::peek::stacked;
use crate::Trap;
use crate::backend::{Output, OutputFull};

/// `WinDrawChars`, `WinInvertChars`, `WinDrawInvertedChars` and `WinPaintChars`. None calls
/// another, and `WinDrawTruncChars`, forms, fields, lists and tables all draw through them.
const DRAW_STRING: [Trap; 4] = [Trap(0xA220), Trap(0xA222), Trap(0xA22A), Trap(0xA37F)];
/// `WinDrawChar` and `WinPaintChar`.
const DRAW_CHARACTER: [Trap; 2] = [Trap(0xA350), Trap(0xA37E)];

const FIGURE_SPACE: u8 = 0x19;
const NO_BREAK_SPACE: u8 = 0xA0;

/// The text that a call is about to draw, and its row.
pub(super) fn drawn_by(trap: Trap, machine: &Machine) -> Option<(Vec<u8>, i16)> {
    let word = |offset| (stacked(machine, offset) >> 16) as i16;
    if DRAW_STRING.contains(&trap) {
        let text = machine.bytes(Address(stacked(machine, 0)), word(4).max(0) as usize)?;
        Some((text.iter().copied().filter_map(as_text).collect(), word(8)))
    } else {
        DRAW_CHARACTER
            .contains(&trap)
            .then(|| (as_text(word(0) as u8).into_iter().collect(), word(4)))
    }
}

/// Most codes below the space are arrows, boxes and other parts of the user interface.
fn as_text(code: u8) -> Option<u8> {
    const ELLIPSIS: u8 = 0x18;
    const LATIN_ELLIPSIS: u8 = 0x85;
    match code {
        ELLIPSIS => Some(LATIN_ELLIPSIS),
        FIGURE_SPACE => Some(b' '),
        b'\t' | b'\n' | b' '.. => Some(code),
        _ => None,
    }
}

/// All that has been drawn.
#[derive(Clone, Debug, Default)]
pub(super) struct DrawnText {
    pub(super) output: Output,
    /// Each draw's place in the output, and its row.
    draws: Vec<(Range<usize>, i16)>,
}

impl DrawnText {
    pub(super) fn add(&mut self, text: &[u8], row: i16) -> Result<(), OutputFull> {
        self.output.draw(text, row)?;
        let end = self.output.bytes().len();
        self.draws.extend((!text.is_empty()).then(|| (end - text.len()..end, row)));
        Ok(())
    }
}

/// Looks for text that is drawn piece by piece: in all that is drawn, since it may be wrapped, and
/// on each row, since something else may be drawn between two typed characters.
#[derive(Clone, Debug)]
pub(super) struct TextSearch {
    wanted: Vec<u8>,
    all: Vec<u8>,
    rows: HashMap<i16, Vec<u8>>,
    last_row: Option<i16>,
    next_draw: usize,
}

impl TextSearch {
    /// The first `skip` characters of the output do not count.
    pub(super) fn new(text: &[u8], drawn: &DrawnText, skip: usize) -> Self {
        let mut wanted = Vec::new();
        text.iter().for_each(|&byte| push_evenly_spaced(&mut wanted, byte));
        let next_draw = drawn.draws.partition_point(|(place, _)| place.start < skip);
        Self { wanted, all: Vec::new(), rows: HashMap::new(), last_row: None, next_draw }
    }

    /// Whether the text ends in a draw that is new.
    pub(super) fn finds(&mut self, drawn: &DrawnText) -> bool {
        let first = std::mem::replace(&mut self.next_draw, drawn.draws.len());
        drawn.draws[first..].iter().any(|(place, row)| {
            if self.last_row.replace(*row) != Some(*row) {
                push_evenly_spaced(&mut self.all, b' ');
            }
            [&mut self.all, self.rows.entry(*row).or_default()].into_iter().any(|seen| {
                drawn.output.bytes()[place.clone()].iter().any(|&byte| {
                    push_evenly_spaced(seen, byte);
                    seen.ends_with(&self.wanted)
                })
            })
        })
    }
}

fn push_evenly_spaced(text: &mut Vec<u8>, byte: u8) {
    if !byte.is_ascii_whitespace() && byte != NO_BREAK_SPACE {
        text.push(byte);
    } else if text.last() != Some(&b' ') {
        text.push(b' ');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of the draw that completes `text`.
    fn found(text: &str, skip: usize, draws: &[(&str, i16)]) -> Option<usize> {
        let mut drawn = DrawnText::default();
        drawn.add(b"Old", 0).unwrap();
        let mut search = TextSearch::new(text.as_bytes(), &drawn, skip);
        draws.iter().position(|(text, row)| {
            drawn.add(text.as_bytes(), *row).unwrap();
            search.finds(&drawn)
        })
    }

    #[test]
    fn text_is_found_across_draws_and_wrapped_lines() {
        assert_eq!(found("all done", 0, &[("It is all ", 1), ("d", 2), ("one now", 2)]), Some(2));
        assert_eq!(found("12", 0, &[("1", 1), ("2", 2)]), None);
    }

    #[test]
    fn a_row_is_read_past_what_is_drawn_elsewhere() {
        assert_eq!(found("Hello", 0, &[("H", 1), ("9:41", 2), ("ello", 1)]), Some(2));
    }

    #[test]
    fn old_text_does_not_count() {
        let draws = [("New", 0), ("Old", 1)];
        assert_eq!([0, 3].map(|skip| found("Old", skip, &draws)), [Some(0), Some(1)]);
    }
}
