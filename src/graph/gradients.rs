//! Conjugate gradients on a network's Laplacian plus a diagonal, scaled by the whole diagonal.

use std::ops::Range;

use super::Network;
use super::factor::Scalar;
use crate::error::{Result, ensure};
use crate::linalg::{lanes, vectorized};
use crate::memory;
use crate::work::Work;

/// D - A + diag(grounding), and when to stop solving with it.
#[derive(Debug)]
pub(crate) struct Gradients {
    /// Each node's diagonal entry, or 0 if it is pinned.
    diagonal: Vec<f64>,
    /// The residual that is small enough, relative to the right-hand side.
    pub tolerance: f64,
    pub most_steps: usize,
}

impl Gradients {
    /// `grounding` is as for [`Factor::new`](super::factor::Factor::new).
    pub fn new(network: &Network, grounding: impl Fn(usize) -> Option<f64>) -> Result<Self> {
        let entry = |node| grounding(node).map_or(0.0, |weight| weight + network.degree(node));
        let diagonal = memory::collected((0..network.nodes()).map(entry))?;
        Ok(Self { diagonal, tolerance: 1e-13, most_steps: 20_000 })
    }

    /// Solves in place for W right-hand sides, which have a row for each node. On a component with
    /// no grounding they must sum to 0, and the solution is known only up to a constant.
    pub fn solve<const W: usize>(
        &self,
        network: &Network,
        values: &mut [[f64; W]],
        work: &Work,
    ) -> Result<()> {
        for nodes in network.components() {
            ensure!(
                self.descend(network, nodes.clone(), &mut values[nodes], |_| false, work)?,
                TooLarge,
                "this graph is too large to factor, and conjugate gradients did not converge in {} \
                 steps; narrow the range of its weights",
                self.most_steps
            );
        }
        Ok(())
    }

    /// Solves on one component, whose rows `values` are, or stops at a residual that `will_do`.
    /// Gives false if the steps ran out first.
    pub fn descend<const W: usize>(
        &self,
        network: &Network,
        nodes: Range<usize>,
        values: &mut [[f64; W]],
        will_do: impl Fn(&[[f64; W]]) -> bool,
        work: &Work,
    ) -> Result<bool> {
        if values.iter().all(|row| *row == [0.0; W]) {
            return Ok(true);
        }
        let diagonal = &self.diagonal[nodes.clone()];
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
                for step in 0..=self.most_steps {
                    work.tick("solving", step as u64, 0)?;
                    let previous = std::mem::replace(&mut norm, [0.0; W]);
                    for (at, (residual, value)) in residual.iter_mut().zip(&mut *values).enumerate()
                    {
                        let scale = diagonal[at].inverse();
                        *value = lanes(|l| value[l] + length[l] * direction[at][l]);
                        *residual = lanes(|l| residual[l] - length[l] * image[at][l]);
                        norm = lanes(|l| norm[l] + residual[l] * scale * residual[l]);
                    }
                    if step == 0 {
                        enough = norm.map(|norm| norm * self.tolerance.powi(2));
                    }
                    let is_done = |l: usize| norm[l] <= enough[l];
                    if (0..W).all(is_done) || will_do(&residual) {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;
    use crate::graph::Graph;
    use crate::work::Control;

    /// Each step carries the current one edge further along a path.
    #[test]
    fn gradients_are_refused_when_their_steps_run_out() {
        let graph = Graph::joining(50, (1..50).map(|vertex| (vertex - 1, vertex, 1.0)));
        let mut gradients =
            Gradients::new(graph.network(), |node| (node > 0).then_some(0.0)).unwrap();
        let mut far_end = |most_steps| {
            let mut values = [[0.0]; 50];
            (values[49], gradients.most_steps) = ([1.0], most_steps);
            let solved = gradients.solve(graph.network(), &mut values, &Control::default().start());
            solved.map(|()| values[49][0])
        };
        assert!((far_end(49).unwrap() - 49.0).abs() < 1e-10);
        let error = far_end(48).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains("48 steps"));
    }
}
