//! Proposing the rows of any choice of eigenvectors, with no pass over the items.

use once_cell::sync::OnceCell;

use super::alias::{Alias, below};
use super::projection::Rows;
use crate::error::Result;
use crate::infer::general::Spectrum;
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// A spectrum, with a table of the squared entries of each vector that has been used.
pub(super) struct Tables {
    pub spectrum: Spectrum,
    squares: Vec<OnceCell<Alias>>,
}

impl Tables {
    /// Makes at once the tables that `draws` draws are likely to need.
    pub fn new(spectrum: Spectrum, draws: f64, work: &Work) -> Result<Self> {
        /// This many neighbouring vectors share their cache lines.
        const BAND: usize = 8;
        let (chances, rows) = (spectrum.chances()?, spectrum.items.len());
        let squares = memory::collected(chances.iter().map(|_| OnceCell::new()))?;
        let likely = chances.iter().take_while(|&&chance| chance * draws > 0.4).count();
        let mut columns = memory::zeroed(memory::area(rows, BAND.min(likely))?)?;
        for first in (0..likely).step_by(BAND) {
            work.tick("making tables", first as u64, likely as u64)?;
            let band = first..likely.min(first + BAND);
            for row in 0..rows {
                for (column, x) in spectrum.row(row)[band.clone()].iter().enumerate() {
                    columns[column * rows + row] = x * x;
                }
            }
            for (vector, column) in band.zip(columns.chunks_exact(rows)) {
                squares[vector].get_or_try_init(|| Alias::new(column.iter().copied()))?;
            }
        }
        Ok(Self { spectrum, squares })
    }

    fn squares(&self, vector: usize) -> Result<&Alias> {
        let rows = 0..self.spectrum.items.len();
        let squares = rows.map(|row| self.spectrum.row(row)[vector]).map(|x| x * x);
        self.squares[vector].get_or_try_init(|| Alias::new(squares))
    }
}

/// Some of the vectors.
pub(super) struct Chosen<'a> {
    pub tables: &'a Tables,
    pub vectors: &'a [usize],
}

impl Rows for Chosen<'_> {
    fn width(&self) -> usize {
        self.vectors.len()
    }

    #[inline]
    fn propose(&self, stream: &mut Stream) -> Result<usize> {
        Ok(self.tables.squares(self.vectors[below(self.vectors.len(), stream)])?.draw(stream))
    }

    #[inline]
    fn copy(&self, row: usize, out: &mut [f64]) {
        let row = self.tables.spectrum.row(row);
        out.iter_mut().zip(self.vectors).for_each(|(out, &vector)| *out = row[vector]);
    }
}
