//! The `forest` method: exact draws from the pseudo-inverse, as the roots of a random forest.
//!
//! There are two ways to grow one. Random walks need no set-up, but linger on long paths and
//! behind weak edges. Elimination is as fast whatever the weights, but needs a sparse factor.

use std::sync::{Arc, Mutex, PoisonError};

use rand::Rng;

use super::elimination::Elimination;
use super::pilots::{self, Effort};
use super::walks::Walks;
use crate::error::{ErrorKind, Result};
use crate::infer::graph::Killing;
use crate::kernel::graph::LaplacianPinv;
use crate::memory::{self, Grow};
use crate::random::{Stream, stream};
use crate::sampler::method::{Method, Plan, Request};
use crate::scaling::Aim;
use crate::work::Work;

const STEP_SECONDS: f64 = 8e-9;
/// Tuning, and a draw of a fixed size, each cost about this many forests of walks.
const FORESTS: f64 = 6.0;

/// A way to grow forests.
pub(super) trait Grower: Send + Sized + 'static {
    /// Grows one forest, and leaves in `roots` the nodes that it draws besides the included ones.
    /// Gives whether they are a draw: for a fixed size, most are not.
    fn attempt(&mut self, stream: &mut Stream, work: &Work, roots: &mut Vec<usize>)
    -> Result<bool>;

    /// A copy for another thread.
    fn fork(&self) -> Result<Self>;

    /// A copy whose scale is tuned more carefully, if that could help.
    fn retuned(&self, _stream: &mut Stream, _work: &Work) -> Result<Option<Self>> {
        Ok(None)
    }
}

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
    request.draws >= 100.0
        && killing.wanted().is_some_and(|size| size <= killing.rank / 2)
        && pinv.is_some_and(LaplacianPinv::has_precise_entries)
}

/// Elimination by name. `auto` never takes it, as `forest` turns to it whenever it is faster.
pub(super) fn plan_elimination<'a>(request: &'a Request, _: f64, _: &Work) -> Result<Plan<'a>> {
    let build = |work: &Work| {
        let killing = Arc::new(Killing::new(&request.law)?);
        match killing.wanted() {
            Some(0) => Ok(Forest::boxed(killing, Bare, 0.0)),
            _ => by_elimination(killing, work),
        }
    };
    Ok(Plan { seconds: f64::MAX, error_bound: 0.0, build: Box::new(build) })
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

/// About the most tries that a draw takes on average, if the scale is right.
fn usual_tries(size: usize) -> f64 {
    (std::f64::consts::TAU * size as f64).sqrt()
}

/// For draws that are just the included items.
struct Bare;

impl Grower for Bare {
    fn attempt(&mut self, _: &mut Stream, _: &Work, roots: &mut Vec<usize>) -> Result<bool> {
        roots.clear();
        Ok(true)
    }

    fn fork(&self) -> Result<Self> {
        Ok(Self)
    }
}

struct Forest<G> {
    killing: Arc<Killing>,
    /// One for each thread that has been used, with its roots.
    growers: Vec<(G, Vec<usize>)>,
    error_bound: f64,
}

impl<G: Grower> Forest<G> {
    fn boxed(killing: Arc<Killing>, grower: G, error_bound: f64) -> Box<dyn Method> {
        Box::new(Self { killing, growers: vec![(grower, Vec::new())], error_bound })
    }

    /// The first of `tries` tries that succeeds, by number: the first to finish would be biased.
    fn first_success(
        &mut self,
        tries: usize,
        seed: u64,
        work: &Work,
        out: &mut Vec<usize>,
    ) -> Result<bool> {
        // Threads would cost small graphs more than they save.
        let is_large = self.killing.laplacian.size() >= 10_000 && self.killing.wanted().is_some();
        let threads = if is_large { work.threads().min(16) } else { 1 };
        if threads == 1 {
            for number in 0..tries as u64 {
                if self.growers[0].0.attempt(&mut stream(seed, number), work, out)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        while self.growers.len() < threads {
            self.growers.push((self.growers[0].0.fork()?, Vec::new()));
        }
        let winner = Mutex::new((tries, out));
        let lock = || winner.lock().unwrap_or_else(PoisonError::into_inner);
        work.for_each("drawing", 0..tries, &mut self.growers, |(grower, roots), number, work| {
            if number < lock().0 && grower.attempt(&mut stream(seed, number as u64), work, roots)? {
                let (least, out) = &mut *lock();
                if number < *least {
                    *least = number;
                    **out = memory::copied(roots)?;
                }
            }
            Ok(())
        })?;
        Ok(lock().0 < tries)
    }
}

impl<G: Grower> Method for Forest<G> {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let patience = 50 + 10 * usual_tries(self.killing.wanted().unwrap_or(0)) as usize;
        // Every scale gives the same law, so one that proves poor can be replaced within a draw.
        let mut replacement: Option<Self> = None;
        while !replacement.as_mut().unwrap_or(self).first_success(
            patience,
            stream.next_u64(),
            work,
            out,
        )? {
            work.tick("drawing", 0, 0)?;
            if let Some(grower) = self.growers[0].0.retuned(stream, work)? {
                let growers = vec![(grower, Vec::new())];
                replacement =
                    Some(Self { killing: self.killing.clone(), growers, error_bound: 0.0 });
            }
        }
        out.make_room(self.killing.pins.len())?;
        out.extend_from_slice(&self.killing.pins);
        out.iter_mut().for_each(|node| *node = self.killing.laplacian.network.vertex(*node));
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Self::boxed(self.killing.clone(), self.growers[0].0.fork()?, self.error_bound))
    }

    fn error_bound(&self) -> f64 {
        self.error_bound
    }
}
