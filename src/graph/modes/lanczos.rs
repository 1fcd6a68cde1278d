//! Block Lanczos with full orthogonalisation and thick restarts.
//!
//! A search that starts from eight random vectors sees up to eight copies of an eigenvalue. So if
//! it sees fewer there are no more, and if it sees eight it vouches for nothing above them.

use faer::{MatMut, MatRef};

use super::block::{self, Block, Square, WIDTH, ZERO};
use super::operator::Operator;
use super::{MOST_VALUES, STAGE, Ties, Value, taken};
use crate::error::{Result, failure};
use crate::linalg::{self, Eigen};
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;

/// The residual of a vector that is kept, relative to its eigenvalue.
const CONVERGED: f64 = 1e-12;
/// The same for the first one left out, whose value alone is needed.
const SIGHTED: f64 = 1e-5;
/// Values this near, relatively, may hide each other as copies do.
const CROWDED: f64 = 1e-7;
/// Eigenvalues below this share of the largest wait for a search from which that is gone.
const RESOLVED: f64 = 1e-5;
const MOST_RESTARTS: usize = 300;

/// The most vectors that a search for `count` holds, besides one block.
pub(super) fn capacity(size: usize, count: usize) -> usize {
    let affordable = (MOST_VALUES / size).max(count + count / 2 + 6 * WIDTH);
    (3 * count + 24 * WIDTH).min(affordable).next_multiple_of(WIDTH)
}

/// What one search has found.
pub(super) struct Outcome {
    /// In ascending order. Their vectors are the new blocks.
    pub values: Vec<Value>,
    /// No eigenvalue that has still to be found is lower.
    pub floor: f64,
}

/// A search for the lowest modes that are orthogonal to some known ones.
pub(super) struct Search<'a> {
    pub operator: &'a mut Operator,
    /// The known vectors. The search keeps its basis after them, and leaves its results there.
    pub blocks: &'a mut Vec<Block>,
    pub stream: &'a mut Stream,
    /// How many modes to find, or fewer if the next is above the ceiling.
    pub count: usize,
    pub ceiling: f64,
    pub work: &'a Work,
}

/// The operator on the basis, and what leads out of it.
struct Krylov {
    /// How many blocks come before the basis.
    known: usize,
    capacity: usize,
    /// The lower triangle, with `capacity` rows to a column.
    projected: Vec<f64>,
    /// The first block of the basis that the next image has a part along.
    coupled: usize,
    next: Block,
    /// The parts along `next` of the last block's image.
    coupling: Square,
}

impl Search<'_> {
    pub fn run(mut self) -> Result<Outcome> {
        let (size, known) = (self.blocks[0].len(), self.blocks.len());
        let capacity = capacity(size, self.count);
        let (mut image, mut krylov) = (Block::zeroed(size)?, self.start(known, capacity)?);
        let first_look = if self.ceiling.is_finite() { 2 * WIDTH } else { self.count + WIDTH };
        let (mut look, mut restarts) = (first_look, 0);
        while restarts < MOST_RESTARTS {
            self.extend(&mut krylov, &mut image)?;
            let height = (self.blocks.len() - known) * WIDTH;
            if height < look.min(capacity) {
                continue;
            }
            // On a small graph, a look costs as much as several blocks.
            look = height + height / (2 * size / (3 * height)).clamp(3, 12);
            let ritz = self.decompose(&krylov, height)?;
            let values = ritz.values.iter().map_while(|&image| self.operator.value(image));
            let values: Vec<Value> = values.collect();
            if let Some(outcome) = self.judge(&ritz, &values, &krylov.coupling)? {
                self.keep(known, &ritz.vectors[..outcome.values.len() * height])?;
                return Ok(outcome);
            }
            // Ritz values only fall, so the last one needed bounds its eigenvalue.
            let highest =
                values.get(self.count + WIDTH).filter(|_| height >= 2 * self.count + 2 * WIDTH);
            if highest.is_some_and(|highest| self.operator.focus(values[0].value, highest.value)) {
                (krylov, look) = (self.start(known, capacity)?, first_look);
            } else if height == capacity {
                let kept = (self.count + (capacity - self.count) / 3) / WIDTH * WIDTH;
                self.keep(known, &ritz.vectors[..kept * height])?;
                krylov.projected.fill(0.0);
                let diagonal = krylov.projected.iter_mut().step_by(capacity + 1);
                diagonal.zip(&ritz.values[..kept]).for_each(|(entry, &value)| *entry = value);
                (krylov.coupled, look, restarts) = (0, (kept + capacity) / 2, restarts + 1);
            }
        }
        Err(failure!(
            TooLarge,
            "this graph's lowest eigenvalues are too close together to be told apart in \
             {MOST_RESTARTS} restarts; narrow the range of its weights, or use the normalized Laplacian"
        ))
    }

    fn start(&mut self, known: usize, capacity: usize) -> Result<Krylov> {
        self.blocks.truncate(known);
        let mut next = Block::zeroed(self.blocks[0].len())?;
        block::randomise(&mut next, 0, self.stream);
        block::orthonormalise(self.blocks, &mut next, self.stream, self.work)?;
        let projected = memory::zeroed(memory::area(capacity, capacity)?)?;
        Ok(Krylov { known, capacity, projected, coupled: 0, next, coupling: ZERO })
    }

    /// Takes the next block into the basis, and makes another from its image.
    fn extend(&mut self, krylov: &mut Krylov, image: &mut Block) -> Result<()> {
        let (place, work) = (self.blocks.len() - krylov.known, self.work);
        work.tick(STAGE, (place * WIDTH) as u64, krylov.capacity as u64)?;
        self.operator.apply(&self.blocks[..krylov.known], &krylov.next, image, work)?;
        self.blocks.try_push(std::mem::take(&mut krylov.next))?;
        let recent = &self.blocks[krylov.known + krylov.coupled..];
        let parts = block::project_out(recent, image, work)?;
        for (column, parts) in (krylov.coupled * WIDTH..).zip(parts.as_flattened()) {
            krylov.projected[column * krylov.capacity + place * WIDTH..][..WIDTH]
                .copy_from_slice(parts);
        }
        krylov.next = Block::zeroed(image.len())?;
        krylov.next.copy_from_slice(image);
        block::orthonormalise(self.blocks, &mut krylov.next, self.stream, work)?;
        krylov.coupling = block::dots(std::slice::from_ref(&krylov.next), image, work)?[0];
        krylov.coupled = place;
        Ok(())
    }

    fn decompose(&self, krylov: &Krylov, height: usize) -> Result<Eigen> {
        let mut copy = memory::zeroed(height * height)?;
        let mut matrix = MatMut::from_column_major_slice_mut(&mut copy, height, height);
        let whole =
            MatRef::from_column_major_slice(&krylov.projected, krylov.capacity, krylov.capacity);
        matrix.copy_from(whole.submatrix(0, 0, height, height));
        linalg::symmetric_eigen(matrix, faer::Par::Seq)
    }

    /// Replaces the basis by some combinations of it.
    fn keep(&mut self, known: usize, weights: &[f64]) -> Result<()> {
        let kept = block::combine(&mut self.blocks[known..], weights, self.work)?;
        self.blocks.truncate(known + kept);
        Ok(())
    }

    /// The outcome, if the Ritz pairs are good enough for one.
    fn judge(&self, ritz: &Eigen, values: &[Value], coupling: &Square) -> Result<Option<Outcome>> {
        let height = ritz.values.len();
        let residual = |place: usize| {
            let last = &ritz.vectors[(place + 1) * height - WIDTH..][..WIDTH];
            coupling.iter().map(|row| linalg::dot(row, last).powi(2)).sum::<f64>().sqrt()
        };
        let size = |place: usize| ritz.values[place].abs().max(1.0);
        let resolved =
            ritz.values.partition_point(|image| image.max(1.0) >= RESOLVED * ritz.values[0]);
        let wanted = taken(values.iter().copied(), self.count, self.ceiling, Ties::Keep);
        let found = (0..wanted.min(resolved))
            .take_while(|&place| residual(place) <= CONVERGED * size(place))
            .count();
        let is_crowd = |run: &&[Value]| run[WIDTH - 1].value <= run[0].reach * (1.0 + CROWDED);
        let crowds = || values[..found].windows(WIDTH).filter(is_crowd);
        let ends_in_crowd =
            values[..found].windows(WIDTH).next_back().is_some_and(|run| is_crowd(&run));
        let floor = if found > 0 && found == resolved && found < height {
            values[found - 1].value
        } else if found >= wanted.min(self.count) && ends_in_crowd {
            f64::INFINITY
        } else if found == wanted
            && found < values.len()
            && residual(found) <= SIGHTED * size(found)
        {
            let least = self.operator.value(ritz.values[found] + residual(found));
            let last = values[..found].last().map_or(0.0, |last| last.reach);
            let bar = if found < self.count { last.max(self.ceiling) } else { last };
            match least
                .filter(|least| least.value > bar || residual(found) <= CONVERGED * size(found))
            {
                Some(least) => least.value,
                None => return Ok(None),
            }
        } else {
            return Ok(None);
        };
        let floor = crowds().next().map_or(floor, |run| run[0].value);
        Ok(Some(Outcome { values: memory::copied(&values[..found])?, floor }))
    }
}
