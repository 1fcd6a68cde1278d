//! `restart`: exact draws of a few items from a small kernel, with no set-up but reading it.
//!
//! Items are proposed independently, by their diagonal entries. The set is accepted with the
//! probability of its minor at a unit diagonal, which is at most 1 and only falls as items join.

use std::sync::Arc;

use rand::RngExt;

use super::alias::Alias;
use super::down_up;
use super::length::sizes;
use crate::error::{Result, ensure};
use crate::infer::general::{self, Weighted};
use crate::infer::graph::is_pinv;
use crate::law::{Law, Size};
use crate::linalg::{self, Correlations, SUSPECT};
use crate::memory;
use crate::random::{Stream, stream};
use crate::sampler::method::{Method, Plan, Request};
use crate::work::Work;

const MOST_ITEMS: usize = 2048;
/// A matrix of up to this many items is read sooner than a pilot could be run without it.
pub(in crate::sampler) const TINY: usize = 64;
const LARGEST_K: usize = 12;
const PILOT_TRIES: usize = 6;
/// Below this chance of acceptance, a short pilot says too little.
const LEAST_CHANCE: f64 = 0.02;

/// The least eigenvalue is at least a third of the minor, so above this none is lost in rounding.
const LEAST_MINOR: f64 = 1e-13;

struct Tables {
    k: usize,
    items: usize,
    /// The whole kernel, at a unit diagonal, once it is read.
    matrix: Vec<f64>,
    proposal: Alias,
    weighted: Weighted,
}

struct Restart(Arc<Tables>);

/// A graph's own method of this name decides whether its matrix is read, unless that is tiny.
pub(super) fn applies(law: &Law) -> bool {
    fits(law) && (law.kernel.size() <= TINY || !is_pinv(law))
}

pub(in crate::sampler) fn fits(law: &Law) -> bool {
    general::applies(law)
        && law.kernel.size() <= MOST_ITEMS
        && law.include.is_empty()
        && matches!(law.size, Size::Fixed(1..=LARGEST_K))
}

pub(in crate::sampler) fn plan<'a>(
    request: &'a Request,
    to_beat: f64,
    work: &Work,
) -> Result<Plan<'a>> {
    let (law, k, cost) = (&request.law, sizes(request).0, request.law.kernel.cost());
    let (items, is_tiny) = (law.kernel.size(), law.kernel.size() <= TINY);
    let (n, size) = (items as f64, request.draws * k as f64);
    let set_up = law.kernel.diagonal_seconds() + cost.of_rows(n) + n * n * cost.entry;
    let (set_up, tries) = match is_tiny {
        true => (set_up, size * (2e-8 + k as f64 * 4e-9)),
        false => (set_up + n * n * 2e-9, size * (2e-8 + k as f64 * 8e-9)),
    };
    // A chain has not made its offer yet, and may be done before the matrix is read.
    let is_outrun =
        !is_tiny && to_beat.is_finite() && 2.0 * set_up > down_up::likely_seconds(request);
    ensure!(
        set_up + tries < to_beat && !is_outrun,
        Unsupported,
        "method \"restart\" would be slower"
    );

    let weighted = Weighted::new(law, work)?;
    ensure!(weighted.drawable >= k, Unsupported, "method \"restart\" has too few items to draw");
    let proposal = Alias::new((0..items).map(|item| weighted.amplitude(item).powi(2)))?;
    let mut tables = Tables { k, items, matrix: Vec::new(), proposal, weighted };
    if is_tiny {
        tables.read_matrix(work)?;
    }
    let chance = tables.chance(work)?;
    ensure!(chance >= LEAST_CHANCE, Unsupported, "method \"restart\" would accept too few sets");
    let build = move |work: &Work| {
        tables.read_matrix(work)?;
        Ok(Box::new(Restart(Arc::new(tables))) as _)
    };
    Ok(Plan { seconds: set_up + tries / chance, error_bound: 0.0, build: Box::new(build) })
}

impl Tables {
    fn read_matrix(&mut self, work: &Work) -> Result<()> {
        if !self.matrix.is_empty() {
            return Ok(());
        }
        let items = memory::collected(0..self.items)?;
        self.matrix = memory::zeroed(self.items * self.items)?;
        for (rows, out) in items.chunks(TINY).zip(self.matrix.chunks_mut(TINY * self.items)) {
            work.tick("reading the kernel", rows[0] as u64, self.items as u64)?;
            self.weighted.unit.fill(rows, &items, out)?;
        }
        Ok(())
    }

    /// About how often a set is accepted, by a pilot on a stream of its own.
    fn chance(&self, work: &Work) -> Result<f64> {
        let (mut stream, mut set) = (stream(0, 0), [0; LARGEST_K]);
        let count = if self.matrix.is_empty() { 4 * PILOT_TRIES } else { PILOT_TRIES };
        let minors = (0..count).map(|_| {
            if !self.matrix.is_empty() {
                return self.try_above(0.0, &mut stream, &mut set);
            }
            set[..self.k].fill_with(|| self.proposal.draw(&mut stream));
            let mut square = self.weighted.unit.square(&set[..self.k])?;
            Ok(linalg::log_det_if_definite(&mut square, work)?.map_or(0.0, f64::exp))
        });
        Ok(minors.sum::<Result<f64>>()? / count as f64)
    }

    /// Proposes a set, and gives its minor, or 0 if that falls to `bar` on the way.
    fn try_above(
        &self,
        bar: f64,
        stream: &mut Stream,
        set: &mut [usize; LARGEST_K],
    ) -> Result<f64> {
        // The Cholesky factor, with the inverse of its diagonal.
        let (mut factor, mut minor) = ([[0.0; LARGEST_K]; LARGEST_K], 1.0);
        for place in 0..self.k {
            set[place] = self.proposal.draw(stream);
            let entries = &self.matrix[set[place] * self.items..][..self.items];
            let mut residual = 1.0;
            for step in 0..place {
                let known: f64 = (0..step).map(|at| factor[place][at] * factor[step][at]).sum();
                factor[place][step] = (entries[set[step]] - known) * factor[step][step];
                residual -= factor[place][step].powi(2);
            }
            minor *= residual;
            if minor < SUSPECT {
                self.weighted.unit.require_semidefinite(&set[..=place])?;
            }
            if minor <= bar.max(LEAST_MINOR) {
                return Ok(0.0);
            }
            factor[place][place] = residual.sqrt().recip();
        }
        Ok(minor)
    }
}

impl Method for Restart {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let mut set = [0; LARGEST_K];
        while self.0.try_above(stream.random(), stream, &mut set)? == 0.0 {
            work.tick("drawing", 0, 0)?;
        }
        out.extend(&set[..self.0.k]);
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self(self.0.clone())))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}
