//! What the real routines cost, from the device's table in `data/`.

use std::collections::HashMap;
use std::sync::OnceLock;

use mc68ez328::{Cost, Device};

use crate::Trap;
use crate::edition::Edition;
use crate::float_work::{self, Work};

/// One row of the table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Price {
    pub(crate) cost: Cost,
    pub(crate) is_estimate: bool,
}

macro_rules! terms {
    ($($variant:ident = $routine:literal $term:literal,)*) => {
        /// A row other than a call's basic cost.
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Term {
            $($variant,)*
        }

        const TERMS: &[(&str, &str)] = &[$(($routine, $term),)*];
    };
}

terms! {
    SystemDispatch = "(dispatch)" "system",
    LibraryDispatch = "(dispatch)" "library",
    Tick = "(interrupt)" "tick",
    BatteryCheck = "(interrupt)" "+ battery check",
    AutoOff = "(interrupt)" "+ auto-off",
    Second = "(interrupt)" "second",
    TextByte = "(text)" "+ byte",
    ChunkVisited = "(heap)" "+ chunk compacted",
    EntryPassed = "(data)" "+ entry passed",
    LibraryAbsent = "SysLibFind" "absent",
    RandomSeed = "SysRandom" "seed",
    MoveWordsUp = "MemMove" "words ascending",
    MoveWordsDown = "MemMove" "words descending",
    MoveOddWordsUp = "MemMove" "odd words ascending",
    MoveOddWordsDown = "MemMove" "odd words descending",
    MoveBytesUp = "MemMove" "bytes ascending",
    MoveBytesDown = "MemMove" "bytes descending",
    MoveStepUp = "MemMove" "+ step ascending",
    MoveStepDown = "MemMove" "+ step descending",
    SetSome = "MemSet" "not empty",
    SetHeadByte = "MemSet" "+ head byte",
    SetBlock = "MemSet" "+ 32 bytes",
    SetLong = "MemSet" "+ long",
    SetTailByte = "MemSet" "+ tail byte",
    CompareByte = "MemCmp" "+ byte",
    LengthByte = "StrLen" "+ byte",
    ResourceAbsent = "DmGetResource" "absent",
    ResourcePassed = "DmGetResource" "+ resource passed",
    DatabasePassed = "DmGetResource" "+ database passed",
    OwnResourceAbsent = "DmGet1Resource" "absent",
}

#[derive(Debug)]
pub(crate) struct Costs {
    /// The basic cost of each system call that has a row, by its index.
    calls: Vec<Option<Price>>,
    terms: Vec<Price>,
    /// For each floating-point routine, the cost of each of its terms.
    floats: Vec<Vec<Cost>>,
}

fn parse(line: &str) -> Option<((&str, &str), Price)> {
    let [routine, term, clocks, rom, ram, basis] = line.split(',').collect::<Vec<_>>()[..] else {
        return None;
    };
    let [clocks, rom_cycles, ram_cycles] = [clocks, rom, ram].map(|field| field.parse().ok());
    let cost = Cost { clocks: clocks?, rom_cycles: rom_cycles?, ram_cycles: ram_cycles? };
    Some(((routine, term), Price { cost, is_estimate: basis != "measured" }))
}

impl Costs {
    pub(crate) fn of(device: Device) -> &'static Self {
        static TABLES: [OnceLock<Costs>; Device::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[device.board() as usize].get_or_init(|| Self::read(Edition::of(device).costs))
    }

    fn read(table: &str) -> Self {
        let lines = table.lines().filter(|line| !line.starts_with('#')).skip(1);
        let rows: HashMap<_, _> =
            lines.map(|line| parse(line).expect("a row has six fields")).collect();
        let mut calls = vec![None; Trap::SYSTEM_CALLS];
        for (trap, name) in crate::trap::named() {
            calls[trap.index()] = rows.get(&(name, "call")).copied();
        }
        let floats = float_work::ROUTINES.iter().map(|routine| {
            let cost = |term| rows.get(&(routine.name, term)).map(|price| price.cost);
            float_work::TERMS.iter().map(|term| cost(*term).unwrap_or_default()).collect()
        });
        Self { calls, terms: TERMS.iter().map(|key| rows[key]).collect(), floats: floats.collect() }
    }

    #[inline]
    pub(crate) fn term(&self, term: Term) -> Price {
        self.terms[term as usize]
    }

    /// The cost of a call to the floating-point routine with this index.
    pub(crate) fn float(&self, routine: usize, work: &Work) -> Price {
        let terms = self.floats[routine].iter().zip(work).filter(|(_, count)| **count > 0);
        let cost = terms.fold(Cost::default(), |sum, (&cost, &count)| sum + cost * count.into());
        Price { cost, is_estimate: true }
    }

    /// The basic cost of a system call.
    #[inline]
    pub(crate) fn call(&self, trap: Trap) -> Price {
        self.calls[trap.index()].expect("every routine has a cost in the table")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_routine_has_a_cost_on_every_device() {
        for &device in Device::ALL {
            for (name, _) in crate::hle::traps::ALL.iter().copied().flatten() {
                let price = Costs::of(device).calls[Trap::named(name).index()];
                assert!(price.is_some_and(|price| price.cost.clocks > 0), "{name} on {device}");
            }
            assert!(Costs::of(device).floats.iter().all(|terms| terms[0].clocks > 0), "{device}");
        }
    }
}
