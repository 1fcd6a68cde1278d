//! Elementary symmetric polynomials, in logarithms, so that no scale overflows.

use rand::RngExt;

use crate::error::Result;
use crate::memory;
use crate::random::Stream;

/// ln(eᵃ + eᵇ).
pub(crate) fn log_add(a: f64, b: f64) -> f64 {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    if low == f64::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}

/// The probability that has these log odds.
pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// ln e₀ to ln eₖ of the values with these logarithms, in O(values × k).
pub(crate) fn log_elementary(log_values: &[f64], k: usize) -> Result<Vec<f64>> {
    recur(log_values, k, |_, _, _| {})
}

/// Takes in the values from last to first. `visit` hears each value, each degree, and the log of
/// the share of the polynomial of that degree, over this value and the later ones, that holds it.
fn recur(
    log_values: &[f64],
    k: usize,
    mut visit: impl FnMut(usize, usize, f64),
) -> Result<Vec<f64>> {
    let mut sums = memory::filled(k + 1, f64::NEG_INFINITY)?;
    sums[0] = 0.0;
    for (place, &value) in log_values.iter().enumerate().rev() {
        for degree in (1..=k.min(log_values.len() - place)).rev() {
            let with = value + sums[degree - 1];
            sums[degree] = log_add(sums[degree], with);
            visit(place, degree, with - sums[degree]);
        }
    }
    Ok(sums)
}

/// Chooses a fixed number of values, with probability in proportion to their product.
pub(crate) struct Selection {
    values: usize,
    /// For each number still needed, from 1, the chance of taking each value on reaching it.
    chances: Vec<f64>,
    /// ln e₀ to ln eₖ.
    pub log_sums: Vec<f64>,
}

impl Selection {
    /// Prepares for choices of up to `k` of the values with these finite logarithms.
    pub fn new(log_values: &[f64], k: usize) -> Result<Self> {
        let values = log_values.len();
        let mut chances = memory::zeroed(memory::area(values, k)?)?;
        let log_sums = recur(log_values, k, |place, degree, share| {
            chances[(degree - 1) * values + place] = share.exp();
        })?;
        Ok(Self { values, chances, log_sums })
    }

    fn chance(&self, needed: usize, place: usize) -> f64 {
        self.chances[(needed - 1) * self.values + place]
    }

    /// The places of `needed` values, in ascending order.
    pub fn choose(&self, mut needed: usize, stream: &mut Stream, mut take: impl FnMut(usize)) {
        let mut place = 0;
        while needed > 0 {
            if stream.random::<f64>() < self.chance(needed, place) {
                take(place);
                needed -= 1;
            }
            place += 1;
        }
    }

    /// Each value's probability of being among `k`.
    pub fn inclusion(&self, k: usize) -> Result<Vec<f64>> {
        let mut needing: Vec<f64> = memory::zeroed(k + 1)?;
        needing[k] = 1.0;
        memory::collected((0..self.values).map(|place| {
            let take = |needed| {
                let taken = needing[needed] * self.chance(needed, place);
                needing[needed] -= taken;
                needing[needed - 1] += taken;
                taken
            };
            (1..=k).map(take).sum()
        }))
    }
}
