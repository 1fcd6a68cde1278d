//! The method of moments: K's diagonal from how often items occur, the size of its other entries
//! from pairs, and their signs from cycles.

use super::sets::Sets;
use super::signs::recover_signs;
use crate::error::{Result, ensure};
use crate::linalg::Eigen;
use crate::linalg::square::Square;
use crate::memory;
use crate::work::Work;

/// The most items, among those that occur in the data.
const MOST_ITEMS: usize = 4096;

/// A factor of L, `rank` values an item, from the leading eigenvectors of the estimate of K.
pub(super) fn factor(sets: &Sets, rank: usize, work: &Work) -> Result<Vec<f64>> {
    let items = sets.seen.len();
    ensure!(
        items <= MOST_ITEMS,
        TooLarge,
        "the method of moments takes at most {MOST_ITEMS} items, but the sets hold {items}; \
         use the likelihood with a \"rank\""
    );
    // The largest of all the pairs' noise seldom passes this. A covariance below it must give 0, as
    // its square root would be of the order of the fourth root of the number of sets.
    let threshold = (2.0 * (items as f64).ln() + sets.observations.ln()).sqrt();
    let mut marginal = magnitudes(sets, threshold, work)?;
    let holders = sets.holders(work)?;
    let share_holding = |group: &[usize]| {
        let fewest = group.iter().map(|&item| &holders[item]).min_by_key(|sets| sets.len());
        let holds = |&&set: &&usize| group.iter().all(|i| sets.get(set).binary_search(i).is_ok());
        fewest.into_iter().flatten().filter(holds).map(|&set| sets.share[set]).sum()
    };
    recover_signs(&mut marginal, share_holding, work)?;
    factor_of(&marginal, sets, rank, work)
}

/// A factor of the L that goes with an estimate of K.
pub(super) fn factor_of(
    marginal: &Square,
    sets: &Sets,
    rank: usize,
    work: &Work,
) -> Result<Vec<f64>> {
    let items = marginal.size;
    // Noise can push eigenvalues out of (0, 1). Inside it, every observed set stays possible.
    let margin = 0.5 / (sets.observations + 1.0);
    let Eigen { values, vectors } = marginal.symmetric_eigen(work)?;
    let mut factor = memory::zeroed(items * rank)?;
    for (column, vector) in vectors.chunks_exact(items).take(rank).enumerate() {
        let value = values[column].clamp(margin, 1.0 - margin);
        let length = (value / (1.0 - value)).sqrt();
        for (item, component) in vector.iter().enumerate() {
            factor[item * rank + column] = length * component;
        }
    }
    Ok(factor)
}

/// |K|, from cov(i, j) = -K(i, j)², where that is over `threshold` standard errors from 0.
pub(super) fn magnitudes(sets: &Sets, threshold: f64, work: &Work) -> Result<Square> {
    let (items, frequency) = (sets.seen.len(), &sets.frequency);
    let mut matrix = Square::zeros(items)?;
    for (done, (set, share)) in sets.iter().enumerate() {
        work.tick("counting pairs", done as u64, sets.len() as u64)?;
        for (place, &i) in set.iter().enumerate() {
            set[..place].iter().for_each(|&j| matrix[(i, j)] += share);
        }
    }
    let spread = |item: usize| frequency[item] * (1.0 - frequency[item]);
    for i in 0..items {
        matrix[(i, i)] = frequency[i];
        for j in 0..i {
            let square = frequency[i] * frequency[j] - matrix[(i, j)];
            let noise = (spread(i) * spread(j) / sets.observations).sqrt();
            let size = if square > (threshold * noise).max(1e-14) { square.sqrt() } else { 0.0 };
            (matrix[(i, j)], matrix[(j, i)]) = (size, size);
        }
    }
    Ok(matrix)
}
