//! Ascents with weights and conditions. The rank of the latest number among those so far is a
//! Markov chain, which gives sums over all sequences in O(n²) without a subtraction.

use num_complex::Complex64;
use rand::RngExt;

use crate::error::{Result, ensure};
use crate::infer::marginal::dense::{certain, log_odds, shares};
use crate::law::{Law, Size};
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::scaling::{Aim, Fourier, Moments, tune};
use crate::work::Work;

/// One more ascent can be 2ⁿ times as likely, and that must fit in a double.
const MOST_SCALED: usize = 800;
const MOST_STEPS: usize = 8192;
const STAGE: &str = "following ranks";

/// Each step's log odds of rising, beside what the order of the numbers gives it.
pub(crate) struct Steps(pub Vec<f64>);

/// For each step and each rank that it may lead to, the weight of getting there by a rise and by
/// a fall, leaving out the step's own shares.
pub(crate) struct Arrivals(Vec<Vec<[f64; 2]>>);

/// Whether ranks can serve a law.
pub(crate) fn check_limit(law: &Law) -> Result<()> {
    let most = if law.size == (Size::Any { expected: None }) { MOST_STEPS } else { MOST_SCALED };
    ensure!(
        law.kernel.size() <= most,
        TooLarge,
        "with these options, ascents are followed for at most {most} steps"
    );
    Ok(())
}

impl Steps {
    /// The law's conditions, scaled so that the mean size is the law's.
    pub fn new(law: &Law, work: &Work) -> Result<Self> {
        check_limit(law)?;
        let odds = memory::collected((0..law.kernel.size()).map(|step| log_odds(law, step)))?;
        let shifted = |by: f64| {
            memory::collected(odds.iter().map(|&x| if x.is_finite() { x + by } else { x }))
                .map(Self)
        };
        let free = || odds.iter().filter(|odds| odds.is_finite());
        let (rank, included) = (free().count(), law.include.len());
        let aim = match law.size {
            Size::Fixed(k) if k == included || k == included + rank => {
                return shifted(certain(k > included));
            }
            Size::Fixed(k) => Aim::Likely(k - included),
            Size::Any { expected: Some(mean) } => Aim::Mean(mean - included as f64),
            Size::Any { expected: None } => return shifted(0.0),
        };
        let (log_z, _) = tune(aim, rank, -free().sum::<f64>() / rank as f64, f64::MAX, |log_z| {
            let Moments { mean, variance } = shifted(log_z)?.moments(work)?;
            Ok(Moments { mean: mean - included as f64, variance })
        })?;
        shifted(log_z)
    }

    /// The logarithm of the total weight, with that of each rise turned by `angle`. `visit` sees
    /// the arrivals of each step.
    fn forward(
        &self,
        angle: f64,
        work: &Work,
        mut visit: impl FnMut(&[[Complex64; 2]]) -> Result<()>,
    ) -> Result<Complex64> {
        let (n, zero) = (self.0.len(), Complex64::default());
        let (mut weights, mut arrivals) =
            (memory::filled(n + 1, zero)?, memory::filled(n + 1, [zero; 2])?);
        let mut log_scale = 0.0;
        weights[0] = 1.0.into();
        for (step, &odds) in self.0.iter().enumerate() {
            work.tick(STAGE, step as u64, n as u64)?;
            let (weights, arrivals) = (&mut weights[..step + 2], &mut arrivals[..step + 2]);
            let (mut below, mut above) = (zero, zero);
            for rank in 0..step + 2 {
                above += weights[step + 1 - rank];
                (arrivals[rank][0], arrivals[step + 1 - rank][1]) = (below, above);
                below += weights[rank];
            }
            visit(arrivals)?;
            let (rise, fall) = shares(odds);
            let rise = Complex64::from_polar(rise, angle);
            for (weight, [by_rise, by_fall]) in weights.iter_mut().zip(&*arrivals) {
                *weight = rise * by_rise + fall * by_fall;
            }
            log_scale += (normalise(weights) / (step + 2) as f64).ln();
        }
        Ok(weights.iter().sum::<Complex64>().ln() + log_scale)
    }

    /// The logarithm of the total weight.
    pub fn log_total(&self, work: &Work) -> Result<f64> {
        Ok(self.forward(0.0, work, |_| Ok(()))?.re)
    }

    /// From the characteristic function at a small angle.
    fn moments(&self, work: &Work) -> Result<Moments> {
        const ANGLE: f64 = 1e-4;
        let change = self.forward(ANGLE, work, |_| Ok(()))? - self.log_total(work)?;
        Ok(Moments { mean: change.im / ANGLE, variance: -2.0 * change.re / (ANGLE * ANGLE) })
    }

    /// Angles, each with its term in the Fourier sum for the probability of `k` ascents.
    pub fn terms(&self, k: usize, work: &Work) -> Result<Vec<(f64, Complex64)>> {
        let (log_total, Moments { mean, variance }) = (self.log_total(work)?, self.moments(work)?);
        let (fourier, mut terms) = (Fourier::new(variance, (mean - k as f64).abs()), Vec::new());
        for term in 0..fourier.terms() {
            let angle = fourier.turn(term).arg();
            let log = self.forward(angle, work, |_| Ok(()))? - log_total;
            if log.re > -36.0 {
                terms.try_push((angle, fourier.weight(term, k) * log.exp()))?;
            }
        }
        Ok(terms)
    }

    /// Adds the real part of `term` times each step's chance of rising, at an angle, to `out`.
    pub fn add_chances(
        &self,
        angle: f64,
        term: Complex64,
        out: &mut [f64],
        work: &Work,
    ) -> Result<()> {
        let mut table = Vec::new();
        self.forward(angle, work, |arrivals| table.try_push(memory::copied(arrivals)?))?;
        // The weight of the rest of the sequence, from each rank.
        let mut onward = memory::filled(out.len() + 1, Complex64::from(1.0))?;
        for (step, arrivals) in table.iter().enumerate().rev() {
            let (rise, fall) = shares(self.0[step]);
            let rise = Complex64::from_polar(rise, angle);
            let by = |way: usize| {
                arrivals.iter().zip(&onward).map(|(a, o)| a[way] * o).sum::<Complex64>()
            };
            out[step] += (term * (rise * by(0)).fdiv(rise * by(0) + fall * by(1))).re;
            let mut earlier = memory::filled(step + 1, Complex64::default())?;
            let (mut above, mut below) = (Complex64::default(), Complex64::default());
            for rank in 0..=step {
                (below, above) = (below + onward[rank], above + onward[step + 1 - rank]);
                earlier[rank] += fall * below;
                earlier[step - rank] += rise * above;
            }
            normalise(&mut earlier);
            onward = earlier;
        }
        Ok(())
    }

    pub fn arrivals(&self, work: &Work) -> Result<Arrivals> {
        let mut table = Vec::new();
        self.forward(0.0, work, |arrivals| {
            table.try_push(memory::collected(arrivals.iter().map(|ways| ways.map(|way| way.re)))?)
        })?;
        Ok(Arrivals(table))
    }

    /// Appends the ascents of one sequence to `out`, going backwards from its last rank.
    pub fn draw(&self, Arrivals(table): &Arrivals, stream: &mut Stream, out: &mut Vec<usize>) {
        let ways = |step: usize, rank: usize| {
            let ((rise, fall), [below, above]) = (shares(self.0[step]), table[step][rank]);
            (rise * below, fall * above)
        };
        let last = self.0.len() - 1;
        let (mut rank, mut total) = (0, 0.0);
        for candidate in 0..last + 2 {
            let (rise, fall) = ways(last, candidate);
            total += rise + fall;
            if stream.random::<f64>() * total < rise + fall {
                rank = candidate;
            }
        }
        for (step, row) in table.iter().enumerate().rev() {
            let ((rise, fall), share) = (ways(step, rank), stream.random::<f64>());
            // The arrivals are running sums of the earlier ranks' weights.
            rank = if stream.random::<f64>() * (rise + fall) < rise {
                out.push(step);
                row[..rank].partition_point(|ways| ways[0] <= share * row[rank][0]) - 1
            } else {
                row.partition_point(|ways| ways[1] > share * row[rank][1]) - 1
            };
        }
    }
}

/// Scales weights to a total size of 1, and gives the size that they had.
fn normalise(weights: &mut [Complex64]) -> f64 {
    let size: f64 = weights.iter().map(|weight| weight.l1_norm()).sum();
    let inverse = size.max(f64::MIN_POSITIVE).recip();
    weights.iter_mut().for_each(|weight| *weight *= inverse);
    size
}
