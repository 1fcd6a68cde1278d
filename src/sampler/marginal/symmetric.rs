//! The methods for a symmetric L, on a symmetric K: they are handed the same law on an L.

use std::sync::Arc;

use crate::error::{Error, Result, ensure, failure};
use crate::infer::general::Spectrum;
use crate::infer::marginal::dense::still_wanted;
use crate::infer::marginal::draw::solution_seconds;
use crate::infer::marginal::modes::{
    Modes, NEARLY_CERTAIN, Reduced, is_symmetric_marginal, reduce, reduce_directly,
};
use crate::kernel::Form;
use crate::kernel::classical::{check_dense, projection_rank};
use crate::law::{Law, Size};
use crate::linalg::log_elementary;
use crate::memory;
use crate::sampler::general::{self, spectral};
use crate::sampler::method::{Approximate, Method, MethodEntry, Plan, Planner, Request};
use crate::work::Work;

pub(super) const SPECTRAL: MethodEntry = MethodEntry {
    name: "spectral",
    applies: is_symmetric_marginal,
    chain: false,
    any_size: true,
    power: false,
    plan: plan_spectral,
};
pub(super) const BANDED: MethodEntry =
    MethodEntry { name: "banded", any_size: false, plan: plan_banded, ..SPECTRAL };
pub(super) const DOWN_UP: MethodEntry =
    chain("down-up", |request, to_beat, work| plan_chain("down-up", request, to_beat, work));
pub(super) const SWAP: MethodEntry =
    chain("swap", |request, to_beat, work| plan_chain("swap", request, to_beat, work));

const fn chain(name: &'static str, plan: Planner) -> MethodEntry {
    MethodEntry {
        name,
        applies: is_symmetric_marginal,
        chain: true,
        any_size: false,
        power: true,
        plan,
    }
}

fn plan_spectral<'a>(request: &'a Request, _: f64, _: &Work) -> Result<Plan<'a>> {
    let (law, kernel) = (&request.law, &request.law.kernel);
    let (n, r, cost) = (kernel.size() as f64, kernel.rank_bound() as f64, kernel.cost());
    // Anything but K's own process takes a second decomposition.
    let decompositions = if is_own_process(law) { 1.0 } else { 2.5 };
    let mut seconds = 2e-5 + decompositions * r * (n * (8e-9 + r * 4e-11) + r * (3e-8 + r * 3e-11));
    if kernel.features().is_none() {
        check_dense(kernel.size())?;
        seconds += n * (cost.row + n * cost.entry);
    }
    let mut size = law.size;
    if is_own_process(law) {
        let mut chances = memory::zeroed(kernel.size())?;
        let rank = projection_rank(&**kernel).map(|rank| Ok(rank as f64));
        let trace = || kernel.diagonal(0, &mut chances).map(|()| chances.iter().sum());
        size = Size::Any { expected: Some(rank.unwrap_or_else(trace)?) };
    }
    seconds +=
        request.draws * spectral::draw_seconds(&Law { size, ..law.clone() }, kernel.rank_bound());
    Ok(Plan { seconds, error_bound: 0.0, build: Box::new(|work| exact("spectral", request, work)) })
}

fn is_own_process(law: &Law) -> bool {
    law.size == Size::Any { expected: None } && law.is_plain()
}

fn plan_banded<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let kernel = &request.law.kernel;
    if kernel.features().is_some() && to_beat < f64::INFINITY {
        return Err(slower("banded"));
    }
    // At a fixed k its cost does not depend on the entries, so K can stand in for L.
    let drawing = general_plan("banded", request, to_beat, work)?.seconds;
    let seconds = solution_seconds(kernel.size() as f64) + drawing;
    Ok(Plan { seconds, error_bound: 0.0, build: Box::new(|work| exact("banded", request, work)) })
}

fn slower(name: &str) -> Error {
    failure!(Unsupported, "method \"{name}\" would be slower")
}

fn general_plan<'a>(
    name: &str,
    request: &'a Request,
    to_beat: f64,
    work: &Work,
) -> Result<Plan<'a>> {
    let entry = general::METHODS.iter().find(|entry| entry.name == name);
    (entry.ok_or_else(|| slower(name))?.plan)(request, to_beat, work)
}

/// An exact method on L, or draws from K's eigenvectors if there is no L or no need for one.
fn exact(name: &str, request: &Request, work: &Work) -> Result<Box<dyn Method>> {
    let law = &request.law;
    let reduced = match is_own_process(law) && law.kernel.features().is_none() {
        true => Reduced::Mixed(Modes::of(&*law.kernel, work)?),
        false => reduce(law, work)?,
    };
    let modes = match reduced {
        Reduced::Likelihood(law) => {
            return Ok((request.choose)(
                &Request { law, ..request.clone() },
                Some(name),
                false,
                work,
            )?
            .1);
        }
        Reduced::Mixed(modes) => modes.conditioned(law, work)?,
    };
    let size =
        if let Size::Any { .. } = law.size { Size::Any { expected: None } } else { law.size };
    let law = Law { size, quality: None, include: Vec::new(), ..law.clone() };
    let log_odds = memory::collected(modes.odds(f64::INFINITY)?.into_iter().map(f64::ln))?;
    let vectors = Arc::new(modes.rows(&memory::filled(log_odds.len(), 1.0)?)?);
    let items = memory::collected(0..modes.items)?;
    let spectrum = Spectrum::from_eigenpairs(&law, &log_odds, vectors, items)?;
    spectral::method(&Request { law, ..request.clone() }, spectrum, work)
}

/// A chain's cost and bound are known only once L is, so its offer is a chain that is ready.
fn plan_chain<'a>(name: &str, request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let reduced = if to_beat == f64::INFINITY {
        reduce(&request.law, work)?
    } else {
        let conversion = solution_seconds(request.law.kernel.size() as f64);
        let k = still_wanted(&request.law).unwrap_or(0) as f64;
        let least = 1e-4 + 1.5 * conversion + request.draws * k * k * (1e-7 + k * 2e-9);
        if name == "swap" || request.tolerance == 0.0 || least > to_beat {
            return Err(slower(name));
        }
        Reduced::Likelihood(reduce_directly(&request.law, work)?.ok_or_else(|| slower(name))?)
    };
    let (request, leak) = match reduced {
        Reduced::Likelihood(law) => (Request { law, ..request.clone() }, 0.0),
        Reduced::Mixed(modes) => approximate(request, modes, work)?,
    };
    let Plan { seconds, build, .. } = general_plan(name, &request, to_beat, work)?;
    if seconds > to_beat {
        return Err(slower(name));
    }
    let method = Approximate { method: build(work)?, leak };
    Ok(Plan {
        seconds,
        error_bound: method.error_bound(),
        build: Box::new(|_| Ok(Box::new(method))),
    })
}

/// The request on an L that has a large eigenvalue for each infinite one. The laws agree as long as
/// a draw uses all of those, so the chance that it does not bounds the difference.
fn approximate(request: &Request, modes: Modes, work: &Work) -> Result<(Request, f64)> {
    let law = &request.law;
    ensure!(
        law.power == 1.0,
        Unsupported,
        "\"power\" needs an L or a projection, but only some eigenvalues of this K equal 1"
    );
    let (modes, largest) = (modes.conditioned(law, work)?, NEARLY_CERTAIN.recip());
    let mut odds = modes.odds(f64::INFINITY)?;
    let k = if let Size::Fixed(k) = law.size { k } else { odds.len() };
    let certain = odds.partition_point(|&odds| odds > largest).min(k);
    let logs = memory::collected(odds[certain..].iter().map(|odds| odds.min(f64::MAX).ln()))?;
    let sums = log_elementary(&logs, k - certain + 1)?;
    // The sums are log-concave, so leaving out each further vector costs at least as much again.
    let pressure = certain as f64 * (sums[k - certain + 1] - sums[k - certain]).exp();
    let large = (4.0 * pressure / request.tolerance.max(1e-12)).clamp(1.0, largest);
    odds[..certain].fill(large);
    odds.iter_mut().for_each(|odds| *odds = odds.min(largest));
    let leak = (pressure / large).exp_m1().min(1.0);

    let kernel = Arc::new(modes.kernel("likelihood", Form::Likelihood, &odds)?);
    let law = Law { kernel, quality: None, ..law.clone() };
    Ok((Request { law, tolerance: request.tolerance / 2.0, ..request.clone() }, leak))
}
