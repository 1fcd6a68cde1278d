//! What is left of the pseudo-inverse once some nodes are chosen: its Schur complement.
//!
//! It is the covariance of potentials that are 0 at the chosen nodes and have mean 0 on each
//! component, so sparse factors give it without any dense algebra. Holding the mean cancels most
//! of the variance of a component's loosest part. To keep the digits, that part gets an anchor:
//! a pinned node, whose own variance is put back by a formula in which it does not cancel.

use crate::error::Result;
use crate::graph::Laplacian;
use crate::graph::factor::Factor;
use crate::memory;
use crate::work::Work;

pub(crate) struct Residual<'a> {
    laplacian: &'a Laplacian,
    /// With the chosen nodes and the anchors pinned. G is its inverse.
    factor: Factor,
    /// Gπ.
    response: Vec<f64>,
    /// By node: its potential when its anchor has 1 and the chosen nodes have 0.
    lift: Vec<f64>,
    components: Vec<Centring>,
}

/// What holding a component's mean at 0 involves.
#[derive(Clone, Copy, Default)]
struct Centring {
    /// πᵀGπ.
    energy: f64,
    /// The mean of the lift.
    mean_lift: f64,
    /// The conductance from the anchor to the chosen nodes.
    conductance: f64,
}

impl<'a> Residual<'a> {
    pub fn new(
        laplacian: &'a Laplacian,
        is_chosen: impl Fn(usize) -> bool,
        work: &Work,
    ) -> Result<Self> {
        let (network, portions) = (&*laplacian.network, laplacian.portions()?);
        let mut grounding = memory::collected((0..network.nodes()).map(network.anchors()?))?;
        let mut lift = memory::filled(network.nodes(), 1.0)?;
        let mut components = memory::filled(network.components().len(), Centring::default())?;
        let touched =
            || network.components().enumerate().filter(|(_, nodes)| nodes.clone().any(&is_chosen));
        if touched().next().is_some() {
            let free = |node: usize| (!is_chosen(node)).then_some(0.0);
            let loose = Factor::new(network, free, work)?;
            let (response, mut anchors) =
                (laplacian.response(&loose)?.0, memory::zeroed(components.len())?);
            let mut column = memory::zeroed::<[f64; 1]>(network.nodes())?;
            for (component, nodes) in touched() {
                let looseness =
                    |&node: &usize| (!is_chosen(node), (portions[node] * response[node]).to_bits());
                anchors[component] = nodes.max_by_key(looseness).unwrap_or_default();
                column[anchors[component]] = [1.0];
            }
            loose.solve(&mut column);
            for (component, nodes) in touched() {
                let conductance = column[anchors[component]][0].recip();
                components[component].conductance = conductance;
                for node in nodes {
                    lift[node] = column[node][0] * conductance;
                    grounding[node] = free(node).filter(|_| node != anchors[component]);
                }
            }
        }
        let factor = Factor::new(network, |node| grounding[node], work)?;
        let (response, energies) = laplacian.response(&factor)?;
        for ((centring, nodes), energy) in
            components.iter_mut().zip(network.components()).zip(energies)
        {
            centring.energy = energy;
            centring.mean_lift = nodes.map(|node| portions[node] * lift[node]).sum();
        }
        Ok(Self { laplacian, factor, response, lift, components })
    }

    /// An entry, from that of G.
    #[inline]
    fn entry(&self, component: usize, nodes: [usize; 2], inverse: f64) -> f64 {
        let Centring { energy, mean_lift, conductance } = self.components[component];
        let ([h, k], [u, v]) =
            (nodes.map(|node| self.response[node]), nodes.map(|node| self.lift[node]));
        let shift = energy * u * v - conductance * h * k - mean_lift * (u * k + h * v);
        let [left, right] = nodes.map(|node| self.laplacian.mass[node].sqrt());
        left * right * (inverse + shift / (conductance * energy + mean_lift * mean_lift))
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
