//! The block ciphers that Preneel surveys, apart from DES and RC5.

use std::array;

use super::block::keyed;
use super::hash::{SNEFRU_BOXES, WITH_SNEFRU_BOXES};
use crate::model::{BlockCipher, Inputs, Model, Oracle};

const OURS: &str = "our Rust implementation";

pub(crate) const ORACLES: &[Oracle] = &[
    Oracle {
        name: "idea",
        by: "RustCrypto's idea",
        model: Model::Block(|i| keyed::<idea::Idea>(&i.key)),
    },
    Oracle {
        name: "blowfish",
        by: "RustCrypto's blowfish",
        model: Model::Block(|i| keyed::<blowfish::Blowfish>(&i.key)),
    },
    Oracle {
        name: "cast-128",
        by: "RustCrypto's cast5",
        model: Model::Block(|i| keyed::<cast5::Cast5>(&i.key)),
    },
    Oracle { name: "feal", by: OURS, model: Model::Block(feal) },
    Oracle { name: "3-way", by: OURS, model: Model::Block(three_way) },
    Oracle { name: "safer-k64", by: OURS, model: Model::Block(safer) },
    Oracle { name: "khufu", by: WITH_SNEFRU_BOXES, model: Model::Block(khufu) },
    Oracle { name: "loki91", by: OURS, model: Model::Block(loki91) },
];

/// A cipher as one function on big-endian words, which is told whether to decrypt.
struct OnWords<const N: usize, F>(F);

fn on_words<const N: usize>(
    cipher: impl Fn([u32; N], bool) -> [u32; N] + Send + 'static,
) -> Box<dyn BlockCipher> {
    Box::new(OnWords::<N, _>(cipher))
}

impl<const N: usize, F: Fn([u32; N], bool) -> [u32; N] + Send> BlockCipher for OnWords<N, F> {
    fn encrypt(&self, block: &mut [u8]) {
        block.copy_from_slice(self.0(words(block), false).map(u32::to_be_bytes).as_flattened());
    }

    fn decrypt(&self, block: &mut [u8]) {
        block.copy_from_slice(self.0(words(block), true).map(u32::to_be_bytes).as_flattened());
    }
}

/// Big-endian words, filled up with zeros.
fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    let byte = |i: usize| bytes.get(i).copied().unwrap_or(0);
    array::from_fn(|word| u32::from_be_bytes(array::from_fn(|i| byte(4 * word + i))))
}

fn xor<const N: usize>(a: [u32; N], b: &[u32]) -> [u32; N] {
    array::from_fn(|i| a[i] ^ b[i])
}

/// The steps of a cipher, in the order for one direction.
fn order(steps: usize, decrypt: bool) -> impl Iterator<Item = usize> {
    (0..steps).map(move |step| if decrypt { steps - 1 - step } else { step })
}

/// FEAL's key function. With `b` zero and the subkey XORed into `a`, it is the round function too.
fn feal_mix(a: u32, b: u32) -> u32 {
    let s = |x: u8, y: u8, delta: u8| x.wrapping_add(y).wrapping_add(delta).rotate_left(2);
    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (a.to_be_bytes(), b.to_be_bytes());
    let u1 = s(a0 ^ a1, a2 ^ a3 ^ b0, 1);
    let u2 = s(a2 ^ a3, u1 ^ b1, 0);
    u32::from_be_bytes([s(a0, u1 ^ b2, 0), u1, u2, s(a3, u2 ^ b3, 1)])
}

fn feal(inputs: &Inputs) -> Box<dyn BlockCipher> {
    let rounds = inputs.options.number("rounds") as usize;
    let [first, second, x1, x2] = words(&inputs.key);
    let mut w = vec![0, first, second];
    for r in 0..rounds / 2 + 4 {
        w.push(feal_mix(w[r + 1], w[r + 2] ^ w[r] ^ [x1 ^ x2, x1, x2][r % 3]));
    }
    let subkeys: Vec<_> = w[3..].iter().flat_map(|word| [word >> 16, word & 0xFFFF]).collect();
    let masks = w.split_off(3 + rounds / 2);
    on_words(move |block, decrypt| {
        let [left, right] = xor(block, &masks[2 * usize::from(decrypt)..]);
        let (left, right) = order(rounds, decrypt)
            .fold((left, left ^ right), |(l, r), i| (r, l ^ feal_mix(r ^ subkeys[i] << 8, 0)));
        xor([right, left ^ right], &masks[2 * usize::from(!decrypt)..])
    })
}

fn three_way(inputs: &Inputs) -> Box<dyn BlockCipher> {
    type State = [u32; 3];
    let each = |a: State, f: fn(u32, u32, u32) -> u32| -> State {
        array::from_fn(|i| f(a[i], a[(i + 1) % 3], a[(i + 2) % 3]))
    };
    let theta = move |a| {
        each(a, |x, y, z| {
            (x ^ x >> 16 ^ x << 8 ^ x << 16 ^ x << 24)
                ^ (y << 16 ^ y >> 16 ^ y >> 24)
                ^ (z << 8 ^ z << 16 ^ z >> 8 ^ z >> 16 ^ z >> 24)
        })
    };
    let mu = |[a, b, c]: State| [c, b, a].map(u32::reverse_bits);
    let core = move |mut a: State, key: State, mut constant: u32| {
        for _ in 0..11 {
            let [x, y, z] = theta(xor(xor(a, &key), &[constant << 16, 0, constant]));
            let [x, y, z] = each([x.rotate_right(10), y, z.rotate_left(1)], |x, y, z| x ^ (y | !z));
            a = [x.rotate_left(1), y, z.rotate_right(10)];
            constant = (constant << 1) ^ ((constant >> 15) * 0x11011);
        }
        theta(xor(xor(a, &key), &[constant << 16, 0, constant]))
    };
    let key = words(&inputs.key);
    on_words(move |block, decrypt| match decrypt {
        false => core(block, key, 0x0B0B),
        true => mu(core(mu(block), mu(theta(key)), 0xB1B1)),
    })
}

struct Safer {
    subkeys: Vec<[u8; 8]>,
    exp: [u8; 256],
    log: [u8; 256],
}

fn safer(inputs: &Inputs) -> Box<dyn BlockCipher> {
    let exp: [u8; 256] = array::from_fn(|x| (0..x).fold(1, |power, _| power * 45 % 257) as u8);
    let mut log = [0; 256];
    (0..=255).for_each(|x| log[usize::from(exp[usize::from(x)])] = x);
    let subkey = |i: usize| {
        array::from_fn(|j| {
            let bias = if i == 1 { 0 } else { exp[usize::from(exp[9 * i + j + 1])] };
            inputs.key[j].rotate_left(3 * (i as u32 - 1)).wrapping_add(bias)
        })
    };
    let subkeys = (1..=2 * inputs.options.number("rounds") as usize + 1).map(subkey).collect();
    Box::new(Safer { subkeys, exp, log })
}

impl Safer {
    const SHUFFLE: [usize; 8] = [0, 2, 4, 6, 1, 3, 5, 7];

    /// Whether byte `j` meets subkey `i` by XOR. After an even subkey, these bytes go through `exp`.
    fn xors(i: usize, j: usize) -> bool {
        matches!(j, 0 | 3 | 4 | 7) == i.is_multiple_of(2)
    }

    fn mix_subkey(&self, x: &mut [u8], i: usize, add: fn(u8, u8) -> u8) {
        for (j, (x, k)) in x.iter_mut().zip(self.subkeys[i]).enumerate() {
            *x = if Self::xors(i, j) { *x ^ k } else { add(*x, k) };
        }
    }

    fn substitute(x: &mut [u8], tables: [&[u8; 256]; 2]) {
        for (j, x) in x.iter_mut().enumerate() {
            *x = tables[usize::from(!Self::xors(0, j))][usize::from(*x)];
        }
    }
}

impl BlockCipher for Safer {
    fn encrypt(&self, x: &mut [u8]) {
        let last = self.subkeys.len() - 1;
        for i in (0..last).step_by(2) {
            self.mix_subkey(x, i, u8::wrapping_add);
            Self::substitute(x, [&self.exp, &self.log]);
            self.mix_subkey(x, i + 1, u8::wrapping_add);
            for level in 0..3 {
                if level > 0 {
                    x.copy_from_slice(&Self::SHUFFLE.map(|j| x[j]));
                }
                for [u, v] in x.as_chunks_mut().0 {
                    *v = v.wrapping_add(*u);
                    *u = u.wrapping_add(*v);
                }
            }
        }
        self.mix_subkey(x, last, u8::wrapping_add);
    }

    fn decrypt(&self, x: &mut [u8]) {
        let last = self.subkeys.len() - 1;
        self.mix_subkey(x, last, u8::wrapping_sub);
        for i in (0..last).step_by(2).rev() {
            for level in 0..3 {
                if level > 0 {
                    // Three shuffles make none, so two undo one.
                    x.copy_from_slice(&Self::SHUFFLE.map(|j| x[Self::SHUFFLE[j]]));
                }
                for [u, v] in x.as_chunks_mut().0 {
                    *u = u.wrapping_sub(*v);
                    *v = v.wrapping_sub(*u);
                }
            }
            self.mix_subkey(x, i + 1, u8::wrapping_sub);
            Self::substitute(x, [&self.log, &self.exp]);
            self.mix_subkey(x, i, u8::wrapping_sub);
        }
    }
}

/// Khufu without its masks: eight rounds for each box.
fn khufu_rounds(boxes: &[impl AsRef<[u32]>], block: [u32; 2], decrypt: bool) -> [u32; 2] {
    order(8 * boxes.len(), decrypt).fold(block, |[left, right], round| {
        let entry = |word: u32| boxes[round / 8].as_ref()[word as usize % 256];
        let shift = [16, 16, 8, 8, 16, 16, 24, 24][round % 8];
        match decrypt {
            false => [right ^ entry(left), left.rotate_right(shift)],
            true => [right.rotate_left(shift), left ^ entry(right.rotate_left(shift))],
        }
    })
}

fn khufu(inputs: &Inputs) -> Box<dyn BlockCipher> {
    let standard = &SNEFRU_BOXES[..256];
    let stir = |mut pool: [u32; 16]| {
        let mut chain = [pool[14], pool[15]];
        for block in pool.as_chunks_mut().0 {
            chain = khufu_rounds(&[standard; 2], xor(*block, &chain), false);
            *block = chain;
        }
        pool
    };
    let mut pool = stir(stir(stir(words(&inputs.key))));
    let (masks, mut position) = (pool, 16);

    let mut boxes = vec![standard.to_vec(); inputs.options.number("rounds") as usize / 8];
    for table in &mut boxes {
        for column in [0xFF00_0000, 0xFF_0000, 0xFF00, 0xFF] {
            let (mut row, mut mask) = (0, 255);
            while row < 255 {
                let drawn = pool[position / 4].to_be_bytes()[position % 4];
                let other = row + (usize::from(drawn) & mask);
                position = (position + 1) % 64;
                if position == 0 {
                    pool = stir(pool);
                    mask = (256 - row).next_power_of_two() - 1;
                }
                if other < 256 {
                    let difference = (table[row] ^ table[other]) & column;
                    table[row] ^= difference;
                    table[other] ^= difference;
                    row += 1;
                }
            }
        }
    }
    on_words(move |block, decrypt| {
        let block = khufu_rounds(&boxes, xor(block, &masks[2 * usize::from(decrypt)..]), decrypt);
        xor(block, &masks[2 * usize::from(!decrypt)..])
    })
}

fn loki_s_box(input: u32) -> u32 {
    const MODULI: [u32; 16] =
        [375, 379, 391, 395, 397, 415, 419, 425, 433, 445, 451, 463, 471, 477, 487, 499];
    let row = input >> 8 & 0xC | input & 3;
    let multiply = |a: u32, b: u32| {
        (0..8).rev().fold(0, |sum, bit| {
            (sum << 1) ^ ((sum >> 7) * MODULI[row as usize]) ^ ((b >> bit & 1) * a)
        })
    };
    let base = ((input >> 2) + ((17 * row) ^ 0xFF)) % 256;
    // The powers 3, 7, 15 and 31.
    (0..4).fold(base, |power, _| multiply(multiply(power, power), base))
}

fn loki91(inputs: &Inputs) -> Box<dyn BlockCipher> {
    let s_box: Vec<_> = (0..4096).map(loki_s_box).collect();
    let [mut active, mut waiting] = words(&inputs.key);
    let mut subkeys = Vec::new();
    for _ in 0..8 {
        subkeys.extend([active, active.rotate_left(12)]);
        (active, waiting) = (waiting, active.rotate_left(25));
    }
    let f = move |x: u32| -> u32 {
        let bytes = [0, 8, 16, 24].map(|shift| s_box[x.rotate_right(shift) as usize % 4096]);
        (0..32).map(|bit| (bytes[bit % 4] >> (bit / 4) & 1) << bit).sum()
    };
    on_words(move |block, decrypt| {
        let [left, right] = order(16, decrypt).fold(block, |[l, r], i| [r, l ^ f(r ^ subkeys[i])]);
        [right, left]
    })
}
