//! Sizes, clocks and bytes, as people type them.

use mc68ez328::{Config, Device, Hertz};

use super::message::Message;
use crate::error::{MessageTooLong, Result, ValueError};

/// A clock, and the device that it stands for when none is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub hertz: Hertz,
    pub device: Device,
}

/// A decimal number times the unit that follows it, if that is whole.
fn quantity(text: &str, unit_size: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    let text = text.trim().to_lowercase().replace('_', "");
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (whole, fraction) = number.trim_end().split_once('.').unwrap_or((number.trim_end(), ""));
    // The second half of 4,096, which the list separator has cut off.
    let is_group = whole.len() == 3 && whole.starts_with('0');
    if is_group || whole.starts_with('+') {
        return None;
    }
    let scaled =
        format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(unit_size(unit)?.into())?;
    let divisor = 10u128.checked_pow(fraction.len() as u32)?;
    scaled.is_multiple_of(divisor).then(|| (scaled / divisor).try_into().unwrap_or(u64::MAX))
}

/// `4096`, `2KB` or `1.5MB`. A KB is 1,024 bytes.
pub fn size(text: &str) -> Result<u64, ValueError> {
    let unit_size = |unit: &str| match unit {
        "" | "b" | "byte" | "bytes" => Some(1),
        "k" | "kb" | "kib" => Some(1 << 10),
        "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    match quantity(text, unit_size) {
        Some(bytes @ ..=Message::LIMIT) => Ok(bytes),
        Some(_) => Err(MessageTooLong { limit: Message::LIMIT }.into()),
        None => Err(ValueError::Size),
    }
}

/// One size, or a sweep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes(pub Vec<u64>);

/// `16..4KB` doubles from the first size, and ends with the second.
pub fn sizes(text: &str) -> Result<Sizes, ValueError> {
    let Some((first, last)) = text.split_once("..") else { return Ok(Sizes(vec![size(text)?])) };
    let (first, last) = (size(first)?, size(last)?);
    if first >= last {
        return Err(ValueError::BackwardSweep);
    }
    let doubled = std::iter::successors(Some(first), |size| Some((2 * size).max(1)));
    Ok(Sizes(doubled.take_while(|&size| size < last).chain([last]).collect()))
}

/// `16mhz` and `20mhz` name the real devices' clocks. Any other frequency is taken literally.
pub fn clock(text: &str) -> Result<Clock, ValueError> {
    let named = match &*text.to_lowercase().replace(char::is_whitespace, "") {
        "16mhz" | "16m" => Some(Device::PalmV),
        "20mhz" | "20m" => Some(Device::PalmIIIc),
        _ => None,
    };
    let unit_size = |unit: &str| match unit {
        "" | "hz" => Some(1),
        "k" | "khz" => Some(1_000),
        "m" | "mhz" => Some(1_000_000),
        "g" | "ghz" => Some(1_000_000_000),
        _ => None,
    };
    let literal = quantity(text, unit_size).and_then(|hertz| hertz.try_into().ok()).map(Hertz);
    let hertz =
        named.map(Device::clock).or(literal).filter(|hertz| Config::CLOCK_RANGE.contains(hertz));
    let hertz = hertz.ok_or(ValueError::Clock)?;
    Ok(Clock { hertz, device: named.unwrap_or_default() })
}

/// A number of cycles: `5000000`, `5,000,000` or `5e6`.
pub fn cycles(text: &str) -> Result<u64, ValueError> {
    let unit_size = |unit: &str| match unit {
        "" => Some(1),
        _ => 10u64.checked_pow(unit.strip_prefix('e')?.parse().ok()?),
    };
    let count = quantity(&text.replace(',', ""), unit_size).filter(|&count| count > 0);
    count.ok_or(ValueError::Cycles)
}

/// Bytes given in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hex(pub Vec<u8>);

/// Hexadecimal digits, with or without `0x` and separators.
pub fn hex(text: &str) -> Result<Hex, ValueError> {
    let digits = text.to_lowercase().replace(|c: char| c.is_whitespace() || ":-_".contains(c), "");
    let bytes = hex::decode(digits.strip_prefix("0x").unwrap_or(&digits));
    bytes.map(Hex).map_err(|_| ValueError::Hexadecimal)
}

/// `KEY=VALUE`
pub fn setting(text: &str) -> Result<(String, String), ValueError> {
    let (key, value) = text.split_once('=').ok_or(ValueError::Setting)?;
    Ok((key.to_owned(), value.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_typed() {
        for text in ["2048", "2k", "2KB", "2KiB", " 2 kb ", "2.0K", "2_048", "2048 bytes"] {
            assert_eq!(size(text), Ok(2048), "{text}");
        }
        assert_eq!((size("0"), size("1.5MB")), (Ok(0), Ok(3 << 19)));
        for text in ["", "k", "-1", "1.5", "2kk", "096", "2GB", "1e3", &"9".repeat(60), "1.2.3k"] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_sweep_doubles_and_keeps_both_ends() {
        assert_eq!(sizes("0..5"), Ok(Sizes(vec![0, 1, 2, 4, 5])));
        assert_eq!(sizes("1k .. 4 KB"), Ok(Sizes(vec![1024, 2048, 4096])));
        assert!(sizes("4k..1k").is_err());
    }

    #[test]
    fn two_clocks_name_devices_and_others_are_literal() {
        for text in ["16mhz", "16MHz", "16 mhz"] {
            assert_eq!(clock(text), Ok(Clock { hertz: Hertz(16_580_608), device: Device::PalmV }));
        }
        assert_eq!(
            clock("20MHZ"),
            Ok(Clock { hertz: Hertz(20_250_624), device: Device::PalmIIIc })
        );
        for (text, hertz) in
            [("33mhz", 33_000_000), ("16.58 MHz", 16_580_000), ("16000000", 16_000_000)]
        {
            assert_eq!(clock(text), Ok(Clock { hertz: Hertz(hertz), device: Device::PalmV }));
        }
        assert!(["16", "0mhz", "5ghz", "fast"].iter().all(|text| clock(text).is_err()));
    }

    #[test]
    fn counts_and_bytes_take_the_usual_separators() {
        assert_eq!(["5e6", "5,000,000", "0.5E7"].map(cycles), [const { Ok(5_000_000) }; 3]);
        assert_eq!(hex("0x01:AB cd"), Ok(Hex(vec![1, 0xAB, 0xCD])));
        assert!(hex("abc").is_err() && cycles("0").is_err());
    }
}
