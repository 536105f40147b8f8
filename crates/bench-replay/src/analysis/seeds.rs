//! Whether the order of a stage's fastest configurations survives other keys and messages.

use serde::Serialize;

use crate::paper::RunSpec;
use crate::simulation::Records;

/// How many of the fastest configurations are run again.
pub(super) const LEADERS: usize = 10;

/// The search itself has seed 1.
const FURTHER_SEEDS: [u64; 4] = [2, 3, 4, 5];

/// What the seeds did to the leading configurations. The fields are those of `--format json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Stability {
    /// The seeds are 1 to this.
    pub(crate) seeds: usize,
    /// How many of the fastest configurations ran with each.
    pub(crate) leaders: usize,
    /// How many places, from the first on, are the same with every seed.
    pub(crate) stable_places: usize,
}

/// The leading configurations, the fastest first, each with its cycles for every seed.
pub(super) struct Leaders<'a>(Vec<(&'a RunSpec, Vec<u64>)>);

pub(super) fn reseeded(run: &RunSpec) -> [RunSpec; FURTHER_SEEDS.len()] {
    FURTHER_SEEDS.map(|seed| run.with_seed(seed))
}

impl<'a> Leaders<'a> {
    /// Nothing, if a run is missing. `ranked` has the fastest first.
    pub(super) fn new(ranked: &[&'a RunSpec], records: &Records) -> Option<Self> {
        let leaders = ranked.iter().take(LEADERS).map(|&run| {
            let runs = [run.clone()].into_iter().chain(reseeded(run));
            let cycles = runs.map(|run| Some(records.measurement(&run)?.cycles));
            Some((run, cycles.collect::<Option<_>>()?))
        });
        leaders.collect::<Option<_>>().map(Self)
    }

    /// For each seed, the leaders' indices with the fastest first.
    fn orders(&self) -> impl Iterator<Item = Vec<usize>> {
        (0..=FURTHER_SEEDS.len()).map(|seed| {
            let mut order: Vec<_> = (0..self.0.len()).collect();
            order.sort_by_key(|&leader| self.0[leader].1[seed]);
            order
        })
    }

    /// The fastest with each seed.
    pub(super) fn winners(&self) -> impl Iterator<Item = &'a RunSpec> {
        self.orders().map(|order| self.0[order[0]].0)
    }

    /// A leader's cycles and its rank among the leaders, for each seed.
    pub(super) fn by_seed(&self, run: &RunSpec) -> Option<(Vec<u64>, Vec<usize>)> {
        let index = self.0.iter().position(|(leader, _)| *leader == run)?;
        let places = self.orders().filter_map(|order| order.iter().position(|&at| at == index));
        Some((self.0[index].1.clone(), places.map(|place| place + 1).collect()))
    }

    pub(super) fn stability(&self) -> Stability {
        let is_stable = |place: &usize| self.orders().all(|order| order[*place] == *place);
        Stability {
            seeds: 1 + FURTHER_SEEDS.len(),
            leaders: self.0.len(),
            stable_places: (0..self.0.len()).take_while(is_stable).count(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_seed_that_swaps_two_places_ends_the_stable_ones() {
        let runs = [7, 8, 9].map(|seed| RunSpec::default().with_seed(seed));
        let leaders = |second: [u64; 5]| {
            Leaders(runs.iter().zip([[10; 5], second, [30; 5]].map(Vec::from)).collect())
        };
        let (late, early) = (leaders([20, 20, 31, 20, 20]), leaders([20, 20, 20, 20, 9]));
        assert_eq!(leaders([20; 5]).stability().stable_places, 3);
        assert_eq!((late.stability().stable_places, early.stability().stable_places), (1, 0));
        assert_eq!(late.by_seed(&runs[1]).unwrap().1, [2, 2, 3, 2, 2]);
        assert_eq!(early.winners().last(), Some(&runs[1]));
    }
}
