//! A diffusion's law on its lowest modes, and a proof of how little that leaves out.
//!
//! By the Cauchy-Binet formula a set's weight is a sum over choices of modes, so dropping modes
//! conditions the law on using none of them. The total variation is at most the share of the total
//! weight that goes with them, and none of them weighs more than exp(-time × the next eigenvalue).

use std::sync::Arc;

use super::conditioned::Conditioned;
use crate::error::Result;
use crate::graph::modes::Modes;
use crate::infer::general::Spectrum;
use crate::kernel::graph::modes::{Diffusion, LEVEL, Verdict};
use crate::law::{Law, Size};
use crate::memory;
use crate::work::Work;

/// Modes this far below the k-th, in logarithms, are lost in rounding.
const LOST: f64 = 40.0;

/// The spectrum of a law, without its highest modes.
pub(crate) struct Truncated {
    pub spectrum: Spectrum,
    /// The logarithm of the sum of all the sets' weights, without the included items' quality.
    pub log_total: f64,
    /// A bound on the total variation from the true law.
    pub error_bound: f64,
}

/// A law on some modes, before it is known that they are enough.
pub(super) struct Trial<'a> {
    /// The logarithm of a bound on the total variation, for each unit of weight in the next mode.
    pub log_sensitivity: f64,
    /// Gives the spectrum and the logarithm of the total.
    pub finish: Finish<'a>,
}

type Finish<'a> = Box<dyn FnOnce(&Work) -> Result<(Spectrum, f64)> + 'a>;

impl Diffusion {
    /// A law of this kernel, on as many modes as the `tolerance` needs. `None` if that is past the
    /// limits, or would take more than about so many `seconds`.
    pub(crate) fn truncated(
        &self,
        law: &Law,
        tolerance: f64,
        seconds: f64,
        work: &Work,
    ) -> Result<Option<Truncated>> {
        if law.power != 1.0 {
            return Ok(None);
        }
        if law.size == Size::Fixed(law.include.len()) {
            let spectrum = Spectrum::from_eigenpairs(law, &[], Arc::default(), Vec::new())?;
            let log_total = law.kernel.log_minor(&law.include)?;
            return Ok(log_total.is_finite().then_some(Truncated {
                spectrum,
                log_total,
                error_bound: 0.0,
            }));
        }
        let size = law.kernel.size();
        let typical = match law.size {
            Size::Fixed(k) => k,
            Size::Any { expected: Some(mean) } if mean >= size as f64 => return Ok(None),
            Size::Any { expected } => expected.map_or(law.include.len(), |mean| mean as usize) + 1,
        };
        let typical = typical.min(size);
        let least = if tolerance == 0.0 || self.exponent() < LEVEL { size } else { typical };
        if size == 0 || least > Modes::limit(&self.laplacian) {
            return Ok(None);
        }
        let judge = |modes: &Arc<Modes>| self.judge(law, modes, typical, tolerance, work);
        let later = |count| if law.is_plain() { 0.0 } else { Conditioned::seconds(size, count) };
        let worth = |seconds: f64| self.modes_worth(seconds, later, work);
        let (most, mut depth) = (worth(seconds)?, 0.0);
        if least < size && most >= least {
            depth = self.depth_needed(law, typical, tolerance, work)?;
            // A search that falls short is wasted, so it must seem well within the time.
            if most < size && self.count_within(depth, work)? > worth(seconds / 1.3)? as f64 {
                return Ok(None);
            }
        }
        Ok(self.climb_past_the_bulk([least, most], depth, work, judge)?.flatten())
    }

    /// About how deep the modes must go, for the bounds below to meet the tolerance.
    fn depth_needed(&self, law: &Law, typical: usize, tolerance: f64, work: &Work) -> Result<f64> {
        let log_scale = match (law.size, self.density(work)?) {
            (Size::Any { expected: None }, _) | (_, None) => 0.0,
            (_, Some(density)) => density.log_scale(typical as f64 - 0.5),
        };
        let looseness = if law.is_plain() { 0.7 } else { 4.0 };
        Ok(log_scale + looseness + (law.kernel.size() as f64 / tolerance).ln())
    }

    fn judge(
        &self,
        law: &Law,
        modes: &Arc<Modes>,
        typical: usize,
        tolerance: f64,
        work: &Work,
    ) -> Result<Verdict<Option<Truncated>>> {
        let time = self.time();
        let log_weights = memory::collected(modes.values.iter().map(|value| -time * value))?;
        let trial = match law.is_plain() {
            true => Some(plain(law, modes, &log_weights)?),
            false => Conditioned::new(law, modes, &log_weights, work)?.trial(typical, work)?,
        };
        let Some(Trial { log_sensitivity, finish }) = trial else {
            let needed = modes.values[typical - 1] + LOST / time;
            return Ok(if modes.next >= needed {
                Verdict::Enough(None)
            } else {
                Verdict::Needs(needed)
            });
        };
        let error_bound = match modes.count() == law.kernel.size() {
            true => 0.0,
            false => (log_sensitivity - time * modes.next).exp().clamp(f64::MIN_POSITIVE, 1.0),
        };
        if error_bound > tolerance {
            return Ok(Verdict::Needs((log_sensitivity - tolerance.ln()) / time));
        }
        let (spectrum, log_total) = finish(work)?;
        Ok(Verdict::Enough(Some(Truncated { spectrum, log_total, error_bound })))
    }
}

/// With no conditions the modes are the law's own eigenvectors. If the dropped ones weigh w in all,
/// they multiply eₖ by at most exp(w eₖ₋₁ / eₖ), by Newton's inequalities. At any size they add
/// at most z w items on average, and the scale z that makes up for them adds no more again.
fn plain<'a>(law: &Law, modes: &Modes, log_weights: &[f64]) -> Result<Trial<'a>> {
    let size = law.kernel.size();
    let spectrum = Spectrum::from_eigenpairs(
        law,
        log_weights,
        modes.vectors.clone(),
        memory::collected(0..size)?,
    )?;
    let log_rate = match spectrum.log_sums() {
        [.., fewer, total] => fewer - total,
        _ => spectrum.log_scale + std::f64::consts::LN_2,
    };
    let log_total = spectrum.log_total;
    let log_sensitivity = log_rate + ((size - modes.count()) as f64).ln();
    Ok(Trial { log_sensitivity, finish: Box::new(move |_| Ok((spectrum, log_total))) })
}
