//! What a user presses and touches.

/// A hardware button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Key {
    /// The first application button.
    DateBook,
    /// The second.
    Address,
    /// The third.
    ToDo,
    /// The fourth.
    Memo,
    /// Scroll up.
    Up,
    /// Scroll down.
    Down,
    /// On and off.
    Power,
    /// Contrast.
    Contrast,
    /// The button on the cradle.
    HotSync,
}

/// A place on the digitiser, in screen pixels from the top left. The writing area lies below the
/// screen, from row 160 to row 219.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}
