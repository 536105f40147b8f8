//! ARC4, ChaCha20, SEAL and the reconstruction of SSC2.

use std::array;
use std::collections::VecDeque;

use chacha20::{ChaCha20, KeyIvInit};
use rc4::{KeyInit, Rc4, StreamCipher as _};

use super::hash::sha_compress;
use super::modes::xor;
use crate::model::{Inputs, Model, Oracle, StreamCipher};

pub(crate) const ORACLES: &[Oracle] = &[
    Oracle { name: "arc4", by: "RustCrypto's rc4", model: Model::Stream(arc4) },
    Oracle { name: "chacha20", by: "RustCrypto's chacha20", model: Model::Stream(chacha20) },
    Oracle { name: "ssc2", by: "our Rust reconstruction", model: Model::Stream(ssc2) },
    Oracle {
        name: "seal",
        by: "our Rust implementation",
        model: Model::Stream(|inputs| seal(inputs, SealVersion::Three)),
    },
    Oracle {
        name: "seal-1",
        by: "our Rust implementation",
        model: Model::Stream(|inputs| seal(inputs, SealVersion::One)),
    },
];

fn arc4(inputs: &Inputs) -> StreamCipher {
    let mut cipher = Rc4::new_from_slice(&inputs.key).expect("the key has 1 to 256 bytes");
    Box::new(move |piece| cipher.apply_keystream(piece))
}

fn chacha20(inputs: &Inputs) -> StreamCipher {
    let mut cipher = ChaCha20::new_from_slices(&inputs.key, &inputs.iv).expect("both lengths fit");
    Box::new(move |piece| cipher.apply_keystream(piece))
}

/// Big-endian words, from as many repetitions of `bytes` as it takes.
fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    array::from_fn(|word| {
        u32::from_be_bytes(array::from_fn(|i| bytes[(4 * word + i) % bytes.len()]))
    })
}

fn ssc2(inputs: &Inputs) -> StreamCipher {
    let mut generator = Ssc2::new(&inputs.key);
    let keystream_alone = inputs.options.word("form") == "keystream";
    Box::new(move |piece| {
        if keystream_alone {
            piece.fill(0);
        }
        piece.chunks_mut(4).for_each(|text| xor(text, &generator.next_word().to_be_bytes()));
    })
}

/// Written from the recurrences, where the guest keeps a ring and two indices.
struct Ssc2 {
    /// The LFSR, newest word first.
    lfsr: [u32; 4],
    /// The lagged-Fibonacci sequence's last 17 words, oldest first.
    lagged: VecDeque<u32>,
    /// The ring position, from 1 to 17, that the design gives to the oldest word.
    oldest: usize,
}

impl Ssc2 {
    fn new(key: &[u8]) -> Self {
        let mut ssc2 = Self { lfsr: words(key), lagged: VecDeque::new(), oldest: 17 };
        for _ in 0..128 {
            ssc2.clock();
            ssc2.lfsr[0] = ssc2.lfsr[0].wrapping_add(ssc2.filter());
        }
        for _ in 0..17 {
            ssc2.clock();
            ssc2.lagged.push_front(ssc2.lfsr[3]);
            ssc2.lfsr[3] = ssc2.lfsr[3].wrapping_add(ssc2.filter());
        }
        let mut taken = ssc2.lfsr[0];
        for _ in 0..34 {
            ssc2.clock();
            ssc2.step();
            let (newest, chosen) = (ssc2.lfsr[0], ssc2.at(1 + (taken >> 28) as usize));
            taken = *chosen;
            *chosen ^= newest;
            ssc2.lfsr[0] = newest.wrapping_add(taken);
        }
        *ssc2.at(17) |= 1;
        ssc2
    }

    fn at(&mut self, ring_position: usize) -> &mut u32 {
        &mut self.lagged[(17 + self.oldest - ring_position) % 17]
    }

    fn clock(&mut self) {
        let [s1, s2, s3, s4] = self.lfsr;
        self.lfsr = [s2 ^ s3 << 31 ^ s4 >> 1, s1, s2, s3];
    }

    fn filter(&self) -> u32 {
        let [s1, s2, s3, s4] = self.lfsr;
        let (sum, carry) = s1.overflowing_add(s4 | 1);
        let (sum, carry) =
            sum.rotate_left(16).overflowing_add(if carry { s2 ^ (s4 | 1) } else { s2 });
        sum.wrapping_add(s2 ^ s3).wrapping_add(carry.into())
    }

    /// Returns the word that leaves the sequence and the one that enters it.
    fn step(&mut self) -> (u32, u32) {
        let (old, new) = (self.lagged[0], self.lagged[0].wrapping_add(self.lagged[12]));
        self.lagged.pop_front();
        self.lagged.push_back(new);
        self.oldest = (self.oldest + 15) % 17 + 1;
        (old, new)
    }

    fn next_word(&mut self) -> u32 {
        self.clock();
        let (old, new) = self.step();
        let chosen = *self.at(1 + (self.oldest + (new >> 28) as usize) % 16);
        self.filter() ^ old.rotate_left(16).wrapping_add(chosen)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum SealVersion {
    One,
    Three,
}

fn seal(inputs: &Inputs, version: SealVersion) -> StreamCipher {
    let (key, rotation) = (words(&inputs.key), (version == SealVersion::Three).into());
    let table = |first: u32, count: u32| -> Vec<u32> {
        let blocks = (first / 5..).flat_map(|block| sha_compress(key, &[block], rotation));
        blocks.skip(first as usize % 5).take(count as usize).collect()
    };
    let seal = Seal { t: table(0, 512), s: table(0x1000, 256), r: table(0x2000, 16), version };
    let [first_index] = words(&inputs.iv);
    let mut kilobyte = 0;
    Box::new(move |piece| {
        for text in piece.chunks_mut(1024) {
            seal.apply(first_index.wrapping_add(kilobyte / 4), kilobyte as usize % 4, text);
            kilobyte += 1;
        }
    })
}

struct Seal {
    t: Vec<u32>,
    s: Vec<u32>,
    r: Vec<u32>,
    version: SealVersion,
}

impl Seal {
    fn mix(&self, x: &mut [u32; 4]) {
        for i in 0..4 {
            x[(i + 1) % 4] = x[(i + 1) % 4].wrapping_add(self.t[(x[i] as usize & 0x7FC) / 4]);
            x[i] = x[i].rotate_right(9);
        }
    }

    fn apply(&self, index: u32, kilobyte: usize, text: &mut [u8]) {
        let add_or_xor = |add: bool, a: u32, b: u32| if add { a.wrapping_add(b) } else { a ^ b };
        let mut x = array::from_fn(|i| index.rotate_right(8 * i as u32) ^ self.r[4 * kilobyte + i]);
        self.mix(&mut x);
        self.mix(&mut x);
        let saved = [[x[3], x[1]], [x[0], x[2]]];
        self.mix(&mut x);

        for (step, text) in text.chunks_mut(16).enumerate() {
            let mut offsets = [0u32; 2];
            for row in 0..8 {
                let (from, to, even) = (row % 4, (row + 1) % 4, row % 2 == 0);
                offsets[row % 2] = offsets[row % 2].wrapping_add(x[from]) & 0x7FC;
                x[to] = add_or_xor(even == (row < 4), x[to], self.t[offsets[row % 2] as usize / 4]);
                x[from] = x[from].rotate_right(9);
                if row < 4 {
                    x[to] = add_or_xor(!even, x[to], x[from]);
                }
            }
            for (i, text) in text.chunks_mut(4).enumerate() {
                let word = add_or_xor(i % 2 == 0, x[(i + 1) % 4], self.s[4 * step + i]);
                xor(text, &word.to_be_bytes());
            }
            let ([a, b, c, d], [u, v]) = (x, saved[step % 2]);
            x = match self.version {
                SealVersion::One => [a.wrapping_add(u), b, c.wrapping_add(v), d],
                SealVersion::Three => [a.wrapping_add(u), b.wrapping_add(v), c ^ u, d ^ v],
            };
        }
    }
}
