//! The options of the intersection kernel.

use crate::error::{Result, ensure};
use crate::options::{OptionInfo, OptionType, Options};

/// What a node weighs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BranchWeights {
    /// Lengths if the tree has any, and otherwise nodes.
    #[default]
    Auto,
    /// Every node weighs 1, as in the thesis.
    Nodes,
    /// A node weighs the length of the branch above it.
    Lengths,
}

/// Which nodes are items.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Items {
    /// The leaves.
    #[default]
    Leaves,
    /// Every node.
    Nodes,
    /// The nodes of one taxonomic rank, leaves or not.
    Rank(String),
}

/// The options of [`Intersection`](super::Intersection).
#[derive(Clone, Debug, Default)]
pub struct IntersectionOptions {
    /// What a node weighs.
    pub branch_weights: BranchWeights,
    /// Which nodes are items.
    pub items: Items,
    /// Keeps only the items at or below the node with this label or name. Their entries stay as
    /// they are in the whole tree.
    pub clade: Option<String>,
    /// Scales the kernel to a unit diagonal.
    pub normalize: bool,
    /// The root's length, in place of the file's or 0.
    pub root_length: Option<f64>,
    /// Raises shorter branches, negative ones too, to this length.
    pub min_length: Option<f64>,
    /// The length of a branch that has none.
    pub missing_length: Option<f64>,
}

impl IntersectionOptions {
    pub(super) const OPTIONS: &[OptionInfo] = {
        use OptionType::{Int, Real, Text, Tree};
        &[
            OptionInfo::required("tree", Tree, "the tree"),
            OptionInfo::optional(
                "branch_weights",
                Text,
                "auto",
                "what a node weighs: nodes (1 each), lengths, or auto (lengths if the tree has any)",
            ),
            OptionInfo::optional("items", Text, "leaves", "which nodes are items: leaves or nodes"),
            OptionInfo::optional(
                "taxon_rank",
                Text,
                "none",
                "makes the nodes of one rank, such as species, the items",
            ),
            OptionInfo::optional(
                "clade",
                Text,
                "the whole tree",
                "keeps the items at or below the node with this label or name",
            ),
            OptionInfo::optional("normalize", Int, "0", "1 scales the kernel to a unit diagonal"),
            OptionInfo::optional(
                "root_length",
                Real,
                "the file's, or 0",
                "the root's length; a long one makes the law independent of the rooting",
            ),
            OptionInfo::optional(
                "min_length",
                Real,
                "none",
                "raises shorter branches, negative ones too, to this length",
            ),
            OptionInfo::optional(
                "missing_length",
                Real,
                "none",
                "the length of a branch that has none",
            ),
        ]
    };

    pub(super) fn from_options(options: &Options) -> Result<Self> {
        let weights = [
            ("auto", BranchWeights::Auto),
            ("nodes", BranchWeights::Nodes),
            ("lengths", BranchWeights::Lengths),
        ];
        let every_node = options.choice("items", &[("leaves", false), ("nodes", true)])?;
        let rank = options.text("taxon_rank")?;
        ensure!(
            rank.is_none() || every_node != Some(false),
            InvalidArgument,
            "option \"taxon_rank\" chooses the items itself, leaves or not; leave \"items\" unset"
        );
        Ok(Self {
            branch_weights: options.choice("branch_weights", &weights)?.unwrap_or_default(),
            items: match (rank, every_node) {
                (Some(rank), _) => Items::Rank(rank.to_owned()),
                (None, Some(true)) => Items::Nodes,
                (None, _) => Items::Leaves,
            },
            clade: options.text("clade")?.map(str::to_owned),
            normalize: options.flag("normalize")?.unwrap_or(false),
            root_length: options.real("root_length")?,
            min_length: options.real("min_length")?,
            missing_length: options.real("missing_length")?,
        })
    }
}
