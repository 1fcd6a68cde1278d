//! Forests by undoing a sparse factorisation, one node at a time.
//!
//! Eliminating a node replaces its edges by edges among its neighbours, and leaves the law of all
//! other edges of a random forest as it was. So given a forest of the smaller graph, take out the
//! edges that this elimination made, and join the node to each piece that falls off, by an edge in
//! proportion to weight. Edges to the ground that prove to be the graph's own are the roots.
//!
//! In each component one tree has no root. It holds two marks instead, placed in proportion to
//! mass. Mass is passed on by elimination just as grounding is, and the marks trace it back.

use std::sync::Arc;

use rand::RngExt;
use rand_distr::Exp1;

use super::first_path::Lottery;
use super::link_cut::LinkCut;
use super::tries::Grower;
use crate::error::Result;
use crate::graph::Network;
use crate::graph::factor::{History, Pattern, Scalar};
use crate::infer::graph::Killing;
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;

const NONE: u32 = u32::MAX;

/// A neighbour, and its share of a pivot.
type Edge = (u32, f64);

/// Something in the forest that a column's elimination made.
#[derive(Clone, Copy)]
enum Made {
    Edge(u32, u32),
    Mark(u8),
}

/// What is fixed for a scale.
struct Tables {
    killing: Arc<Killing>,
    log_z: f64,
    history: History,
    /// By node: its portion of the mass, with what was passed on to it.
    held: Vec<f64>,
    /// Picks the node with which a component's marked tree first appears.
    births: Lottery,
    /// By column: its place among the live components, or `NONE` if it takes no part.
    component_of: Vec<u32>,
}

/// Nodes are known here by their columns, and the ground is one past the last.
pub(super) struct Elimination {
    tables: Arc<Tables>,
    forest: LinkCut,
    /// For each column, a linked list in `made` of what it must take back.
    lists: Vec<u32>,
    made: Vec<(Made, u32)>,
    /// Where each live component's marks are.
    marks: Vec<[u32; 2]>,
    /// The edges of the node that is returning, each with the time at which its turn comes.
    queue: Vec<(f64, Edge)>,
    /// The trees that it is to be joined to, by their roots, and by which edges.
    pieces: Vec<(u32, Edge)>,
}

impl Elimination {
    /// Roughly what one forest costs.
    pub fn seconds(network: &Network, pattern: &Pattern) -> f64 {
        5e-8 * network.nodes() as f64 + 2e-8 * pattern.entries() as f64
    }

    pub fn new(killing: Arc<Killing>, log_z: f64, work: &Work) -> Result<Self> {
        let history = History::new(killing.factor(log_z, 1.0, work)?)?;
        let held = history.passed_on(memory::copied(killing.laplacian.portions()?)?);
        let pivot = |node: usize| history.pivot(history.column(node));
        let births =
            Lottery::new(&killing, |node| held[node] * held[node] * pivot(node).inverse())?;
        let mut component_of = memory::filled(held.len(), NONE)?;
        for (component, nodes) in (0..).zip(&killing.live) {
            let free = nodes.clone().filter(|&node| killing.quality(node).is_some());
            // A component whose rates have all vanished has no roots.
            if free.clone().all(|node| pivot(node) > 0.0) {
                free.for_each(|node| component_of[history.column(node)] = component);
            }
        }
        Self::sharing(Arc::new(Tables { killing, log_z, history, held, births, component_of }))
    }

    fn sharing(tables: Arc<Tables>) -> Result<Self> {
        Ok(Self {
            forest: LinkCut::new(tables.held.len() + 1)?,
            lists: memory::zeroed(tables.held.len())?,
            made: Vec::new(),
            marks: memory::zeroed(tables.killing.live.len())?,
            queue: Vec::new(),
            pieces: Vec::new(),
            tables,
        })
    }

    fn ground(&self) -> u32 {
        self.lists.len() as u32
    }

    fn charge(&mut self, column: usize, made: Made) -> Result<()> {
        let next = std::mem::replace(&mut self.lists[column], self.made.len() as u32);
        self.made.try_push((made, next))
    }

    /// Brings a column's node back into the forest. Gives whether it is a root.
    fn restore(&mut self, tables: &Tables, column: usize, stream: &mut Stream) -> Result<bool> {
        let (history, own) = (&tables.history, column as u32);
        let (rows, shares) = history.edges(column);
        let to_ground = (self.ground(), history.leak(column) / history.pivot(column));
        let edges = rows.iter().copied().zip(shares.iter().copied());
        let edges = std::iter::once(to_ground).chain(edges).filter(|&(_, share)| share > 0.0);
        self.forest.reset(own);
        if self.lists[column] == NONE {
            let (mut ticket, mut chosen) = (stream.random::<f64>(), to_ground);
            for edge in edges {
                (chosen, ticket) = (edge, ticket - edge.1);
                if ticket < 0.0 {
                    break;
                }
            }
            self.forest.hang(own, chosen.0);
            return self.trace_edge(tables, column, chosen, stream);
        }

        let (cuts, lifted) = self.take_back(column);
        let component = tables.component_of[column] as usize;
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
            is_root |= self.trace_edge(tables, column, edge, stream)?;
        }
        for mark in (0..2).filter(|&mark| lifted[mark]) {
            self.marks[component][mark] = own;
            self.trace_mark(tables, column, mark as u8, stream)?;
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
        tables: &Tables,
        column: usize,
        (other, share): Edge,
        stream: &mut Stream,
    ) -> Result<bool> {
        let (history, killing) = (&tables.history, &*tables.killing);
        let mut ticket = stream.random::<f64>() * share * history.pivot(column);
        let maker = if other == self.ground() {
            let node = history.node(column);
            ticket -= killing.rates(tables.log_z)(node).unwrap_or(0.0);
            if ticket < 0.0 {
                return Ok(true);
            }
            // What no earlier column gave is an edge to an included node.
            history.giver(column, ticket, |earlier| history.leak(earlier))
        } else {
            history.maker(column, other, ticket)
        };
        maker
            .map_or(Ok(()), |maker| self.charge(maker, Made::Edge(column as u32, other)))
            .map(|()| false)
    }

    /// Decides where the mass under a mark came from.
    fn trace_mark(
        &mut self,
        tables: &Tables,
        column: usize,
        mark: u8,
        stream: &mut Stream,
    ) -> Result<()> {
        let held = |column: usize| tables.held[tables.history.node(column)];
        let giver = tables.history.giver(column, stream.random::<f64>() * held(column), held);
        giver.map_or(Ok(()), |giver| self.charge(giver, Made::Mark(mark)))
    }
}

impl Grower for Elimination {
    fn attempt(
        &mut self,
        stream: &mut Stream,
        work: &Work,
        roots: &mut Vec<usize>,
    ) -> Result<bool> {
        let tables = &*self.tables.clone();
        let (wanted, count) = (tables.killing.wanted(), self.lists.len());
        roots.clear();
        self.made.clear();
        self.pieces.clear();
        self.lists.fill(NONE);
        self.marks.fill([NONE; 2]);
        self.forest.reset(self.ground());
        for nodes in &tables.killing.live {
            let birth = tables.history.column(tables.births.pick(nodes, stream));
            (0..2).try_for_each(|mark| self.charge(birth, Made::Mark(mark)))?;
        }
        for column in (0..count).rev() {
            if column % 256 == 255 {
                work.tick("drawing", (count - column) as u64, count as u64)?;
            }
            if tables.component_of[column] != NONE && self.restore(tables, column, stream)? {
                if Some(roots.len()) == wanted {
                    return Ok(false);
                }
                roots.try_push(tables.history.node(column))?;
            }
        }
        Ok(wanted.is_none_or(|wanted| roots.len() == wanted))
    }

    fn fork(&self) -> Result<Self> {
        Self::sharing(self.tables.clone())
    }
}
