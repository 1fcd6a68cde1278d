//! Small kernels of every kind, each with its law by brute force.

use std::sync::Arc;

use kdpp::kernel::Form;
use kdpp::kernel::user::{Dense, MatrixParams, Table};
use kdpp::{Conditions, Kernel, Result, SamplerOptions};
use rand::RngExt;

use crate::common::law::{Law, enumerate_weights, minor, subsets};

use crate::common::make;
pub use crate::common::make::{generator, sampler, whole};

pub fn uniform(count: usize, seed: u64) -> Vec<f64> {
    let mut random = generator(seed);
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

pub fn matrix(n: usize, entry: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    (0..n * n).map(|place| entry(place / n, place % n)).collect()
}

/// The dot products of n rows.
pub fn gram(rows: &[f64], n: usize) -> Vec<f64> {
    make::gram(rows, rows.len() / n)
}

pub fn features(rows: &[f64], n: usize) -> Arc<dyn Kernel> {
    make::features(rows, rows.len() / n)
}

/// A positive semidefinite matrix plus a skew-symmetric one.
pub fn accretive(n: usize, seed: u64) -> Vec<f64> {
    let (definite, skew) = (gram(&uniform(n * n, seed), n), uniform(n * n, seed + 100));
    matrix(n, |i, j| definite[i * n + j] * 2.0 / n as f64 + skew[i * n + j] - skew[j * n + i])
}

/// The symmetric matrix with these eigenvalues and random eigenvectors.
pub fn with_spectrum(values: &[f64], seed: u64) -> Vec<f64> {
    let n = values.len();
    let mut result = matrix(n, |i, j| if i == j { values[i] } else { 0.0 });
    for axis in uniform(3 * n, seed).chunks(n) {
        let scale = 2.0 / axis.iter().map(|x| x * x).sum::<f64>();
        let image: Vec<f64> = result
            .chunks(n)
            .map(|row| row.iter().zip(axis).map(|(a, b)| scale * a * b).sum())
            .collect();
        let both = scale * image.iter().zip(axis).map(|(a, b)| a * b).sum::<f64>();
        result = matrix(n, |i, j| {
            result[i * n + j] - (image[i] * axis[j] + axis[i] * image[j])
                + both * (axis[i] * axis[j])
        });
    }
    result
}

/// K = I - (I + L)⁻¹, by Gauss-Jordan elimination.
pub fn marginal_of(likelihood: &[f64]) -> Vec<f64> {
    let n = likelihood.len().isqrt();
    let mut a = matrix(n, |i, j| likelihood[i * n + j] + f64::from(i == j));
    for step in 0..n {
        let pivot = std::mem::replace(&mut a[step * (n + 1)], 1.0);
        let row: Vec<f64> = a[step * n..][..n].iter().map(|x| x / pivot).collect();
        for other in a.chunks_mut(n) {
            let multiple = std::mem::take(&mut other[step]);
            other.iter_mut().zip(&row).for_each(|(x, y)| *x -= multiple * y);
        }
        a[step * n..][..n].copy_from_slice(&row);
    }
    matrix(n, |i, j| f64::from(i == j) - a[i * n + j])
}

pub fn dense(values: &[f64], form: Form, symmetric: bool) -> Result<Arc<dyn Kernel>> {
    let (n, params) =
        (values.len().isqrt(), MatrixParams { form, symmetric, ..Default::default() });
    Ok(Arc::new(Dense::new(Table::new(values.to_vec(), n, n)?, &params)?))
}

/// The law of a kernel's entries, from minors alone: by inclusion and exclusion if they are K.
pub fn law_of(kernel: &Arc<dyn Kernel>) -> Law {
    let (n, entries) = (kernel.size(), whole(kernel));
    let mut weights: Vec<f64> = subsets(n, None).map(|set| minor(&entries, &set)).collect();
    if kernel.properties().form == Form::Marginal {
        for bit in (0..n).map(|item| 1 << item) {
            (0..1 << n)
                .filter(|mask| mask & bit == 0)
                .for_each(|mask| weights[mask] -= weights[mask | bit]);
        }
        weights.iter_mut().filter(|weight| **weight < 1e-13).for_each(|weight| *weight = 0.0);
    }
    let weight = |set: &[usize]| weights[set.iter().map(|item| 1 << item).sum::<usize>()];
    enumerate_weights(n, None, &SamplerOptions::default(), weight)
}

/// What a size and options make of a law on `n` items.
pub fn under(law: &Law, n: usize, k: Option<usize>, options: &SamplerOptions) -> Law {
    enumerate_weights(n, k, options, |set| law.get(set).copied().unwrap_or(0.0))
}

pub fn by(method: &str) -> SamplerOptions {
    SamplerOptions { method: Some(method.into()), ..Default::default() }
}

pub fn given(include: &[usize], exclude: &[usize]) -> Conditions {
    make::conditions(None, include, exclude)
}

/// A method with no conditions, with qualities, and with those and items in and out.
pub fn variations(method: &str, n: usize) -> [SamplerOptions; 3] {
    let quality = Some(Arc::new((0..n).map(|item| 0.6 + 0.4 * (item % 3) as f64).collect()));
    let weighted = Conditions { quality: quality.clone(), ..Default::default() };
    [Conditions::default(), weighted, Conditions { quality, ..given(&[1], &[3]) }]
        .map(|conditions| SamplerOptions { conditions, ..by(method) })
}

/// Kernels of six items, in both forms, symmetric and not.
pub fn menagerie() -> Vec<Arc<dyn Kernel>> {
    let (symmetric, skewed) = (gram(&uniform(36, 1), 6), accretive(6, 2));
    vec![
        dense(&symmetric, Form::Likelihood, true).unwrap(),
        dense(&marginal_of(&symmetric), Form::Marginal, true).unwrap(),
        dense(&skewed, Form::Likelihood, false).unwrap(),
        dense(&marginal_of(&skewed), Form::Marginal, false).unwrap(),
        dense(&with_spectrum(&[1.0, 1.0, 0.7, 0.4, 0.2, 0.0], 3), Form::Marginal, true).unwrap(),
        features(&uniform(24, 4), 6),
    ]
}

/// The total probability of the sets that pass a test.
pub fn chance(law: &Law, test: impl Fn(&[usize]) -> bool) -> f64 {
    law.iter().filter(|(set, _)| test(set)).map(|(_, p)| p).sum()
}

#[track_caller]
pub fn assert_all_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(&a, &b)| crate::common::assert_close(a, b, tolerance));
}

#[track_caller]
pub fn assert_same_law(found: &Law, expected: &Law) {
    for set in found.keys().chain(expected.keys()) {
        let [a, b] = [found, expected].map(|law| law.get(set).copied().unwrap_or(0.0));
        assert!((a - b).abs() < 1e-9, "{set:?} has probability {a}, not {b}");
    }
}
