//! Which nodes of a tree are items.

use super::{IntersectionOptions, Items};
use crate::error::{Result, ensure, failure, quoted, suggestion};
use crate::memory;
use crate::tree::{NONE, Tree};

/// The items' nodes, in ascending order.
pub(super) fn select(tree: &Tree, options: &IntersectionOptions) -> Result<Vec<u32>> {
    let slots = &tree.skeleton.slot;
    let mut nodes = match &options.items {
        Items::Leaves => those(tree, |node| slots[node] == NONE || slots.len() == 1)?,
        Items::Nodes => those(tree, |_| true)?,
        Items::Rank(name) => {
            let is_wanted = rank_filter(tree, name)?;
            those(tree, |node| is_wanted[tree.ranks[node] as usize])?
        }
    };
    if let Some(label) = &options.clade {
        let top = tree.find(label).map_err(|error| error.within("option \"clade\""))?;
        let parents = &tree.skeleton.parent;
        let first = slots[top];
        // In preorder a subtree ends at the first slot whose parent comes before its top.
        let inside = |slot: &usize| *slot == first as usize || parents[*slot] >= first;
        let below =
            first..first + (first as usize..parents.len()).take_while(inside).count() as u32;
        nodes.retain(|&node| node as usize == top || below.contains(&tree.host(node)));
        ensure!(
            !nodes.is_empty(),
            InvalidArgument,
            "the clade {} holds no node of that \"taxon_rank\"",
            quoted(label)
        );
    }
    nodes.shrink_to_fit();
    Ok(nodes)
}

/// Without a branch on `wanted`, which a processor cannot predict.
fn those(tree: &Tree, wanted: impl Fn(usize) -> bool) -> Result<Vec<u32>> {
    let (mut nodes, mut count) = (memory::zeroed(tree.nodes())?, 0);
    for node in 0..tree.nodes() {
        nodes[count] = node as u32;
        count += usize::from(wanted(node));
    }
    nodes.truncate(count);
    Ok(nodes)
}

/// For each of the tree's ranks, whether it is this one, in any letter case.
fn rank_filter(tree: &Tree, name: &str) -> Result<Vec<bool>> {
    ensure!(
        !tree.ranks.is_empty(),
        InvalidArgument,
        "option \"taxon_rank\" needs a tree with ranks, such as nodes.dmp"
    );
    let known = || (0..tree.rank_names.len()).map(|rank| tree.rank_names.text(rank));
    let is_wanted = memory::collected(known().map(|rank| rank.eq_ignore_ascii_case(name)))?;
    if !is_wanted.contains(&true) {
        let advice = suggestion(name, known().take(100));
        return Err(failure!(
            InvalidArgument,
            "option \"taxon_rank\": no node has the rank {}; {advice}",
            quoted(name)
        ));
    }
    Ok(is_wanted)
}
