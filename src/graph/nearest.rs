//! Each vertex's nearest chosen vertex.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Graph;
use crate::error::Result;
use crate::memory;
use crate::work::Control;

/// The chosen vertex that is nearest to some vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    /// The chosen vertex. Of several that are equally near, it is the lowest.
    pub vertex: usize,
    /// The sum of 1/weight along the shortest way there.
    pub distance: f64,
}

impl Graph {
    /// For each vertex, the nearest of `chosen`: `None` if its component holds none of them.
    pub fn nearest(&self, chosen: &[usize], control: &Control) -> Result<Vec<Option<Nearest>>> {
        let (network, work) = (self.network(), control.start());
        // Distances are not negative, so their bits sort as they do.
        let unreached = (f64::INFINITY.to_bits(), u32::MAX);
        let mut best = memory::filled(self.vertices(), unreached)?;
        let mut queue = BinaryHeap::new();
        let offer = |queue: &mut BinaryHeap<_>, best: &mut (u64, u32), offered, node: usize| {
            if offered < *best {
                *best = offered;
                if queue.len() == queue.capacity() {
                    memory::attempt(32 * queue.len(), || queue.try_reserve(1).ok())?;
                }
                queue.push(Reverse((offered.0, offered.1, node as u32)));
            }
            Result::Ok(())
        };
        for &vertex in chosen {
            self.check_vertex(vertex)?;
            let node = network.node(vertex);
            offer(&mut queue, &mut best[node], (0, vertex as u32), node)?;
        }
        let mut settled = 0;
        while let Some(Reverse((bits, source, node))) = queue.pop() {
            if best[node as usize] != (bits, source) {
                continue;
            }
            settled += 1;
            work.tick("measuring distances", settled, best.len() as u64)?;
            for (next, weight) in network.neighbours(node as usize) {
                let distance = f64::from_bits(bits) + (weight * network.unit).recip();
                offer(&mut queue, &mut best[next], (distance.to_bits(), source), next)?;
            }
        }
        memory::collected((0..self.vertices()).map(|vertex| {
            let (bits, source) = best[network.node(vertex)];
            let nearest = Nearest { vertex: source as usize, distance: f64::from_bits(bits) };
            (source != unreached.1).then_some(nearest)
        }))
    }
}
