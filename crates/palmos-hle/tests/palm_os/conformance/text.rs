//! The string manager.

use super::Case;
use super::twins::{Part, Passed, Twins};
use crate::guest::NULL;

/// Few enough that texts often start alike.
const LETTERS: &[u8] = b"aAbB";

pub(super) const CASES: &[Case] = &[
    ("copying", copying),
    ("searching", searching),
    ("numbers", numbers),
    ("formats", formats),
    ("comparing letters", |t| comparing(t, LETTERS)),
    ("comparing ASCII", |t| comparing(t, &Vec::from_iter(1..0x80))),
    ("comparing beyond ASCII", |t| comparing(t, &Vec::from_iter(0xC0..=0xFF))),
    ("lower case", |t| {
        let (text, out) = (t.text(Vec::from_iter(1..=0xFF)), t.buffer(256));
        probe!(t, Pointer = StrToLower(out, text));
    }),
    ("the lowest long", |t| _ = probe!(t, Pointer = StrIToA(t.buffer(12), i32::MIN))),
    ("widths", |t| (0..=0xFF_u8).for_each(|c| _ = probe!(t, Word = FntCharWidth(c)))),
    ("the length of null", |t| _ = probe!(t, Word = StrLen(NULL))),
    ("copying null", |t| _ = probe!(t, Pointer = StrCopy(t.buffer(4), NULL))),
    ("comparing null", |t| _ = probe!(t, Sign = StrCompare(t.text("a"), NULL))),
    ("an unknown conversion", |t| _ = probe!(t, Word = StrPrintF(t.buffer(20), t.text("a%qb"), 1))),
    ("a precision", |t| _ = probe!(t, Word = StrPrintF(t.buffer(20), t.text("%.2d"), 1_u16))),
];

fn copying(t: &mut Twins) {
    for _ in 0..6 {
        let (text, out) = (t.random_text(b"ab \xE9Z", 9), t.buffer(40));
        let text = t.text(text);
        probe!(t, Word = StrLen(text));
        probe!(t, Pointer = StrNCopy(out, text, t.random.u16(..12)));
        probe!(t, Pointer = StrCopy(out, text));
        probe!(t, Pointer = StrCat(out, text));
        probe!(t, Pointer = StrNCat(out, text, t.random.u16(..30)));
    }
}

fn searching(t: &mut Twins) {
    for _ in 0..12 {
        let [whole, part] = [12, 4].map(|limit| t.random_text(b"aab\xE9", limit));
        t.note(format!("'{}' '{}'", whole.escape_ascii(), part.escape_ascii()));
        let [whole, part] = [whole, part].map(|text| t.text(text));
        probe!(t, Pointer = StrStr(whole, part));
        probe!(t, Pointer = StrChr(whole, [0_u16, 0x61, 0x62, 0x63, 0xE9][t.random.usize(..5)]));
    }
}

fn comparing(t: &mut Twins, alphabet: &[u8]) {
    for _ in 0..20 {
        let [left, right] = [(); 2].map(|()| t.random_text(alphabet, 4));
        t.note(format!("'{}' '{}'", left.escape_ascii(), right.escape_ascii()));
        let [left, right] = [left, right].map(|text| t.text(text));
        probe!(t, Sign = StrCompare(left, right));
        probe!(t, Sign = StrCaselessCompare(left, right));
        probe!(t, Sign = StrNCompare(left, right, t.random.u32(..4)));
    }
}

fn numbers(t: &mut Twins) {
    for edge in [0, i32::MAX, -i32::MAX] {
        for number in [edge, t.random_long(), t.random_long()] {
            let [decimal, hexadecimal] = [(); 2].map(|()| t.buffer(12));
            probe!(t, Pointer = StrIToA(decimal, number));
            probe!(t, Pointer = StrIToH(hexadecimal, number));
            probe!(t, Long = StrAToI(decimal));
            let text = t.random_text(b"01234567899+- a", 13);
            t.note(text.escape_ascii().to_string());
            probe!(t, Long = StrAToI(t.text(text)));
        }
    }
}

fn formats(t: &mut Twins) {
    for _ in 0..30 {
        let flags = ["", "", "+", " ", "-", "0", "+0", "-+"][t.random.usize(..8)];
        let width = ["", "", "1", "3", "7", "12", "*"][t.random.usize(..7)];
        let conversion = ["d", "i", "u", "x", "X", "hd", "ld", "lu", "lx", "Ld", "s", "c", "%"]
            [t.random.usize(..13)];
        let mut values = Vec::from_iter((width == "*").then(|| Passed::from(t.random.u16(..9))));
        values.push(match conversion {
            "s" => t.text("text").into(),
            "c" => t.random.u16(0x21..0x7F).into(),
            _ if conversion.starts_with(['l', 'L']) => t.random_long().into(),
            _ => (t.random_long() as i16).into(),
        });
        let (pattern, out) = (t.text(format!("<%{flags}{width}{conversion}>")), t.buffer(24));
        t.note(format!("%{flags}{width}{conversion}"));
        t.call("StrPrintF", Part::Word, &[&[out.into(), pattern.into()], &values[..]].concat());

        let list = t.unchecked(&[0; 8]);
        t.store(
            list,
            Passed([0, 1].map(|side| values.iter().flat_map(|v| v.0[side].clone()).collect())),
        );
        probe!(t, Word = StrVPrintF(t.buffer(24), pattern, list));
    }
}
