//! The two curves of SEC 2, by the textbook's affine formulas, which the guests do not use.

use std::mem::swap;

use num_bigint::BigUint;

/// A point, or `None` at infinity.
pub(super) type Point = Option<[BigUint; 2]>;

/// y^2 = x^3 + ax + b modulo a prime, or y^2 + xy = x^3 + ax^2 + b modulo a binary polynomial.
#[derive(Debug)]
pub(super) struct Curve {
    is_binary: bool,
    modulus: BigUint,
    a: BigUint,
    b: BigUint,
    pub(super) base: Point,
    pub(super) order: BigUint,
}

impl Curve {
    pub(super) fn named(name: &str) -> Self {
        let hex = |text: &str| BigUint::parse_bytes(text.as_bytes(), 16).expect("a constant");
        match name {
            "sect163k1" => Self {
                is_binary: true,
                modulus: hex("800000000000000000000000000000000000000c9"),
                a: BigUint::ONE,
                b: BigUint::ONE,
                base: Some([
                    hex("2fe13c0537bbc11acaa07d793de4e6d5e5c94eee8"),
                    hex("289070fb05d38ff58321f2e800536d538ccdaa3d9"),
                ]),
                order: hex("4000000000000000000020108a2e0cc0d99f8a5ef"),
            },
            _ => Self {
                is_binary: false,
                modulus: hex("ffffffffffffffffffffffffffffffff7fffffff"),
                a: hex("ffffffffffffffffffffffffffffffff7ffffffc"),
                b: hex("1c97befc54bd7a8b65acf89f81d4d4adc565fa45"),
                base: Some([
                    hex("4a96b5688ef573284664698968c38bb913cbfc82"),
                    hex("23a628553168947d59dcc912042351377ac5fb32"),
                ]),
                order: hex("100000000000000000001f4c8f927aed3ca752257"),
            },
        }
    }

    pub(super) fn contains(&self, [x, y]: &[BigUint; 2]) -> bool {
        let is_reduced = |z: &BigUint| *z == self.times(z, &BigUint::ONE);
        if !is_reduced(x) || !is_reduced(y) {
            return false;
        }
        let square = self.times(x, x);
        if self.is_binary {
            self.times(y, &(y ^ x)) == self.times(&square, &(x ^ &self.a)) ^ &self.b
        } else {
            self.times(y, y) == ((square + &self.a) * x + &self.b) % &self.modulus
        }
    }

    pub(super) fn multiple(&self, scalar: &BigUint, point: &Point) -> Point {
        (0..scalar.bits()).rev().fold(None, |sum, bit| {
            let doubled = self.add(&sum, &sum);
            if scalar.bit(bit) { self.add(&doubled, point) } else { doubled }
        })
    }

    pub(super) fn add(&self, left: &Point, right: &Point) -> Point {
        let (Some([x1, y1]), Some([x2, y2])) = (left, right) else {
            return left.clone().or(right.clone());
        };
        let p = &self.modulus;
        let slope = match (self.is_binary, left == right) {
            (true, true) => x1 ^ self.over(y1, x1)?,
            (true, false) => self.over(&(y1 ^ y2), &(x1 ^ x2))?,
            (false, true) => self.over(&(3u8 * x1 * x1 + &self.a), &(2u8 * y1))?,
            (false, false) => self.over(&(p + y2 - y1), &(p + x2 - x1))?,
        };
        let square = self.times(&slope, &slope);
        Some(if self.is_binary {
            let x = square ^ &slope ^ x1 ^ x2 ^ &self.a;
            let y = self.times(&slope, &(x1 ^ &x)) ^ &x ^ y1;
            [x, y]
        } else {
            let x = (square + 2u8 * p - x1 - x2) % p;
            let y = (slope * (p + x1 - &x) + p - y1) % p;
            [x, y]
        })
    }

    fn times(&self, left: &BigUint, right: &BigUint) -> BigUint {
        if !self.is_binary {
            return left * right % &self.modulus;
        }
        let mut product = BigUint::ZERO;
        for bit in (0..left.bits()).rev() {
            product <<= 1;
            if product.bits() == self.modulus.bits() {
                product ^= &self.modulus;
            }
            if left.bit(bit) {
                product ^= right;
            }
        }
        product
    }

    /// `None` for a divisor of zero, which is a vertical line's slope.
    fn over(&self, dividend: &BigUint, divisor: &BigUint) -> Option<BigUint> {
        if !self.is_binary {
            return Some(self.times(dividend, &divisor.modinv(&self.modulus)?));
        }
        let mut high = (divisor.clone(), BigUint::ONE);
        let mut low = (self.modulus.clone(), BigUint::ZERO);
        while high.0.bits() > 1 {
            if high.0.bits() < low.0.bits() {
                swap(&mut high, &mut low);
            }
            let shift = high.0.bits() - low.0.bits();
            high.0 ^= &low.0 << shift;
            high.1 ^= &low.1 << shift;
        }
        (high.0 == BigUint::ONE).then(|| self.times(dividend, &high.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_base_point_has_the_stated_order() {
        for curve in ["secp160r1", "sect163k1"].map(Curve::named) {
            let last = curve.multiple(&(&curve.order - 1u8), &curve.base);
            assert!(curve.contains(last.as_ref().unwrap()));
            assert_eq!(curve.add(&last, &curve.base), None);
        }
    }
}
