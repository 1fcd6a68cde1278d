//! The data that a kernel is fitted to: distinct sets, each with its share of the observations.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use crate::error::{Index, Result, ensure, failure};
use crate::memory::{self, Grow};
use crate::work::Work;

pub(super) const STAGE: &str = "reading the sets";

/// Items that were never seen are left out, and the others renumbered in order.
pub(super) struct Sets {
    /// The number of observations, empty and repeated ones too.
    pub observations: f64,
    /// The catalogue's number for each item.
    pub seen: Vec<usize>,
    /// The share of the observations that hold each item.
    pub frequency: Vec<f64>,
    /// The share of the observations that equal each set.
    pub share: Vec<f64>,
    offsets: Vec<usize>,
    items: Vec<usize>,
}

impl Sets {
    /// Checks sets of the items below `n`, none of which may hold more than `rank`.
    pub fn new(
        n: usize,
        offsets: &[usize],
        items: &[usize],
        rank: Option<usize>,
        work: &Work,
    ) -> Result<Self> {
        ensure!(offsets.len() > 1, InvalidArgument, "there are no sets to fit a kernel to");
        let count = offsets.len() - 1;
        let mut sets = Self {
            observations: count as f64,
            seen: Vec::new(),
            frequency: Vec::new(),
            share: Vec::new(),
            offsets: vec![0],
            items: Vec::new(),
        };
        let (mut known, hasher) = (HashTable::new(), foldhash::fast::RandomState::default());
        let mut set = Vec::new();
        for (number, ends) in offsets.windows(2).enumerate() {
            work.tick(STAGE, number as u64, count as u64)?;
            read(items, ends, n, rank, &mut set)
                .map_err(|error| error.within(format_args!("set {}", Index(number))))?;
            let (hash, rehash) =
                (hasher.hash_one(&set[..]), |&s: &usize| hasher.hash_one(sets.get(s)));
            if let Some(&same) = known.find(hash, |&other| sets.get(other) == set) {
                sets.share[same] += 1.0;
                continue;
            }
            if known.len() == known.capacity() {
                memory::attempt(known.len() * 32, || known.try_reserve(1, rehash).ok())?;
            }
            known.insert_unique(hash, sets.len(), rehash);
            sets.items.make_room(set.len())?;
            sets.items.extend_from_slice(&set);
            sets.offsets.try_push(sets.items.len())?;
            sets.share.try_push(1.0)?;
        }
        sets.share.iter_mut().for_each(|share| *share /= count as f64);
        sets.renumber(n)?;
        Ok(sets)
    }

    fn renumber(&mut self, n: usize) -> Result<()> {
        let mut number: Vec<usize> = memory::zeroed(n)?;
        self.items.iter().for_each(|&item| number[item] = 1);
        for (item, number) in number.iter_mut().enumerate().filter(|(_, seen)| **seen > 0) {
            *number = self.seen.len();
            self.seen.try_push(item)?;
        }
        self.items.iter_mut().for_each(|item| *item = number[*item]);
        let mut frequency = memory::zeroed(self.seen.len())?;
        for (set, share) in self.iter() {
            set.iter().for_each(|&item| frequency[item] += share);
        }
        self.frequency = frequency;
        Ok(())
    }

    /// The number of distinct sets.
    pub fn len(&self) -> usize {
        self.share.len()
    }

    /// A set's items, in ascending order.
    pub fn get(&self, set: usize) -> &[usize] {
        &self.items[self.offsets[set]..self.offsets[set + 1]]
    }

    /// Each set with its share.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[usize], f64)> {
        (0..self.len()).map(|set| (self.get(set), self.share[set]))
    }

    /// The size of the largest set.
    pub fn largest(&self) -> usize {
        self.iter().map(|(set, _)| set.len()).max().unwrap_or(0)
    }

    /// For each item, the sets that hold it.
    pub fn holders(&self, work: &Work) -> Result<Vec<Vec<usize>>> {
        let mut holders = memory::filled(self.seen.len(), Vec::new())?;
        for set in 0..self.len() {
            work.tick(STAGE, set as u64, self.len() as u64)?;
            self.get(set).iter().try_for_each(|&item| holders[item].try_push(set))?;
        }
        Ok(holders)
    }
}

/// Puts one checked observation in `set`, in ascending order.
fn read(
    items: &[usize],
    ends: &[usize],
    n: usize,
    rank: Option<usize>,
    set: &mut Vec<usize>,
) -> Result<()> {
    let given = items.get(ends[0]..ends[1]).ok_or_else(|| {
        failure!(
            InvalidArgument,
            "its offsets are {} and {}, but offsets must not fall, nor pass the {} items given",
            ends[0],
            ends[1],
            items.len()
        )
    })?;
    set.clear();
    set.make_room(given.len())?;
    set.extend_from_slice(given);
    set.sort_unstable();
    if let Some(&last) = set.last() {
        let last_item = Index(last);
        ensure!(
            last < n,
            InvalidArgument,
            "item {last_item} is out of range, as there are {n} items"
        );
    }
    if let Some(pair) = set.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(failure!(InvalidArgument, "item {} is there twice", Index(pair[0])));
    }
    let (size, rank) = (set.len(), rank.unwrap_or(usize::MAX));
    ensure!(
        size <= rank,
        InvalidArgument,
        "it has {size} items, which a kernel of rank {rank} never draws; raise \"rank\""
    );
    Ok(())
}
