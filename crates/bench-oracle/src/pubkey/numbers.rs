//! Big numbers: drawn from a seed, and laid out as the guests read them.

use num_bigint::BigUint;

use crate::random::Random;

/// A number below 2^`bits`.
pub(super) fn up_to_bits(bits: u32, random: &mut Random) -> BigUint {
    let bytes = bits.div_ceil(8);
    BigUint::from_bytes_be(&random.bytes(bytes as usize)) >> (8 * bytes - bits)
}

/// A number of exactly `bits` bits.
pub(super) fn of_bits(bits: u32, random: &mut Random) -> BigUint {
    up_to_bits(bits, random) | BigUint::ONE << (bits - 1)
}

/// An odd number of exactly `bits` bits.
pub(super) fn odd_of_bits(bits: u32, random: &mut Random) -> BigUint {
    of_bits(bits, random) | BigUint::ONE
}

/// The numbers one after another, big-endian, each in `width` bytes.
pub(super) fn join<'a>(width: usize, numbers: impl IntoIterator<Item = &'a BigUint>) -> Vec<u8> {
    let padded = |number: &BigUint| {
        let bytes = number.to_bytes_be();
        [vec![0; width - bytes.len()], bytes].concat()
    };
    numbers.into_iter().flat_map(padded).collect()
}

/// Reads numbers of one width, which fill `bytes`.
pub(super) fn split<const N: usize>(bytes: &[u8]) -> [BigUint; N] {
    let width = bytes.len() / N;
    std::array::from_fn(|index| BigUint::from_bytes_be(&bytes[index * width..][..width]))
}
