//! Functions of a component's Laplacian that turn its lowest eigenvalues into the largest, and
//! spread them out. Eigenvalues are in units of the [bound](super::spectral_bound).

use std::ops::Range;
use std::sync::Arc;

use super::Value;
use super::block::{self, BAND, Block, Lanes, WIDTH};
use super::sparse::Sparse;
use crate::error::Result;
use crate::graph::factor::Factor;
use crate::graph::{Laplacian, Network};
use crate::memory;
use crate::work::Work;

/// Added to the Laplacian before it is inverted, so that no image is too long to take apart.
const SHIFT: f64 = 1e-14;
/// About how far a polynomial lifts the lowest eigenvalue above those that it damps.
const LIFT: f64 = 1e3;
const HIGHEST_DEGREE: f64 = 2000.0;

pub(super) enum Operator {
    /// The inverse, by a factor of D - A + shift × M, and the roots of the masses.
    Inverse(Factor, Vec<f64>),
    Polynomial(Filter),
}

/// The Chebyshev polynomial that stays within ±1 from `edge` to 1, and grows below `edge`.
pub(super) struct Filter {
    matrix: Sparse,
    edge: f64,
    degree: usize,
    spare: Block,
}

impl Operator {
    /// The quicker operator for `count` modes of a component.
    pub fn new(
        laplacian: &Laplacian,
        nodes: Range<usize>,
        bound: f64,
        count: usize,
        work: &Work,
    ) -> Result<Self> {
        let network = if nodes.len() == laplacian.size() {
            laplacian.network.clone()
        } else {
            Arc::new(laplacian.network.restricted_to(std::slice::from_ref(&nodes))?.0)
        };
        if !suits_factor(&network, count, work)? {
            let (spare, matrix) =
                (memory::zeroed(nodes.len())?, Sparse::new(laplacian, nodes, bound)?);
            return Ok(Self::Polynomial(Filter { matrix, edge: 0.0, degree: 1, spare }));
        }
        let mass = &laplacian.mass[nodes];
        let factor = Factor::new(&network, |node| Some(SHIFT * (mass[node] * bound)), work)?;
        Ok(Self::Inverse(factor, memory::collected(mass.iter().map(|m| (m * bound).sqrt()))?))
    }

    /// Sets `image` to the operator times `block`.
    pub fn apply(&mut self, block: &[Lanes], image: &mut Block, work: &Work) -> Result<()> {
        image.copy_from_slice(block);
        match self {
            Self::Inverse(factor, roots) => {
                let scale = |image: &mut Block| {
                    image
                        .iter_mut()
                        .zip(&*roots)
                        .for_each(|(row, root)| *row = row.map(|x| x * root));
                };
                scale(image);
                factor.solve(image);
                scale(image);
                Ok(())
            }
            Self::Polynomial(filter) => filter.apply(image, work),
        }
    }

    /// The Laplacian's eigenvalue for one of the operator's. `None` if that does not tell.
    pub fn value(&self, image: f64) -> Option<Value> {
        match self {
            Self::Inverse(..) if image > 0.0 => {
                Some(Value::new(image.recip() - SHIFT, 1e-9 * SHIFT))
            }
            Self::Polynomial(filter) if filter.degree == 1 || image > 1.0 => {
                let stretched = match filter.degree {
                    1 => image,
                    degree => (image.acosh() / degree as f64).cosh(),
                };
                Some(Value::new((1.0 + filter.edge - stretched * (1.0 - filter.edge)) / 2.0, 1e-14))
            }
            _ => None,
        }
    }

    /// Forgets what [`focus`](Self::focus) has learnt.
    pub fn reset(&mut self) {
        if let Self::Polynomial(filter) = self {
            (filter.edge, filter.degree) = (0.0, 1);
        }
    }

    /// Hears an estimate of the lowest eigenvalue, and a bound on the highest that is needed.
    /// Gives whether the operator has changed, which it does only if that gains much.
    pub fn focus(&mut self, lowest: f64, highest: f64) -> bool {
        let Self::Polynomial(filter) = self else { return false };
        let edge = highest + 0.1 * (highest - lowest) + 1e-3 * highest;
        let growth = (1.0 + 2.0 * (edge - lowest) / (1.0 - edge)).acosh();
        let degree = (LIFT.acosh() / growth).min(HIGHEST_DEGREE) as usize;
        let gains = edge < 0.9 && degree >= 2 * filter.degree;
        if gains {
            (filter.edge, filter.degree) = (edge, degree);
        }
        gains
    }
}

/// Whether the factor fits, and would not be far slower than a polynomial.
fn suits_factor(network: &Network, count: usize, work: &Work) -> Result<bool> {
    let (arcs, well_knit) = (network.heads.len() as f64, network.suits_gradients(work)?);
    if well_knit && arcs > 1e6 {
        return Ok(false);
    }
    let steps = 30.0 + 3.0 * (count / WIDTH) as f64;
    let degree = if well_knit { 60.0 } else { 1000.0 };
    Ok(network.pattern_if_small(work)?.is_some_and(|pattern| {
        pattern.factor_seconds() + steps * pattern.solve_seconds() < steps * degree * arcs * 3e-9
    }))
}

impl Filter {
    fn apply(&mut self, block: &mut Block, work: &Work) -> Result<()> {
        let line = [1.0 + self.edge, -2.0].map(|term| term / (1.0 - self.edge));
        self.spare.fill([0.0; WIDTH]);
        for step in 0..self.degree {
            let line = if step == 0 { line } else { line.map(|term| 2.0 * term) };
            block::in_parallel(self.spare.chunks_mut(BAND).enumerate(), work, |(band, rows)| {
                self.matrix.recur(line, block, band * BAND, rows);
                Ok(())
            })?;
            std::mem::swap(block, &mut self.spare);
        }
        Ok(())
    }
}
