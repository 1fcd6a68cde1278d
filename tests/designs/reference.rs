//! The definitions, written out as plainly as they can be, and short ways to call the library.

use std::sync::Arc;

use kdpp::design::{self, BestDesignOptions, Design, ScoreOptions};
use kdpp::kernel::lhs::Lhs;
use kdpp::{Kernel, Options, Result, Sampler, SamplerOptions, registry};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

pub const CRITERIA: [&str; 4] = ["maximin", "maxpro", "discrepancy", "entropy"];

pub fn make(d: usize, options: Options) -> Result<Arc<dyn Kernel>> {
    registry::create("lhs", &options.with("dimensions", d as i64))
}

pub fn kernel(d: usize, options: Options) -> Lhs {
    Lhs::of(&*make(d, options).unwrap()).unwrap().clone()
}

pub fn plain(d: usize) -> Lhs {
    kernel(d, Options::new())
}

pub fn shaped(d: usize, shape: &str, bandwidth: f64) -> Lhs {
    kernel(d, Options::new().with("shape", shape).with("bandwidth", bandwidth))
}

pub fn sampler(kernel: &Lhs, n: usize, options: Options) -> Result<Sampler> {
    Sampler::new(Arc::new(kernel.clone()), n, 5, &SamplerOptions::from_options(&options)?)
}

pub fn on(criterion: &str) -> Options {
    Options::new().with("criterion", criterion)
}

pub fn best(kernel: &Lhs, n: usize, seed: u64, options: Options) -> Result<Design> {
    design::best(kernel, n, seed, &BestDesignOptions::from_options(&options)?)
}

pub fn score(kernel: &Lhs, points: &[f64], criterion: &str) -> f64 {
    design::score(kernel, points, &ScoreOptions::from_options(&on(criterion)).unwrap()).unwrap()
}

/// The score as something to lower.
pub fn loss(kernel: &Lhs, points: &[f64], criterion: &str) -> f64 {
    let sign = if matches!(criterion, "maximin" | "entropy") { -1.0 } else { 1.0 };
    sign * score(kernel, points, criterion)
}

pub fn random_levels(n: usize, d: usize, seed: u64) -> Vec<usize> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut columns = vec![Vec::from_iter(0..n); d];
    columns.iter_mut().for_each(|column| column.shuffle(&mut random));
    (0..n * d).map(|cell| columns[cell % d][cell / d]).collect()
}

pub fn centres(levels: &[usize], d: usize) -> Vec<f64> {
    levels.iter().map(|&level| (level as f64 + 0.5) / (levels.len() / d) as f64).collect()
}

#[track_caller]
pub fn assert_latin(levels: &[usize], n: usize, d: usize) {
    assert_eq!(levels.len(), n * d);
    for column in 0..d {
        let mut found: Vec<usize> = levels.iter().skip(column).step_by(d).copied().collect();
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter(0..n), "column {column}");
    }
}

pub fn permutations(n: usize) -> Vec<Vec<usize>> {
    (0..n).fold(vec![vec![]], |shorter, last| {
        let inserted = |old: &Vec<usize>, at| [&old[..at], &[last], &old[at..]].concat();
        shorter.iter().flat_map(|old| (0..=last).map(move |at| inserted(old, at))).collect()
    })
}

/// Every Latin hypercube, with its rows in the order of the first column.
pub fn all_designs(n: usize, d: usize) -> Vec<Vec<usize>> {
    let columns = permutations(n);
    let design = |number: usize| {
        let level = |cell: usize| match cell % d {
            0 => cell / d,
            column => {
                columns[number / columns.len().pow(column as u32 - 1) % columns.len()][cell / d]
            }
        };
        (0..n * d).map(level).collect()
    };
    (0..columns.len().pow(d as u32 - 1)).map(design).collect()
}

/// The product kernel, of the gaps between two points in levels.
pub fn product(gaps: &[f64]) -> f64 {
    let d = gaps.len();
    let terms = (0..d).flat_map(|l| (0..l).map(move |m| (-gaps[l] * gaps[m]).exp()));
    terms.sum::<f64>() / (d * (d - 1) / 2) as f64
}

/// The Gaussian shape, with its bandwidth in levels.
pub fn gaussian(bandwidth: f64) -> impl Fn(&[f64]) -> f64 {
    move |gaps| (-gaps.iter().map(|gap| (gap / bandwidth).powi(2)).sum::<f64>() / 2.0).exp()
}

/// The log determinant of a design's matrix, by plain elimination.
pub fn log_det(levels: &[usize], d: usize, similarity: impl Fn(&[f64]) -> f64) -> f64 {
    let entry = |a: &[usize], b: &[usize]| {
        similarity(&a.iter().zip(b).map(|(a, b)| a.abs_diff(*b) as f64).collect::<Vec<_>>())
    };
    let row = |a| levels.chunks(d).map(|b| entry(a, b)).collect();
    let mut rows: Vec<Vec<f64>> = levels.chunks(d).map(row).collect();
    let mut sum = 0.0;
    while let Some(last) = rows.pop() {
        let pivot = last[rows.len()];
        sum += pivot.ln();
        for (row, &weight) in rows.iter_mut().zip(&last) {
            row.iter_mut().zip(&last).for_each(|(entry, other)| *entry -= weight / pivot * other);
        }
    }
    sum
}
