//! Other people's libraries: a manifest says what one computes, and which calls make it do so.

mod algorithm;
mod calls;
mod format;
mod library;

pub(crate) use library::ManifestLibrary;
