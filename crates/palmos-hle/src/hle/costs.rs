//! What the real routines cost, from `data/trap-costs.csv`.

use std::collections::HashMap;
use std::sync::LazyLock;

use mc68ez328::Cost;

/// One row of the table.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Price {
    pub(super) cost: Cost,
    pub(super) is_estimate: bool,
}

macro_rules! terms {
    ($($variant:ident = $routine:literal $term:literal,)*) => {
        /// A row other than a call's basic cost.
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Term {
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

pub(super) struct Costs {
    rows: HashMap<(&'static str, &'static str), Price>,
    terms: Vec<Price>,
}

pub(super) static COSTS: LazyLock<Costs> = LazyLock::new(|| {
    let lines = include_str!("../../data/trap-costs.csv").lines();
    let rows = lines.filter(|line| !line.starts_with('#')).skip(1);
    let rows: HashMap<_, _> = rows.map(|line| parse(line).expect("a row has six fields")).collect();
    Costs { terms: TERMS.iter().map(|key| rows[key]).collect(), rows }
});

fn parse(line: &str) -> Option<((&str, &str), Price)> {
    let [routine, term, clocks, rom, ram, basis] = line.split(',').collect::<Vec<_>>()[..] else {
        return None;
    };
    let [clocks, rom_cycles, ram_cycles] = [clocks, rom, ram].map(|field| field.parse().ok());
    let cost = Cost { clocks: clocks?, rom_cycles: rom_cycles?, ram_cycles: ram_cycles? };
    Some(((routine, term), Price { cost, is_estimate: basis != "measured" }))
}

impl Costs {
    #[inline]
    pub(super) fn term(&self, term: Term) -> Price {
        self.terms[term as usize]
    }

    /// The basic cost of a system call.
    pub(super) fn call(&self, name: &'static str) -> Price {
        *self.rows.get(&(name, "call")).unwrap_or_else(|| panic!("{name} has no cost in the table"))
    }
}
