//! A design's whole kernel matrix, and its factor.

use faer::MatRef;

use crate::error::{Result, ensure};
use crate::kernel::lhs::{Lhs, Similarity};
use crate::linalg::{self, as_square};
use crate::memory;
use crate::work::Work;

/// The most points whose whole matrix is formed.
pub(super) const MOST_DENSE: usize = 10_000;

/// Points and their whole kernel matrix.
pub(crate) struct Dense {
    pub n: usize,
    pub similarity: Similarity,
    /// Row by row, scaled as the similarity takes them.
    pub coordinates: Vec<f64>,
    /// Column by column; only the lower triangle is used.
    pub matrix: Vec<f64>,
}

impl Dense {
    pub fn new(kernel: &Lhs, n: usize) -> Result<Self> {
        Self::check(n)?;
        Ok(Self {
            n,
            similarity: kernel.similarity(n)?,
            coordinates: memory::zeroed(kernel.cells(n)?)?,
            matrix: memory::zeroed(n * n)?,
        })
    }

    pub(super) fn check(n: usize) -> Result<()> {
        ensure!(
            n <= MOST_DENSE,
            TooLarge,
            "this determinant needs the whole matrix, so it takes at most {MOST_DENSE} points, not \
             {n}; a Latin hypercube with the shape \"product\" has no such limit"
        );
        Ok(())
    }

    pub fn dimensions(&self) -> usize {
        self.similarity.scales.len()
    }

    /// Takes its points from `level(row, column)`, which need not be whole for a shape.
    pub fn load(&mut self, level: impl Fn(usize, usize) -> f64) {
        let scales = &self.similarity.scales;
        for (row, point) in self.coordinates.chunks_exact_mut(scales.len()).enumerate() {
            for (column, (coordinate, scale)) in point.iter_mut().zip(scales).enumerate() {
                *coordinate = level(row, column) * scale;
            }
        }
    }

    fn fill(&mut self, work: &Work) -> Result<()> {
        let (n, d) = (self.n, self.dimensions());
        for (row, point) in self.coordinates.chunks_exact(d).enumerate() {
            work.tick("comparing points", row as u64, n as u64)?;
            let later = &mut self.matrix[row * n..][row + 1..n];
            self.similarity.row(point, &self.coordinates[(row + 1) * d..], later);
            self.matrix[row * n + row] = 1.0;
        }
        Ok(())
    }

    /// Fills the matrix, and does [`factorise`].
    pub fn log_det(&mut self, work: &Work) -> Result<f64> {
        self.fill(work)?;
        factorise(&mut self.matrix, self.n, work)
    }

    /// Writes the whole inverse of the matrix, once it has been factorised.
    pub fn invert_factor(&self, out: &mut [f64], work: &Work) -> Result<()> {
        let factor = MatRef::from_column_major_slice(&self.matrix, self.n, self.n);
        linalg::invert_factored(as_square(out), factor, work)
    }
}

/// The log determinant of a matrix with a unit diagonal, or minus infinity if a pivot is lost in
/// rounding. If it is finite, the lower triangle is left as the Cholesky factor.
pub(super) fn factorise(matrix: &mut [f64], n: usize, work: &Work) -> Result<f64> {
    if linalg::cholesky_in_steps(as_square(matrix), 0.0, work)?.is_some() {
        return Ok(f64::NEG_INFINITY);
    }
    let pivots = matrix.iter().step_by(n + 1).map(|root| root * root);
    let lost = 4.0 * n as f64 * f64::EPSILON;
    Ok(pivots.map(|pivot| if pivot > lost { pivot.ln() } else { f64::NEG_INFINITY }).sum())
}
