//! The best set of the pseudo-inverse: each step takes the node that raises the minor most.

use super::choices::Choices;
use crate::error::{Result, failure};
use crate::kernel::graph::Residual;
use crate::memory;
use crate::work::Work;

/// The most values that the rows kept between factorisations hold.
const MOST_KEPT: usize = 1 << 26;
/// A residual that has fallen by this factor since the last factorisation has too few digits left.
const WORN: f64 = 1e-6;

fn leader(choices: &Choices, residuals: &[f64]) -> Result<usize> {
    let mut best = (-1.0, None);
    for (node, (&quality, &residual)) in choices.quality.iter().zip(residuals).enumerate() {
        let score = quality * residual.max(0.0).sqrt();
        if score > best.0 && quality > 0.0 {
            best = (score, Some(node));
        }
    }
    best.1.ok_or_else(|| failure!(Internal, "no node is left below the rank"))
}

/// A pivoted Cholesky factorisation, which starts afresh from a sparse factor whenever its own
/// rows have become costly or imprecise.
pub(super) fn complete(choices: &mut Choices, work: &Work) -> Result<()> {
    let laplacian = &*choices.killing.laplacian;
    let count = laplacian.size();
    let restart_in_rows =
        4.0 * laplacian.network.pattern(work)?.factor_seconds() / (4e-10 * count as f64);
    let depth = ((2.0 * restart_in_rows).sqrt() as usize)
        .min(MOST_KEPT / count)
        .clamp(1, choices.missing());
    let mut rows = memory::zeroed(depth * count)?;
    while choices.missing() > 0 {
        let residual = Residual::new(laplacian, |node| choices.is_chosen[node], work)?;
        let fresh = residual.diagonal(work)?;
        let mut residuals = memory::copied(&fresh)?;
        for step in 0..depth.min(choices.missing()) {
            work.tick("choosing", choices.nodes.len() as u64, choices.k as u64)?;
            let node = leader(choices, &residuals)?;
            let is_worn = residuals[node] <= WORN * fresh[node];
            if is_worn && step > 0 {
                break;
            }
            choices.take(node);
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
