//! The size of a draw from zL, and the z that suits a size.
//!
//! The DPP of zL, conditioned on having k items, is the k-DPP for every z. So methods tune z until
//! k is a likely size. For a symmetric kernel that size is a sum of independent coins.

use std::f64::consts::TAU;

use num_complex::Complex64;

use crate::error::{Result, ensure, failure};

/// The mean and variance of a draw's size.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub mean: f64,
    pub variance: f64,
}

/// What z is tuned for.
#[derive(Clone, Copy)]
pub(crate) enum Aim {
    /// That this size be likely. It is at most the rank.
    Likely(usize),
    /// That the mean size be this, to rounding.
    Mean(f64),
}

/// Finds ln z by safeguarded Newton steps from `start`, never above `highest`. Sizes and the rank
/// leave out the items that every draw holds. The last call of `moments` is at the result.
pub(crate) fn tune(
    aim: Aim,
    rank: usize,
    start: f64,
    highest: f64,
    mut moments: impl FnMut(f64) -> Result<Moments>,
) -> Result<(f64, Moments)> {
    let most = rank as f64;
    let target = match aim {
        Aim::Likely(size) => (size as f64).min(most - 0.125).max(0.125),
        Aim::Mean(mean) => {
            ensure!(
                mean < most,
                Infeasible,
                "option \"expected_size\" must be below the kernel's rank: it asks for {mean} \
                 items besides any included ones, and at most {rank} can be drawn"
            );
            mean
        }
    };
    // The log-odds of the mean are linear in ln z at both extremes.
    let log_odds = |mean: f64| (mean / (most - mean)).ln();
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    let (mut log_z, mut longest_step) = (start.min(highest), 8.0);
    for _ in 0..300 {
        let found = moments(log_z)?;
        let allowed = match aim {
            Aim::Likely(_) => (0.3 * found.variance.max(0.0).sqrt()).max(0.25),
            Aim::Mean(_) => 1e-12 * target,
        };
        if (found.mean - target).abs() <= allowed || high - low < 1e-12 {
            return Ok((log_z, found));
        }
        let rising = found.mean < target;
        ensure!(
            !rising || log_z < highest,
            TooLarge,
            "a draw of this size needs weights or qualities that differ by more than double \
             precision can hold; narrow their range"
        );
        *(if rising { &mut low } else { &mut high }) = log_z;
        let slope = found.variance * most / (found.mean * (most - found.mean));
        let newton = ((log_odds(target) - log_odds(found.mean)) / slope).abs();
        let step = if newton > 0.0 { newton.min(longest_step) } else { longest_step };
        longest_step *= 2.0;
        log_z = if rising { (log_z + step).min(highest) } else { log_z - step };
        if high - low < f64::INFINITY
            && !(step < 0.75 * (high - low) && low < log_z && log_z < high)
        {
            log_z = (low + high) / 2.0;
        }
    }
    Err(failure!(Internal, "the search for the kernel's scale did not converge"))
}

/// The short Fourier sum that recovers the law of a size from its characteristic function, which
/// is the ratio of det(I + z e^{iθ} L) to det(I + zL).
pub(crate) struct Fourier {
    /// Odd, so that no angle is π, where the determinant can vanish.
    period: usize,
    terms: usize,
}

impl Fourier {
    /// A sum that is right to rounding for sizes within `reach` of the mean.
    pub fn new(variance: f64, reach: f64) -> Self {
        let period = (Self::tail(variance) + reach).ceil() as usize | 1;
        // The characteristic function is at most exp(-variance · (1 - cos θ)).
        let matters =
            |term: &usize| variance * (1.0 - (TAU * *term as f64 / period as f64).cos()) <= 40.0;
        Self { period, terms: (0..=period / 2).take_while(matters).count() }
    }

    /// Sizes further than this from the mean have no weight in double precision.
    pub fn tail(variance: f64) -> f64 {
        9.0 * variance.max(0.0).sqrt() + 20.0
    }

    /// How many angles the sum needs.
    pub fn terms(&self) -> usize {
        self.terms
    }

    /// e^{iθ} for one term.
    pub fn turn(&self, term: usize) -> Complex64 {
        Complex64::cis(TAU * term as f64 / self.period as f64)
    }

    /// P(size) is the real part of the sum of these weights times the characteristic function.
    pub fn weight(&self, term: usize, size: usize) -> Complex64 {
        let conjugates = if term == 0 { 1.0 } else { 2.0 };
        self.turn(term * size % self.period).conj() * (conjugates / self.period as f64)
    }
}
