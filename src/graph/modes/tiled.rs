//! A series in a sparse matrix, summed in an order that suits the processor.
//!
//! Nodes are numbered breadth first, so on a mesh a tile of rows needs only the tiles near it. Each
//! term then follows closely behind the one before, while its rows are still in the cache.

use super::block::{Block, Lanes};
use super::flow::STAGE;
use super::sparse::Sparse;
use crate::error::Result;
use crate::linalg::axpy;
use crate::memory;
use crate::work::Work;

const TILE: usize = 256;
/// How many terms are under way at once.
const WAVE: usize = 12;

pub(super) struct Tiled {
    matrix: Sparse,
    /// The places in each tile, by the length of their rows, which a processor can then predict.
    places: Vec<u8>,
    /// For each tile, how many tiles it needs of the term before.
    needs: Vec<usize>,
}

impl Tiled {
    pub fn new(matrix: Sparse) -> Result<Self> {
        let mut places = memory::collected((0..matrix.size()).map(|row| (row % TILE) as u8))?;
        let mut needs = memory::with_capacity(matrix.size().div_ceil(TILE))?;
        for (first, places) in (0..).step_by(TILE).zip(places.chunks_mut(TILE)) {
            let row = |place: u8| matrix.row(first + usize::from(place));
            places.sort_unstable_by_key(|&place| (row(place).len(), place));
            let columns = places.iter().flat_map(|&place| row(place)).map(|(column, _)| column);
            needs.push(columns.fold(first, usize::max) / TILE + 1);
        }
        Ok(Self { matrix, places, needs })
    }

    /// Sets `older` to `scale` × (1 - 2 × the matrix) × `newer` - `older`.
    pub fn step(&self, scale: f64, newer: &Block, older: &mut Block, work: &Work) -> Result<()> {
        let tiles = older.chunks_mut(TILE).zip(self.places.chunks(TILE));
        for (first, (rows, places)) in (0..).step_by(TILE).zip(tiles) {
            work.tick(STAGE, 0, 0)?;
            let places = places.iter().map(|&place| place.into());
            self.matrix.recur([scale, -2.0 * scale], newer, (first, rows), places);
        }
        Ok(())
    }

    /// Adds to `sums` the terms after the first of a Chebyshev series in 1 - 2 × the matrix, times
    /// the first of the `pair`. The second starts at 0.
    pub fn add_series(
        &self,
        series: &[f64],
        pair: [&mut Block; 2],
        sums: &mut [Lanes],
        work: &Work,
    ) -> Result<()> {
        let ([even, odd], tiles) = (pair, self.needs.len());
        for lowest in (1..series.len()).step_by(WAVE) {
            let terms = &series[lowest..series.len().min(lowest + WAVE)];
            // The tiles that each term has finished, after those allowed to the first.
            let mut done = [0; WAVE + 1];
            for allowed in 1..=tiles {
                done[0] = allowed;
                for (own, &term) in terms.iter().enumerate() {
                    let (degree, before) = (lowest + own, done[own]);
                    let (newer, older) =
                        if degree % 2 == 1 { (&*even, &mut *odd) } else { (&*odd, &mut *even) };
                    let line = if degree == 1 { [1.0, -2.0] } else { [2.0, -4.0] };
                    let tile = &mut done[own + 1];
                    while *tile < before && (own == 0 || self.needs[*tile] <= before) {
                        work.tick(STAGE, degree as u64, series.len() as u64)?;
                        let rows = *tile * TILE..sums.len().min((*tile + 1) * TILE);
                        let places = self.places[rows.clone()].iter().map(|&place| place.into());
                        self.matrix.recur(
                            line,
                            newer,
                            (rows.start, &mut older[rows.clone()]),
                            places,
                        );
                        axpy(
                            term,
                            older[rows.clone()].as_flattened(),
                            sums[rows].as_flattened_mut(),
                        );
                        *tile += 1;
                    }
                }
            }
        }
        Ok(())
    }
}
