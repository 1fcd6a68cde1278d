//! The best set of the pseudo-inverse: each step takes the node that raises the minor most.

use super::Killing;
use crate::error::{ErrorKind, Result, failure};
use crate::kernel::graph::Residual;
use crate::law::Law;
use crate::memory;
use crate::work::Work;

/// The most values that the rows kept between factorisations hold.
const MOST_KEPT: usize = 1 << 26;
/// A residual that has fallen by this factor since the last factorisation has too few digits left.
const WORN: f64 = 1e-6;

pub(super) fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let killing = Killing::new(law)?;
    let network = &*killing.laplacian.network;
    let mut chosen = memory::with_capacity(k)?;
    chosen.extend_from_slice(&killing.pins);
    if chosen.len() < k {
        Greedy::new(&killing)?.extend(&mut chosen, k, work).map_err(|error| {
            match error.kind() {
                ErrorKind::TooLarge => error
                    .within("the best set needs a sparse factor")
                    .advise("draw a sample instead"),
                _ => error,
            }
        })?;
    }
    chosen.iter_mut().for_each(|node| *node = network.vertex(*node));
    Ok(chosen)
}

struct Greedy<'a> {
    killing: &'a Killing,
    is_chosen: Vec<bool>,
    /// By node: the quality, or 0 once it cannot be chosen.
    quality: Vec<f64>,
    /// For each component, how many of its nodes are not chosen.
    unchosen: Vec<usize>,
}

impl<'a> Greedy<'a> {
    fn new(killing: &'a Killing) -> Result<Self> {
        let network = &*killing.laplacian.network;
        let mut quality = memory::zeroed(network.nodes())?;
        killing.drawable().for_each(|node| quality[node] = killing.quality(node).unwrap_or(0.0));
        let unchosen = memory::collected(network.components().map(|nodes| nodes.len()))?;
        let mut greedy =
            Self { killing, is_chosen: memory::zeroed(network.nodes())?, quality, unchosen };
        killing.pins.iter().for_each(|&node| greedy.take(node));
        Ok(greedy)
    }

    fn take(&mut self, node: usize) {
        let (component, nodes) = self.killing.laplacian.network.component_of(node);
        (self.is_chosen[node], self.quality[node]) = (true, 0.0);
        self.unchosen[component] -= 1;
        if self.unchosen[component] == 1 {
            self.quality[nodes].fill(0.0);
        }
    }

    fn leader(&self, residuals: &[f64]) -> Result<usize> {
        let mut best = (-1.0, None);
        for (node, (&quality, &residual)) in self.quality.iter().zip(residuals).enumerate() {
            let score = quality * residual.max(0.0).sqrt();
            if score > best.0 && quality > 0.0 {
                best = (score, Some(node));
            }
        }
        best.1.ok_or_else(|| failure!(Internal, "no node is left below the rank"))
    }

    /// A pivoted Cholesky factorisation, which starts afresh from a sparse factor whenever its own
    /// rows have become costly or imprecise.
    fn extend(&mut self, chosen: &mut Vec<usize>, k: usize, work: &Work) -> Result<()> {
        let laplacian = &*self.killing.laplacian;
        let count = laplacian.size();
        let restart_in_rows =
            4.0 * laplacian.network.pattern(work)?.factor_seconds() / (4e-10 * count as f64);
        let depth = ((2.0 * restart_in_rows).sqrt() as usize)
            .min(MOST_KEPT / count)
            .clamp(1, k - chosen.len());
        let mut rows = memory::zeroed(depth * count)?;
        while chosen.len() < k {
            let residual = Residual::new(laplacian, |node| self.is_chosen[node], work)?;
            let fresh = residual.diagonal(work)?;
            let mut residuals = memory::copied(&fresh)?;
            for step in 0..depth.min(k - chosen.len()) {
                work.tick("choosing", chosen.len() as u64, k as u64)?;
                let node = self.leader(&residuals)?;
                let is_worn = residuals[node] <= WORN * fresh[node];
                if is_worn && step > 0 {
                    break;
                }
                self.take(node);
                chosen.push(node);
                if is_worn {
                    break;
                }
                let (earlier, rest) = rows.split_at_mut(step * count);
                residual.row(node, &mut rest[..count]);
                let (nodes, scale) =
                    (laplacian.network.component_of(node).1, residuals[node].sqrt().recip());
                let row = &mut rest[nodes.clone()];
                for earlier in earlier.chunks_exact(count).filter(|earlier| earlier[node] != 0.0) {
                    let weight = earlier[node];
                    row.iter_mut()
                        .zip(&earlier[nodes.clone()])
                        .for_each(|(own, other)| *own -= weight * other);
                }
                for (own, residual) in row.iter_mut().zip(&mut residuals[nodes]) {
                    *own *= scale;
                    *residual -= *own * *own;
                }
            }
        }
        Ok(())
    }
}
