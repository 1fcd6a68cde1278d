//! A law on the pseudo-inverse, restated as a random forest.
//!
//! Join each node to the ground by an edge of weight κ = z · mass · quality², and pin the included
//! nodes to it. The roots of a random forest, less one in each component, are then the DPP of zL.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use num_complex::Complex64;

use crate::error::{ErrorKind, Result, ensure, failure};
use crate::graph::Laplacian;
use crate::graph::factor::{Factor, Scalar};
use crate::kernel::graph::{LaplacianPinv, Minor};
use crate::law::{Law, Size};
use crate::memory::{self, Grow};
use crate::scaling::{Aim, Moments, tune};
use crate::work::Work;

/// κ stays below this, and counts as 0 below its reciprocal.
const LARGEST_RATE: f64 = 1e290;

pub(crate) fn is_pinv(law: &Law) -> bool {
    law.kernel.downcast_ref::<LaplacianPinv>().is_some()
}

/// The rates at which walks are killed, up to the scale z.
pub(crate) struct Killing {
    pub laplacian: Arc<Laplacian>,
    /// The included nodes.
    pub pins: Vec<usize>,
    /// By node: its quality, or -1 if it is included. It is empty if all are 1.
    quality: Vec<f64>,
    /// The components from which anything more can be drawn, largest first.
    pub live: Vec<Range<usize>>,
    /// The most nodes that a draw can have besides the included ones.
    pub rank: usize,
    /// What the size of a draw should be, besides them. `None` leaves z at 1.
    pub aim: Option<Aim>,
    /// The largest ln z.
    pub highest: f64,
}

impl Killing {
    /// Fails if the law has no set.
    pub fn new(law: &Law) -> Result<Self> {
        let pinv = law.kernel.downcast_ref::<LaplacianPinv>();
        let laplacian =
            pinv.ok_or_else(|| failure!(Internal, "not a pseudo-inverse"))?.laplacian.clone();
        let network = &*laplacian.network;
        if let Some(item) = laplacian.whole_component(&law.include)? {
            return Err(failure!(
                Infeasible,
                "the whole component of {} is included, but every draw leaves out a vertex of each \
                 component, and so every isolated vertex",
                law.kernel.describe(item)
            ));
        }
        let pins = memory::collected(law.include.iter().map(|&item| network.node(item)))?;
        let conditioned =
            if law.quality.is_none() && pins.is_empty() { 0 } else { network.nodes() };
        let mut quality =
            memory::collected((0..conditioned).map(|node| law.quality_of(network.vertex(node))))?;
        pins.iter().for_each(|&node| quality[node] = -1.0);

        let (mut live, mut rank) = (Vec::new(), 0);
        for nodes in network.components() {
            let own = quality.get(nodes.clone()).unwrap_or_default();
            let pinned = own.iter().filter(|&&quality| quality < 0.0).count();
            let excluded = own.iter().filter(|&&quality| quality == 0.0).count();
            let room = nodes.len() - pinned - excluded.max(1);
            if room > 0 {
                rank += room;
                live.try_push(nodes)?;
            }
        }
        live.sort_unstable_by_key(|nodes| (Reverse(nodes.len()), nodes.start));
        let aim = match law.size {
            Size::Fixed(k) => {
                ensure!(
                    k - pins.len() <= rank,
                    Infeasible,
                    "k = {k}, but the kernel has rank {}: every draw leaves out a vertex of each of \
                     the graph's {} components, and any that are excluded",
                    rank + pins.len(),
                    network.components().len()
                );
                Some(Aim::Likely(k - pins.len()))
            }
            Size::Any { expected } => expected.map(|mean| Aim::Mean(mean - pins.len() as f64)),
        };
        let mut killing = Self { laplacian, pins, quality, live, rank, aim, highest: 0.0 };
        let largest = |values: &[f64]| values.iter().fold(0.0, |most: f64, &value| most.max(value));
        let best_quality = if conditioned > 0 { largest(&killing.quality) } else { 1.0 };
        let log_rate = largest(&killing.laplacian.mass).ln() + 2.0 * best_quality.ln();
        killing.highest = (LARGEST_RATE.ln() - log_rate).min(1400.0);
        ensure!(
            aim.is_some() || killing.highest >= 0.0,
            TooLarge,
            "the qualities are too large for double precision; scale them, or set \"expected_size\""
        );
        Ok(killing)
    }

    /// The size of every draw besides the included nodes, if it is fixed.
    pub fn wanted(&self) -> Option<usize> {
        match self.aim {
            Some(Aim::Likely(wanted)) => Some(wanted),
            _ => None,
        }
    }

    /// Whether no node has a quality or is included.
    pub fn is_plain(&self) -> bool {
        self.quality.is_empty()
    }

    /// A node's quality, or `None` if it is included.
    #[inline]
    pub fn quality(&self, node: usize) -> Option<f64> {
        Some(self.quality.get(node).copied().unwrap_or(1.0)).filter(|&quality| quality >= 0.0)
    }

    /// κ by node at the scale ln z, or `None` for an included node.
    #[inline]
    pub fn rates(&self, log_z: f64) -> impl Fn(usize) -> Option<f64> + Copy {
        let root_z = (log_z / 2.0).exp();
        move |node| {
            let scaled = self.quality(node)? * root_z;
            let rate = self.laplacian.mass[node] * scaled * scaled;
            Some(if rate < LARGEST_RATE.recip() { 0.0 } else { rate })
        }
    }

    /// The nodes that may be drawn.
    pub fn drawable(&self) -> impl Iterator<Item = usize> {
        self.live.iter().cloned().flatten().filter(|&node| self.quality(node) > Some(0.0))
    }

    /// A scale at which draws are about as large as they should be, or larger: there, the walks
    /// that are killed at their first step would be enough.
    pub fn first_guess(&self) -> Result<f64> {
        let size = match self.aim {
            None => return Ok(0.0),
            Some(Aim::Likely(size)) => size,
            Some(Aim::Mean(mean)) => mean.ceil() as usize,
        };
        let (network, count) = (&*self.laplacian.network, self.drawable().count());
        let Some(any) = self.drawable().next() else { return Ok(0.0) };
        let size = size.saturating_add(self.live.len()).min(count);
        let quality = self.quality(any).unwrap_or(1.0);
        let odds = size as f64 / (count + 1 - size) as f64;
        let start =
            (odds * network.degree(any)).ln() - self.laplacian.mass[any].ln() - 2.0 * quality.ln();
        let tuned = tune(Aim::Likely(size), count, start, self.highest, |log_z| {
            let (rates, mut moments) = (self.rates(log_z), Moments::default());
            self.drawable().for_each(|node| {
                let rate = rates(node).unwrap_or(0.0);
                let chance = rate / (rate + network.degree(node));
                moments.mean += chance;
                moments.variance += chance * (1.0 - chance);
            });
            Ok(moments)
        });
        match tuned {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(self.highest),
            tuned => Ok(tuned?.0),
        }
    }

    /// The factor at the scale z · `turn`.
    pub fn factor<T: Scalar>(&self, log_z: f64, turn: T, work: &Work) -> Result<Factor<T>> {
        let rates = self.rates(log_z);
        Factor::new(&self.laplacian.network, |node| Some(turn * T::from(rates(node)?)), work)
    }

    /// The total weight of the DPP whose factor this is.
    pub fn total<T: Scalar + Into<Complex64>>(
        &self,
        log_z: f64,
        factor: Factor<T>,
    ) -> Result<Minor<T>> {
        let rates = self.rates(log_z);
        Minor::new(&self.laplacian, factor, |node| rates(node) != Some(0.0))
    }

    /// The mean and variance of a draw's size, from the characteristic function at a small angle.
    fn moments(&self, log_z: f64, work: &Work) -> Result<Moments> {
        const ANGLE: f64 = 1e-5;
        let total = self.total(log_z, self.factor(log_z, 1.0, work)?)?;
        let turned = self.total(log_z, self.factor(log_z, Complex64::cis(ANGLE), work)?)?;
        let log_ratio = turned.log_over(&total);
        let mean = (log_ratio.im / ANGLE).clamp(0.0, self.rank as f64);
        let variance = -2.0 * log_ratio.re / (ANGLE * ANGLE);
        // The variance of a sum of coins is at most this, and near it at both extremes.
        let most = mean * (1.0 - mean / self.rank as f64);
        Ok(Moments { mean, variance: if most < 0.01 { most } else { variance.clamp(0.0, most) } })
    }

    /// The ln z that the law calls for, found by factoring, and the moments there.
    pub fn exact_scale(&self, work: &Work) -> Result<(f64, Moments)> {
        let Some(aim) = self.aim else { return Ok((0.0, Moments::default())) };
        tune(aim, self.rank, self.first_guess()?, self.highest, |log_z| {
            let found = self.moments(log_z, work)?;
            Ok(match aim {
                // The mean is known no better than this.
                Aim::Mean(mean) if (found.mean - mean).abs() <= 1e-10 * mean => {
                    Moments { mean, ..found }
                }
                _ => found,
            })
        })
    }
}
