//! A graph as it is eliminated. The edges that an elimination makes are never listed. The node
//! becomes a *clique* instead, which lists the neighbours that it joined. Nodes with the same
//! neighbours merge, and leave together.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;

use crate::error::Result;
use crate::graph::Network;
use crate::memory::{self, Grow};

pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Waiting,
    /// It leaves with its parent.
    Merged,
    /// It leaves last, as updating its list would cost more than it saves.
    Hub,
    Clique,
    /// A clique that lies within its parent.
    Absorbed,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Its list is `pool[start..][..length]`: its cliques, and then waiting nodes.
    start: usize,
    length: u32,
    cliques: u32,
    /// How many nodes it stands for.
    pub size: u32,
    /// A bound on its number of neighbours or, for a clique, the number of its members.
    pub degree: u32,
    /// The last pivot that met it.
    met_by: u32,
    /// For a clique: how many members lie outside that pivot's clique.
    outside: u32,
    /// The waiting nodes of the same degree, before and after it.
    beside: [u32; 2],
    pub parent: u32,
    pub state: State,
}

impl Node {
    fn cliques(&self) -> Range<usize> {
        self.start..self.start + self.cliques as usize
    }

    fn nodes(&self) -> Range<usize> {
        self.start + self.cliques as usize..self.start + self.length as usize
    }
}

pub(super) struct Quotient {
    pub nodes: Vec<Node>,
    pool: Vec<u32>,
    /// The first waiting node of each degree, and a degree below which there is none.
    firsts: Vec<u32>,
    least: usize,
    /// How many nodes the waiting ones stand for.
    pub waiting: u32,
    /// The nodes that wait no longer, each before its parent.
    pub gone: Vec<u32>,
    /// The members of the newest clique, each with a hash of its list.
    hashes: Vec<(u64, u32)>,
}

/// Whether a node has so many edges that it may as well be eliminated last.
pub(super) fn is_hub(network: &Network, node: usize) -> bool {
    network.arcs(node).len().pow(2) > 100 * network.nodes()
}

impl Quotient {
    pub fn new(network: &Network) -> Result<Self> {
        let count = network.nodes();
        let nodes = memory::collected((0..count).map(|node| Node {
            start: network.arcs(node).start,
            length: network.arcs(node).len() as u32,
            cliques: 0,
            size: 1,
            degree: network.arcs(node).len() as u32,
            met_by: NONE,
            outside: 0,
            beside: [NONE; 2],
            parent: NONE,
            state: if is_hub(network, node) { State::Hub } else { State::Waiting },
        }))?;
        let mut graph = Self {
            nodes,
            pool: memory::copied(&network.heads)?,
            firsts: memory::filled(count, NONE)?,
            least: 0,
            waiting: 0,
            gone: memory::with_capacity(count)?,
            hashes: Vec::new(),
        };
        for node in (0..count).filter(|&node| !is_hub(network, node)) {
            graph.enqueue(node as u32);
            graph.waiting += 1;
        }
        Ok(graph)
    }

    #[inline]
    fn at(&mut self, node: u32) -> &mut Node {
        &mut self.nodes[node as usize]
    }

    #[inline]
    fn enqueue(&mut self, node: u32) {
        let degree = self.at(node).degree as usize;
        let after = std::mem::replace(&mut self.firsts[degree], node);
        self.at(node).beside = [NONE, after];
        if after != NONE {
            self.at(after).beside[0] = node;
        }
        self.least = self.least.min(degree);
    }

    #[inline]
    fn dequeue(&mut self, node: u32) {
        let Node { beside: [before, after], degree, .. } = *self.at(node);
        match before {
            NONE => self.firsts[degree as usize] = after,
            _ => self.at(before).beside[1] = after,
        }
        if after != NONE {
            self.at(after).beside[0] = before;
        }
    }

    /// Turns a node of the least degree into a clique, and gives that.
    pub fn eliminate_one(&mut self) -> Result<Node> {
        while self.firsts[self.least] == NONE {
            self.least += 1;
        }
        let pivot = self.firsts[self.least];
        self.dequeue(pivot);
        self.at(pivot).state = State::Clique;
        let members = self.gather(pivot)?;
        self.measure_cliques(pivot, members.clone());
        self.hashes.clear();
        self.hashes.make_room(members.len())?;
        members.clone().for_each(|place| self.update(self.pool[place], pivot));
        self.hashes.sort_unstable();
        // A chance collision of 64 bits is too rare to check for.
        for place in (1..self.hashes.len()).rev() {
            if self.hashes[place].0 == self.hashes[place - 1].0 {
                self.merge(self.hashes[place].1, self.hashes[place - 1].1);
            }
        }

        let (mut end, mut degree) = (members.start, 0);
        for place in members.clone() {
            let member = self.pool[place];
            if self.at(member).state == State::Waiting {
                self.pool[end] = member;
                (end, degree) = (end + 1, degree + self.at(member).size);
            }
        }
        self.pool.truncate(end);
        self.waiting -= self.at(pivot).size;
        for place in members.start..end {
            let (member, waiting) = (self.pool[place], self.waiting);
            let node = self.at(member);
            node.degree = (node.degree + degree).min(waiting) - node.size;
            self.enqueue(member);
        }
        self.gone.push(pivot);
        let (start, length) = (members.start, (end - members.start) as u32);
        *self.at(pivot) = Node { start, length, cliques: 0, degree, ..*self.at(pivot) };
        Ok(*self.at(pivot))
    }

    /// Lists the pivot's neighbours at the end of the pool, and absorbs its cliques.
    fn gather(&mut self, pivot: u32) -> Result<Range<usize>> {
        let (own, start) = (*self.at(pivot), self.pool.len());
        for place in own.cliques() {
            let clique = self.at(self.pool[place]);
            if clique.state == State::Clique {
                (clique.state, clique.parent) = (State::Absorbed, pivot);
                let members = clique.nodes();
                self.meet(members, pivot)?;
            }
        }
        self.meet(own.nodes(), pivot)?;
        Ok(start..self.pool.len())
    }

    #[inline]
    fn meet(&mut self, list: Range<usize>, pivot: u32) -> Result<()> {
        self.pool.make_room(list.len())?;
        for place in list {
            let member = self.pool[place];
            let node = self.at(member);
            if node.state == State::Waiting && node.met_by != pivot {
                node.met_by = pivot;
                self.pool.push(member);
                self.dequeue(member);
            }
        }
        Ok(())
    }

    /// Counts what each clique that touches the members has outside them.
    fn measure_cliques(&mut self, pivot: u32, members: Range<usize>) {
        for &member in &self.pool[members] {
            let member = self.nodes[member as usize];
            for &clique in &self.pool[member.cliques()] {
                let clique = &mut self.nodes[clique as usize];
                let before = if clique.met_by == pivot { clique.outside } else { clique.degree };
                (clique.met_by, clique.outside) = (pivot, before.wrapping_sub(member.size));
            }
        }
    }

    /// Drops from a member's list what the pivot's clique covers, and counts the rest.
    fn update(&mut self, member: u32, pivot: u32) {
        let own = *self.at(member);
        let (mut end, mut degree, mut hash) = (own.start, 0u64, 0u64);
        let mut keep = |pool: &mut [u32], other: u32, size: u32| {
            hash = hash.wrapping_add(FixedState::default().hash_one(other));
            pool[end] = other;
            (end, degree) = (end + 1, degree + u64::from(size));
        };
        let mut cliques = 0;
        for place in own.cliques() {
            let other = self.pool[place];
            let clique = &mut self.nodes[other as usize];
            if clique.state == State::Clique && clique.outside == 0 {
                (clique.state, clique.parent) = (State::Absorbed, pivot);
            } else if clique.state == State::Clique {
                keep(&mut self.pool, other, clique.outside);
                cliques += 1;
            }
        }
        for place in own.nodes() {
            let other = self.pool[place];
            let node = &self.nodes[other as usize];
            if node.state == State::Waiting && node.met_by != pivot {
                keep(&mut self.pool, other, node.size);
            }
        }
        if end == own.start {
            return self.merge(member, pivot);
        }
        // There is room for the new clique, as the pivot or one of its cliques has gone.
        self.pool[end] = self.pool[own.start + cliques];
        self.pool[own.start + cliques] = self.pool[own.start];
        self.pool[own.start] = pivot;
        let node = self.at(member);
        (node.length, node.cliques) = ((end + 1 - own.start) as u32, cliques as u32 + 1);
        node.degree = degree.min(own.degree.into()) as u32;
        self.hashes.push((hash, member));
    }

    fn merge(&mut self, node: u32, into: u32) {
        self.at(into).size += self.at(node).size;
        (self.at(node).state, self.at(node).parent) = (State::Merged, into);
        self.gone.push(node);
    }
}
