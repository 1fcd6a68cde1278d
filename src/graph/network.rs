//! Adjacency lists, renumbered so that neighbours are near each other in memory.

use std::hint::black_box;
use std::ops::Range;

use super::edges::{Edges, bucket_starts};
use super::electric::Known;
use crate::error::{Result, ensure};
use crate::memory::{self, Grow};
use crate::work::Work;

const UNSEEN: u32 = u32::MAX;
/// A search with more nodes waiting than this has left the cache, and fetches [`AHEAD`] at a time.
const WIDE_FRONT: usize = 10_000;
const AHEAD: usize = 64;
/// The largest ratio between two weights. Beyond it, products of weights leave the range of f64.
const WIDEST_SPAN: f64 = 1e150;

/// A graph whose vertices, here called nodes, are numbered breadth first, so that each component
/// is a range. Each edge is two arcs.
#[derive(Debug, Default)]
pub(crate) struct Network {
    /// Where each node's arcs start, and where the last node's end.
    pub starts: Vec<u32>,
    /// The node that each arc leads to.
    pub heads: Vec<u32>,
    /// Each arc's weight, in units. It is empty if every weight is one unit.
    pub weights: Vec<f64>,
    /// The weight that counts as 1 here, so that sums and products stay in range.
    pub unit: f64,
    /// Where each component starts, and where the last one ends.
    bounds: Vec<u32>,
    /// The vertex that each node stands for.
    vertex_of: Vec<u32>,
    node_of: Vec<u32>,
    pub(super) known: Known,
}

impl Network {
    /// The network of some edges, or `None` if any is repeated.
    pub(super) fn new(vertices: usize, edges: &Edges, work: &Work) -> Result<Option<Self>> {
        Self::in_given_order(vertices, edges, work)?.breadth_first(work)
    }

    fn in_given_order(vertices: usize, edges: &Edges, work: &Work) -> Result<Self> {
        let (least, most) = range(&edges.weights);
        let weighted = least < most;
        let unit = match least.sqrt() * most.sqrt() {
            _ if !weighted => edges.weight(0),
            middle => 2f64.powi(middle.log2().clamp(-1000.0, 1000.0) as i32),
        };
        let mut starts = bucket_starts(vertices, edges.ends.as_flattened().iter().copied())?;
        let mut heads = memory::zeroed(2 * edges.ends.len())?;
        let mut weights = memory::zeroed(if weighted { heads.len() } else { 0 })?;
        for (edge, &[a, b]) in edges.ends.iter().enumerate() {
            work.step("linking", edge, edges.ends.len())?;
            for (tail, head) in [(a, b), (b, a)] {
                let arc = starts[tail as usize] as usize;
                starts[tail as usize] += 1;
                heads[arc] = head;
                if weighted {
                    weights[arc] = edges.weights[edge] / unit;
                }
            }
        }
        starts.copy_within(..vertices, 1);
        starts[0] = 0;
        Ok(Self { starts, heads, weights, unit, ..Self::default() })
    }

    fn breadth_first(&self, work: &Work) -> Result<Option<Self>> {
        let count = self.nodes();
        let mut starts = memory::with_capacity(count + 1)?;
        let mut heads = memory::with_capacity(self.heads.len())?;
        let mut weights = memory::with_capacity(self.weights.len())?;
        let (mut bounds, mut vertex_of) = (Vec::new(), memory::with_capacity::<u32>(count)?);
        // Each vertex's node, and the last node that led to it.
        let mut marks = memory::filled(count, [UNSEEN; 2])?;
        let mut seeds = 0..count;
        for node in 0..count {
            if node % AHEAD == 0 {
                work.tick("renumbering", node as u64, count as u64)?;
                if vertex_of.len() > node + WIDE_FRONT {
                    self.fetch(&vertex_of[node..][..AHEAD], &marks);
                }
            }
            if node == vertex_of.len() {
                let seed = seeds.find(|&vertex| marks[vertex][0] == UNSEEN).unwrap_or_default();
                marks[seed][0] = node as u32;
                vertex_of.push(seed as u32);
                bounds.try_push(node as u32)?;
            }
            starts.push(heads.len() as u32);
            let arcs = self.arcs(vertex_of[node] as usize);
            weights.extend_from_slice(self.weights.get(arcs.clone()).unwrap_or_default());
            for &vertex in &self.heads[arcs] {
                let [head, last_tail] = &mut marks[vertex as usize];
                if std::mem::replace(last_tail, node as u32) == node as u32 {
                    return Ok(None);
                }
                if *head == UNSEEN {
                    *head = vertex_of.len() as u32;
                    vertex_of.push(vertex);
                }
                heads.push(*head);
            }
        }
        starts.push(heads.len() as u32);
        bounds.try_push(count as u32)?;
        let node_of = memory::collected(marks.iter().map(|mark| mark[0]))?;
        let (unit, known) = (self.unit, Known::default());
        Ok(Some(Self { starts, heads, weights, unit, bounds, vertex_of, node_of, known }))
    }

    /// Reads what some vertices' turns will need. In a loop this tight, the waits for memory overlap.
    fn fetch(&self, vertices: &[u32], marks: &[[u32; 2]]) {
        let lists = vertices.iter().map(|&vertex| &self.heads[self.arcs(vertex as usize)]);
        black_box(lists.clone().fold(0, |all, list| all ^ list[0] ^ list[list.len() - 1]));
        black_box(lists.flatten().fold(0, |all, &head| all ^ marks[head as usize][0]));
    }

    /// Some components alone, whose nodes keep the order given. Their vertices are renumbered in
    /// ascending order, and the second result says what they were.
    pub fn restricted_to(&self, components: &[Range<usize>]) -> Result<(Self, Vec<u32>)> {
        let arcs = |nodes: &Range<usize>| {
            self.starts[nodes.start] as usize..self.starts[nodes.end] as usize
        };
        let count = components.iter().map(Range::len).sum();
        let arc_count = components.iter().map(|nodes| arcs(nodes).len()).sum();
        let mut part = Self {
            starts: memory::with_capacity(count + 1)?,
            heads: memory::with_capacity(arc_count)?,
            weights: memory::with_capacity(self.weights.len().min(arc_count))?,
            unit: self.unit,
            bounds: memory::with_capacity(components.len() + 1)?,
            ..Self::default()
        };
        let mut by_vertex = memory::with_capacity(count)?;
        for nodes in components {
            let (arcs, first_node, first_arc) =
                (arcs(nodes), part.starts.len() as u32, part.heads.len() as u32);
            part.bounds.push(first_node);
            by_vertex.extend(self.vertex_of[nodes.clone()].iter().copied().zip(first_node..));
            let starts = self.starts[nodes.clone()].iter();
            part.starts.extend(starts.map(|start| start - arcs.start as u32 + first_arc));
            let heads = self.heads[arcs.clone()].iter();
            part.heads.extend(heads.map(|head| head - nodes.start as u32 + first_node));
            part.weights.extend_from_slice(self.weights.get(arcs).unwrap_or_default());
        }
        part.bounds.push(count as u32);
        part.starts.push(arc_count as u32);
        by_vertex.sort_unstable_by_key(|&(vertex, _)| vertex);
        part.node_of = memory::collected(by_vertex.iter().map(|&(_, node)| node))?;
        part.vertex_of = inverse(&part.node_of)?;
        Ok((part, memory::collected(by_vertex.iter().map(|&(vertex, _)| vertex))?))
    }

    /// The most edges between a component's first node and another.
    pub fn depth(&self, nodes: Range<usize>) -> usize {
        // Nodes are in order of distance from the first.
        let nearer = |&node: &usize| {
            self.neighbours(node).map(|(next, _)| next).min().filter(|_| node > nodes.start)
        };
        std::iter::successors(Some(nodes.end - 1), nearer).count() - 1
    }

    /// The ratio of the greatest weight to the least.
    pub fn span(&self) -> f64 {
        let (least, most) = range(&self.weights);
        (most / least).max(1.0)
    }

    /// Refuses weights that are too extreme to compute with.
    pub fn check_span(&self) -> Result<()> {
        ensure!(
            self.span() <= WIDEST_SPAN,
            TooLarge,
            "two weights differ by a factor of more than {WIDEST_SPAN:e}; drop the weakest edges"
        );
        ensure!(
            (1e-280..1e280).contains(&self.unit),
            TooLarge,
            "the weights are near {:.0e}, past the limit of 1e±280; rescale them",
            self.unit
        );
        Ok(())
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// The vertex that a node stands for.
    #[inline]
    pub fn vertex(&self, node: usize) -> usize {
        self.vertex_of[node] as usize
    }

    /// The node that stands for a vertex.
    #[inline]
    pub fn node(&self, vertex: usize) -> usize {
        self.node_of[vertex] as usize
    }

    /// The arcs that leave a node.
    #[inline]
    pub fn arcs(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// A node's neighbours, each with the weight of the edge in units.
    #[inline]
    pub fn neighbours(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone {
        let weight = |arc: usize| self.weights.get(arc).copied().unwrap_or(1.0);
        self.arcs(node).map(move |arc| (self.heads[arc] as usize, weight(arc)))
    }

    /// The total weight of a node's edges, in units.
    #[inline]
    pub fn degree(&self, node: usize) -> f64 {
        let arcs = self.arcs(node);
        if self.weights.is_empty() { arcs.len() as f64 } else { self.weights[arcs].iter().sum() }
    }

    /// The nodes of each component.
    pub fn components(&self) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
        self.bounds.windows(2).map(|pair| pair[0] as usize..pair[1] as usize)
    }

    /// The number of a node's component, and its nodes.
    pub fn component_of(&self, node: usize) -> (usize, Range<usize>) {
        let next = self.bounds.partition_point(|&bound| bound as usize <= node);
        (next - 1, self.bounds[next - 1] as usize..self.bounds[next] as usize)
    }
}

/// The least and the greatest of some weights.
fn range(weights: &[f64]) -> (f64, f64) {
    weights.iter().fold((f64::INFINITY, 0.0), |(least, most), &w| (least.min(w), w.max(most)))
}

/// The inverse of a permutation.
pub(super) fn inverse(permutation: &[u32]) -> Result<Vec<u32>> {
    let mut inverse = memory::zeroed(permutation.len())?;
    for (place, &value) in (0..).zip(permutation) {
        inverse[value as usize] = place;
    }
    Ok(inverse)
}
