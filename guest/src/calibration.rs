//! How far the `paper` flags are from CodeWarrior, on code whose source and binary both survive.

use serde::Deserialize;

const TEXT: &str = include_str!("../calibration.toml");

/// One piece of work, compiled from the same source by both compilers.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Pair {
    /// What was timed.
    pub name: String,
    /// The clocks of the authors' CodeWarrior binary, without wait states.
    pub binary_clocks: u32,
    /// The clocks of the authors' source under the `paper` flags.
    pub our_clocks: u32,
}

impl Pair {
    /// Our error as a fraction of the binary's clocks. It is negative where GCC's code is faster.
    pub fn error(&self) -> f64 {
        f64::from(self.our_clocks) / f64::from(self.binary_clocks) - 1.0
    }
}

#[derive(Deserialize)]
struct File {
    pair: Vec<Pair>,
}

/// The pairs on which the flags were chosen. Errors on other code may be larger.
pub fn pairs() -> Vec<Pair> {
    toml::from_str::<File>(TEXT).expect("the built-in calibration is sound").pair
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_docs_state_each_error_and_their_mean() {
        let (docs, pairs) = (include_str!("../../docs/guests.md"), pairs());
        for pair in &pairs {
            let start = format!("| {} |", pair.name);
            let row = docs.lines().find(|line| line.starts_with(&start)).expect(&start);
            let error = format!("| {:+.1}% |", 100.0 * pair.error());
            assert!(row.ends_with(&error), "{row} should end in {error}");
        }
        let mean = pairs.iter().map(|pair| pair.error().abs()).sum::<f64>() / pairs.len() as f64;
        assert!(docs.contains(&format!("mean absolute error is {:.1}%", 100.0 * mean)));
    }
}
