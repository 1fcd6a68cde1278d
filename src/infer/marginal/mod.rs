//! The model: the two forms of a kernel, what a draw is likely to hold, and kernels made from
//! kernels. It also answers for the laws of marginal and non-symmetric kernels.

pub(crate) mod ascents;
mod attempt;
mod best;
mod condition;
mod convert;
mod dense;
pub(crate) mod modes;
mod next;
pub(crate) mod parity;
mod pencil;
mod process;
mod questions;
mod size;
pub(crate) mod spanning;
mod tune;

use std::sync::Arc;

pub(crate) use attempt::{SLACK, still_wanted};
pub use condition::{ConditionOptions, condition, restrict};
pub use convert::{to_likelihood, to_marginal};
use modes::{Reduced, is_symmetric_marginal, reduce};
pub use next::{NextItem, next_item};
pub(crate) use process::{Loaded, Process};
pub use questions::{covariance, log_inclusion, size_distribution, size_moments};
pub use tune::SizeMoments;

use super::{Probabilities, Solver};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::law::{Conditions, Law, Size};
use crate::work::{Control, Work};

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

/// The kernel's own process, of any size.
fn plain_law(kernel: &Arc<dyn Kernel>) -> Result<Law> {
    kernel.require_items()?;
    Law::new(kernel.clone(), Size::Any { expected: None }, &Conditions::default(), 1.0)
}

/// Starts a call on a kernel of items.
fn start(kernel: &Arc<dyn Kernel>, control: &Control) -> Result<Work> {
    Ok(plain_law(kernel)?.start(control))
}
