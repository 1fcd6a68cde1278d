//! The model: the two forms of a kernel, what a draw is likely to hold, and kernels made from
//! kernels. It also answers for the laws of marginal and non-symmetric kernels.

pub(crate) mod ascents;
mod best;
pub(crate) mod dense;
pub(crate) mod draw;
mod model;
pub(crate) mod modes;
pub(crate) mod parity;
pub(crate) mod spanning;

pub use dense::SizeMoments;
pub use model::{
    ConditionOptions, NextItem, condition, covariance, log_inclusion, next_item, restrict,
    size_distribution, size_moments, to_likelihood, to_marginal,
};
use modes::{Reduced, is_symmetric_marginal, reduce};

use super::{Probabilities, Solver};
use crate::error::Result;
use crate::law::{Law, Size};
use crate::work::Work;

pub(super) const SOLVERS: &[Solver] = &[
    spanning::SOLVER,
    ascents::SOLVER,
    Solver {
        applies: is_symmetric_marginal,
        probabilities: symmetric_probabilities,
        best: symmetric_best,
    },
    Solver {
        applies: |law| !law.kernel.properties().symmetric,
        probabilities: dense::probabilities,
        best: best::best,
    },
];

fn symmetric_probabilities(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    // At any size a matrix K is nearly the answer already.
    if (matches!(law.size, Size::Fixed(_)) || law.kernel.features().is_some())
        && let Reduced::Likelihood(law) = reduce(law, work)?
    {
        return Ok(Box::new(Delegated { inner: super::probabilities(&law, work)?, law }));
    }
    dense::probabilities(law, work)
}

/// The probabilities of the same law on an L, which for a projection has a fixed size.
struct Delegated {
    law: Law,
    inner: Box<dyn Probabilities>,
}

impl Probabilities for Delegated {
    fn log_probability(&mut self, set: &[usize], work: &Work) -> Result<f64> {
        if self.law.admits(set) {
            self.inner.log_probability(set, work)
        } else {
            Ok(f64::NEG_INFINITY)
        }
    }

    fn inclusion(&mut self, out: &mut [f64], work: &Work) -> Result<()> {
        self.inner.inclusion(out, work)
    }
}

fn symmetric_best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    match reduce(law, work)? {
        Reduced::Likelihood(law) => (super::solver(&law)?.best)(&law, k, work),
        Reduced::Mixed(_) => best::best(law, k, work),
    }
}
