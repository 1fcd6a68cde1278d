//! Functions of a component's Laplacian that turn its lowest eigenvalues into the largest, and
//! spread them out. Eigenvalues are in units of the [bound](super::spectral_bound).

use std::ops::Range;
use std::sync::Arc;

use super::Value;
use super::block::{self, BAND, Block, Lanes, WIDTH};
use super::inverse::Inverse;
use super::sparse::Sparse;
use crate::error::Result;

use crate::graph::{Laplacian, Network};

use crate::work::Work;

/// Added to the Laplacian before it is inverted, so that no image is too long to take apart.
const SHIFT: f64 = 1e-14;
/// About how far a polynomial lifts the lowest eigenvalue above those that it damps. More would
/// save on orthogonalising, but take more steps in all.
const LIFT: f64 = 100.0;
const HIGHEST_DEGREE: f64 = 2000.0;
/// How far rounding may be magnified before it is taken out.
const MOST_GROWTH: f64 = 1e8;

pub(super) enum Operator {
    Inverse(Inverse),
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
        if !Self::seconds(&network, count, work)?.1 {
            let (spare, matrix) =
                (Block::zeroed(nodes.len())?, Sparse::new(laplacian, nodes, bound)?);
            return Ok(Self::Polynomial(Filter { matrix, edge: 0.0, degree: 1, spare }));
        }
        Inverse::new(&network, &laplacian.mass[nodes], bound, SHIFT, work).map(Self::Inverse)
    }

    /// Roughly the seconds that a search for `count` modes spends in its operator, and whether
    /// that is the inverse.
    pub fn seconds(network: &Network, count: usize, work: &Work) -> Result<(f64, bool)> {
        let blocks = 30.0 + 3.0 * (count / WIDTH) as f64;
        let degree = if network.suits_gradients(work)? { 60.0 } else { 1000.0 };
        // Focusing a polynomial starts the search again, and its looks with it.
        let by_steps = blocks * (degree * Sparse::seconds(network, work)? + 8e-6 * blocks);
        Ok(match Inverse::seconds(network, false, work)? {
            Some([factor, solve]) if factor + blocks * solve < by_steps => {
                (factor + blocks * solve, true)
            }
            _ => (by_steps, false),
        })
    }

    /// Sets `image` to the operator times `block`, which is orthogonal to some `known` modes.
    pub fn apply(
        &mut self,
        known: &[Block],
        block: &[Lanes],
        image: &mut Block,
        work: &Work,
    ) -> Result<()> {
        match self {
            Self::Inverse(inverse) => inverse.apply(block, image),
            Self::Polynomial(filter) => {
                image.copy_from_slice(block);
                filter.apply(known, image, work)?;
            }
        }
        Ok(())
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

impl Filter {
    fn apply(&mut self, known: &[Block], block: &mut Block, work: &Work) -> Result<()> {
        let line = [1.0 + self.edge, -2.0].map(|term| term / (1.0 - self.edge));
        self.spare.fill([0.0; WIDTH]);
        // The known modes lie lower than those sought, so what rounding leaves of them grows faster.
        let between_purges = (MOST_GROWTH.ln() / line[0].acosh()) as usize;
        for step in 0..self.degree {
            if step > 0 && step % between_purges.max(1) == 0 {
                block::project_out(known, block, work)?;
                block::project_out(known, &mut self.spare, work)?;
            }
            let line = if step == 0 { line } else { line.map(|term| 2.0 * term) };
            block::in_parallel(self.spare.chunks_mut(BAND).enumerate(), work, |(band, rows)| {
                let places = 0..rows.len();
                self.matrix.recur(line, block, (band * BAND, rows), places);
                Ok(())
            })?;
            std::mem::swap(block, &mut self.spare);
        }
        Ok(())
    }
}
