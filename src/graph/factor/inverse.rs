//! The diagonal of the inverse, from its entries on the factor's pattern alone (Takahashi, Fagan
//! and Chin 1973). With G the inverse, G = diag(1/pivots) + G S on and below the diagonal.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use super::numeric::SMALL_PANEL;
use super::pattern::{Panel, WIDEST_PANEL};
use super::{Factor, Scalar};
use crate::error::Result;
use crate::linalg::{add_multiple, vectorized};
use crate::memory;
use crate::work::Work;

impl<T: Scalar> Factor<T> {
    /// The diagonal of the inverse, by node. It costs about two factorisations.
    pub fn inverse_diagonal(&self, work: &Work) -> Result<Vec<T>> {
        Ok(self.selected_inverse(work)?.0)
    }

    /// The diagonal of the inverse, and its entry at each of some edges, given by their nodes.
    pub fn inverse_on_edges(&self, edges: &[[u32; 2]], work: &Work) -> Result<(Vec<T>, Vec<T>)> {
        let ((diagonal, inverse), pattern) = (self.selected_inverse(work)?, &*self.pattern);
        let entry = |ends: &[u32; 2]| {
            let [a, b] = ends.map(|node| pattern.column_of[node as usize]);
            let panel = &pattern.panels[pattern.panel_of[a.min(b) as usize] as usize];
            let place = pattern.rows[panel.rows()].partition_point(|&row| row < a.max(b));
            inverse
                [panel.values().start + ((a.min(b) - panel.first) * panel.height) as usize + place]
        };
        Ok((diagonal, memory::collected(edges.iter().map(entry))?))
    }

    /// The diagonal by node, and the entries on the pattern, panel by panel.
    fn selected_inverse(&self, work: &Work) -> Result<(Vec<T>, Vec<T>)> {
        crate::linalg::reserve()?;
        let pattern = &*self.pattern;
        let (mut inverse, mut diagonal) =
            (memory::zeroed(pattern.entries())?, memory::zeroed(pattern.order.len())?);
        let tallest = pattern.tallest();
        let mut scratch = memory::zeroed(WIDEST_PANEL.min(tallest) * tallest)?;
        let mut places = memory::with_capacity(tallest)?;
        vectorized(
            #[inline(always)]
            |_| {
                for (number, panel) in pattern.panels.iter().enumerate().rev() {
                    if number % 1024 == 0 || panel.height > 200 {
                        let left = pattern.entries() - panel.values().end;
                        work.tick("inverting", left as u64, pattern.entries() as u64)?;
                    }
                    let (earlier, later) = inverse.split_at_mut(panel.values().end);
                    let own = &mut earlier[panel.values()];
                    self.add_later_rows(panel, own, later, &mut places, &mut scratch);
                    self.add_own_rows(panel, own);
                    for (at, &node) in pattern.order[panel.columns()].iter().enumerate() {
                        diagonal[node as usize] = own[at * panel.height as usize + at];
                    }
                }
                Ok(())
            },
        )?;
        Ok((diagonal, inverse))
    }

    /// With R the rows below a panel P, sets G[R, P] to G[R, R] S[R, P].
    #[inline(always)]
    fn add_later_rows(
        &self,
        panel: &Panel,
        own: &mut [T],
        later: &[T],
        places: &mut Vec<usize>,
        scratch: &mut [T],
    ) {
        let (height, width) = (panel.height as usize, panel.width as usize);
        let shares = &self.shares[panel.values()];
        self.pattern.for_each_run(
            panel,
            places,
            #[inline(always)]
            |run, target, places| {
                let (top, tall, wide) = (width + run.start, places.len(), run.len());
                let known = &later[target.values().start - panel.values().end..];
                let block = &mut scratch[..tall * wide];
                for (block, &column) in block.chunks_exact_mut(tall).zip(places) {
                    let known = &known[column * target.height as usize..];
                    block.iter_mut().zip(places).for_each(|(entry, &place)| *entry = known[place]);
                }
                // The block stands for itself and, past its square top, for its mirror image.
                if shares.len() < SMALL_PANEL {
                    for (own, shares) in
                        own.chunks_exact_mut(height).zip(shares.chunks_exact(height))
                    {
                        for (at, block) in block.chunks_exact(tall).enumerate() {
                            add_multiple(&mut own[top..], shares[top + at], block);
                            own[top + at] += dot(&block[wide..], &shares[top + wide..]);
                        }
                    }
                    return;
                }
                let block = MatRef::from_column_major_slice(block, tall, wide);
                let shares = MatRef::from_column_major_slice(shares, height, width);
                let mut add = |top: usize, block: MatRef<T>, from: usize| {
                    let out = MatMut::from_column_major_slice_mut(own, height, width);
                    let (out, shares) =
                        (out.subrows_mut(top, block.nrows()), shares.subrows(from, block.ncols()));
                    matmul(out, Accum::Add, block, shares, T::from(1.0), Par::Seq);
                };
                add(top, block, top);
                add(top, block.subrows(wide, tall - wide).transpose(), top + wide);
            },
        );
    }

    /// Finishes a panel's columns, last first, and fills both halves of its square top.
    #[inline(always)]
    fn add_own_rows(&self, panel: &Panel, own: &mut [T]) {
        let (height, width) = (panel.height as usize, panel.width as usize);
        for (at, shares) in self.shares[panel.values()].chunks_exact(height).enumerate().rev() {
            let (column, finished) = own[at * height..].split_at_mut(height);
            for (other, finished) in (at + 1..).zip(finished.chunks_exact_mut(height)) {
                add_multiple(&mut column[width..], shares[other], &finished[width..]);
                column[other] = dot(&shares[at + 1..], &finished[at + 1..]);
                finished[at] = column[other];
            }
            let pivot = self.pivots[panel.first as usize + at];
            column[at] = pivot.inverse() + dot(&shares[at + 1..], &column[at + 1..]);
        }
    }
}

#[inline(always)]
fn dot<T: Scalar>(left: &[T], right: &[T]) -> T {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut sum = left_rest.iter().zip(right_rest).fold(T::from(0.0), |sum, (&a, &b)| sum + a * b);
    if !left.is_empty() {
        let mut sums = [T::from(0.0); 8];
        for (left, right) in left.iter().zip(right) {
            (0..8).for_each(|lane| sums[lane] += left[lane] * right[lane]);
        }
        sums.iter().for_each(|&part| sum += part);
    }
    sum
}
