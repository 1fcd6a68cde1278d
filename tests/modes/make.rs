//! Graphs whose spectra are known, and dense references that use none of the library's algebra.

use std::f64::consts::PI;
use std::sync::Arc;

use kdpp::graph::{LaplacianKind, LaplacianOptions};
use kdpp::kernel::graph::modes::{Diffusion, LowFrequency};
use kdpp::{Kernel, Result};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub use crate::common::sketch::Sketch;

pub use LaplacianKind::{Combinatorial, Normalized};

impl Sketch {
    pub fn cycle(size: usize) -> Self {
        Self::unweighted(size, (0..size).map(|a| (a, (a + 1) % size)))
    }

    pub fn complete(size: usize) -> Self {
        Self::unweighted(size, (0..size).flat_map(|a| (0..a).map(move |b| (a, b))))
    }

    pub fn hypercube(dimensions: usize) -> Self {
        (1..dimensions).fold(Self::path(2), |cube, _| cube.times(&Self::path(2)))
    }

    /// A random tree with `extra` more edges, and weights within a factor `span` of each other.
    pub fn random(size: usize, extra: usize, span: f64, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut pairs = std::collections::BTreeSet::new();
        for vertex in (1..size).chain((1..size).cycle().take(extra)) {
            pairs.insert((random.random_range(0..vertex), vertex));
        }
        Self {
            vertices: size,
            edges: pairs.into_iter().map(|(a, b)| (a, b, span.powf(random.random()))).collect(),
        }
    }

    /// The Cartesian product, whose combinatorial eigenvalues are the sums of the two graphs'.
    pub fn times(&self, other: &Self) -> Self {
        let width = other.vertices;
        let down = |&(a, b, w): &_| (0..width).map(move |j| (a * width + j, b * width + j, w));
        let across =
            |&(a, b, w): &_| (0..self.vertices).map(move |i| (i * width + a, i * width + b, w));
        let edges = self.edges.iter().flat_map(down).chain(other.edges.iter().flat_map(across));
        Self { vertices: self.vertices * width, edges: edges.collect() }
    }

    pub fn beside(mut self, other: &Self) -> Self {
        self.edges
            .extend(other.edges.iter().map(|&(a, b, w)| (a + self.vertices, b + self.vertices, w)));
        self.vertices += other.vertices;
        self
    }

    pub fn low_frequency(&self, rank: usize, kind: LaplacianKind) -> Result<LowFrequency> {
        LowFrequency::new(self.graph(), rank, &options(kind))
    }

    pub fn diffusion(&self, time: f64, kind: LaplacianKind) -> Arc<dyn Kernel> {
        Arc::new(Diffusion::new(self.graph(), time, &options(kind)).unwrap())
    }

    /// The terms that sum to the Laplacian's entries.
    pub fn laplacian(&self, kind: LaplacianKind) -> Vec<(usize, usize, f64)> {
        let mut mass = vec![f64::from(kind == Combinatorial); self.vertices];
        for &(a, b, w) in self.edges.iter().filter(|_| kind == Normalized) {
            (mass[a], mass[b]) = (mass[a] + w, mass[b] + w);
        }
        let terms =
            self.edges.iter().flat_map(|&(a, b, w)| [(a, a, w), (b, b, w), (a, b, -w), (b, a, -w)]);
        terms.map(|(a, b, w)| (a, b, w / (mass[a] * mass[b]).sqrt())).collect()
    }

    /// The eigenpairs in ascending order, by Jacobi's rotations.
    pub fn eigenpairs(&self, kind: LaplacianKind) -> Vec<(f64, Vec<f64>)> {
        let n = self.vertices;
        let mut matrix = vec![vec![0.0; n]; n];
        self.laplacian(kind).into_iter().for_each(|(a, b, term)| matrix[a][b] += term);
        let mut vectors: Vec<Vec<f64>> =
            (0..n).map(|a| (0..n).map(|b| f64::from(a == b)).collect()).collect();
        for (p, q) in (0..15).flat_map(|_| (0..n).flat_map(|p| (0..p).map(move |q| (p, q)))) {
            if matrix[p][q] == 0.0 {
                continue;
            }
            let (sin, cos) =
                (0.5 * (2.0 * matrix[p][q] / (matrix[q][q] - matrix[p][p])).atan()).sin_cos();
            let turn = |a: f64, b: f64| (cos * a - sin * b, sin * a + cos * b);
            matrix.iter_mut().for_each(|row| (row[p], row[q]) = turn(row[p], row[q]));
            for at in 0..n {
                (matrix[p][at], matrix[q][at]) = turn(matrix[p][at], matrix[q][at]);
                (vectors[p][at], vectors[q][at]) = turn(vectors[p][at], vectors[q][at]);
            }
        }
        let mut pairs: Vec<_> =
            vectors.into_iter().enumerate().map(|(at, v)| (matrix[at][at], v)).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs
    }

    /// The dense matrix with a `weight` on each eigenvector, given its place and eigenvalue.
    pub fn function(&self, kind: LaplacianKind, weight: impl Fn(usize, f64) -> f64) -> Vec<f64> {
        let (pairs, n) = (self.eigenpairs(kind), self.vertices);
        let entry = |at: usize| {
            pairs
                .iter()
                .enumerate()
                .map(|(place, (x, v))| weight(place, *x) * v[at / n] * v[at % n])
                .sum()
        };
        (0..n * n).map(entry).collect()
    }
}

pub fn options(laplacian: LaplacianKind) -> LaplacianOptions {
    LaplacianOptions { laplacian, ..Default::default() }
}

/// The combinatorial eigenvalues of a path.
pub fn path_values(size: usize) -> Vec<f64> {
    (0..size).map(|j| (2.0 * (PI * j as f64 / (2 * size) as f64).sin()).powi(2)).collect()
}

/// The combinatorial eigenvalues of a cycle, by frequency.
pub fn cycle_values(size: usize) -> Vec<f64> {
    (0..size).map(|j| (2.0 * (PI * j as f64 / size as f64).sin()).powi(2)).collect()
}

pub fn sums(left: &[f64], right: &[f64]) -> Vec<f64> {
    left.iter().flat_map(|a| right.iter().map(move |b| a + b)).collect()
}

/// The combinatorial diffusion between two vertices of a cycle, `apart` steps from each other.
pub fn cycle_heat(size: usize, time: f64, apart: usize) -> f64 {
    let wave = |j: usize| (2.0 * PI * (j * apart % size) as f64 / size as f64).cos();
    let terms =
        cycle_values(size).into_iter().enumerate().map(|(j, x)| (-time * x).exp() * wave(j));
    terms.sum::<f64>() / size as f64
}
