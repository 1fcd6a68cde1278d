//! One try: tossing the coins of some parts of the tree by skipping from success to success.

use std::ops::Range;

use rand::RngExt;
use rand_distr::Exp1;

use super::tables::{End, Tables};
use crate::error::Result;
use crate::infer::tree::Part;
use crate::memory::Grow;
use crate::random::Stream;
use crate::work::Work;

/// The state of a try, kept so that its buffers serve the next.
#[derive(Default)]
pub(super) struct Walk {
    /// The items drawn, as places among the layout's tips.
    tips: Vec<u32>,
    /// How many of `tips` belong to earlier parts of the draw.
    settled: usize,
    /// The nodes where feeds ended that the walk has not passed yet, the nearest last. A node is
    /// fed exactly when one of them is in its subtree.
    ahead: Vec<u32>,
    /// The nodes where feeds ran into an included item.
    absorbed: Vec<u32>,
    successes: u64,
}

impl Walk {
    /// Starts a draw afresh.
    pub fn clear(&mut self) {
        self.settled = 0;
        self.retry();
    }

    /// Forgets what was drawn since the last [`settle`](Self::settle).
    pub fn retry(&mut self) {
        self.tips.truncate(self.settled);
        self.ahead.clear();
        self.absorbed.clear();
    }

    /// Keeps what has been drawn through later retries.
    pub fn settle(&mut self) {
        self.settled = self.tips.len();
    }

    /// The items drawn, as places among the layout's tips.
    pub fn tips(&self) -> &[u32] {
        &self.tips
    }

    /// Takes back the feed that entered some nodes or tips, and tells whether there was one.
    pub fn withdraw(&mut self, nodes: &Range<usize>, tips: &Range<u32>) -> bool {
        let drawn = self.tips.iter().position(|tip| tips.contains(tip));
        drawn.map(|place| self.tips.swap_remove(place)).is_some()
            || self.absorbed.iter().any(|&node| nodes.contains(&(node as usize)))
    }

    /// Records a feed.
    #[inline]
    pub fn record(&mut self, end: End) -> Result<()> {
        self.ahead.try_push(end.node)?;
        match end.tip {
            Some(tip) => self.tips.try_push(tip),
            None => self.absorbed.try_push(end.node),
        }
    }

    /// Tosses the coins of some parts, which are in preorder. It gives up once it holds more than
    /// `most` items.
    pub fn toss(
        &mut self,
        tables: &Tables,
        parts: &[Part],
        most: usize,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<()> {
        self.count(work)?;
        for part in parts {
            self.toss_nodes(tables, part.nodes.clone(), most, stream, work)?;
        }
        self.tips[self.settled..].sort_unstable();
        let mut fed = self.settled..self.tips.len();
        for part in parts {
            self.toss_items(tables, part.bundles.clone(), &mut fed, most, stream, work)?;
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, work: &Work) -> Result<()> {
        self.successes += 1;
        if self.successes.is_multiple_of(1024) { work.tick("drawing", 0, 0) } else { Ok(()) }
    }

    fn toss_nodes(
        &mut self,
        tables: &Tables,
        mut nodes: Range<usize>,
        most: usize,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<()> {
        let (sums, ends) = (&tables.node_hazard, &tables.scaled.circuit.layout().end);
        while self.tips.len() <= most {
            let point = sums[nodes.start] + stream.sample::<f64, _>(Exp1);
            let Some(node) = interval_of(sums, &nodes, point) else { break };
            nodes.start = node + 1;
            while self.ahead.pop_if(|passed| (*passed as usize) < node).is_some() {}
            if self.ahead.last().is_none_or(|&end| end >= ends[node]) {
                self.record(tables.feed(node, stream))?;
            }
            self.count(work)?;
        }
        Ok(())
    }

    /// `fed` is the stretch of `tips`, in ascending order, that feeds drew and we have not passed.
    fn toss_items(
        &mut self,
        tables: &Tables,
        mut bundles: Range<usize>,
        fed: &mut Range<usize>,
        most: usize,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<()> {
        let sums = &tables.bundle_hazard;
        // The items of the first bundle that are behind us, and where that leaves us.
        let (mut passed, mut position) = (0, sums[bundles.start]);
        while self.tips.len() <= most {
            let point = position + stream.sample::<f64, _>(Exp1);
            let Some(number) = interval_of(sums, &bundles, point) else { break };
            let bundle = &tables.scaled.circuit.bundles[number];
            let each = (sums[number + 1] - sums[number]) / f64::from(bundle.count);
            let least = if number == bundles.start { passed } else { 0 };
            let within = (((point - sums[number]) / each) as u32).clamp(least, bundle.count - 1);
            (bundles.start, passed) =
                if within + 1 == bundle.count { (number + 1, 0) } else { (number, within + 1) };
            position = sums[bundles.start] + f64::from(passed) * each;

            let tip = bundle.first_tip + within;
            fed.start += self.tips[fed.clone()].iter().take_while(|&&drawn| drawn < tip).count();
            if self.tips[fed.clone()].first() != Some(&tip) {
                self.tips.try_push(tip)?;
            }
            self.count(work)?;
        }
        Ok(())
    }
}

/// Which of some intervals between running sums holds a point that is not before the first. The
/// search widens from the front, so a near point costs little.
#[inline]
fn interval_of(sums: &[f64], intervals: &Range<usize>, point: f64) -> Option<usize> {
    if point >= sums[intervals.end] {
        return None;
    }
    let (mut start, mut width) = (intervals.start, 8);
    while start + width < intervals.end && sums[start + width] <= point {
        (start, width) = (start + width, width * 4);
    }
    Some(
        start
            + sums[start + 1..(start + width).min(intervals.end)]
                .partition_point(|&sum| sum <= point),
    )
}
