//! Reads the text that is drawn from the arguments of the window manager's calls.

use emu_core::Address;
use mc68ez328::Machine;

use super::handheld::stacked;
use crate::Trap;

/// `WinDrawChars`, `WinInvertChars`, `WinDrawInvertedChars` and `WinPaintChars`. None calls
/// another, and `WinDrawTruncChars`, forms, fields, lists and tables all draw through them.
const DRAW_STRING: [Trap; 4] = [Trap(0xA220), Trap(0xA222), Trap(0xA22A), Trap(0xA37F)];
/// `WinDrawChar` and `WinPaintChar`.
const DRAW_CHARACTER: [Trap; 2] = [Trap(0xA350), Trap(0xA37E)];

/// The text that a call is about to draw, and its row.
pub(super) fn drawn_by(trap: Trap, machine: &Machine) -> Option<(Vec<u8>, i16)> {
    let word = |offset| (stacked(machine, offset) >> 16) as i16;
    if DRAW_STRING.contains(&trap) {
        let text = machine.bytes(Address(stacked(machine, 0)), word(4).max(0) as usize)?;
        Some((text.to_vec(), word(8)))
    } else {
        DRAW_CHARACTER.contains(&trap).then(|| (vec![word(0) as u8], word(4)))
    }
}

/// Looks for text in output that comes piece by piece. Lines are wrapped anywhere, so any run of
/// white space counts as one space.
#[derive(Clone, Debug)]
pub(super) struct TextSearch {
    wanted: Vec<u8>,
    seen: Vec<u8>,
    /// How much of the output has been read.
    position: usize,
}

impl TextSearch {
    pub(super) fn new(text: &[u8], skip: usize) -> Self {
        let mut wanted = Vec::new();
        text.iter().for_each(|&byte| push_evenly_spaced(&mut wanted, byte));
        Self { wanted, seen: Vec::new(), position: skip }
    }

    /// Whether the text ends in the part of `output` that is new.
    pub(super) fn finds(&mut self, output: &[u8]) -> bool {
        let new = output.get(self.position..).unwrap_or_default();
        self.position += new.len();
        new.iter().any(|&byte| {
            push_evenly_spaced(&mut self.seen, byte);
            self.seen.ends_with(&self.wanted)
        })
    }
}

fn push_evenly_spaced(text: &mut Vec<u8>, byte: u8) {
    const FIGURE_SPACE: u8 = 0x19;
    const NO_BREAK_SPACE: u8 = 0xA0;
    if !byte.is_ascii_whitespace() && ![FIGURE_SPACE, NO_BREAK_SPACE].contains(&byte) {
        text.push(byte);
    } else if text.last() != Some(&b' ') {
        text.push(b' ');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_found_across_draws_and_wrapped_lines() {
        let mut search = TextSearch::new(b"all done", 0);
        assert!(!search.finds(b"It is all \nd"));
        assert!(search.finds(b"It is all \ndone now"));
    }

    #[test]
    fn old_text_does_not_count() {
        let mut search = TextSearch::new(b"Done", 1);
        assert!(!search.finds(b"Done"));
        assert!(search.finds(b"Done\nDone"));
    }
}
