//! Prices that explain some measured totals.

/// The whole, non-negative price of each term that leaves the least squared relative error.
/// Each sample has its count of every term, and its total.
pub(super) fn prices<const N: usize>(samples: &[([u32; N], u64)]) -> [u64; N] {
    let (mut products, mut totals) = ([[0.0; N]; N], [0.0; N]);
    for (counts, total) in samples {
        let shares = counts.map(|count| f64::from(count) / (*total).max(1) as f64);
        for (row, share) in shares.into_iter().enumerate() {
            totals[row] += share;
            (0..N).for_each(|column| products[row][column] += share * shares[column]);
        }
    }

    // The last terms are rounded first, so that the first ones take up what that leaves.
    let mut prices = [0.0; N];
    for last in (0..N).rev() {
        for term in (0..=last).cycle().take(SWEEPS * (last + 1)) {
            if products[term][term] > 0.0 {
                let explained: f64 = products[term].iter().zip(prices).map(|(a, b)| a * b).sum();
                let better = prices[term] + (totals[term] - explained) / products[term][term];
                prices[term] = better.max(0.0);
            }
        }
        prices[last] = prices[last].round();
    }
    prices.map(|price| price as u64)
}

/// Of coordinate descent.
const SWEEPS: usize = 500;

#[cfg(test)]
mod tests {
    #[test]
    fn exact_totals_give_their_prices_back() {
        let counts = (0..40).map(|n| [1, n % 7, n % 3 + n % 7, 0]);
        let samples: Vec<_> = counts.map(|c| (c, u64::from(900 + 22 * c[1] + 3 * c[2]))).collect();
        assert_eq!(super::prices(&samples), [900, 22, 3, 0]);
    }
}
