//! The Moore-Penrose inverse of a graph's Laplacian, which is never formed.
//!
//! With m the masses, π their portions of a component, and G any inverse of D - A there, entry
//! (i, j) is √(m_i m_j) (e_i - π)ᵀ G (e_j - π). Between components it is 0.

use std::ffi::CStr;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::rows::{self, RecentRows};
use super::{Minor, Residual};
use crate::error::Result;
use crate::graph::factor::Factor;
use crate::graph::{Graph, Laplacian, LaplacianOptions, once};
use crate::kernel::traits::Cost;
use crate::kernel::{Builtin, Kernel};
use crate::work::{Control, Work};
use crate::{linalg, memory};

/// Where weights differ by more than this, a determinant of entries would lose digits.
const NARROW_SPAN: f64 = 1e4;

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
    recent: RecentRows,
    /// By node.
    diagonal: OnceCell<Vec<f64>>,
    empty_minor: OnceCell<Minor<f64>>,
}

impl LaplacianPinv {
    /// Makes the kernel, in time linear in the graph's size.
    pub fn new(graph: Arc<Graph>, options: &LaplacianOptions) -> Result<Self> {
        Ok(Self {
            laplacian: Arc::new(Laplacian::new(graph, options)?),
            control: options.control.clone(),
            recent: RecentRows::default(),
            diagonal: OnceCell::new(),
            empty_minor: OnceCell::new(),
        })
    }

    /// Whether the weights are near enough to each other for methods that work from entries.
    pub(crate) fn has_precise_entries(&self) -> bool {
        self.laplacian.network.span() <= NARROW_SPAN
    }

    /// Whether a factorisation gives the minor of `count` items sooner, or better, than solves.
    fn prefers_factoring(&self, count: usize, work: &Work) -> Result<bool> {
        let (network, precise) = (&self.laplacian.network, self.has_precise_entries());
        if precise && count < 1000 && network.suits_gradients(work)? {
            return Ok(false);
        }
        Ok(network.pattern_if_small(work)?.is_some_and(|pattern| {
            let solves = pattern.solve_seconds() * count.div_ceil(rows::LANES) as f64;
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
        let (laplacian, work, count) =
            (&*self.laplacian, self.control.start_anywhere(), columns.len());
        let nodes = memory::collected(columns.iter().map(|&item| laplacian.network.node(item)))?;
        let write = |place: usize, row: &rows::Row| {
            let out = &mut out[place * count..][..count];
            out.iter_mut().zip(&nodes).for_each(|(out, &node)| *out = row.at(node));
        };
        if rows == columns {
            rows::solve(laplacian, rows, &work, write)?;
            for (row, column) in
                (0..count).flat_map(|row| (0..row).map(move |column| (row, column)))
            {
                out[row * count + column] = out[column * count + row];
            }
            Ok(())
        } else {
            self.recent.visit(laplacian, rows, &work, write)
        }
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

    fn cost(&self) -> Cost {
        let network = &self.laplacian.network;
        Cost { entry: 5e-9, row: 2e-8 * (network.nodes() + network.heads.len()) as f64 }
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
