//! `restart`: exact draws of a few items from a small kernel, with next to no set-up.
//!
//! Items are proposed independently, by their diagonal entries. The set is accepted with the
//! probability of its minor at a unit diagonal, which is at most 1 and only falls as items join.

use std::sync::Arc;

use rand::RngExt;

use super::alias::Alias;
use super::length::sizes;
use crate::error::{Result, ensure};
use crate::infer::general::{self, Weighted};
use crate::law::{Law, Size};
use crate::linalg::{Correlations, SUSPECT};
use crate::memory;
use crate::random::{Stream, stream};
use crate::sampler::method::{Method, Plan, Request};
use crate::work::Work;

const MOST_ITEMS: usize = 64;
const LARGEST_K: usize = 12;
const PILOT_TRIES: usize = 6;
/// Below this chance of acceptance, a short pilot says too little.
const LEAST_CHANCE: f64 = 0.02;

/// The least eigenvalue is at least a third of the minor, so above this none is lost in rounding.
const LEAST_MINOR: f64 = 1e-13;

struct Tables {
    k: usize,
    items: usize,
    /// The whole kernel, at a unit diagonal.
    matrix: Vec<f64>,
    proposal: Alias,
    weighted: Weighted,
}

struct Restart(Arc<Tables>);

pub(super) fn applies(law: &Law) -> bool {
    general::applies(law)
        && law.kernel.size() <= MOST_ITEMS
        && law.include.is_empty()
        && matches!(law.size, Size::Fixed(1..=LARGEST_K))
}

pub(super) fn plan<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let (law, k, cost) = (&request.law, sizes(request).0, request.law.kernel.cost());
    let items = law.kernel.size();
    let set_up = items as f64 * (cost.row + items as f64 * cost.entry);
    let tries = request.draws * k as f64 * (2e-8 + k as f64 * 4e-9);
    ensure!(set_up + tries < to_beat, Unsupported, "method \"restart\" would be slower");

    let weighted = Weighted::new(law, work)?;
    ensure!(weighted.drawable >= k, Unsupported, "method \"restart\" has too few items to draw");
    let tables = Tables {
        k,
        items,
        matrix: weighted.unit.square(&memory::collected(0..items)?)?,
        proposal: Alias::new((0..items).map(|item| weighted.amplitude(item).powi(2)))?,
        weighted,
    };
    let (mut stream, mut set) = (stream(0, 0), [0; LARGEST_K]);
    let minors = (0..PILOT_TRIES).map(|_| tables.try_above(0.0, &mut stream, &mut set));
    let chance = minors.sum::<Result<f64>>()? / PILOT_TRIES as f64;
    ensure!(chance >= LEAST_CHANCE, Unsupported, "method \"restart\" would accept too few sets");
    let build = Box::new(|_: &Work| Ok(Box::new(Restart(Arc::new(tables))) as _));
    Ok(Plan { seconds: set_up + tries / chance, error_bound: 0.0, build })
}

impl Tables {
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
