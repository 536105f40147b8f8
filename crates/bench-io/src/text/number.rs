//! Numbers as people read them.

/// `1,234,567`
pub fn grouped(number: impl Into<u64>) -> String {
    let mut digits = number.into().to_string();
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    digits
}

/// A positive figure with at least three significant digits: `12,345`, `123.4`, `1.23`.
pub fn figure(number: f64) -> String {
    match number {
        1000.0.. => grouped(number.round() as u64),
        10.0.. => format!("{number:.1}"),
        _ => format!("{number:.2}"),
    }
}

/// Any figure to three significant digits, or to the unit: `12,345`, `-12.3`, `0.00123`.
pub fn significant(number: f64) -> String {
    let (sign, size) = (if number < 0.0 { "-" } else { "" }, number.abs());
    if size == 0.0 || size >= 100.0 {
        return format!("{sign}{}", grouped(size.round() as u64));
    }
    format!("{number:.*}", (2.0 - size.log10().floor()).min(6.0) as usize)
}

/// `1 call`, `2 calls`
pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `2 KB` where that is exact, or else `2,049 B`.
pub fn size(bytes: u64) -> String {
    let units = [(1 << 30, "GB"), (1 << 20, "MB"), (1 << 10, "KB")];
    let exact = units.into_iter().find(|&(unit, _)| bytes > 0 && bytes.is_multiple_of(unit));
    let (unit, name) = exact.unwrap_or((1, "B"));
    format!("{} {name}", grouped(bytes / unit))
}

/// `12.3 ms`
pub fn duration(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{} s", figure(seconds)),
        0.001.. => format!("{} ms", figure(seconds * 1e3)),
        _ => format!("{} µs", figure(seconds * 1e6)),
    }
}

/// `+12.3%`: how far `new` is from `old`.
pub fn change(old: f64, new: f64) -> String {
    format!("{:+.1}%", 100.0 * (new / old - 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!([0u64, 999, 1000, 1_234_567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([0, 2048, 2049, 4 << 20].map(size), ["0 B", "2 KB", "2,049 B", "4 MB"]);
        assert_eq!([0.001_234, -12.34, 1234.5].map(significant), ["0.00123", "-12.3", "1,235"]);
        assert_eq!([2e-6, 0.0123, 1234.0].map(duration), ["2.00 µs", "12.3 ms", "1,234 s"]);
    }
}
