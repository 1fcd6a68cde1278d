//! Whether a general method on a diffusion's entries would be quick, and would have the digits.

use super::kernel_of;
use crate::error::{ErrorKind, Result};
use crate::infer::general::Weighted;
use crate::infer::marginal::draw::Costs;
use crate::kernel::graph::modes::LEVEL;
use crate::law::{Law, Size};
use crate::sampler::general::{banded, down_up, spectral};
use crate::sampler::method::Request;
use crate::work::Work;

/// Rounding in the entries changes a law by up to about this, over the weight of its weakest modes.
const BY_WEIGHT: f64 = 1e-14;
/// The same, over the least pivot of a greedy set.
const BY_PIVOT: f64 = 1e-13;
/// Where weaker modes than this matter, `lu` gives up.
const LU_DEPTH: f64 = 12.0;
/// The most values of a factor that looks for such a set.
const MOST_VALUES: usize = 1 << 25;

/// The cost of a general method, if that is below `seconds` and the entries have the digits for it.
pub(super) fn quicker_by_entries(
    request: &Request,
    seconds: f64,
    work: &Work,
) -> Result<Option<f64>> {
    let rival = chain_seconds(request, work)?.min(matrix_seconds(request, work)?);
    let least = rival.min(low_rank_seconds(request, [seconds, rival], work)?);
    Ok((least < seconds && has_digits(request, work)?).then_some(least))
}

fn chain_seconds(request: &Request, work: &Work) -> Result<f64> {
    Ok(kernel_of(request)?.entry_seconds(work)?.diagonal + down_up::likely_seconds(request))
}

/// The cost of the methods that read the whole matrix.
fn matrix_seconds(request: &Request, work: &Work) -> Result<f64> {
    let (law, size) = (&request.law, request.law.kernel.size());
    if size > banded::MOST_ITEMS {
        return Ok(f64::INFINITY);
    }
    let (kernel, draws) = (kernel_of(request)?, request.draws);
    let reading = kernel.entry_seconds(work)?.diagonal.max(law.kernel.cost().of_rows(size as f64));
    // Only many draws cost more than the set-up, and so make their size worth knowing.
    let density = if draws > 4.0 { kernel.density(work)? } else { None };
    let typical = density.map(|density| density.mean_size(0.0));
    let by_lu = match law.size {
        Size::Fixed(k) if !kernel.draws_within(k, LU_DEPTH, work)? => f64::INFINITY,
        _ => Costs::new(law, size, draws, None, typical).least(),
    };
    let breadth = density.map_or(0.0, |density| density.count(2.0));
    let by_band = law.kernel.diagonal_seconds() + banded::seconds(request, typical, breadth);
    let by_band = if banded::suits(law) { by_band } else { f64::INFINITY };
    Ok(reading + by_lu.min(by_band))
}

/// The cost of a factor of the entries, with a column for each mode that matters. The modes are
/// counted only if the diagonal alone leaves hope of beating `seconds`. It must be worth
/// trying beside its `rival` among the general methods.
fn low_rank_seconds(request: &Request, [seconds, rival]: [f64; 2], work: &Work) -> Result<f64> {
    let (kernel, law) = (kernel_of(request)?, &request.law);
    let diagonal = kernel.entry_seconds(work)?.diagonal;
    let is_hopeful = 2.0 * diagonal < seconds && matches!(law.size, Size::Fixed(_));
    let density = if is_hopeful { kernel.density(work)? } else { None };
    let rank = density.map(|density| density.count(24.0) as usize + 32);
    let rank = rank.filter(|&rank| rank < spectral::most_tried(request, rival, None));
    let shared = diagonal - law.kernel.diagonal_seconds();
    Ok(rank.map_or(f64::INFINITY, |rank| shared + spectral::seconds(request, rank, None)))
}

fn has_digits(request: &Request, work: &Work) -> Result<bool> {
    let (law, kernel) = (&request.law, kernel_of(request)?);
    let size = match law.size {
        _ if kernel.exponent() < LEVEL => return Ok(true),
        // The null modes keep every diagonal entry far above rounding.
        Size::Fixed(1) => return Ok(true),
        Size::Fixed(k) => k,
        Size::Any { expected: Some(mean) } => (mean as usize).saturating_add(1),
        // Modes that are lost in rounding are then as good as never drawn.
        Size::Any { .. } => return Ok(law.is_plain()),
    };
    let allowed = request.tolerance.clamp(1e-8, 1e-6);
    let is_shallow = |size| kernel.draws_within(size, (allowed / BY_WEIGHT).ln(), work);
    // Conditions may crowd a set into one corner of the graph, which only weak modes tell apart.
    match law.is_plain() {
        true => is_shallow(size),
        false if size.saturating_mul(law.kernel.size()) > MOST_VALUES => {
            is_shallow(size.saturating_mul(8))
        }
        false => Ok(is_shallow(size)? && has_clear_set(law, size, BY_PIVOT / allowed, work)?),
    }
}

/// Whether each item of a greedy set of this size keeps the `least` share of its diagonal entry.
fn has_clear_set(law: &Law, size: usize, least: f64, work: &Work) -> Result<bool> {
    let search = || -> Result<bool> {
        let weighted = Weighted::new(law, work)?;
        let mut pivoted = weighted.pivoted(&weighted.drawable_items()?, work)?;
        while pivoted.extend(size, 0.5, work)? {}
        let pivot = |step: usize| pivoted.columns()[(pivoted.pivots[step], step)].powi(2);
        Ok(pivoted.rank() >= size && (0..size).all(|step| pivot(step) > least))
    };
    match search() {
        Err(error) if error.kind() == ErrorKind::Infeasible => Ok(false),
        outcome => outcome,
    }
}
