//! The single steps of a random walk.

use std::sync::Arc;

use rand::Rng;

use super::Network;
use crate::error::Result;
use crate::memory;
use crate::random::Stream;

/// Where a step leads, and 64 random bits that are independent of that.
pub(super) type Step = (u32, u64);

/// One of a node's equally likely slots, which two arcs share (Walker's alias method).
#[derive(Clone, Copy, Default)]
struct Slot {
    /// The first head is taken if 64 random bits fall below this.
    cut: u64,
    heads: [u32; 2],
}

/// Picks neighbours in proportion to weight, in constant time.
#[derive(Clone)]
pub(super) struct Steps {
    pub network: Arc<Network>,
    /// One an arc; empty if all weights are equal.
    slots: Arc<Vec<Slot>>,
}

impl Steps {
    pub fn new(network: Arc<Network>) -> Result<Self> {
        Ok(Self { slots: Arc::new(slots(&network)?), network })
    }

    /// A function that steps from a node with an edge. It holds its tables in registers.
    #[inline(always)]
    pub fn stepper(&self) -> impl Fn(usize, &mut Stream) -> Step {
        let (starts, heads, slots) =
            (&self.network.starts[..], &self.network.heads[..], &self.slots[..]);
        #[inline(always)]
        move |node, stream| {
            let (end, start) = (starts[node + 1], starts[node]);
            let scaled = u128::from(stream.next_u64()) * u128::from(end - start);
            let (arc, fraction) = (start as usize + (scaled >> 64) as usize, scaled as u64);
            match slots.get(arc) {
                None => (heads[arc], fraction),
                Some(slot) => (slot.heads[usize::from(fraction >= slot.cut)], stream.next_u64()),
            }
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
