//! A law on spanning trees, cut down to a core as an electrician would. Included edges are
//! contracted and excluded ones cut; dangling edges go; edges in series or in parallel merge. What
//! is left has none of the long chains that random walks are slow to cross.

use std::ops::Range;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use rand::RngExt;

use super::{check_reached, contracted, log_weights};
use crate::error::Result;
use crate::graph::{Graph, Network};
use crate::law::Law;
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;

const STAGE: &str = "simplifying the graph";
const NONE: usize = usize::MAX;

/// Two parts as one. A part is an edge or, numbered after the edges, a merger.
struct Merger {
    parts: [usize; 2],
    in_series: bool,
    /// The chance that the first is the one in the tree, when just one is.
    first_alone: f64,
}

pub(crate) struct Circuit {
    pub core: Arc<Graph>,
    /// The part that each edge of the core stands for, or `None` if the core is the graph itself.
    parts: Option<Vec<usize>>,
    /// How many edges the graph has.
    edges: usize,
    mergers: Vec<Merger>,
    /// The parts that every tree holds.
    certain: Vec<usize>,
    /// The logarithm of the total weight of the trees, over that of the core's.
    pub(super) log_factor: f64,
}

impl Circuit {
    pub fn new(law: &Law, graph: &Arc<Graph>, work: &Work) -> Result<Self> {
        let (edges, certain) = (graph.edges(), memory::copied(&law.include)?);
        let mut circuit = Self {
            core: graph.clone(),
            parts: None,
            edges,
            mergers: Vec::new(),
            certain,
            log_factor: 0.0,
        };
        if law.quality.is_some()
            || !law.include.is_empty()
            || law.power != 1.0
            || is_stringy(graph.network())
        {
            Builder::new(&mut circuit, graph.vertices())?.reduce(law, graph, work)?;
        }
        Ok(circuit)
    }

    /// A value for each part: those of the core's edges, `certain` or `absent`, and then each
    /// merger's, divided between its two parts by `split`.
    fn unfold<T: Copy>(
        &self,
        core: impl Iterator<Item = T>,
        [absent, certain]: [T; 2],
        mut split: impl FnMut(&Merger, T) -> [T; 2],
    ) -> Result<Vec<T>> {
        let mut values = memory::filled(self.edges + self.mergers.len(), absent)?;
        match &self.parts {
            Some(parts) => parts.iter().zip(core).for_each(|(&part, value)| values[part] = value),
            None => values.iter_mut().zip(core).for_each(|(part, value)| *part = value),
        }
        self.certain.iter().for_each(|&part| values[part] = certain);
        for (number, merger) in self.mergers.iter().enumerate().rev() {
            let [first, second] = merger.parts;
            [values[first], values[second]] = split(merger, values[self.edges + number]);
        }
        values.truncate(self.edges);
        Ok(values)
    }

    /// Which of the graph's edges are in a tree, given which of the core's are.
    pub fn draw(&self, core: impl Iterator<Item = bool>, stream: &mut Stream) -> Result<Vec<bool>> {
        self.unfold(core, [false, true], |merger, present| {
            if present == merger.in_series {
                return [present; 2];
            }
            let first = stream.random::<f64>() < merger.first_alone;
            [first, !first]
        })
    }

    /// The same for probabilities.
    pub fn chances(&self, core: impl Iterator<Item = f64>) -> Result<Vec<f64>> {
        self.unfold(core, [0.0, 1.0], |merger, chance| {
            let (both, one) = if merger.in_series { (chance, 1.0 - chance) } else { (0.0, chance) };
            [merger.first_alone, 1.0 - merger.first_alone].map(|share| both + one * share)
        })
    }
}

/// Whether merging is likely to pay: many nodes have few edges, or a component is long for its size.
fn is_stringy(network: &Network) -> bool {
    let thin = (0..network.nodes()).filter(|&node| matches!(network.arcs(node).len(), 1 | 2));
    let is_long = |nodes: Range<usize>| network.depth(nodes.clone()) >= 10 * nodes.len().isqrt();
    20 * thin.count() > network.nodes() || network.components().any(is_long)
}

/// An edge of the graph as it is being reduced.
struct Link {
    ends: [usize; 2],
    /// The next link at each end.
    next: [usize; 2],
    weight: f64,
    /// `NONE` once the link has gone.
    part: usize,
}

struct Builder<'a> {
    circuit: &'a mut Circuit,
    links: Vec<Link>,
    /// Each vertex's first link, and how many of its links are still there.
    vertices: Vec<(usize, usize)>,
    by_ends: HashMap<[u32; 2], usize, RandomState>,
}

impl<'a> Builder<'a> {
    fn new(circuit: &'a mut Circuit, vertices: usize) -> Result<Self> {
        let mut by_ends = HashMap::default();
        let most = circuit.edges + vertices;
        memory::attempt(32 * most, || by_ends.try_reserve(most).ok())?;
        let (links, vertices) =
            (memory::with_capacity(most)?, memory::filled(vertices, (NONE, 0))?);
        Ok(Self { circuit, links, vertices, by_ends })
    }

    fn reduce(mut self, law: &Law, graph: &Graph, work: &Work) -> Result<()> {
        let (mut groups, (logs, highest)) = (contracted(law, graph)?, log_weights(law, graph)?);
        for (edge, log) in logs.iter().enumerate() {
            work.tick(STAGE, edge as u64, logs.len() as u64)?;
            let ends = graph.ends(edge).unwrap_or_default().map(|vertex| groups.find(vertex).0);
            if ends[0] != ends[1] && log.is_finite() {
                self.add(ends, (log - highest).exp(), edge)?;
            }
        }
        let mut removed = 0;
        let mut pending = memory::collected(0..self.vertices.len())?;
        while let Some(vertex) = pending.pop() {
            if matches!(self.vertices[vertex].1, 1 | 2) {
                work.tick(STAGE, removed as u64, self.vertices.len() as u64)?;
                self.remove(vertex, &mut pending)?;
                removed += 1;
            }
        }
        let drawn = law.include.len() + removed;
        let circuit = self.finish(work)?;
        let drawn = drawn + circuit.core.vertices() - circuit.core.components();
        circuit.log_factor += highest * (drawn - law.include.len()) as f64;
        check_reached(drawn, graph)
    }

    fn merge(&mut self, parts: [usize; 2], weights: [f64; 2], in_series: bool) -> Result<usize> {
        let first_alone = weights[0] / (weights[0] + weights[1]);
        self.circuit.mergers.try_push(Merger { parts, in_series, first_alone })?;
        Ok(self.circuit.edges + self.circuit.mergers.len() - 1)
    }

    fn add(&mut self, [a, b]: [usize; 2], weight: f64, part: usize) -> Result<()> {
        let new = self.links.len();
        let link = *self.by_ends.entry([a.min(b) as u32, a.max(b) as u32]).or_insert(new);
        if link == new {
            let next = [a, b].map(|end| self.vertices[end].0);
            self.links.push(Link { ends: [a, b], next, weight, part });
            for end in [a, b] {
                self.vertices[end] = (new, self.vertices[end].1 + 1);
            }
        } else {
            let Link { weight: other, part: beside, .. } = self.links[link];
            self.links[link].part = self.merge([beside, part], [other, weight], false)?;
            self.links[link].weight += weight;
        }
        Ok(())
    }

    /// Takes out a vertex that has one or two links.
    fn remove(&mut self, vertex: usize, pending: &mut Vec<usize>) -> Result<()> {
        let (mut next, degree) = std::mem::replace(&mut self.vertices[vertex], (NONE, 0));
        let (mut others, mut weights, mut parts, mut found) = ([NONE; 2], [0.0; 2], [NONE; 2], 0);
        while found < degree {
            let link = &mut self.links[next];
            let side = usize::from(link.ends[1] == vertex);
            if link.part != NONE {
                (others[found], weights[found]) = (link.ends[1 - side], link.weight);
                parts[found] = std::mem::replace(&mut link.part, NONE);
                self.vertices[others[found]].1 -= 1;
                pending.try_push(others[found])?;
                found += 1;
            }
            next = link.next[side];
        }
        let total = weights[0] + weights[1];
        self.circuit.log_factor += total.ln();
        if degree == 1 {
            return self.circuit.certain.try_push(parts[0]);
        }
        let part = self.merge(parts, weights, true)?;
        self.add(others, weights[0] / total * weights[1], part)
    }

    /// Makes the core of the links that are left.
    fn finish(self, work: &Work) -> Result<&'a mut Circuit> {
        let mut count = 0;
        let numbers = memory::collected(self.vertices.iter().map(|&(_, degree)| {
            count += usize::from(degree > 0);
            count.saturating_sub(1)
        }))?;
        let mut links = self.links;
        links.retain(|link| link.part != NONE);
        let edges =
            links.iter().map(|link| (link.ends.map(|end| numbers[end] as u32), link.weight));
        let core = Graph::from_checked(count.max(1), edges, work)?;
        self.circuit.core = Arc::new(core);
        self.circuit.parts = Some(memory::collected(links.iter().map(|link| link.part))?);
        Ok(self.circuit)
    }
}
