//! Cycles by instruction type, grouped as Olson and Yu discuss them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Cycles by type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mix(BTreeMap<String, u64>);

impl Mix {
    pub(crate) fn of(cycles_by_mnemonic: &BTreeMap<String, u64>) -> Self {
        let mut mix = Self::default();
        for (mnemonic, cycles) in cycles_by_mnemonic {
            *mix.0.entry(type_of(mnemonic).to_owned()).or_default() += cycles;
        }
        mix
    }

    /// In percent of the cycles of all instructions.
    pub fn share(&self, name: &str) -> f64 {
        let cycles = self.0.get(name).copied().unwrap_or(0);
        100.0 * cycles as f64 / self.0.values().sum::<u64>().max(1) as f64
    }

    pub(crate) fn shares(&self) -> BTreeMap<String, f64> {
        self.0.keys().map(|name| (name.clone(), self.share(name))).collect()
    }
}

fn type_of(mnemonic: &str) -> &'static str {
    let starts = |any: &[&str]| any.iter().any(|start| mnemonic.starts_with(start));
    match mnemonic {
        "btst" | "bset" | "bclr" | "bchg" => "other",
        _ if starts(&["move"]) => "move",
        _ if starts(&["ls", "as", "ro"]) => "shift",
        _ if starts(&["or"]) => "or",
        _ if starts(&["eor"]) => "eor",
        _ if starts(&["and"]) => "and",
        _ if starts(&["add", "sub"]) => "add/subtract",
        _ if starts(&["mul", "div"]) => "multiply/divide",
        _ if starts(&["b", "db", "jmp", "jsr", "rts"]) => "branch",
        _ => "other",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alike_mnemonics_keep_apart() {
        let types = ["movem", "roxl", "eori", "ori", "bne", "bset", "dbra", "subq", "swap"];
        let expected =
            ["move", "shift", "eor", "or", "branch", "other", "branch", "add/subtract", "other"];
        assert_eq!(types.map(type_of), expected);
    }
}
