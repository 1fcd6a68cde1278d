//! The edges of a random spanning tree.

use std::sync::Arc;

use crate::error::Result;
use crate::graph::Graph;
use crate::kernel::{Builtin, Cost, Form, Kernel, Properties};
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options};
use crate::work::Control;

pub(super) const BUILTIN: Builtin = Builtin {
    name: "spanning_tree",
    help: "The edges of a spanning tree of a graph, or of each of its components, in proportion \
           to the product of their weights.",
    options: &[OptionInfo::required(
        "graph",
        OptionType::Graph,
        "the graph whose edges are the items",
    )],
    create: |options: &Options| {
        Ok(Arc::new(SpanningTree::new(options.handle("graph")?, options.control()?)?))
    },
};

/// How many currents one solve finds.
const LANES: usize = 8;

/// Spanning trees, in proportion to the product of their edges' weights. The kernel is a K, the
/// transfer-current projection: K(e, f) is √(w(e) w(f)) times the voltage across f when a unit
/// current flows between the ends of e.
pub struct SpanningTree {
    graph: Arc<Graph>,
    control: Control,
}

impl SpanningTree {
    /// The process on a graph's edges. Nothing is computed until entries are asked for.
    pub fn new(graph: Arc<Graph>, control: Control) -> Result<Self> {
        graph.network().check_span()?;
        Ok(Self { graph, control })
    }

    /// The graph.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// The number of edges in every draw.
    pub fn rank(&self) -> usize {
        self.graph.vertices() - self.graph.components()
    }

    /// An edge's nodes, and the root of its weight in the network's units.
    fn edge(&self, edge: usize) -> ([usize; 2], f64) {
        let (network, ends) = (self.graph.network(), self.graph.ends(edge).unwrap_or_default());
        let weight = self.graph.weight(edge).unwrap_or_default();
        (ends.map(|vertex| network.node(vertex)), (weight / network.unit).sqrt())
    }

    /// Solves for each of `rows` in turn, and hands `take` its place and its row of the kernel.
    fn for_each_row(
        &self,
        rows: &[usize],
        mut take: impl FnMut(usize, &dyn Fn(usize) -> f64),
    ) -> Result<()> {
        let (network, work) = (self.graph.network(), self.control.start_anywhere());
        let mut potentials: Vec<[f64; LANES]> = memory::zeroed(network.nodes())?;
        for (first, batch) in (0..).step_by(LANES).zip(rows.chunks(LANES)) {
            work.tick("solving", first as u64, rows.len() as u64)?;
            potentials.fill([0.0; LANES]);
            for (lane, ([from, to], root)) in batch.iter().map(|&row| self.edge(row)).enumerate() {
                (potentials[from][lane], potentials[to][lane]) = (root, -root);
            }
            network.anchored(&work)?.solve(network, &mut potentials, &work)?;
            for (lane, place) in (first..first + batch.len()).enumerate() {
                take(place, &|column| {
                    let ([from, to], root) = self.edge(column);
                    root * (potentials[from][lane] - potentials[to][lane])
                });
            }
        }
        Ok(())
    }
}

impl Kernel for SpanningTree {
    fn name(&self) -> &str {
        BUILTIN.name
    }

    fn size(&self) -> usize {
        self.graph.edges()
    }

    fn properties(&self) -> Properties {
        Properties { form: Form::Marginal, ..Properties::default() }
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.for_each_row(rows, |place, row| out[place] = row(columns[place]))
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.for_each_row(rows, |place, row| {
            let out = out[place * columns.len()..].iter_mut();
            out.zip(columns).for_each(|(out, &column)| *out = row(column));
        })
    }

    fn cost(&self) -> Cost {
        Cost { entry: 5e-9, row: 2e-8 * self.size() as f64 }
    }

    fn rank_bound(&self) -> usize {
        self.rank()
    }

    fn fact_names(&self) -> &[&str] {
        &["rank"]
    }

    fn fact(&self, _: &str) -> Result<Vec<f64>> {
        Ok(vec![self.rank() as f64])
    }
}
