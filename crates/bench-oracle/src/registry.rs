//! Finds the host implementation of a catalogue entry.

use crate::model::Oracle;
use crate::pubkey::operations;
use crate::symmetric::{aead, block, classic_block, hash, stream};

const FAMILIES: &[&[Oracle]] = &[
    // One line a family.
    operations::ORACLES,
    stream::ORACLES,
    block::ORACLES,
    aead::ORACLES,
    classic_block::ORACLES,
    hash::ORACLES,
];

impl Oracle {
    /// The oracle for the catalogue entry of this name, if there is one.
    pub fn find(name: &str) -> Option<&'static Self> {
        FAMILIES.iter().copied().flatten().find(|oracle| oracle.name == name)
    }
}

#[cfg(test)]
mod tests {
    use bench_guest::catalogue::{Catalogue, Kind};

    use super::*;
    use crate::check::{Checker, Part, compare};
    use crate::model::{Inputs, Model};

    #[test]
    fn every_oracle_gives_the_catalogues_test_vectors() {
        for algorithm in Catalogue::built_in().algorithms() {
            let Some(oracle) = Oracle::find(&algorithm.name) else {
                assert!(algorithm.kind != Kind::Operation, "{} needs an oracle", algorithm.name);
                continue;
            };
            for vector in &algorithm.answers {
                let options = algorithm.default_options().with(&vector.set);
                let inputs = Inputs::of_vector(vector, options);
                let verdict = match oracle.model {
                    Model::Operation { result, .. } => {
                        compare(Part::Result, &result(&inputs).unwrap(), &vector.result)
                    }
                    model => {
                        let mut checker =
                            Checker::new(model, algorithm.block_bytes, &inputs).unwrap();
                        let text = checker.piece(&mut vector.input.clone(), &vector.output);
                        text.and_then(|()| checker.finish(&vector.result))
                    }
                };
                assert_eq!(verdict, Ok(()), "{}, {}", algorithm.name, vector.source);
            }
        }
    }
}
