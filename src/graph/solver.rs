//! Solving with a network's Laplacian plus a diagonal: by its factor, or by conjugate gradients.

use super::factor::Factor;
use super::{Gradients, Network};
use crate::error::Result;
use crate::memory;
use crate::work::Work;

/// Networks with no more arcs than this are always factored.
const FEW_ARCS: usize = 100_000;
/// Larger ones are not, if gradients converge within this many steps: such well-knit graphs are
/// the ones whose factors fill up.
const FEW_STEPS: usize = 150;

/// D - A + diag(grounding), ready to solve with.
#[derive(Debug)]
pub(crate) enum Solver {
    Direct(Factor),
    Iterative(Gradients),
}

impl Solver {
    /// `grounding` is as for [`Factor::new`].
    pub fn new(
        network: &Network,
        grounding: impl Fn(usize) -> Option<f64>,
        work: &Work,
    ) -> Result<Self> {
        if network.suits_gradients(work)? || network.pattern_if_small(work)?.is_none() {
            Gradients::new(network, grounding).map(Self::Iterative)
        } else {
            Factor::new(network, grounding, work).map(Self::Direct)
        }
    }

    /// As [`Gradients::solve`].
    pub fn solve<const W: usize>(
        &self,
        network: &Network,
        values: &mut [[f64; W]],
        work: &Work,
    ) -> Result<()> {
        match self {
            Self::Direct(factor) => factor.solve(values),
            Self::Iterative(gradients) => gradients.solve(network, values, work)?,
        }
        Ok(())
    }
}

/// Whether a network is large, and gradients converge quickly on it.
pub(super) fn gradients_are_quick(network: &Network, work: &Work) -> Result<bool> {
    let largest = network.components().max_by_key(|nodes| nodes.len());
    let Some(nodes) = largest.filter(|_| network.heads.len() > FEW_ARCS) else { return Ok(false) };
    // A step reaches one edge further.
    if network.depth(nodes.clone()) >= FEW_STEPS {
        return Ok(false);
    }
    let mut gradients = Gradients::new(network, |node| (node != nodes.start).then_some(0.0))?;
    gradients.most_steps = FEW_STEPS;
    let mut values = memory::collected(nodes.clone().map(|node| [network.degree(node)]))?;
    gradients.descend(network, nodes, &mut values, |_| false, work)
}
