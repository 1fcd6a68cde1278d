//! The inverse of a Laplacian plus a shift, both in units of the [bound](super::spectral_bound).

use super::block::Lanes;
use crate::error::Result;
use crate::graph::Network;
use crate::graph::factor::Factor;
use crate::memory;
use crate::work::Work;

/// A well-knit graph with more arcs than this fills its factor up, and takes long to show it.
const MOST_KNIT_ARCS: usize = 1_000_000;

pub(super) struct Inverse {
    /// Of D - A + shift × bound × M.
    pub factor: Factor,
    /// Of bound × M.
    pub roots: Vec<f64>,
}

impl Inverse {
    /// Roughly the seconds for the factor, and for a block. `None` if the factor would not fit or,
    /// unless it is `needed`, if it is unlikely to.
    pub fn seconds(network: &Network, needed: bool, work: &Work) -> Result<Option<[f64; 2]>> {
        if !needed && network.heads.len() > MOST_KNIT_ARCS && network.suits_gradients(work)? {
            return Ok(None);
        }
        let pattern = network.pattern_if_small(work)?;
        Ok(pattern.map(|pattern| [pattern.factor_seconds(), pattern.solve_seconds()]))
    }

    pub fn new(
        network: &Network,
        mass: &[f64],
        bound: f64,
        shift: f64,
        work: &Work,
    ) -> Result<Self> {
        let factor = Factor::new(network, |node| Some(shift * (mass[node] * bound)), work)?;
        Ok(Self { factor, roots: memory::collected(mass.iter().map(|m| (m * bound).sqrt()))? })
    }

    /// Sets `image` to `block` times the roots.
    pub fn scale(&self, block: &[Lanes], image: &mut [Lanes]) {
        for ((out, row), root) in image.iter_mut().zip(block).zip(&self.roots) {
            *out = row.map(|x| x * root);
        }
    }

    /// Sets `image` to the inverse times `block`.
    pub fn apply(&self, block: &[Lanes], image: &mut [Lanes]) {
        self.scale(block, image);
        self.factor.solve(image);
        image.iter_mut().zip(&self.roots).for_each(|(row, root)| *row = row.map(|x| x * root));
    }
}
