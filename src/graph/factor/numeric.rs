//! Computing the factor, a panel at a time.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use super::pattern::{Panel, WIDEST_PANEL};
use super::{Factor, Scalar};
use crate::error::Result;
use crate::graph::Network;
use crate::linalg::{add_multiple, vectorized};
use crate::memory;
use crate::work::Work;

/// Below this many values in a panel, plain loops beat a matrix product.
pub(super) const SMALL_PANEL: usize = 160;

/// Whether ascending places follow each other, so that a product needs no copy.
#[inline(always)]
pub(super) fn is_unbroken(places: &[usize]) -> bool {
    places[places.len() - 1] - places[0] < places.len()
}

impl<T: Scalar> Factor<T> {
    /// Factors D - A + diag(grounding), in the network's units. The grounding of a node must not
    /// be negative; `None` pins the node to the ground, which takes out its row and column.
    /// `TooLarge` if the network's [pattern](Network::pattern) is.
    pub fn new(
        network: &Network,
        grounding: impl Fn(usize) -> Option<T>,
        work: &Work,
    ) -> Result<Self> {
        crate::linalg::reserve()?;
        let (pattern, count) = (network.pattern(work)?.clone(), network.nodes());
        let mut factor = Self {
            shares: memory::zeroed(pattern.entries())?,
            pivots: memory::zeroed(count)?,
            leaks: memory::zeroed(count)?,
            pattern: pattern.clone(),
        };
        factor.load(network, grounding, work)?;
        let tallest = pattern.tallest();
        let mut scratch = memory::zeroed(WIDEST_PANEL.min(tallest) * (tallest + WIDEST_PANEL))?;
        let mut places = memory::with_capacity(tallest)?;
        vectorized(
            #[inline(always)]
            |_| {
                for panel in &pattern.panels {
                    work.tick("factoring", panel.values().start as u64, pattern.entries() as u64)?;
                    factor.eliminate(panel);
                    factor.join_neighbours(panel, &mut places, &mut scratch);
                }
                Ok(())
            },
        )?;
        Ok(factor)
    }

    /// Puts the network's weights where the shares will be.
    fn load(
        &mut self,
        network: &Network,
        grounding: impl Fn(usize) -> Option<T>,
        work: &Work,
    ) -> Result<()> {
        let pattern = &self.pattern;
        let mut pinned = memory::zeroed::<bool>(network.nodes())?;
        for (node, &column) in pattern.column_of.iter().enumerate() {
            match grounding(node) {
                Some(weight) => self.leaks[column as usize] = weight,
                None => pinned[node] = true,
            }
        }
        let mut place_of = memory::zeroed::<u32>(network.nodes())?;
        for panel in &pattern.panels {
            for (place, &row) in (0..).zip(&pattern.rows[panel.rows()]) {
                place_of[row as usize] = place;
            }
            let columns = self.shares[panel.values()].chunks_exact_mut(panel.height as usize);
            for (column, weights) in panel.columns().zip(columns) {
                work.tick("factoring", column as u64, 0)?;
                let node = pattern.order[column] as usize;
                for (next, weight) in network.neighbours(node).filter(|_| !pinned[node]) {
                    let row = pattern.column_of[next] as usize;
                    if pinned[next] {
                        self.leaks[column] += T::from(weight);
                    } else if row > column {
                        weights[place_of[row] as usize] = weight.into();
                    }
                }
            }
        }
        Ok(())
    }

    /// Turns a panel's weights into pivots and shares.
    #[inline(always)]
    fn eliminate(&mut self, panel: &Panel) {
        let (height, rows) = (panel.height as usize, &self.pattern.rows[panel.rows()]);
        let values = &mut self.shares[panel.values()];
        for (own, column) in panel.columns().enumerate() {
            let (earlier, rest) = values.split_at_mut(own * height);
            let weights = &mut rest[own + 1..height];
            for (shares, &pivot) in earlier.chunks_exact(height).zip(&self.pivots[panel.columns()])
            {
                add_multiple(weights, shares[own] * pivot, &shares[own + 1..]);
            }
            let leak = self.leaks[column];
            let pivot = weights.iter().fold(leak, |sum, &weight| sum + weight);
            let inverse = pivot.inverse();
            self.pivots[column] = pivot;
            for (weight, &row) in weights.iter_mut().zip(&rows[own + 1..]) {
                *weight *= inverse;
                self.leaks[row as usize] += *weight * leak;
            }
        }
    }

    /// Adds the edges that eliminating a panel makes among the rows below it.
    #[inline(always)]
    fn join_neighbours(&mut self, panel: &Panel, places: &mut Vec<usize>, scratch: &mut [T]) {
        let (height, width) = (panel.height as usize, panel.width as usize);
        if height < width + 2 {
            return;
        }
        let (done, later) = self.shares.split_at_mut(panel.values().end);
        let (shares, pivots) = (&done[panel.values()], &self.pivots[panel.columns()]);
        self.pattern.for_each_run(
            panel,
            places,
            #[inline(always)]
            |run, target, places| {
                let (top, tall) = (width + run.start, places.len());
                let weights = &mut later[target.values().start - panel.values().end..];
                let (edges, scaled) = scratch.split_at_mut(tall * run.len());
                if shares.len() < SMALL_PANEL {
                    for (own, edges) in edges.chunks_exact_mut(tall).enumerate() {
                        edges.fill(T::from(0.0));
                        for (shares, &pivot) in shares.chunks_exact(height).zip(pivots) {
                            add_multiple(edges, shares[top + own] * pivot, &shares[top..]);
                        }
                    }
                } else {
                    let left =
                        MatRef::from_column_major_slice(shares, height, width).subrows(top, tall);
                    let scaled = &mut scaled[..width * run.len()];
                    for (own, scaled) in scaled.chunks_exact_mut(width).enumerate() {
                        (0..width).for_each(|at| scaled[at] = left[(own, at)] * pivots[at]);
                    }
                    let right = MatRef::from_column_major_slice(scaled, width, run.len());
                    if is_unbroken(places) {
                        let (rows, columns) = (target.height as usize, target.width as usize);
                        let out = MatMut::from_column_major_slice_mut(
                            &mut weights[..rows * columns],
                            rows,
                            columns,
                        );
                        let out = out.submatrix_mut(places[0], places[0], tall, run.len());
                        return matmul(out, Accum::Add, left, right, T::from(1.0), Par::Seq);
                    }
                    let out = MatMut::from_column_major_slice_mut(edges, tall, run.len());
                    matmul(out, Accum::Replace, left, right, T::from(1.0), Par::Seq);
                }
                for (own, edges) in edges.chunks_exact(tall).enumerate() {
                    let weights = &mut weights[places[own] * target.height as usize..];
                    for (&place, &edge) in places.iter().zip(edges).skip(own + 1) {
                        weights[place] += edge;
                    }
                }
            },
        );
    }
}
