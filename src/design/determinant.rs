//! The determinant of a Latin hypercube's kernel matrix, by the cheaper of two ways.

use super::Levels;
use super::dense::{Dense, MOST_DENSE};
use super::sparse::Sparse;
use crate::error::Result;
use crate::kernel::lhs::Lhs;
use crate::work::Work;

/// Works out the determinants of Latin hypercubes of one size.
pub(crate) enum Determinant {
    Dense(Dense),
    Sparse(Sparse),
}

impl Determinant {
    /// The product kernel's matrix has about 160 d² entries, and bounds need a sixth of them.
    fn is_sparse(kernel: &Lhs, n: usize, points_a_column: usize) -> bool {
        kernel.is_product() && n > (points_a_column * kernel.dimensions()).min(MOST_DENSE)
    }

    /// For calls of [`log_det`](Self::log_det).
    pub fn new(kernel: &Lhs, n: usize) -> Result<Self> {
        Ok(match Self::is_sparse(kernel, n, 16) {
            true => Self::Sparse(Sparse::default()),
            false => Self::Dense(Dense::new(kernel, n)?),
        })
    }

    /// For calls of [`exceeds`](Self::exceeds).
    pub fn for_comparing(kernel: &Lhs, n: usize) -> Result<Self> {
        match Self::is_sparse(kernel, n, 6) {
            true => Ok(Self::Sparse(Sparse::default())),
            false => Self::new(kernel, n),
        }
    }

    /// The estimated seconds for one determinant.
    pub fn seconds(kernel: &Lhs, n: usize) -> Result<f64> {
        let (points, d) = (n as f64, kernel.dimensions() as f64);
        if Self::is_sparse(kernel, n, 16) {
            return Ok(d * d * (1.5e-9 * points + 1e-5) + 4e-9 * points * d);
        }
        Dense::check(n)?;
        Ok(3e-7 + points * points * (4e-9 + 5e-10 * d + 1e-11 * points))
    }

    pub fn log_det(&mut self, levels: &Levels, work: &Work) -> Result<f64> {
        match self {
            Self::Dense(dense) => {
                dense.load(|row, column| levels.at(row, column).into());
                dense.log_det(work)
            }
            Self::Sparse(sparse) => sparse.log_det(levels, work),
        }
    }

    /// Whether the log determinant is above `threshold`. Bounds settle most sparse cases.
    pub fn exceeds(&mut self, levels: &Levels, threshold: f64, work: &Work) -> Result<bool> {
        let Self::Sparse(sparse) = self else { return Ok(self.log_det(levels, work)? > threshold) };
        let (low, high) = sparse.bounds(levels, work)?;
        Ok(low > threshold || high > threshold && sparse.log_det(levels, work)? > threshold)
    }
}
