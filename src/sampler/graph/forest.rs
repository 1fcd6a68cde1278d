//! The `forest` method: exact draws from the pseudo-inverse, as the roots of a random forest.
//!
//! There are two ways to grow one. Random walks need no set-up, but linger on long paths and
//! behind weak edges. Elimination is as fast whatever the weights, but needs a sparse factor.

use std::sync::Arc;

use super::costs::{self, FORESTS, SLOWEST, brisk, elimination_seconds, lingering};
use super::elimination::Elimination;
use super::pilots::{self, Effort};
use super::restart;
use super::tries::{Bare, Forest, Rehearsed};
use super::walks::Walks;
use crate::error::{Result, ensure};
use crate::graph::walk::{self, STEP_SECONDS};
use crate::infer::graph::Killing;
use crate::random::stream;
use crate::sampler::method::{Plan, Request};
use crate::scaling::Aim;
use crate::work::Work;

pub(super) fn plan<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    ensure!(to_beat.is_infinite(), Unsupported, "method \"forest\" would be slower");
    let killing = Arc::new(Killing::new(&request.law)?);
    let network = &*killing.laplacian.network;
    // Without a factor, the scale for a mean size can only be estimated.
    let estimated =
        matches!(killing.aim, Some(Aim::Mean(_))) && network.pattern_if_small(work)?.is_none();
    let error_bound = if estimated { 1.0 } else { 0.0 };
    let most_steps = walk::most_steps(network);
    let grow = move |killing: Arc<Killing>, work: &Work| match killing.wanted() {
        Some(0) => Ok(Forest::boxed(killing, Bare, 0.0)),
        _ => build(killing, request.draws, error_bound, most_steps, work),
    };
    if request.draws >= costs::REHEARSED
        && (costs::has_rivals(request, &killing) || restart::applies(&request.law))
    {
        let mut forest = grow(killing.clone(), work)?;
        let each = forest.rehearse((request.draws / 5.0).min(32.0) as usize, work)?;
        let seconds = costs::offer(request, &killing, request.draws * each);
        return Ok(Plan { seconds, error_bound, build: Box::new(|_| Ok(forest as _)) });
    }
    let seconds = costs::offer(request, &killing, costs::seconds(request, &killing, work)?);
    Ok(Plan { seconds, error_bound, build: Box::new(move |work| Ok(grow(killing, work)? as _)) })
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
        Some(0) => Ok(Forest::boxed(killing, Bare, 0.0) as _),
        _ => Ok(by_elimination(killing, None, work)? as _),
    };
    Ok(Plan { seconds: 0.0, error_bound: 0.0, build: Box::new(build) })
}

fn by_elimination(
    killing: Arc<Killing>,
    known_scale: Option<f64>,
    work: &Work,
) -> Result<Box<dyn Rehearsed>> {
    let log_z = match known_scale {
        Some(log_z) => log_z,
        None => killing.exact_scale(work)?.0,
    };
    let grower = Elimination::new(killing.clone(), log_z, work)?;
    Ok(Forest::boxed(killing, grower, 0.0))
}

/// Tries walks under a limit on their steps, and so chooses by counts, never by the clock.
fn build(
    killing: Arc<Killing>,
    draws: f64,
    error_bound: f64,
    most_steps: f64,
    work: &Work,
) -> Result<Box<dyn Rehearsed>> {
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
        let tuned = match known_scale {
            Some(log_z) => pilots::rehearse(&mut walks, log_z, limit, stream, work),
            None => pilots::tune(&mut walks, Effort::for_draws(draws), limit, stream, work),
        };
        walk::if_in_time(tuned.map(|()| Forest::boxed(killing.clone(), walks, error_bound)))
    };

    // The size of a few roots on a strip is stiff, so tuning walks outlasts a small factor's draw.
    let is_few = killing.wanted().is_some_and(|size| size <= 8) && draws < 4.0;
    if is_few && network.nodes() <= 512 && costs::slenderness(&killing) > 6.0 {
        return by_elimination(killing.clone(), known_scale, work);
    }
    let (brisk, slow) = (brisk(network), SLOWEST * lingering(&killing));
    let is_precise = killing.laplacian.has_precise_entries();
    // With wide weights, steering walks under conditions takes a factor too.
    if slow < brisk
        && (is_precise || killing.is_plain())
        && let Some(method) = by_walks(brisk)?
    {
        return Ok(method);
    }
    let Some(pattern) = network.pattern_if_small(work)? else {
        return by_walks(most_steps)?.ok_or_else(|| walk::too_slow(network));
    };
    let forests = killing.wanted().map_or(1.0, |_| FORESTS);
    let rival = elimination_seconds(&killing, pattern, draws);
    let break_even = rival / ((FORESTS + draws * forests) * STEP_SECONDS);
    // With wide weights, walks that are not brisk are as a rule far slower.
    let margin = if is_precise { 2.0 } else { 8.0 };
    let expected = 2.0 * FORESTS * slow + draws * forests * slow / SLOWEST;
    let is_hopeful =
        if slow < brisk { break_even > margin * brisk } else { expected * STEP_SECONDS < rival };
    if is_hopeful && let Some(method) = by_walks(break_even.max(2.0 * slow))? {
        return Ok(method);
    }
    by_elimination(killing.clone(), known_scale, work)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;
    use crate::graph::Graph;
    use crate::kernel::graph::LaplacianPinv;
    use crate::law::{Law, Size};
    use crate::work::Control;

    /// A forest of this path takes about a million steps.
    #[test]
    fn slow_walks_are_refused_where_there_is_no_factor() {
        let graph = Graph::joining(1000, (1..1000).map(|vertex| (vertex - 1, vertex, 1.0)));
        graph.network().forgo_factor();
        let kernel = Arc::new(LaplacianPinv::new(graph, &Default::default()).unwrap());
        let law = Law::new(kernel, Size::Fixed(1), &Default::default(), 1.0).unwrap();
        let (killing, work) = (Arc::new(Killing::new(&law).unwrap()), Control::default().start());
        assert!(build(killing.clone(), 1.0, 0.0, 1e8, &work).is_ok());
        let error = build(killing, 1.0, 0.0, 1e5, &work).err().unwrap();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains("random walks"));
    }
}
