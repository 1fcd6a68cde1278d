//! A random choice of a table's orthogonal columns, as a projection to draw from once.

use rand::RngExt;

use crate::error::Result;
use crate::linalg::{Selection, dot};
use crate::memory;
use crate::random::Stream;
use crate::sampler::general::projection::Rows;

/// Some orthogonal columns of a table, scaled to a unit length.
pub(super) struct Chosen<'a> {
    table: &'a [f64],
    width: usize,
    /// Each one's place, and its scale.
    columns: Vec<(usize, f64)>,
    /// The running sum of the rows' squared lengths.
    sums: Vec<f64>,
}

impl<'a> Chosen<'a> {
    /// Chooses `count` columns, in proportion to the product of their `squares`.
    pub fn new(
        table: &'a [f64],
        width: usize,
        squares: &[f64],
        count: usize,
        stream: &mut Stream,
    ) -> Result<Self> {
        let (mut columns, mut weights) = (memory::with_capacity(count)?, memory::zeroed(width)?);
        let logs = memory::collected(squares.iter().map(|square| square.ln()))?;
        Selection::new(&logs, count)?.choose(count, stream, |column| {
            weights[column] = squares[column].recip();
            columns.push((column, squares[column].sqrt().recip()));
        });
        let (mut sum, mut weighted) = (0.0, memory::zeroed(width)?);
        let sums = memory::collected(table.chunks_exact(width).map(|row| {
            weighted
                .iter_mut()
                .zip(row.iter().zip(&weights))
                .for_each(|(out, (x, w))| *out = x * w);
            sum += dot(&weighted, row);
            sum
        }))?;
        Ok(Self { table, width, columns, sums })
    }
}

impl Rows for Chosen<'_> {
    fn width(&self) -> usize {
        self.columns.len()
    }

    fn propose(&self, stream: &mut Stream) -> Result<usize> {
        let total = self.sums[self.sums.len() - 1];
        let point = stream.random::<f64>() * total;
        Ok(self.sums.partition_point(|&sum| sum <= point && sum < total))
    }

    fn copy(&self, row: usize, out: &mut [f64]) {
        let row = &self.table[row * self.width..];
        out.iter_mut()
            .zip(&self.columns)
            .for_each(|(out, &(column, scale))| *out = row[column] * scale);
    }
}
