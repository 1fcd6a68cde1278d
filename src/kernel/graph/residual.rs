//! What is left of the pseudo-inverse once some nodes are chosen: its Schur complement.
//!
//! It is the covariance of potentials that are 0 at the chosen nodes and have mean 0 on each
//! component, so one factorisation gives it without any dense algebra.

use crate::error::Result;
use crate::graph::Laplacian;
use crate::graph::factor::Factor;
use crate::memory;
use crate::work::Work;

pub(crate) struct Residual<'a> {
    laplacian: &'a Laplacian,
    factor: Factor,
    /// Gπ, with G the factor's inverse.
    response: Vec<f64>,
    /// For each component: πᵀGπ, and whether it has a chosen node rather than an anchor.
    components: Vec<(f64, bool)>,
}

impl<'a> Residual<'a> {
    pub fn new(
        laplacian: &'a Laplacian,
        is_chosen: impl Fn(usize) -> bool,
        work: &Work,
    ) -> Result<Self> {
        let network = &*laplacian.network;
        let mut grounding = memory::collected((0..network.nodes()).map(network.anchors()?))?;
        let touched =
            memory::collected(network.components().map(|mut nodes| nodes.any(&is_chosen)))?;
        for (nodes, _) in network.components().zip(&touched).filter(|(_, touched)| **touched) {
            nodes.for_each(|node| grounding[node] = (!is_chosen(node)).then_some(0.0));
        }
        let factor = Factor::new(network, |node| grounding[node], work)?;
        let (response, energies) = laplacian.response(&factor)?;
        let components = memory::collected(energies.into_iter().zip(touched))?;
        Ok(Self { laplacian, factor, response, components })
    }

    /// An entry, from that of G.
    #[inline]
    fn entry(&self, component: usize, [i, j]: [usize; 2], inverse: f64) -> f64 {
        let (left, right) = (self.response[i], self.response[j]);
        let centred = match self.components[component] {
            (energy, true) if energy > 0.0 => inverse - left * (right / energy),
            (energy, _) => inverse - left - right + energy,
        };
        self.laplacian.mass[i].sqrt() * self.laplacian.mass[j].sqrt() * centred
    }

    /// The diagonal, by node.
    pub fn diagonal(&self, work: &Work) -> Result<Vec<f64>> {
        let mut diagonal = self.factor.inverse_diagonal(work)?;
        for (component, nodes) in self.laplacian.network.components().enumerate() {
            for node in nodes {
                diagonal[node] = self.entry(component, [node; 2], diagonal[node]).max(0.0);
            }
        }
        Ok(diagonal)
    }

    /// Writes a node's row, by node.
    pub fn row(&self, source: usize, row: &mut [f64]) {
        row.fill(0.0);
        row[source] = 1.0;
        self.factor.solve(row.as_chunks_mut::<1>().0);
        let (component, nodes) = self.laplacian.network.component_of(source);
        for node in nodes {
            row[node] = self.entry(component, [source, node], row[node]);
        }
    }
}
