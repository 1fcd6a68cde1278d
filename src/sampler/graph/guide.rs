//! A first path for any qualities: a walk that is steered by heights h.
//!
//! From a node it moves to a neighbour with weight A · h, stops with a part of π, and fails with
//! what is left of (D + κ) h. The walks that stop have the right law as long as nothing left is
//! negative, so a rough solution of (D - A + diag κ) h = π will do.

use std::ops::Range;

use rand::RngExt;

use super::lottery::Lottery;
use crate::error::Result;
use crate::graph::solver::Solver;
use crate::graph::walk::{Meter, Walker};
use crate::graph::{Gradients, Network};
use crate::infer::graph::Killing;
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// How hard to look for heights with conjugate gradients.
struct Search {
    /// The part of π with which walks stop.
    stopping: f64,
    /// Whether to ignore the peaks of the rates. Heights for lower rates serve too.
    flattens: bool,
    most_steps: usize,
}

/// Heights under which few walks fail, and then ones that are easier to find. After that, exact
/// ones are sooner found.
const SEARCHES: [Search; 2] = [
    Search { stopping: 0.85, flattens: false, most_steps: 16 },
    Search { stopping: 0.5, flattens: true, most_steps: 64 },
];

pub(super) struct Guide {
    starts: Lottery,
    /// By node: (D + κ) h, and the weight of stopping.
    weights: Vec<[f64; 2]>,
    /// By arc: the weights of moving along it and along its node's earlier arcs.
    pulls: Vec<f64>,
}

impl Guide {
    pub fn new(killing: &Killing, log_z: f64, work: &Work) -> Result<Self> {
        let (network, portions) = (&*killing.laplacian.network, killing.laplacian.portions()?);
        let (mut heights, rates) = (memory::zeroed(network.nodes())?, killing.rates(log_z));
        let mut stopping = None;
        for search in &SEARCHES {
            if stopping.is_none() && find_roughly(killing, log_z, search, &mut heights, work)? {
                stopping = Some(search.stopping);
            }
        }
        if stopping.is_none() {
            for nodes in &killing.live {
                heights[nodes.clone()].copy_from_slice(&portions[nodes.clone()]);
            }
            let solver = Solver::new(network, rates, work)?;
            solver.solve(network, heights.as_chunks_mut::<1>().0, work)?;
            heights.iter_mut().for_each(|height| *height = height.max(0.0));
        }
        killing.pins.iter().for_each(|&node| heights[node] = 0.0);

        let stopping = stopping.unwrap_or(0.99);
        let (mut weights, mut pulls) =
            (memory::with_capacity(heights.len())?, memory::with_capacity(network.heads.len())?);
        for (node, height) in heights.iter().enumerate() {
            work.tick("steering", node as u64, heights.len() as u64)?;
            let total = (network.degree(node) + rates(node).unwrap_or(0.0)) * height;
            weights.push([total, stopping * portions[node]]);
            pulls.extend(network.neighbours(node).scan(0.0, |sum, (next, weight)| {
                *sum += weight * heights[next];
                Some(*sum)
            }));
        }
        let starts = Lottery::new(&killing.live, |node| portions[node] * heights[node])?;
        Ok(Self { starts, weights, pulls })
    }

    /// One walk in a component, by its first and last nodes, unless it fails.
    pub fn walk(
        &self,
        network: &Network,
        nodes: &Range<usize>,
        walker: &mut Walker,
        stream: &mut Stream,
        meter: &mut Meter,
    ) -> Result<Option<[usize; 2]>> {
        let start = self.starts.pick(nodes, stream);
        let mut node = start;
        loop {
            meter.count(2)?;
            let ([total, stopping], arcs) = (self.weights[node], network.arcs(node));
            let (ticket, pulls) = (total * stream.random::<f64>(), &self.pulls[arcs.clone()]);
            let Some(&next) = network.heads[arcs].get(pulls.partition_point(|&sum| sum <= ticket))
            else {
                let stops = ticket - pulls[pulls.len() - 1] <= stopping && !walker.holds(node);
                return Ok(stops.then_some([start, node]));
            };
            walker.set_exit(node, next as usize);
            node = next as usize;
        }
    }
}

/// Looks for heights that are nearly level, and says whether it found any. It ignores the included
/// nodes, which would slow it.
fn find_roughly(
    killing: &Killing,
    log_z: f64,
    search: &Search,
    heights: &mut [f64],
    work: &Work,
) -> Result<bool> {
    let (network, portions) = (&*killing.laplacian.network, killing.laplacian.portions()?);
    let rate = killing.rates(log_z);
    let mut rates = memory::collected((0..network.nodes()).map(|node| rate(node).unwrap_or(0.0)))?;
    for nodes in killing.live.iter().filter(|_| search.flattens) {
        flatten(&mut rates[nodes.clone()], &portions[nodes.clone()]);
    }
    let mut gradients = Gradients::new(network, |node| Some(rates[node]))?;
    gradients.most_steps = search.most_steps;
    for nodes in &killing.live {
        let level = rates[nodes.clone()].iter().sum::<f64>().recip();
        nodes.clone().for_each(|node| heights[node] = portions[node] - level * rates[node]);
        let will_do = |residual: &[[f64; 1]]| {
            let mut pairs = residual.iter().zip(&portions[nodes.clone()]);
            pairs.all(|([residual], portion)| *residual < 0.9 * (1.0 - search.stopping) * portion)
        };
        let own = &mut heights[nodes.clone()];
        if !level.is_finite()
            || !gradients.descend(network, nodes.clone(), own.as_chunks_mut().0, will_do, work)?
        {
            return Ok(false);
        }
        own.iter_mut().for_each(|height| *height += level);
        // The residual that gradients keep can drift from the true one.
        let is_high_enough = |node: usize| {
            let drop = |(next, weight): (usize, f64)| weight * (heights[node] - heights[next]);
            let outflow =
                network.neighbours(node).map(drop).sum::<f64>() + rates[node] * heights[node];
            outflow >= search.stopping * portions[node]
        };
        if !nodes.clone().all(is_high_enough) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Caps a component's rates in proportion to mass, but keeps a quarter of their sum or more.
fn flatten(rates: &mut [f64], portions: &[f64]) {
    let total: f64 = rates.iter().sum();
    let kept = |cap: f64| {
        rates.iter().zip(portions).map(|(rate, portion)| rate.min(cap * portion)).sum::<f64>()
    };
    let mut caps = (0..8).map(|step| total * 4f64.powi(step));
    if let Some(cap) = caps.find(|&cap| 4.0 * kept(cap) >= total) {
        rates.iter_mut().zip(portions).for_each(|(rate, portion)| *rate = rate.min(cap * portion));
    }
}
