//! Methods for the kernels that are made from a Laplacian's lowest modes.

mod by_entries;
mod chosen;
mod diffusion;
mod singular;
mod sketch;

use crate::error::{Result, failure};
use crate::infer::general::Spectrum;
use crate::kernel::graph::modes::{Diffusion, LowFrequency};
use crate::law::{Law, Size};
use crate::memory;

use crate::sampler::general::spectral;
use crate::sampler::method::{MethodEntry, Plan, Planner, Request};
use crate::work::Work;

pub(in crate::sampler) const METHODS: &[MethodEntry] = &[
    entry(is_diffusion, diffusion::plan_few_modes),
    MethodEntry { name: "sketch", any_size: false, ..entry(is_diffusion, diffusion::plan_sketch) },
    entry(is_diffusion, diffusion::plan_many_modes),
    entry(|law| plain_projection(law).is_some(), plan_projection),
];

const fn entry(applies: fn(&Law) -> bool, plan: Planner) -> MethodEntry {
    MethodEntry { name: "spectral", applies, chain: false, any_size: true, power: false, plan }
}

fn kernel_of(request: &Request) -> Result<&Diffusion> {
    request.law.kernel.downcast_ref().ok_or_else(|| failure!(Internal, "not a diffusion"))
}

fn is_diffusion(law: &Law) -> bool {
    law.kernel.downcast_ref::<Diffusion>().is_some()
}

/// The law's kernel, if that is `low_frequency` and its modes are the law's own eigenvectors.
fn plain_projection(law: &Law) -> Option<&LowFrequency> {
    let is_within_rank = |kernel: &&LowFrequency| match law.size {
        Size::Fixed(k) => k <= kernel.rank(),
        Size::Any { expected } => expected.is_none_or(|mean| mean < kernel.rank() as f64),
    };

    law.kernel.downcast_ref().filter(is_within_rank).filter(|_| law.is_plain())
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
