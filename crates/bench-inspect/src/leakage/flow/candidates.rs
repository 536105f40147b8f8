//! Secrets that are likely to take a path that random ones miss.

use bench_taint::Operands;

/// How far the next compared bytes are looked for, if they are not the very next.
const LOOKAHEAD: usize = 64;

/// Some bytes of a secret, read as a number.
#[derive(Clone, Copy, Debug)]
struct Field {
    start: usize,
    bytes: usize,
    is_big_endian: bool,
}

impl Field {
    /// Those that start at `start` and fit, the widest first.
    fn all_at(start: usize, secret: &[u8]) -> impl Iterator<Item = Self> + use<> {
        let widths = (1..=secret.len().saturating_sub(start).min(4)).rev();
        let fields = widths.flat_map(move |bytes| {
            [true, false].map(|is_big_endian| Self { start, bytes, is_big_endian })
        });
        fields.filter(|field| field.bytes > 1 || field.is_big_endian)
    }

    fn shift_of(self, index: usize) -> usize {
        8 * if self.is_big_endian { self.bytes - 1 - index } else { index }
    }

    fn read(self, secret: &[u8]) -> u32 {
        (0..self.bytes)
            .map(|index| u32::from(secret[self.start + index]) << self.shift_of(index))
            .sum()
    }

    fn write(self, secret: &mut [u8], value: u32) {
        for index in 0..self.bytes {
            secret[self.start + index] = (value >> self.shift_of(index)) as u8;
        }
    }

    /// Whether an operand is just this field, perhaps widened with zeros or with its sign.
    fn is(self, secret: &[u8], operands: Operands) -> bool {
        let (value, unused) = (self.read(secret), 32 - 8 * self.bytes);
        let signed = ((value << unused) as i32 >> unused) as u32 & mask(operands.bytes);
        self.bytes <= operands.bytes.into() && [value, signed].contains(&operands.secret)
    }
}

fn mask(bytes: u8) -> u32 {
    u32::MAX.checked_shr(32 - 8 * u32::from(bytes)).unwrap_or(0)
}

/// `secret` with each part that was compared as it is replaced by what it was compared with.
/// That passes a comparison which gathers all differences before it branches.
pub(super) fn matching(secret: &[u8], comparisons: &[Operands]) -> Vec<u8> {
    let (mut made, mut next) = (secret.to_vec(), 0);
    let mut is_taken = vec![false; secret.len()];
    for &operands in comparisons {
        let forward = next..secret.len().min(next + LOOKAHEAD);
        let backward = (next.saturating_sub(LOOKAHEAD)..next).rev();
        let from_the_end = (secret.len().saturating_sub(4)..secret.len()).rev();
        let mut fields = forward
            .chain(backward)
            .chain(from_the_end)
            .flat_map(|start| Field::all_at(start, secret));
        if let Some(field) =
            fields.find(|field| !is_taken[field.start] && field.is(secret, operands))
        {
            field.write(&mut made, operands.other);
            next = field.start + field.bytes;
            is_taken[field.start..next].fill(true);
        }
    }
    made
}

/// Changes to `secret` near `origin`, a byte on which an operand depends, that may make the
/// operand equal to the other one or just pass it. The likeliest come first.
pub(super) fn solving(secret: &[u8], origin: usize, operands: Operands) -> Vec<Vec<u8>> {
    let starts = origin.saturating_sub(3)..=origin;
    let fields = starts.flat_map(|start| Field::all_at(start, secret));
    let fields: Vec<_> = fields.filter(|field| field.start + field.bytes > origin).collect();
    let Operands { secret: seen, other, bytes } = operands;
    let near = [other, other.wrapping_add(1), other.wrapping_sub(1), !seen];

    let mut changes = Vec::new();
    // The operand is a field, or some of its bits.
    for target in near.map(|target| target & mask(bytes)) {
        for &field in &fields {
            let value = field.read(secret);
            if field.is(secret, operands) {
                changes.push((field, target));
            }
            let shifts = (1..8).filter(|shift| seen > 0xFF && value >> shift & mask(bytes) == seen);
            changes.extend(shifts.map(|shift| (field, value ^ (seen ^ target) << shift)));
        }
    }
    // It is a field combined with something public.
    for target in near.map(|target| target & mask(bytes)) {
        for &field in &fields {
            let (value, step) = (field.read(secret), target.wrapping_sub(seen));
            let values =
                [value ^ seen ^ target, value.wrapping_add(step), value.wrapping_sub(step)];
            changes.extend(values.map(|value| (field, value)));
        }
    }
    changes
        .dedup_by_key(|&mut (field, value)| (field.start, field.bytes, field.is_big_endian, value));
    let made = changes.into_iter().map(|(field, value)| {
        let mut made = secret.to_vec();
        field.write(&mut made, value);
        made
    });
    made.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compared(secret: u32, other: u32, bytes: u8) -> Operands {
        Operands { secret, other, bytes }
    }

    #[test]
    fn compared_parts_are_replaced_in_order_though_they_repeat() {
        let comparisons = [
            compared(7, 1, 1),
            compared(7, 2, 4),
            compared(0xFFFF_FF80, 3, 4),
            compared(0x0A09, 0x0504, 2),
        ];
        assert_eq!(matching(&[7, 7, 0x80, 9, 10, 6], &comparisons), [1, 2, 3, 4, 5, 6]);
    }

    #[test]
    fn an_operand_is_solved_through_a_sum_and_in_either_byte_order() {
        let secret = [9, 0x12, 0x34, 0x56, 0x78, 9];
        let little_endian = solving(&secret, 1, compared(0x7856_3412, 0xAABB_CCDD, 4));
        assert_eq!(little_endian[0], [9, 0xDD, 0xCC, 0xBB, 0xAA, 9]);
        let plus_one = solving(&secret, 1, compared(0x1235, 0x0100, 2));
        assert!(plus_one.contains(&vec![9, 0x00, 0xFF, 0x56, 0x78, 9]));
    }
}
