//! What the fuzz targets do with an input. `docs/limits.md` says how to run them.
//!
//! A [`Target`] is a group of subjects, such as the reader of one format. A subject panics if it
//! finds a fault. The programs in `targets/` only hand libFuzzer's inputs to this library, so the
//! default tests can run the same code without libFuzzer.

mod binaries;
mod engines;
mod fixtures;
mod gdb;
mod input;
mod protocols;
mod records;
mod requests;
mod settings;
mod sources;
mod system_calls;
mod target;
#[cfg(test)]
mod tests;
mod words;

pub use binaries::BINARIES;
pub use engines::ENGINES;
pub use protocols::PROTOCOLS;
pub use records::RECORDS;
pub use requests::REQUESTS;
pub use settings::SETTINGS;
pub use sources::SOURCES;
pub use target::Target;

/// Defines the functions that libFuzzer calls, for a [`Target`].
#[macro_export]
macro_rules! entry {
    ($target:expr) => {
        libfuzzer_sys::fuzz_target!(init: $target.prepare(), |bytes: &[u8]| drop($target.run(bytes)));

        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            match $target.mutate(&bytes[..size], seed).filter(|changed| changed.len() <= most) {
                Some(changed) => {
                    bytes[..changed.len()].copy_from_slice(&changed);
                    changed.len()
                }
                None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
            }
        });
    };
}
