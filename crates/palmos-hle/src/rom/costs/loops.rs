//! Routines whose cost grows with a length or a position. Each term is a difference of two calls.

use emu_core::Address;

use super::probe::{Basis, CREATOR, Outcome, Probe, RESOURCES, TABLE, minus, slope};
use crate::FourCc;
use crate::rom::calls::Argument::{Byte, Long, Text, Word};

/// The length at which loops are measured: a whole number of every routine's largest step.
pub(super) const LENGTH: u32 = 256;

pub(super) fn measure(probe: &mut Probe) -> Outcome {
    let scratch = probe.buffer(8 * LENGTH)?;
    moves(probe, scratch, scratch + 4 * LENGTH)?;
    fills(probe, scratch)?;
    texts(probe, scratch)?;
    resources(probe)
}

fn moves(probe: &mut Probe, low: u32, high: u32) -> Outcome {
    probe.measure("MemMove", &[Long(low), Long(high), Long(0)])?;
    for (direction, to, from) in [("ascending", low, high), ("descending", high, low)] {
        let mut cost =
            |to, from, count| probe.cost("MemMove", &[Long(to), Long(from), Long(count)]);
        let words = u64::from(LENGTH / 2);
        let step = slope(cost(to, from, 2 * LENGTH)?, cost(to, from, LENGTH)?, words);
        let starts = [
            ("words", minus(cost(to, from, LENGTH)?, step * words)),
            ("odd words", minus(cost(to + 1, from + 1, LENGTH)?, step * words)),
            ("bytes", minus(cost(to, from + 1, LENGTH)?, step * LENGTH.into())),
        ];
        probe.term("MemMove", &format!("+ step {direction}"), step);
        for (kind, start) in starts {
            probe.term("MemMove", &format!("{kind} {direction}"), start);
        }
    }
    Ok(())
}

/// `MemSet` writes one to four single bytes first, then blocks, longs and the bytes that remain.
fn fills(probe: &mut Probe, aligned: u32) -> Outcome {
    probe.measure("MemSet", &[Long(aligned), Long(0), Byte(0)])?;
    let mut cost = |to, count| probe.cost("MemSet", &[Long(to), Long(count), Byte(0)]);
    let head_only = cost(aligned, 4)?;
    let head_byte = slope(head_only, cost(aligned + 3, 1)?, 3);
    let terms = [
        ("not empty", minus(head_only, head_byte * 4)),
        ("+ head byte", head_byte),
        ("+ 32 bytes", slope(cost(aligned, 4 + LENGTH)?, head_only, (LENGTH / 32).into())),
        ("+ long", slope(cost(aligned, 4 + 28)?, head_only, 7)),
        ("+ tail byte", slope(cost(aligned, 4 + 3)?, head_only, 3)),
    ];
    for (term, cost) in terms {
        probe.term("MemSet", term, cost);
    }
    Ok(())
}

fn texts(probe: &mut Probe, scratch: u32) -> Outcome {
    let (long, copy) = (scratch, scratch + 2 * LENGTH);
    probe.handheld.write(Address(long), &[b'a'; LENGTH as usize])?;
    let (length, empty) = (u64::from(LENGTH), Text(b""));

    let base = probe.cost("StrLen", &[empty])?;
    let byte = slope(probe.cost("StrLen", &[Long(long)])?, base, length);
    probe.term("StrLen", "call", base);
    probe.term("StrLen", "+ byte", byte);

    // The other text routines share one term, which is that of copying.
    let base = probe.cost("StrCopy", &[Long(copy), empty])?;
    let byte = slope(probe.cost("StrCopy", &[Long(copy), Long(long)])?, base, length);
    probe.record("StrCopy", "call", base, Basis::Estimate);
    probe.record("(text)", "+ byte", byte, Basis::Estimate);

    let mut compare = |count| probe.cost("MemCmp", &[Long(copy), Long(long), Long(count)]);
    let whole = compare(LENGTH)?;
    let byte = slope(whole, compare(LENGTH / 2)?, length / 2);
    probe.term("MemCmp", "call", minus(whole, byte * length));
    probe.term("MemCmp", "+ byte", byte);
    Ok(())
}

/// Resources are searched one by one, through the open databases from the newest.
fn resources(probe: &mut Probe) -> Outcome {
    let first = [Long(FourCc::CODE.into()), Word(1)];
    let [second, last, absent] =
        [1, RESOURCES - 1, RESOURCES].map(|id| [Long(TABLE.into()), Word(id)]);
    let base = probe.cost("DmGetResource", &first)?;
    let [near, far] = [probe.cost("DmGetResource", &second)?, probe.cost("DmGetResource", &last)?];
    let passed = slope(far, near, (RESOURCES - 2).into());
    probe.term("DmGetResource", "+ resource passed", passed);
    for name in ["DmGetResource", "DmGet1Resource"] {
        probe.measure(name, &first)?.non_null()?;
        let miss = probe.cost(name, &absent)?;
        probe.term(name, "absent", minus(miss, passed * RESOURCES.into()));
    }

    let library = [Long(FourCc::LIBRARY.into()), Long(CREATOR.into()), Word(1)];
    let open = Long(probe.measure("DmOpenDatabaseByTypeCreator", &library)?.non_null()?);
    let behind_library = probe.cost("DmGetResource", &first)?;
    probe.term("DmGetResource", "+ database passed", minus(behind_library, base + passed));
    probe.measure("DmCloseDatabase", &[open])?.ok().map(drop)
}
