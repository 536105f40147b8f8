//! The little statistics that a replay needs.

use super::uncertainty::Spread;

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    Some(f64::midpoint(values[(values.len() - 1) / 2], upper))
}

/// Spearman's coefficient. Equal values share the mean of their ranks.
pub(super) fn rank_correlation(pairs: &[(f64, f64)]) -> f64 {
    // Twice a rank's distance from the mean rank is the count below it less the count above.
    let centred_ranks = |values: Vec<f64>| -> Vec<f64> {
        let rank =
            |value: &f64| values.iter().map(|other| f64::from(value.total_cmp(other) as i8)).sum();
        values.iter().map(rank).collect()
    };
    let (left, right) = pairs.iter().copied().unzip();
    let (left, right) = (centred_ranks(left), centred_ranks(right));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&left, &right) / (dot(&left, &left) * dot(&right, &right)).sqrt()
}

/// Limits to Spearman's coefficient when each left value may lie anywhere in its range. They let
/// each value take its worst rank by itself, so they may be wider than any one order reaches.
pub(super) fn rank_correlation_limits(pairs: &[(Spread, f64)]) -> Spread {
    let count = pairs.len() as f64;
    let (mut nearest, mut furthest, mut right_squares) = (0.0, 0.0, 0.0);
    for (range, value) in pairs {
        // Ranks are doubled and centred, as above.
        let right: f64 =
            pairs.iter().map(|(_, other)| f64::from(value.total_cmp(other) as i8)).sum();
        let below = pairs.iter().filter(|(other, _)| other.most < range.least).count() as f64;
        let above = pairs.iter().filter(|(other, _)| other.least > range.most).count() as f64;
        let (lowest, highest) = (2.0 * below - (count - 1.0), (count - 1.0) - 2.0 * above);
        nearest += (right.clamp(lowest, highest) - right).powi(2);
        furthest += (right - lowest).max(highest - right).powi(2);
        right_squares += right * right;
    }
    let left_squares = count * (count * count - 1.0) / 3.0;
    let coefficient = |distances: f64| {
        let product = (left_squares + right_squares - distances) / 2.0;
        (product / (left_squares * right_squares).sqrt()).clamp(-1.0, 1.0)
    };
    Spread { least: coefficient(furthest), most: coefficient(nearest) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medians_of_odd_even_and_empty_lists() {
        let lists = [vec![9.0, 1.0, 2.0], vec![9.0, 1.0, 2.0, 4.0], vec![]];
        assert_eq!(lists.map(median), [Some(2.0), Some(3.0), None]);
    }

    #[test]
    fn ranges_that_overlap_may_swap_their_ranks() {
        let limits = |width: f64| {
            let pairs = [(1.0, 1.0), (5.0, 2.0), (6.0, 3.0), (9.0, 4.0)];
            let range = |least: f64| Spread { least, most: least + width };
            rank_correlation_limits(&pairs.map(|(left, right)| (range(left), right)))
        };
        assert_eq!(limits(0.5), Spread { least: 1.0, most: 1.0 });
        assert_eq!(limits(1.5), Spread { least: 0.8, most: 1.0 });
    }

    #[test]
    fn only_the_order_counts_and_ties_share_a_rank() {
        assert_eq!(rank_correlation(&[(1.0, 900.0), (2.0, 5.0), (30.0, 4.0)]), -1.0);
        // 1 - 6 * 2 / (4 * 15)
        assert_eq!(rank_correlation(&[(1.0, 1.0), (2.0, 3.0), (3.0, 2.0), (4.0, 4.0)]), 0.8);
        // Ranks 1, 2, 3 against 1.5, 1.5, 3.
        let tied = rank_correlation(&[(1.0, 7.0), (2.0, 7.0), (3.0, 8.0)]);
        assert!((tied - 0.75f64.sqrt()).abs() < 1e-12);
    }
}
