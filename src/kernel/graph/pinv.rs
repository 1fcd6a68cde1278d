//! The Moore-Penrose inverse of a graph's Laplacian, which is never formed.

use std::ffi::CStr;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::rows::{LANES, Rows};
use super::{Minor, Residual};
use crate::error::Result;
use crate::graph::factor::Factor;
use crate::graph::{Graph, Laplacian, LaplacianOptions, once};
use crate::kernel::traits::Cost;
use crate::kernel::{Builtin, Kernel};
use crate::work::{Control, Work};
use crate::{linalg, memory};

pub(super) const BUILTIN: Builtin = Builtin {
    name: "laplacian_pinv",
    help: "The pseudo-inverse of a graph's Laplacian. It favours vertices that a random walk takes \
           long to reach, and is sampled exactly on graphs of millions.",
    options: LaplacianOptions::OPTIONS,
    create: |options| {
        let (graph, options) = (options.handle("graph")?, LaplacianOptions::from_options(options)?);
        Ok(Arc::new(LaplacianPinv::new(graph, &options)?))
    },
};

/// The kernel whose items are a graph's vertices, and whose matrix is the pseudo-inverse of its
/// Laplacian. Its rank is the number of vertices less the number of components.
pub struct LaplacianPinv {
    pub(crate) laplacian: Arc<Laplacian>,
    control: Control,
    rows: Rows,
    /// Whether its components are far longer than they are wide, which makes solves cheap.
    is_narrow: bool,
    /// By node.
    diagonal: OnceCell<Vec<f64>>,
    empty_minor: OnceCell<Minor<f64>>,
}

impl LaplacianPinv {
    /// Makes the kernel, in time linear in the graph's size.
    pub fn new(graph: Arc<Graph>, options: &LaplacianOptions) -> Result<Self> {
        let laplacian = Arc::new(Laplacian::new(graph, options)?);
        let network = &laplacian.network;
        let is_narrow = network.components().all(|nodes| {
            nodes.len() < 64 || network.depth(nodes.clone()).pow(2) > 20 * nodes.len()
        });
        Ok(Self {
            is_narrow,
            rows: Rows::new(laplacian.clone()),
            laplacian,
            control: options.control.clone(),
            diagonal: OnceCell::new(),
            empty_minor: OnceCell::new(),
        })
    }

    /// Whether a factorisation gives the minor of `count` items sooner, or better, than solves.
    fn prefers_factoring(&self, count: usize, work: &Work) -> Result<bool> {
        let (network, precise) = (&self.laplacian.network, self.laplacian.has_precise_entries());
        if precise && count < 1000 && network.suits_gradients(work)? {
            return Ok(false);
        }
        Ok(network.pattern_if_small(work)?.is_some_and(|pattern| {
            let solves = pattern.solve_seconds() * count.div_ceil(LANES) as f64;
            !precise || pattern.factor_seconds() < 1e-3 + 4.0 * solves
        }))
    }

    fn log_minor_by_factoring(&self, items: &[usize], work: &Work) -> Result<f64> {
        let empty = once(&self.empty_minor, || {
            let factor = Factor::new(&self.laplacian.network, |_| Some(0.0), work)?;
            Minor::new(&self.laplacian, factor, |_| false)
        })?;
        let mass = |&item: &usize| self.laplacian.mass[self.laplacian.network.node(item)].ln();
        Ok(Minor::log_of_set(&self.laplacian, items, empty, work)?
            + items.iter().map(mass).sum::<f64>())
    }
}

impl Kernel for LaplacianPinv {
    fn name(&self) -> &str {
        BUILTIN.name
    }

    fn size(&self) -> usize {
        self.laplacian.size()
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let mut first = 0;
        for run in rows.chunk_by(|a, b| a == b) {
            let places = first..first + run.len();
            self.block(&run[..1], &columns[places.clone()], &mut out[places])?;
            first += run.len();
        }
        Ok(())
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.rows.block(rows, columns, out, &self.control.start_anywhere())
    }

    fn diagonal(&self, first: usize, out: &mut [f64]) -> Result<()> {
        let diagonal = once(&self.diagonal, || {
            let work = self.control.start_anywhere();
            Residual::new(&self.laplacian, |_| false, &work)?.diagonal(&work)
        })?;
        for (item, out) in (first..).zip(out) {
            *out = diagonal[self.laplacian.network.node(item)];
        }
        Ok(())
    }

    fn rows_kept(&self) -> usize {
        super::recent::rows_that_fit(self.size())
    }

    fn cost(&self) -> Cost {
        let network = &self.laplacian.network;
        let each = if self.is_narrow { 3e-9 } else { 1.3e-8 };
        Cost { entry: 5e-9, row: each * (network.nodes() + network.heads.len()) as f64 }
    }

    fn rank_bound(&self) -> usize {
        self.size() - self.laplacian.network.components().len()
    }

    fn rank_advice(&self) -> Option<&str> {
        Some("every component of the graph leaves out one vertex")
    }

    fn log_minor(&self, items: &[usize]) -> Result<f64> {
        let work = self.control.start_anywhere();
        if self.laplacian.whole_component(items)?.is_some() {
            Ok(f64::NEG_INFINITY)
        } else if items.is_empty() {
            Ok(0.0)
        } else if self.prefers_factoring(items.len(), &work)? {
            self.log_minor_by_factoring(items, &work)
        } else {
            let mut matrix = memory::zeroed(memory::area(items.len(), items.len())?)?;
            self.block(items, items, &mut matrix)?;
            linalg::log_det(&mut matrix, items, true, &work)
        }
    }

    fn source(&self, item: usize) -> usize {
        self.laplacian.source(item)
    }

    fn label(&self, item: usize) -> Option<&CStr> {
        self.laplacian.label(item)
    }

    fn lookup(&self, label: &str) -> Result<Option<usize>> {
        self.laplacian.lookup(label)
    }

    fn fact_names(&self) -> &[&str] {
        &["rank", "components"]
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        let rank = self.rank_bound();
        Ok(vec![if name == "rank" { rank } else { self.size() - rank } as f64])
    }
}
