//! `wilson`: spanning trees, by loop-erased random walks (Wilson 1996).

use std::cmp::Reverse;
use std::sync::Arc;

use rand::RngExt;

use crate::error::{Result, ensure};
use crate::graph::Network;
use crate::graph::factor::Factor;
use crate::graph::walk::{Meter, Walker};
use crate::infer::marginal::spanning::{Circuit, applies, edge_nodes, graph_of};
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::sampler::method::{Method, MethodEntry, Plan, Request};
use crate::work::Work;

pub(super) const ENTRY: MethodEntry =
    MethodEntry { name: "wilson", applies, chain: false, any_size: true, power: false, plan };

const SECONDS_PER_STEP: f64 = 6e-9;
/// With weights closer than this, no walk is trapped for long.
const SAFE_SPAN: f64 = 1e3;
const MOST_SECONDS: f64 = 3600.0;

fn plan<'a>(request: &'a Request, _: f64, _: &Work) -> Result<Plan<'a>> {
    let (law, graph) = (&request.law, graph_of(&request.law)?);
    let build = move |work: &Work| -> Result<Box<dyn Method>> {
        let circuit = Circuit::new(law, graph, work)?;
        let (network, ends) = (circuit.core.network().clone(), edge_nodes(&circuit.core)?);
        let roots = roots(&network)?;
        let steered = must_steer(&network, &roots, work)?;
        let tables = Arc::new(Tables { circuit, ends, roots, steered });
        Ok(Box::new(Wilson { walker: Walker::new(network)?, tables }))
    };
    // Every other method starts by solving for the whole matrix.
    let seconds = request.draws * graph.edges() as f64 * SECONDS_PER_STEP;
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

/// Whether heavy edges would hold walks for so long that a factorisation a step is quicker.
fn must_steer(network: &Network, roots: &[usize], work: &Work) -> Result<bool> {
    if network.span() < SAFE_SPAN
        || (network.span() < SAFE_SPAN.powi(3) && network.suits_gradients(work)?)
    {
        return Ok(false);
    }
    let Some(pattern) = network.pattern_if_small(work)? else { return Ok(false) };
    let factor =
        Factor::new(network, |node| roots.binary_search(&node).is_err().then_some(0.0), work)?;
    let visits = factor.inverse_diagonal(work)?.into_iter().enumerate();
    let walking =
        SECONDS_PER_STEP * visits.map(|(node, own)| own * network.degree(node)).sum::<f64>();
    let steering = network.nodes() as f64 * (pattern.factor_seconds() + pattern.solve_seconds());
    ensure!(
        walking.min(steering) < MOST_SECONDS,
        TooLarge,
        "with weights that differ by a factor of {:.0e}, a spanning tree of this graph would take \
         over an hour; narrow their range, or put the heaviest edges in \"include\"",
        network.span()
    );
    Ok(steering < walking)
}

struct Tables {
    circuit: Circuit,
    /// The nodes of each edge of the core.
    ends: Vec<[u32; 2]>,
    /// One node of each component, ascending.
    roots: Vec<usize>,
    steered: bool,
}

struct Wilson {
    tables: Arc<Tables>,
    walker: Walker,
}

impl Method for Wilson {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let (Tables { circuit, ends, roots, steered }, walker) = (&*self.tables, &mut self.walker);
        let (network, mut meter) = (circuit.core.network(), Meter::new(u64::MAX, work));
        walker.clear();
        for &root in roots {
            walker.plant(root);
            walker.set_exit(root, root);
        }
        let mut start = walker.next_outside(0);
        while start < network.nodes() {
            let end = match steered {
                true => steer(walker, network, start, stream, work)?,
                false => walker.wander(start, stream, &mut meter, |_, _, _| false)?,
            };
            walker.graft(start, end);
            start = walker.next_outside(start);
        }

        let leads = |from: u32, to: u32| walker.exit(from as usize) == to as usize;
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
        Ok(Box::new(Self { tables: self.tables.clone(), walker: self.walker.fork()? }))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}

/// Draws a loop-erased walk without its loops: each step goes to a neighbour in proportion to the
/// edge's weight times the chance of going on from there to the forest without meeting the path.
fn steer(
    walker: &mut Walker,
    network: &Network,
    start: usize,
    stream: &mut Stream,
    work: &Work,
) -> Result<usize> {
    let mut free = memory::collected((0..network.nodes()).map(|node| !walker.holds(node)))?;
    let mut node = start;
    loop {
        free[node] = false;
        let into_forest = |node| network.neighbours(node).filter(|&(next, _)| walker.holds(next));
        let sources =
            (0..free.len()).map(|node| [into_forest(node).map(|(_, weight)| weight).sum()]);
        let mut chances = memory::collected(sources)?;
        Factor::new(network, |node| free[node].then_some(0.0), work)?.solve(&mut chances);

        let (mut chosen, mut total) = (node, 0.0);
        for (next, weight) in network.neighbours(node) {
            let weight = if walker.holds(next) { weight } else { weight * chances[next][0] };
            total += weight;
            if stream.random::<f64>() * total < weight {
                chosen = next;
            }
        }
        ensure!(
            chosen != node,
            TooLarge,
            "the weights differ by more than double precision can hold"
        );
        walker.set_exit(node, chosen);
        if walker.holds(chosen) {
            return Ok(node);
        }
        node = chosen;
    }
}
