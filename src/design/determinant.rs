//! The determinant of a design's kernel matrix.

use faer::dyn_stack::MemStack;
use faer::linalg::cholesky::llt::inverse::{inverse, inverse_scratch};
use faer::{MatMut, MatRef, Par};

use super::Levels;
use super::sparse::Sparse;
use crate::error::{Result, ensure};
use crate::kernel::lhs::{Lhs, Similarity};
use crate::work::Work;
use crate::{linalg, memory};

/// The most points whose whole matrix is formed.
const MOST_DENSE: usize = 10_000;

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

    fn check(n: usize) -> Result<()> {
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
            if row % 32 == 31 {
                work.tick("comparing points", row as u64, n as u64)?;
            }
            let later = &mut self.matrix[row * n..][row + 1..n];
            self.similarity.row(point, &self.coordinates[(row + 1) * d..], later);
            self.matrix[row * n + row] = 1.0;
        }
        Ok(())
    }

    /// The log determinant, or minus infinity if a pivot is lost in rounding. If it is finite, the
    /// matrix is left as its Cholesky factor.
    pub fn log_det(&mut self, work: &Work) -> Result<f64> {
        self.fill(work)?;
        let n = self.n;
        let matrix = MatMut::from_column_major_slice_mut(&mut self.matrix, n, n);
        if linalg::cholesky(matrix, 0.0, Par::Seq)?.is_some() {
            return Ok(f64::NEG_INFINITY);
        }
        let pivots = self.matrix.iter().step_by(n + 1).map(|root| root * root);
        let lost = 4.0 * n as f64 * f64::EPSILON;
        Ok(pivots.map(|pivot| if pivot > lost { pivot.ln() } else { f64::NEG_INFINITY }).sum())
    }

    /// Writes the whole inverse of the matrix, once it has been factorised.
    pub fn invert_factor(&self, out: &mut [f64]) -> Result<()> {
        let n = self.n;
        let mut scratch = linalg::scratch(inverse_scratch::<f64>(n, Par::Seq))?;
        let factor = MatRef::from_column_major_slice(&self.matrix, n, n);
        inverse(
            MatMut::from_column_major_slice_mut(out, n, n),
            factor,
            Par::Seq,
            MemStack::new(&mut scratch),
        );
        for column in 0..n {
            (0..column).for_each(|row| out[column * n + row] = out[row * n + column]);
        }
        Ok(())
    }
}

/// Works out the determinants of Latin hypercubes of one size, in the cheaper of two ways.
pub(crate) enum Determinant {
    Dense(Dense),
    Sparse(Sparse),
}

impl Determinant {
    /// Whether the product kernel's matrix is too empty to form whole. It has about 160 d² entries.
    fn is_sparse(kernel: &Lhs, n: usize) -> bool {
        let d = kernel.dimensions();
        kernel.is_product() && n > (16 * d).min(MOST_DENSE)
    }

    pub fn new(kernel: &Lhs, n: usize) -> Result<Self> {
        Ok(match Self::is_sparse(kernel, n) {
            true => Self::Sparse(Sparse::default()),
            false => Self::Dense(Dense::new(kernel, n)?),
        })
    }

    /// The estimated seconds for one determinant.
    pub fn seconds(kernel: &Lhs, n: usize) -> Result<f64> {
        let (points, d) = (n as f64, kernel.dimensions() as f64);
        if Self::is_sparse(kernel, n) {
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
            Self::Sparse(sparse) => {
                sparse.fill(levels, work)?;
                sparse.log_det(levels.rows, work)
            }
        }
    }

    /// Whether the log determinant is above `threshold`. Bounds settle most sparse cases.
    pub fn exceeds(&mut self, levels: &Levels, threshold: f64, work: &Work) -> Result<bool> {
        let Self::Sparse(sparse) = self else { return Ok(self.log_det(levels, work)? > threshold) };
        sparse.fill(levels, work)?;
        let (low, high) = sparse.bounds(levels.rows)?;
        Ok(low > threshold || high > threshold && sparse.log_det(levels.rows, work)? > threshold)
    }
}
