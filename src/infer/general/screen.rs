//! The residuals of a batch of candidates against a set, giving up early on the hopeless ones.

use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{MatMut, MatRef, Par};

use crate::error::Result;
use crate::linalg::{Correlations, SUSPECT, subtract_product, vectorized};
use crate::memory::{self, Grow};

/// A candidate's *residual* is the factor by which it would change the set's minor. It only falls
/// as the set's items are taken in, so a candidate leaves as soon as it is below its *bar*.
#[derive(Default)]
pub(crate) struct Screen {
    pub items: Vec<usize>,
    pub bars: Vec<f64>,
    pub residuals: Vec<f64>,
    /// Each candidate's coordinates in the set's Cholesky basis: one row an item of the set.
    rows: Vec<f64>,
    depth: usize,
    kept: Vec<u32>,
    /// The entries read and the products taken so far, for estimates of cost.
    pub spent: (f64, f64),
}

impl Screen {
    const MOST: usize = 4096;

    /// The most candidates of one batch against `depth` items, as it cannot be cancelled.
    pub fn most_for(depth: usize) -> usize {
        ((1 << 32) / (depth * depth + 1)).clamp(64, Self::MOST)
    }

    /// How many candidates that may all stay to the end fit the cache, against `depth` items.
    pub fn batch_for(depth: usize) -> usize {
        ((1 << 16) / (depth + 1)).clamp(64, Self::MOST)
    }

    /// Starts a batch of up to `count` candidates, each an item and its bar.
    pub fn load(
        &mut self,
        count: usize,
        candidates: impl Iterator<Item = (usize, f64)>,
    ) -> Result<()> {
        self.items.clear();
        self.bars.clear();
        self.items.make_room(count)?;
        self.bars.make_room(count)?;
        for (item, bar) in candidates.take(count) {
            self.items.push(item);
            self.bars.push(bar);
        }
        Ok(())
    }

    /// Starts a batch whose candidates all stay to the end.
    pub fn load_all(&mut self, items: &[usize]) -> Result<()> {
        self.load(items.len(), items.iter().map(|&item| (item, f64::NAN)))
    }

    /// The coordinates of the candidates, one column each.
    pub fn coordinates(&self) -> MatRef<'_, f64> {
        let count = self.items.len();
        MatRef::from_row_major_slice(&self.rows[..self.depth * count], self.depth, count)
    }

    /// Keeps, in order, the candidates whose residuals against `set` are above their bars.
    /// `factor` starts with the set's lower Cholesky factor.
    pub fn run(
        &mut self,
        source: &impl Correlations,
        set: &[usize],
        factor: MatRef<f64>,
    ) -> Result<()> {
        self.residuals.clear();
        self.residuals.make_room(self.items.len())?;
        self.residuals.resize(self.items.len(), 1.0);
        self.depth = 0;
        let mut stage = 4;
        while self.depth < set.len() && !self.items.is_empty() {
            let before = self.items.len();
            let rest = set.len() - self.depth;
            let end = self.depth + if rest < stage + stage / 2 { rest } else { stage };
            if self.descend(source, &set[..end], factor)? {
                self.examine(source, &set[..end])?;
            }
            self.compact(end == set.len())?;
            // Short stages pay only while they get rid of many.
            stage = if 4 * self.items.len() > 3 * before { 3 * end } else { end }.min(96);
        }
        self.depth = set.len();
        Ok(())
    }

    /// Takes in the rest of `set`, and tells whether a residual is clearly negative.
    fn descend(
        &mut self,
        source: &impl Correlations,
        set: &[usize],
        factor: MatRef<f64>,
    ) -> Result<bool> {
        crate::linalg::reserve()?;
        let (count, start, height) = (self.items.len(), self.depth, set.len() - self.depth);
        let needed = memory::area(set.len(), count)?;
        if self.rows.len() < needed {
            self.rows.make_room(needed - self.rows.len())?;
            self.rows.resize(needed, 0.0);
        }
        let (old, new) = self.rows[..needed].split_at_mut(start * count);
        source.fill(&set[start..], &self.items, new)?;
        let mut out = MatMut::from_column_major_slice_mut(new, count, height);
        let old = MatRef::from_column_major_slice(old, count, start);
        subtract_product(
            out.as_mut(),
            old,
            factor.submatrix(start, 0, height, start).transpose(),
            Par::Seq,
        );
        let triangle = factor.submatrix(start, start, height, height);
        solve_lower_triangular_in_place(triangle, out.transpose_mut(), Par::Seq);
        self.depth = set.len();
        self.spent.0 += (height * count) as f64;
        self.spent.1 += (height * count * (start + height / 2)) as f64;
        let residuals = &mut self.residuals[..];
        Ok(vectorized(
            #[inline(always)]
            |arithmetic| {
                for row in new.chunks_exact(count) {
                    for (residual, &x) in residuals.iter_mut().zip(row) {
                        *residual = arithmetic.mul_add(-x, x, *residual);
                    }
                }
                residuals.iter().fold(false, |any, &residual| any | (residual < SUSPECT))
            },
        ))
    }

    #[cold]
    fn examine(&self, source: &impl Correlations, set: &[usize]) -> Result<()> {
        let candidates = self.items.iter().zip(&self.residuals);
        let mut items = memory::copied(set)?;
        match candidates.min_by(|a, b| a.1.total_cmp(b.1)) {
            Some((worst, _)) if !set.contains(worst) => items.try_push(*worst)?,
            _ => {}
        }
        source.require_semidefinite(&items)
    }

    /// Removes the candidates that are at or below their bars, if that is `due` or they are many.
    fn compact(&mut self, due: bool) -> Result<()> {
        let count = self.items.len();
        self.kept.clear();
        self.kept.make_room(count)?;
        self.kept.resize(count, 0);
        let mut alive = 0;
        for (place, (residual, bar)) in (0..).zip(self.residuals.iter().zip(&self.bars)) {
            self.kept[alive] = place;
            let out = residual <= bar;
            alive += usize::from(!out);
        }
        if alive == count || (!due && 4 * alive > 3 * count) {
            return Ok(());
        }
        let kept = &self.kept[..alive];
        for row in 0..self.depth {
            let rows = &mut self.rows[row * alive..(row + 1) * count];
            let offset = row * (count - alive);
            kept.iter().enumerate().for_each(|(to, &from)| rows[to] = rows[offset + from as usize]);
        }
        keep(&mut self.items, kept);
        keep(&mut self.bars, kept);
        keep(&mut self.residuals, kept);
        Ok(())
    }
}

fn keep<T: Copy>(values: &mut Vec<T>, kept: &[u32]) {
    kept.iter().enumerate().for_each(|(to, &from)| values[to] = values[from as usize]);
    values.truncate(kept.len());
}
