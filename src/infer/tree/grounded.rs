//! A circuit in which chosen items are grounded, one at a time.

use std::ops::Range;

use super::Circuit;
use super::runs::{Runs, Stretch};
use crate::error::Result;
use crate::memory;
use crate::work::Work;

/// The most inner nodes that one scan may span.
pub(super) const WIDEST_SCAN: usize = 64;

/// What is known of an inner node.
#[derive(Clone, Copy, Default)]
struct Node {
    /// Its conductance to ground, but for the way through its first child.
    side: f64,
    /// If it starts a run: what that adds to its parent's `side`.
    presented: f64,
    /// Its resistance to ground, after this many changes.
    resistance: f64,
    as_of: u64,
}

pub(super) struct Grounded<'a> {
    circuit: &'a Circuit,
    /// By bundle: how many of its items are chosen.
    taken: Vec<u8>,
    nodes: Vec<Node>,
    /// By inner node: the first node after its run.
    run_end: Vec<u32>,
    runs: Runs,
    changes: u64,
    /// Nodes that wait for the resistance above their runs; a path has few runs.
    waiting: Vec<usize>,
}

fn stretch_of(circuit: &Circuit, node: usize, below: f64) -> Stretch {
    match circuit.grounding(node) {
        f64::INFINITY => Stretch::PINNED,
        _ => Stretch::branch(circuit.weight[node], below),
    }
}

impl<'a> Grounded<'a> {
    /// With only the included items grounded.
    pub fn new(circuit: &'a Circuit, work: &Work) -> Result<Self> {
        let (count, layout) = (circuit.nodes(), circuit.layout());
        let mut nodes = memory::filled(count, Node::default())?;
        let mut run_end = memory::zeroed(count)?;
        let (mut end, mut load) = (count, 0.0);
        for node in (0..count).rev() {
            Circuit::tick(node, work)?;
            run_end[node] = end as u32;
            nodes[node].side += circuit.grounding(node);
            load = stretch_of(circuit, node, nodes[node].side + load).conductance;
            if let Some(parent) = layout.above(node).filter(|parent| parent + 1 != node) {
                nodes[parent].side += load;
                (nodes[node].presented, end, load) = (load, node, 0.0);
            }
        }
        let runs = Runs::new((0..count).map(|node| stretch_of(circuit, node, nodes[node].side)))?;
        let taken = memory::zeroed(circuit.bundles.len())?;
        Ok(Self { circuit, taken, nodes, run_end, runs, changes: 1, waiting: Vec::new() })
    }

    fn run_of(&self, node: usize) -> Range<usize> {
        self.circuit.layout().run_start[node] as usize..self.run_end[node] as usize
    }

    /// Grounds one more item of a bundle, in O(log² n).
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
        self.changes += 1;
        let circuit = self.circuit;
        let mut at = Some(circuit.host_of(&circuit.bundles[bundle]));
        while let Some(node) = at.filter(|_| old != new) {
            let rest = self.nodes[node].side - old;
            let survives_cancellation = rest + new > 1e-6 * old;
            let side = if survives_cancellation { rest.max(0.0) + new } else { self.summed(node) };
            self.nodes[node].side = side;
            let run = self.run_of(node);
            self.runs.set(node, run.clone(), stretch_of(circuit, node, side));
            new = self.runs.stretch(run.clone()).conductance;
            old = std::mem::replace(&mut self.nodes[run.start].presented, new);
            at = circuit.layout().above(run.start);
        }
    }

    fn summed(&self, node: usize) -> f64 {
        let circuit = self.circuit;
        let chosen = circuit.bundles_of(node).filter(|&bundle| self.taken[bundle] > 0);
        let tips =
            chosen.map(|bundle| f64::from(self.taken[bundle]) / circuit.bundles[bundle].stem);
        let runs = circuit.layout().children(node).skip(1).map(|child| self.nodes[child].presented);
        circuit.grounding(node) + tips.chain(runs).sum::<f64>()
    }

    /// What the rest of its run presents to a node.
    fn load(&self, node: usize) -> f64 {
        self.runs.stretch(node + 1..self.run_end[node] as usize).conductance
    }

    fn note(&mut self, node: usize, resistance: f64) {
        (self.nodes[node].resistance, self.nodes[node].as_of) = (resistance, self.changes);
    }

    /// The resistance to ground of a node's parent.
    #[inline]
    fn resistance_above(&mut self, node: usize) -> f64 {
        let layout = self.circuit.layout();
        let mut at = layout.above(node);
        while let Some(node) = at.filter(|&node| self.nodes[node].as_of != self.changes) {
            self.waiting.push(node);
            at = layout.above(layout.run_start[node] as usize);
        }
        let mut resistance = at.map_or(0.0, |known| self.nodes[known].resistance);
        while let Some(node) = self.waiting.pop() {
            let own = stretch_of(self.circuit, node, self.nodes[node].side + self.load(node));
            let upper = self.runs.stretch(self.run_of(node).start..node);
            resistance = upper.onto(own).resistance_under(resistance);
            self.note(node, resistance);
        }
        resistance
    }

    /// The most gainful of some consecutive bundles, whose hosts span at most [`WIDEST_SCAN`]
    /// nodes. A gain is the square root of the factor by which one more item would multiply the
    /// determinant.
    pub fn scan(&mut self, bundles: Range<usize>) -> (f64, usize) {
        let circuit = self.circuit;
        let host = |bundle: usize| circuit.host_of(&circuit.bundles[bundle]);
        let (first, last) = (host(bundles.start), host(bundles.end - 1));
        let mut stretches = [Stretch::PINNED; WIDEST_SCAN];
        let mut load = self.load(last);
        for node in (first..=last).rev() {
            stretches[node - first] = stretch_of(circuit, node, self.nodes[node].side + load);
            let starts_run = self.run_of(node).start == node;
            load = if starts_run { 0.0 } else { stretches[node - first].conductance };
        }
        let mut best = (0.0, bundles.start);
        for node in first..=last {
            let resistance = stretches[node - first].resistance_under(self.resistance_above(node));
            self.note(node, resistance);
            let own = circuit.bundles_of(node);
            for number in own.start.max(bundles.start)..own.end.min(bundles.end) {
                let bundle = &circuit.bundles[number];
                let gain = bundle.quality * (bundle.stem + resistance).sqrt();
                if gain > best.0 && u32::from(self.taken[number]) < bundle.count {
                    best = (gain, number);
                }
            }
        }
        best
    }
}
