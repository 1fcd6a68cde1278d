//! Laws by brute force, and the statistical tests that hold samplers to them. Nothing here uses
//! the library's own linear algebra.

use std::collections::BTreeMap;

use kdpp::{Sampler, SamplerOptions};
use statrs::distribution::{Binomial, ChiSquared, ContinuousCDF, DiscreteCDF};

use super::assert_close;

/// Seeds are fixed, so this is the chance that a harmless change to the draws fails one test.
pub const SIGNIFICANCE: f64 = 1e-5;

/// Each possible outcome with its probability.
pub type Law = BTreeMap<Vec<usize>, f64>;

/// The minor of `set` in a square row-major matrix, by Gaussian elimination. It is exactly 0 if a
/// pivot is lost in rounding.
pub fn minor(matrix: &[f64], set: &[usize]) -> f64 {
    let n = matrix.len().isqrt();
    let row =
        |&i: &usize| set.iter().map(|&j| (matrix[i * n + j], matrix[i * n + j].abs())).collect();
    // Each entry goes with the size of the terms that made it.
    let mut rows: Vec<Vec<(f64, f64)>> = set.iter().map(row).collect();
    let mut determinant = 1.0;
    for step in 0..set.len() {
        let size = |row: usize| match rows[row][step] {
            (value, terms) if value.abs() > 1e-11 * terms => value.abs(),
            _ => 0.0,
        };
        let largest = (step..set.len()).max_by(|&a, &b| size(a).total_cmp(&size(b))).unwrap();
        if size(largest) == 0.0 {
            return 0.0;
        }
        rows.swap(step, largest);
        let pivot_row = rows[step].clone();
        determinant *= if largest == step { pivot_row[step].0 } else { -pivot_row[step].0 };
        for row in &mut rows[step + 1..] {
            let (factor, factor_terms) =
                (row[step].0 / pivot_row[step].0, row[step].1 / pivot_row[step].0.abs());
            for (entry, pivot) in row.iter_mut().zip(&pivot_row) {
                *entry = (entry.0 - factor * pivot.0, entry.1 + factor_terms * pivot.0.abs());
            }
        }
    }
    determinant
}

/// Every subset of `n` items, or those of size `k`.
pub fn subsets(n: usize, k: Option<usize>) -> impl Iterator<Item = Vec<usize>> {
    (0..1usize << n)
        .filter(move |mask| k.is_none_or(|k| mask.count_ones() as usize == k))
        .map(move |mask| (0..n).filter(|item| mask >> item & 1 == 1).collect())
}

/// The law in proportion to some weights. It is empty if none is positive.
pub fn normalised(weights: impl IntoIterator<Item = (Vec<usize>, f64)>) -> Law {
    let weights: Law = weights.into_iter().filter(|(_, weight)| *weight > 0.0).collect();
    let total: f64 = weights.values().sum();
    weights.into_iter().map(|(outcome, weight)| (outcome, weight / total)).collect()
}

/// The law that a sampler with these options should have on the matrix L.
pub fn enumerate(matrix: &[f64], k: Option<usize>, options: &SamplerOptions) -> Law {
    enumerate_weights(matrix.len().isqrt(), k, options, |set| minor(matrix, set))
}

/// The same, for any weight on the subsets of `n` items.
pub fn enumerate_weights(
    n: usize,
    k: Option<usize>,
    options: &SamplerOptions,
    weight: impl Fn(&[usize]) -> f64,
) -> Law {
    let conditions = &options.conditions;
    let allowed = |set: &Vec<usize>| {
        conditions.include.iter().all(|item| set.contains(item))
            && !conditions.exclude.iter().any(|item| set.contains(item))
    };
    let law = normalised(subsets(n, k).filter(allowed).map(|set| {
        let squared = |item: &usize| conditions.quality.as_ref().map_or(1.0, |q| q[*item].powi(2));
        let weight = weight(&set).max(0.0) * set.iter().map(squared).product::<f64>();
        (set, weight.powf(options.power))
    }));
    let Some(expected) = options.expected_size else { return law };
    let scaled = |log_z: f64| {
        normalised(law.iter().map(|(set, p)| (set.clone(), p * (log_z * set.len() as f64).exp())))
    };
    let (mut low, mut high) = (-40.0, 40.0);
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        let mean: f64 = scaled(middle).iter().map(|(set, p)| p * set.len() as f64).sum();
        *(if mean < expected { &mut low } else { &mut high }) = middle;
    }
    scaled(low)
}

/// The p-value of Pearson's test of draws against a law: 0 if any draw is impossible.
pub fn p_value(law: &Law, draws: &[Vec<usize>]) -> f64 {
    let mut counts: BTreeMap<&[usize], f64> = BTreeMap::new();
    for draw in draws {
        *counts.entry(draw).or_default() += 1.0;
    }
    if counts.keys().any(|&draw| !law.contains_key(draw)) {
        return 0.0;
    }
    let cell = |(outcome, p): (&Vec<usize>, &f64)| {
        (p * draws.len() as f64, counts.get(&outcome[..]).copied().unwrap_or(0.0))
    };
    let mut cells: Vec<(f64, f64)> = law.iter().map(cell).collect();
    cells.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Rare outcomes are pooled, as the test needs.
    let (mut statistic, mut pools, mut expected, mut observed) = (0.0, 0, 0.0, 0.0);
    for cell in cells {
        (expected, observed) = (expected + cell.0, observed + cell.1);
        if expected >= 10.0 {
            statistic += (observed - expected).powi(2) / expected;
            (pools, expected, observed) = (pools + 1, 0.0, 0.0);
        }
    }
    if pools < 2 { 1.0 } else { ChiSquared::new(f64::from(pools - 1)).unwrap().sf(statistic) }
}

/// A slightly wrong law: alternate outcomes are 10% likelier than the rest.
pub fn tilted(law: &Law) -> Law {
    let tilt = |(index, (outcome, p)): (usize, (&Vec<usize>, &f64))| {
        (outcome.clone(), p * [1.0, 1.1][index % 2])
    };
    normalised(law.iter().enumerate().map(tilt))
}

/// The sampler's next draws.
pub fn draws(sampler: &mut Sampler, count: usize) -> Vec<Vec<usize>> {
    (0..count).map(|_| sampler.draw().unwrap()).collect()
}

/// Asserts that `count` draws fit the law.
#[track_caller]
pub fn assert_draws_follow(sampler: &mut Sampler, law: &Law, count: usize) {
    let p = p_value(law, &draws(sampler, count));
    assert!(p > SIGNIFICANCE, "method {} does not follow the law: p = {p:e}", sampler.method());
}

/// Asserts that draws fit the law, and that the same test refuses a slightly wrong one.
#[track_caller]
pub fn assert_sharp_fit(law: &Law, draws: &[Vec<usize>]) {
    let (right, wrong) = (p_value(law, draws), p_value(&tilted(law), draws));
    assert!(right > SIGNIFICANCE, "the draws do not follow the law: p = {right:e}");
    assert!(wrong < SIGNIFICANCE, "the test cannot tell a slightly wrong law: p = {wrong:e}");
}

/// Asserts that the sampler's log-probabilities and inclusion probabilities are the law's.
#[track_caller]
pub fn assert_probabilities(sampler: &mut Sampler, law: &Law, tolerance: f64) {
    let n = sampler.kernel().size();
    for set in subsets(n, None) {
        let expected = law.get(&set).map_or(f64::NEG_INFINITY, |p| p.ln());
        assert_close(sampler.log_probability(&set).unwrap(), expected, tolerance);
    }
    for (item, found) in sampler.inclusion().unwrap().into_iter().enumerate() {
        let expected = law.iter().filter(|(set, _)| set.contains(&item)).map(|(_, p)| p).sum();
        assert_close(found, expected, tolerance);
    }
}

/// The smallest two-sided binomial p-value over the items, corrected for their number, of how
/// often each is in `items` (all the `draws` draws together) against its inclusion probability.
pub fn inclusion_p_value(inclusion: &[f64], items: &[usize], draws: usize) -> f64 {
    let mut counts = vec![0u64; inclusion.len()];
    for &item in items {
        counts[item] += 1;
    }
    let p_value = |(&p, &count): (&f64, &u64)| {
        let law = Binomial::new(p.clamp(0.0, 1.0), draws as u64).unwrap();
        2.0 * law.cdf(count).min(count.checked_sub(1).map_or(1.0, |below| law.sf(below)))
    };
    inclusion.iter().zip(&counts).map(p_value).fold(1.0, f64::min) * inclusion.len() as f64
}
