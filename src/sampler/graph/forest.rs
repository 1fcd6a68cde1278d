//! The `forest` method: exact draws from the pseudo-inverse, as the roots of a random forest.
//!
//! There are two ways to grow one. Random walks need no set-up, but linger on long paths and
//! behind weak edges. Elimination is as fast whatever the weights, but needs a sparse factor.

use std::sync::Arc;

use super::elimination::Elimination;
use super::pilots::{self, Effort};
use super::tries::{Bare, Forest, usual_tries};
use super::walks::Walks;
use crate::error::{ErrorKind, Result, ensure};
use crate::infer::graph::Killing;
use crate::kernel::graph::LaplacianPinv;
use crate::random::stream;
use crate::sampler::method::{Method, Plan, Request};
use crate::scaling::Aim;
use crate::work::Work;

const STEP_SECONDS: f64 = 8e-9;
/// Tuning, and a draw of a fixed size, each cost about this many forests of walks.
const FORESTS: f64 = 6.0;

pub(super) fn plan<'a>(request: &'a Request, _: f64, work: &Work) -> Result<Plan<'a>> {
    let killing = Arc::new(Killing::new(&request.law)?);
    let network = &*killing.laplacian.network;
    // Without a factor, the scale for a mean size can only be estimated.
    let estimated =
        matches!(killing.aim, Some(Aim::Mean(_))) && network.pattern_if_small(work)?.is_none();
    let error_bound = if estimated { 1.0 } else { 0.0 };
    let steps = if has_rivals(request, &killing) { 2 * network.nodes() } else { 0 };
    let seconds = FORESTS * (1.0 + request.draws) * steps as f64 * STEP_SECONDS;
    let build = move |work: &Work| match killing.wanted() {
        Some(0) => Ok(Forest::boxed(killing, Bare, 0.0)),
        _ => build(killing, request.draws, error_bound, work),
    };
    Ok(Plan { seconds, error_bound, build: Box::new(build) })
}

/// Whether the methods that work from entries may compete on speed. They need a factor, which
/// their own estimates leave out, and they lose precision with wide weights and near the rank.
fn has_rivals(request: &Request, killing: &Killing) -> bool {
    let pinv = request.law.kernel.downcast_ref::<LaplacianPinv>();
    request.draws >= 100.0 + killing.laplacian.network.heads.len() as f64 / 20.0
        && killing.wanted().is_some_and(|size| size <= killing.rank / 2)
        && pinv.is_some_and(LaplacianPinv::has_precise_entries)
}

/// Elimination by name. `auto` never takes it, as `forest` turns to it whenever it is faster.
pub(super) fn plan_elimination<'a>(
    request: &'a Request,
    to_beat: f64,
    work: &Work,
) -> Result<Plan<'a>> {
    ensure!(to_beat.is_infinite(), Unsupported, "method \"elimination\" would be no faster");
    let killing = Arc::new(Killing::new(&request.law)?);
    killing.laplacian.network.pattern(work)?;
    let build = |work: &Work| match killing.wanted() {
        Some(0) => Ok(Forest::boxed(killing, Bare, 0.0)),
        _ => by_elimination(killing, work),
    };
    Ok(Plan { seconds: 0.0, error_bound: 0.0, build: Box::new(build) })
}

fn by_elimination(killing: Arc<Killing>, work: &Work) -> Result<Box<dyn Method>> {
    let grower = Elimination::new(killing.clone(), killing.exact_scale(work)?.0, work)?;
    Ok(Forest::boxed(killing, grower, 0.0))
}

/// Tries walks under a limit on their steps, and so chooses by counts, never by the clock.
fn build(
    killing: Arc<Killing>,
    draws: f64,
    error_bound: f64,
    work: &Work,
) -> Result<Box<dyn Method>> {
    let network = &*killing.laplacian.network;
    let known_scale = match killing.aim {
        Some(Aim::Likely(_)) => None,
        _ if error_bound > 0.0 => None,
        _ => Some(killing.exact_scale(work)?.0),
    };
    let by_walks = |limit: f64| {
        // Pilots have a stream of their own, so that the method does not depend on the seed.
        let (stream, limit) = (&mut stream(0, u64::MAX), limit as u64);
        let mut walks = Walks::new(killing.clone())?;
        match known_scale {
            Some(log_z) => pilots::rehearse(&mut walks, log_z, limit, stream, work)?,
            None => pilots::tune(&mut walks, Effort::for_draws(draws), limit, stream, work)?,
        }
        Ok(Forest::boxed(killing.clone(), walks, error_bound))
    };
    let too_slow = |outcome: &Result<_>| {
        outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::TooLarge)
    };

    let brisk = 2e4 + 30.0 * (network.nodes() + network.heads.len()) as f64;
    let outcome = by_walks(brisk);
    if !too_slow(&outcome) {
        return outcome;
    }
    let Some(pattern) = network.pattern_if_small(work)? else {
        return by_walks(3e8 + 4.0 * brisk).map_err(|error| match error.kind() {
            ErrorKind::TooLarge => {
                error.advise("it is also too large to factor, so narrow the range of its weights")
            }
            _ => error,
        });
    };
    let (tries, forests) = killing.wanted().map_or((1.0, 1.0), |size| (usual_tries(size), FORESTS));
    let rival =
        30.0 * pattern.factor_seconds() + draws * tries * Elimination::seconds(network, pattern);
    let break_even = rival / ((FORESTS + draws * forests) * STEP_SECONDS);
    if break_even > 2.0 * brisk {
        let outcome = by_walks(break_even);
        if !too_slow(&outcome) {
            return outcome;
        }
    }
    match known_scale {
        Some(log_z) => {
            Ok(Forest::boxed(killing.clone(), Elimination::new(killing.clone(), log_z, work)?, 0.0))
        }
        None => by_elimination(killing.clone(), work),
    }
}
