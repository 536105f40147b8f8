//! Limits on how many runs the lists of a command line make.

use bench_measure::request::combinations;

use crate::cli::error::{Result, UsageError};

const COMBINATION_LIMIT: usize = 10_000;

pub(super) fn check_combinations<const N: usize>(lengths: [usize; N]) -> Result<()> {
    match combinations(lengths) {
        ..=COMBINATION_LIMIT => Ok(()),
        count => Err(UsageError::TooManyCombinations { count, limit: COMBINATION_LIMIT }.into()),
    }
}

/// The one combination that `what` takes.
pub(crate) fn only<T>(combinations: Vec<T>, what: &'static str) -> Result<T> {
    <[_; 1]>::try_from(combinations)
        .map(|[only]| only)
        .map_err(|_| UsageError::SeveralCombinations(what).into())
}
