//! What the two chains share: their first state, and a length from a bound on the error.

use super::proposal::Proposal;
use super::walker::Walker;
use crate::error::{Result, ensure, failure};
use crate::infer::general::Weighted;
use crate::law::Size;
use crate::memory;
use crate::random::Stream;
use crate::sampler::method::Request;
use crate::work::Work;

/// A chain never aims below this error, and aims at it if asked to be exact.
const LEAST_ERROR: f64 = 1e-300;
/// What an unproven chain's length is worked out for, as if the proof held.
const UNPROVEN_ERROR: f64 = 1e-12;

/// The size of the sets, and how many of their items are free.
pub(super) fn sizes(request: &Request) -> (usize, usize) {
    let k = if let Size::Fixed(k) = request.law.size { k } else { 0 };
    (k, k - request.law.include.len())
}

pub(super) fn log_factorial(k: usize) -> f64 {
    (2..=k).map(|factor| (factor as f64).ln()).sum()
}

/// A proof that after t steps the total variation is at most exp(`log_start` - t / `steps_a_fold`).
pub(super) struct Decay {
    pub log_start: f64,
    pub steps_a_fold: f64,
}

impl Decay {
    /// The number of steps to take, and the error bound that goes with it.
    pub fn settle(&self, request: &Request) -> (u64, f64) {
        let proven = request.law.power <= 1.0;
        let aim = if proven { request.tolerance.max(LEAST_ERROR) } else { UNPROVEN_ERROR };
        let needed = self.steps_a_fold * (self.log_start - aim.ln()) * (1.0 + 1e-12);
        let steps = request.steps.unwrap_or(needed.ceil() as u64);
        let bound = (self.log_start - steps as f64 / self.steps_a_fold).exp();
        (steps, if proven { bound.clamp(LEAST_ERROR, 1.0) } else { 1.0 })
    }
}

/// The free items of the option `start`, if it is set and can be drawn.
pub(super) fn given_start(
    request: &Request,
    weighted: &Weighted,
    work: &Work,
) -> Result<Option<Vec<usize>>> {
    let (Some(start), law) = (&request.start, &request.law) else { return Ok(None) };
    let (mut set, k) = (law.kernel.checked_set("option \"start\"", start)?, sizes(request).0);
    ensure!(
        set.len() == k,
        InvalidArgument,
        "option \"start\" has {} items, but k = {k}",
        set.len()
    );
    if let Some(&item) = law.include.iter().find(|item| set.binary_search(item).is_err()) {
        let item = law.kernel.describe(item);
        return Err(failure!(InvalidArgument, "option \"start\" lacks {item}, which is included"));
    }
    let regular = weighted.is_regular(&set, work)?;
    set.retain(|item| law.include.binary_search(item).is_err());
    if let Some(&item) = set.iter().find(|&&item| weighted.amplitude(item) == 0.0) {
        let item = law.kernel.describe(item);
        return Err(failure!(
            InvalidArgument,
            "option \"start\" holds {item}, which cannot be drawn"
        ));
    }
    ensure!(
        regular,
        InvalidArgument,
        "option \"start\" is a set of probability 0: its matrix is singular"
    );
    Ok(Some(set))
}

/// Fills the walker's set, which shows that k is within the rank, and gives the free items.
pub(super) fn own_start(
    walker: &mut Walker,
    proposal: &Proposal,
    stream: &mut Stream,
    work: &Work,
) -> Result<Vec<usize>> {
    let full = walker.fill(proposal, stream, work)?;
    let (weighted, items) = (&walker.chain.weighted, &walker.chain.items);
    if !full {
        return Err(weighted.above_rank(items.len()));
    }
    // If it is the only set, no step can lead to a better one.
    if weighted.drawable + weighted.law.include.len() == items.len()
        && !weighted.is_possible(items, work)?
    {
        return Err(weighted.at_edge());
    }
    memory::copied(&items[weighted.law.include.len()..])
}

/// An upper bound on -ln P(start). By Hadamard's inequality no set outweighs the product of its
/// diagonal entries, so all sets together weigh at most (Σ diagonal)ᵏ / k!.
pub(super) fn surprise(weighted: &Weighted, start: &[usize], work: &Work) -> Result<f64> {
    let (law, k) = (&weighted.law, start.len());
    let weight = |item| weighted.amplitude(item).powf(2.0 * law.power);
    let n = law.kernel.size();
    let total: f64 = if weighted.is_level() { n as f64 } else { (0..n).map(weight).sum() };
    let mut set = memory::with_capacity(law.include.len() + k)?;
    set.extend(law.include.iter().chain(start));
    let log_weight = weighted.log_weight(&set, work)? - weighted.log_minor(&law.include, work)?;
    if !log_weight.is_finite() {
        return Err(weighted.at_edge());
    }
    Ok((k as f64 * total.ln() - log_factorial(k) - law.power * log_weight).max(1.0))
}
