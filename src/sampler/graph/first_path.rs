//! The first path of a component's forest, whose root is left out of the draw.
//!
//! Its law is that of a killed walk from a start in proportion to mass, but with the mass of its
//! end in place of the rate there. So the root may be an excluded node, and is never included.

use std::ops::Range;

use rand::RngExt;

use crate::error::Result;
use crate::graph::solver::Solver;
use crate::graph::walk::{Meter, Walker};
use crate::infer::graph::Killing;
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// The most walks that rejection may need on average.
const MOST_RETRIES: f64 = 16.0;

/// Picks nodes of a component in proportion to weights.
pub(super) struct Lottery {
    /// By node: the sum of the weights up to it, within its component.
    sums: Vec<f64>,
}

impl Lottery {
    pub fn new(killing: &Killing, weight: impl Fn(usize) -> f64) -> Result<Self> {
        let mut sums = memory::zeroed(killing.laplacian.size())?;
        for nodes in &killing.live {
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

pub(super) struct FirstPath {
    starts: Lottery,
    way: Way,
}

enum Way {
    /// An ordinary walk, kept with probability (this least quality / the quality at its end)².
    Rejection(f64),
    /// A walk that is steered by h, the solution of (D - A + diag κ) h = π.
    Steered(Vec<f64>),
}

impl FirstPath {
    /// The way that needs no solve and suits every scale, if the qualities are even enough.
    pub fn by_rejection(killing: &Killing) -> Result<Option<Self>> {
        let mass = &killing.laplacian.mass;
        let qualities = |nodes: &Range<usize>| {
            nodes.clone().filter_map(|node| Some((node, killing.quality(node)?)))
        };
        let least = killing
            .live
            .iter()
            .flat_map(qualities)
            .fold(f64::MAX, |least, (_, own)| least.min(own));
        let is_even = |nodes: &Range<usize>| {
            let excess =
                |(node, own): (usize, f64)| mass[node] * ((own / least).powi(2) - MOST_RETRIES);
            qualities(nodes).map(excess).sum::<f64>() <= 0.0
        };
        if least == 0.0 || !killing.live.iter().all(is_even) {
            return Ok(None);
        }
        Ok(Some(Self {
            starts: Lottery::new(killing, |node| mass[node])?,
            way: Way::Rejection(least),
        }))
    }

    /// A path of the wrong law that needs no solve. It shifts a forest's size by less than one for
    /// each component, so it will do for pilots.
    pub fn rough(killing: &Killing) -> Result<Self> {
        let starts = Lottery::new(killing, |node| killing.laplacian.mass[node])?;
        Ok(Self { starts, way: Way::Rejection(f64::MAX) })
    }

    /// The way for any qualities, at one scale.
    pub fn steered(killing: &Killing, log_z: f64, work: &Work) -> Result<Self> {
        let (network, portions) = (&*killing.laplacian.network, killing.laplacian.portions()?);
        let mut guide = memory::zeroed(network.nodes())?;
        for nodes in &killing.live {
            guide[nodes.clone()].copy_from_slice(&portions[nodes.clone()]);
        }
        Solver::new(network, killing.rates(log_z), work)?.solve(
            network,
            guide.as_chunks_mut::<1>().0,
            work,
        )?;
        guide.iter_mut().for_each(|height| *height = height.max(0.0));
        Ok(Self {
            starts: Lottery::new(killing, |node| portions[node] * guide[node])?,
            way: Way::Steered(guide),
        })
    }

    pub fn suits_every_scale(&self) -> bool {
        matches!(self.way, Way::Rejection(_))
    }

    /// Adds a component's first path to a forest that has only its included nodes. `is_killed`
    /// says whether 64 random bits kill a walk at a node.
    #[inline]
    pub fn grow(
        &self,
        killing: &Killing,
        nodes: &Range<usize>,
        walker: &mut Walker,
        is_killed: impl Fn(usize, u64) -> bool,
        stream: &mut Stream,
        meter: &mut Meter,
    ) -> Result<()> {
        loop {
            meter.count(1)?;
            let start = self.starts.pick(nodes, stream);
            let end = match &self.way {
                _ if walker.holds(start) => continue,
                Way::Steered(guide) => steer(killing, guide, start, walker, stream, meter)?,
                Way::Rejection(least) => {
                    let mut killed = false;
                    let end = walker.wander(start, stream, meter, |node, bits, _| {
                        killed = is_killed(node, bits);
                        killed
                    })?;
                    let kept = (least / killing.quality(end).unwrap_or(*least)).powi(2);
                    if !killed || stream.random::<f64>() >= kept {
                        continue;
                    }
                    end
                }
            };
            walker.graft(start, end);
            return Ok(());
        }
    }
}

/// Walks to each neighbour with weight A · h, and stops with weight π. Gives the last node.
fn steer(
    killing: &Killing,
    guide: &[f64],
    mut node: usize,
    walker: &mut Walker,
    stream: &mut Stream,
    meter: &mut Meter,
) -> Result<usize> {
    let (network, portions) = (&*killing.laplacian.network, killing.laplacian.portions()?);
    loop {
        meter.count(2 + network.arcs(node).len() as u64 / 4)?;
        let mut pulls = network.neighbours(node).map(|(next, weight)| (next, weight * guide[next]));
        let total = pulls.clone().map(|(_, pull)| pull).sum::<f64>() + portions[node];
        let mut ticket = total * stream.random::<f64>();
        let Some((next, _)) = pulls.find(|(_, pull)| {
            ticket -= pull;
            ticket < 0.0
        }) else {
            return Ok(node);
        };
        walker.set_exit(node, next);
        node = next;
    }
}
