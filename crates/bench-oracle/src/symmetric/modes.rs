//! The modes of operation, from FIPS 81 and ISO 10116.

use crate::model::{BlockCipher, Inputs, StreamCipher};

/// Runs `cipher` in the mode, width and direction that the options name.
pub(crate) fn in_mode(cipher: Box<dyn BlockCipher>, block: usize, inputs: &Inputs) -> StreamCipher {
    let decrypt = inputs.options.decrypt();
    let mode = inputs.options.word("mode").to_owned();
    let segment = inputs.options.number("feedback-bits") as usize / 8;
    let mut register = inputs.iv.clone();
    let mut scratch = vec![0; block];

    Box::new(move |piece| match (mode.as_str(), decrypt) {
        ("ecb", false) => piece.chunks_mut(block).for_each(|text| cipher.encrypt(text)),
        ("ecb", true) => piece.chunks_mut(block).for_each(|text| cipher.decrypt(text)),
        ("cbc", false) => piece.chunks_mut(block).for_each(|text| {
            xor(text, &register);
            cipher.encrypt(text);
            register.copy_from_slice(text);
        }),
        ("cbc", true) => piece.chunks_mut(block).for_each(|text| {
            scratch.copy_from_slice(text);
            cipher.decrypt(text);
            xor(text, &register);
            register.copy_from_slice(&scratch);
        }),
        (feedback, _) => piece.chunks_mut(segment).for_each(|text| {
            scratch.copy_from_slice(&register);
            cipher.encrypt(&mut scratch);
            match feedback {
                "ofb" => register.extend(&scratch),
                "ofb-fips" => register.extend(&scratch[..text.len()]),
                _ if decrypt => register.extend(&*text),
                _ => register.extend(text.iter().zip(&scratch).map(|(plain, key)| plain ^ key)),
            }
            register.drain(..register.len() - block);
            xor(text, &scratch);
        }),
    })
}

pub(super) fn xor(text: &mut [u8], mask: &[u8]) {
    text.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
}
