//! The choices that a subject draws from its input.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use arbitrary::unstructured::Int;
use arbitrary::{Arbitrary, Unstructured};
use mc68ez328::Device;

/// A fuzzer's bytes. Once they run out, every choice is the first or the least.
pub(crate) struct Input<'a>(Unstructured<'a>);

impl<'a> Input<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn any<T: Arbitrary<'a> + Default>(&mut self) -> T {
        self.0.arbitrary().unwrap_or_default()
    }

    pub(crate) fn within<T: Int>(&mut self, range: RangeInclusive<T>) -> T {
        let least = *range.start();
        self.0.int_in_range(range).unwrap_or(least)
    }

    pub(crate) fn index(&mut self, length: usize) -> usize {
        self.within(0..=length - 1)
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.index(choices.len())].clone()
    }

    /// Never true once the bytes have run out.
    pub(crate) fn one_in(&mut self, times: u8) -> bool {
        self.within(1..=times) == times
    }

    pub(crate) fn device(&mut self) -> Device {
        self.pick(Device::ALL)
    }

    /// Often small, or at the edge of a byte, a word or a long.
    pub(crate) fn number(&mut self) -> u32 {
        const EDGES: [u32; 6] = [0, 0x80, 0x100, 0x8000, 0x1_0000, 0x8000_0000];
        match self.index(4) {
            0 => self.within(0..=70),
            1 => self.pick(&EDGES).wrapping_add_signed(self.within(-2..=1)),
            _ => self.any(),
        }
    }

    /// The next bytes, as an input of their own.
    pub(crate) fn split_off(&mut self, most: usize) -> Self {
        Self::new(self.0.bytes(most.min(self.0.len())).unwrap_or_default())
    }

    pub(crate) fn bytes(self) -> &'a [u8] {
        self.0.take_rest()
    }

    pub(crate) fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }
}

/// The input from which a subject draws `choices`, each a byte, and then takes `rest`.
pub(crate) fn seed(choices: &[u8], rest: impl AsRef<[u8]>) -> Vec<u8> {
    [choices, rest.as_ref()].concat()
}

/// Seeds for a subject that builds a valid case from any bytes.
pub(crate) fn noise(count: u64, length: usize) -> Vec<Vec<u8>> {
    let bytes = |seed| {
        let mut bytes = vec![0; length];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        bytes
    };
    (0..count).map(bytes).collect()
}
