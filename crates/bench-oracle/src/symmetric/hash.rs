//! The hashes, and Poly1305.

use std::array;
use std::sync::LazyLock;

use bench_guest::image::Image;
use cipher::KeyInit;
use poly1305::Poly1305;
use poly1305::universal_hash::UniversalHash;
use sha2::Digest;

use super::block::keyed;
use super::modes::xor;
use crate::model::{Hasher, Inputs, Model, Oracle};

const OURS: &str = "our Rust implementation";

pub(crate) const ORACLES: &[Oracle] = &[
    Oracle { name: "md2", by: "RustCrypto's md2", model: Model::Hash(library::<md2::Md2>) },
    Oracle { name: "md4", by: "RustCrypto's md4", model: Model::Hash(library::<md4::Md4>) },
    Oracle { name: "md5", by: "RustCrypto's md-5", model: Model::Hash(library::<md5::Md5>) },
    Oracle { name: "sha1", by: "RustCrypto's sha1", model: Model::Hash(library::<sha1::Sha1>) },
    Oracle { name: "sha256", by: "RustCrypto's sha2", model: Model::Hash(library::<sha2::Sha256>) },
    Oracle { name: "poly1305", by: "RustCrypto's poly1305", model: Model::Hash(poly1305) },
    Oracle { name: "sha0", by: OURS, model: Model::Hash(|_| iterate(Sha0(INITIAL))) },
    Oracle {
        name: "ripemd",
        by: OURS,
        model: Model::Hash(|_| iterate(Ripemd(array::from_fn(|i| INITIAL[i])))),
    },
    Oracle { name: "mdc2", by: "RustCrypto's des, in our MDC-2", model: Model::Hash(mdc2) },
    Oracle {
        name: "snefru-128",
        by: WITH_SNEFRU_BOXES,
        model: Model::Hash(|_| iterate(Snefru([0; 4]))),
    },
    Oracle {
        name: "snefru-256",
        by: WITH_SNEFRU_BOXES,
        model: Model::Hash(|_| iterate(Snefru([0; 8]))),
    },
];

struct Library<D>(D);

fn library<D: Digest + Send + 'static>(_: &Inputs) -> Box<dyn Hasher> {
    Box::new(Library(D::new()))
}

impl<D: Digest + Send> Hasher for Library<D> {
    fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.0.finalize().to_vec()
    }
}

/// A hash that takes one block at a time.
trait Iterated: Send + 'static {
    const BLOCK_BYTES: usize;

    fn compress(&mut self, block: &[u8]);

    /// `tail` is less than a block, and `bits` the length of the whole message.
    fn finish(self, tail: Vec<u8>, bits: u64) -> Vec<u8>;

    fn compress_all(&mut self, blocks: &[u8]) {
        blocks.chunks_exact(Self::BLOCK_BYTES).for_each(|block| self.compress(block));
    }
}

struct Buffered<H> {
    hash: H,
    tail: Vec<u8>,
    bits: u64,
}

fn iterate(hash: impl Iterated) -> Box<dyn Hasher> {
    Box::new(Buffered { hash, tail: Vec::new(), bits: 0 })
}

impl<H: Iterated> Hasher for Buffered<H> {
    fn update(&mut self, piece: &[u8]) {
        self.bits += 8 * piece.len() as u64;
        self.tail.extend_from_slice(piece);
        self.hash.compress_all(&self.tail);
        self.tail.drain(..self.tail.len() / H::BLOCK_BYTES * H::BLOCK_BYTES);
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.hash.finish(self.tail, self.bits)
    }
}

fn poly1305(inputs: &Inputs) -> Box<dyn Hasher> {
    iterate(Poly1305::new_from_slice(&inputs.key).expect("the key has 32 bytes"))
}

impl Iterated for Poly1305 {
    const BLOCK_BYTES: usize = 16;

    fn compress(&mut self, block: &[u8]) {
        self.update_padded(block);
    }

    fn finish(self, tail: Vec<u8>, _: u64) -> Vec<u8> {
        self.compute_unpadded(&tail).to_vec()
    }
}

const INITIAL: [u32; 5] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476, 0xC3D2_E1F0];

fn md4_padding(mut tail: Vec<u8>, length: [u8; 8]) -> Vec<u8> {
    tail.push(0x80);
    tail.resize((tail.len() + 8).next_multiple_of(64) - 8, 0);
    tail.extend(length);
    tail
}

fn words(bytes: &[u8], read: fn([u8; 4]) -> u32) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(read).collect()
}

/// The compression function of SHA-1 if the schedule's `rotation` is 1, and of SHA-0 if it is 0.
pub(super) fn sha_compress(chain: [u32; 5], block: &[u32], rotation: u32) -> [u32; 5] {
    let mut schedule = [0; 80];
    schedule[..block.len()].copy_from_slice(block);
    for i in 16..80 {
        let word = schedule[i - 3] ^ schedule[i - 8] ^ schedule[i - 14] ^ schedule[i - 16];
        schedule[i] = word.rotate_left(rotation);
    }
    let state = schedule.into_iter().enumerate().fold(chain, |[a, b, c, d, e], (round, word)| {
        let (mixed, constant) = match round / 20 {
            0 => (d ^ b & (c ^ d), 0x5A82_7999),
            1 => (b ^ c ^ d, 0x6ED9_EBA1),
            2 => (b & c | d & (b | c), 0x8F1B_BCDC),
            _ => (b ^ c ^ d, 0xCA62_C1D6),
        };
        let sum = [mixed, constant, e, word].into_iter().fold(a.rotate_left(5), u32::wrapping_add);
        [sum, a, b.rotate_left(30), c, d]
    });
    array::from_fn(|i| chain[i].wrapping_add(state[i]))
}

struct Sha0([u32; 5]);

impl Iterated for Sha0 {
    const BLOCK_BYTES: usize = 64;

    fn compress(&mut self, block: &[u8]) {
        self.0 = sha_compress(self.0, &words(block, u32::from_be_bytes), 0);
    }

    fn finish(mut self, tail: Vec<u8>, bits: u64) -> Vec<u8> {
        self.compress_all(&md4_padding(tail, bits.to_be_bytes()));
        self.0.map(u32::to_be_bytes).concat()
    }
}

struct Ripemd([u32; 4]);

impl Ripemd {
    const WORDS: [[usize; 16]; 3] = [
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        [7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 14, 2, 11, 8],
        [3, 10, 2, 4, 9, 15, 8, 1, 14, 7, 0, 6, 11, 13, 5, 12],
    ];
    const SHIFTS: [[u32; 16]; 3] = [
        [11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8],
        [7, 6, 8, 13, 11, 9, 7, 15, 7, 12, 15, 9, 7, 11, 13, 12],
        [11, 13, 14, 7, 14, 9, 13, 15, 6, 8, 13, 6, 12, 5, 7, 5],
    ];

    fn line(&self, x: &[u32], constants: [u32; 3]) -> [u32; 4] {
        (0..48).fold(self.0, |[a, b, c, d], step| {
            let (round, i) = (step / 16, step % 16);
            let mixed = [d ^ b & (c ^ d), b & c | d & (b | c), b ^ c ^ d][round];
            let terms = [mixed, x[Self::WORDS[round][i]], constants[round]];
            let sum = terms.into_iter().fold(a, u32::wrapping_add);
            [d, sum.rotate_left(Self::SHIFTS[round][i]), b, c]
        })
    }
}

impl Iterated for Ripemd {
    const BLOCK_BYTES: usize = 64;

    fn compress(&mut self, block: &[u8]) {
        let x = words(block, u32::from_le_bytes);
        let left = self.line(&x, [0, 0x5A82_7999, 0x6ED9_EBA1]);
        let right = self.line(&x, [0x50A2_8BE6, 0, 0x5C4D_D124]);
        self.0 = array::from_fn(|i| {
            self.0[(i + 1) % 4].wrapping_add(left[(i + 2) % 4]).wrapping_add(right[(i + 3) % 4])
        });
    }

    fn finish(mut self, tail: Vec<u8>, bits: u64) -> Vec<u8> {
        self.compress_all(&md4_padding(tail, bits.to_le_bytes()));
        self.0.map(u32::to_le_bytes).concat()
    }
}

struct Mdc2 {
    halves: [[u8; 8]; 2],
    pads_with_one_bit: bool,
}

fn mdc2(inputs: &Inputs) -> Box<dyn Hasher> {
    let pads_with_one_bit = inputs.options.word("padding") == "one-bit";
    iterate(Mdc2 { halves: [[0x52; 8], [0x25; 8]], pads_with_one_bit })
}

impl Iterated for Mdc2 {
    const BLOCK_BYTES: usize = 8;

    fn compress(&mut self, block: &[u8]) {
        for (half, mark) in self.halves.iter_mut().zip([0x40, 0x20]) {
            half[0] = half[0] & 0x9F | mark;
            let des = keyed::<des::Des>(half);
            half.copy_from_slice(block);
            des.encrypt(half);
            xor(half, block);
        }
        let [first, second] = &mut self.halves;
        first[4..].swap_with_slice(&mut second[4..]);
    }

    fn finish(mut self, mut tail: Vec<u8>, _: u64) -> Vec<u8> {
        tail.extend(self.pads_with_one_bit.then_some(0x80));
        tail.resize(tail.len().next_multiple_of(8), 0);
        self.compress_all(&tail);
        self.halves.concat()
    }
}

pub(super) const WITH_SNEFRU_BOXES: &str = "our Rust implementation, with the guest's S-boxes";

/// Sixteen boxes of 256 words. No formula gives them, so they are read from the guest's image, and
/// only the test vectors vouch for them.
pub(super) static SNEFRU_BOXES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let rom = bench_roms::get("libraries/snefru-128").expect("the image is embedded");
    let image = Image::parse(rom).expect("the builder wrote it");
    let table = image.symbols().iter().find(|symbol| symbol.name == "SNEFRU_BOXES");
    let table = table.expect("the guest has the boxes");
    let start = (table.address - image.entry()) as usize;
    words(&image.code()[start..][..table.size as usize], u32::from_be_bytes)
});

struct Snefru<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Iterated for Snefru<WORDS> {
    const BLOCK_BYTES: usize = 4 * (16 - WORDS);

    fn compress(&mut self, block: &[u8]) {
        let mut w = [&self.0[..], &words(block, u32::from_be_bytes)].concat();
        for pair in SNEFRU_BOXES.chunks(512) {
            for rotation in [16, 8, 16, 24] {
                for i in 0..16 {
                    let entry = pair[(i & 2) * 128 + w[i] as usize % 256];
                    w[(i + 15) % 16] ^= entry;
                    w[(i + 1) % 16] ^= entry;
                }
                w.iter_mut().for_each(|word| *word = word.rotate_right(rotation));
            }
        }
        self.0 = array::from_fn(|i| self.0[i] ^ w[15 - i]);
    }

    fn finish(mut self, mut tail: Vec<u8>, bits: u64) -> Vec<u8> {
        tail.resize(tail.len().next_multiple_of(Self::BLOCK_BYTES) + Self::BLOCK_BYTES - 8, 0);
        tail.extend(bits.to_be_bytes());
        self.compress_all(&tail);
        self.0.map(u32::to_be_bytes).concat()
    }
}
