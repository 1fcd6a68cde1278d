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
use crate::graph::Laplacian;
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
const COSTLY_SECONDS: f64 = 2.0;
/// Gradients take a step an edge to cross a graph, so they are not tried on one this long.
const LONGEST: usize = 1000;

fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let killing = Killing::new(law)?;
    let mut choices = Choices::new(&killing, k)?;
    if choices.missing() > 0 {
        let complete = if suits_fields(&killing.laplacian, work)? {
            fields::complete
        } else {
            greedy::complete
        };
        complete(&mut choices, work)?;
    }
    choices.nodes.iter_mut().for_each(|node| *node = killing.laplacian.network.vertex(*node));
    Ok(choices.nodes)
}

/// Whether the factor is too large or too slow, and conjugate gradients can stand in for it.
fn suits_fields(laplacian: &Laplacian, work: &Work) -> Result<bool> {
    let (network, is_precise) = (&*laplacian.network, laplacian.has_precise_entries());
    if network.components().any(|nodes| network.depth(nodes) >= LONGEST) {
        return Ok(false);
    }
    if is_precise && is_tangled(network, COSTLY_FRONT, work)? {
        return Ok(true);
    }
    let pattern = network.pattern_if_small(work)?;
    Ok(pattern.is_none_or(|pattern| is_precise && pattern.factor_seconds() > COSTLY_SECONDS))
}
