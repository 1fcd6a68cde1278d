//! Entries of the pseudo-inverse, from a sparse solve a row, or from paths through the factor.
//!
//! With m the masses, π their portions of a component, and G the anchored inverse of D - A, entry
//! (i, j) is √(m_i m_j) (e_i - π)ᵀ G (e_j - π). Between components it is 0.

use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::recent::{MOST_ROWS, Recent};
use crate::error::Result;
use crate::graph::factor::{Factor, Path};
use crate::graph::solver::Solver;
use crate::graph::{Laplacian, once};
use crate::memory::{self, Grow};
use crate::work::Work;

/// How many rows one pass over the factor solves for.
pub(super) const LANES: usize = 8;
/// On graphs no larger than this, rows are quicker than paths once they are kept.
const FEW_NODES: usize = 4096;

pub(super) struct Rows {
    laplacian: Arc<Laplacian>,
    /// By node: Gπ, less half of πᵀGπ.
    shifts: OnceCell<Vec<f64>>,
    /// Each node's row of G within its component.
    rows: Recent<Vec<f64>>,
    paths: Recent<Path>,
}

impl Rows {
    pub fn new(laplacian: Arc<Laplacian>) -> Self {
        let (rows, paths) = (Recent::new(MOST_ROWS, Vec::len), Recent::new(512, Path::numbers));
        Self { laplacian, shifts: OnceCell::new(), rows, paths }
    }

    /// As [`Kernel::block`](crate::Kernel::block). The way depends on the block's shape alone, so
    /// rounding does not depend on what was asked before.
    pub fn block(
        &self,
        rows: &[usize],
        columns: &[usize],
        out: &mut [f64],
        work: &Work,
    ) -> Result<()> {
        if out.is_empty() {
            return Ok(());
        }
        let (network, count) = (&*self.laplacian.network, columns.len());
        let nodes = memory::collected(columns.iter().map(|&item| network.node(item)))?;
        let component = |item: usize| network.component_of(network.node(item)).1;
        if let Some(factor) = self.factor_for_paths(rows, columns, work)? {
            self.by_paths(factor, [rows, columns], out, work)?;
        } else {
            let sources = memory::collected(rows.iter().map(|&item| network.node(item)))?;
            let solve = |nodes: &[usize]| match nodes.len() {
                1 => self.solve::<1>(nodes, work),
                _ => self.solve::<LANES>(nodes, work),
            };
            self.rows.visit(&sources, (LANES, rows != columns), solve, |place, row| {
                let first = component(rows[place]).start;
                for (out, node) in out[place * count..].iter_mut().zip(&nodes) {
                    *out = row.get(node.wrapping_sub(first)).copied().unwrap_or(0.0);
                }
            })?;
        }

        let shifts = self.shifts(work)?;
        let terms = |node: usize| (node, self.laplacian.mass[node].sqrt(), shifts[node]);
        let column_terms = memory::collected(nodes.into_iter().map(terms))?;
        for (&item, out) in rows.iter().zip(out.chunks_exact_mut(count)) {
            let ((_, own_root, own_shift), own) = (terms(network.node(item)), component(item));
            for (out, (node, root, shift)) in out.iter_mut().zip(&column_terms) {
                let entry = own_root * root * (*out - (own_shift + shift));
                *out = if own.contains(node) { entry } else { 0.0 };
            }
        }
        if rows == columns {
            for (row, column) in
                (0..count).flat_map(|row| (0..row).map(move |column| (row, column)))
            {
                out[row * count + column] = out[column * count + row];
            }
        }
        Ok(())
    }

    fn shifts(&self, work: &Work) -> Result<&Vec<f64>> {
        once(&self.shifts, || {
            let (network, portions) = (&*self.laplacian.network, self.laplacian.portions()?);
            let mut shifts = memory::copied(portions)?;
            network.anchored(work)?.solve(network, shifts.as_chunks_mut::<1>().0, work)?;
            for nodes in network.components() {
                let energy: f64 = nodes.clone().map(|node| portions[node] * shifts[node]).sum();
                shifts[nodes].iter_mut().for_each(|shift| *shift -= energy / 2.0);
            }
            Ok(shifts)
        })
    }

    /// The factor, if paths through it give a block sooner than rows do.
    fn factor_for_paths(
        &self,
        rows: &[usize],
        columns: &[usize],
        work: &Work,
    ) -> Result<Option<&Factor>> {
        let network = &*self.laplacian.network;
        let Solver::Direct(factor) = network.anchored(work)? else { return Ok(None) };
        let is_small = rows == columns || (columns.len() <= 2 && network.nodes() > FEW_NODES);
        Ok((is_small && network.pattern(work)?.suits_paths(rows.len())).then_some(factor))
    }

    /// Fills `out` with entries of G.
    fn by_paths(
        &self,
        factor: &Factor,
        [rows, columns]: [&[usize]; 2],
        out: &mut [f64],
        work: &Work,
    ) -> Result<()> {
        let path = |item: usize| {
            work.tick("solving", 0, 0)?;
            let find =
                || Ok(self.paths.keep(item, factor.path(self.laplacian.network.node(item))?));
            self.paths.get(item).map_or_else(find, Result::Ok)
        };
        let mut paths = memory::with_capacity(columns.len())?;
        columns.iter().try_for_each(|&item| paths.try_push(path(item)?))?;
        for (&item, out) in rows.iter().zip(out.chunks_exact_mut(columns.len())) {
            let own = path(item)?;
            out.iter_mut().zip(&paths).for_each(|(out, other)| *out = own.entry(other));
        }
        Ok(())
    }

    /// The rows of up to W nodes.
    fn solve<const W: usize>(&self, nodes: &[usize], work: &Work) -> Result<Vec<Vec<f64>>> {
        const CHUNK: usize = 1024;
        work.tick("solving", 0, 0)?;
        let network = &*self.laplacian.network;
        let (mut potentials, mut rows) = (memory::filled(network.nodes(), [0.0; W])?, Vec::new());
        for (lane, &node) in nodes.iter().enumerate() {
            potentials[node][lane] = 1.0;
            let own = network.component_of(node).1;
            rows.try_push((memory::with_capacity(own.len())?, own))?;
        }
        network.anchored(work)?.solve(network, &mut potentials, work)?;
        // The lanes are parted a chunk at a time, while it is in the cache.
        for first in (0..network.nodes()).step_by(CHUNK) {
            for (lane, (row, own)) in rows.iter_mut().enumerate() {
                let chunk = potentials.get(first.max(own.start)..own.end.min(first + CHUNK));
                row.extend(chunk.unwrap_or_default().iter().map(|lanes| lanes[lane]));
            }
        }
        memory::collected(rows.into_iter().map(|(row, _)| row))
    }
}
