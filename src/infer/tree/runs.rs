//! The runs of first children as ladder networks. Any stretch of one is summed up in logarithmic
//! time, so that grounding an item costs no more on a deep tree than on a shallow one.

use std::ops::Range;

use crate::error::Result;
use crate::memory;

/// Consecutive nodes of a run, seen from their two ends, with nothing attached below.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    /// What the top presents to the node above.
    pub conductance: f64,
    /// The share of the resistance to ground above the top that shows at the bottom.
    pub transfer: f64,
    /// From the bottom to ground, if the top is grounded.
    pub resistance: f64,
}

impl Stretch {
    const EMPTY: Self = Self { conductance: 0.0, transfer: 1.0, resistance: 0.0 };
    /// A node that an included item pins, whose conductance is already in its parent's grounding.
    pub const PINNED: Self = Self { transfer: 0.0, ..Self::EMPTY };

    /// One branch, above a conductance.
    #[inline]
    pub fn branch(weight: f64, below: f64) -> Self {
        let passed = 1.0 / (1.0 + weight * below);
        if passed > 0.0 {
            Self {
                conductance: below * passed,
                transfer: passed * passed,
                resistance: weight * passed,
            }
        } else {
            Self { conductance: weight.recip(), ..Self::PINNED }
        }
    }

    /// This stretch with another below it. Nothing is subtracted, so nothing cancels.
    #[inline]
    pub fn onto(self, lower: Self) -> Self {
        let joint = Self::branch(self.resistance, lower.conductance);
        let through = if self.transfer > 0.0 { self.transfer * joint.conductance } else { 0.0 };
        Self {
            conductance: self.conductance + through,
            transfer: self.transfer * joint.transfer * lower.transfer,
            resistance: lower.resistance_under(joint.resistance),
        }
    }

    /// The bottom's resistance to ground, given that of the node above the top.
    #[inline]
    pub fn resistance_under(self, above: f64) -> f64 {
        self.transfer * above + self.resistance
    }
}

/// A segment tree over the inner nodes. Only the segments that lie within one run are kept up.
pub(super) struct Runs {
    /// Segment s joins 2s and 2s + 1; the second half are the nodes themselves.
    segments: Vec<Stretch>,
}

impl Runs {
    pub fn new(nodes: impl ExactSizeIterator<Item = Stretch>) -> Result<Self> {
        let count = nodes.len();
        let mut segments = memory::with_capacity(2 * count)?;
        segments.resize(count, Stretch::EMPTY);
        segments.extend(nodes);
        let mut runs = Self { segments };
        (1..count).rev().for_each(|segment| runs.join(segment));
        Ok(runs)
    }

    fn join(&mut self, segment: usize) {
        self.segments[segment] = self.segments[2 * segment].onto(self.segments[2 * segment + 1]);
    }

    /// Replaces one node of a run.
    pub fn set(&mut self, node: usize, run: Range<usize>, stretch: Stretch) {
        let offset = self.segments.len() / 2;
        let (mut segment, mut within) = (offset + node, offset + run.start..offset + run.end);
        self.segments[segment] = stretch;
        loop {
            (segment, within) = (segment / 2, within.start.div_ceil(2)..within.end / 2);
            if !within.contains(&segment) {
                return;
            }
            self.join(segment);
        }
    }

    /// Some consecutive nodes of one run.
    pub fn stretch(&self, nodes: Range<usize>) -> Stretch {
        let offset = self.segments.len() / 2;
        let (mut start, mut end) = (offset + nodes.start, offset + nodes.end);
        let (mut upper, mut lower) = (Stretch::EMPTY, Stretch::EMPTY);
        while start < end {
            if start % 2 == 1 {
                upper = upper.onto(self.segments[start]);
            }
            if end % 2 == 1 {
                lower = self.segments[end - 1].onto(lower);
            }
            (start, end) = (start.div_ceil(2), end / 2);
        }
        upper.onto(lower)
    }
}
