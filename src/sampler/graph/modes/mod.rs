//! `spectral`, for the kernels that hold their eigenvectors already.

use crate::error::{Result, failure};
use crate::infer::general::Spectrum;
use crate::kernel::graph::modes::{Diffusion, LowFrequency};
use crate::law::{Law, Size};
use crate::memory;
use crate::random::Stream;
use crate::sampler::general::spectral;
use crate::sampler::method::{Method, MethodEntry, Plan, Planner, Request};
use crate::work::Work;

pub(in crate::sampler) const METHODS: &[MethodEntry] = &[
    entry(|law| law.kernel.downcast_ref::<Diffusion>().is_some(), plan_diffusion),
    entry(|law| plain_projection(law).is_some(), plan_projection),
];

const fn entry(applies: fn(&Law) -> bool, plan: Planner) -> MethodEntry {
    MethodEntry { name: "spectral", applies, chain: false, any_size: true, power: false, plan }
}

/// The law's kernel, if that is `low_frequency` and its modes are the law's own eigenvectors.
fn plain_projection(law: &Law) -> Option<&LowFrequency> {
    let is_within_rank = |kernel: &&LowFrequency| match law.size {
        Size::Fixed(k) => k <= kernel.rank(),
        Size::Any { expected } => expected.is_none_or(|mean| mean < kernel.rank() as f64),
    };
    let is_plain = law.quality.is_none() && law.include.is_empty();
    law.kernel.downcast_ref().filter(is_within_rank).filter(|_| is_plain)
}

fn plan_projection<'a>(request: &'a Request, _: f64, _: &Work) -> Result<Plan<'a>> {
    let law = &request.law;
    let modes = &plain_projection(law).ok_or_else(|| failure!(Internal, "not a projection"))?.modes;
    let build = move |work: &Work| {
        let (log_values, items) =
            (memory::zeroed(modes.count())?, memory::collected(0..law.kernel.size())?);
        let spectrum = Spectrum::from_eigenpairs(law, &log_values, modes.vectors.clone(), items)?;
        spectral::method(request, spectrum, work)
    };
    let seconds = request.draws * spectral::draw_seconds(law, modes.count());
    Ok(Plan { seconds, error_bound: 0.0, build: Box::new(build) })
}

/// Only finding the modes shows how many are needed, so the work is done before the offer. That
/// is then free: no other method can beat it, and their entries may be too imprecise to probe.
fn plan_diffusion<'a>(request: &'a Request, _: f64, work: &Work) -> Result<Plan<'a>> {
    /// Past this many draws, or with no chain to fall back on, the whole spectrum is worth finding.
    const MANY_DRAWS: f64 = 50.0;
    let (law, tolerance) = (&request.law, request.tolerance);
    let whole =
        tolerance == 0.0 || request.draws > MANY_DRAWS || matches!(law.size, Size::Any { .. });
    let kernel = law.kernel.downcast_ref::<Diffusion>();
    let truncated = kernel.map(|kernel| kernel.truncated(law, tolerance, whole, work));
    let truncated = truncated.transpose()?.flatten().ok_or_else(|| {
        failure!(
            Unsupported,
            "the diffusion's lowest eigenvectors cannot give this law within a tolerance of \
             {tolerance:e}; a longer time needs fewer of them"
        )
    })?;
    let (spectrum, error_bound) = (truncated.spectrum, truncated.error_bound);
    let build = move |work: &Work| -> Result<Box<dyn Method>> {
        Ok(Box::new(Bounded { method: spectral::method(request, spectrum, work)?, error_bound }))
    };
    Ok(Plan { seconds: 0.0, error_bound, build: Box::new(build) })
}

/// An exact method, on a law that is near the true one.
struct Bounded {
    method: Box<dyn Method>,
    error_bound: f64,
}

impl Method for Bounded {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        self.method.draw(stream, work, out)
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self { method: self.method.fork()?, error_bound: self.error_bound }))
    }

    fn error_bound(&self) -> f64 {
        self.error_bound
    }
}
