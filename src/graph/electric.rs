//! A graph as a network of conductances: what it works out once and keeps, and commute times.

use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::factor::{Pattern, is_tangled};
use super::solver::{Solver, gradients_are_quick};
use super::{Graph, Network};
use crate::error::{Result, failure};
use crate::memory;
use crate::work::{Control, Work};

/// The most entries that a factor may have: 2 GB of them.
const MOST_ENTRIES: f64 = 2.5e8;
/// Meshes of a hundred million vertices have narrower fronts than this.
const WIDEST_FRONT: usize = 100_000;

/// What depends on a network alone, and so serves all of its kernels.
#[derive(Debug, Default)]
pub(super) struct Known {
    pattern: OnceCell<Option<Arc<Pattern>>>,
    suits_gradients: OnceCell<bool>,
    anchored: OnceCell<Solver>,
}

/// A cell's value. No lock is held while it is made, as a progress callback may ask for it too.
pub(crate) fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl Network {
    /// The pattern of the Cholesky factor, found once. `TooLarge` if the factor would not fit.
    pub fn pattern(&self, work: &Work) -> Result<&Arc<Pattern>> {
        self.pattern_if_small(work)?.ok_or_else(|| {
            failure!(
                TooLarge,
                "this needs the graph's Cholesky factor, which is past the limit of {MOST_ENTRIES:e} entries"
            )
        })
    }

    /// The same, but `None` if the factor would not fit.
    pub fn pattern_if_small(&self, work: &Work) -> Result<Option<&Arc<Pattern>>> {
        let find = || match is_tangled(self, WIDEST_FRONT, work)? {
            true => Ok(None),
            false => Ok(Pattern::new(self, MOST_ENTRIES, work)?.map(Arc::new)),
        };
        once(&self.known.pattern, find).map(Option::as_ref)
    }

    /// Makes the network pass for one whose factor does not fit.
    #[cfg(test)]
    pub fn forgo_factor(&self) {
        assert!(self.known.pattern.get_or_init(|| None).is_none());
    }

    /// Whether conjugate gradients solve faster than a factor could be found.
    pub fn suits_gradients(&self, work: &Work) -> Result<bool> {
        once(&self.known.suits_gradients, || gradients_are_quick(self, work)).copied()
    }

    /// A grounding that pins the node of greatest degree in each component. Potentials measured
    /// from there stay small, so their differences keep their precision.
    pub fn anchors(&self) -> Result<impl Fn(usize) -> Option<f64> + use<>> {
        let mut is_anchor = memory::zeroed::<bool>(self.nodes())?;
        for nodes in self.components() {
            let heaviest = nodes.map(|node| (self.degree(node).to_bits(), node)).max();
            is_anchor[heaviest.unwrap_or_default().1] = true;
        }
        Ok(move |node: usize| (!is_anchor[node]).then_some(0.0))
    }

    /// The solver for the Laplacian with its [anchors](Self::anchors).
    pub fn anchored(&self, work: &Work) -> Result<&Solver> {
        once(&self.known.anchored, || Solver::new(self, self.anchors()?, work))
    }
}

impl Graph {
    /// The mean number of steps that a random walk takes from one vertex to the other and back:
    /// infinite if they are in different components. It costs one sparse solve.
    pub fn commute_time(&self, from: usize, to: usize, control: &Control) -> Result<f64> {
        self.check_vertex(from)?;
        self.check_vertex(to)?;
        let (network, work) = (self.network(), control.start());
        let (from, to) = (network.node(from), network.node(to));
        let (_, nodes) = network.component_of(from);
        if from == to || !nodes.contains(&to) {
            return Ok(if from == to { 0.0 } else { f64::INFINITY });
        }
        network.check_span()?;
        let mut potentials = memory::zeroed::<[f64; 1]>(network.nodes())?;
        (potentials[from], potentials[to]) = ([1.0], [-1.0]);
        network.anchored(&work)?.solve(network, &mut potentials, &work)?;
        let resistance = potentials[from][0] - potentials[to][0];
        Ok(resistance * nodes.map(|node| network.degree(node)).sum::<f64>())
    }
}
