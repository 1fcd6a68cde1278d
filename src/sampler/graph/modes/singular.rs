//! The dense algebra of a sketch: a tall table, stored by rows, is changed in place.

use faer::{MatMut, MatRef, Par};

use crate::error::Result;
use crate::linalg::{self, as_square, axpy, dot};
use crate::memory;
use crate::work::Work;

const STAGE: &str = "decomposing the sketch";
const BAND: usize = 1024;
/// An eigenvalue of a Gram matrix keeps nine digits if it is above this share of the largest.
const CLEAR: f64 = 1e-7;

/// Makes the rows orthonormal, in order, and gives what was left of each one's length.
pub(super) fn orthonormalise(rows: &mut [f64], width: usize, work: &Work) -> Result<Vec<f64>> {
    let mut lengths = memory::with_capacity(rows.len() / width)?;
    for first in (0..rows.len()).step_by(width) {
        work.tick(STAGE, first as u64, rows.len() as u64)?;
        let (earlier, row) = rows[..first + width].split_at_mut(first);
        for _ in 0..2 {
            earlier.chunks_exact(width).for_each(|axis| axpy(-dot(axis, row), axis, row));
        }
        let length = dot(row, row).sqrt().max(f64::MIN_POSITIVE);
        row.iter_mut().for_each(|entry| *entry /= length);
        lengths.push(length);
    }
    Ok(lengths)
}

/// A table with many more rows than columns.
pub(super) struct Tall<'a> {
    pub values: &'a mut [f64],
    pub width: usize,
    pub work: &'a Work,
}

impl Tall<'_> {
    fn for_each_band(&mut self, mut visit: impl FnMut(MatMut<f64>)) -> Result<()> {
        linalg::reserve()?;
        let count = self.values.len().div_ceil(BAND * self.width);
        for (done, band) in self.values.chunks_mut(BAND * self.width).enumerate() {
            self.work.tick(STAGE, done as u64, count as u64)?;
            let rows = band.len() / self.width;
            visit(MatMut::from_row_major_slice_mut(band, rows, self.width));
        }
        Ok(())
    }

    /// Room for a band of so many columns.
    fn room(&self, columns: usize) -> Result<Vec<f64>> {
        memory::zeroed(BAND.min(self.values.len() / self.width) * columns)
    }

    /// Takes some orthonormal directions out of every row.
    pub fn project_out(&mut self, axes: &[f64]) -> Result<()> {
        let count = axes.len() / self.width;
        let axes = MatRef::from_row_major_slice(axes, count, self.width);
        let mut room = self.room(count)?;
        self.for_each_band(|band| {
            let mut parts = shaped(&mut room, band.nrows(), count);
            linalg::product(parts.as_mut(), band.as_ref(), axes.transpose(), Par::Seq);
            linalg::subtract_product(band, parts.as_ref(), axes, Par::Seq);
        })
    }

    /// Rotates the columns until they are orthogonal, and gives up to `most` of their squared
    /// lengths, those above `floor`.
    /// Columns too faint for one Gram matrix get another of their own, so
    /// the error is that of rounding the table, and not its square root.
    pub fn decompose(mut self, most: usize, floor: f64) -> Result<Vec<f64>> {
        let (mut squares, mut room) = (memory::with_capacity(self.width)?, self.room(self.width)?);
        while squares.len() < most {
            let (first, rest) = (squares.len(), self.width - squares.len());
            if first > 0 {
                self.separate(&squares)?;
            }
            let mut gram = memory::zeroed(rest * rest)?;
            self.for_each_band(|band| {
                linalg::gram(as_square(&mut gram), band.as_ref().subcols(first, rest), Par::Seq);
            })?;
            let eigen = linalg::eigenpairs(as_square(&mut gram), self.work)?;
            let bar = floor.max(CLEAR * eigen.values[0]);
            squares.extend(eigen.values.iter().take_while(|&&square| square > bar));
            let rotation = MatRef::from_column_major_slice(&eigen.vectors, rest, rest);
            self.for_each_band(|band| {
                let mut old = band.subcols_mut(first, rest);
                let mut new = shaped(&mut room, old.nrows(), rest);
                linalg::product(new.as_mut(), old.as_ref(), rotation, Par::Seq);
                old.copy_from(new);
            })?;
            if bar == floor {
                break;
            }
        }
        squares.truncate(most);
        Ok(squares)
    }

    /// Takes the first columns, which have these squared lengths, out of the others.
    fn separate(&mut self, squares: &[f64]) -> Result<()> {
        let (first, rest) = (squares.len(), self.width - squares.len());
        let mut parts = memory::zeroed(first * rest)?;
        self.for_each_band(|band| {
            let (clear, faint) = band.as_ref().split_at_col(first);
            let parts = shaped(&mut parts, first, rest);
            linalg::subtract_product(parts, clear.transpose(), faint, Par::Seq);
        })?;
        for (row, square) in parts.chunks_exact_mut(rest).zip(squares) {
            row.iter_mut().for_each(|part| *part /= -square);
        }
        let parts = MatRef::from_row_major_slice(&parts, first, rest);
        self.for_each_band(|band| {
            let (clear, faint) = band.split_at_col_mut(first);
            linalg::subtract_product(faint, clear.as_ref(), parts, Par::Seq);
        })
    }
}

fn shaped(values: &mut [f64], rows: usize, columns: usize) -> MatMut<'_, f64> {
    MatMut::from_row_major_slice_mut(&mut values[..rows * columns], rows, columns)
}
