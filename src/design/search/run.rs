//! Running a schedule over a design: whole if its pairs fit in memory, and else block by block.

use rand::Rng;
use rand::seq::SliceRandom;

use super::Search;
use super::anneal::{Model, Record, Schedule, Stretch};
use super::board::{Block, Board};
use super::pairs::{PairEnergy, Pairs};
use crate::error::Result;
use crate::memory;
use crate::random::{Stream, stream};
use crate::work::{Control, Work};

/// The most pairs whose states are kept at once: 4 MB, which stays near the processor.
const MOST_PAIRS: usize = 1 << 20;
/// The points in a block, when there are more pairs than that.
const BLOCK: usize = 64;
/// So many blocks run side by side, on threads or not, each blind to the others' swaps.
const ABREAST: usize = 4;
/// The swaps for each point between two reviews.
const BETWEEN_REVIEWS: usize = 3;
/// The swaps for each cell of a block, each time that it is formed.
const SWEEPS_A_PASS: f64 = 3.0;

/// One run, from a board to a record.
pub(super) struct Run<'a> {
    pub search: &'a Search<'a>,
    pub board: Board<'a>,
    pub record: &'a mut Record,
    pub schedule: Schedule,
    pub swaps: f64,
    pub stream: &'a mut Stream,
    pub work: &'a Work,
}

/// How many of the `new` points of a design of `n` move at a time.
pub(super) fn block_size(new: usize, n: usize) -> usize {
    if new.saturating_mul(n) <= MOST_PAIRS { new } else { new.min(BLOCK) }
}

impl Run<'_> {
    fn new_rows(&self) -> Result<Vec<u32>> {
        memory::collected(self.board.existing.rows as u32..self.board.levels.rows as u32)
    }

    /// Anneals every new point at once, with `between_reviews` swaps a point.
    pub fn whole(&mut self, model: &mut impl Model, between_reviews: usize) -> Result<()> {
        let mut block = self.board.block(&self.new_rows()?, (0, 1), self.work)?;
        model.load(&self.board, &block, self.work)?;
        let mut best = Record { loss: f64::INFINITY, levels: self.board.levels.copied()? };
        let stretch = Stretch {
            model,
            between_reviews: (between_reviews * block.size()).max(32) as u64,
            block: &mut block,
            schedule: self.schedule,
            progress: (0.0, 1.0),
            swaps: self.swaps as u64,
            all_swaps: self.swaps as u64,
            temperature: &mut 0.0,
            stream: self.stream,
            record: Some(&mut best),
            swaps_done: &self.search.swaps_done,
            work: self.work,
        };
        let outcome = stretch.anneal();
        self.board = Board::new(self.board.existing, best.levels)?;
        // A cancelled run is still judged if that is quick, and else trusted to have got somewhere.
        let cells = self.board.levels.rows * self.board.levels.columns;
        let loss = match outcome {
            Ok(()) => self.search.loss(&self.board, self.work),
            Err(_) if cells <= 20_000 => self.search.loss(&self.board, &Control::default().start()),
            Err(_) => Ok(self.record.loss),
        };
        self.record.offer(*loss.as_ref().unwrap_or(&self.record.loss), &self.board.levels);
        outcome.and(loss.map(drop))
    }

    /// Anneals a sum over pairs.
    pub fn pairs<E: PairEnergy>(&mut self, energy: E) -> Result<()> {
        let (n, d) = (self.board.levels.rows, self.board.levels.columns);
        let new = n - self.board.existing.rows;
        if block_size(new, n) == new {
            return self.whole(&mut Pairs::new(energy, n, d, new)?, BETWEEN_REVIEWS);
        }
        let outcome = self.in_blocks(energy);
        if self.record.loss == f64::INFINITY {
            self.record.levels.copy_from(&self.board.levels);
        }
        outcome
    }

    /// Each pass deals the new points into blocks afresh, anneals each, and judges the result.
    fn in_blocks<E: PairEnergy>(&mut self, energy: E) -> Result<()> {
        let (n, d) = (self.board.levels.rows, self.board.levels.columns);
        let mut rows = self.new_rows()?;
        let threads = if E::IS_LOCAL { self.work.threads().min(ABREAST) } else { 1 };
        let models = (0..threads).map(|_| Pairs::new(energy.clone(), n, d, BLOCK));
        let mut models = models.collect::<Result<Vec<_>>>()?;
        let sweeps = self.swaps / (rows.len() * d) as f64;
        let passes = (sweeps / SWEEPS_A_PASS).ceil().max(2.0) as usize;
        let blocks = rows.len().div_ceil(BLOCK);
        let visits = passes as f64 * blocks as f64;
        let mut carried = (energy, 0.0);
        for pass in 0..passes {
            rows.shuffle(self.stream);
            // The last pass sees every swap, so that no clash goes unrepaired.
            let abreast = if pass + 1 == passes || !E::IS_LOCAL { 1 } else { ABREAST };
            for first in (0..blocks).step_by(abreast) {
                let numbers = first..blocks.min(first + abreast);
                let progress = |block| (pass as f64 * blocks as f64 + block as f64) / visits;
                let progress = (progress(numbers.start), progress(numbers.end));
                let mut jobs = Vec::new();
                for number in numbers {
                    let [start, end] = [number, number + 1].map(|at| at * rows.len() / blocks);
                    let block = self.board.block(&rows[start..end], (number, blocks), self.work)?;
                    let stream = stream(self.stream.next_u64(), 0);
                    jobs.push(Visit { block, carried: carried.clone(), progress, stream });
                }
                self.work.for_each(
                    super::STAGE,
                    jobs.iter_mut(),
                    &mut models,
                    |model, job, work| self.visit(model, job, self.swaps / visits, work),
                )?;
                for job in jobs {
                    self.board.absorb(&job.block);
                    carried = job.carried;
                }
            }
            self.record.offer(self.search.loss(&self.board, self.work)?, &self.board.levels);
        }
        Ok(())
    }

    fn visit<E: PairEnergy>(
        &self,
        model: &mut Pairs<E>,
        job: &mut Visit<E>,
        swaps: f64,
        work: &Work,
    ) -> Result<()> {
        let (energy, temperature) = &mut job.carried;
        std::mem::swap(&mut model.energy, energy);
        model.load(&self.board, &job.block, work)?;
        let stretch = Stretch {
            model: &mut *model,
            block: &mut job.block,
            schedule: self.schedule,
            progress: job.progress,
            swaps: swaps.ceil() as u64,
            all_swaps: (self.swaps / ABREAST as f64) as u64,
            between_reviews: (BETWEEN_REVIEWS * BLOCK) as u64,
            temperature,
            stream: &mut job.stream,
            record: None,
            swaps_done: &self.search.swaps_done,
            work,
        };
        stretch.anneal()?;
        std::mem::swap(&mut model.energy, energy);
        Ok(())
    }
}

/// One block's turn.
struct Visit<E> {
    block: Block,
    /// What one turn hands to the next: the energy's own settings, and the temperature.
    carried: (E, f64),
    progress: (f64, f64),
    stream: Stream,
}
