//! Loop-erased random walks, from which Wilson's algorithm grows a random forest.

use std::sync::Arc;

use rand::Rng;

use super::Network;
use crate::error::{Result, ensure};
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// One of a node's equally likely slots, which two arcs share (Walker's alias method).
#[derive(Clone, Copy, Default)]
struct Slot {
    /// The first head is taken if 64 random bits fall below this.
    cut: u64,
    heads: [u32; 2],
}

/// Counts steps, reports progress, and fails with `TooLarge` when a limit is passed.
pub(crate) struct Meter<'a> {
    work: &'a Work,
    steps: u64,
    next_check: u64,
    limit: u64,
}

impl<'a> Meter<'a> {
    pub fn new(limit: u64, work: &'a Work) -> Self {
        Self { work, steps: 0, next_check: limit.min(1 << 16), limit }
    }

    /// The steps so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    #[inline(always)]
    pub fn count(&mut self, steps: u64) -> Result<()> {
        self.steps += steps;
        if self.steps >= self.next_check {
            self.next_check = Self::check(self.steps, self.limit, self.work)?;
        }
        Ok(())
    }

    #[cold]
    fn check(steps: u64, limit: u64, work: &Work) -> Result<u64> {
        ensure!(steps < limit, TooLarge, "random walks on this graph need over {limit} steps");
        work.tick("walking", steps, 0)?;
        Ok(limit.min(steps + (1 << 16)))
    }
}

/// A forest that grows by walks.
pub(crate) struct Walker {
    network: Arc<Network>,
    /// One an arc; empty if all weights are equal.
    slots: Arc<Vec<Slot>>,
    /// Where the walks last went from each node. Following these erases the loops.
    exits: Vec<u32>,
    /// One bit a node: whether it is in the forest.
    members: Vec<u64>,
}

impl Walker {
    pub fn new(network: Arc<Network>) -> Result<Self> {
        let slots = Arc::new(slots(&network)?);
        Self::sharing(network, slots)
    }

    /// A copy for another thread, which shares the large tables.
    pub fn fork(&self) -> Result<Self> {
        Self::sharing(self.network.clone(), self.slots.clone())
    }

    fn sharing(network: Arc<Network>, slots: Arc<Vec<Slot>>) -> Result<Self> {
        let (exits, members) =
            (memory::zeroed(network.nodes())?, memory::zeroed(network.nodes() / 64 + 1)?);
        Ok(Self { network, slots, exits, members })
    }

    /// Empties the forest.
    pub fn clear(&mut self) {
        self.members.fill(0);
    }

    /// Makes a node part of the forest.
    #[inline(always)]
    pub fn plant(&mut self, node: usize) {
        self.members[node / 64] |= 1 << (node % 64);
    }

    /// Whether a node is in the forest.
    #[inline(always)]
    pub fn holds(&self, node: usize) -> bool {
        self.members[node / 64] >> (node % 64) & 1 == 1
    }

    /// The first node from `node` on that is outside the forest. It may be past the last node.
    #[inline(always)]
    pub fn next_outside(&self, node: usize) -> usize {
        let mut word = node / 64;
        let mut outside = !self.members[word] & u64::MAX << (node % 64);
        while outside == 0 {
            word += 1;
            outside = !self.members[word];
        }
        64 * word + outside.trailing_zeros() as usize
    }

    /// Where a walk last went from a node: in the forest, its parent, unless it is a root.
    #[inline(always)]
    pub fn exit(&self, node: usize) -> usize {
        self.exits[node] as usize
    }

    /// Records a step of a walk that the caller steers.
    pub fn set_exit(&mut self, node: usize, next: usize) {
        self.exits[node] = next as u32;
    }

    /// A neighbour in proportion to weight, and 64 random bits that are independent of it.
    #[inline(always)]
    fn step(&self, node: usize, stream: &mut Stream) -> (u32, u64) {
        let arcs = self.network.arcs(node);
        let scaled = u128::from(stream.next_u64()) * (arcs.end - arcs.start) as u128;
        let (arc, fraction) = (arcs.start + (scaled >> 64) as usize, scaled as u64);
        match self.slots.get(arc) {
            None => (self.network.heads[arc], fraction),
            Some(slot) => (slot.heads[usize::from(fraction >= slot.cut)], stream.next_u64()),
        }
    }

    /// Walks from `start`, which has an edge and is outside the forest, until the next step would
    /// enter the forest or `stops` says so. That hears of each node, 64 random bits, and whether
    /// the step from it enters the forest. Gives the last node.
    #[inline(always)]
    pub fn wander(
        &mut self,
        start: usize,
        stream: &mut Stream,
        meter: &mut Meter,
        mut stops: impl FnMut(usize, u64, bool) -> bool,
    ) -> Result<usize> {
        let mut node = start;
        loop {
            meter.count(1)?;
            let (next, bits) = self.step(node, stream);
            self.exits[node] = next;
            let arrives = self.holds(next as usize);
            if stops(node, bits, arrives) || arrives {
                return Ok(node);
            }
            node = next as usize;
        }
    }

    /// Adds the last walk, from `start` to `end` and without its loops, to the forest.
    #[inline(always)]
    pub fn graft(&mut self, start: usize, end: usize) {
        let mut node = start;
        self.plant(node);
        while node != end {
            node = self.exit(node);
            self.plant(node);
        }
    }
}

fn slots(network: &Network) -> Result<Vec<Slot>> {
    let mut slots = memory::filled(network.weights.len(), Slot::default())?;
    let widest = (0..network.nodes()).map(|node| network.arcs(node).len()).max().unwrap_or(0);
    if slots.is_empty() {
        return Ok(slots);
    }
    // Arcs with less, and with more, than one slot's worth of weight still to place.
    let (mut light, mut heavy) = (memory::with_capacity(widest)?, memory::with_capacity(widest)?);
    for node in 0..network.nodes() {
        let scale = network.arcs(node).len() as f64 / network.degree(node);
        for arc in network.arcs(node) {
            slots[arc].heads = [network.heads[arc]; 2];
            let worth = network.weights[arc] * scale;
            if worth < 1.0 { &mut light } else { &mut heavy }.push((arc, worth));
        }
        while let Some((donor, mut spare)) = heavy.pop() {
            while spare >= 1.0
                && let Some((arc, worth)) = light.pop()
            {
                slots[arc].cut = (worth * 2f64.powi(64)) as u64;
                slots[arc].heads[1] = network.heads[donor];
                spare = (spare - 1.0) + worth;
            }
            if spare < 1.0 {
                light.push((donor, spare));
            }
        }
        light.clear();
    }
    Ok(slots)
}
