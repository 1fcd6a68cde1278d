//! Limited-memory BFGS: our own, as argmin and basin take no preconditioner and abort when an
//! allocation fails.

use std::collections::VecDeque;
use std::mem;

use crate::error::Result;
use crate::linalg::{axpy, dot};
use crate::memory;
use crate::work::Work;

/// How many steps shape the next one.
const MEMORY: usize = 8;
/// Convergence is judged on the gain over this many iterations.
const WINDOW: usize = 10;
const STAGE: &str = "fitting";
/// The first write to a page is slow, so long vectors are written this much at a time.
const AT_ONCE: usize = 1 << 20;
const MOST_TRIALS: usize = 40;
/// The Wolfe conditions: a step must gain this share of what the slope promised...
const LEAST_GAIN: f64 = 1e-4;
/// ...and leave at most this share of the slope.
const MOST_SLOPE: f64 = 0.9;

/// A smooth function to maximise.
pub(super) trait Objective {
    /// The value, which may be minus infinity, and otherwise also the gradient.
    fn evaluate(&mut self, point: &[f64], gradient: &mut [f64], work: &Work) -> Result<f64>;

    /// Multiplies by a positive definite guess at the inverse curvature of the last point.
    fn precondition(&self, vector: &[f64], out: &mut [f64], work: &Work) -> Result<()>;
}

/// Where a climb ended.
pub(super) struct Summit {
    pub point: Vec<f64>,
    pub value: f64,
    pub iterations: usize,
    pub converged: bool,
}

/// One step, and how the gradient fell over it.
struct Secant {
    step: Vec<f64>,
    fall: Vec<f64>,
    curvature: f64,
}

struct Position {
    point: Vec<f64>,
    gradient: Vec<f64>,
    value: f64,
}

/// Climbs from `start` until [`WINDOW`] iterations gain less than `tolerance`, or for `limit`.
pub(super) fn climb(
    objective: &mut impl Objective,
    start: Vec<f64>,
    tolerance: f64,
    limit: Option<usize>,
    work: &Work,
) -> Result<Summit> {
    let length = start.len();
    let blank = || memory::zeroed(length);
    let mut here = Position { point: start, gradient: blank()?, value: 0.0 };
    let mut next = Position { point: blank()?, gradient: blank()?, value: 0.0 };
    let mut direction = blank()?;
    here.value = objective.evaluate(&here.point, &mut here.gradient, work)?;

    let (mut secants, mut values) = (VecDeque::<Secant>::new(), VecDeque::from([here.value]));
    let (mut iterations, mut converged) = (0, false);
    while here.value.is_finite() && !converged && limit.is_none_or(|limit| iterations < limit) {
        let work = &work.showing(STAGE, iterations, limit.unwrap_or(0));
        work.tick(STAGE, 0, 0)?;
        aim(objective, &secants, &here.gradient, &mut next.point, &mut direction, work)?;
        if !search(objective, &here, &direction, &mut next, work)? {
            // If even the plain gradient gains nothing, this is the top, to rounding.
            converged = secants.is_empty();
            secants.clear();
            objective.evaluate(&here.point, &mut here.gradient, work)?;
            continue;
        }
        let mut secant = match (secants.len() == MEMORY).then(|| secants.pop_front()).flatten() {
            Some(oldest) => oldest,
            None => Secant { step: blank()?, fall: blank()?, curvature: 0.0 },
        };
        subtract(&next.point, &here.point, &mut secant.step, work)?;
        subtract(&here.gradient, &next.gradient, &mut secant.fall, work)?;
        secant.curvature = dot(&secant.step, &secant.fall);
        if secant.curvature > 0.0 {
            secants.push_back(secant);
        }
        mem::swap(&mut here, &mut next);
        iterations += 1;
        values.push_back(here.value);
        if values.len() > WINDOW {
            converged = values.pop_front().is_some_and(|old| here.value - old < tolerance);
        }
    }
    Ok(Summit { point: here.point, value: here.value, iterations, converged })
}

fn subtract(left: &[f64], right: &[f64], out: &mut [f64], work: &Work) -> Result<()> {
    for (first, out) in (0..).step_by(AT_ONCE).zip(out.chunks_mut(AT_ONCE)) {
        work.tick(STAGE, 0, 0)?;
        let pairs = left[first..].iter().zip(&right[first..]);
        out.iter_mut().zip(pairs).for_each(|(out, (left, right))| *out = left - right);
    }
    Ok(())
}

fn copy(from: &[f64], to: &mut [f64], work: &Work) -> Result<()> {
    let mut parts = to.chunks_mut(AT_ONCE).zip(from.chunks(AT_ONCE));
    parts.try_for_each(|(to, from)| work.tick(STAGE, 0, 0).map(|()| to.copy_from_slice(from)))
}

/// The two-loop recursion: the inverse curvature that the secants imply, times the gradient.
fn aim(
    objective: &impl Objective,
    secants: &VecDeque<Secant>,
    gradient: &[f64],
    scratch: &mut [f64],
    direction: &mut [f64],
    work: &Work,
) -> Result<()> {
    let mut scale = 0.25;
    if let Some(last) = secants.back() {
        objective.precondition(&last.fall, scratch, work)?;
        scale = last.curvature / dot(&last.fall, scratch);
    }
    copy(gradient, scratch, work)?;
    let mut weights = [0.0; MEMORY];
    for (secant, weight) in secants.iter().zip(&mut weights).rev() {
        work.tick(STAGE, 0, 0)?;
        *weight = dot(&secant.step, scratch) / secant.curvature;
        axpy(-*weight, &secant.fall, scratch);
    }
    objective.precondition(scratch, direction, work)?;
    direction.iter_mut().for_each(|value| *value *= scale);
    for (secant, weight) in secants.iter().zip(weights) {
        work.tick(STAGE, 0, 0)?;
        let correction = weight - dot(&secant.fall, direction) / secant.curvature;
        axpy(correction, &secant.step, direction);
    }
    Ok(())
}

/// Finds a step that meets the Wolfe conditions, by doubling and halving.
fn search(
    objective: &mut impl Objective,
    here: &Position,
    direction: &[f64],
    next: &mut Position,
    work: &Work,
) -> Result<bool> {
    let slope = dot(&here.gradient, direction);
    let (mut short, mut long, mut length) = (0.0, f64::INFINITY, 1.0);
    for _ in 0..MOST_TRIALS {
        if slope * length <= f64::EPSILON * here.value.abs() {
            break;
        }
        copy(&here.point, &mut next.point, work)?;
        axpy(length, direction, &mut next.point);
        next.value = objective.evaluate(&next.point, &mut next.gradient, work)?;
        let gains = next.value > here.value + LEAST_GAIN * length * slope;
        if gains && dot(&next.gradient, direction) <= MOST_SLOPE * slope {
            return Ok(true);
        }
        *(if gains { &mut short } else { &mut long }) = length;
        length = if long.is_finite() { (short + long) / 2.0 } else { 2.0 * length };
    }
    Ok(false)
}
