//! Long vectors, eight side by side, so that a row fills a vector register and a cache line.

use std::ops::{Deref, DerefMut};

use faer::{MatMut, Par};
use rand::RngExt;

use super::STAGE;
use crate::error::{Result, failure};
use crate::linalg::{self, vectorized};
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;

pub(crate) const WIDTH: usize = 8;
/// This many rows of a block stay in the cache while other blocks pass.
const TILE: usize = 4096;
/// The rows of one job. It is fixed, so that sums do not depend on the threads.
pub(super) const BAND: usize = 4 * TILE;
/// Parts this small are not worth a pass over their block.
const ORTHOGONAL: f64 = 1e-14;

pub(crate) type Lanes = [f64; WIDTH];
pub(super) type Square = [Lanes; WIDTH];

pub(super) const ZERO: Square = [[0.0; WIDTH]; WIDTH];

/// Rows of lanes. They are fetched at random, so each is kept within one cache line.
#[derive(Default)]
pub(crate) struct Block {
    padded: Vec<f64>,
    start: usize,
    end: usize,
}

impl Block {
    pub fn zeroed(rows: usize) -> Result<Self> {
        let padded: Vec<f64> = memory::zeroed(memory::area(rows + 1, WIDTH)?)?;
        let start = padded.as_ptr().align_offset(size_of::<Lanes>()).min(WIDTH);
        Ok(Self { padded, start, end: start + rows * WIDTH })
    }
}

impl Deref for Block {
    type Target = [Lanes];

    #[inline]
    fn deref(&self) -> &[Lanes] {
        self.padded[self.start..self.end].as_chunks().0
    }
}

impl DerefMut for Block {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Lanes] {
        self.padded[self.start..self.end].as_chunks_mut().0
    }
}

/// Runs `job` on each of `jobs`, on as many threads as allowed.
pub(super) fn in_parallel<J>(
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: &Work,
    job: impl Fn(J) -> Result<()> + Sync,
) -> Result<()> {
    work.for_each(STAGE, jobs, &mut vec![(); work.threads()], |(), next, _| job(next))
}

/// Adds leftᵀ × right to `sum`.
fn add_dots(sum: &mut Square, left: &[Lanes], right: &[Lanes]) {
    vectorized(
        #[inline(always)]
        |arithmetic| {
            let mut sums = *sum;
            for (left, right) in left.iter().zip(right) {
                for (sum, &factor) in sums.iter_mut().zip(left) {
                    for lane in 0..WIDTH {
                        sum[lane] = arithmetic.mul_add(factor, right[lane], sum[lane]);
                    }
                }
            }
            *sum = sums;
        },
    );
}

/// Adds rows × weights to `out`.
fn add_product(out: &mut [Lanes], rows: &[Lanes], weights: &Square) {
    vectorized(
        #[inline(always)]
        |arithmetic| {
            let weights = *weights;
            for (out, row) in out.iter_mut().zip(rows) {
                let mut sum = *out;
                for (weights, &factor) in weights.iter().zip(row) {
                    for lane in 0..WIDTH {
                        sum[lane] = arithmetic.mul_add(factor, weights[lane], sum[lane]);
                    }
                }
                // This keeps the compiler from vectorising across the rows instead.
                *out = sum;
                std::hint::black_box(());
            }
        },
    );
}

/// Bᵀ × `block` for each B of `basis`.
pub(super) fn dots(basis: &[Block], block: &[Lanes], work: &Work) -> Result<Vec<Square>> {
    let count = basis.len();
    let mut parts = memory::filled(count * block.len().div_ceil(BAND), ZERO)?;
    let bands = block.chunks(BAND).zip(parts.chunks_mut(count.max(1))).enumerate();
    in_parallel(bands, work, |(band, (rows, sums))| {
        for (first, tile) in (band * BAND..).step_by(TILE).zip(rows.chunks(TILE)) {
            sums.iter_mut().zip(basis).for_each(|(sum, old)| add_dots(sum, &old[first..], tile));
        }
        Ok(())
    })?;
    let (total, others) = parts.split_at_mut(count);
    for part in others.chunks(count.max(1)) {
        let terms = part.as_flattened().as_flattened();
        let sums = total.as_flattened_mut().as_flattened_mut();
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    parts.truncate(count);
    Ok(parts)
}

/// Takes out of `block` its parts along an orthonormal `basis`, and gives their sizes.
pub(super) fn project_out(
    basis: &[Block],
    block: &mut [Lanes],
    work: &Work,
) -> Result<Vec<Square>> {
    let parts = dots(basis, block, work)?;
    let matters = |part: &Square| part.as_flattened().iter().any(|x| x.abs() > ORTHOGONAL);
    let negated = parts.iter().map(|part| matters(part).then(|| part.map(|row| row.map(|x| -x))));
    let negated = memory::collected(negated)?;
    in_parallel(block.chunks_mut(BAND).enumerate(), work, |(band, rows)| {
        for (first, tile) in (band * BAND..).step_by(TILE).zip(rows.chunks_mut(TILE)) {
            for (old, part) in basis.iter().zip(&negated) {
                if let Some(part) = part {
                    add_product(tile, &old[first..], part);
                }
            }
        }
        Ok(())
    })?;
    Ok(parts)
}

/// Replaces the first blocks of `basis` by combinations of all. `weights` has a whole column for
/// each new vector; lanes that are left over become 0. Gives the number of new blocks.
pub(super) fn combine(basis: &mut [Block], weights: &[f64], work: &Work) -> Result<usize> {
    const ROWS: usize = 128;
    let (old, height) = (basis.len(), basis.len() * WIDTH);
    let new = (weights.len() / height).div_ceil(WIDTH);
    let mut squares = memory::filled(new * old, ZERO)?;
    for (column, weights) in weights.chunks_exact(height).enumerate() {
        for (row, &weight) in weights.iter().enumerate() {
            squares[column / WIDTH * old + row / WIDTH][row % WIDTH][column % WIDTH] = weight;
        }
    }
    let count = basis[0].len().div_ceil(BAND);
    let mut bands: Vec<Vec<&mut [Lanes]>> = memory::collected((0..count).map(|_| Vec::new()))?;
    for block in basis {
        let mut both = bands.iter_mut().zip(block.chunks_mut(BAND));
        both.try_for_each(|(band, rows)| band.try_push(rows))?;
    }
    work.for_each(
        STAGE,
        bands.into_iter(),
        &mut vec![(); work.threads()],
        |(), mut band, work| {
            let mut made = Block::zeroed(new * ROWS)?;
            for first in (0..band[0].len()).step_by(ROWS) {
                work.tick(STAGE, 0, 0)?;
                let rows = first..band[0].len().min(first + ROWS);
                made.fill([0.0; WIDTH]);
                for (out, squares) in made.chunks_mut(ROWS).zip(squares.chunks(old)) {
                    for (block, square) in band.iter().zip(squares) {
                        add_product(out, &block[rows.clone()], square);
                    }
                }
                for (block, made) in band.iter_mut().zip(made.chunks(ROWS)) {
                    block[rows.clone()].copy_from_slice(&made[..rows.len()]);
                }
            }
            Ok(())
        },
    )?;
    Ok(new)
}

/// Makes `block` orthonormal, and orthogonal to `basis`. What it spans outside the basis stays in
/// its span; directions that it lacks are made up at random.
pub(super) fn orthonormalise(
    basis: &[Block],
    block: &mut Block,
    stream: &mut Stream,
    work: &Work,
) -> Result<()> {
    /// A squared length below this share of the largest is lost in rounding.
    const LOST: f64 = 1e-14;
    for round in 0..12 {
        if round > 0 {
            project_out(basis, block, work)?;
        }
        let own = std::slice::from_mut(block);
        let mut gram = dots(own, &own[0], work)?[0];
        let gram = MatMut::from_row_major_slice_mut(gram.as_flattened_mut(), WIDTH, WIDTH);
        let mut eigen = linalg::symmetric_eigen(gram, Par::Seq)?;
        let floor = LOST * eigen.values[0].max(if round == 0 { 1e-200 } else { 1.0 });
        for (vector, value) in eigen.vectors.chunks_exact_mut(WIDTH).zip(&eigen.values) {
            vector.iter_mut().for_each(|weight| *weight /= value.max(floor).sqrt());
        }
        combine(own, &eigen.vectors, work)?;
        if round > 0 && eigen.values[WIDTH - 1] > 0.25 * eigen.values[0].max(1.0) {
            return Ok(());
        }
        // Two rounds have magnified whatever there was.
        if round >= 2 {
            randomise(block, eigen.values.partition_point(|&value| value > floor), stream);
        }
    }
    Err(failure!(Internal, "the eigensolver's basis lost its independence"))
}

/// Fills the lanes from `first` on with random vectors of about unit length.
pub(super) fn randomise(block: &mut [Lanes], first: usize, stream: &mut Stream) {
    let scale = (12.0 / block.len() as f64).sqrt();
    for entry in block.iter_mut().flat_map(|row| &mut row[first..]) {
        *entry = (stream.random::<f64>() - 0.5) * scale;
    }
}
