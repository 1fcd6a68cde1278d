//! The probabilities of spanning trees, by Kirchhoff's theorems, and the likeliest tree.

mod circuit;

use std::sync::Arc;

pub(crate) use circuit::Circuit;

use super::modes::check_projection;
use super::parity::Parities;
use crate::error::{Result, ensure, failure};
use crate::graph::Graph;
use crate::graph::factor::Factor;
use crate::infer::{Probabilities, Solver};
use crate::kernel::classical::SpanningTree;
use crate::law::Law;
use crate::memory;
use crate::work::Work;

pub(super) const SOLVER: Solver = Solver { applies, probabilities, best };

/// The logarithm of the largest ratio between two weights, as for the graph itself.
const WIDEST_SPAN: f64 = 345.0;

pub(crate) fn applies(law: &Law) -> bool {
    law.kernel.downcast_ref::<SpanningTree>().is_some()
}

/// The law's graph, if trees have the law's size.
pub(crate) fn graph_of(law: &Law) -> Result<&Arc<Graph>> {
    let kernel = law.kernel.downcast_ref::<SpanningTree>();
    let kernel = kernel.ok_or_else(|| failure!(Internal, "the kernel is not a spanning tree"))?;
    check_projection(law.size, kernel.rank())?;
    Ok(kernel.graph())
}

/// Each edge's nodes in the graph's network.
pub(crate) fn edge_nodes(graph: &Graph) -> Result<Vec<[u32; 2]>> {
    let nodes =
        |edge| graph.ends(edge).unwrap_or_default().map(|end| graph.network().node(end) as u32);
    memory::collected((0..graph.edges()).map(nodes))
}

/// Joins the ends of an edge, and says whether they were apart.
fn join(groups: &mut Parities, graph: &Graph, edge: usize) -> bool {
    graph.ends(edge).is_some_and(|[a, b]| groups.tie(a, b, false))
}

/// The groups of vertices that the included edges join.
fn contracted(law: &Law, graph: &Graph) -> Result<Parities> {
    let mut groups = Parities::new(graph.vertices())?;
    for &edge in &law.include {
        ensure!(
            join(&mut groups, graph, edge),
            Infeasible,
            "the included edges hold a cycle, which {} closes",
            law.kernel.describe(edge)
        );
    }
    Ok(groups)
}

fn check_reached(edges: usize, graph: &Graph) -> Result<()> {
    ensure!(
        edges == graph.vertices() - graph.components(),
        Infeasible,
        "no spanning tree is left: the edges that are excluded, or of quality 0, cut the graph apart"
    );
    Ok(())
}

fn log_weight(law: &Law, graph: &Graph, edge: usize) -> f64 {
    law.power * (graph.weight(edge).unwrap_or_default().ln() + 2.0 * law.quality_of(edge).ln())
}

/// The logarithm of each edge's weight under a law, and the highest of them.
fn log_weights(law: &Law, graph: &Graph) -> Result<(Vec<f64>, f64)> {
    let logs = memory::collected((0..graph.edges()).map(|edge| log_weight(law, graph, edge)))?;
    let finite = || logs.iter().copied().filter(|log| log.is_finite());
    let highest = finite().reduce(f64::max).unwrap_or(0.0);
    ensure!(
        finite().all(|log| highest - log <= WIDEST_SPAN),
        TooLarge,
        "with their qualities, two edges' weights differ by a factor of more than 1e150"
    );
    Ok((logs, highest))
}

struct Trees {
    law: Law,
    circuit: Circuit,
    log_total: f64,
}

fn probabilities(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    let circuit = Circuit::new(law, graph_of(law)?, work)?;
    let network = circuit.core.network();
    // The matrix-tree theorem.
    let pivots = Factor::new(network, |_| Some(0.0), work)?.into_pivots();
    let logs =
        pivots.iter().filter(|&&pivot| pivot > 0.0).map(|pivot| pivot.ln() + network.unit.ln());
    let log_total = circuit.log_factor + logs.sum::<f64>();
    Ok(Box::new(Trees { law: law.clone(), circuit, log_total }))
}

impl Probabilities for Trees {
    fn log_probability(&mut self, set: &[usize], _: &Work) -> Result<f64> {
        let (law, graph) = (&self.law, graph_of(&self.law)?);
        let mut groups = Parities::new(graph.vertices())?;
        if check_reached(set.len(), graph).is_err()
            || !set.iter().all(|&edge| join(&mut groups, graph, edge))
        {
            return Ok(f64::NEG_INFINITY);
        }
        let drawn = set.iter().filter(|edge| law.include.binary_search(edge).is_err());
        Ok((drawn.map(|&edge| log_weight(law, graph, edge)).sum::<f64>() - self.log_total).min(0.0))
    }

    /// An edge's probability is its weight times the resistance between its ends.
    fn inclusion(&mut self, out: &mut [f64], work: &Work) -> Result<()> {
        let core = &self.circuit.core;
        let factor = Factor::new(core.network(), |_| Some(0.0), work)?;
        let resistances = factor.resistances(&edge_nodes(core)?, work)?.into_iter().enumerate();
        let weight = |edge| core.weight(edge).unwrap_or_default() / core.network().unit;
        let chances =
            resistances.map(|(edge, resistance)| (weight(edge) * resistance).clamp(0.0, 1.0));
        out.copy_from_slice(&self.circuit.chances(chances)?);
        Ok(())
    }
}

/// Kruskal's algorithm, which finds the likeliest tree exactly.
fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let graph = graph_of(law)?;
    let (mut groups, mut tree) = (contracted(law, graph)?, memory::with_capacity(k)?);
    let mut order =
        memory::collected((0..graph.edges()).map(|edge| (log_weight(law, graph, edge), edge)))?;
    let by_weight = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    tree.extend_from_slice(&law.include);
    // Sorting a part at a time can be cancelled, and stops when the tree is whole.
    let mut parts = vec![&mut order[..]];
    while let Some(part) = parts.pop().filter(|_| tree.len() < k) {
        work.tick("sorting the edges", tree.len() as u64, k as u64)?;
        if part.len() > 1 << 16 {
            part.select_nth_unstable_by(part.len() / 2, by_weight);
            let (heavier, lighter) = part.split_at_mut(part.len() / 2);
            parts.extend([lighter, heavier]);
        } else {
            part.sort_unstable_by(by_weight);
            let allowed = part.iter().filter(|(log, _)| log.is_finite()).map(|&(_, edge)| edge);
            tree.extend(allowed.filter(|&edge| join(&mut groups, graph, edge)));
        }
    }
    check_reached(tree.len(), graph).map(|()| tree)
}
