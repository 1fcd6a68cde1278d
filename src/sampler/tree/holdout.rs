//! Fewer tries for a fixed k. A try has the right size about once in √(2π·variance). So we hold
//! one small part of the tree out, and work out the law of its size. We draw the rest, accept it
//! in proportion to the chance that the part makes up the difference, and then redraw only the
//! part until it does. The rest reaches the part only by feeding it or not.

use std::f64::consts::TAU;
use std::ops::Range;

use num_complex::Complex64;
use rand::RngExt;

use super::tables::{Tables, running_sum};
use super::walk::Walk;

use crate::error::Result;
use crate::infer::tree::Part;
use crate::memory;
use crate::random::Stream;
use crate::scaling::Fourier;
use crate::work::Work;

/// Chances below this are rounding in the Fourier sum, and their sizes might never come.
const NEGLIGIBLE: f64 = 1e-13;
/// The typical seconds for an item in a pass over the tree, and for an item in a try.
const PASS_COST: f64 = 5e-9;
const TRY_COST: f64 = 1e-7;

pub(super) struct Holdout {
    part: Part,
    /// What comes before the part, and after it.
    rest: [Part; 2],
    /// The node that the part hangs from, and the stretch of that node's line that it covers.
    hub: usize,
    stretch: Range<f64>,
    /// The places of its items among the layout's tips.
    tips: Range<u32>,
    /// By size, unfed and fed: its chance, over the largest of them all.
    acceptance: Vec<[f64; 2]>,
}

impl Holdout {
    /// A holdout, if the tries that it saves in this many draws pay for it.
    pub fn if_worthwhile(tables: &Tables, draws: f64, work: &Work) -> Result<Option<Self>> {
        let moments = tables.scaled.moments;
        let tries = (TAU * moments.variance).sqrt();
        // The rest takes 1 / √share tries, and then the part takes tries · √share of its own.
        let share = (3.0 * tries).sqrt().recip().min(0.3);
        let saved =
            draws * moments.mean * TRY_COST * (tries - share.powf(-0.5) - tries * share.powf(1.5));
        let cost =
            |part: &Part| 30.0 * PASS_COST * (100 + part.nodes.len() + part.bundles.len()) as f64;
        if moments.variance < 1.0 || saved < share * cost(&tables.scaled.circuit.whole()) {
            return Ok(None);
        }
        match choose_part(tables, share)? {
            Some((part, hub, stretch)) if saved > cost(&part) => {
                Self::new(tables, part, hub, stretch, work).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn new(
        tables: &Tables,
        part: Part,
        hub: usize,
        stretch: Range<f64>,
        work: &Work,
    ) -> Result<Self> {
        let (whole, bundles) =
            (tables.scaled.circuit.whole(), &tables.scaled.circuit.bundles[part.bundles.clone()]);
        let last = bundles[bundles.len() - 1];
        Ok(Self {
            acceptance: acceptance(tables, &part, work)?,
            rest: [
                Part { nodes: 0..part.nodes.start, bundles: 0..part.bundles.start },
                Part {
                    nodes: part.nodes.end..whole.nodes.end,
                    bundles: part.bundles.end..whole.bundles.end,
                },
            ],
            tips: bundles[0].first_tip..last.first_tip + last.count,
            part,
            hub,
            stretch,
        })
    }

    /// Leaves `size` free items in the walk.
    pub fn draw(
        &self,
        size: usize,
        tables: &Tables,
        walk: &mut Walk,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<()> {
        let fed = loop {
            walk.clear();
            // One of the items may be the part's.
            walk.toss(tables, &self.rest, size + 1, stream, work)?;
            let fed = walk.withdraw(&self.part.nodes, &self.tips);
            let chances = size
                .checked_sub(walk.tips().len())
                .and_then(|missing| self.acceptance.get(missing));
            if chances.is_some_and(|chances| stream.random::<f64>() < chances[usize::from(fed)]) {
                break fed;
            }
        };
        walk.settle();
        loop {
            walk.retry();
            if fed {
                walk.record(tables.feed_within(self.hub, self.stretch.clone(), stream))?;
            }
            walk.toss(tables, std::slice::from_ref(&self.part), size, stream, work)?;
            if walk.tips().len() == size {
                return Ok(());
            }
        }
    }
}

/// By size, unfed and fed: the part's chance of that size, over the largest such chance.
fn acceptance(tables: &Tables, part: &Part, work: &Work) -> Result<Vec<[f64; 2]>> {
    let scaled = &tables.scaled;
    let moments = scaled.moments_of(part, work)?;
    let tail = Fourier::tail(moments.variance);
    let fourier = Fourier::new(moments.variance, tail);
    let likely = (moments.mean - tail).max(0.0).ceil() as usize..(moments.mean + tail) as usize;
    let mut chances = memory::filled(likely.end, [0.0; 2])?;
    let mut below = memory::filled(part.nodes.len(), Complex64::ZERO)?;
    let mut real_conductance = 0.0;
    for term in 0..fourier.terms() {
        work.tick("preparing draws", term as u64, fourier.terms() as u64)?;
        let turned = scaled.turned(part, fourier.turn(term), &mut below);
        if term == 0 {
            real_conductance = turned.conductance.re.max(f64::MIN_POSITIVE);
        }
        let states = [
            turned.characteristic,
            turned.characteristic * (turned.conductance / real_conductance),
        ];
        for size in likely.clone() {
            for (chance, characteristic) in chances[size].iter_mut().zip(states) {
                *chance += (fourier.weight(term, size) * characteristic).re;
            }
        }
    }
    let largest = chances.as_flattened().iter().copied().fold(0.0, f64::max);
    for chance in chances.as_flattened_mut() {
        *chance = if *chance > NEGLIGIBLE { *chance / largest } else { 0.0 };
    }
    Ok(chances)
}

/// A part with about this share of the variance of the coins, with its hub and its stretch.
fn choose_part(tables: &Tables, share: f64) -> Result<Option<(Part, usize, Range<f64>)>> {
    let (scaled, circuit) = (&tables.scaled, &tables.scaled.circuit);
    let layout = circuit.layout();
    let coin = |odds: f64| if odds.is_finite() { odds / (1.0 + odds) / (1.0 + odds) } else { 0.0 };
    let of_bundle = |number: usize| {
        let bundle = &circuit.bundles[number];
        f64::from(bundle.count) * coin(bundle.stem * scaled.leak(bundle))
    };
    let sums = running_sum((0..circuit.nodes()).map(|node| {
        coin(circuit.weight[node] * scaled.below[node])
            + circuit.bundles_of(node).map(of_bundle).sum::<f64>()
    }))?;
    let of_subtree = |node: usize| sums[layout.end[node] as usize] - sums[node];
    let wanted = share * of_subtree(0);

    let mut hub = 0;
    while let Some(child) = layout.children(hub).find(|&child| of_subtree(child) > 1.5 * wanted) {
        hub = child;
    }
    let (children, from_children) = gather(layout.children(hub).map(of_subtree), 0.75 * wanted);
    let (bundles, from_bundles) = gather(circuit.bundles_of(hub).map(of_bundle), 0.75 * wanted);
    let (part, stretch) = if from_children > from_bundles {
        let nodes = hub + 1..layout.children(hub).nth(children).unwrap_or(layout.end[hub] as usize);
        (
            Part { bundles: circuit.bundles_under(nodes.clone()), nodes },
            tables.stretch_of_children(hub, children),
        )
    } else if from_bundles > 0.0 {
        let first = circuit.bundles_of(hub).start;
        (
            Part { nodes: hub..hub, bundles: first..first + bundles },
            tables.stretch_of_bundles(hub, bundles),
        )
    } else {
        return Ok(None);
    };
    Ok((!part.bundles.is_empty()).then_some((part, hub, stretch)))
}

/// How many of the first amounts it takes to reach `enough`, and their sum.
fn gather(amounts: impl Iterator<Item = f64>, enough: f64) -> (usize, f64) {
    amounts.fold(
        (0, 0.0),
        |(count, sum), amount| if sum < enough { (count + 1, sum + amount) } else { (count, sum) },
    )
}
