//! The text that a guest draws or prints.

use crate::charset;
use crate::hle::abort::{Misuse, Outcome};

const MAX_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Output {
    bytes: Vec<u8>,
    /// The row of the screen, if the last text was drawn.
    row: Option<i16>,
}

impl Output {
    pub(crate) fn draw(&mut self, text: &[u8], row: i16) -> Outcome {
        self.append(text, Some(row))
    }

    pub(crate) fn print(&mut self, text: &[u8]) -> Outcome {
        self.append(text, None)
    }

    /// Prints on lines of its own.
    pub(crate) fn print_line(&mut self, text: &[u8]) -> Outcome {
        self.end_line();
        self.print(&[text, b"\n"].concat())
    }

    pub(crate) fn text(&self) -> String {
        charset::decode(&self.bytes)
    }

    fn append(&mut self, text: &[u8], row: Option<i16>) -> Outcome {
        if self.bytes.len() + text.len() > MAX_BYTES {
            return Err(Misuse::TooMuchOutput.into());
        }
        if !text.is_empty() && std::mem::replace(&mut self.row, row) != row {
            self.end_line();
        }
        self.bytes.extend(text);
        Ok(())
    }

    fn end_line(&mut self) {
        if self.bytes.last().is_some_and(|&byte| byte != b'\n') {
            self.bytes.push(b'\n');
        }
    }
}
