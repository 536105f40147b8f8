//! Damage that leaves most of an input's structure standing, so that it gets past the first checks.

use std::ops::Range;

use fastrand::Rng;

use crate::case::pick;

/// A number near a power of two, near zero, or neither.
pub(super) fn number(random: &mut Rng) -> u32 {
    match random.u8(..4) {
        0 => random.u32(..),
        1 => random.u32(..40),
        2 => random.u32(..5).wrapping_neg(),
        _ => (1u32 << random.u32(..32)).wrapping_sub(random.u32(..3)),
    }
}

/// Mostly one change, and now and then several.
fn changes(random: &mut Rng) -> Range<u8> {
    0..pick(random, &[1, 1, 1, 2, 3, 8])
}

/// Changes big-endian fields, each part being as likely a target as any other, however small.
pub(super) fn bytes(random: &mut Rng, sample: &[u8], parts: &[Range<usize>]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in changes(random) {
        let (part, width) = (pick(random, parts), pick(random, &[1, 2, 4, 4]));
        let at = part.start + random.usize(..part.len().max(1)) / width * width;
        let Some(field) = bytes.get(at..at + width) else { continue };
        let old = field.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
        let new = match random.u8(..32) {
            0 => return bytes[..at].to_vec(),
            1 => return [&bytes[..at], &bytes[at + width..]].concat(),
            2 => return [&bytes[..at + width], &bytes[at..]].concat(),
            3..6 => (bytes.len() as u32).wrapping_sub(random.u32(..8)),
            6..12 => old.wrapping_add_signed(random.i32(-8..9)),
            12..18 => old ^ 1 << random.usize(..8 * width),
            _ => number(random),
        };
        bytes[at..at + width].copy_from_slice(&new.to_be_bytes()[4 - width..]);
    }
    bytes
}

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "3", "-1", "255", "16384", "65535", "65536", "2147483648", "4294967295",
    "4294967296", "9223372036854775807", "18446744073709551615", "0.0", "0.5", "1e308", "1e-320",
    "nan", "inf", "0x7FFF", "340282366920938463463374607431768211455",
];

#[rustfmt::skip]
const ODDITIES: &[&str] = &[
    "", " ", "\t", "\r\n", "\u{FEFF}", "é", "İ", "𝟙", "\\u0000", "\\u001b[2J", "\\n", "<&>", "|", "%",
    "+", "-", ".", "..", ",", "=", "#", "\"", "\"\"", "[]", "{}", "null", "true",
];

/// Changes the words, numbers and lines of any text format. `words` are further ones to put in.
pub(super) fn text(random: &mut Rng, sample: &str, words: &[&str]) -> String {
    let mut text = sample.to_owned();
    for _ in changes(random) {
        text = match random.u8(..8) {
            0 => with_piece_moved(random, text.split_inclusive('\n').collect()),
            1 => with_piece_moved(random, text.split_inclusive(',').collect()),
            _ => with_token_changed(random, &text, words),
        };
        // Repeats of repeats would grow without bound.
        if text.len() > sample.len() + 1000 {
            break;
        }
    }
    text
}

fn with_piece_moved(random: &mut Rng, mut pieces: Vec<&str>) -> String {
    if !pieces.is_empty() {
        let piece = pieces.remove(random.usize(..pieces.len()));
        for _ in 0..pick(random, &[0, 0, 1, 2, 40]) {
            pieces.insert(random.usize(..=pieces.len()), piece);
        }
    }
    pieces.concat()
}

fn with_token_changed(random: &mut Rng, text: &str, words: &[&str]) -> String {
    let all = tokens(text);
    let is_word = |range: &Range<usize>| text[range.clone()].starts_with(char::is_alphanumeric);
    let is_number = |range: &Range<usize>| text[range.clone()].starts_with(char::is_numeric);
    let mut any = |wanted: &dyn Fn(&Range<usize>) -> bool| {
        let fitting: Vec<_> = all.iter().filter(|range| wanted(range)).collect();
        random.choice(fitting).cloned().unwrap_or(0..0)
    };
    let (number, token) = (any(&is_number), any(&|_| true));
    let (word, other_word) = (any(&is_word), any(&is_word));
    let (place, new) = match random.u8(..16) {
        0..5 => (number, pick(random, NUMBERS).to_owned()),
        5..7 => (number, self::number(random).to_string()),
        7..9 => (word, text[other_word].to_owned()),
        9..11 => (word, random.choice(words).unwrap_or(&"").to_string()),
        11 => (word.clone(), text[word].to_uppercase()),
        12 => (word, pick(random, ODDITIES).to_owned()),
        13 => (token.start..token.start, pick(random, ODDITIES).to_owned()),
        14 => (token, String::new()),
        _ => (token.clone(), text[token].repeat(pick(random, &[2, 3, 200]))),
    };
    [&text[..place.start], &new, &text[place.end..]].concat()
}

/// Runs of digits, words, and single other characters.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens: Vec<Range<usize>> = Vec::new();
    for (at, next) in text.char_indices() {
        let continues = |first: char| match first {
            '0'..='9' => next.is_ascii_digit(),
            _ => first.is_alphabetic() && (next.is_alphanumeric() || "-_".contains(next)),
        };
        match tokens.last_mut().filter(|last| text[last.start..].starts_with(continues)) {
            Some(last) => last.end = at + next.len_utf8(),
            None => tokens.push(at..at + next.len_utf8()),
        }
    }
    tokens
}
