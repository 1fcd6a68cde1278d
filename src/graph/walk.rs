//! Loop-erased random walks, from which Wilson's algorithm grows a random forest.

use std::ops::Range;
use std::sync::Arc;

use super::Network;
use super::steps::{Step, Steps};
use crate::error::{Error, ErrorKind, Result, ensure, failure};
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// How many walks are scouted side by side, and for how many steps at most.
const SCOUTS: usize = 32;
const DEPTH: usize = 32;

/// What a step takes on one typical core.
pub(crate) const STEP_SECONDS: f64 = 8e-9;

/// The most steps that a forest may take, where there is no factor to turn to.
pub(crate) fn most_steps(network: &Network) -> f64 {
    3e8 + 120.0 * (network.nodes() + network.heads.len()) as f64
}

/// What walks gave, or `None` if they passed their limit.
pub(crate) fn if_in_time<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The error for walks that passed [`most_steps`].
pub(crate) fn too_slow(network: &Network) -> Error {
    failure!(
        TooLarge,
        "this graph is too large to factor, and a forest of random walks on it needs over {:.1e} \
         steps; narrow the range of its weights",
        most_steps(network)
    )
}

/// Counts steps, reports progress, and fails when a limit is passed: see [`if_in_time`].
pub(crate) struct Meter<'a> {
    work: &'a Work,
    steps: u64,
    next_check: u64,
    limit: u64,
}

impl<'a> Meter<'a> {
    pub fn new(limit: u64, work: &'a Work) -> Self {
        Self { work, steps: 0, next_check: limit.min(1 << 16), limit }
    }

    /// The steps so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    #[inline(always)]
    pub fn count(&mut self, steps: u64) -> Result<()> {
        self.steps += steps;
        if self.steps >= self.next_check {
            self.next_check = Self::check(self.steps, self.limit, self.work)?;
        }
        Ok(())
    }

    #[cold]
    fn check(steps: u64, limit: u64, work: &Work) -> Result<u64> {
        ensure!(steps < limit, Unsupported, "random walks passed their limit");
        work.tick("walking", steps, 0)?;
        Ok(limit.min(steps + (1 << 16)))
    }
}

/// The first steps of walks that are about to start. On a large, tangled graph every step waits
/// for memory, and walks side by side wait together. The steps are fresh random numbers whether or
/// not they come to be used, so the forest's law is the same.
#[derive(Default)]
struct Scouted {
    starts: [u32; SCOUTS],
    lengths: [u8; SCOUTS],
    steps: Vec<[Step; DEPTH]>,
    /// The scouts that have been neither used nor passed.
    waiting: Range<usize>,
}

/// A forest that grows by walks.
pub(crate) struct Walker {
    steps: Steps,
    /// Where the walks last went from each node. Following these erases the loops.
    exits: Vec<u32>,
    /// One bit a node: whether it is in the forest.
    members: Vec<u64>,
    scouted: Scouted,
}

impl Walker {
    pub fn new(network: Arc<Network>) -> Result<Self> {
        Self::with_steps(Steps::new(network)?)
    }

    /// A copy for another thread, which shares the large tables.
    pub fn fork(&self) -> Result<Self> {
        Self::with_steps(self.steps.clone())
    }

    fn with_steps(steps: Steps) -> Result<Self> {
        let count = steps.network.nodes();
        let (exits, members) = (memory::zeroed(count)?, memory::zeroed(count / 64 + 1)?);
        let scouted =
            Scouted { steps: vec![[(0, 0); DEPTH]; SCOUTS.min(count)], ..Scouted::default() };
        Ok(Self { steps, exits, members, scouted })
    }

    /// Empties the forest.
    pub fn clear(&mut self) {
        self.members.fill(0);
        self.scouted.waiting = 0..0;
    }

    /// Makes a node part of the forest.
    #[inline(always)]
    pub fn plant(&mut self, node: usize) {
        self.members[node / 64] |= 1 << (node % 64);
    }

    /// Takes a node out of the forest again.
    #[inline(always)]
    pub fn uproot(&mut self, node: usize) {
        self.members[node / 64] &= !(1 << (node % 64));
    }

    /// Whether a node is in the forest.
    #[inline(always)]
    pub fn holds(&self, node: usize) -> bool {
        has_bit(&self.members, node)
    }

    /// The first node from `node` on that is outside the forest. It may be past the last node.
    #[inline(always)]
    pub fn next_outside(&self, node: usize) -> usize {
        let mut word = node / 64;
        let mut outside = !self.members[word] & u64::MAX << (node % 64);
        while outside == 0 {
            word += 1;
            outside = !self.members[word];
        }
        64 * word + outside.trailing_zeros() as usize
    }

    /// Where a walk last went from a node: in the forest, its parent, unless it is a root.
    #[inline(always)]
    pub fn exit(&self, node: usize) -> usize {
        self.exits[node] as usize
    }

    /// Records a step of a walk that the caller steers.
    pub fn set_exit(&mut self, node: usize, next: usize) {
        self.exits[node] = next as u32;
    }

    /// The first of `nodes`, which must have edges, that is outside the forest. Its walk, if that
    /// is the next, and those of the next few such nodes are scouted.
    #[inline(always)]
    pub fn next_scouted(&mut self, nodes: Range<usize>, stream: &mut Stream) -> Option<usize> {
        let start = Some(self.next_outside(nodes.start)).filter(|&start| start < nodes.end)?;
        let Scouted { starts, waiting, .. } = &mut self.scouted;
        while waiting.start < waiting.end && (starts[waiting.start] as usize) < start {
            waiting.start += 1;
        }
        if waiting.start == waiting.end {
            self.scout(start..nodes.end, stream);
        }
        Some(start)
    }

    fn scout(&mut self, nodes: Range<usize>, stream: &mut Stream) {
        // Each scout that is still outside the forest, and where it is.
        let (mut walking, mut count, mut start) = ([(0, 0); SCOUTS], 0, nodes.start);
        while count < SCOUTS && start < nodes.end {
            (walking[count], self.scouted.starts[count]) = ((count, start), start as u32);
            (count, start) = (count + 1, self.next_outside(start + 1));
        }
        self.scouted.waiting = 0..count;
        let (step, mut own_stream) = (self.steps.stepper(), stream.clone());
        for depth in 0..DEPTH {
            for (scout, node) in &mut walking[..count] {
                let taken = step(*node, &mut own_stream);
                (self.scouted.steps[*scout][depth], *node) = (taken, taken.0 as usize);
                self.scouted.lengths[*scout] = depth as u8 + 1;
            }
            for place in 0..std::mem::take(&mut count) {
                walking[count] = walking[place];
                count += usize::from(!has_bit(&self.members, walking[place].1));
            }
            if count < 2 {
                break;
            }
        }
        *stream = own_stream;
    }

    /// Walks from `start`, which has an edge and is outside the forest, until the next step would
    /// enter the forest or `stops` says so. That hears of each node, with 64 random bits. Gives the
    /// last node.
    #[inline(always)]
    pub fn wander(
        &mut self,
        start: usize,
        stream: &mut Stream,
        meter: &mut Meter,
        mut stops: impl FnMut(usize, u64) -> bool,
    ) -> Result<usize> {
        let Self { steps, exits, members, scouted } = self;
        let mut known: &[Step] = &[];
        if !scouted.waiting.is_empty() && scouted.starts[scouted.waiting.start] as usize == start {
            let scout = scouted.waiting.start;
            known = &scouted.steps[scout][..usize::from(scouted.lengths[scout])];
            scouted.waiting.start += 1;
        }
        let (step, exits, members) = (steps.stepper(), &mut exits[..], &members[..]);
        let (mut known, mut node) = (known.iter().copied(), start);
        loop {
            meter.count(1)?;
            let (next, bits) = known.next().unwrap_or_else(|| step(node, stream));
            exits[node] = next;
            if stops(node, bits) || has_bit(members, next as usize) {
                return Ok(node);
            }
            node = next as usize;
        }
    }

    /// Adds the last walk, from `start` to `end` and without its loops, to the forest.
    #[inline(always)]
    pub fn graft(&mut self, start: usize, end: usize) {
        let mut node = start;
        self.plant(node);
        while node != end {
            node = self.exit(node);
            self.plant(node);
        }
    }
}

#[inline(always)]
fn has_bit(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}
