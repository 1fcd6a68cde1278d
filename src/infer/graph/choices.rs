//! A best set in the making.

use super::Killing;
use crate::error::Result;
use crate::memory;

pub(super) struct Choices<'a> {
    pub killing: &'a Killing,
    /// The chosen nodes, and how many there are to be.
    pub nodes: Vec<usize>,
    pub k: usize,
    pub is_chosen: Vec<bool>,
    /// By node: the quality, or 0 once it cannot be chosen.
    pub quality: Vec<f64>,
    /// For each component, how many of its nodes are not chosen.
    unchosen: Vec<usize>,
}

impl<'a> Choices<'a> {
    /// Just the included nodes.
    pub fn new(killing: &'a Killing, k: usize) -> Result<Self> {
        let network = &*killing.laplacian.network;
        let mut choices = Self {
            killing,
            nodes: memory::with_capacity(k)?,
            k,
            is_chosen: memory::zeroed(network.nodes())?,
            quality: memory::zeroed(network.nodes())?,
            unchosen: memory::collected(network.components().map(|nodes| nodes.len()))?,
        };
        killing
            .drawable()
            .for_each(|node| choices.quality[node] = killing.quality(node).unwrap_or(0.0));
        killing.pins.iter().for_each(|&node| choices.take(node));
        Ok(choices)
    }

    /// How many more nodes are to be chosen.
    pub fn missing(&self) -> usize {
        self.k - self.nodes.len()
    }

    pub fn take(&mut self, node: usize) {
        let (component, nodes) = self.killing.laplacian.network.component_of(node);
        self.nodes.push(node);
        (self.is_chosen[node], self.quality[node]) = (true, 0.0);
        self.unchosen[component] -= 1;
        if self.unchosen[component] == 1 {
            self.quality[nodes].fill(0.0);
        }
    }
}
