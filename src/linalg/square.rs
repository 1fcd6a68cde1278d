//! An owned square matrix, row by row, with the factorisations that need no symmetry.

use std::ops::{Index, IndexMut};

use faer::dyn_stack::MemStack;
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::lu::partial_pivoting::factor::{lu_in_place, lu_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve as solve;
use faer::{Accum, ColMut, MatMut, MatRef};
use num_complex::Complex64;

use super::{
    Eigen, cholesky_in_steps, eigenpairs, invert_factored, on_threads, scratch, vectorized,
};
use crate::error::{Result, failure};
use crate::memory;
use crate::work::Work;

/// Sets `out` to `scale` × `left` × `right`, or adds that to it, a slab at a time.
pub(crate) fn multiply(
    mut out: MatMut<f64>,
    mut accumulate: Accum,
    left: MatRef<f64>,
    right: MatRef<f64>,
    scale: f64,
    work: &Work,
) -> Result<()> {
    const BETWEEN_TICKS: usize = 4_000_000_000;
    const DEPTH: usize = 4096;
    const HEIGHT: usize = 1 << 16;
    let ((height, width), depth) = (out.shape(), left.ncols());
    if height > HEIGHT {
        return (0..height).step_by(HEIGHT).try_for_each(|top| {
            work.tick("multiplying", top as u64, height as u64)?;
            let rows = top..height.min(top + HEIGHT);
            let (out, left) = (out.as_mut().get_mut(rows.clone(), ..), left.get(rows, ..));
            multiply(out, accumulate, left, right, scale, work)
        });
    }
    for start in (0..depth.max(1)).step_by(DEPTH) {
        let inner = start..depth.min(start + DEPTH);
        let at_once = (BETWEEN_TICKS / (height * inner.len().max(256)).max(1)).max(64);
        for first in (0..width).step_by(at_once) {
            if first + start > 0 {
                work.tick("multiplying", first as u64, width as u64)?;
            }
            let columns = first..width.min(first + at_once);
            let size = (height * inner.len() * columns.len()) as f64;
            let (left, right) =
                (left.get(.., inner.clone()), right.get(inner.clone(), columns.clone()));
            let out = out.as_mut().get_mut(.., columns);
            on_threads(size, work, |par| {
                matmul(out, accumulate, left, right, scale, par);
                Ok(())
            })?;
        }
        accumulate = Accum::Add;
    }
    Ok(())
}

/// The largest absolute value, or 0 if there is none.
pub(crate) fn largest_size(values: &[f64]) -> f64 {
    // The order of sizes is that of their bits, and integer maxima become vector instructions.
    let bits = vectorized(
        #[inline(always)]
        |_| values.iter().fold(0, |most, x| x.abs().to_bits().max(most)),
    );
    f64::from_bits(bits)
}

pub(crate) struct Square {
    pub size: usize,
    pub values: Vec<f64>,
}

impl Index<(usize, usize)> for Square {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.values[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Square {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.values[row * self.size + column]
    }
}

impl Square {
    pub fn zeros(size: usize) -> Result<Self> {
        Ok(Self { size, values: memory::zeroed(memory::area(size, size)?)? })
    }

    pub fn from_fn(size: usize, entry: impl Fn(usize, usize) -> f64) -> Result<Self> {
        let mut values = memory::with_capacity(memory::area(size, size)?)?;
        (0..size).for_each(|i| values.extend((0..size).map(|j| entry(i, j))));
        Ok(Self { size, values })
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { size: self.size, values: memory::copied(&self.values)? })
    }

    /// The matrix of some rows and the same columns.
    pub fn part(&self, indices: &[usize]) -> Result<Self> {
        Self::from_fn(indices.len(), |i, j| self[(indices[i], indices[j])])
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.size..][..self.size]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.size..][..self.size]
    }

    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.values, self.size, self.size)
    }

    pub fn view_mut(&mut self) -> MatMut<'_, f64> {
        MatMut::from_row_major_slice_mut(&mut self.values, self.size, self.size)
    }

    pub fn diagonal(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.size).map(|i| self[(i, i)])
    }

    pub fn add_to_diagonal(&mut self, amount: f64) {
        self.values.iter_mut().step_by(self.size + 1).for_each(|value| *value += amount);
    }

    /// The cost of a factorisation, in multiplications and roughly.
    fn cube(&self) -> f64 {
        (self.size as f64).powi(3)
    }

    /// The LU factorisation, with exchanges of columns.
    pub fn factorise(mut self, work: &Work) -> Result<Lu> {
        let size = self.size;
        let (mut order, mut inverse) = (memory::zeroed(size)?, memory::zeroed(size)?);
        let exchanges = on_threads(self.cube(), work, |par| -> Result<_> {
            let mut room =
                scratch(lu_in_place_scratch::<usize, f64>(size, size, par, Default::default()))?;
            let (matrix, stack) = (self.view_mut().transpose_mut(), MemStack::new(&mut room));
            let (info, _) =
                lu_in_place(matrix, &mut order, &mut inverse, par, stack, Default::default());
            Ok(info.transposition_count)
        })?;
        Ok(Lu { factors: self, order, odd: exchanges % 2 == 1 })
    }

    /// Writes the inverse of a positive definite matrix, and gives its log determinant.
    pub fn invert_definite(&self, inverse: &mut Self, work: &Work) -> Result<Option<f64>> {
        let mut factor = self.try_clone()?;
        if cholesky_in_steps(factor.view_mut().transpose_mut(), 0.0, work)?.is_some() {
            return Ok(None);
        }
        invert_factored(inverse.view_mut().transpose_mut(), factor.view().transpose(), work)?;
        Ok(Some(2.0 * factor.diagonal().map(f64::ln).sum::<f64>()))
    }

    /// The eigenpairs of a symmetric matrix.
    pub fn symmetric_eigen(&self, work: &Work) -> Result<Eigen> {
        let mut copy = self.try_clone()?;
        eigenpairs(copy.view_mut().transpose_mut(), work)
    }

    /// The eigenvalues of a symmetric matrix whose largest entries are not far from 1.
    pub fn symmetric_eigenvalues(&self, work: &Work) -> Result<Vec<f64>> {
        let mut values = memory::zeroed(self.size)?;
        on_threads(self.cube(), work, |par| {
            let needed = evd::self_adjoint_evd_scratch::<f64>(
                self.size,
                ComputeEigenvectors::No,
                par,
                Default::default(),
            );
            let (mut room, out) =
                (scratch(needed)?, ColMut::from_slice_mut(&mut values).as_diagonal_mut());
            evd::self_adjoint_evd(
                self.view().transpose(),
                out,
                None,
                par,
                MemStack::new(&mut room),
                Default::default(),
            )
            .map_err(|_| failure!(Internal, "the eigenvalues did not converge"))
        })?;
        Ok(values)
    }

    /// The eigenvalues of any matrix.
    pub fn eigenvalues(&self, work: &Work) -> Result<Vec<Complex64>> {
        let (size, none) = (self.size, ComputeEigenvectors::No);
        let (mut real, mut imaginary) = (memory::zeroed(size)?, memory::zeroed(size)?);
        on_threads(10.0 * self.cube(), work, |par| {
            let mut room =
                scratch(evd::evd_scratch::<f64>(size, none, none, par, Default::default()))?;
            let [real, imaginary] = [&mut real, &mut imaginary]
                .map(|part| ColMut::from_slice_mut(part).as_diagonal_mut());
            let (matrix, stack) = (self.view().transpose(), MemStack::new(&mut room));
            evd::evd_real(matrix, real, imaginary, None, None, par, stack, Default::default())
                .map_err(|_| failure!(Internal, "the eigenvalues did not converge"))
        })?;
        memory::collected(real.into_iter().zip(imaginary).map(|(re, im)| Complex64::new(re, im)))
    }
}

/// A factorised matrix.
pub(crate) struct Lu {
    pub(super) factors: Square,
    order: Vec<usize>,
    /// Whether the number of exchanges is odd.
    pub(super) odd: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Determinant {
    /// The logarithm of its absolute value.
    pub log: f64,
    pub sign: f64,
    /// The size of the smallest pivot, which shows how near the matrix is to a singular one.
    pub least_pivot: f64,
}

impl Lu {
    pub fn determinant(&self) -> Determinant {
        let sign = if self.odd { -1.0 } else { 1.0 };
        let mut found = Determinant { log: 0.0, sign, least_pivot: f64::INFINITY };
        for pivot in self.factors.diagonal() {
            // The pivots after a zero are not numbers.
            let pivot = if pivot.is_finite() { pivot } else { 0.0 };
            found.log += pivot.abs().ln();
            found.sign *= pivot.signum();
            found.least_pivot = found.least_pivot.min(pivot.abs());
        }
        found
    }

    /// Multiplies each row of `rows` by the inverse, on its right.
    pub fn divide(&self, rows: &mut [f64], work: &Work) -> Result<()> {
        let size = self.factors.size;
        if size == 0 {
            return Ok(());
        }
        let (mut copy, count) = (memory::zeroed(size)?, rows.len() / size);
        let batch = (1 << 30) / (size * size) + 256;
        for (number, rows) in rows.chunks_mut(batch * size).enumerate() {
            work.tick("solving", (number * batch) as u64, count as u64)?;
            for row in rows.chunks_exact_mut(size) {
                copy.copy_from_slice(row);
                row.iter_mut().zip(&self.order).for_each(|(value, &from)| *value = copy[from]);
            }
            let (factors, count) = (self.factors.view().transpose(), rows.len() / size);
            on_threads((size * size * count) as f64, work, |par| {
                let mut columns = MatMut::from_column_major_slice_mut(rows, size, count);
                solve::solve_unit_lower_triangular_in_place(factors, columns.as_mut(), par);
                solve::solve_upper_triangular_in_place(factors, columns, par);
                Ok(())
            })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deep_product_adds_up_its_slabs() {
        let (ones, mut out) = (vec![1.0; 9000], [7.0]);
        let row = MatRef::from_row_major_slice(&ones, 1, 9000);
        let work = crate::work::Control::default().start();
        multiply(
            crate::linalg::as_square(&mut out),
            Accum::Replace,
            row,
            row.transpose(),
            2.0,
            &work,
        )
        .unwrap();
        assert_eq!(out, [18_000.0]);
    }
}
