//! The weighted tree, laid out for passes.

use std::ops::Range;

use super::weights::Weights;
use crate::error::{Result, ensure};
use crate::memory;
use crate::tree::{NONE, Tree};

/// The inner nodes that have items below them, in the preorder of the tree's skeleton, with the
/// items hanging from them. Each item hangs from its *host* by a *stem*: a leaf from its parent by
/// its own branch, and an inner node from itself by a stem of weight 0.
pub(crate) struct Layout {
    /// By inner node: its parent, which comes before it.
    pub parent: Vec<u32>,
    /// By inner node: the first node after its subtree.
    pub end: Vec<u32>,
    /// By inner node: its weight.
    pub weight: Vec<f64>,
    /// By inner node: its weight with that of its ancestors.
    depth: Vec<f64>,
    /// By inner node: where its run of first children starts.
    pub run_start: Vec<u32>,
    /// By item: its host.
    pub host: Vec<u32>,
    /// The items, host by host.
    pub tips: Vec<u32>,
    /// By inner node, and one more: where its items start in `tips`.
    first_tip: Vec<u32>,
    /// By item: its stem. `None` if each weighs 1.
    pub stems: Option<Vec<f64>>,
    /// The largest weight of any node.
    pub heaviest: f64,
}

impl Layout {
    pub(super) fn new(tree: &Tree, nodes: &[u32], weights: &Weights) -> Result<Self> {
        let skeleton = &tree.skeleton;
        let mut host = memory::collected(nodes.iter().map(|&node| tree.host(node)))?;
        let mut hanging: Vec<u32> = memory::zeroed(skeleton.node.len())?;
        host.iter().for_each(|&slot| hanging[slot as usize] += 1);
        // How many kept nodes each subtree has.
        let mut kept: Vec<u32> = memory::zeroed(hanging.len())?;
        for slot in (0..kept.len()).rev() {
            kept[slot] += u32::from(kept[slot] > 0 || hanging[slot] > 0);
            if slot > 0 {
                kept[skeleton.parent[slot] as usize] += kept[slot];
            }
        }

        let count = kept[0] as usize;
        let mut layout = Self {
            parent: memory::with_capacity(count)?,
            end: memory::with_capacity(count)?,
            weight: memory::with_capacity(count)?,
            depth: memory::with_capacity(count)?,
            run_start: memory::with_capacity(count)?,
            host: Vec::new(),
            tips: memory::zeroed(nodes.len())?,
            first_tip: memory::with_capacity(count + 1)?,
            stems: stems(tree, nodes, weights)?,
            heaviest: 0.0,
        };
        // By slot: its new number, and the next free place among its tips.
        let mut places: Vec<[u32; 2]> = memory::zeroed(kept.len())?;
        let mut tips = 0;
        for slot in (0..kept.len()).filter(|&slot| kept[slot] > 0) {
            places[slot] = [layout.nodes() as u32, tips];
            let parent = if slot == 0 { NONE } else { places[skeleton.parent[slot] as usize][0] };
            layout.push(parent, kept[slot], weights.of(skeleton.node[slot])?);
            layout.first_tip.push(tips);
            tips += hanging[slot];
        }
        layout.first_tip.push(tips);
        for (item, host) in host.iter_mut().enumerate() {
            let [number, next_tip] = &mut places[*host as usize];
            layout.tips[*next_tip as usize] = item as u32;
            (*host, *next_tip) = (*number, *next_tip + 1);
        }
        layout.host = host;
        let stems = layout.stems.as_deref().unwrap_or(&[1.0]);
        layout.heaviest = layout.weight.iter().chain(stems).copied().fold(0.0, f64::max);
        ensure!(
            layout.heaviest <= 1e290,
            InvalidArgument,
            "a branch is longer than 1e290, so sums of lengths could overflow"
        );
        Ok(layout)
    }

    fn push(&mut self, parent: u32, size: u32, weight: f64) {
        let node = self.nodes() as u32;
        let is_first_child = parent != NONE && parent + 1 == node;
        self.run_start.push(if is_first_child { self.run_start[parent as usize] } else { node });
        self.depth.push(weight + self.depth.get(parent as usize).unwrap_or(&0.0));
        self.parent.push(parent);
        self.end.push(node + size);
        self.weight.push(weight);
    }

    /// The number of inner nodes.
    pub fn nodes(&self) -> usize {
        self.parent.len()
    }

    /// A node's parent; `None` for the root.
    #[inline]
    pub fn above(&self, node: usize) -> Option<usize> {
        (node > 0).then(|| self.parent[node] as usize)
    }

    /// A node's inner children, the largest first.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let inside =
            move |child: usize| Some(child).filter(|&child| child < self.end[node] as usize);
        std::iter::successors(inside(node + 1), move |&child| inside(self.end[child] as usize))
    }

    /// The places in `tips` of the items that hang from a node.
    #[inline]
    pub fn tips_of(&self, node: usize) -> Range<usize> {
        self.first_tip[node] as usize..self.first_tip[node + 1] as usize
    }

    /// The weight of an item's stem.
    #[inline]
    pub fn stem(&self, item: usize) -> f64 {
        self.stems.as_ref().map_or(1.0, |stems| stems[item])
    }

    /// L(item, item).
    #[inline]
    pub fn depth_of(&self, item: usize) -> f64 {
        self.depth[self.host[item] as usize] + self.stem(item)
    }

    /// L(a, b), in O(log n).
    #[inline]
    pub(super) fn shared_depth(&self, a: usize, b: usize) -> f64 {
        if a == b {
            return self.depth_of(a);
        }
        let (first, mut later) = (self.host[a].min(self.host[b]), self.host[a].max(self.host[b]));
        // The later node's nearest ancestor that is not after the first is their common ancestor.
        while self.run_start[later as usize] > first {
            later = self.parent[self.run_start[later as usize] as usize];
        }
        self.depth[later.min(first) as usize]
    }

    /// The weight of everything below the root.
    pub(super) fn total_length(&self) -> f64 {
        self.weight[1..].iter().sum::<f64>()
            + (0..self.host.len()).map(|item| self.stem(item)).sum::<f64>()
    }

    /// By node: the nearest node at or above it that has weight, or [`NONE`]. Items without a stem
    /// are identical if their hosts share this, and are zero if it is `NONE`.
    pub fn merged(&self) -> Result<Vec<u32>> {
        let mut merged = memory::with_capacity(self.nodes())?;
        for (node, &weight) in self.weight.iter().enumerate() {
            merged.push(if weight > 0.0 {
                node as u32
            } else {
                self.above(node).map_or(NONE, |parent| merged[parent])
            });
        }
        Ok(merged)
    }

    /// The rank of the kernel on the items that are `allowed`.
    pub fn rank(&self, allowed: impl Fn(usize) -> bool) -> Result<usize> {
        let allowed = (0..self.host.len()).filter(|&item| allowed(item));
        let Some(stems) = &self.stems else { return Ok(allowed.count()) };
        let (merged, mut occupied) = (self.merged()?, memory::zeroed::<bool>(self.nodes())?);
        let mut occupies = |item: usize| {
            let place = occupied.get_mut(merged[self.host[item] as usize] as usize);
            place.is_some_and(|place| !std::mem::replace(place, true))
        };
        Ok(allowed.filter(|&item| stems[item] > 0.0 || occupies(item)).count())
    }
}

fn stems(tree: &Tree, nodes: &[u32], weights: &Weights) -> Result<Option<Vec<f64>>> {
    let is_leaf = |node: u32| tree.skeleton.slot[node as usize] == NONE;
    if weights.counts_nodes && nodes.iter().all(|&node| is_leaf(node)) {
        return Ok(None);
    }
    let mut stems = memory::with_capacity(nodes.len())?;
    for &node in nodes {
        stems.push(if is_leaf(node) { weights.of(node)? } else { 0.0 });
    }
    Ok(Some(stems))
}
