//! The diagonal of the inverse, from its entries on the factor's pattern alone (Takahashi, Fagan
//! and Chin 1973). With G the inverse, G = diag(1/pivots) + G S on and below the diagonal.
//!
//! Resistances obey almost the same recurrence. Taken as differences of G, those across heavy
//! edges would lose their digits.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use super::numeric::{SMALL_PANEL, is_unbroken};
use super::pattern::{Panel, WIDEST_PANEL};
use super::{Factor, Scalar};
use crate::error::Result;
use crate::linalg::{add_multiple, vectorized};
use crate::memory;
use crate::work::Work;

impl Factor {
    /// The resistance between the nodes of each of some edges, if nothing is grounded.
    pub fn resistances(&self, edges: &[[u32; 2]], work: &Work) -> Result<Vec<f64>> {
        let finish = |pivot: f64, product: f64, below: &mut [f64]| {
            below.iter_mut().for_each(|entry| *entry += pivot.inverse() - product / 2.0);
            0.0
        };
        let (resistances, pattern) = (self.fill_pattern(finish, work)?, &*self.pattern);
        memory::collected(edges.iter().map(|ends| {
            let [a, b] = ends.map(|node| pattern.column_of[node as usize]);
            let panel = &pattern.panels[pattern.panel_of[a.min(b) as usize] as usize];
            let place = pattern.rows[panel.rows()].partition_point(|&row| row < a.max(b));
            resistances
                [panel.values().start + ((a.min(b) - panel.first) * panel.height) as usize + place]
        }))
    }
}

impl<T: Scalar> Factor<T> {
    /// The diagonal of the inverse, by node. It costs about two factorisations.
    pub fn inverse_diagonal(&self, work: &Work) -> Result<Vec<T>> {
        let inverse = self.fill_pattern(|pivot, product, _| pivot.inverse() + product, work)?;
        let mut diagonal = memory::zeroed(self.pivots.len())?;
        for panel in &self.pattern.panels {
            let own = inverse[panel.values()].iter().step_by(panel.height as usize + 1);
            for (&node, &entry) in self.pattern.order[panel.columns()].iter().zip(own) {
                diagonal[node as usize] = entry;
            }
        }
        Ok(diagonal)
    }

    /// A symmetric matrix G on the pattern, panel by panel. With s a column's shares, `finish` gets
    /// its pivot, sᵀGs, and Gs to turn into its entries below the diagonal. It gives the one on it.
    fn fill_pattern(&self, finish: impl Fn(T, T, &mut [T]) -> T, work: &Work) -> Result<Vec<T>> {
        crate::linalg::reserve()?;
        let pattern = &*self.pattern;
        let mut inverse = memory::zeroed(pattern.entries())?;
        let tallest = pattern.tallest();
        let mut scratch = memory::zeroed(WIDEST_PANEL.min(tallest) * tallest)?;
        let mut places = memory::with_capacity(tallest)?;
        vectorized(
            #[inline(always)]
            |_| {
                for panel in pattern.panels.iter().rev() {
                    let left = pattern.entries() - panel.values().end;
                    work.tick("inverting", left as u64, pattern.entries() as u64)?;
                    let (earlier, later) = inverse.split_at_mut(panel.values().end);
                    let own = &mut earlier[panel.values()];
                    self.add_later_rows(panel, own, later, &mut places, &mut scratch);
                    self.add_own_rows(panel, own, &finish);
                }
                Ok(())
            },
        )?;
        Ok(inverse)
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
                let in_place = shares.len() >= SMALL_PANEL && is_unbroken(places);
                for (block, &column) in
                    block.chunks_exact_mut(tall).zip(places).filter(|_| !in_place)
                {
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
                let block = if in_place {
                    let (rows, columns) = (target.height as usize, target.width as usize);
                    MatRef::from_column_major_slice(&known[..rows * columns], rows, columns)
                        .submatrix(places[0], places[0], tall, wide)
                } else {
                    MatRef::from_column_major_slice(block, tall, wide)
                };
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
    fn add_own_rows(&self, panel: &Panel, own: &mut [T], finish: impl Fn(T, T, &mut [T]) -> T) {
        let (height, width) = (panel.height as usize, panel.width as usize);
        for (at, shares) in self.shares[panel.values()].chunks_exact(height).enumerate().rev() {
            let (column, finished) = own[at * height..].split_at_mut(height);
            for (other, finished) in (at + 1..).zip(finished.chunks_exact_mut(height)) {
                add_multiple(&mut column[width..], shares[other], &finished[width..]);
                column[other] = dot(&shares[at + 1..], &finished[at + 1..]);
            }
            let pivot = self.pivots[panel.first as usize + at];
            let product = dot(&shares[at + 1..], &column[at + 1..]);
            column[at] = finish(pivot, product, &mut column[at + 1..]);
            for (finished, &entry) in finished.chunks_exact_mut(height).zip(&column[at + 1..]) {
                finished[at] = entry;
            }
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
