//! Recognising, in linear time, a graph whose factor fills up. Ordering such a graph to find that
//! out would take minutes.

use crate::error::Result;
use crate::graph::Network;
use crate::memory;
use crate::work::Work;

/// Whether a node has so many edges that it may as well be eliminated last.
fn is_hub(network: &Network, node: usize) -> bool {
    network.arcs(node).len().pow(2) > 100 * network.nodes()
}

/// Whether a breadth-first search meets a front of over `width` nodes with three edges or more.
/// Hubs are left out: they widen every front, but add only a row each to the factor.
pub(crate) fn is_tangled(network: &Network, width: usize, work: &Work) -> Result<bool> {
    let count = network.nodes();
    if network.heads.len() < 2 * (count + width) || count < width {
        return Ok(false);
    }

    let mut seen = memory::collected((0..count).map(|node| is_hub(network, node)))?;
    let mut queue: Vec<u32> = memory::with_capacity(count)?;
    // Counting only nodes that are reached twice passes over trees, however bushy.
    let mut arrivals: Vec<u8> = memory::zeroed(count)?;
    let mut done = 0;
    for seed in 0..count {
        if !std::mem::replace(&mut seen[seed], true) {
            queue.push(seed as u32);
        }
        while done < queue.len() {
            let front = done..queue.len();
            for place in front.clone() {
                work.tick("analysing", place as u64, count as u64)?;
                for (next, _) in network.neighbours(queue[place] as usize) {
                    arrivals[next] = arrivals[next].saturating_add(1);
                    if !std::mem::replace(&mut seen[next], true) {
                        queue.push(next as u32);
                    }
                }
            }
            done = front.end;
            let is_knot = |&&node: &&u32| {
                arrivals[node as usize] > 1 && network.arcs(node as usize).len() > 2
            };
            if queue[done..].iter().filter(is_knot).count() > width {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
