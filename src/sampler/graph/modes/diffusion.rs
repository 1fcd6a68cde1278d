//! The offers to sample a diffusion: from its modes if few will do, and else from a sketch, unless
//! a general method on its entries is quicker.
//!
//! Other methods would read the whole diagonal to make their offers, which can take far longer than
//! a draw. So a plan here that is known to beat them claims to cost nothing.

use super::sketch::{Length, Sketch, imprecise};
use crate::error::{Result, ensure, failure};
use crate::graph::modes::MOST_VALUES;
use crate::infer::general::Factor;
use crate::infer::marginal::draw::Costs;
use crate::kernel::graph::modes::{Diffusion, LEVEL, Root, Verdict};
use crate::law::Size;
use crate::sampler::general::{banded, spectral};
use crate::sampler::method::{Approximate, Method, Plan, Request};
use crate::work::Work;

/// A cap on the weights above this would leave the others too few digits.
const HIGHEST_CAP: f64 = 1e18;

/// A request of a fixed k that a sketch could serve.
#[derive(Clone, Copy)]
struct Job<'a> {
    request: &'a Request,
    kernel: &'a Diffusion,
    k: usize,
    free: usize,
}

fn kernel_of(request: &Request) -> Result<&Diffusion> {
    request.law.kernel.downcast_ref().ok_or_else(|| failure!(Internal, "not a diffusion"))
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

    fn chain_seconds(&self, work: &Work) -> Result<f64> {
        let (entries, k) = (self.kernel.entry_seconds(work)?, self.k as f64);
        let sweeps = if self.free > 1 { 6.0 - 2.0 * self.request.tolerance.ln() } else { 1.0 };
        let steps = self.request.draws * self.free as f64 * sweeps;
        let rows = self.request.law.kernel.fresh_rows(steps);
        Ok(entries.diagonal + rows * entries.row + steps * (5e-7 + k * (2e-8 + k * 1e-10)))
    }

    /// `None` if it would lose too many digits.
    fn sketch(&self, work: &Work) -> Result<Option<Sketch>> {
        let (root, length) = (Root::new(self.kernel, work)?, self.length(self.request.tolerance));
        let sketch = Sketch::new(&self.request.law, self.free, root, length)?;
        let is_sure = self.free == 0
            || (self.request.law.is_plain() && self.kernel.is_level(self.k, work)?);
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
        let seconds = self.sketch_seconds(Root::steps(kernel, value), work)?;
        if cap > HIGHEST_CAP || seconds == f64::INFINITY {
            return Err(imprecise());
        }
        let allowed = seconds + kernel.first_modes_seconds(modes.count(), work)?;
        let has_rival = kernel.truncated(&request.law, request.tolerance, allowed, work)?.is_some();
        let mut length = self.length(half);
        length.error_bound += half;
        let build = move |work: &Work| -> Result<Box<dyn Method>> {
            let root = Root::scaled(kernel, &modes, [value, cap], work)?;
            Ok(Box::new(Sketch::new(&request.law, k, root, length)?))
        };
        let seconds = if has_rival { seconds } else { 0.0 };
        Ok(Plan { seconds, error_bound: length.error_bound, build: Box::new(build) })
    }
}

/// The cost of the methods that read the whole matrix.
fn matrix_seconds(request: &Request, work: &Work) -> Result<f64> {
    let (law, size) = (&request.law, request.law.kernel.size());
    if size > banded::MOST_ITEMS {
        return Ok(f64::INFINITY);
    }
    let drawing = match law.size {
        Size::Fixed(_) => banded::seconds(request, None),
        Size::Any { .. } => Costs::new(law, size, request.draws, None, None).least(),
    };
    Ok(drawing + 1.5 * kernel_of(request)?.entry_seconds(work)?.diagonal)
}

/// The cost of a factor of the entries, with a column for each mode that matters. The modes are
/// counted only if the diagonal alone leaves hope of beating `seconds`.
fn low_rank_seconds(request: &Request, seconds: f64, work: &Work) -> Result<f64> {
    let (kernel, law) = (kernel_of(request)?, &request.law);
    let diagonal = kernel.entry_seconds(work)?.diagonal;
    let is_hopeful = 2.0 * diagonal < seconds && matches!(law.size, Size::Fixed(_));
    let count = if is_hopeful { kernel.count_within(24.0, work)? } else { None };
    let rank = count.map(|count| count as usize + 32).filter(|&rank| rank < Factor::limit(law));
    Ok(rank.map_or(f64::INFINITY, |rank| diagonal + spectral::seconds(request, rank, None)))
}

/// The cost of a general method, if that is below `seconds` and the entries have the digits for it.
fn quicker_by_entries(request: &Request, seconds: f64, work: &Work) -> Result<Option<f64>> {
    let (law, kernel) = (&request.law, kernel_of(request)?);
    let chain = Job::new(request).map_or(Ok(f64::INFINITY), |job| job.chain_seconds(work))?;
    let least =
        chain.min(matrix_seconds(request, work)?).min(low_rank_seconds(request, seconds, work)?);
    let has_digits = || match law.size {
        Size::Fixed(k) => kernel.is_level(k, work),
        Size::Any { expected: Some(mean) } => kernel.is_level(mean as usize, work),
        // Modes that are lost in rounding are then as good as never drawn.
        Size::Any { .. } => Ok(kernel.exponent() < LEVEL || law.is_plain()),
    };
    Ok((least < seconds && has_digits()?).then_some(least))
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
    let sketch =
        Job::new(request).map_or(Ok(f64::INFINITY), |job| job.sketch_seconds(1.0, work))?;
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
    let tolerance = request.tolerance;
    let truncated = kernel_of(request)?.truncated(&request.law, tolerance, seconds, work)?;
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
