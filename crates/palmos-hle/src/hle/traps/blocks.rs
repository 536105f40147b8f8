//! Moving, filling and comparing memory, at the cost of the loops that Palm OS uses.

use emu_core::Address;

use crate::edition::Version;
use crate::hle::Os;
use crate::hle::abort::Outcome;
use crate::hle::costs::Term;

routines! {
    MemMove: copy,
    MemSet: fill,
    MemCmp: compare,
}

fn copy(os: &mut Os, to: Address, from: Address, count: i32) -> Outcome {
    if count <= 0 {
        return Ok(());
    }
    let bytes = os.read(from, count as usize)?.to_vec();
    os.write(to, &bytes)?;

    let [ascending, descending] = match (to.0 % 2, from.0 % 2) {
        (0, 0) => [Term::MoveWordsUp, Term::MoveWordsDown],
        (1, 1) => [Term::MoveOddWordsUp, Term::MoveOddWordsDown],
        _ => [Term::MoveBytesUp, Term::MoveBytesDown],
    };
    os.charge_instead(if to <= from { ascending } else { descending });
    charge_copy_loop(os, to, from, bytes.len());
    Ok(())
}

/// The routine moves a word at a time if both addresses have the same parity, else a byte.
pub(super) fn charge_copy_loop(os: &mut Os, to: Address, from: Address, count: usize) {
    let steps = if to.0 % 2 == from.0 % 2 { count.div_ceil(2) } else { count };
    os.charge(if to <= from { Term::MoveStepUp } else { Term::MoveStepDown }, steps);
}

fn fill(os: &mut Os, to: Address, count: i32, value: u8) -> Outcome {
    if count > 0 {
        os.edit(to, count as usize)?.fill(value);
        os.charge_instead(Term::SetSome);
        charge_fill_loop(os, to, count as usize);
    }
    Ok(())
}

pub(super) fn charge_fill_loop(os: &mut Os, to: Address, count: usize) {
    let head = count.min(4 - to.0 as usize % 4);
    let rest = count - head;
    os.charge(Term::SetHeadByte, head);
    os.charge(Term::SetBlock, rest / 32);
    os.charge(Term::SetLong, rest % 32 / 4);
    os.charge(Term::SetTailByte, rest % 4);
}

fn compare(os: &mut Os, left: Address, right: Address, count: i32) -> Outcome<i16> {
    let count = count.max(0) as usize;
    let (left, right) = (os.read(left, count)?, os.read(right, count)?);
    let equal = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    let difference =
        if equal < count { i16::from(left[equal]) - i16::from(right[equal]) } else { 0 };
    os.charge(Term::CompareByte, count.min(equal + 1));
    Ok(match os.version() {
        // It cuts the difference to a byte, so its sign is wrong beyond 127.
        Version::V3_3 => (difference as i8).into(),
        Version::V3_5 => difference,
    })
}
