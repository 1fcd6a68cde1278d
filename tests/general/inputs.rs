//! Kernels and options to test with.

use std::sync::Arc;

use kdpp::kernel::user::{
    Callback, CallbackParams, Dense, MatrixParams, Points, PointsParams, Shape, Table,
};
use kdpp::{Kernel, Result, Sampler, SamplerOptions};
use rand::RngExt;

use crate::common::make::generator;
pub use crate::common::make::{conditions, features, gram, sampler as try_sampler, whole};

pub const METHODS: [&str; 4] = ["spectral", "banded", "down-up", "swap"];

pub fn uniform(count: usize, seed: u64) -> Vec<f64> {
    let mut stream = generator(seed);
    (0..count).map(|_| stream.random()).collect()
}

pub fn centred(count: usize, seed: u64) -> Vec<f64> {
    uniform(count, seed).iter().map(|x| 2.0 * x - 0.8).collect()
}

pub fn diagonal(entries: &[f64]) -> Vec<f64> {
    let n = entries.len();
    (0..n * n).map(|at| if at / n == at % n { entries[at / n] } else { 0.0 }).collect()
}

pub fn try_dense(matrix: &[f64]) -> Result<Arc<dyn Kernel>> {
    let n = matrix.len().isqrt();
    Ok(Arc::new(Dense::new(Table::new(matrix.to_vec(), n, n)?, &MatrixParams::default())?))
}

pub fn dense(matrix: &[f64]) -> Arc<dyn Kernel> {
    try_dense(matrix).unwrap()
}

pub fn try_callback(
    n: usize,
    entry: impl Fn(usize, usize) -> f64 + Send + Sync + 'static,
) -> Result<Arc<dyn Kernel>> {
    Ok(Arc::new(Callback::new(n, entry, &CallbackParams::default())?))
}

/// The matrix through each constructor that takes one.
pub fn each_constructor(matrix: &[f64]) -> [Result<Arc<dyn Kernel>>; 2] {
    let (n, copy) = (matrix.len().isqrt(), matrix.to_vec());
    [try_dense(matrix), try_callback(n, move |i, j| copy[i * n + j])]
}

pub fn points(rows: &[f64], d: usize, params: &PointsParams) -> Arc<dyn Kernel> {
    Arc::new(Points::new(Table::new(rows.to_vec(), rows.len() / d, d).unwrap(), params).unwrap())
}

/// The Gaussian kernel on uniform points of the unit cube.
pub fn gaussian(n: usize, d: usize, bandwidth: f64) -> Arc<dyn Kernel> {
    let params = PointsParams { shape: Shape::Gaussian, bandwidth: Some(vec![bandwidth]) };
    points(&uniform(n * d, 5), d, &params)
}

/// A method by name, with a chain no longer than a statistical test can tell.
pub fn by(method: &str) -> SamplerOptions {
    let tolerance = Some(if method == "swap" { 0.05 } else { 1e-3 });
    SamplerOptions { method: Some(method.to_owned()), tolerance, ..Default::default() }
}

pub fn sampler(kernel: &Arc<dyn Kernel>, k: usize, options: &SamplerOptions) -> Sampler {
    try_sampler(kernel, Some(k), options).unwrap()
}
