//! Names and values that cannot be read as they were typed.

use bench_io::text::Suggestion;

/// A name that is not in the catalogue.
#[derive(Debug, thiserror::Error)]
#[error(
    "no benchmark is called '{name}'{}\n`bench-runner list` shows them all",
    if name.contains(',') { "; put spaces between names".to_owned() } else { hint.to_string() }
)]
pub struct UnknownBenchmark {
    pub name: String,
    pub hint: Suggestion,
}

/// A message beyond the limit on its length.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a message has at most {} GB", limit >> 30)]
pub struct MessageTooLong {
    pub limit: u64,
}

/// A text that is not the size, clock or count that was expected.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    #[error("write a whole number of bytes such as 4096, 2KB or 1.5MB")]
    Size,
    #[error(transparent)]
    TooLong(#[from] MessageTooLong),
    #[error("a sweep goes from a smaller size to a larger, such as 16..4KB")]
    BackwardSweep,
    #[error("write 16mhz, 20mhz, or a frequency from 1MHz to 1GHz such as 33.16MHz")]
    Clock,
    #[error("write a whole number above 0, such as 5000000 or 5e6")]
    Cycles,
    #[error("write two hexadecimal digits for each byte, such as 0123abcd")]
    Hexadecimal,
    #[error("write KEY=VALUE, such as direction=decrypt")]
    Setting,
}
