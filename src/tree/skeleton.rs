//! The inner nodes of a tree, in the order that every pass uses.

use crate::error::{Error, Result};
use crate::memory;

/// No node: the root's parent.
pub(crate) const NONE: u32 = u32::MAX;

/// The root and the other inner nodes, each in a numbered slot. Slots are in preorder, and a
/// node's largest child comes first, so that any path leaves a run of consecutive slots at most
/// log n times. Leaves, which are most of a taxonomy, only point to their parent's slot.
#[derive(Debug)]
pub(crate) struct Skeleton {
    /// By slot: its node.
    pub node: Vec<u32>,
    /// By slot: its parent's slot.
    pub parent: Vec<u32>,
    /// By node: its slot, or [`NONE`] for a leaf that is not the root.
    pub slot: Vec<u32>,
    pub leaves: usize,
}

impl Skeleton {
    /// Orders a tree with one root and parents in range. `cycle` words the error for a node that
    /// is its own ancestor.
    pub fn new(parents: &[u32], root: usize, cycle: impl FnOnce(usize) -> Error) -> Result<Self> {
        let mut slot: Vec<u32> = memory::zeroed(parents.len())?;
        for &parent in parents {
            slot[if parent == NONE { root } else { parent as usize }] = 1;
        }
        // Inner nodes are numbered in node order at first.
        let mut inner: Vec<u32> = memory::zeroed(slot.iter().sum::<u32>() as usize + 1)?;
        let mut count = 0;
        for (node, slot) in slot.iter_mut().enumerate() {
            inner[count as usize] = node as u32;
            (count, *slot) = (count + *slot, if *slot == 1 { count } else { NONE });
        }
        inner.pop();
        let above = memory::collected(inner.iter().map(|&node| match parents[node as usize] {
            NONE => NONE,
            parent => slot[parent as usize],
        }))?;

        let position = preorder(&above)
            .and_then(|order| order.map_err(|index| cycle(inner[index] as usize)))?;
        let (mut node, mut parent) = (memory::zeroed(inner.len())?, memory::zeroed(inner.len())?);
        for ((&own, &above), &place) in inner.iter().zip(&above).zip(&position) {
            slot[own as usize] = place;
            node[place as usize] = own;
            parent[place as usize] = if above == NONE { NONE } else { position[above as usize] };
        }
        Ok(Self { leaves: (parents.len() - node.len()).max(1), node, parent, slot })
    }
}

/// Each node's place in the preorder that takes the largest child first, or a node on a cycle.
fn preorder(parents: &[u32]) -> Result<std::result::Result<Vec<u32>, usize>> {
    let mut waiting: Vec<u32> = memory::zeroed(parents.len())?;
    for &parent in parents.iter().filter(|&&parent| parent != NONE) {
        waiting[parent as usize] += 1;
    }
    let mut children_first: Vec<u32> = memory::with_capacity(parents.len())?;
    children_first.extend((0..parents.len() as u32).filter(|&node| waiting[node as usize] == 0));
    let mut size = memory::filled(parents.len(), 1u32)?;
    let mut largest_child: Vec<(u32, u32)> = memory::filled(parents.len(), (0, NONE))?;
    let mut done = 0;
    while let Some(&node) = children_first.get(done) {
        done += 1;
        if parents[node as usize] != NONE {
            let (parent, own_size) = (parents[node as usize] as usize, size[node as usize]);
            size[parent] += own_size;
            largest_child[parent] = largest_child[parent].max((own_size, node));
            waiting[parent] -= 1;
            if waiting[parent] == 0 {
                children_first.push(parent as u32);
            }
        }
    }
    if let Some(on_cycle) = waiting.iter().position(|&children| children > 0) {
        return Ok(Err(on_cycle));
    }

    let (mut position, mut next_free) = (waiting, memory::zeroed::<u32>(parents.len())?);
    for &node in children_first.iter().rev() {
        let (own, parent) = (node as usize, parents[node as usize] as usize);
        if parents[own] == NONE {
            position[own] = 0;
        } else if largest_child[parent].1 == node {
            position[own] = position[parent] + 1;
        } else {
            position[own] = next_free[parent];
            next_free[parent] += size[own];
        }
        next_free[own] = position[own] + 1 + largest_child[own].0;
    }
    Ok(Ok(position))
}
