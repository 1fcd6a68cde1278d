//! Answers for the kernels of a graph.

mod choices;
mod fields;
mod greedy;
mod killing;
pub(super) mod modes;
mod probabilities;
mod turns;

pub(crate) use killing::{Killing, is_pinv};

use super::Solver;
use crate::error::Result;
use crate::graph::factor::is_tangled;
use crate::law::Law;
use crate::work::Work;
use choices::Choices;

pub(super) const SOLVERS: &[Solver] = &[Solver {
    // A power of the minors has no normaliser that a factor could give.
    applies: |law| is_pinv(law) && law.power == 1.0,
    probabilities: probabilities::new,
    best,
}];

/// With a front this wide, a factor takes many seconds even if it fits.
const COSTLY_FRONT: usize = 25_000;

/// The most edges across a graph whose best set is found without a factor.
const LONGEST: usize = 1000;

fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let killing = Killing::new(law)?;
    let (network, mut choices) = (&*killing.laplacian.network, Choices::new(&killing, k)?);
    if choices.missing() > 0 {
        let is_costly =
            killing.laplacian.has_precise_entries() && is_tangled(network, COSTLY_FRONT, work)?;
        // Gradients take a step an edge to cross a graph, so a huge mesh is refused instead.
        let is_compact = || !network.components().any(|nodes| network.is_longer(nodes, LONGEST));
        if (is_costly || network.pattern_if_small(work)?.is_none()) && is_compact() {
            fields::complete(&mut choices, work)?;
        } else {
            greedy::complete(&mut choices, work)?;
        }
    }
    choices.nodes.iter_mut().for_each(|node| *node = network.vertex(*node));
    Ok(choices.nodes)
}
