//! Running a schedule over a design: whole if its pairs fit in memory, and else block by block.

use rand::Rng;
use rand::seq::SliceRandom;

use super::Search;
use super::anneal::{Model, Record, Schedule, Stretch};
use super::board::Board;
use super::pairs::{PairEnergy, Pairs};
use crate::error::Result;
use crate::memory;
use crate::random::{Stream, stream};
use crate::work::{Control, Work};

/// The most pairs whose states are kept at once: 4 MB, which stays near the processor.
const MOST_PAIRS: usize = 1 << 20;
/// The points in a block, when there are more pairs than that.
const BLOCK: usize = 64;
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
        let mut block = self.board.block(&self.new_rows()?, (0, 1))?;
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
            work: self.work,
        };
        let outcome = stretch.anneal();
        // Even a cancelled run has its result judged, which is quick at this size.
        self.board = Board::new(self.board.existing, best.levels)?;
        self.record
            .offer(self.search.loss(&self.board, &Control::default().start())?, &self.board.levels);
        outcome
    }

    /// Anneals a sum over pairs.
    pub fn pairs<E: PairEnergy>(&mut self, mut energy: E) -> Result<()> {
        /// So many blocks run side by side, on threads or not, each blind to the others' swaps.
        const ABREAST: usize = 4;
        let (n, d, mut rows) =
            (self.board.levels.rows, self.board.levels.columns, self.new_rows()?);
        let size = block_size(rows.len(), n);
        if size == rows.len() {
            return self.whole(&mut Pairs::new(energy, n, d, size)?, BETWEEN_REVIEWS);
        }
        let Self {
            search,
            ref mut board,
            ref mut record,
            schedule,
            swaps,
            stream: ref mut dealer,
            work,
        } = *self;
        let models =
            (0..work.threads().min(ABREAST)).map(|_| Pairs::new(energy.clone(), n, d, size));
        let mut models = models.collect::<Result<Vec<_>>>()?;
        let passes = (swaps / (SWEEPS_A_PASS * (rows.len() * d) as f64)).ceil().max(2.0) as usize;
        let blocks = rows.len().div_ceil(size);
        let visits = passes.saturating_mul(blocks) as f64;
        let mut temperature = 0.0;
        for pass in 0..passes {
            rows.shuffle(dealer);
            // The last pass sees every swap, so that no clash goes unrepaired.
            let abreast = if pass + 1 == passes || !E::IS_LOCAL { 1 } else { ABREAST };
            for first in (0..blocks).step_by(abreast) {
                let numbers = first..blocks.min(first + abreast);
                let progress =
                    [numbers.start, numbers.end].map(|at| (pass * blocks + at) as f64 / visits);
                let mut jobs = Vec::new();
                for number in numbers {
                    let members =
                        &rows[number * rows.len() / blocks..(number + 1) * rows.len() / blocks];
                    let block = board.block(members, (number, blocks))?;
                    jobs.push((block, energy.clone(), temperature, stream(dealer.next_u64(), 0)));
                }
                work.for_each(super::STAGE, jobs.iter_mut(), &mut models, |model, job, work| {
                    let (block, energy, temperature, stream) = job;
                    model.energy = energy.clone();
                    model.load(board, block, work)?;
                    Stretch {
                        model: &mut *model,
                        block,
                        schedule,
                        progress: progress.into(),
                        swaps: (swaps / visits) as u64 + 1,
                        all_swaps: (swaps / ABREAST as f64) as u64,
                        between_reviews: (BETWEEN_REVIEWS * size) as u64,
                        temperature,
                        stream,
                        record: None,
                        work,
                    }
                    .anneal()?;
                    *energy = model.energy.clone();
                    Ok(())
                })?;
                for (block, its_energy, its_temperature, _) in jobs {
                    board.absorb(&block);
                    (energy, temperature) = (its_energy, its_temperature);
                }
            }
            record.offer(search.loss(board, work)?, &board.levels);
        }
        Ok(())
    }
}
