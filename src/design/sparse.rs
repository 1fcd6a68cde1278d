//! The product kernel's matrix of a Latin hypercube, as the identity plus a sparse matrix E.

use super::Levels;
use super::dense::{MOST_DENSE, factorise};
use super::table::AT_ONCE;
use crate::error::Result;
use crate::kernel::lhs::{REACH, product_term};
use crate::linalg::vectorized;
use crate::memory::{self, Grow};
use crate::work::Work;

/// An update this small is lost in the rounding of the pivots.
const NEGLIGIBLE: f64 = 1e-14;

/// An entry of E above the diagonal.
#[derive(Clone, Copy)]
struct Entry {
    row: u32,
    column: u32,
    value: f64,
}

/// The entries of E, with room to find them.
#[derive(Default)]
pub(crate) struct Sparse {
    /// In ascending order, with points numbered by their level in the first column.
    entries: Vec<Entry>,
    order: Vec<u32>,
    sequence: Vec<u32>,
}

impl Sparse {
    /// Sums the terms with |Δl| |Δm| up to `reach`: for each pair of columns, it lists one in the
    /// order of the other, and looks a short way ahead. O(n d²).
    fn fill(&mut self, levels: &Levels, reach: usize, work: &Work) -> Result<()> {
        let (n, d) = (levels.rows, levels.columns);
        if self.order.len() != n {
            (self.order, self.sequence) = (memory::zeroed(n)?, memory::zeroed(n)?);
        }
        let Self { entries, order, sequence } = self;
        let (numbers, share) = (levels.column(0), 2.0 / (d as f64 * (d - 1) as f64));
        entries.clear();
        for first in 0..d - 1 {
            levels.order_by(first, order, work)?;
            for second in first + 1..d {
                let column = levels.column(second);
                for (part, rows) in sequence.chunks_mut(AT_ONCE).zip(order.chunks(AT_ONCE)) {
                    work.tick("comparing columns", first as u64, d as u64)?;
                    part.iter_mut().zip(rows).for_each(|(to, &row)| *to = column[row as usize]);
                }
                let found = |place: usize, ahead: usize, gap: usize| {
                    let [a, b] = [place, place + ahead].map(|place| numbers[order[place] as usize]);
                    let value = share * product_term(ahead * gap);
                    entries.try_push(Entry { row: a.min(b), column: a.max(b), value })
                };
                vectorized(
                    #[inline(always)]
                    |_| close_levels(sequence, reach, found),
                )?;
            }
        }
        let key = |entry: &Entry| u64::from(entry.row) << 32 | u64::from(entry.column);
        work.sort(entries, &|a, b| key(a).cmp(&key(b)))?;
        entries.dedup_by(|next, kept| {
            let same = (next.row, next.column) == (kept.row, kept.column);
            kept.value += if same { next.value } else { 0.0 };
            same
        });
        Ok(())
    }

    /// Bounds on log det(I + E). E has no trace, so that is -Σ c(λ) λ² over its eigenvalues, where
    /// c(x) = (x - ln(1 + x)) / x² falls, and no eigenvalue exceeds the largest row sum.
    /// Only the larger terms are found, and the worst is assumed of the rest.
    pub fn bounds(&mut self, levels: &Levels, work: &Work) -> Result<(f64, f64)> {
        let n = levels.rows;
        let reach = (0.5 * (n as f64).ln() + 8.0) as usize;
        self.fill(levels, reach, work)?;
        // A gap occurs at most twice a column. So in a row's terms beyond reach, for two columns,
        // at most 4√reach have a gap up to √reach, and the others sum to under three of the largest.
        let largest_left = product_term(reach + 1);
        let row_sum_left = (4 * reach.isqrt() + 3) as f64 * largest_left;
        let norm_left = (n as f64 * row_sum_left * largest_left).sqrt();

        let mut row_sums: Vec<f64> = memory::zeroed(n)?;
        let (mut radius, mut squares) = (1e-4f64, 0.0f64);
        for entry in &self.entries {
            squares += 2.0 * entry.value * entry.value;
            for point in [entry.row, entry.column] {
                row_sums[point as usize] += entry.value;
                radius = radius.max(row_sums[point as usize]);
            }
        }
        let c = |x: f64| (x - x.ln_1p()) / (x * x);
        let radius = radius + row_sum_left;
        Ok((-c(-radius) * (squares.sqrt() + norm_left).powi(2), -c(radius) * squares))
    }

    /// log det(I + E).
    pub fn log_det(&mut self, levels: &Levels, work: &Work) -> Result<f64> {
        let n = levels.rows;
        self.fill(levels, REACH, work)?;
        if n > MOST_DENSE || 32 * self.entries.len() <= n * n {
            return self.eliminate(n, work);
        }
        let mut matrix = memory::zeroed(n * n)?;
        matrix.iter_mut().step_by(n + 1).for_each(|entry| *entry = 1.0);
        for entry in &self.entries {
            matrix[entry.row as usize * n + entry.column as usize] = entry.value;
        }
        factorise(&mut matrix, n, work)
    }

    /// The matrix is diagonally dominant, so fill decays
    /// geometrically, and dropping what is negligible keeps it sparse in any order.
    fn eliminate(&self, n: usize, work: &Work) -> Result<f64> {
        let mut rows: Vec<Vec<(u32, f64)>> = memory::filled(n, Vec::new())?;
        for entry in &self.entries {
            rows[entry.row as usize].try_push((entry.column, entry.value))?;
        }
        let mut deficits: Vec<f64> = memory::zeroed(n)?;
        let mut log_det = 0.0;
        for point in 0..n {
            let mut row = std::mem::take(&mut rows[point]);
            if deficits[point] > 0.0 {
                log_det += (-deficits[point]).ln_1p();
            }
            if row.is_empty() {
                continue;
            }
            work.tick("factorising", point as u64, n as u64)?;
            row.sort_unstable_by_key(|&(column, _)| column);
            row.dedup_by(|next, kept| {
                kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
                next.0 == kept.0
            });
            row.sort_unstable_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            for (place, &(a, value)) in row.iter().enumerate() {
                let factor = value / (1.0 - deficits[point]);
                deficits[a as usize] += factor * value;
                let updates = row[place + 1..].iter().map(|&(b, other)| (b, -factor * other));
                for (b, update) in updates.take_while(|(_, update)| update.abs() > NEGLIGIBLE) {
                    rows[a.min(b) as usize].try_push((a.max(b), update))?;
                }
            }
        }
        Ok(log_det)
    }
}

/// Calls `found(place, ahead, gap)` wherever the levels at `place` and `place + ahead` differ by a
/// `gap` with `ahead * gap` within reach.
#[inline(always)]
fn close_levels(
    sequence: &[u32],
    reach: usize,
    mut found: impl FnMut(usize, usize, usize) -> Result<()>,
) -> Result<()> {
    const RUN: usize = 64;
    let n = sequence.len();
    for start in (0..n).step_by(RUN) {
        for ahead in 1..=reach.min(n - 1 - start) {
            let most = (reach / ahead) as u32;
            let length = RUN.min(n - start - ahead);
            let here = &sequence[start..][..length];
            let there = &sequence[start + ahead..][..length];
            let shifted = |(a, b): (&u32, &u32)| a.wrapping_sub(*b).wrapping_add(most);
            // Close pairs are rare, so a vectorised pass rules out whole runs.
            if let (Ok(here), Ok(there)) =
                (<&[u32; RUN]>::try_from(here), <&[u32; RUN]>::try_from(there))
                && here.iter().zip(there).map(shifted).fold(u32::MAX, u32::min) > 2 * most
            {
                continue;
            }
            for (place, (a, b)) in (start..).zip(here.iter().zip(there)) {
                if shifted((a, b)) <= 2 * most {
                    found(place, ahead, a.abs_diff(*b) as usize)?;
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::stream;
    use crate::work::Control;

    #[test]
    fn the_bounds_hold_and_are_close() {
        let (mut sparse, work) = (Sparse::default(), Control::default().start());
        for (n, d) in [(13, 2), (40, 3), (300, 2), (90, 9)] {
            let mut levels = Levels::from_fn(n, d, |row, _| Ok(row as u32)).unwrap();
            for seed in 0..200 {
                let (low, high) = sparse.bounds(&levels, &work).unwrap();
                let exact = sparse.log_det(&levels, &work).unwrap();
                assert!(low <= exact && exact <= high, "{low} {exact} {high}");
                assert!(seed == 0 || d < 9 || high - low < 0.5 * -exact);
                levels.randomise(&mut stream(seed, 0), &work).unwrap();
            }
        }
    }
}
