//! Recognising, in linear time, a graph whose factor is far too large. Ordering such a graph to
//! find that out would take minutes, and could not be cancelled.

use crate::error::Result;
use crate::graph::Network;
use crate::memory;
use crate::work::Work;

/// Meshes of a hundred million vertices have narrower fronts than this.
const WIDEST_FRONT: usize = 100_000;

/// Whether a breadth-first search meets a very wide front of nodes with three edges or more. Hubs
/// are left out: they widen every front, but add only a row each to the factor.
pub(super) fn is_hopeless(network: &Network, work: &Work) -> Result<bool> {
    let count = network.nodes();
    if network.heads.len() < 2 * (count + WIDEST_FRONT) || count < WIDEST_FRONT {
        return Ok(false);
    }
    let is_hub = |node: usize| network.arcs(node).len() > 10 * count.isqrt();
    let mut seen = memory::collected((0..count).map(is_hub))?;
    let mut queue: Vec<u32> = memory::with_capacity(count)?;
    // Counting only nodes that are reached twice passes over trees, however bushy.
    let mut arrivals: Vec<u8> = memory::zeroed(count)?;
    let mut done = 0;
    for seed in 0..count {
        if !std::mem::replace(&mut seen[seed], true) {
            queue.push(seed as u32);
        }
        while done < queue.len() {
            work.tick("analysing", done as u64, count as u64)?;
            let front = done..queue.len();
            for place in front.clone() {
                for (next, _) in network.neighbours(queue[place] as usize) {
                    arrivals[next] = arrivals[next].saturating_add(1);
                    if !std::mem::replace(&mut seen[next], true) {
                        queue.push(next as u32);
                    }
                }
            }
            done = front.end;
            let is_tangled = |&&node: &&u32| {
                arrivals[node as usize] > 1 && network.arcs(node as usize).len() > 2
            };
            if queue[done..].iter().filter(is_tangled).count() > WIDEST_FRONT {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
