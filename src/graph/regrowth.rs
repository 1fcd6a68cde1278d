//! Random forests by undoing a sparse factorisation, one node at a time.
//!
//! Eliminating a node replaces its edges by edges among its neighbours, and leaves the law of all
//! other edges of a random forest as it was. So given a forest of the smaller graph, take out the
//! edges that this elimination made, and join the node to each piece that falls off, by an edge in
//! proportion to weight. Edges to the ground that prove to be the graph's own are the roots.
//!
//! A component may have one tree with no root. It holds two marks instead, placed in proportion to
//! mass. Mass is passed on by elimination just as grounding is, and the marks trace it back.

use std::sync::Arc;

use rand::RngExt;
use rand_distr::Exp1;

use super::Network;
use super::factor::{Factor, History, Pattern};
use super::link_cut::LinkCut;
use crate::error::Result;
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;

const NONE: u32 = u32::MAX;
/// Stands for the component of a column that joins nothing.
pub(crate) const IDLE: u32 = u32::MAX;

/// A neighbour, and its share of a pivot.
type Edge = (u32, f64);

/// Something in the forest that a column's elimination made.
#[derive(Clone, Copy)]
enum Made {
    Edge(u32, u32),
    Mark(u8),
}

/// What forests grow from.
pub(crate) struct Soil {
    pub history: History,
    /// By node: the weight of its own edge to the ground. Empty if there are none.
    pub rates: Vec<f64>,
    /// By node: its portion of the mass, with what was passed on to it. Empty if nothing is marked.
    pub held: Vec<f64>,
    /// By column: which of the `components` has its marks, or [`IDLE`].
    pub component_of: Vec<u32>,
    pub components: usize,
}

impl Soil {
    /// For a spanning tree of each component.
    pub fn for_trees(network: &Network, work: &Work) -> Result<Self> {
        let history = History::new(Factor::new(network, |_| Some(0.0), work)?, work)?;
        let role = |column| if history.pivot(column) > 0.0 { 0 } else { IDLE };
        let component_of = memory::collected((0..network.nodes()).map(role))?;
        Ok(Self { history, rates: Vec::new(), held: Vec::new(), component_of, components: 1 })
    }
}

/// Nodes are known here by their columns, and the ground is one past the last.
pub(crate) struct Regrower {
    pub soil: Arc<Soil>,
    /// The network's own edges in the last forest, by their nodes.
    pub edges: Vec<[u32; 2]>,
    forest: LinkCut,
    /// For each column, a linked list in `made` of what it must take back.
    lists: Vec<u32>,
    made: Vec<(Made, u32)>,
    /// Where each component's marks are.
    marks: Vec<[u32; 2]>,
    /// The edges of the node that is returning, each with the time at which its turn comes.
    queue: Vec<(f64, Edge)>,
    /// The trees that it is to be joined to, by their roots, and by which edges.
    pieces: Vec<(u32, Edge)>,
}

impl Regrower {
    /// Roughly what one forest costs.
    pub fn seconds(network: &Network, pattern: &Pattern) -> f64 {
        5e-8 * network.nodes() as f64 + 2e-8 * pattern.entries() as f64
    }

    pub fn new(soil: Arc<Soil>) -> Result<Self> {
        Ok(Self {
            edges: memory::with_capacity(soil.component_of.len())?,
            forest: LinkCut::new(soil.component_of.len() + 1)?,
            lists: memory::zeroed(soil.component_of.len())?,
            made: Vec::new(),
            marks: memory::zeroed(soil.components)?,
            queue: Vec::new(),
            pieces: Vec::new(),
            soil,
        })
    }

    /// Starts a forest.
    pub fn clear(&mut self) {
        self.edges.clear();
        self.made.clear();
        self.pieces.clear();
        self.lists.fill(NONE);
        self.marks.fill([NONE; 2]);
        self.forest.reset(self.ground());
    }

    /// Says with which node a component's marked tree first appears.
    pub fn mark(&mut self, node: usize) -> Result<()> {
        (0..2).try_for_each(|mark| self.charge(self.soil.history.column(node), Made::Mark(mark)))
    }

    /// Grows the forest and lists its roots, but stops once they are more than `most_roots`.
    pub fn grow(
        &mut self,
        most_roots: usize,
        stream: &mut Stream,
        work: &Work,
        roots: &mut Vec<usize>,
    ) -> Result<()> {
        let (soil, count) = (&*self.soil.clone(), self.lists.len());
        roots.clear();
        for column in (0..count).rev() {
            work.tick("drawing", (count - column) as u64, count as u64)?;
            self.forest.reset(column as u32);
            if soil.component_of[column] != IDLE && self.restore(soil, column, stream)? {
                roots.try_push(soil.history.node(column))?;
                if roots.len() > most_roots {
                    break;
                }
            }
        }
        Ok(())
    }

    fn ground(&self) -> u32 {
        self.lists.len() as u32
    }

    fn charge(&mut self, column: usize, made: Made) -> Result<()> {
        let next = std::mem::replace(&mut self.lists[column], self.made.len() as u32);
        self.made.try_push((made, next))
    }

    /// Brings a column's node back into the forest. Gives whether it is a root.
    fn restore(&mut self, soil: &Soil, column: usize, stream: &mut Stream) -> Result<bool> {
        let (history, own) = (&soil.history, column as u32);
        let (rows, shares) = history.edges(column);
        let to_ground = (self.ground(), history.leak(column) / history.pivot(column));
        let edges = rows.iter().copied().zip(shares.iter().copied());
        let edges = std::iter::once(to_ground).chain(edges).filter(|&(_, share)| share > 0.0);
        if self.lists[column] == NONE {
            let (mut ticket, mut chosen) = (stream.random::<f64>(), to_ground);
            for edge in edges {
                (chosen, ticket) = (edge, ticket - edge.1);
                if ticket < 0.0 {
                    break;
                }
            }
            self.forest.hang(own, chosen.0);
            return self.trace_edge(soil, column, chosen, stream);
        }

        let (cuts, lifted) = self.take_back(column);
        let component = soil.component_of[column] as usize;
        let ground = self.forest.root(self.ground());
        let marked = self.marks[component]
            .map(|mark| if mark == NONE { ground } else { self.forest.root(mark) });
        // The node either mends the marked tree, and then keeps off the ground, or hangs from one
        // of those two, which then count as one piece.
        let mends = lifted.contains(&true) || marked[0] != marked[1];
        let needed = cuts + usize::from(!mends || self.marks[component][0] != NONE);

        // By exponential clocks, the first edge into each piece is chosen in proportion to weight.
        self.queue.clear();
        self.queue.make_room(rows.len() + 1)?;
        self.queue.extend(edges.map(|edge| (stream.sample::<f64, _>(Exp1) / edge.1, edge)));
        self.queue.sort_unstable_by_key(|(time, _)| time.to_bits());
        for &(_, edge) in &self.queue {
            let root = if edge.0 == to_ground.0 { ground } else { self.forest.root(edge.0) };
            let root = if root == marked[0] && !mends { ground } else { root };
            if !(mends && root == ground) && self.pieces.iter().all(|piece| piece.0 != root) {
                self.pieces.try_push((root, edge))?;
                if self.pieces.len() == needed {
                    break;
                }
            }
        }
        let mut is_root = false;
        while let Some((root, edge)) = self.pieces.pop() {
            if root == ground {
                self.forest.hang(own, edge.0);
            } else {
                self.forest.link(edge.0, own);
            }
            is_root |= self.trace_edge(soil, column, edge, stream)?;
        }
        for mark in (0..2).filter(|&mark| lifted[mark]) {
            self.marks[component][mark] = own;
            self.trace_mark(soil, column, mark as u8, stream)?;
        }
        Ok(is_root)
    }

    /// Removes what a column's elimination made. Gives how many edges that was, and which marks.
    fn take_back(&mut self, column: usize) -> (usize, [bool; 2]) {
        let (mut cuts, mut lifted, mut next) = (0, [false; 2], self.lists[column]);
        while let Some(&(made, after)) = self.made.get(next as usize) {
            match made {
                Made::Edge(a, b) => {
                    self.forest.cut(a, b);
                    cuts += 1;
                }
                Made::Mark(mark) => lifted[usize::from(mark)] = true,
            }
            next = after;
        }
        (cuts, lifted)
    }

    /// Decides where a new edge's weight came from. Gives whether it is the node's own rate.
    fn trace_edge(
        &mut self,
        soil: &Soil,
        column: usize,
        (other, share): Edge,
        stream: &mut Stream,
    ) -> Result<bool> {
        let (history, is_grounding) = (&soil.history, other == self.ground());
        let (node, mut ticket) =
            (history.node(column), stream.random::<f64>() * share * history.pivot(column));
        let maker = if is_grounding {
            ticket -= soil.rates[node];
            if ticket < 0.0 {
                return Ok(true);
            }
            // What no earlier column gave is an edge to a pinned node.
            history.giver(column, ticket, |earlier| history.leak(earlier))
        } else {
            history.maker(column, other, ticket)
        };
        match maker {
            Some(maker) => self.charge(maker, Made::Edge(column as u32, other))?,
            None if is_grounding => {}
            None => self.edges.push([node, history.node(other as usize)].map(|end| end as u32)),
        }
        Ok(false)
    }

    /// Decides where the mass under a mark came from.
    fn trace_mark(
        &mut self,
        soil: &Soil,
        column: usize,
        mark: u8,
        stream: &mut Stream,
    ) -> Result<()> {
        let held = |column: usize| soil.held[soil.history.node(column)];
        let giver = soil.history.giver(column, stream.random::<f64>() * held(column), held);
        giver.map_or(Ok(()), |giver| self.charge(giver, Made::Mark(mark)))
    }
}
