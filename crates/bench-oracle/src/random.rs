//! Seeded bytes. Baselines store seeds, so the generator is fixed here rather than by a dependency.

/// Steele, Lea and Flood's SplitMix64. Not for real keys.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// A generator whose output is unrelated to that for another `purpose`.
    pub fn new(seed: u64, purpose: &str) -> Self {
        let absorb = |mut random: Self, byte| Self(random.next_u64() ^ u64::from(byte));
        purpose.bytes().fold(Self(seed), absorb)
    }

    /// The next 64 bits.
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// A number from 0 to `limit` - 1.
    pub fn below(&mut self, limit: u64) -> u64 {
        ((u128::from(self.next_u64()) * u128::from(limit)) >> 64) as u64
    }

    /// Uses up whole 8-byte words, so only fills of such lengths continue one another.
    pub fn fill(&mut self, bytes: &mut [u8]) {
        let (words, rest) = bytes.as_chunks_mut();
        for word in words {
            *word = self.next_u64().to_be_bytes();
        }
        if !rest.is_empty() {
            rest.copy_from_slice(&self.next_u64().to_be_bytes()[..rest.len()]);
        }
    }

    /// The next `count` bytes.
    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.fill(&mut bytes);
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_never_changes() {
        let mut random = Random::new(0, "");
        assert_eq!(random.next_u64(), 0xE220_A839_7B1D_CDAF);
        assert_eq!(random.bytes(3), [0x6E, 0x78, 0x9E]);
    }
}
