//! The offers to sample a diffusion: from its modes if few will do, and else from a sketch, unless
//! a general method on its entries is quicker.
//!
//! Other methods would read the whole diagonal to make their offers, which can take far longer than
//! a draw. So a plan here that is known to beat them claims to cost nothing.

use super::by_entries::quicker_by_entries;
use super::kernel_of;
use super::sketch::{Length, Sketch, imprecise};
use crate::error::{Result, ensure, failure};
use crate::graph::modes::MOST_VALUES;
use crate::kernel::graph::modes::{Diffusion, LEVEL, Root, Verdict};
use crate::law::Size;
use crate::sampler::general::projection::Projection;
use crate::sampler::general::spectral;
use crate::sampler::method::{Approximate, Method, Plan, Request};
use crate::work::Work;

/// A cap on the weights above this would leave the others too few digits.
const HIGHEST_CAP: f64 = 1e18;
/// Modes below about this depth are lost in the rounding of a plain sketch.
const STEEP: f64 = 40.0;

/// A request of a fixed k that a sketch could serve.
#[derive(Clone, Copy)]
struct Job<'a> {
    request: &'a Request,
    kernel: &'a Diffusion,
    k: usize,
    free: usize,
}

impl<'a> Job<'a> {
    fn new(request: &'a Request) -> Result<Self> {
        let (Size::Fixed(k), true) = (request.law.size, request.tolerance > 0.0) else {
            return Err(failure!(
                Unsupported,
                "method \"sketch\" needs a fixed k, and a tolerance above 0"
            ));
        };
        Ok(Self { request, kernel: kernel_of(request)?, k, free: k - request.law.include.len() })
    }

    fn length(&self, tolerance: f64) -> Length {
        Length::new(self.k, self.free, tolerance)
    }

    /// With a root of so many `steps`. It is infinite past the limits.
    fn sketch_seconds(&self, steps: f64, work: &Work) -> Result<f64> {
        let Length { width, rounds, .. } = self.length(self.request.tolerance);
        let (n, m) = (self.request.law.kernel.size() as f64, width as f64);
        if n * m > MOST_VALUES as f64 {
            return Ok(f64::INFINITY);
        }
        let column =
            self.kernel.feature_seconds(steps, work)? + n * (2e-9 + m * 3e-11) + m * m * 8e-10;
        Ok(if rounds == 0 {
            0.0
        } else {
            self.request.draws * f64::from(rounds) * (2e-5 + m * column)
        })
    }

    /// With the modes that it will need, if the weights look too steep to do without.
    fn likely_seconds(&self, work: &Work) -> Result<f64> {
        if !self.request.law.is_plain() || self.kernel.draws_within(self.k, STEEP, work)? {
            return self.sketch_seconds(1.0, work);
        }
        let depth =
            self.kernel.density(work)?.map_or(0.0, |density| density.log_scale(self.k as f64));
        let steps = if depth > STEEP { Root::steps(depth) } else { 1.0 };
        Ok(self.kernel.first_modes_seconds(self.k, work)? + self.sketch_seconds(steps, work)?)
    }

    /// `None` if it would lose too many digits.
    fn sketch(&self, work: &Work) -> Result<Option<Sketch>> {
        let (root, length) = (Root::new(self.kernel, work)?, self.length(self.request.tolerance));
        let sketch = Sketch::new(&self.request.law, self.free, root, length)?;
        let is_sure = self.free == 0
            || (self.request.law.is_plain() && self.kernel.draws_within(self.k, LEVEL, work)?);
        Ok((is_sure || sketch.is_precise(work)?).then_some(sketch))
    }

    /// A sketch whose k lowest modes are weighted apart, and capped. A draw lacks a capped mode with
    /// a probability of at most the weight from the k-th mode on, over the cap; and given that it
    /// lacks none, the cap changes nothing.
    fn plan_steep(self, work: &Work) -> Result<Plan<'a>> {
        let (Self { request, kernel, k, .. }, half) = (self, self.request.tolerance / 2.0);
        let modes = match request.law.is_plain() {
            true => {
                kernel.climb([k, usize::MAX], work, |modes| Ok(Verdict::Enough(modes.clone())))?
            }
            false => None,
        };
        let modes = modes.ok_or_else(imprecise)?;
        let (value, size) = (modes.values[k - 1], request.law.kernel.size());
        let weight = |other: &f64| (kernel.time() * (value - other)).exp();
        let known: f64 = modes.values[k - 1..].iter().map(weight).sum();
        let tail = known + (size - modes.count()) as f64 * weight(&modes.next);
        let cap = k as f64 * tail / half;
        let seconds = self.sketch_seconds(Root::steps(kernel.time() * value), work)?;
        if cap > HIGHEST_CAP || seconds == f64::INFINITY {
            return Err(imprecise());
        }
        let allowed = seconds + kernel.first_modes_seconds(k, work)?;
        let has_rival = kernel.truncated(&request.law, request.tolerance, allowed, work)?.is_some();
        let mut length = self.length(half);
        length.error_bound += half;
        let build = move |work: &Work| -> Result<Box<dyn Method>> {
            let root = Root::scaled(kernel, &modes, [value, cap], work)?;
            Ok(Box::new(Sketch::new(&request.law, k, root, length)?))
        };
        // Either way, no method that works from the entries may win: they lack the digits.
        let seconds = if has_rival { f64::MAX } else { 0.0 };
        Ok(Plan { seconds, error_bound: length.error_bound, build: Box::new(build) })
    }
}

pub(super) fn plan_sketch<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    ensure!(to_beat > 0.0, Unsupported, "method \"sketch\" would be slower");
    let job = Job::new(request)?;
    let Length { width, error_bound, .. } = job.length(request.tolerance);
    let size = request.law.kernel.size();
    ensure!(
        size.saturating_mul(width) <= MOST_VALUES,
        TooLarge,
        "this needs {width} features of {size} vertices, past the limit of {MOST_VALUES} values"
    );
    let seconds = job.sketch_seconds(1.0, work)?;
    if quicker_by_entries(request, seconds, work)?.is_some() {
        let build = move |work: &Work| Ok(Box::new(job.sketch(work)?.ok_or_else(imprecise)?) as _);
        // No pilot has vouched for it, so it runs only by name or for want of another.
        return Ok(Plan { seconds: f64::MAX, error_bound, build: Box::new(build) });
    }
    match job.sketch(work)? {
        Some(sketch) => {
            Ok(Plan { seconds: 0.0, error_bound, build: Box::new(|_| Ok(Box::new(sketch))) })
        }
        None => job.plan_steep(work),
    }
}

/// Looks for modes for as long as another method would take.
pub(super) fn plan_few_modes<'a>(request: &'a Request, _: f64, work: &Work) -> Result<Plan<'a>> {
    let sketch = Job::new(request).map_or(Ok(f64::INFINITY), |job| job.likely_seconds(work))?;
    let seconds = quicker_by_entries(request, sketch, work)?.unwrap_or(sketch);
    // The first few modes may only show that too many are needed, unless they are all there are.
    let (kernel, size) = (kernel_of(request)?, request.law.kernel.size());
    let first = kernel.first_modes_seconds(0, work)?;
    let is_gamble =
        1.5 * first > seconds && 1.5 * first < kernel.first_modes_seconds(size, work)?;
    ensure!(!is_gamble, Unsupported, "method \"spectral\" would be slower");
    plan_modes(request, seconds, work)
}

/// Looks further, if a sketch has turned out to be slower or impossible, and the entries may be too.
pub(super) fn plan_many_modes<'a>(
    request: &'a Request,
    to_beat: f64,
    work: &Work,
) -> Result<Plan<'a>> {
    let is_long = Job::new(request).is_ok_and(|job| job.kernel.exponent() >= LEVEL);
    ensure!(to_beat > 0.0 && is_long, Unsupported, "method \"spectral\" would be slower");
    let rival =
        if to_beat.is_finite() { quicker_by_entries(request, to_beat, work)? } else { None };
    plan_modes(request, rival.unwrap_or(to_beat), work)
}

/// Only finding the modes shows how many are needed, so the work is done before the offer.
fn plan_modes<'a>(request: &'a Request, seconds: f64, work: &Work) -> Result<Plan<'a>> {
    let (Request { law, tolerance, draws, .. }, kernel) = (request, kernel_of(request)?);
    let size = match law.size {
        Size::Fixed(k) => k as f64,
        Size::Any { expected: Some(mean) } => mean,
        Size::Any { .. } => kernel.density(work)?.map_or(0.0, |density| density.mean_size(0.0)),
    };
    let left = (seconds - draws * Projection::seconds(size)).max(0.0);
    let truncated = kernel.truncated(law, *tolerance, left, work)?;
    let truncated = truncated.ok_or_else(|| {
        failure!(
            Unsupported,
            "the diffusion's lowest eigenvectors cannot give this law within a tolerance of \
             {tolerance:e}; a longer time needs fewer of them"
        )
    })?;
    let (spectrum, error_bound) = (truncated.spectrum, truncated.error_bound);
    let build = move |work: &Work| -> Result<Box<dyn Method>> {
        Ok(Box::new(Approximate {
            method: spectral::method(request, spectrum, work)?,
            leak: error_bound,
        }))
    };
    Ok(Plan { seconds: 0.0, error_bound, build: Box::new(build) })
}
