//! How many of a diffusion's modes matter, and how deep they lie: see [`Density`].

use once_cell::sync::OnceCell;

use super::Diffusion;
use crate::error::Result;
use crate::graph::modes::{Density, WIDTH};
use crate::graph::{Laplacian, once};
use crate::memory;
use crate::work::Work;

/// Weights within e to this of each other are safe for methods that work from entries, and too
/// level for any to be dropped.
pub(crate) const LEVEL: f64 = 14.0;

/// What has been worked out so far.
#[derive(Default)]
pub(super) struct Census {
    density: OnceCell<Option<Density>>,
    least_trace: OnceCell<f64>,
}

impl Diffusion {
    /// `None` if the first few modes would be found sooner.
    pub(crate) fn density(&self, work: &Work) -> Result<Option<&Density>> {
        let density = once(&self.census.density, || {
            let seconds = WIDTH as f64 * self.feature_seconds(1.0, work)?;
            (seconds <= 2.0 * self.first_modes_seconds(0, work)?)
                .then(|| Density::new(&self.laplacian, self.bound, self.exponent(), work))
                .transpose()
        });
        Ok(density?.as_ref())
    }

    /// Whether draws of k items hardly use the modes below a depth.
    pub(crate) fn draws_within(&self, k: usize, depth: f64, work: &Work) -> Result<bool> {
        if self.exponent() < depth {
            return Ok(true);
        }
        // A count is noisy, and the next mode may lie far deeper.
        let size = k as f64 + 2.0 * (k as f64).sqrt() + 2.0;
        Ok(match self.density(work)? {
            Some(density) => density.log_scale(size) < depth,
            None => self.least_trace()? > size,
        })
    }

    /// About how many modes lie within a depth, or fewer.
    pub(crate) fn count_within(&self, depth: f64, work: &Work) -> Result<f64> {
        let nulls = self.laplacian.network.components().len() as f64;
        Ok(match self.density(work)? {
            Some(density) => density.count(depth) - 0.5 * density.count(depth).sqrt(),
            // Even on a path, the count is the trace times the root of the depth.
            None => nulls + depth.clamp(0.0, 16.0).sqrt() * (self.least_trace()? - nulls - 3.0),
        })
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
