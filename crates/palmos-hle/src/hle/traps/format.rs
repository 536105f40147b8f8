//! `printf` formats, with their arguments taken from the guest.

use std::iter::Peekable;
use std::vec::IntoIter;

use emu_core::Address;

use crate::Database;
use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::costs::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// `StrPrintF`: no precision and no floats; hexadecimal has 4 or 8 capital digits.
    Palm,
    /// HostControl: C's, with an `int` of 16 bits.
    C,
}

type Pattern = Peekable<IntoIter<u8>>;

/// What lies between `%` and the conversion's letter.
#[derive(Debug, Default)]
struct Field {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    is_long: bool,
    /// Palm OS puts zeros behind the first character if a sign was asked for, whatever that is.
    splits_first: bool,
}

fn count(os: &mut Os, pattern: &mut Pattern) -> Outcome<i16> {
    if pattern.next_if_eq(&b'*').is_some() {
        return os.argument();
    }
    let digits = std::iter::from_fn(|| pattern.next_if(u8::is_ascii_digit));
    Ok(digits.fold(0, |value: i16, d| value.saturating_mul(10).saturating_add((d - b'0').into())))
}

impl Field {
    fn read(os: &mut Os, pattern: &mut Pattern, dialect: Dialect) -> Outcome<Self> {
        let flags = std::iter::from_fn(|| pattern.next_if(|flag| b"+ -0".contains(flag))).collect();
        let mut field = Self { flags, ..Self::default() };
        field.splits_first = dialect == Dialect::Palm && !field.sign(false).is_empty();
        let width = count(os, pattern)?;
        field.width = width.unsigned_abs().into();
        field.flags.extend((width < 0).then_some(b'-'));
        if dialect == Dialect::C && pattern.next_if_eq(&b'.').is_some() {
            field.precision = count(os, pattern)?.try_into().ok();
        }
        field.is_long =
            pattern.next_if(|size| b"hlL".contains(size)).is_some_and(|size| size != b'h');
        Ok(field)
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.has(b'+') => "+",
            false if self.has(b' ') => " ",
            false => "",
        }
    }

    fn pad(&self, sign: &str, body: &[u8]) -> Vec<u8> {
        let padding = |byte| vec![byte; self.width.saturating_sub(sign.len() + body.len())];
        match (self.has(b'-'), self.has(b'0')) {
            (true, _) => [sign.as_bytes(), body, &padding(b' ')].concat(),
            (false, true) if self.splits_first && sign.is_empty() => {
                let (first, rest) = body.split_at(body.len().min(1));
                [first, &padding(b'0'), rest].concat()
            }
            (false, true) => [sign.as_bytes(), &padding(b'0'), body].concat(),
            (false, false) => [&padding(b' '), sign.as_bytes(), body].concat(),
        }
    }

    fn unsigned(&self, os: &mut Os) -> Outcome<u32> {
        if self.is_long { os.argument() } else { os.argument::<u16>().map(u32::from) }
    }

    fn convert(&self, os: &mut Os, letter: u8, dialect: Dialect) -> Outcome<Vec<u8>> {
        let digits = self.precision.unwrap_or(1);
        let (sign, number) = match (letter, dialect) {
            (b'%', _) => return Ok(vec![b'%']),
            (b'c', _) => return Ok(self.pad("", &[os.argument::<u16>()? as u8])),
            (b's', _) => {
                let address = os.argument()?;
                let text = match self.precision {
                    Some(limit) => os.string_within(address, limit)?,
                    None => os.string(address)?,
                };
                return Ok(self.pad("", &text));
            }
            (b'd' | b'i', _) => {
                let bits = self.unsigned(os)?;
                let value = if self.is_long { bits as i32 } else { (bits as i16).into() };
                match dialect {
                    // Palm OS 3.3 pads with zeros in front of the minus sign.
                    Dialect::Palm if value < 0 => ("", value.to_string()),
                    _ => (self.sign(value < 0), format!("{:0digits$}", value.unsigned_abs())),
                }
            }
            (b'u', Dialect::Palm) => (self.sign(false), self.unsigned(os)?.to_string()),
            (b'u', _) => ("", format!("{:0digits$}", self.unsigned(os)?)),
            (b'x' | b'X', Dialect::Palm) if self.is_long => {
                ("", format!("{:08X}", self.unsigned(os)?))
            }
            (b'x' | b'X', Dialect::Palm) => ("", format!("{:04X}", self.unsigned(os)?)),
            (b'x', Dialect::C) => ("", format!("{:0digits$x}", self.unsigned(os)?)),
            (b'X', Dialect::C) => ("", format!("{:0digits$X}", self.unsigned(os)?)),
            (b'o', Dialect::C) => ("", format!("{:0digits$o}", self.unsigned(os)?)),
            (b'p', Dialect::C) => ("", os.argument::<Address>()?.to_string()),
            (b'f', Dialect::C) => {
                let (value, decimals) = (os.argument::<f64>()?, self.precision.unwrap_or(6));
                (self.sign(value.is_sign_negative()), format!("{:.decimals$}", value.abs()))
            }
            (_, Dialect::Palm) => return Ok(vec![letter]),
            _ => return Err(Misuse::UnknownConversion(letter).into()),
        };
        Ok(self.pad(sign, number.as_bytes()))
    }
}

/// Expands the format at `pattern` with the call's remaining arguments.
pub(super) fn expand(os: &mut Os, pattern: Address, dialect: Dialect) -> Outcome<Vec<u8>> {
    let mut pattern = os.scan_string(pattern)?.into_iter().peekable();
    let mut text = Vec::new();
    while let Some(byte) = pattern.next() {
        if byte != b'%' {
            text.push(byte);
            continue;
        }
        let field = Field::read(os, &mut pattern, dialect)?;
        let Some(letter) = pattern.next() else { break };
        let converted = field.convert(os, letter, dialect)?;
        os.charge(Term::TextByte, converted.len());
        text.extend(converted);
        if text.len() > Database::MAX_ENTRY_BYTES {
            return Err(Misuse::TextTooLong.into());
        }
    }
    Ok(text)
}
