//! `wilson`: spanning trees, by loop-erased random walks (Wilson 1996).
//!
//! The tree is independent of the loops that were erased, and so of the steps taken. So walks that
//! run long can be given up for elimination, without any bias.

use std::cmp::Reverse;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use crate::error::Result;
use crate::graph::regrowth::{Regrower, Soil};
use crate::graph::walk::{self, Meter, STEP_SECONDS, Walker};
use crate::graph::{Network, once};
use crate::infer::marginal::spanning::{Circuit, applies, edge_nodes, graph_of};
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::sampler::method::{Method, MethodEntry, Plan, Request};
use crate::work::Work;

pub(super) const ENTRY: MethodEntry =
    MethodEntry { name: "wilson", applies, chain: false, any_size: true, power: false, plan };

fn plan<'a>(request: &'a Request, _: f64, _: &Work) -> Result<Plan<'a>> {
    let (law, graph) = (&request.law, graph_of(&request.law)?);
    let build = move |work: &Work| -> Result<Box<dyn Method>> {
        let circuit = Circuit::new(law, graph, work)?;
        let most_steps = walk::most_steps(circuit.core.network());
        Ok(Box::new(Wilson::new(circuit, most_steps)?))
    };
    // Every other method starts by solving for the whole matrix.
    let seconds = request.draws * graph.edges() as f64 * STEP_SECONDS;
    Ok(Plan { seconds, error_bound: 0.0, build: Box::new(build) })
}

/// Any roots give the same law, but walks soonest find a heavy node near the middle.
fn roots(network: &Network) -> Result<Vec<usize>> {
    memory::collected(network.components().map(|nodes| {
        let middle = nodes.start.midpoint(nodes.end);
        let merit =
            |&node: &usize| (network.degree(node).to_bits(), Reverse(node.abs_diff(middle)));
        nodes.max_by_key(merit).unwrap_or_default()
    }))
}

struct Tables {
    circuit: Circuit,
    /// The nodes of each edge of the core.
    ends: Vec<[u32; 2]>,
    /// One node of each component.
    roots: Vec<usize>,
    fallback: OnceCell<Arc<Soil>>,
    /// The most steps that a tree may take, where there is no factor to turn to.
    most_steps: f64,
}

struct Wilson {
    tables: Arc<Tables>,
    walker: Walker,
    regrower: Option<Regrower>,
}

impl Wilson {
    fn new(circuit: Circuit, most_steps: f64) -> Result<Self> {
        let (network, ends) = (circuit.core.network().clone(), edge_nodes(&circuit.core)?);
        let (roots, fallback) = (roots(&network)?, OnceCell::new());
        let tables = Arc::new(Tables { circuit, ends, roots, fallback, most_steps });
        Ok(Self { walker: Walker::new(network)?, tables, regrower: None })
    }

    /// Leaves each node's parent in a tree as its exit.
    fn grow(&mut self, stream: &mut Stream, work: &Work) -> Result<()> {
        let network = self.tables.circuit.core.network().clone();
        let brisk = 1e3 + 10.0 * (network.nodes() + network.heads.len()) as f64;
        if self.walk(brisk, stream, work)? {
            return Ok(());
        }
        let pattern = network.pattern_if_small(work)?;
        let limit = pattern.map_or(self.tables.most_steps, |pattern| {
            Regrower::seconds(&network, pattern) / STEP_SECONDS
        });
        if limit > 2.0 * brisk && self.walk(limit, stream, work)? {
            return Ok(());
        }
        pattern.ok_or_else(|| walk::too_slow(&network))?;
        self.regrow(&network, stream, work)
    }

    /// Gives whether walks finished a tree within `limit` steps.
    fn walk(&mut self, limit: f64, stream: &mut Stream, work: &Work) -> Result<bool> {
        let (walker, mut meter) = (&mut self.walker, Meter::new(limit as u64, work));
        walker.clear();
        for &root in &self.tables.roots {
            walker.plant(root);
            walker.set_exit(root, root);
        }
        let (mut start, count) = (walker.next_outside(0), self.tables.circuit.core.vertices());
        while start < count {
            let wandered = walker.wander(start, stream, &mut meter, |_, _| false);
            let Some(end) = walk::if_in_time(wandered)? else { return Ok(false) };
            walker.graft(start, end);
            start = walker.next_outside(start);
        }
        Ok(true)
    }

    fn regrow(&mut self, network: &Network, stream: &mut Stream, work: &Work) -> Result<()> {
        let soil = once(&self.tables.fallback, || Soil::for_trees(network, work).map(Arc::new))?;
        let regrower = self.regrower.take().map_or_else(|| Regrower::new(soil.clone()), Ok)?;
        let regrower = self.regrower.insert(regrower);
        // Rounding could pass an edge of the factor off as the graph's, once in 1e16 edges or so.
        let is_edge = |&[a, b]: &[u32; 2]| {
            let [few, many] = if network.arcs(a as usize).len() < network.arcs(b as usize).len() {
                [a, b]
            } else {
                [b, a]
            };
            network.heads[network.arcs(few as usize)].contains(&many)
        };
        loop {
            regrower.clear();
            regrower.grow(0, stream, work, &mut Vec::new())?;
            if regrower.edges.iter().all(is_edge) {
                break;
            }
        }
        // Each node's number of edges, and the exclusive or of their other ends. A leaf's is its parent.
        let mut links = memory::zeroed::<[u32; 2]>(network.nodes())?;
        for [own, other] in regrower.edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            let [count, others] = links[own as usize];
            links[own as usize] = [count + 1, others ^ other];
        }
        (0..links.len()).for_each(|node| self.walker.set_exit(node, node));
        for mut node in 0..links.len() {
            while let [1, parent] = links[node] {
                let [count, others] = links[parent as usize];
                (links[node][0], links[parent as usize]) = (0, [count - 1, others ^ node as u32]);
                self.walker.set_exit(node, parent as usize);
                node = parent as usize;
            }
        }
        Ok(())
    }
}

impl Method for Wilson {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        self.grow(stream, work)?;
        let Tables { circuit, ends, .. } = &*self.tables;
        let leads = |from: u32, to: u32| self.walker.exit(from as usize) == to as usize;
        let present = circuit.draw(ends.iter().map(|&[a, b]| leads(a, b) | leads(b, a)), stream)?;
        // Writing every edge and keeping those present avoids a branch that cannot be predicted.
        out.make_room(present.len())?;
        out.resize(present.len(), 0);
        let mut length = 0;
        for (edge, present) in present.into_iter().enumerate() {
            out[length] = edge;
            length += usize::from(present);
        }
        out.truncate(length);
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self {
            tables: self.tables.clone(),
            walker: self.walker.fork()?,
            regrower: None,
        }))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;
    use crate::graph::Graph;
    use crate::kernel::classical::SpanningTree;
    use crate::law::{Law, Size};
    use crate::random::stream;
    use crate::work::Control;

    /// A tree of this strip takes about a million steps.
    #[test]
    fn slow_walks_are_refused_where_there_is_no_factor() {
        let edges = (3..3000).flat_map(|vertex| [1, 2, 3].map(|back| (vertex - back, vertex, 1.0)));
        let kernel =
            Arc::new(SpanningTree::new(Graph::joining(3000, edges), Control::default()).unwrap());
        let law = Law::new(kernel, Size::Any { expected: None }, &Default::default(), 1.0).unwrap();
        let work = Control::default().start();
        let draw = |most_steps| {
            let circuit = Circuit::new(&law, graph_of(&law)?, &work)?;
            circuit.core.network().forgo_factor();
            Wilson::new(circuit, most_steps)?.draw(&mut stream(1, 0), &work, &mut Vec::new())
        };
        assert!(draw(1e9).is_ok());
        let error = draw(2e4).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains("random walks"));
    }
}
