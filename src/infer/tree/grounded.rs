//! A circuit in which chosen items are grounded, one at a time.

use std::ops::Range;

use super::Circuit;
use crate::error::Result;
use crate::memory;

pub(super) struct Grounded<'a> {
    pub circuit: &'a Circuit,
    /// By bundle: how many of its items are chosen.
    taken: Vec<u32>,
    /// By inner node: the conductance to ground below it.
    below: Vec<f64>,
    /// By inner node: its resistance to ground, where the last scan reached.
    resistance: Vec<f64>,
    /// The ancestors of the node where the last scan began, nearest first.
    path: Vec<u32>,
    /// How many nodes and bundles scans have visited in all.
    pub visits: usize,
}

impl<'a> Grounded<'a> {
    /// With only the included items grounded.
    pub fn new(circuit: &'a Circuit) -> Result<Self> {
        let nodes = circuit.nodes();
        let mut grounded = Self {
            circuit,
            taken: memory::zeroed(circuit.bundles.len())?,
            below: memory::collected((0..nodes).map(|node| circuit.grounding(node)))?,
            resistance: memory::zeroed(nodes)?,
            path: memory::with_capacity(nodes)?,
            visits: 0,
        };
        for node in (1..nodes).rev() {
            grounded.below[circuit.layout().parent[node] as usize] += grounded.presented(node);
        }
        Ok(grounded)
    }

    /// The conductance that a node presents to its parent. A pinned node's is already in the
    /// parent's grounding.
    fn presented(&self, node: usize) -> f64 {
        match self.circuit.grounding(node) {
            f64::INFINITY => 0.0,
            _ => (self.circuit.weight[node] + self.below[node].recip()).recip(),
        }
    }

    /// Grounds one more item of a bundle, in time proportional to its depth.
    pub fn add(&mut self, bundle: usize) {
        self.taken[bundle] += 1;
        self.propagate(bundle, 0.0, self.circuit.bundles[bundle].stem.recip());
    }

    /// Undoes an [`add`](Self::add).
    pub fn remove(&mut self, bundle: usize) {
        self.taken[bundle] -= 1;
        self.propagate(bundle, self.circuit.bundles[bundle].stem.recip(), 0.0);
    }

    fn propagate(&mut self, bundle: usize, mut old: f64, mut new: f64) {
        let mut at = Some(self.circuit.host_of(&self.circuit.bundles[bundle]));
        while let Some(node) = at.filter(|_| old != new) {
            let presented = self.presented(node);
            let rest = self.below[node] - old;
            let survives_cancellation = rest + new > 1e-6 * old;
            self.below[node] =
                if survives_cancellation { rest.max(0.0) + new } else { self.summed(node) };
            (old, new, at) = (presented, self.presented(node), self.circuit.layout().above(node));
        }
    }

    fn summed(&self, node: usize) -> f64 {
        let circuit = self.circuit;
        let chosen = circuit.bundles_of(node).filter(|&bundle| self.taken[bundle] > 0);
        let tips: f64 =
            chosen.map(|bundle| f64::from(self.taken[bundle]) / circuit.bundles[bundle].stem).sum();
        circuit.grounding(node)
            + tips
            + circuit.layout().children(node).map(|child| self.presented(child)).sum::<f64>()
    }

    #[inline]
    fn update_resistance(&mut self, node: usize) {
        let above = self.circuit.layout().above(node).map_or(0.0, |parent| self.resistance[parent]);
        self.resistance[node] = match self.below[node] {
            f64::INFINITY => 0.0,
            0.0 => above + self.circuit.weight[node],
            below => {
                let passed = 1.0 / (1.0 + self.circuit.weight[node] * below);
                passed * (passed * above + self.circuit.weight[node])
            }
        };
    }

    /// Gives `visit` each of some consecutive bundles, with the square root of the factor by which
    /// one more of its items would multiply the determinant.
    pub fn scan(&mut self, bundles: Range<usize>, mut visit: impl FnMut(usize, f64)) {
        let circuit = self.circuit;
        let Some(first) = circuit.bundles.get(bundles.start) else { return };
        let mut node = circuit.host_of(first);
        self.path.clear();
        self.path.extend(
            std::iter::successors(Some(node), |&node| circuit.layout().above(node))
                .map(|node| node as u32),
        );
        for step in (0..self.path.len()).rev() {
            self.update_resistance(self.path[step] as usize);
        }
        self.visits += self.path.len() + bundles.len();
        // In preorder, a later node's parent is on that path or has been scanned.
        for number in bundles {
            while circuit.bundles_of(node).end <= number {
                node += 1;
                self.update_resistance(node);
            }
            let bundle = &circuit.bundles[number];
            let is_left = self.taken[number] < bundle.count;
            visit(
                number,
                if is_left {
                    bundle.quality * (bundle.stem + self.resistance[node]).sqrt()
                } else {
                    0.0
                },
            );
        }
    }

    /// What [`scan`](Self::scan) gives for one bundle.
    pub fn gain(&mut self, bundle: usize) -> f64 {
        let mut found = 0.0;
        self.scan(bundle..bundle + 1, |_, gain| found = gain);
        found
    }
}
