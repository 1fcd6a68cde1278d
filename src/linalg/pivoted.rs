//! Cholesky factorisation with pivoting, a block of pivots at a time, of a matrix that is never
//! formed. It gives the numerical rank, a low-rank factor and the greedy set.

use faer::{Accum, MatMut, MatRef};

use super::pivot_loops::{STRIP, finish_columns, score_all, subtract_earlier};
use super::square::multiply;
use super::{Correlations, SUSPECT, rounding_floor};
use crate::error::Result;
use crate::memory::{self, Grow};
use crate::work::{Work, checkpoint};

/// A factorisation in progress. A *place* is a position in `items`.
pub(crate) struct Pivoted<'a> {
    source: &'a dyn Correlations,
    pub items: Vec<usize>,
    /// Pivots are chosen as if each row and column were multiplied by its positive amplitude.
    pub amplitudes: Vec<f64>,
    /// What the factor leaves of each diagonal entry: 0 if that is rounding.
    pub residuals: Vec<f64>,
    /// One column a pivot, one after another.
    pub factor: Vec<f64>,
    /// The places of the pivots.
    pub pivots: Vec<usize>,
    /// How far below 0 a residual has been seen to fall. Entries in single precision show their
    /// noise that way, and a residual of the same size is no part of the rank.
    noise: f64,
}

impl<'a> Pivoted<'a> {
    pub fn new(
        source: &'a dyn Correlations,
        items: Vec<usize>,
        amplitudes: Vec<f64>,
    ) -> Result<Self> {
        let residuals = memory::filled(items.len(), 1.0)?;
        Ok(Self {
            source,
            items,
            amplitudes,
            residuals,
            factor: Vec::new(),
            pivots: Vec::new(),
            noise: 0.0,
        })
    }

    /// Makes room for a factor of `rank` columns at once.
    pub fn reserve(&mut self, rank: usize) -> Result<()> {
        let mut roomier =
            memory::with_capacity(memory::area(self.items.len(), rank.max(self.rank()))?)?;
        roomier.extend(&self.factor);
        self.factor = roomier;
        Ok(())
    }

    pub fn rank(&self) -> usize {
        self.pivots.len()
    }

    fn floor(&self, depth: usize) -> f64 {
        rounding_floor(depth).max((4.0 * self.noise).min(-SUSPECT))
    }

    /// The factor, with one row a place.
    pub fn columns(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.factor, self.items.len(), self.rank())
    }

    /// The items of the pivots.
    pub fn pivot_items(&self) -> Result<Vec<usize>> {
        self.items_at(&self.pivots)
    }

    /// The log determinant of the first `count` pivots, without amplitudes.
    pub fn log_det(&self, count: usize) -> f64 {
        let columns = self.columns();
        (0..count).map(|step| 2.0 * columns[(self.pivots[step], step)].ln()).sum()
    }

    /// The root of a place's residual, with its amplitude.
    fn score(&self, place: usize) -> f64 {
        self.amplitudes[place] * self.residuals[place].sqrt()
    }

    /// The score that a pivot had when it was taken.
    pub fn pivot_score(&self, step: usize) -> f64 {
        self.amplitudes[self.pivots[step]] * self.columns()[(self.pivots[step], step)]
    }

    /// The same factorisation over just the pivots and the scores above `bar`, with room for `rank`
    /// columns. `None` if more than `most` scores are above it.
    pub fn narrowed(&self, bar: f64, most: usize, rank: usize) -> Result<Option<Self>> {
        let squares =
            self.amplitudes.iter().zip(&self.residuals).map(|(a, left)| (a / bar).powi(2) * left);
        if squares.clone().filter(|&square| square > 1.0).count() > most || bar <= 0.0 {
            return Ok(None);
        }
        let above = squares.enumerate().filter(|(_, square)| *square > 1.0).map(|(place, _)| place);
        let places = memory::collected(self.pivots.iter().copied().chain(above))?;
        let pick = |values: &[f64]| memory::collected(places.iter().map(|&place| values[place]));
        Ok(Some(Self {
            items: self.items_at(&places)?,
            amplitudes: pick(&self.amplitudes)?,
            residuals: pick(&self.residuals)?,
            factor: self.rows_with_room(&places, rank)?,
            pivots: memory::collected(0..self.rank())?,
            ..*self
        }))
    }

    /// The `count` places of the highest positive scores, with the lowest of them last.
    /// Of equal scores the earlier counts as higher.
    pub fn leaders(&self, count: usize) -> Result<Vec<usize>> {
        let by_score = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        let (mut leaders, mut bar) = (memory::with_capacity(2 * count + 64)?, 0.0);
        let mut scores = [0.0; 64];
        let runs = self.amplitudes.chunks(64).zip(self.residuals.chunks(64));
        for (first, (amplitudes, residuals)) in (0..).step_by(64).zip(runs) {
            score_all(amplitudes, residuals, 0.0, &mut scores);
            for (place, &score) in (first..).zip(&scores[..residuals.len()]) {
                if score > bar {
                    leaders.push((score, place));
                }
            }
            if leaders.len() >= 2 * count {
                bar = leaders.select_nth_unstable_by(count - 1, by_score).1.0;
                leaders.truncate(count);
            }
        }
        if leaders.len() >= count {
            leaders.select_nth_unstable_by(count - 1, by_score);
        }
        memory::collected(leaders.iter().take(count).map(|leader| leader.1))
    }

    /// Adds a block of pivots, up to a rank of `limit`, and tells whether it added any. Each has
    /// at least `greed` times the highest score, so 1 is the greedy order.
    pub fn extend(&mut self, limit: usize, greed: f64, work: &Work) -> Result<bool> {
        if self.rank() >= limit {
            return Ok(false);
        }
        // More candidates give longer blocks, as long as their rows stay in the cache.
        let count = ((1 << 16) / (self.rank() + 1)).min(self.items.len() / 12).clamp(64, 256)
            / STRIP
            * STRIP;
        let mut candidates = self.leaders(count + 1)?;
        let runner_up = if candidates.len() > count { candidates.pop() } else { None };
        candidates.sort_unstable();
        let bar = runner_up.map_or(0.0, |place| greed * self.score(place));
        Ok(self.pivot_among(&candidates, bar, limit, work)? > 0)
    }

    /// Pivots greedily among `candidates` while a score reaches `bar`, up to a rank of `limit`.
    /// Gives the number of new pivots.
    pub fn pivot_among(
        &mut self,
        candidates: &[usize],
        bar: f64,
        limit: usize,
        work: &Work,
    ) -> Result<usize> {
        super::reserve()?;
        let (count, rank) = (candidates.len(), self.rank());
        let (items, most) = (self.items_at(candidates)?, count.min(limit - rank));
        let mut rows = self.rows_with_room(candidates, rank + most)?;
        let mut left = memory::collected(candidates.iter().map(|&place| self.residuals[place]))?;
        let amplitudes = memory::collected(candidates.iter().map(|&place| self.amplitudes[place]))?;
        let (mut chosen, mut scores) = (memory::with_capacity(most)?, memory::zeroed(count)?);
        for depth in rank..rank + most {
            work.tick("factorising the kernel", depth as u64, 0)?;
            let highest = score_all(&amplitudes, &left, self.floor(depth), &mut scores);
            let next = scores.iter().position(|&score| score == highest);
            let Some(next) = next.filter(|_| highest > 0.0 && highest >= bar) else { break };
            rows.resize(count * (depth + 1), 0.0);
            let (earlier, column) = rows.split_at_mut(count * depth);
            self.source.fill(&items[next..=next], &items, column)?;
            subtract_earlier(column, earlier, next);
            column[next] = left[next];
            let inverse_root = 1.0 / left[next].sqrt();
            for (x, left) in column.iter_mut().zip(&mut left) {
                *x *= inverse_root;
                *left -= *x * *x;
            }
            left[next] = 0.0;
            self.noise = left
                .iter()
                .fold(self.noise, |noise, &left| if -left > noise { -left } else { noise });
            chosen.push(next);
        }

        let added = chosen.len();
        let entry = |at: usize| rows[(rank + at % added) * count + chosen[at / added]];
        let triangle = memory::collected((0..added * added).map(entry))?;
        let places = memory::collected(chosen.iter().map(|&at| candidates[at]))?;
        if added > 0 {
            self.eliminate(&places, &triangle, work)?;
        }
        Ok(added)
    }

    /// Appends the columns of new pivots, whose own factor is `triangle`, row by row.
    fn eliminate(&mut self, places: &[usize], triangle: &[f64], work: &Work) -> Result<()> {
        let (n, rank, added) = (self.items.len(), self.rank(), places.len());
        let (items, rows) = (self.items_at(places)?, self.rows_at(places)?);
        let floors = (rounding_floor(rank), self.floor(rank + added));
        self.pivots.make_room(added)?;
        self.factor.make_room(memory::area(n, added)?)?;
        self.factor.resize(n * (rank + added), 0.0);
        let (old, new) = self.factor.split_at_mut(n * rank);
        let at_once = (1 << 18) / n + 1;
        for (items, out) in items.chunks(at_once).zip(new.chunks_mut(at_once * n)) {
            work.tick("factorising the kernel", rank as u64, 0)?;
            self.source.fill(items, &self.items, out)?;
        }
        let out = MatMut::from_column_major_slice_mut(new, n, added);
        let (old, rows) = (
            MatRef::from_column_major_slice(old, n, rank),
            MatRef::from_row_major_slice(&rows, rank, added),
        );
        multiply(out, Accum::Add, old, rows, -1.0, work)?;

        // The pivots' own rows are known already.
        for &place in places {
            self.residuals[place] = 0.0;
            new.chunks_exact_mut(n).for_each(|column| column[place] = 0.0);
        }
        let suspect = finish_columns(new, triangle, &mut self.residuals, floors, work)?;
        for (row, (&place, entries)) in places.iter().zip(triangle.chunks_exact(added)).enumerate()
        {
            new.chunks_exact_mut(n)
                .zip(&entries[..=row])
                .for_each(|(column, &x)| column[place] = x);
        }
        self.pivots.extend_from_slice(places);
        let Some(suspect) = suspect else { return Ok(()) };
        let mut items = self.pivot_items()?;
        if !self.pivots.contains(&suspect) {
            items.try_push(self.items[suspect])?;
        }
        self.source.require_semidefinite(&items)
    }

    fn items_at(&self, places: &[usize]) -> Result<Vec<usize>> {
        memory::collected(places.iter().map(|&place| self.items[place]))
    }

    /// The factor's rows at some places, column by column.
    pub fn rows_at(&self, places: &[usize]) -> Result<Vec<f64>> {
        self.rows_with_room(places, self.rank())
    }

    fn rows_with_room(&self, places: &[usize], columns: usize) -> Result<Vec<f64>> {
        let mut rows = memory::with_capacity(memory::area(places.len(), columns)?)?;
        for (step, column) in self.factor.chunks_exact(self.items.len().max(1)).enumerate() {
            checkpoint("factorising the kernel", step, 512)?;
            rows.extend(places.iter().map(|&place| column[place]));
        }
        Ok(rows)
    }
}
