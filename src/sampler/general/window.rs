//! The small Cholesky factor of the items that a chain is about to visit.

use faer::MatRef;

use crate::error::Result;
use crate::memory;

/// A lower triangular factor whose rows can be reordered. Each row has an id.
pub(super) struct Window {
    most: usize,
    /// Column after column, `most` apart.
    factor: Vec<f64>,
    /// The id of each row. The last is the one being visited.
    pub ids: Vec<usize>,
    /// The last candidate's row.
    row: Vec<f64>,
}

impl Window {
    /// Space for up to `most` rows.
    pub fn new(most: usize) -> Result<Self> {
        let (factor, row) = (memory::zeroed(most * most)?, memory::zeroed(most)?);
        Ok(Self { most, factor, ids: memory::with_capacity(most)?, row })
    }

    /// Starts from a factor, with ids in order.
    pub fn reset(&mut self, factor: MatRef<f64>) {
        let size = factor.nrows();
        self.ids.clear();
        self.ids.extend(0..size);
        for (column, out) in self.factor.chunks_exact_mut(self.most).take(size).enumerate() {
            (column..size).for_each(|row| out[row] = factor[(row, column)]);
        }
    }

    /// Moves a row to the end, and gives its residual against the others. A new id has none.
    pub fn visit(&mut self, id: usize) -> f64 {
        let Some(place) = self.ids.iter().position(|&known| known == id) else {
            self.ids.push(id);
            return 0.0;
        };
        let (size, last) = (self.ids.len(), self.ids.len() - 1);
        self.ids[place..].rotate_left(1);
        for column in self.factor.chunks_exact_mut(self.most).take(place + 1) {
            let moved = column[place];
            column.copy_within(place + 1..size, place);
            column[last] = moved;
        }
        // Each later column now reaches one row above the diagonal, which a rotation clears.
        for step in place..last {
            let (left, right) = self.factor[step * self.most..].split_at_mut(self.most);
            let (a, b) = (left[step], right[step + 1]);
            let length = (a * a + b * b).sqrt();
            let (cosine, sine) = (a / length, b / length);
            left[step] = length;
            for row in step + 1..last {
                let (a, b) = (left[row], right[row + 1]);
                (left[row], right[row]) = (cosine * a + sine * b, cosine * b - sine * a);
            }
            (left[last], right[last]) = (cosine * left[last], -sine * left[last]);
        }
        self.factor[last * (self.most + 1)].powi(2)
    }

    /// What all rows but the last leave of a candidate's `residual`, given its `entry` with each
    /// id. It may stop early at or below `bar`.
    #[inline]
    pub fn reduce(&mut self, mut residual: f64, bar: f64, entry: impl Fn(usize) -> f64) -> f64 {
        let last = self.ids.len() - 1;
        let row = &mut self.row[..last];
        row.iter_mut().zip(&self.ids).for_each(|(out, &id)| *out = entry(id));
        for (step, column) in self.factor.chunks_exact(self.most).take(last).enumerate() {
            let x = row[step] * (1.0 / column[step]);
            row[step] = x;
            residual -= x * x;
            if residual <= bar {
                break;
            }
            row[step + 1..].iter_mut().zip(&column[step + 1..]).for_each(|(out, y)| *out -= x * y);
        }
        residual
    }

    /// Makes the candidate just reduced, to this residual, the last row.
    pub fn replace_last(&mut self, residual: f64) {
        let last = self.ids.len() - 1;
        self.row[last] = residual.sqrt();
        for (column, &x) in self.factor.chunks_exact_mut(self.most).zip(&self.row[..=last]) {
            column[last] = x;
        }
    }
}
