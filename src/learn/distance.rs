//! The distance between two kernels, up to the changes of sign that leave a process the same.

use std::sync::Arc;

use crate::error::{Result, ensure};
use crate::infer::marginal::parity::Parities;
use crate::infer::marginal::to_marginal;
use crate::kernel::classical::whole_matrix;
use crate::kernel::{Form, Kernel};
use crate::linalg::square::{Square, largest_size};
use crate::linalg::{axpy, dot};
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options};
use crate::work::{Control, Work};

/// Up to this many items, the Frobenius distance tries every choice of signs.
const MOST_ENUMERATED: usize = 24;
const STAGE: &str = "matching signs";

/// How the difference of two matrices is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Norm {
    /// The root of the sum of the squared entries.
    #[default]
    Frobenius,
    /// The largest entry.
    Max,
}

/// The options of [`distance`].
#[derive(Clone, Debug, Default)]
pub struct DistanceOptions {
    /// How to measure the difference.
    pub norm: Norm,
    /// Progress.
    pub control: Control,
}

impl DistanceOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] =
        &[OptionInfo::optional("norm", OptionType::Text, "frobenius", "frobenius or max")];

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("the distance", Self::OPTIONS)?;
        let norm = options.choice("norm", &[("frobenius", Norm::Frobenius), ("max", Norm::Max)])?;
        Ok(Self { norm: norm.unwrap_or_default(), control: options.control()? })
    }
}

/// The least norm of A - DBD over diagonal matrices D of signs. If one kernel is K and the other
/// L, both are taken as K. The result is exact for [`Norm::Max`], and for [`Norm::Frobenius`] up
/// to 24 items. Beyond that it is an upper bound: the norm at signs that no single change improves.
pub fn distance(
    first: &Arc<dyn Kernel>,
    second: &Arc<dyn Kernel>,
    options: &DistanceOptions,
) -> Result<f64> {
    first.require_items()?;
    second.require_items()?;
    let (size, other) = (first.size(), second.size());
    ensure!(size == other, InvalidArgument, "the kernels have {size} and {other} items");
    let work = options.control.start();
    let mixed = first.properties().form != second.properties().form;
    let load = |kernel: &Arc<dyn Kernel>| match kernel.properties().form {
        Form::Likelihood if mixed => whole_matrix(&*to_marginal(kernel, &options.control)?, &work),
        _ => whole_matrix(&**kernel, &work),
    };
    let (mut a, mut b) = (load(first)?, load(second)?);
    // Squares must neither overflow nor vanish.
    let scale = largest_size(&a.values).max(largest_size(&b.values)).max(f64::MIN_POSITIVE);
    a.values.iter_mut().chain(&mut b.values).for_each(|value| *value /= scale);

    let signs = match options.norm {
        Norm::Max => greedy_signs(size, &work, |i, j| {
            let gap =
                |d: f64| (a[(i, j)] - d * b[(i, j)]).abs().max((a[(j, i)] - d * b[(j, i)]).abs());
            gap(1.0).max(gap(-1.0)).copysign(gap(-1.0) - gap(1.0))
        })?,
        Norm::Frobenius => frobenius_signs(&a, &b, &work)?,
    };
    let pairs = (0..size).flat_map(|i| (0..size).map(move |j| (i, j)));
    let gaps = pairs.map(|(i, j)| (a[(i, j)] - signs[i] * signs[j] * b[(i, j)]).abs());
    Ok(scale
        * match options.norm {
            Norm::Max => gaps.fold(0.0, f64::max),
            Norm::Frobenius => gaps.map(|gap| gap * gap).sum::<f64>().sqrt(),
        })
}

/// Grants the pairs' wishes, strongest first: a positive one is for equal signs. This minimises
/// the strongest wish that is denied.
fn greedy_signs(size: usize, work: &Work, wish: impl Fn(usize, usize) -> f64) -> Result<Vec<f64>> {
    // Only the wishes on a maximum spanning tree can bind, and Prim's algorithm finds those.
    let mut parities = Parities::new(size)?;
    let mut outside = memory::collected((1..size.max(1)).map(|item| (item, 0, wish(item, 0))))?;
    let strength = |link: &(usize, usize, f64)| link.2.abs();
    while let Some(best) =
        (0..outside.len()).max_by(|&a, &b| strength(&outside[a]).total_cmp(&strength(&outside[b])))
    {
        work.tick(STAGE, (size - outside.len()) as u64, size as u64)?;
        let (item, partner, granted) = outside.swap_remove(best);
        parities.tie(item, partner, granted < 0.0);
        for link in &mut outside {
            let rival = wish(item, link.0);
            if rival.abs() > strength(link) {
                *link = (link.0, item, rival);
            }
        }
    }
    memory::collected((0..size).map(|item| if parities.find(item).1 { -1.0 } else { 1.0 }))
}

/// Signs d that make dᵀWd large, where W is the entrywise product of the matrices.
fn frobenius_signs(a: &Square, b: &Square, work: &Work) -> Result<Vec<f64>> {
    let size = a.size;
    let wish = |i, j| if i == j { 0.0 } else { a[(i, j)] * b[(i, j)] + a[(j, i)] * b[(j, i)] };
    let wishes = Square::from_fn(size, wish)?;
    let mut signs = greedy_signs(size, work, |i, j| wishes[(i, j)])?;
    let mut pull = memory::collected((0..size).map(|item| dot(wishes.row(item), &signs)))?;
    let flip = |item: usize, signs: &mut [f64], pull: &mut [f64]| {
        signs[item] = -signs[item];
        axpy(2.0 * signs[item], wishes.row(item), pull);
        signs[item] * pull[item]
    };
    if size > MOST_ENUMERATED {
        while let Some(item) = (0..size).find(|&item| signs[item] * pull[item] < -1e-12) {
            work.tick(STAGE, 0, 0)?;
            flip(item, &mut signs, &mut pull);
        }
        return Ok(signs);
    }
    // A Gray code changes one sign at a time. Gains within its rounding leave the greedy signs.
    let (mut best, mut best_gain, mut gain) = (memory::copied(&signs)?, 1e-12, 0.0);
    let choices = 1u64 << size.saturating_sub(1);
    for choice in 1..choices {
        if choice.is_multiple_of(1 << 16) {
            work.tick(STAGE, choice, choices)?;
        }
        gain += flip(choice.trailing_zeros() as usize, &mut signs, &mut pull);
        if gain > best_gain {
            best_gain = gain;
            best.copy_from_slice(&signs);
        }
    }
    Ok(best)
}
