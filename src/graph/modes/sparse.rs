//! A Laplacian as a sparse matrix, scaled so that its eigenvalues lie between 0 and 1.

use std::ops::Range;

use crate::error::Result;
use crate::graph::{Laplacian, Network};
use crate::linalg::vectorized;
use crate::memory;
use crate::work::Work;

/// A number that no eigenvalue on some whole components exceeds (Anderson and Morley 1985).
pub(crate) fn spectral_bound(laplacian: &Laplacian, nodes: Range<usize>) -> Result<f64> {
    let (network, first) = (&laplacian.network, nodes.start);
    let diagonal =
        memory::collected(nodes.clone().map(|node| network.degree(node) / laplacian.mass[node]))?;
    let around = |node: usize| {
        let others = network.neighbours(node).map(|(next, _)| diagonal[next - first]);
        diagonal[node - first] + others.fold(0.0, f64::max)
    };
    Ok(nodes.map(around).fold(f64::MIN_POSITIVE, f64::max))
}

/// How many entries ahead a product asks for the rows that it will need.
const AHEAD: usize = 48;

/// On a well-knit graph those rows are all over the memory, and the processor cannot run ahead to
/// them, as it mispredicts where each row of the matrix ends.
#[inline(always)]
fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// A symmetric matrix by rows.
#[derive(Default)]
pub(super) struct Sparse {
    pub diagonal: Vec<f64>,
    /// Where each row's other entries start, and where the last row's end.
    pub starts: Vec<u32>,
    pub columns: Vec<u32>,
    pub entries: Vec<f64>,
    /// Whether a row's columns tend to lie further from it than the cache reaches.
    pub is_scattered: bool,
}

impl Sparse {
    /// The Laplacian on some whole components, over `bound`.
    pub fn new(laplacian: &Laplacian, nodes: Range<usize>, bound: f64) -> Result<Self> {
        let (network, first) = (&laplacian.network, nodes.start);
        let scales = laplacian.mass[nodes.clone()].iter().map(|mass| (mass * bound).sqrt().recip());
        let scales = memory::collected(scales)?;
        let starts = &network.starts[first..=nodes.end];
        let arcs = (starts[nodes.len()] - starts[0]) as usize;
        let mut matrix = Self {
            diagonal: memory::with_capacity(nodes.len())?,
            starts: memory::collected(starts.iter().map(|start| start - starts[0]))?,
            columns: memory::with_capacity(arcs)?,
            entries: memory::with_capacity(arcs)?,
            is_scattered: false,
        };
        for (node, scale) in nodes.zip(&scales) {
            matrix.diagonal.push(network.degree(node) / laplacian.mass[node] / bound);
            for (next, weight) in network.neighbours(node) {
                matrix.columns.push((next - first) as u32);
                matrix.entries.push(-weight * (scale * scales[next - first]));
            }
        }
        let far =
            |row| matrix.row(row).filter(|(column, _)| column.abs_diff(row) > 1 << 14).count();
        matrix.is_scattered = 4 * (0..matrix.size()).map(far).sum::<usize>() > arcs;
        Ok(matrix)
    }

    /// Roughly the seconds for one [step](Self::recur) on a whole block.
    pub fn seconds(network: &Network, work: &Work) -> Result<f64> {
        // The rows of a large, well-knit graph come from all over the memory.
        let is_scattered = network.nodes() > 50_000 && network.suits_gradients(work)?;
        let arc = if is_scattered { 2.5e-9 } else { 7e-10 };
        Ok(2e-9 * network.nodes() as f64 + arc * network.heads.len() as f64)
    }

    pub fn size(&self) -> usize {
        self.diagonal.len()
    }

    /// The columns and entries of a row, off the diagonal.
    #[inline(always)]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, f64)> {
        let places = self.starts[row] as usize..self.starts[row + 1] as usize;
        let columns = self.columns[places.clone()].iter().map(|&column| column as usize);
        columns.zip(self.entries[places].iter().copied())
    }

    /// One step of Chebyshev's recurrence: sets `older`, which holds the rows from `first` on, to
    /// (`offset` + `slope` × this matrix) `newer` - `older`. It visits the `places` of `older`.
    pub fn recur<const W: usize>(
        &self,
        [offset, slope]: [f64; 2],
        newer: &[[f64; W]],
        (first, older): (usize, &mut [[f64; W]]),
        places: impl Iterator<Item = usize>,
    ) {
        let is_scattered = self.is_scattered;
        vectorized(
            #[inline(always)]
            move |arithmetic| {
                for place in places {
                    let (row, mut sum) = (first + place, [0.0; W]);
                    for (at, (column, entry)) in (self.starts[row] as usize..).zip(self.row(row)) {
                        if is_scattered && let Some(&later) = self.columns.get(at + AHEAD) {
                            prefetch(newer.as_ptr().wrapping_add(later as usize));
                        }
                        let there = newer[column];
                        for lane in 0..W {
                            sum[lane] = arithmetic.mul_add(entry, there[lane], sum[lane]);
                        }
                    }
                    let (own, here, old) =
                        (offset + slope * self.diagonal[row], newer[row], older[place]);
                    for lane in 0..W {
                        sum[lane] = slope * sum[lane] + (own * here[lane] - old[lane]);
                    }
                    older[place] = sum;
                }
            },
        );
    }
}
