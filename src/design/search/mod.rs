//! The search for the best design: independent runs of simulated annealing, which swap two points'
//! levels within a column. The runs and their lengths follow from the size and the effort alone.

mod anneal;
mod board;
mod energies;
mod entropy;
mod lattice;
mod pairs;
mod recipe;
mod rows;
mod run;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anneal::Record;
use board::Board;
use energies::{Discrepancy, MaxPro, Maximin};
use entropy::{Crowding, Entropy};
use recipe::{MOST_POLISHED, Recipe, Start};
use run::Run;

use super::dense::Dense;
use super::table::{Levels, Points};
use super::{Criterion, score};
use crate::error::Result;
use crate::kernel::lhs::Lhs;
use crate::memory;
use crate::random::{Stream, stream};
use crate::work::{Control, Progress, Work};

const STAGE: &str = "optimising the design";

/// What is searched for.
pub(super) struct Search<'a> {
    pub kernel: &'a Lhs,
    pub criterion: Criterion,
    pub existing: &'a Points,
    pub n: usize,
    pub effort: f64,
    pub seed: u64,
    /// By all runs together. It starts at 0.
    pub swaps_done: Arc<AtomicU64>,
}

impl Search<'_> {
    /// The best design found, and whether the search ran to its end.
    pub fn run(&self, control: &Control) -> Result<(Levels, Result<()>)> {
        let mut jobs = Vec::new();
        for number in 0..self.runs() {
            let mut stream = stream(self.seed, number as u64);
            let levels = Board::random(self.existing, self.n, &mut stream)?.levels;
            jobs.push((self.recipe(number), Record { loss: f64::INFINITY, levels }, stream));
        }
        let all_swaps: f64 = jobs.iter().map(|job| job.0.swaps + job.0.exact_swaps).sum();
        let work = self.reporting_swaps(control, all_swaps as u64).start();
        let all_are_alike = self.n == self.existing.rows
            || self.existing.rows == 0 && (self.n <= 2 || self.kernel.dimensions() == 1);
        let mut threads = vec![(); jobs.len()];
        let outcome = match all_are_alike {
            true => Ok(()),
            false => work.for_each(STAGE, jobs.iter_mut(), &mut threads, |(), job, work| {
                self.follow(&job.0, &mut job.1, &mut job.2, work)
            }),
        };
        let loss = |job: usize| jobs[job].1.loss;
        let best = (0..jobs.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(0);
        Ok((jobs.swap_remove(best).1.levels, outcome))
    }

    /// Whatever step is running, on whichever thread, the user hears one stage and one count.
    fn reporting_swaps(&self, control: &Control, total: u64) -> Control {
        let report = |progress: Progress| -> Progress {
            let done = self.swaps_done.clone();
            Arc::new(move |_, _, _| progress(STAGE, done.load(Relaxed).min(total), total))
        };
        Control { progress: control.progress.clone().map(report), ..*control }
    }

    fn follow(
        &self,
        recipe: &Recipe,
        record: &mut Record,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<()> {
        let (n, d) = (self.n, self.kernel.dimensions());
        let board = match recipe.start {
            Start::Random => Board::new(self.existing, record.levels.copied()?)?,
            Start::QuarterTurned => Board::quarter_turned(self.existing, n, stream)?,
            Start::Lattice { trials } => {
                let symmetric = self.offer_lattices(trials, record, stream, work)?;
                let keeps_symmetry = recipe.schedule.symmetry.is_some();
                if keeps_symmetry {
                    symmetric
                } else {
                    Board::new(self.existing, record.levels.copied()?)?
                }
            }
        };
        let (schedule, swaps) = (recipe.schedule, recipe.swaps);
        let mut run = Run { search: self, board, record, schedule, swaps, stream, work };
        match self.criterion {
            Criterion::MaxPro => run.pairs(MaxPro::new(n, d))?,
            Criterion::Discrepancy => run.pairs(Discrepancy::new(n))?,
            Criterion::Entropy if self.kernel.is_product() => {
                run.whole(&mut Crowding::new(n, d)?, 4 * d)?
            }
            _ => run.pairs(Maximin::new(self.weights()?, recipe.contacts))?,
        }
        // Nothing can beat a determinant of 1, and a singular matrix gives no guidance.
        if recipe.exact_swaps > 0.0 && (1e-13..f64::MAX).contains(&run.record.loss) {
            run.board = Board::new(self.existing, run.record.levels.copied()?)?;
            (run.schedule, run.swaps) = (recipe::POLISH, recipe.exact_swaps);
            run.whole(&mut Entropy::new(self.kernel, n)?, 2)?;
        }
        Ok(())
    }

    /// Offers the best lattices of both kinds to the record, and gives the symmetric one.
    fn offer_lattices(
        &self,
        trials: usize,
        record: &mut Record,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<Board<'_>> {
        let (n, d) = (self.n, self.kernel.dimensions());
        let criterion = match self.criterion {
            Criterion::Entropy if !self.kernel.is_product() => Criterion::Maximin,
            other => other,
        };
        let mut offer = |levels| {
            let board = Board::new(self.existing, levels)?;
            record.offer(self.loss(&board, work)?, &board.levels);
            Ok(board)
        };
        let generators = lattice::generators(criterion, (n, d), trials, stream, work)?;
        for _ in 0..(trials / n).clamp(1, 4) {
            offer(lattice::shifted(&generators, n, stream)?)?;
        }
        let generators = lattice::generators(criterion, (n + 1, d), trials, stream, work)?;
        offer(lattice::punctured(&generators, n, stream)?)
    }

    /// How much each column counts in a distance, at most 1: alike, unless bandwidths differ.
    fn weights(&self) -> Result<Vec<f64>> {
        if self.criterion != Criterion::Entropy {
            return memory::filled(self.kernel.dimensions(), 1.0);
        }
        let mut scales = self.kernel.similarity(self.n)?.scales;
        let largest = scales.iter().copied().fold(0.0, f64::max);
        scales.iter_mut().for_each(|scale| *scale /= largest);
        Ok(scales)
    }

    /// What the search lowers, in double precision. Pairs of existing points do not count where
    /// they could hide all others.
    fn loss(&self, board: &Board, work: &Work) -> Result<f64> {
        let (mut points, first) = (board.points()?, self.existing.rows);
        match self.criterion {
            Criterion::MaxPro => score::max_pro(&points, first, work),
            Criterion::Discrepancy => score::discrepancy(&points, work),
            Criterion::Entropy if self.n <= MOST_POLISHED => {
                let mut dense = Dense::new(self.kernel, self.n)?;
                dense.load(|row, column| {
                    board.as_kernel_sees(self.kernel.is_product(), row, column)
                });
                Ok(-dense.log_det(work)?)
            }
            Criterion::Entropy if self.kernel.is_product() => Crowding::of(board, work),
            _ => {
                for (column, weight) in self.weights()?.into_iter().enumerate() {
                    points.column_mut(column).iter_mut().for_each(|x| *x *= weight);
                }
                Ok(-score::smallest_squared_distance(&points, first, work)?)
            }
        }
    }
}
