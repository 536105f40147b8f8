//! The guest images, as ELF files, so that running them needs no cross compiler.
//!
//! `cargo roms` rebuilds them from `guest/`. An image's name is its folder and its
//! file's stem: `libraries/arc4`, `applications/driver`, `programs/runtime`. Apart from the
//! crate `bench-runner`, nothing should count on which images there are.

static IMAGES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/images.rs"));

/// The image with this name.
pub fn get(name: &str) -> Option<&'static [u8]> {
    all().find(|&(known, _)| known == name).map(|(_, image)| image)
}

/// Every image, sorted by name.
pub fn all() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    IMAGES.iter().copied()
}
