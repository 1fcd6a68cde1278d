//! Picking a node of a component in proportion to weights.

use std::ops::Range;

use rand::RngExt;

use crate::error::Result;
use crate::memory;
use crate::random::Stream;

pub(super) struct Lottery {
    /// By node: the sum of the weights up to it, within its component.
    sums: Vec<f64>,
}

impl Lottery {
    pub fn new(components: &[Range<usize>], weight: impl Fn(usize) -> f64) -> Result<Self> {
        let mut sums = memory::zeroed(components.iter().map(|nodes| nodes.end).max().unwrap_or(0))?;
        for nodes in components {
            let mut sum = 0.0;
            for node in nodes.clone() {
                sum += weight(node);
                sums[node] = sum;
            }
        }
        Ok(Self { sums })
    }

    pub fn pick(&self, nodes: &Range<usize>, stream: &mut Stream) -> usize {
        let sums = &self.sums[nodes.clone()];
        let total = sums[sums.len() - 1];
        let ticket = total * stream.random::<f64>();
        nodes.start + sums.partition_point(|&sum| sum <= ticket && sum < total)
    }
}
