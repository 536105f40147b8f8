//! The text that a guest draws or prints.

use crate::charset;

const MAX_BYTES: usize = 16 << 20;

/// The output has reached its limit.
#[derive(Debug)]
pub(crate) struct OutputFull;

#[derive(Clone, Debug, Default)]
pub(crate) struct Output {
    bytes: Vec<u8>,
    /// The row of the screen, if the last text was drawn.
    row: Option<i16>,
}

impl Output {
    pub(crate) fn draw(&mut self, text: &[u8], row: i16) -> Result<(), OutputFull> {
        self.append(text, Some(row))
    }

    pub(crate) fn print(&mut self, text: &[u8]) -> Result<(), OutputFull> {
        self.append(text, None)
    }

    /// Prints on lines of its own.
    pub(crate) fn print_line(&mut self, text: &[u8]) -> Result<(), OutputFull> {
        self.end_line();
        self.print(&[text, b"\n"].concat())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn text(&self) -> String {
        charset::decode(&self.bytes)
    }

    fn append(&mut self, text: &[u8], row: Option<i16>) -> Result<(), OutputFull> {
        if self.bytes.len() + text.len() > MAX_BYTES {
            return Err(OutputFull);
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
