//! What each way into a diffusion costs, so that the quickest can be taken.

use super::ladder::SMALL;
use super::{Diffusion, Root};
use crate::error::Result;
use crate::graph::modes::{Flow, Heat, Modes, Seconds, WIDTH};
use crate::graph::{Laplacian, once};
use crate::random::stream;
use crate::work::Work;
use crate::{linalg, memory};

/// Weights within e to this of each other are safe for methods that work from entries, and too
/// level for any to be dropped.
pub(crate) const LEVEL: f64 = 14.0;

impl Diffusion {
    pub(super) fn seconds_on_balls(&self) -> Result<Seconds> {
        once(&self.on_balls, || Seconds::on_balls(&self.laplacian.network, self.exponent()))
            .copied()
    }

    /// For entries that do not come from the modes.
    pub(crate) fn entry_seconds(&self, work: &Work) -> Result<Seconds> {
        Ok(Heat::seconds(&self.laplacian, self.exponent(), self.seconds_on_balls()?, work)?.0)
    }

    /// For one random feature, from a root of so many `steps`.
    pub(crate) fn feature_seconds(&self, steps: f64, work: &Work) -> Result<f64> {
        let block = Flow::seconds(&self.laplacian, self.exponent() / 2.0 / steps, work)?.0;
        Ok(steps * block / WIDTH as f64 + 1e-8 * self.laplacian.size() as f64)
    }

    /// The most modes that are worth finding in place of other work of this length.
    pub(crate) fn modes_worth(&self, seconds: f64, work: &Work) -> Result<usize> {
        let (size, nulls) = (self.laplacian.size(), self.laplacian.network.components().len());
        if size <= SMALL || seconds == f64::INFINITY {
            return Ok(size);
        }
        // Modes serve later calls too, so they get the benefit of the doubt.
        let allowed = seconds + (1e-3 + seconds / 2.0).min(0.05);
        let mut most = 0;
        for quarters in 16.. {
            let count = size.min(nulls + (f64::from(quarters) / 4.0).exp2() as usize);
            if count == most || Modes::seconds(&self.laplacian, count, work)? > allowed {
                break;
            }
            most = count;
        }
        Ok(most)
    }

    /// An estimate of the trace, from one block of random features; or a number below it, if the
    /// first few modes would be found sooner than those.
    fn trace(&self, work: &Work) -> Result<f64> {
        let estimate = || {
            let (size, nulls) = (self.laplacian.size(), self.laplacian.network.components().len());
            let few_modes = Modes::seconds(&self.laplacian, size.min(nulls + 16), work)?;
            if size <= SMALL || WIDTH as f64 * self.feature_seconds(1.0, work)? > 2.0 * few_modes {
                return self.least_trace();
            }
            let mut table = memory::zeroed(size * WIDTH)?;
            Root::new(self, work)?.features(&mut table, &mut stream(0, 0), work)?;
            Ok(linalg::dot(&table, &table) / WIDTH as f64)
        };
        once(&self.trace, estimate).copied()
    }

    /// The trace is at least the sum of exp(-time × energy) over any orthonormal vectors (Peierls).
    /// Here each is level on a cluster, joined by the edges that heat crosses within the time.
    fn least_trace(&self) -> Result<f64> {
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

    /// Whether the k-th eigenvalue of the kernel is sure to be far above rounding.
    pub(crate) fn is_level(&self, k: usize, work: &Work) -> Result<bool> {
        Ok(self.exponent() < LEVEL || self.trace(work)? > 1.5 * k as f64 + 10.0)
    }

    /// Whether the modes that matter are far more than `most`, as the trace shows at less cost
    /// than a search. Even on a path they are five times the trace.
    pub(super) fn needs_more_than(&self, most: usize, work: &Work) -> Result<bool> {
        let nulls = self.laplacian.network.components().len() as f64;
        let is_more = |trace: f64| nulls + 4.0 * (trace - nulls - 3.0 * trace.sqrt()) > most as f64;
        Ok(most < self.laplacian.size() && is_more(self.trace(work)?))
    }
}
