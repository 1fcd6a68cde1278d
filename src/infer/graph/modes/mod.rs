//! Answers for the diffusion kernel, from its lowest modes where those are enough.

mod conditioned;
mod null_space;
mod truncated;

use std::sync::Arc;

use self::truncated::Truncated;

use crate::error::{ErrorKind, Result};
use crate::graph::modes::{MOST_VALUES, WIDTH};
use crate::infer::{Probabilities, Solver, general};
use crate::kernel::Kernel;
use crate::kernel::Table;
use crate::kernel::graph::modes::{Diffusion, Root, Verdict};
use crate::kernel::user::Features;
use crate::law::Law;
use crate::memory;
use crate::random::stream;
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

impl Law {
    /// Each item's quality over the largest, or 0 if it is included; and that largest.
    pub(crate) fn amplitudes(&self) -> Result<(Vec<f64>, f64)> {
        let mut amplitudes =
            memory::collected((0..self.kernel.size()).map(|item| self.quality_of(item)))?;
        self.include.iter().for_each(|&item| amplitudes[item] = 0.0);
        let largest = amplitudes.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        amplitudes.iter_mut().for_each(|amplitude| *amplitude /= largest);
        Ok((amplitudes, largest))
    }
}

struct Normalised {
    law: Law,
    truncated: Truncated,
}

fn probabilities(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    let truncated =
        diffusion(law).map(|kernel| kernel.truncated(law, TOLERANCE, f64::INFINITY, work));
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

/// Searches on features that stand for the kernel, where its entries are too imprecise or too slow.
fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let search = general::SOLVERS[0].best;
    let Some(kernel) = diffusion(law).filter(|_| k > 0) else { return search(law, k, work) };
    let features = match tamed_modes(kernel, k, work)? {
        None => random_features(kernel, k, work)?,
        found => found,
    };
    match features
        .map(|features| search(&Law { kernel: Arc::new(features), ..law.clone() }, k, work))
    {
        Some(Err(error)) if error.kind() == ErrorKind::Infeasible => search(law, k, work),
        Some(outcome) => outcome,
        None => search(law, k, work),
    }
}

/// The lowest modes, if few matter. Those that far outweigh the k-th are in every good set, so
/// their weights can be capped, which keeps a search within double precision.
fn tamed_modes(kernel: &Diffusion, k: usize, work: &Work) -> Result<Option<Features>> {
    /// The logarithms of the greatest weight, and of the greatest left out, beside the k-th.
    const CAP: f64 = 14.0;
    const LEFT_OUT: f64 = -6.0;
    if kernel.exponent() <= CAP {
        return Ok(None);
    }
    let most = kernel.laplacian.network.components().len() + 4 * k + 256;
    kernel.climb_past_the_bulk([k, most], -LEFT_OUT, work, |modes| {
        let (value, time) = (modes.values[k - 1], kernel.time());
        let tamed = |log_weight: f64| (log_weight + time * value).clamp(-CAP, CAP);
        match value - LEFT_OUT / time {
            needed if modes.next < needed => Ok(Verdict::Needs(needed)),
            _ => kernel.features_of(modes, tamed).map(Verdict::Enough),
        }
    })
}

/// Random features, if the diagonal would take long and they would not. They misjudge each item's
/// worth by about 6%.
fn random_features(kernel: &Diffusion, k: usize, work: &Work) -> Result<Option<Features>> {
    const PATIENCE: f64 = 5.0;
    let (size, width) = (kernel.size(), (k + 512).next_multiple_of(WIDTH));
    let seconds = PATIENCE + 2.0 * width as f64 * kernel.feature_seconds(1.0, work)?;
    if size.saturating_mul(width) > MOST_VALUES || kernel.entry_seconds(work)?.diagonal <= seconds {
        return Ok(None);
    }
    let mut table = memory::zeroed(size * width)?;
    Root::new(kernel, work)?.features(&mut table, &mut stream(0, 0), work)?;
    Features::new(Table::new(table, size, width)?).map(Some)
}
