//! The graph that users hold.

use std::ffi::CStr;
use std::sync::Arc;

use super::edges::{Edges, check_lists, check_size};
use super::{EdgeOptions, Network, Repeats};
use crate::error::{Index, Result, ensure, failure, quoted};
use crate::labels::{Finder, Labels};
use crate::options::{Handle, OptionType};
use crate::work::Work;

/// How many vertices a caller may ask for beyond those that its edges could touch.
const MOST_ISOLATED: usize = 100_000_000;

/// An undirected graph with positive weights, no self-loops and no repeated edges.
#[derive(Debug)]
pub struct Graph {
    edges: Edges,
    labels: Labels,
    finder: Finder,
    network: Arc<Network>,
}

impl Handle for Graph {
    fn option_type(&self) -> OptionType {
        OptionType::Graph
    }
}

impl Graph {
    /// A graph whose edge i joins `from[i]` and `to[i]`. Self-loops and edges of weight 0 are
    /// dropped, and repeats are merged.
    pub fn from_edges(
        vertices: usize,
        from: &[usize],
        to: &[usize],
        weights: Option<&[f64]>,
        options: &EdgeOptions,
    ) -> Result<Self> {
        let count = from.len();
        check_lists(from, to, weights)?;
        check_size(vertices, count)?;
        ensure!(
            vertices <= MOST_ISOLATED + 2 * count,
            TooLarge,
            "{vertices} vertices for {count} edges are past the limit of {MOST_ISOLATED} without edges"
        );
        let work = options.control.start();
        let ends = |edge: usize| {
            let (a, b) = (from[edge], to[edge]);
            ensure!(
                a.max(b) < vertices,
                InvalidArgument,
                "edge {}: vertex {} is out of range, as the graph has {vertices} vertices",
                Index(edge),
                Index(a.max(b))
            );
            Ok([a as u32, b as u32])
        };
        let edges = Edges::listed(count, ends, weights, options.weight_is, &work)?;
        Self::assemble(vertices, edges, Labels::default(), options.repeats, &work)
    }

    /// A graph of edges whose ends and weights need no check.
    pub(crate) fn from_checked(
        vertices: usize,
        listed: impl Iterator<Item = ([u32; 2], f64)>,
        work: &Work,
    ) -> Result<Self> {
        let mut edges = Edges::default();
        for (ends, weight) in listed {
            edges.push(ends, weight)?;
        }
        Self::assemble(vertices, edges, Labels::default(), Repeats::Sum, work)
    }

    pub(super) fn assemble(
        vertices: usize,
        mut edges: Edges,
        labels: Labels,
        repeats: Repeats,
        work: &Work,
    ) -> Result<Self> {
        check_size(vertices, edges.ends.len())?;
        // Most lists have no repeats, and linking them finds that out for free.
        loop {
            if let Some(network) = Network::new(vertices, &edges, work)? {
                let (finder, network) = (Finder::default(), Arc::new(network));
                return Ok(Self { edges, labels, finder, network });
            }
            edges = edges.merged(vertices, repeats, work)?;
        }
    }

    /// The same graph with a label for each vertex. An empty label counts as none.
    pub fn with_labels(self, labels: &[impl AsRef<str>]) -> Result<Self> {
        ensure!(
            labels.len() == self.vertices(),
            InvalidArgument,
            "there are {} labels for {} vertices",
            labels.len(),
            self.vertices()
        );
        Ok(Self { labels: Labels::from_strings(labels)?, finder: Finder::default(), ..self })
    }

    /// The number of vertices.
    pub fn vertices(&self) -> usize {
        self.network.nodes()
    }

    /// The number of edges. They are numbered by first appearance.
    pub fn edges(&self) -> usize {
        self.edges.ends.len()
    }

    /// The number of connected components. An isolated vertex is one.
    pub fn components(&self) -> usize {
        self.network.components().len()
    }

    /// The component of a vertex. Components are numbered in order of their lowest vertices.
    pub fn component(&self, vertex: usize) -> Option<usize> {
        (vertex < self.vertices()).then(|| self.network.component_of(self.network.node(vertex)).0)
    }

    /// An edge's ends, as they first appeared.
    pub fn ends(&self, edge: usize) -> Option<[usize; 2]> {
        Some(self.edges.ends.get(edge)?.map(|end| end as usize))
    }

    /// An edge's weight, as a strength.
    pub fn weight(&self, edge: usize) -> Option<f64> {
        (edge < self.edges()).then(|| self.edges.weight(edge))
    }

    /// A vertex's label: for a graph from a file, the id that the file used.
    pub fn label(&self, vertex: usize) -> Option<&CStr> {
        self.labels.get(vertex)
    }

    /// The vertex with a label.
    pub fn find(&self, label: &str) -> Result<usize> {
        self.lookup(label)?
            .ok_or_else(|| failure!(InvalidArgument, "no vertex has the label {}", quoted(label)))
    }

    pub(crate) fn lookup(&self, label: &str) -> Result<Option<usize>> {
        self.finder.find("vertex", label, self.labels.len(), |vertex| self.labels.bytes(vertex))
    }

    /// Refuses a vertex that is out of range.
    pub(crate) fn check_vertex(&self, vertex: usize) -> Result<()> {
        ensure!(
            vertex < self.vertices(),
            InvalidArgument,
            "vertex {} is out of range, as the graph has {} vertices",
            Index(vertex),
            self.vertices()
        );
        Ok(())
    }

    pub(crate) fn network(&self) -> &Arc<Network> {
        &self.network
    }
}

#[cfg(test)]
impl Graph {
    /// A graph for unit tests, from each edge's ends and weight.
    pub(crate) fn joining(
        vertices: usize,
        edges: impl Iterator<Item = (usize, usize, f64)>,
    ) -> Arc<Self> {
        let (from, to, weights): (Vec<_>, Vec<_>, Vec<_>) = edges.collect();
        let options = EdgeOptions::default();
        Arc::new(Self::from_edges(vertices, &from, &to, Some(&weights), &options).unwrap())
    }
}
