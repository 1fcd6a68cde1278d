//! Answers about a law that need no sampling: probabilities, and the best set.

pub(crate) mod general;
pub(crate) mod graph;
pub mod marginal;
mod solver;
pub(crate) mod tree;

use std::sync::Arc;

pub(crate) use solver::{Probabilities, Solver};

use crate::error::{Result, failure};
use crate::kernel::Kernel;
use crate::law::{Conditions, Law, Size};
use crate::options::{OptionInfo, Options, THREADS, join};
use crate::work::{Control, Work};

/// The first that applies answers, so those that know more structure come first.
const SOLVERS: &[&[Solver]] =
    &[tree::SOLVERS, graph::SOLVERS, graph::modes::SOLVERS, marginal::SOLVERS, general::SOLVERS];

fn solver(law: &Law) -> Result<&'static Solver> {
    law.kernel.require_items()?;
    let found = SOLVERS.iter().copied().flatten().find(|solver| (solver.applies)(law));
    found.ok_or_else(|| {
        failure!(Unsupported, "the {} kernel can only be sampled", law.kernel.name())
    })
}

/// Works out a law's normalising constant.
pub(crate) fn probabilities(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    (solver(law)?.probabilities)(law, work)
}

/// The options of [`best`].
#[derive(Clone, Debug, Default)]
pub struct BestOptions {
    /// Weights and conditions on the items.
    pub conditions: Conditions,
    /// Threads and progress.
    pub control: Control,
}

impl BestOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = join!(Conditions::OPTIONS, &[THREADS]);

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("the best set", Self::OPTIONS)?;
        Ok(Self { conditions: Conditions::from_options(options)?, control: options.control()? })
    }
}

/// A near-most-likely set of `k` items, in ascending order.
pub fn best(kernel: &Arc<dyn Kernel>, k: usize, options: &BestOptions) -> Result<Vec<usize>> {
    let law = Law::new(kernel.clone(), Size::Fixed(k), &options.conditions, 1.0)?;
    let mut set = (solver(&law)?.best)(&law, k, &law.start(&options.control))?;
    set.sort_unstable();
    Ok(set)
}
