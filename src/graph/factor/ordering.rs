//! An order of elimination that makes few new edges: approximate minimum degree (Amestoy, Davis
//! and Duff 1996). faer has one, but it can be neither cancelled nor stopped at a limit.

use super::quotient::{NONE, Node, Quotient, State};
use crate::error::Result;
use crate::graph::Network;
use crate::memory;
use crate::work::Work;

/// Each node's place in the order, or `None` as soon as the factor is seen to have more than
/// `most_entries` below its diagonal.
pub(super) fn columns(
    network: &Network,
    most_entries: f64,
    work: &Work,
) -> Result<Option<Vec<u32>>> {
    let (mut graph, count) = (Quotient::new(network)?, network.nodes());
    let (hubs, mut entries) = (count as u32 - graph.waiting, 0.0);
    let pairs = |nodes: f64| nodes * (nodes - 1.0) / 2.0;
    while graph.waiting > 0 {
        work.tick("ordering", graph.gone.len() as u64, count as u64)?;
        let Node { size, degree, .. } = graph.eliminate_one()?;
        let (size, below) = (f64::from(size), f64::from(degree + hubs));
        entries += pairs(size) + size * below;
        if entries + pairs(below) > most_entries {
            return Ok(None);
        }
    }
    children_first(&graph).map(Some)
}

/// Places each clique just after those that it absorbed, so that panels are wide.
fn children_first(graph: &Quotient) -> Result<Vec<u32>> {
    let count = graph.nodes.len();
    let mut totals = memory::collected(graph.nodes.iter().map(|node| node.size))?;
    for &gone in &graph.gone {
        if let Node { state: State::Absorbed, parent, .. } = graph.nodes[gone as usize] {
            totals[parent as usize] += totals[gone as usize];
        }
    }
    // By node: where the room for its absorbed cliques ends, and that for its merged nodes.
    let mut ends = memory::zeroed::<[u32; 2]>(count)?;
    let (mut columns, mut last_end) = (memory::zeroed(count)?, count as u32);
    let hubs = (0..count).filter(|&node| graph.nodes[node].state == State::Hub);
    for node in hubs.chain(graph.gone.iter().rev().map(|&node| node as usize)) {
        let Node { size, parent, state, .. } = graph.nodes[node];
        let end = match parent {
            NONE => &mut last_end,
            _ => &mut ends[parent as usize][usize::from(state == State::Merged)],
        };
        let own_end = std::mem::replace(end, *end - totals[node]);
        (columns[node], ends[node]) = (own_end - size, [own_end - size, own_end]);
    }
    Ok(columns)
}
