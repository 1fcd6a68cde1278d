//! What each node weighs, once the length options have had their say.

use super::{BranchWeights, IntersectionOptions};
use crate::error::{Result, ensure};
use crate::tree::Tree;

/// A negative length this small, beside the longest, is what rounding leaves of zero.
const ROUNDING: f64 = 1e-9;

pub(super) struct Weights<'a> {
    tree: &'a Tree,
    options: &'a IntersectionOptions,
    /// Whether every node weighs 1.
    pub counts_nodes: bool,
    longest: f64,
}

impl<'a> Weights<'a> {
    pub fn new(tree: &'a Tree, options: &'a IntersectionOptions) -> Result<Self> {
        // Some programs give the root a length even in a tree without any.
        let is_branch = |node: usize| node != tree.root() || tree.nodes() == 1;
        let counts_nodes = match options.branch_weights {
            BranchWeights::Auto => {
                !(0..tree.lengths.len()).any(|node| is_branch(node) && tree.length(node).is_some())
            }
            weights => weights == BranchWeights::Nodes,
        };
        let given = [
            ("root_length", options.root_length),
            ("min_length", options.min_length),
            ("missing_length", options.missing_length),
        ];
        for (name, length) in given.into_iter().filter_map(|(name, length)| Some((name, length?))) {
            ensure!(
                length >= 0.0 && length.is_finite(),
                InvalidArgument,
                "option \"{name}\" must be finite and not negative, but it is {length}"
            );
            ensure!(
                !counts_nodes,
                InvalidArgument,
                "option \"{name}\" cannot apply, as this kernel counts nodes; to use lengths, set \
                 \"branch_weights\" to \"lengths\""
            );
        }
        Ok(Self {
            tree,
            options,
            counts_nodes,
            longest: tree.lengths.iter().copied().fold(0.0, f64::max),
        })
    }

    /// A node's weight: finite, and not negative.
    pub fn of(&self, node: u32) -> Result<f64> {
        if self.counts_nodes {
            return Ok(1.0);
        }
        let (tree, options, node) = (self.tree, self.options, node as usize);
        let length = if node == tree.root() {
            // The root is no branch: `min_length` only forgives it a negative length.
            let length = options.root_length.or(tree.length(node)).unwrap_or(0.0);
            Some(if options.min_length.is_some() { length.max(0.0) } else { length })
        } else {
            let length = tree.length(node).or(options.missing_length);
            length.map(|length| options.min_length.map_or(length, |least| length.max(least)))
        };
        ensure!(
            length.is_some(),
            InvalidArgument,
            "{} has no branch length; set \"missing_length\", or \"branch_weights\" to \"nodes\"",
            tree.describe(node)
        );
        let length = length.unwrap_or_default();
        ensure!(
            length >= -ROUNDING * self.longest,
            InvalidArgument,
            "{} has the negative branch length {length}; set \"min_length\" to raise it",
            tree.describe(node)
        );
        Ok(if length > 0.0 { length } else { 0.0 })
    }
}
