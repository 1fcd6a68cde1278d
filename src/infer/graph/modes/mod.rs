//! Answers for the diffusion kernel, from its lowest modes where those are enough.

mod conditioned;
mod null_space;
mod truncated;

use std::sync::Arc;

use self::truncated::Truncated;

use crate::error::{ErrorKind, Result};
use crate::infer::{Probabilities, Solver, general};
use crate::kernel::graph::modes::{Diffusion, Verdict};
use crate::law::Law;
use crate::work::Work;

const STAGE: &str = "applying the conditions";
/// The share of the law that its probabilities may leave out.
const TOLERANCE: f64 = 1e-9;

pub(in crate::infer) const SOLVERS: &[Solver] =
    &[Solver { applies: |law| diffusion(law).is_some(), probabilities, best }];

/// The law's kernel, if it is a diffusion.
fn diffusion(law: &Law) -> Option<&Diffusion> {
    law.kernel.downcast_ref()
}

struct Normalised {
    law: Law,
    truncated: Truncated,
}

fn probabilities(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    let truncated = diffusion(law).map(|kernel| kernel.truncated(law, TOLERANCE, true, work));
    match truncated.transpose()?.flatten() {
        Some(truncated) => Ok(Box::new(Normalised { law: law.clone(), truncated })),
        None => (general::SOLVERS[0].probabilities)(law, work),
    }
}

impl Probabilities for Normalised {
    fn log_probability(&mut self, set: &[usize], _: &Work) -> Result<f64> {
        let (law, log_scale) = (&self.law, self.truncated.spectrum.log_scale);
        let free = set.iter().filter(|item| law.include.binary_search(item).is_err());
        let quality: f64 = free.map(|&item| 2.0 * law.quality_of(item).ln() + log_scale).sum();
        Ok((law.kernel.log_minor(set)? + quality - self.truncated.log_total).min(0.0))
    }

    fn inclusion(&mut self, out: &mut [f64], _: &Work) -> Result<()> {
        self.truncated.spectrum.inclusion(&self.law, out)
    }
}

/// Searches on the lowest modes. Those that far outweigh the k-th are in every good set, so their
/// weights can be capped, which keeps the search within double precision.
fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    /// The logarithms of the greatest weight, and of the greatest left out, beside the k-th.
    const CAP: f64 = 14.0;
    const LEFT_OUT: f64 = -6.0;
    let search = general::SOLVERS[0].best;
    let Some(kernel) = diffusion(law).filter(|kernel| k > 0 && kernel.exponent() > CAP) else {
        return search(law, k, work);
    };
    let most = kernel.laplacian.network.components().len() + 4 * k + 256;
    let features = kernel.climb([k, most], work, |modes| {
        let (value, time) = (modes.values[k - 1], kernel.time());
        let tamed = |log_weight: f64| (log_weight + time * value).clamp(-CAP, CAP);
        match value - LEFT_OUT / time {
            needed if modes.next < needed => Ok(Verdict::Needs(needed)),
            _ => kernel.features_of(modes, tamed).map(Verdict::Enough),
        }
    })?;
    match features
        .map(|features| search(&Law { kernel: Arc::new(features), ..law.clone() }, k, work))
    {
        Some(Err(error)) if error.kind() == ErrorKind::Infeasible => search(law, k, work),
        Some(outcome) => outcome,
        None => search(law, k, work),
    }
}
