//! What a person does to a real Palm OS, or waits for, apart from pen and buttons.

use std::time::Duration;

/// Something that goes on while a ROM runs, until it is done or its time is up.
///
/// Text is in Palm's character set, as [`encode_text`](crate::encode_text) gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Lets the time pass. It is never done.
    Wait,
    /// Puts a character into the key queue, as a keyboard's driver does.
    Type(u8),
    /// Switches to the application with this name, in any letter case.
    Launch(String),
    /// Waits for text to be drawn. Any run of white space matches any other.
    AwaitText {
        /// The text.
        text: Vec<u8>,
        /// How many characters at the start of the output are too old to count.
        skip: usize,
    },
    /// Waits until the application sleeps for want of events.
    AwaitRest {
        /// An application that only polls for input is at rest this long after its first poll.
        polling: Duration,
    },
}
