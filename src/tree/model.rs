//! The tree itself.

use std::ffi::CStr;

use super::skeleton::{NONE, Skeleton};
use crate::error::{Error, Index, Result, ensure, failure, quoted};
use crate::labels::{self, Labels};
use crate::memory;
use crate::options::{Handle, OptionType};

/// Node numbers take 32 bits.
const MOST_NODES: usize = 2_000_000_000;

/// A rooted tree, with optional branch lengths, labels, names and taxonomic ranks. Nodes are
/// numbered from 0 in the order of the input. It is immutable.
#[derive(Debug)]
pub struct Tree {
    pub(crate) parents: Vec<u32>,
    pub(crate) skeleton: Skeleton,
    /// NaN where a length is missing; empty if all are.
    pub(crate) lengths: Vec<f64>,
    pub(crate) labels: Labels,
    pub(crate) names: Labels,
    /// Each node's rank, as a number in `rank_names`; empty without ranks.
    pub(crate) ranks: Vec<u32>,
    pub(crate) rank_names: Labels,
}

impl Handle for Tree {
    fn option_type(&self) -> OptionType {
        OptionType::Tree
    }
}

impl Tree {
    /// Refuses a tree past the limit.
    pub(crate) fn check_size(nodes: usize) -> Result<()> {
        ensure!(nodes <= MOST_NODES, TooLarge, "a tree may have at most {MOST_NODES} nodes");
        Ok(())
    }

    /// Builds a tree from each node's parent, in any order. The root's parent is negative or the
    /// root itself. A length of NaN, or an empty label, is none.
    pub fn from_parents(
        parents: &[i64],
        lengths: Option<&[f64]>,
        labels: Option<&[&str]>,
    ) -> Result<Self> {
        let nodes = parents.len();
        Self::check_size(nodes)?;
        ensure!(nodes > 0, InvalidArgument, "a tree needs at least one node");
        ensure!(
            lengths.is_none_or(|lengths| lengths.len() == nodes)
                && labels.is_none_or(|labels| labels.len() == nodes),
            InvalidArgument,
            "lengths and labels must have one element for each of the {nodes} nodes"
        );
        let at_row =
            |row: usize, problem: &str| failure!(InvalidArgument, "row {}: {problem}", Index(row));
        if let Some(row) = parents.iter().position(|&parent| parent >= nodes as i64) {
            let parent = Index(parents[row] as usize);
            return Err(at_row(
                row,
                &format!("the parent {parent} is unknown, as there are {nodes} nodes"),
            ));
        }
        let lengths = memory::copied(lengths.unwrap_or_default())?;
        if let Some(row) = lengths.iter().position(|length| length.is_infinite()) {
            return Err(at_row(row, "the length is infinite"));
        }
        let narrowed = parents.iter().enumerate().map(|(row, &parent)| {
            if parent < 0 || parent as usize == row { NONE } else { parent as u32 }
        });
        let labels = Labels::from_strings(labels.unwrap_or_default())?;
        Self::assemble(memory::collected(narrowed)?, lengths, labels, at_row)
    }

    /// Checks that parents, all in range or [`NONE`], form one tree. `at_row` places a problem.
    pub(super) fn assemble(
        parents: Vec<u32>,
        lengths: Vec<f64>,
        labels: Labels,
        at_row: impl Fn(usize, &str) -> Error,
    ) -> Result<Self> {
        let called = |node: usize| match labels.bytes(node) {
            [] => format!("node {}", Index(node)),
            label => quoted(label),
        };
        let mut roots =
            parents.iter().enumerate().filter(|&(_, &parent)| parent == NONE).map(|(row, _)| row);
        let root = roots.next();
        if let (Some(first), Some(second)) = (root, roots.next()) {
            let problem = format!(
                "{} is a second root, beside {}; give it a parent",
                called(second),
                called(first)
            );
            return Err(at_row(second, &problem));
        }
        // Without a root there is a cycle, which ordering finds.
        let cycle = |node| {
            at_row(node, &format!("{} is its own ancestor: the parents form a cycle", called(node)))
        };
        let skeleton = Skeleton::new(&parents, root.unwrap_or(0), cycle)?;
        let lengths =
            if lengths.iter().all(|length| length.is_nan()) { Vec::new() } else { lengths };
        let (names, ranks, rank_names) = Default::default();
        Ok(Self { parents, skeleton, lengths, labels, names, ranks, rank_names })
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.parents.len()
    }

    /// The number of nodes without children.
    pub fn leaves(&self) -> usize {
        self.skeleton.leaves
    }

    /// The root.
    pub fn root(&self) -> usize {
        self.skeleton.node[0] as usize
    }

    /// A node's parent; `None` for the root, or out of range.
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents.get(node).filter(|&&parent| parent != NONE).map(|&parent| parent as usize)
    }

    /// The length of the branch above a node, as written.
    pub fn length(&self, node: usize) -> Option<f64> {
        self.lengths.get(node).copied().filter(|length| !length.is_nan())
    }

    /// A node's label, as written. In a taxonomy it is the tax id.
    pub fn label(&self, node: usize) -> Option<&CStr> {
        self.labels.get(node)
    }

    /// A node's scientific name, if `names.dmp` was read.
    pub fn name(&self, node: usize) -> Option<&CStr> {
        self.names.get(node)
    }

    /// A node's taxonomic rank, such as `species`.
    pub fn rank(&self, node: usize) -> Option<&CStr> {
        self.rank_names.get(*self.ranks.get(node)? as usize)
    }

    /// The one node with this label or, failing that, this name.
    pub fn find(&self, label: &str) -> Result<usize> {
        if let Some(node) =
            labels::scan("node", label, self.labels.len(), |node| self.labels.bytes(node))?
        {
            return Ok(node);
        }
        let by_name = labels::scan("node", label, self.names.len(), |node| self.names.bytes(node))
            .map_err(|error| {
                let bearers =
                    (0..self.nodes()).filter(|&node| self.names.bytes(node) == label.as_bytes());
                let ids: Vec<String> =
                    bearers.take(10).map(|node| quoted(self.labels.bytes(node))).collect();
                error.advise(format!("give one of the tax ids {}", ids.join(", ")))
            })?;
        by_name.ok_or_else(|| {
            let names_missing = !self.ranks.is_empty() && self.names.len() == 0;
            let advice = if names_missing {
                "; names need the option \"names\" when the tree is read"
            } else {
                ""
            };
            failure!(InvalidArgument, "no node has the label or name {}{advice}", quoted(label))
        })
    }

    /// The slot that a node hangs from: its own if it has one, and otherwise its parent's.
    #[inline]
    pub(crate) fn host(&self, node: u32) -> u32 {
        match self.skeleton.slot[node as usize] {
            NONE => self.skeleton.slot[self.parents[node as usize] as usize],
            own => own,
        }
    }

    /// A node as messages name it.
    pub(crate) fn describe(&self, node: usize) -> String {
        match self.labels.bytes(node) {
            [] => format!("node {}", Index(node)),
            label => format!("node {} ({})", Index(node), quoted(label)),
        }
    }
}
