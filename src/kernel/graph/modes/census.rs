//! How many of a diffusion's modes matter, at far less than the cost of finding them. A mode's
//! *depth* is minus the logarithm of its weight.

use once_cell::sync::OnceCell;

use super::{Diffusion, Root};
use crate::error::Result;
use crate::graph::modes::WIDTH;
use crate::graph::{Laplacian, once};
use crate::random::stream;
use crate::work::Work;
use crate::{linalg, memory};

/// Weights within e to this of each other are safe for methods that work from entries, and too
/// level for any to be dropped.
pub(crate) const LEVEL: f64 = 14.0;
/// Modes are counted down to multiples of this depth.
const STEP: f64 = 2.0;

/// What has been worked out so far.
#[derive(Default)]
pub(super) struct Census {
    counts: [OnceCell<Option<f64>>; 20],
    least_trace: OnceCell<f64>,
}

impl Diffusion {
    /// About how many modes lie within a depth, from one block of random vectors. `None` if the
    /// first few modes would be found sooner.
    pub(crate) fn count_within(&self, depth: f64, work: &Work) -> Result<Option<f64>> {
        let (size, counts) = (self.laplacian.size(), &self.census.counts);
        let steps = ((depth / STEP) as usize).clamp(1, counts.len());
        let count = || {
            let seconds = WIDTH as f64 * self.feature_seconds(1.0, work)?;
            if seconds > 2.0 * self.first_modes_seconds(0, work)? {
                return Ok(None);
            }
            let mut table = memory::zeroed(size * WIDTH)?;
            let root = Root::of_projection(self, STEP * steps as f64, work)?;
            root.features(&mut table, &mut stream(0, 0), work)?;
            Ok(Some(linalg::dot(&table, &table) / WIDTH as f64))
        };
        once(&counts[steps - 1], count).copied()
    }

    /// Whether the k-th eigenvalue of the kernel is sure to be far above rounding.
    pub(crate) fn is_level(&self, k: usize, work: &Work) -> Result<bool> {
        if self.exponent() < LEVEL {
            return Ok(true);
        }
        // Each diagonal entry adds its own rounding, so a larger graph can afford less depth.
        let depth = (1e7 / self.laplacian.size() as f64).ln().min(8.0);
        let count = self.count_within(depth, work)?.map_or_else(|| self.least_trace(), Ok)?;
        Ok(count > 1.3 * k as f64 + 10.0)
    }

    /// Whether the modes within a depth are clearly more than `most`.
    pub(super) fn needs_more_than(&self, most: usize, depth: f64, work: &Work) -> Result<bool> {
        if most >= self.laplacian.size() || depth < STEP {
            return Ok(false);
        }
        let nulls = self.laplacian.network.components().len() as f64;
        let moving = match self.count_within(depth, work)? {
            Some(count) => count - 1.5 * count.sqrt() - nulls,
            // Even on a path, the count is the trace times the root of the depth.
            None => depth.min(16.0).sqrt() * (self.least_trace()? - nulls - 3.0),
        };
        Ok(moving > most as f64 - nulls)
    }

    fn least_trace(&self) -> Result<f64> {
        once(&self.census.least_trace, || self.trace_of_clusters()).copied()
    }

    /// The trace is at least the sum of exp(-time × energy) over any orthonormal vectors (Peierls).
    /// Here each is level on a cluster, joined by the edges that heat crosses within the time.
    fn trace_of_clusters(&self) -> Result<f64> {
        let Laplacian { network, mass, .. } = &self.laplacian;
        let mut seeds = memory::filled(network.nodes(), usize::MAX)?;
        let (mut cluster, mut trace) = (memory::with_capacity(network.nodes())?, 0.0);
        for seed in 0..network.nodes() {
            if seeds[seed] != usize::MAX {
                continue;
            }
            seeds[seed] = seed;
            cluster.clear();
            cluster.push(seed);
            let mut place = 0;
            while let Some(&node) = cluster.get(place) {
                for (next, weight) in network.neighbours(node) {
                    if seeds[next] == usize::MAX
                        && self.time() * weight > mass[node].min(mass[next])
                    {
                        seeds[next] = seed;
                        cluster.push(next);
                    }
                }
                place += 1;
            }
            let edges = cluster.iter().flat_map(|&node| network.neighbours(node));
            let cut: f64 = edges.filter(|&(next, _)| seeds[next] != seed).map(|edge| edge.1).sum();
            trace +=
                (-self.time() * cut / cluster.iter().map(|&node| mass[node]).sum::<f64>()).exp();
        }
        Ok(trace)
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::graph::Graph;
    use crate::work::Control;

    /// The shorter time goes by a series in the Laplacian, and the longer by a factor.
    #[test]
    fn a_count_is_near_that_of_a_cycles_known_modes() {
        let (size, work) = (20_000, Control::default().start());
        for time in [30.0, 3000.0] {
            let graph = Graph::joining(size, (0..size).map(|node| (node, (node + 1) % size, 1.0)));
            let kernel = Diffusion::new(graph, time, &Default::default()).unwrap();
            let depth = |mode: usize| time * (1.0 - (2.0 * PI * mode as f64 / size as f64).cos());
            let known = (0..size).filter(|&mode| depth(mode) < 16.0).count();
            let count = kernel.count_within(16.0, &work).unwrap().unwrap();
            assert!((count / known as f64 - 1.0).abs() < 0.08, "{count} for {known}");
            assert!(kernel.needs_more_than(known * 3 / 4, 16.0, &work).unwrap());
            assert!(!kernel.needs_more_than(known, 16.0, &work).unwrap());
            assert!(!kernel.is_level(known, &work).unwrap());
        }
    }
}
