//! Whether a general method on a diffusion's entries would be quick, and would have the digits.

use super::kernel_of;
use crate::error::{ErrorKind, Result};
use crate::infer::general::{Factor, Weighted};
use crate::infer::marginal::draw::Costs;
use crate::kernel::graph::modes::LEVEL;
use crate::law::{Law, Size};
use crate::sampler::general::{banded, spectral};
use crate::sampler::method::Request;
use crate::work::Work;

/// A set keeps its digits if the others leave each item this share of its diagonal entry.
const LEAST_PIVOT: f64 = 1e-5;
/// The most values of a factor that looks for such a set.
const MOST_VALUES: usize = 1 << 25;

/// The cost of a general method, if that is below `seconds` and the entries have the digits for it.
pub(super) fn quicker_by_entries(
    request: &Request,
    seconds: f64,
    work: &Work,
) -> Result<Option<f64>> {
    let least = chain_seconds(request, work)?
        .min(matrix_seconds(request, work)?)
        .min(low_rank_seconds(request, seconds, work)?);
    Ok((least < seconds && has_digits(request, work)?).then_some(least))
}

fn chain_seconds(request: &Request, work: &Work) -> Result<f64> {
    let Request { law, tolerance, draws, .. } = request;
    let (Size::Fixed(k), true) = (law.size, *tolerance > 0.0) else { return Ok(f64::INFINITY) };
    let (entries, free) = (kernel_of(request)?.entry_seconds(work)?, k - law.include.len());
    let sweeps = if free > 1 { 6.0 - 2.0 * tolerance.ln() } else { 1.0 };
    let (steps, k) = (draws * free as f64 * sweeps, k as f64);
    let rows = law.kernel.fresh_rows(steps);
    Ok(entries.diagonal + rows * entries.row + steps * (5e-7 + k * (2e-8 + k * 1e-10)))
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

fn has_digits(request: &Request, work: &Work) -> Result<bool> {
    let (law, kernel) = (&request.law, kernel_of(request)?);
    let size = match law.size {
        _ if kernel.exponent() < LEVEL => return Ok(true),
        Size::Fixed(k) => k,
        Size::Any { expected: Some(mean) } => (mean as usize).saturating_add(1),
        // Modes that are lost in rounding are then as good as never drawn.
        Size::Any { .. } => return Ok(law.is_plain()),
    };
    // Conditions may crowd a set into one corner of the graph, which only weak modes tell apart.
    match law.is_plain() {
        true => kernel.is_level(size, work),
        false if size.saturating_mul(law.kernel.size()) > MOST_VALUES => {
            kernel.is_level(size.saturating_mul(8), work)
        }
        false => Ok(kernel.is_level(size, work)? && has_clear_set(law, size, work)?),
    }
}

/// Whether a greedy set of this size is far from singular.
fn has_clear_set(law: &Law, size: usize, work: &Work) -> Result<bool> {
    let search = || -> Result<bool> {
        let weighted = Weighted::new(law, work)?;
        let mut pivoted = weighted.pivoted(&weighted.drawable_items()?, work)?;
        while pivoted.extend(size, 0.5, work)? {}
        let pivot = |step: usize| pivoted.columns()[(pivoted.pivots[step], step)].powi(2);
        Ok(pivoted.rank() >= size && (0..size).all(|step| pivot(step) > LEAST_PIVOT))
    };
    match search() {
        Err(error) if error.kind() == ErrorKind::Infeasible => Ok(false),
        outcome => outcome,
    }
}
