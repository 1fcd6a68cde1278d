//! Trees, kernels and options for the tests.

use std::ffi::CStr;
use std::sync::Arc;

use kdpp::kernel::intersection::{Intersection, IntersectionOptions};
use kdpp::tree::{ReadOptions, Tree};
use kdpp::{Kernel, Options, Result, Sampler, SamplerOptions, registry};
use proptest::prelude::*;
use rand::RngExt;

pub use crate::common::make::{generator as random, whole as matrix};

/// Options by name.
macro_rules! options {
    ($($name:ident = $value:expr),* $(,)?) => {
        kdpp::Options::new()$(.with(stringify!($name), $value))*
    };
}
pub(crate) use options;

pub fn parse(text: impl AsRef<[u8]>) -> Result<Tree> {
    Tree::parse(text, &ReadOptions::default())
}

pub fn text(label: Option<&CStr>) -> &str {
    label.map_or("", |label| label.to_str().unwrap())
}

pub fn kernel_of(tree: Tree, options: Options) -> Result<Arc<dyn Kernel>> {
    registry::create("intersection", &options.with("tree", Arc::new(tree)))
}

pub fn kernel(text: &str, options: Options) -> Result<Arc<dyn Kernel>> {
    kernel_of(parse(text)?, options)
}

pub fn typed(text: &str) -> Intersection {
    Intersection::new(Arc::new(parse(text).unwrap()), &IntersectionOptions::default()).unwrap()
}

pub fn labels(kernel: &dyn Kernel) -> Vec<&str> {
    (0..kernel.size()).map(|item| text(kernel.label(item))).collect()
}

pub fn sampler(kernel: &Arc<dyn Kernel>, k: Option<usize>, options: &Options) -> Result<Sampler> {
    crate::common::make::sampler(kernel, k, &SamplerOptions::from_options(options)?)
}

/// Each node hangs from a random earlier one. Lengths vary a hundredfold.
pub fn bushy(nodes: usize, with_lengths: bool) -> Tree {
    let mut random = random(5);
    let parents: Vec<i64> = (0..nodes as i64)
        .map(|node| random.random_range(node / 8..=node / 2) - i64::from(node == 0))
        .collect();
    let lengths: Vec<f64> =
        (0..nodes).map(|_| 10f64.powf(random.random_range(-1.0..1.0))).collect();
    Tree::from_parents(&parents, with_lengths.then_some(&lengths), None).unwrap()
}

/// A spine of `depth` nodes, each with a leaf.
pub fn ladder(depth: usize) -> Tree {
    let parents: Vec<i64> =
        (0..2 * depth as i64).map(|node| if node % 2 == 0 { node - 2 } else { node - 1 }).collect();
    Tree::from_parents(&parents, None, None).unwrap()
}

/// Each node hangs from one of the last few, so that long runs branch off each other.
pub fn stringy(nodes: usize) -> Tree {
    let mut random = random(6);
    let mut back = |node: i64| if node % 97 == 96 { node / 3 } else { random.random_range(1..=2) };
    let parents: Vec<i64> =
        (0..nodes as i64).map(|node| (node - back(node)).max(-i64::from(node == 0))).collect();
    let lengths: Vec<f64> = (0..nodes).map(|node| 0.1 + (node * node % 17) as f64).collect();
    Tree::from_parents(&parents, Some(&lengths), None).unwrap()
}

pub fn star(leaves: usize) -> Tree {
    Tree::from_parents(&vec![0; leaves + 1], None, None).unwrap()
}

/// A small tree with its rows in any order, and with lengths that are often equal or zero.
#[derive(Clone, Debug)]
pub struct Small {
    pub parents: Vec<i64>,
    pub lengths: Vec<f64>,
}

impl Small {
    pub fn any(most: usize) -> impl Strategy<Value = Self> {
        let length = prop::sample::select(vec![0.0, 0.0, 0.25, 1.0, 1.0, 1.0, 3.5]);
        let nodes =
            prop::collection::vec((any::<prop::sample::Index>(), length, any::<u16>()), 1..=most);
        nodes.prop_map(|nodes| {
            let mut order: Vec<usize> = (0..nodes.len()).collect();
            order.sort_by_key(|&node| nodes[node].2);
            let row = |node: usize| order.iter().position(|&other| other == node).unwrap() as i64;
            let parent =
                |&node: &usize| if node == 0 { -1 } else { row(nodes[node].0.index(node)) };
            Self {
                parents: order.iter().map(parent).collect(),
                lengths: order.iter().map(|&node| nodes[node].1).collect(),
            }
        })
    }

    pub fn tree(&self) -> Tree {
        let labels: Vec<String> = (0..self.parents.len()).map(|node| format!("n {node}")).collect();
        let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
        Tree::from_parents(&self.parents, Some(&self.lengths), Some(&labels)).unwrap()
    }

    /// A node and its ancestors.
    pub fn lineage(&self, node: usize) -> Vec<usize> {
        std::iter::successors(Some(node), |&node| usize::try_from(self.parents[node]).ok())
            .collect()
    }

    /// The kernel's entry, by its definition.
    pub fn shared(&self, a: usize, b: usize) -> f64 {
        let common = self.lineage(a).into_iter().filter(|node| self.lineage(b).contains(node));
        common.map(|node| self.lengths[node]).sum()
    }

    pub fn kernel(&self, every_node: bool) -> Arc<dyn Kernel> {
        kernel_of(self.tree(), options!(items = if every_node { "nodes" } else { "leaves" }))
            .unwrap()
    }
}
