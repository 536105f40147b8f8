//! The programs of `guest/kernels`, laid out in memory.

use std::ops::Range;

use bench_guest::image::Image;
use emu_core::Engine;

use crate::contenders::{Contender, ours};

pub(crate) const CRYPTOGRAPHIC: [&str; 5] = ["aes", "arc4", "bignum", "calls", "md5"];

pub(crate) const MEMORY_SIZE: usize = 0x10_0000;
pub(crate) const STACK: u32 = 0x8_0000;
/// Here the kernel is called, and then the CPU stops.
pub(crate) const START: u32 = 0x400;

pub(crate) struct Kernel {
    pub(crate) name: &'static str,
    /// Its C file in `guest`, without the extension.
    pub(crate) source: &'static str,
    pub(crate) memory: Vec<u8>,
    /// Of its code and variables.
    pub(crate) extent: Range<u32>,
    pub(crate) entry: u32,
    /// The interpreter's D0 and count. Every contender is credited with this count, not its own.
    pub(crate) result: u32,
    pub(crate) instructions: u64,
}

impl Kernel {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        bench_roms::all().filter_map(|(name, elf)| {
            Some(Self::load(name.strip_prefix("kernels/")?.trim_end_matches("_int16"), name, elf))
        })
    }

    fn load(name: &'static str, source: &'static str, elf: &[u8]) -> Self {
        let image = Image::parse(elf).expect("a built image is sound");
        let mut memory = vec![0; MEMORY_SIZE];
        let mut place = |address: u32, bytes: &[u8]| {
            memory[address as usize..][..bytes.len()].copy_from_slice(bytes);
        };
        image.segments().iter().for_each(|segment| place(segment.address, &segment.data));
        let (jsr, stop) = ([0x4E, 0xB9], [0x4E, 0x72, 0x27, 0x00]);
        place(START, &[&jsr[..], &image.entry().to_be_bytes(), &stop].concat());

        let [first, last] = [image.segments().first(), image.segments().last()]
            .map(|segment| segment.expect("it has code"));
        let (extent, entry) = (first.address..last.address + last.size, image.entry());
        let mut kernel = Self { name, source, memory, extent, entry, result: 0, instructions: 0 };
        let mut reference = ours(&kernel, Engine::Interpreter);
        kernel.result = reference.call();
        kernel.instructions = reference.backplane.timeline.instructions();
        kernel
    }
}
