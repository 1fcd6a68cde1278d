//! The intersection kernel of a tree: L(i, j) is the total weight of the common ancestors.

mod items;
mod layout;
mod options;
mod span;
mod weights;

use std::ffi::CStr;
use std::sync::Arc;

pub(crate) use layout::Layout;
pub use options::{BranchWeights, IntersectionOptions, Items};
pub use span::Nearest;

use super::{Builtin, Kernel};
use crate::error::Result;
use crate::labels::Finder;
use crate::memory;
use crate::tree::Tree;
use weights::Weights;

pub(crate) const KERNELS: &[Builtin] = &[Builtin {
    name: "intersection",
    help: "Items are nodes of a tree. L(i, j) is the total weight of the nodes that are ancestors \
           of both; an item is its own ancestor, and the root counts.",
    options: IntersectionOptions::OPTIONS,
    create: |options| {
        Ok(Arc::new(Intersection::new(
            options.handle("tree")?,
            &IntersectionOptions::from_options(options)?,
        )?))
    },
}];

/// Why a tree's rank can be below its number of items.
pub(crate) const RANK_ADVICE: &str = "branches of length zero make some items identical to others \
    or to the root; \"min_length\" and \"root_length\" set them apart";

/// The intersection kernel of a tree. Items are in node order.
pub struct Intersection {
    tree: Arc<Tree>,
    /// By item: its node.
    nodes: Vec<u32>,
    pub(crate) layout: Layout,
    /// By item: what scales it to a unit diagonal, in the normalised form.
    pub(crate) norms: Option<Vec<f64>>,
    by_label: Finder,
    by_name: Finder,
}

impl Intersection {
    /// Makes the kernel, in time linear in the tree.
    pub fn new(tree: Arc<Tree>, options: &IntersectionOptions) -> Result<Self> {
        let nodes = items::select(&tree, options)?;
        let layout = Layout::new(&tree, &nodes, &Weights::new(&tree, options)?)?;
        let norm = |item| match layout.depth_of(item) {
            0.0 => 0.0,
            depth => depth.sqrt().recip(),
        };
        let norms =
            options.normalize.then(|| memory::collected((0..nodes.len()).map(norm))).transpose()?;
        Ok(Self {
            tree,
            nodes,
            layout,
            norms,
            by_label: Finder::default(),
            by_name: Finder::default(),
        })
    }

    /// The tree.
    pub fn tree(&self) -> &Arc<Tree> {
        &self.tree
    }

    /// What an item's row and column are multiplied by.
    #[inline]
    pub(crate) fn norm(&self, item: usize) -> f64 {
        self.norms.as_ref().map_or(1.0, |norms| norms[item])
    }
}

impl Kernel for Intersection {
    fn name(&self) -> &str {
        "intersection"
    }

    fn size(&self) -> usize {
        self.nodes.len()
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        for ((&row, &column), out) in rows.iter().zip(columns).zip(out) {
            *out = self.layout.shared_depth(row, column) * (self.norm(row) * self.norm(column));
        }
        Ok(())
    }

    fn rank_advice(&self) -> Option<&str> {
        Some(RANK_ADVICE)
    }

    fn log_minor(&self, items: &[usize]) -> Result<f64> {
        let scaling: f64 = items.iter().map(|&item| 2.0 * self.norm(item).ln()).sum();
        Ok(self.layout.log_minor(items)? + scaling)
    }

    fn source(&self, item: usize) -> usize {
        self.nodes[item] as usize
    }

    fn label(&self, item: usize) -> Option<&CStr> {
        self.tree.label(self.source(item))
    }

    fn lookup(&self, label: &str) -> Result<Option<usize>> {
        let Tree { labels, names, .. } = &*self.tree;
        match self
            .by_label
            .find("item", label, self.size(), |item| labels.bytes(self.source(item)))?
        {
            None if names.len() > 0 => {
                self.by_name.find("item", label, self.size(), |item| names.bytes(self.source(item)))
            }
            found => Ok(found),
        }
    }

    fn fact_names(&self) -> &[&str] {
        &["rank", "total_length"]
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        Ok(vec![match name {
            "rank" => self.layout.rank(|_| true)? as f64,
            _ => self.layout.total_length(),
        }])
    }
}
