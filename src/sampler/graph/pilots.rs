//! Finding the scale for walks from pilot forests. For a fixed k it affects only the speed.

use super::walks::Walks;
use crate::error::{Result, ensure};
use crate::random::Stream;
use crate::scaling::{self, Aim, Moments};
use crate::work::Work;

/// This many pilots give a usable variance.
const SAMPLE: usize = 12;
/// Pilots of fewer steps than this in all are too cheap to count.
const FREE_STEPS: u64 = 20_000;
/// How many pilots refine the scale for a mean size.
const REFINING: usize = 32;

/// How carefully a scale is tuned.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many pilots a scale that seems about right gets, at least.
    pilots: usize,
    /// From within so many deviations of the size, one more step needs no pilot.
    reach: f64,
}

impl Effort {
    pub const THOROUGH: Self = Self { pilots: 4 * SAMPLE, reach: 0.0 };

    pub fn for_draws(draws: f64) -> Self {
        Self { pilots: (draws.sqrt() as usize / 2).clamp(1, SAMPLE), reach: 1.0 + 3.0 / draws }
    }
}

/// Sets a scale that is known, and checks that a forest takes at most `limit` steps there.
pub(super) fn rehearse(
    walks: &mut Walks,
    log_z: f64,
    limit: u64,
    stream: &mut Stream,
    work: &Work,
) -> Result<()> {
    walks.set_scale(log_z, work)?;
    walks.census(limit, stream, work).map(drop)
}

/// Sets the scale that the law aims at. Fails if a forest takes more than `limit` steps.
pub(super) fn tune(
    walks: &mut Walks,
    effort: Effort,
    limit: u64,
    stream: &mut Stream,
    work: &Work,
) -> Result<()> {
    let killing = walks.killing.clone();
    let (size, mean) = match killing.aim {
        None => return rehearse(walks, 0.0, limit, stream, work),
        Some(Aim::Likely(size)) => (size, None),
        Some(Aim::Mean(mean)) => {
            ensure!(
                mean < killing.rank as f64,
                Infeasible,
                "option \"expected_size\" must be below the kernel's rank, {}",
                killing.rank + killing.pins.len()
            );
            (mean.round() as usize, Some(mean))
        }
    };
    let rank = killing.rank as f64;
    let is_casual = mean.is_none() && effort.reach > 0.0;
    let mut stand_in = if is_casual { walks.stand_in(size)? } else { None };
    let piloted = stand_in.as_mut().unwrap_or(walks);
    let mut pilots = Pilots {
        walks: piloted,
        limit,
        stream,
        work,
        rank,
        size: size as f64,
        slope: 1.0,
        last: None,
    };
    let (aim, start) = (Aim::Likely(size), killing.first_guess()?);
    let mut last_step = 0.0;
    let (log_z, _) = scaling::tune(aim, killing.rank, start, killing.highest, |log_z| {
        let found = pilots.moments(log_z, effort.pilots)?;

        let step = pilots.step_to(size as f64, found.mean);
        let is_near = (found.mean - size as f64).abs() < effort.reach * found.variance.sqrt()
            && step.abs() < 0.7;
        if is_casual && is_near && pilots.slope > 0.6 && size < killing.rank {
            last_step = step;
            return Ok(Moments { mean: size as f64, ..found });
        }
        Ok(found)
    })?;
    if let Some(mean) = mean {
        let found = pilots.moments(log_z, REFINING)?.mean;
        last_step = pilots.step_to(mean, found);
    }
    let log_z = (log_z + last_step).min(killing.highest);
    if stand_in.is_some() || mean.is_some() {
        rehearse(walks, log_z, limit, stream, work)
    } else if last_step != 0.0 {
        walks.set_scale(log_z, work)
    } else {
        Ok(())
    }
}

struct Pilots<'a> {
    walks: &'a mut Walks,
    limit: u64,
    stream: &'a mut Stream,
    work: &'a Work,
    rank: f64,
    size: f64,
    /// How fast the log-odds of the mean size grow with ln z: 1 if the size is binomial, and near
    /// 0 if it is all but fixed.
    slope: f64,
    /// The ln z, and the log-odds, from which the slope was last measured.
    last: Option<(f64, f64)>,
}

impl Pilots<'_> {
    fn log_odds(&self, mean: f64) -> f64 {
        (mean / (self.rank - mean)).ln()
    }

    /// How far ln z must move, for the mean size to go from `found` to `wanted`.
    fn step_to(&self, wanted: f64, found: f64) -> f64 {
        (self.log_odds(wanted) - self.log_odds(found)) / self.slope
    }

    fn moments(&mut self, log_z: f64, least: usize) -> Result<Moments> {
        self.walks.set_scale(log_z, self.work)?;
        let (mut sizes, mut hazard, mut steps) = (Vec::new(), 0.0, 0);
        // A stiff size, or a small one, is hard to judge from one forest.
        let spread = self.size.min(self.rank - self.size).max(1.0);
        let needed = least.max(if self.slope < 0.4 {
            SAMPLE
        } else {
            SAMPLE.min((4.0 * least as f64 / spread) as usize)
        });
        let mean = loop {
            let census = self.walks.census(self.limit, self.stream, self.work)?;
            sizes.push(census.size);
            (hazard, steps) = (hazard + census.hazard, steps + census.steps);
            // The hazard is the steadier of the two just where the size is not.
            let trust = if sizes.len() < SAMPLE { self.slope.min(0.9) } else { 0.0 };
            let mean =
                (trust * hazard + (1.0 - trust) * sizes.iter().sum::<f64>()) / sizes.len() as f64;
            let is_far = (mean - self.size).abs() > 2.0 + 4.0 * spread.sqrt();
            if is_far || (sizes.len() >= needed && (steps > FREE_STEPS || sizes.len() >= SAMPLE)) {
                break mean.clamp(0.05, self.rank - 0.05);
            }
        };
        match self.last {
            Some((earlier, _)) if (log_z - earlier).abs() < 0.3 => {}
            last => {
                let secant =
                    |(earlier, odds): (f64, f64)| (self.log_odds(mean) - odds) / (log_z - earlier);
                self.slope = last.map_or(1.0, secant).clamp(0.1, 1.0);
                self.last = Some((log_z, self.log_odds(mean)));
            }
        }
        let binomial = mean * (1.0 - mean / self.rank);
        let variance = match sizes.len() {
            count @ SAMPLE.. => {
                let squares: f64 = sizes.iter().map(|size| (size - mean).powi(2)).sum();
                // The floor keeps the next step short, as walks lengthen quickly when z falls.
                (squares / (count - 1) as f64).max(0.5 * (mean - self.size).abs()).min(binomial)
            }
            _ => self.slope * binomial,
        };
        Ok(Moments { mean, variance })
    }
}
