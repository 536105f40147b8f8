//! Seeded RSA keys, and their layout in `guest/pubkey/rsa_key.h`.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::numbers::{join, odd_of_bits, split};
use crate::error::OperandError;
use crate::random::Random;

/// Candidates are first divided by the odd numbers below this.
const TRIAL_DIVISION_LIMIT: u32 = 1024;

const REMEMBERED_KEYS: usize = 256;

/// A key pair. Not for real use: its seed is public.
#[derive(Clone, Debug)]
pub(super) struct KeyPair {
    pub(super) modulus: BigUint,
    pub(super) public: BigUint,
    pub(super) private: BigUint,
    factors: [BigUint; 2],
}

impl KeyPair {
    /// Keys are remembered, because a sweep asks for the same one in every configuration.
    pub(super) fn draw(bits: u32, public: u32, random: &mut Random) -> Result<Self, OperandError> {
        static KEYS: Mutex<BTreeMap<(u32, u32, u64), KeyPair>> = Mutex::new(BTreeMap::new());
        let keys = || KEYS.lock().unwrap_or_else(PoisonError::into_inner);

        if !bits.is_multiple_of(32) {
            return Err(OperandError::KeySize { below: bits - bits % 32 });
        }
        let seed = random.next_u64();
        if let Some(pair) = keys().get(&(bits, public, seed)) {
            return Ok(pair.clone());
        }
        let pair = Self::generate(bits, public.into(), &mut Random::new(seed, "primes"));
        let mut keys = keys();
        if keys.len() < REMEMBERED_KEYS {
            keys.insert((bits, public, seed), pair.clone());
        }
        Ok(pair)
    }

    fn generate(bits: u32, public: BigUint, random: &mut Random) -> Self {
        let factors = [(); 2].map(|()| prime(bits / 2, &public, random));
        let [p, q] = &factors;
        let private = public.modinv(&((p - 1u8) * (q - 1u8))).expect("both primes were chosen so");
        Self { modulus: p * q, public, private, factors }
    }

    /// The key for a guest that is to raise to `exponent`, with or without the factors' help.
    pub(super) fn lay_out(&self, exponent: &BigUint) -> Vec<u8> {
        let width = self.modulus.bits() as usize / 8;
        let [p, q] = &self.factors;
        let derived = derive(exponent, p, q).expect("the primes differ");
        let halves = self.factors.iter().chain(&derived);
        [join(width, [&self.modulus, exponent]), join(width / 2, halves)].concat()
    }
}

/// The exponent for each factor, and each factor's inverse of the other.
fn derive(exponent: &BigUint, p: &BigUint, q: &BigUint) -> Option<[BigUint; 4]> {
    Some([exponent % (p - 1u8), exponent % (q - 1u8), q.modinv(p)?, p.modinv(q)?])
}

/// The modulus and the exponent of a key that is laid out for a guest, if its parts agree.
pub(super) fn read(key: &[u8]) -> Result<[BigUint; 2], OperandError> {
    let width = key.len() / 5;
    let [modulus, exponent] = split(&key[..2 * width]);
    let [p, q, given @ ..] = split::<6>(&key[2 * width..]);
    if modulus.bits() != 8 * width as u64 || modulus != &p * &q || !is_prime(&p) || !is_prime(&q) {
        return Err(OperandError::BadFactors { bits: 8 * width });
    }
    if given.contains(&BigUint::ZERO) || derive(&exponent, &p, &q) != Some(given) {
        return Err(OperandError::BadCrtParameters);
    }
    Ok([modulus, exponent])
}

/// The two top bits are set, so that a product of two has all its bits.
fn prime(bits: u32, public: &BigUint, random: &mut Random) -> BigUint {
    loop {
        let candidate = odd_of_bits(bits, random) | BigUint::ONE << (bits - 2);
        let has_small_factor = (3..TRIAL_DIVISION_LIMIT).step_by(2).any(|divisor| {
            let step = |rest: u64, digit| (rest << 32 | u64::from(digit)) % u64::from(divisor);
            candidate.iter_u32_digits().rev().fold(0, step) == 0
        });
        if !has_small_factor && is_prime(&candidate) && public.modinv(&(&candidate - 1u8)).is_some()
        {
            return candidate;
        }
    }
}

/// Fermat's test, which for random numbers of 64 bits and more all but never errs. If it did, a
/// guest's CRT would give a wrong result, and be refused.
fn is_prime(number: &BigUint) -> bool {
    let passes = |base: u8| BigUint::from(base).modpow(&(number - 1u8), number) == BigUint::ONE;
    number.bit(0) && passes(2) && passes(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair() -> KeyPair {
        KeyPair::draw(256, 3, &mut Random::new(1, "test")).unwrap()
    }

    #[test]
    fn the_private_exponent_undoes_the_public_one() {
        let KeyPair { modulus, public, private, .. } = pair();
        let message = BigUint::from(u128::MAX);
        assert_eq!(modulus.bits(), 256);
        assert_eq!(message.modpow(&public, &modulus).modpow(&private, &modulus), message);
    }

    #[test]
    fn a_key_with_any_part_changed_is_refused() {
        let pair = pair();
        let key = pair.lay_out(&pair.private);
        assert_eq!(read(&key), Ok([pair.modulus, pair.private]));
        for index in (7..key.len()).step_by(16) {
            let mut changed = key.clone();
            changed[index] ^= 1;
            assert!(read(&changed).is_err(), "byte {index}");
        }
        assert!(read(&[0; 160]).is_err());
    }
}
