//! Solving with a network's Laplacian plus a diagonal: by its factor, or by conjugate gradients.

use std::ops::Range;

use super::Network;
use super::factor::{Factor, Scalar};
use crate::error::{Result, ensure};
use crate::linalg::{lanes, vectorized};
use crate::memory;
use crate::work::Work;

/// Networks with no more arcs than this are always factored.
const FEW_ARCS: usize = 100_000;
/// Larger ones are not, if gradients converge within this many steps: such well-knit graphs are
/// the ones whose factors fill up.
const FEW_STEPS: usize = 150;
const MOST_STEPS: usize = 20_000;
/// The residual at which gradients stop, relative to the right-hand side.
const TOLERANCE: f64 = 1e-13;

/// D - A + diag(grounding), ready to solve with.
#[derive(Debug)]
pub(crate) enum Solver {
    Direct(Factor),
    /// Each node's diagonal entry, or 0 if it is pinned.
    Iterative(Vec<f64>),
}

impl Solver {
    /// `grounding` is as for [`Factor::new`].
    pub fn new(
        network: &Network,
        grounding: impl Fn(usize) -> Option<f64>,
        work: &Work,
    ) -> Result<Self> {
        if network.suits_gradients(work)? || network.pattern_if_small(work)?.is_none() {
            diagonal(network, grounding).map(Self::Iterative)
        } else {
            Factor::new(network, grounding, work).map(Self::Direct)
        }
    }

    /// Solves in place for W right-hand sides, which have a row for each node. On a component with
    /// no grounding they must sum to 0, and the solution is known only up to a constant.
    pub fn solve<const W: usize>(
        &self,
        network: &Network,
        values: &mut [[f64; W]],
        work: &Work,
    ) -> Result<()> {
        match self {
            Self::Direct(factor) => factor.solve(values),
            Self::Iterative(diagonal) => {
                for nodes in network.components() {
                    ensure!(
                        descend(
                            network,
                            diagonal,
                            nodes.clone(),
                            &mut values[nodes],
                            MOST_STEPS,
                            work
                        )?,
                        TooLarge,
                        "this graph is too large to factor, and conjugate gradients did not converge \
                         in {MOST_STEPS} steps; narrow the range of its weights"
                    );
                }
            }
        }
        Ok(())
    }
}

fn diagonal(network: &Network, grounding: impl Fn(usize) -> Option<f64>) -> Result<Vec<f64>> {
    let entry = |node| grounding(node).map_or(0.0, |weight| weight + network.degree(node));
    memory::collected((0..network.nodes()).map(entry))
}

/// Whether a network is large, and gradients converge quickly on it.
pub(super) fn gradients_are_quick(network: &Network, work: &Work) -> Result<bool> {
    let largest = network.components().max_by_key(|nodes| nodes.len());
    let Some(nodes) = largest.filter(|_| network.heads.len() > FEW_ARCS) else { return Ok(false) };
    // A step reaches one edge further, and nodes are in order of distance from the first.
    let nearer = |&node: &usize| {
        network.neighbours(node).map(|(next, _)| next).min().filter(|_| node > nodes.start)
    };
    if std::iter::successors(Some(nodes.end - 1), nearer).nth(FEW_STEPS).is_some() {
        return Ok(false);
    }
    let diagonal = diagonal(network, |node| (node != nodes.start).then_some(0.0))?;
    let mut values = memory::collected(diagonal[nodes.clone()].iter().map(|&degree| [degree]))?;
    descend(network, &diagonal, nodes, &mut values, FEW_STEPS, work)
}

/// Conjugate gradients on one component, scaled by the diagonal. Gives whether they converged.
fn descend<const W: usize>(
    network: &Network,
    diagonal: &[f64],
    nodes: Range<usize>,
    values: &mut [[f64; W]],
    most_steps: usize,
    work: &Work,
) -> Result<bool> {
    if values.iter().all(|row| *row == [0.0; W]) {
        return Ok(true);
    }
    let diagonal = &diagonal[nodes.clone()];
    let mut residual = memory::copied(values)?;
    // Rows of the direction are fetched at random, so each should lie in one cache line.
    let mut padded = memory::zeroed::<f64>(W * values.len() + 8)?;
    let padding = padded.as_ptr().align_offset(64).min(8);
    let direction = padded[padding..][..W * values.len()].as_chunks_mut::<W>().0;
    let mut image = memory::filled(values.len(), [0.0; W])?;
    values.fill([0.0; W]);
    vectorized(
        #[inline(always)]
        |_| {
            let (mut length, mut norm, mut enough) = ([0.0; W], [0.0; W], [0.0; W]);
            for step in 0..=most_steps {
                work.tick("solving", step as u64, 0)?;
                let previous = std::mem::replace(&mut norm, [0.0; W]);
                for (at, (residual, value)) in residual.iter_mut().zip(&mut *values).enumerate() {
                    let scale = diagonal[at].inverse();
                    *value = lanes(|l| value[l] + length[l] * direction[at][l]);
                    *residual = lanes(|l| residual[l] - length[l] * image[at][l]);
                    norm = lanes(|l| norm[l] + residual[l] * scale * residual[l]);
                }
                if step == 0 {
                    enough = norm.map(|norm| norm * TOLERANCE * TOLERANCE);
                }
                let is_done = |l: usize| norm[l] <= enough[l];
                if (0..W).all(is_done) {
                    return Ok(true);
                }
                let kept: [f64; W] = lanes(|l| norm[l] * previous[l].inverse());
                for (at, direction) in direction.iter_mut().enumerate() {
                    let scale = diagonal[at].inverse();
                    *direction = lanes(|l| residual[at][l] * scale + kept[l] * direction[l]);
                }
                let mut energy = [0.0; W];
                for (at, image) in image.iter_mut().enumerate() {
                    let mut sum: [f64; W] = lanes(|l| diagonal[at] * direction[at][l]);
                    for (next, weight) in network.neighbours(nodes.start + at) {
                        let there = &direction[next - nodes.start];
                        sum = lanes(|l| sum[l] - weight * there[l]);
                    }
                    *image = sum;
                    energy = lanes(|l| energy[l] + sum[l] * direction[at][l]);
                }
                length = lanes(|l| if is_done(l) { 0.0 } else { norm[l] / energy[l] });
            }
            Ok(false)
        },
    )
}
