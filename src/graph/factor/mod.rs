//! The sparse Cholesky factor of a network's Laplacian D - A plus a diagonal.
//!
//! Think of the diagonal as edges to the ground. Eliminating a node joins its neighbours, the
//! ground among them, by new edges, and its pivot is the sum of its edges. Computed so, nothing is
//! ever subtracted (Grassmann, Taksar and Heyman 1985), and every entry is accurate however widely
//! the weights vary. A general factorisation cannot do that, which is why this is not faer's.

mod history;
mod inverse;
mod numeric;
mod ordering;
mod path;
mod pattern;
mod tangle;

use std::ops::{Add, AddAssign, Mul};
use std::sync::Arc;

use num_complex::Complex64;

pub(crate) use history::History;
pub(crate) use path::Path;
pub(crate) use pattern::Pattern;
pub(crate) use tangle::is_tangled;

use crate::linalg::{add_multiple, vectorized};

/// A real or complex weight.
pub(crate) trait Scalar:
    faer::traits::ComplexField
    + Copy
    + From<f64>
    + Add<Output = Self>
    + Mul<Output = Self>
    + AddAssign
    + bytemuck::Zeroable
{
    /// 1/x, or 0 for 0.
    fn inverse(self) -> Self;
}

impl Scalar for f64 {
    #[inline]
    fn inverse(self) -> Self {
        if self == 0.0 { 0.0 } else { self.recip() }
    }
}

impl Scalar for Complex64 {
    #[inline]
    fn inverse(self) -> Self {
        let scale = self.l1_norm().inverse();
        let scaled = self * scale;
        scaled.conj() * (scaled.norm_sqr().inverse() * scale)
    }
}

/// The matrix is (I - S) diag(pivots) (I - S)ᵀ, with S strictly lower in the pattern's order.
#[derive(Debug)]
pub(crate) struct Factor<T = f64> {
    pattern: Arc<Pattern>,
    /// S, panel by panel: each later neighbour's share of a column's pivot.
    shares: Vec<T>,
    /// By column. It is 0 at a pinned node, and at the last node of a component with no grounding.
    pivots: Vec<T>,
    /// By column: the weight of the edge to the ground, when the node was eliminated.
    leaks: Vec<T>,
}

impl<T: Scalar> Factor<T> {
    /// The pivots, whose product is the determinant if the zeros are left out.
    pub fn into_pivots(self) -> Vec<T> {
        self.pivots
    }

    /// A column's rows below the diagonal, as nodes, and their shares.
    #[inline(always)]
    fn column(&self, panel: &pattern::Panel, column: usize) -> (&[u32], &[T]) {
        let (height, own) = (panel.height as usize, column - panel.first as usize);
        let shares = &self.shares[panel.values().start + own * height..][own + 1..height];
        (&self.pattern.row_nodes[panel.rows()][own + 1..], shares)
    }

    /// Solves in place for W right-hand sides at once; `values` has a row for each node. A pinned
    /// node gets 0, and so does one node of each component that has no grounding.
    pub fn solve<const W: usize>(&self, values: &mut [[T; W]]) {
        vectorized(
            #[inline(always)]
            |_| {
                self.spread(values);
                self.gather(values);
            },
        );
    }

    /// Applies (I - S)⁻¹: each node passes what it holds on to its later neighbours.
    #[inline(always)]
    fn spread<const W: usize>(&self, values: &mut [[T; W]]) {
        for panel in &self.pattern.panels {
            for column in panel.columns() {
                let held = values[self.pattern.order[column] as usize];
                if held == [T::from(0.0); W] {
                    continue;
                }
                let (nodes, shares) = self.column(panel, column);
                for (&node, &share) in nodes.iter().zip(shares) {
                    add_multiple(&mut values[node as usize], share, &held);
                }
            }
        }
    }

    /// Divides by the pivots, and applies (I - S)⁻ᵀ.
    #[inline(always)]
    fn gather<const W: usize>(&self, values: &mut [[T; W]]) {
        for panel in self.pattern.panels.iter().rev() {
            for column in panel.columns().rev() {
                let own = self.pattern.order[column] as usize;
                let (nodes, shares) = self.column(panel, column);
                // Two sums hide the latency of an addition.
                let mut sums = [[T::from(0.0); W]; 2];
                add_multiple(&mut sums[0], self.pivots[column].inverse(), &values[own]);
                let (pairs, odd) = nodes.as_chunks::<2>();
                for (nodes, shares) in pairs.iter().zip(shares.as_chunks::<2>().0) {
                    add_multiple(&mut sums[0], shares[0], &values[nodes[0] as usize]);
                    add_multiple(&mut sums[1], shares[1], &values[nodes[1] as usize]);
                }
                if let [node] = odd {
                    add_multiple(&mut sums[1], shares[shares.len() - 1], &values[*node as usize]);
                }
                values[own] = std::array::from_fn(|lane| sums[0][lane] + sums[1][lane]);
            }
        }
    }
}
