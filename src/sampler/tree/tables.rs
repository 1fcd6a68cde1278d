//! The cumulative sums that let a try skip over the tree, and the feed that follows them.

use std::ops::Range;

use rand::RngExt;
use rand_distr::Exp1;

use crate::error::Result;
use crate::infer::tree::{Circuit, Scaled};
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// A feed jumps along first children while each step is at least this likely.
const LIKELY: f64 = 0.75;
/// A jump stops at this total hazard, so that differences of the sums stay accurate.
const LONGEST_JUMP: f64 = 32.0;

/// What a feed needs at an inner node. The node's conductance is laid out on a line: its
/// grounding, its bundles, and its inner children with the first of them last.
#[derive(Clone, Copy, Default)]
struct Fork {
    /// Where the bundles end on the line.
    bundles_end: f64,
    /// The hazard of leaving the run of first children before `jump_end`.
    jump_hazard: f64,
    jump_end: u32,
    /// Its inner children's places in `children`.
    first_child: u32,
    child_count: u32,
}

/// Where a feed ended.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub node: u32,
    /// The item's place among the layout's tips; `None` if the feed ran into an included item.
    pub tip: Option<u32>,
}

pub(super) struct Tables {
    pub scaled: Scaled,
    /// The running sums of ln(1 + w·s), from 0: a coin succeeds if a Poisson process of rate 1 has
    /// a point in its interval. One is over the inner nodes, the other over the bundles.
    pub node_hazard: Vec<f64>,
    pub bundle_hazard: Vec<f64>,
    forks: Vec<Fork>,
    /// By bundle: where it ends on its host's line.
    bundle_ends: Vec<f64>,
    /// Each node's inner children in the order of its line, and where they end on it.
    children: Vec<u32>,
    child_ends: Vec<f64>,
}

/// ln(1 + odds). Most odds in a large tree are tiny, where a few terms are exact and far quicker.
#[inline]
fn hazard(odds: f64) -> f64 {
    if odds < 1e-4 {
        odds * (1.0 - odds * (0.5 - odds * (1.0 / 3.0 - odds * 0.25)))
    } else {
        odds.ln_1p()
    }
}

/// 0, and the sum after each term.
pub(super) fn running_sum(terms: impl ExactSizeIterator<Item = f64>) -> Result<Vec<f64>> {
    let (mut sums, mut sum) = (memory::with_capacity(terms.len() + 1)?, 0.0);
    sums.push(sum);
    sums.extend(terms.map(|term| {
        sum += term;
        sum
    }));
    Ok(sums)
}

impl Tables {
    pub fn new(scaled: Scaled, work: &Work) -> Result<Self> {
        let circuit = &scaled.circuit;
        let node_hazard =
            running_sum(circuit.weight.iter().zip(&scaled.below).map(|(weight, below)| {
                if below.is_finite() { hazard(weight * below) } else { 0.0 }
            }))?;
        let bundle_hazard =
            running_sum(circuit.bundles.iter().map(|bundle| {
                f64::from(bundle.count) * hazard(bundle.stem * scaled.leak(bundle))
            }))?;
        work.tick("preparing draws", 0, 0)?;
        let mut tables = Self {
            node_hazard,
            bundle_hazard,
            forks: memory::filled(circuit.nodes(), Fork::default())?,
            bundle_ends: memory::zeroed(circuit.bundles.len())?,
            children: memory::with_capacity(circuit.nodes())?,
            child_ends: memory::with_capacity(circuit.nodes())?,
            scaled,
        };
        for node in (0..tables.forks.len()).rev() {
            Circuit::tick(node, work)?;
            tables.lay_out(node);
        }
        Ok(tables)
    }

    /// Fills in a node's line and its jump, once its descendants have theirs.
    fn lay_out(&mut self, node: usize) {
        let (scaled, circuit) = (&self.scaled, &self.scaled.circuit);
        let mut end = circuit.grounding(node);
        for number in circuit.bundles_of(node) {
            let (bundle, leak) = (&circuit.bundles[number], scaled.leak(&circuit.bundles[number]));
            end += f64::from(bundle.count) * (leak / (1.0 + bundle.stem * leak));
            self.bundle_ends[number] = end;
        }
        let first_child = self.children.len();
        self.children.extend(circuit.layout().children(node).map(|child| child as u32));
        self.children[first_child..].reverse();
        let mut fork = Fork {
            bundles_end: end,
            jump_hazard: 0.0,
            jump_end: node as u32,
            first_child: first_child as u32,
            child_count: (self.children.len() - first_child) as u32,
        };
        let (mut others, mut last) = (end, 0.0);
        for &child in &self.children[first_child..] {
            let (weight, below) = (circuit.weight[child as usize], scaled.below[child as usize]);
            (others, last) =
                (end, if below.is_finite() { below / (1.0 + weight * below) } else { 0.0 });
            end += last;
            self.child_ends.push(end);
        }
        if last > LIKELY * end && self.forks[node + 1].jump_hazard < LONGEST_JUMP {
            fork.jump_hazard = self.forks[node + 1].jump_hazard + hazard(others / last);
            fork.jump_end = self.forks[node + 1].jump_end;
        }
        self.forks[node] = fork;
    }

    fn child_places(&self, node: usize) -> Range<usize> {
        let fork = &self.forks[node];
        fork.first_child as usize..(fork.first_child + fork.child_count) as usize
    }

    /// Where a node's line ends if its last `left_out` inner children are left out.
    fn line_end(&self, node: usize, left_out: usize) -> f64 {
        let places = self.child_places(node);
        match places.len() - left_out {
            0 => self.forks[node].bundles_end,
            kept => self.child_ends[places.start + kept - 1],
        }
    }

    /// The stretch of a node's line that its first `count` bundles cover.
    pub fn stretch_of_bundles(&self, node: usize, count: usize) -> Range<f64> {
        let circuit = &self.scaled.circuit;
        circuit.grounding(node)..self.bundle_ends[circuit.bundles_of(node).start + count - 1]
    }

    /// The stretch that its first `count` inner children cover.
    pub fn stretch_of_children(&self, node: usize, count: usize) -> Range<f64> {
        self.line_end(node, count)..self.line_end(node, 0)
    }

    /// Follows a feed that a node's coin started.
    pub fn feed(&self, node: usize, stream: &mut Stream) -> End {
        let (node, line_end) = self.jump(node, stream);
        self.feed_within(node, 0.0..line_end, stream)
    }

    /// Follows a feed that leaves a node somewhere in a stretch of its line.
    pub fn feed_within(
        &self,
        mut node: usize,
        mut stretch: Range<f64>,
        stream: &mut Stream,
    ) -> End {
        let circuit = &self.scaled.circuit;
        loop {
            let point = stretch.start + stream.random::<f64>() * (stretch.end - stretch.start);
            // Rounding must not carry the point into the next stretch.
            let point = point.min(stretch.end.next_down());
            if point < circuit.grounding(node) {
                return End { node: node as u32, tip: None };
            }
            if point < self.forks[node].bundles_end {
                let bundle = &circuit.bundles
                    [first_above(&self.bundle_ends, circuit.bundles_of(node), point)];
                let within =
                    if bundle.count > 1 { stream.random_range(0..bundle.count) } else { 0 };
                return End { node: node as u32, tip: Some(bundle.first_tip + within) };
            }
            let child =
                self.children[first_above(&self.child_ends, self.child_places(node), point)];
            (node, stretch.end) = self.jump(child as usize, stream);
            stretch.start = 0.0;
        }
    }

    /// Passes a feed along first children in one step. Gives the node where it must choose, and
    /// the end of the stretch that it chooses from.
    #[inline]
    fn jump(&self, node: usize, stream: &mut Stream) -> (usize, f64) {
        let Fork { jump_hazard, jump_end, .. } = self.forks[node];
        let left =
            if jump_hazard > 0.0 { jump_hazard - stream.sample::<f64, _>(Exp1) } else { 0.0 };
        if left <= 0.0 {
            return (jump_end as usize, self.line_end(jump_end as usize, 0));
        }
        let passed = self.forks[node + 1..=jump_end as usize]
            .partition_point(|fork| fork.jump_hazard >= left);
        (node + passed, self.line_end(node + passed, 1))
    }
}

#[inline]
fn first_above(ends: &[f64], places: Range<usize>, point: f64) -> usize {
    places.start + ends[places].partition_point(|&end| end <= point)
}
