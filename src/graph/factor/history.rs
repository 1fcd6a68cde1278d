//! A factor read as a history: which edges each node had when it was eliminated, and which earlier
//! elimination made each of them.

use super::Factor;
use crate::error::Result;
use crate::graph::edges::bucket_starts;
use crate::memory;
use crate::work::Work;

/// A factor, with the columns that touch each row.
pub(crate) struct History {
    factor: Factor,
    /// Where each column's part of `touches` starts.
    starts: Vec<u32>,
    /// Each panel that has a column among its rows, and the row's place there; latest first.
    touches: Vec<[u32; 2]>,
}

impl History {
    pub fn new(factor: Factor, work: &Work) -> Result<Self> {
        let pattern = &factor.pattern;
        let mut starts = bucket_starts(pattern.order.len(), pattern.rows.iter().copied())?;
        let mut touches = memory::zeroed(pattern.rows.len())?;
        for (number, panel) in pattern.panels.iter().enumerate().rev() {
            work.tick("indexing the factor", 0, 0)?;
            for (place, &row) in (0..).zip(&pattern.rows[panel.rows()]) {
                touches[starts[row as usize] as usize] = [number as u32, place];
                starts[row as usize] += 1;
            }
        }
        starts.rotate_right(1);
        starts[0] = 0;
        Ok(Self { factor, starts, touches })
    }

    /// The node that a column eliminates.
    #[inline]
    pub fn node(&self, column: usize) -> usize {
        self.factor.pattern.order[column] as usize
    }

    /// The column that eliminates a node.
    pub fn column(&self, node: usize) -> usize {
        self.factor.pattern.column_of[node] as usize
    }

    /// The total weight of a column's edges when it was eliminated.
    #[inline]
    pub fn pivot(&self, column: usize) -> f64 {
        self.factor.pivots[column]
    }

    /// The weight of its edge to the ground, then.
    #[inline]
    pub fn leak(&self, column: usize) -> f64 {
        self.factor.leaks[column]
    }

    /// The later columns that it had edges to, and their shares of its pivot.
    #[inline]
    pub fn edges(&self, column: usize) -> (&[u32], &[f64]) {
        let pattern = &self.factor.pattern;
        let panel = &pattern.panels[pattern.panel_of[column] as usize];
        let shares = self.factor.column(panel, column).1;
        (&pattern.rows[panel.rows().end - shares.len()..panel.rows().end], shares)
    }

    /// By node: what each held when it was eliminated, if all started with `held` and passed it on.
    pub fn passed_on(&self, mut held: Vec<f64>) -> Vec<f64> {
        self.factor.spread(held.as_chunks_mut::<1>().0);
        held
    }

    /// Earlier columns each passed a share of their `amount` to `column`. Gives the one that passed
    /// the part `wanted` of the total, or `None` if that part is the column's own.
    #[inline]
    pub fn giver(
        &self,
        column: usize,
        wanted: f64,
        amount: impl Fn(usize) -> f64,
    ) -> Option<usize> {
        self.search(column, None, wanted, |earlier, _| amount(earlier))
    }

    /// The earlier column whose elimination made the part `wanted` of the edge between `column`
    /// and `other`, a later one. `None` if that part is the graph's own.
    #[inline]
    pub fn maker(&self, column: usize, other: u32, wanted: f64) -> Option<usize> {
        self.search(column, Some(other), wanted, |earlier, share| share * self.pivot(earlier))
    }

    #[inline]
    fn search(
        &self,
        column: usize,
        other: Option<u32>,
        mut wanted: f64,
        amount: impl Fn(usize, f64) -> f64,
    ) -> Option<usize> {
        let pattern = &self.factor.pattern;
        for &[panel, place] in
            &self.touches[self.starts[column] as usize..self.starts[column + 1] as usize]
        {
            let panel = &pattern.panels[panel as usize];
            let Ok(other) =
                other.map_or(Ok(0), |other| pattern.rows[panel.rows()].binary_search(&other))
            else {
                continue;
            };
            for own in (0..panel.width.min(place) as usize).rev() {
                let shares =
                    &self.factor.shares[panel.values().start + own * panel.height as usize..];
                let earlier = panel.first as usize + own;
                wanted -= shares[place as usize] * amount(earlier, shares[other]);
                if wanted < 0.0 {
                    return Some(earlier);
                }
            }
        }
        None
    }
}
