//! Simulated annealing of one block. The schedule names acceptance rates, not temperatures, and a
//! thermostat finds the temperature that gives them, so it suits any criterion and any size.

use std::f64::consts::LN_2;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::{Rng, RngExt};

use super::board::{Block, Board, Swap, Symmetry};
use crate::design::Levels;
use crate::error::Result;
use crate::linalg::vectorized;
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// From this progress on, no uphill swap is made.
const QUENCH: f64 = 0.97;
/// The temperature can rise e-fold so many times in a whole schedule.
const THERMOSTAT_GAIN: f64 = 100.0;
/// The reach never falls below so many places.
const LEAST_REACH: f64 = 3.0;

/// A criterion, as an energy whose changes are cheap to find.
pub(super) trait Model: Send {
    /// Prepares to move a block's points against the rest of the board.
    fn load(&mut self, board: &Board, block: &Block, work: &Work) -> Result<()>;

    /// Sets each point's share of the blame, and gives the loss: lower is better, and one that is
    /// not finite ends the search. `progress` goes from 0 to 1 over the schedule.
    fn review(&mut self, progress: f64, blame: &mut [f32], work: &Work) -> Result<f64>;

    /// What a swap would add to the energy.
    fn change(&mut self, swap: &Swap, work: &Work) -> Result<f64>;

    /// Makes the swap whose change was asked for last.
    fn commit(&mut self, swap: &Swap, work: &Work) -> Result<()>;
}

/// How a search cools. Each pair is a first and a last value, between which it moves geometrically.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    /// The share of uphill swaps to accept.
    pub acceptance: (f64, f64),
    /// The longest swap, as a share of the column.
    pub reach: (f64, f64),
    /// The share of swaps that start from a point chosen by its blame, not uniformly.
    pub focus: f64,
    /// A symmetry that the design starts with, and keeps.
    pub symmetry: Option<Symmetry>,
}

pub(super) fn between((first, last): (f64, f64), progress: f64) -> f64 {
    first * (last / first).powf(progress)
}

/// The best design so far.
pub(super) struct Record {
    pub loss: f64,
    pub levels: Levels,
}

impl Record {
    /// A tie goes to the later design, which has had more work.
    pub fn offer(&mut self, loss: f64, levels: &Levels) {
        if loss <= self.loss {
            self.loss = loss;
            self.levels.copy_from(levels);
        }
    }
}

/// One stretch of the schedule, on one block.
pub(super) struct Stretch<'a, M> {
    pub model: &'a mut M,
    pub block: &'a mut Block,
    pub schedule: Schedule,
    pub progress: (f64, f64),
    pub swaps: u64,
    /// The swaps in the whole schedule, for each block.
    pub all_swaps: u64,
    pub between_reviews: u64,
    /// 0 until it is known.
    pub temperature: &'a mut f64,
    pub stream: &'a mut Stream,
    /// Kept up to date if the block is the whole design.
    pub record: Option<&'a mut Record>,
    pub swaps_done: &'a AtomicU64,
    pub work: &'a Work,
}

impl<M: Model> Stretch<'_, M> {
    pub fn anneal(self) -> Result<()> {
        vectorized(
            #[inline(always)]
            |_| self.alternate(),
        )
    }

    #[inline(always)]
    fn alternate(mut self) -> Result<()> {
        let mut blame = memory::zeroed(self.block.size())?;
        let mut candidates = memory::zeroed(2 * self.block.size())?;
        let reviews = self.swaps.div_ceil(self.between_reviews).max(1);
        for review in 0..=reviews {
            let (first, last) = self.progress;
            let progress = first + (last - first) * review as f64 / reviews as f64;
            self.work.tick(super::STAGE, 0, 0)?;
            let loss = self.model.review(progress, &mut blame, self.work)?;
            if let Some(record) = self.record.as_mut().filter(|record| loss < record.loss) {
                record.loss = loss;
                self.block.write(&mut record.levels);
            }
            if review == reviews || !loss.is_finite() {
                break;
            }
            deal(&blame, self.schedule.focus, self.stream.random(), &mut candidates);
            self.run(progress, &candidates, self.swaps.div_ceil(reviews))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn run(&mut self, progress: f64, candidates: &[u32], swaps: u64) -> Result<()> {
        let acceptance = between(self.schedule.acceptance, progress);
        let gain = (THERMOSTAT_GAIN / (acceptance * self.all_swaps as f64)).clamp(0.002, 0.5);
        let (warm, cool) = ((gain * acceptance).exp(), (gain * (acceptance - 1.0)).exp());
        let (warm, heat) = if progress < QUENCH { (warm, 1.0) } else { (1.0, 0.0) };
        let least_reach = LEAST_REACH / self.block.size() as f64;
        let reach = between(self.schedule.reach, progress).max(least_reach).min(0.9) as f32;
        let (d, mut temperature) = (self.block.dimensions(), *self.temperature);
        for done in 0..swaps {
            if done % 64 == 63 {
                self.work.tick(super::STAGE, 0, 0)?;
            }
            // One random word makes the whole proposal.
            let bits = self.stream.next_u64();
            let pick = |shift: u32, count: usize| {
                ((((bits >> shift) & 0xff_ffff) * count as u64) >> 24) as usize
            };
            let (a, column) = (candidates[pick(40, candidates.len())] as usize, pick(16, d));
            let length = f32::from(bits as u16 >> 1) / 32768.0;
            let swap = self.block.swap(a, column, reach * length * length, bits & 1 == 1);
            if swap.b == a {
                continue;
            }
            let change = self.model.change(&swap, self.work)?;
            if !change.is_finite() {
                continue;
            }
            if temperature == 0.0 {
                temperature = change.abs() * acceptance;
            }
            let allowed = heat * temperature * nearly_exponential(self.stream.next_u32());
            let made = change <= allowed
                && match self.schedule.symmetry {
                    Some(symmetry) => self.commit_with_images(&swap, change, allowed, symmetry)?,
                    None => self.commit(&swap).map(|()| true)?,
                };
            if change > 0.0 {
                temperature *= if made { cool } else { warm };
            }
        }
        *self.temperature = temperature;
        self.swaps_done.fetch_add(swaps, Relaxed);
        Ok(())
    }

    #[inline(always)]
    fn commit(&mut self, swap: &Swap) -> Result<()> {
        self.model.commit(swap, self.work)?;
        self.block.commit(swap);
        Ok(())
    }

    /// Makes a swap and its images, unless they add more than `allowed` each; then none of them.
    #[inline(always)]
    fn commit_with_images(
        &mut self,
        swap: &Swap,
        change: f64,
        allowed: f64,
        symmetry: Symmetry,
    ) -> Result<bool> {
        let Some((images, count)) = self.block.images(swap, symmetry) else { return Ok(false) };
        let mut excess = change - allowed;
        let mut last = *swap;
        for &(column, places) in &images[..count] {
            self.commit(&last)?;
            last = self.block.between(column, places);
            excess += self.model.change(&last, self.work)? - allowed;
        }
        if excess <= 0.0 {
            return self.commit(&last).map(|()| true);
        }
        for &(column, places) in
            images[..count - 1].iter().rev().chain([&(swap.column, swap.places)])
        {
            self.commit(&self.block.between(column, places))?;
        }
        Ok(false)
    }
}

/// Minus the logarithm of a uniform number, to within 0.06, read from its exponent and mantissa.
/// Unlike an exact one, it takes no branch.
#[inline(always)]
fn nearly_exponential(bits: u32) -> f64 {
    const TOP: u32 = ((1u32 << 31) as f32).to_bits();
    f64::from(TOP - (((bits >> 1) | 1) as i32 as f32).to_bits()) * (LN_2 / f64::from(1 << 23))
}

/// Fills `candidates` with points: a share `focus` in proportion to blame, and the rest evenly.
fn deal(blame: &[f32], focus: f64, offset: f64, candidates: &mut [u32]) {
    let total: f64 = blame.iter().copied().map(f64::from).sum();
    let focus = if total.is_normal() { focus } else { 0.0 };
    let each = (1.0 - focus) / blame.len() as f64;
    let (mut reached, mut filled, room) = (offset, 0, candidates.len());
    for (point, &blame) in blame.iter().enumerate() {
        reached += room as f64 * (each + (focus * f64::from(blame) / total).max(0.0));
        let end = (reached as usize).min(room);
        candidates[filled..end].fill(point as u32);
        filled = end;
    }
}
