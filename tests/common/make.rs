//! The kernels, options and samplers that every suite makes.

use std::sync::Arc;

use kdpp::kernel::user::{Features, Table};
use kdpp::{Conditions, Kernel, Result, Sampler, SamplerOptions};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn generator(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// The dot products of rows of `d` values.
pub fn gram(rows: &[f64], d: usize) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(x, y)| x * y).sum();
    rows.chunks(d).flat_map(|a| rows.chunks(d).map(move |b| dot(a, b))).collect()
}

/// The kernel of those dot products.
pub fn features(rows: &[f64], d: usize) -> Arc<dyn Kernel> {
    Arc::new(Features::new(Table::new(rows.to_vec(), rows.len() / d, d).unwrap()).unwrap())
}

/// All of a kernel's entries.
pub fn whole(kernel: &Arc<dyn Kernel>) -> Vec<f64> {
    kernel.submatrix(&Vec::from_iter(0..kernel.size())).unwrap()
}

pub fn conditions(quality: Option<&[f64]>, include: &[usize], exclude: &[usize]) -> Conditions {
    let quality = quality.map(|quality| Arc::new(quality.to_vec()));
    Conditions { quality, include: include.to_vec(), exclude: exclude.to_vec() }
}

/// A sampler of `k` items, or of any number.
pub fn sampler(
    kernel: &Arc<dyn Kernel>,
    k: Option<usize>,
    options: &SamplerOptions,
) -> Result<Sampler> {
    match k {
        Some(k) => Sampler::new(kernel.clone(), k, 7, options),
        None => Sampler::any_size(kernel.clone(), 7, options),
    }
}
