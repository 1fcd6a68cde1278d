//! Draws from the DPP of z Cᵀ C, for a band C, a block of its columns at a time.
//!
//! That matrix joins only neighbouring blocks. So a block's law, given the choices before it, is
//! the DPP of its own entries less two Schur complements: that of the columns chosen so far, and
//! that of I + z Cᵀ C on all the later blocks, which is worked out once.

use faer::Par;
use rand::RngExt;

use crate::error::Result;
use crate::linalg::band::{Band, WIDTH};
use crate::linalg::{self, as_square, vectorized};
use crate::memory;
use crate::random::Stream;
use crate::scaling::Moments;

type Block = [[f64; WIDTH]; WIDTH];
const ZERO: Block = [[0.0; WIDTH]; WIDTH];

/// The entries of Cᵀ C in one block of rows.
struct Entries {
    own: Block,
    /// With the columns of the next block.
    next: Block,
}

/// A symmetric matrix of two blocks each way, part of which is being eliminated.
#[repr(align(64))]
struct Pair {
    first: Block,
    /// Rows of the first block, columns of the second.
    between: Block,
    second: Block,
}

pub(super) struct Columns {
    z: f64,
    entries: Vec<Entries>,
    /// For each block, I less the Schur complement of the later ones.
    later: Vec<Block>,
    /// Each column's chance if nothing is chosen in the block before, nor earlier in its own.
    lone_chances: Vec<[f64; WIDTH]>,
}

impl Columns {
    /// They need a [`scale`](Self::scale) before any draw.
    pub fn new(band: &Band) -> Result<Self> {
        linalg::reserve()?;
        let blocks = band.blocks();
        let entries = memory::collected((0..blocks).map(|block| {
            let (mut own, mut next, panel) = (ZERO, ZERO, band.panel(block));
            linalg::product(as_square(own.as_flattened_mut()), panel.transpose(), panel, Par::Seq);
            if block + 1 < blocks {
                let (left, right) =
                    (band.panel(block + 1).get(..WIDTH, ..), panel.get(WIDTH.., ..));
                linalg::product(
                    as_square(next.as_flattened_mut()),
                    left.transpose(),
                    right,
                    Par::Seq,
                );
            }
            Entries { own, next }
        }))?;
        let (later, lone_chances) = (memory::filled(blocks, ZERO)?, memory::zeroed(blocks)?);
        Ok(Self { z: 0.0, entries, later, lone_chances })
    }

    /// The moments of a draw's size, closely enough to choose z by.
    pub fn moments(&mut self, log_z: f64) -> Moments {
        const STEP: f64 = 0.1;
        let [below, here, above] = [-STEP, 0.0, STEP].map(|step| self.look_ahead(log_z + step));
        Moments {
            mean: (above - below) / (2.0 * STEP),
            variance: (above + below - 2.0 * here) / STEP.powi(2),
        }
    }

    /// Makes ready for draws at this z.
    pub fn scale(&mut self, log_z: f64) {
        self.look_ahead(log_z);
        for block in 0..self.entries.len() {
            let mut chances = [0.0; WIDTH];
            self.decide(block, &self.scaled(&self.entries[block].own), |column, chance| {
                chances[column] = chance;
                false
            });
            self.lone_chances[block] = chances;
        }
    }

    /// Sets z and `later`, and gives ln det(I + z Cᵀ C).
    fn look_ahead(&mut self, log_z: f64) -> f64 {
        self.z = log_z.exp();
        let (mut later, mut log_det) = (identity(), 0.0);
        for block in (0..self.entries.len()).rev() {
            self.later[block] = later;
            let back = block.checked_sub(1).map_or(&ZERO, |before| &self.entries[before].next);
            let mut pair = Pair {
                first: sum(&self.scaled(&self.entries[block].own), &later),
                between: std::array::from_fn(|row| {
                    linalg::lanes(|column| self.z * back[column][row])
                }),
                second: identity(),
            };
            log_det += (0..WIDTH).map(|place| pair.eliminate(place).ln()).sum::<f64>();
            later = pair.second;
        }
        log_det
    }

    /// Fills `chosen` with one draw, in order, unless it has more than `most` columns. It then
    /// stops early, with more than `most`.
    pub fn draw(&self, most: usize, stream: &mut Stream, chosen: &mut Vec<usize>) {
        chosen.clear();
        // The block's own entries given the earlier choices, if those change them.
        let mut given: Option<Block> = None;
        for (block, entries) in self.entries.iter().enumerate() {
            let coins: [f64; WIDTH] = std::array::from_fn(|_| stream.random());
            let is_skipped =
                || coins.iter().zip(&self.lone_chances[block]).all(|(coin, chance)| coin >= chance);
            if given.is_none() && is_skipped() {
                continue;
            }
            let (own, before) =
                (given.take().unwrap_or_else(|| self.scaled(&entries.own)), chosen.len());
            self.decide(block, &own, |column, chance| {
                chosen.extend((coins[column] < chance).then_some(block * WIDTH + column));
                coins[column] < chance
            });
            if chosen.len() > most {
                return;
            }
            if let Some(next) = self.entries.get(block + 1).filter(|_| chosen.len() > before) {
                let mut pair = Pair {
                    first: own,
                    between: self.scaled(&entries.next),
                    second: self.scaled(&next.own),
                };
                for column in &chosen[before..] {
                    pair.eliminate(column % WIDTH);
                }
                given = Some(pair.second);
            }
        }
    }

    /// Asks whether to `take` each column of a block, at its chance given the earlier answers.
    fn decide(&self, block: usize, own: &Block, mut take: impl FnMut(usize, f64) -> bool) {
        let mut pair =
            Pair { first: sum(own, &self.later[block]), between: identity(), second: identity() };
        for place in 0..WIDTH {
            pair.eliminate(place);
        }
        // That leaves I - (I + L)⁻¹, the marginal kernel, whose pivots are the chances.
        let marginal = &mut pair.second;
        for place in 0..WIDTH {
            if !take(place, marginal[place][place]) {
                marginal[place][place] -= 1.0;
            }
            let (row, (_, rest)) = (marginal[place], marginal.split_at_mut(place + 1));
            subtract_outer(rest, &row[place + 1..], row[place], &row);
        }
    }

    fn scaled(&self, block: &Block) -> Block {
        block.map(|row| row.map(|entry| self.z * entry))
    }
}

impl Pair {
    /// Takes a row of the first block out of all the later rows, and gives its pivot.
    fn eliminate(&mut self, place: usize) -> f64 {
        let (own, across) = (self.first[place], self.between[place]);
        let (pivot, later) = (own[place], place + 1);
        subtract_outer(&mut self.first[later..], &own[later..], pivot, &own);
        subtract_outer(&mut self.between[later..], &own[later..], pivot, &across);
        subtract_outer(&mut self.second, &across, pivot, &across);
        pivot
    }
}

/// Subtracts `left` × `right` / `pivot` from `rows`.
fn subtract_outer(rows: &mut [[f64; WIDTH]], left: &[f64], pivot: f64, right: &[f64; WIDTH]) {
    vectorized(
        #[inline(always)]
        |arithmetic| {
            let inverse = -1.0 / pivot;
            let right: [f64; WIDTH] = linalg::lanes(|at| right[at] * inverse);
            for (row, &factor) in rows.iter_mut().zip(left).filter(|(_, factor)| **factor != 0.0) {
                *row = linalg::lanes(|at| arithmetic.mul_add(factor, right[at], row[at]));
            }
        },
    );
}

fn identity() -> Block {
    let mut block = ZERO;
    (0..WIDTH).for_each(|at| block[at][at] = 1.0);
    block
}

fn sum(left: &Block, right: &Block) -> Block {
    std::array::from_fn(|row| linalg::lanes(|column| left[row][column] + right[row][column]))
}
