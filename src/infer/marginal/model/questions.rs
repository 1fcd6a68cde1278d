//! Questions about a kernel's process of any size. Each works on K, so convert an L once with
//! [`to_marginal`] to ask many.

use std::sync::Arc;

use super::{plain_law, start, to_marginal};
use crate::error::Result;
use crate::infer::marginal::ascents::eulerian;
use crate::infer::marginal::dense::{SizeMoments, eigenvalues, size_law};
use crate::infer::marginal::modes::Modes;
use crate::infer::probabilities;
use crate::kernel::classical::{Ascents, matrix_of, projection_rank, whole_matrix};
use crate::kernel::intersection::Intersection;
use crate::kernel::{Form, Kernel, MOST_DENSE};
use crate::law::Law;
use crate::linalg::square::Square;
use crate::memory;
use crate::work::{Control, Work};

/// The log-probability that a draw holds all of `items`, whatever else it holds.
pub fn log_inclusion(kernel: &Arc<dyn Kernel>, items: &[usize], control: &Control) -> Result<f64> {
    let set = kernel.checked_set("items", items)?;
    let properties = kernel.properties();
    let as_matrix = kernel.size() <= MOST_DENSE && kernel.downcast_ref::<Intersection>().is_none();
    if properties.form == Form::Marginal || !properties.symmetric || as_matrix {
        return Ok(to_marginal(kernel, control)?.log_minor(&set)?.min(0.0));
    }
    // Without a matrix: P(Y holds J) = P(Y = J) / P(Y = J, given that Y holds J).
    let (law, work) = (plain_law(kernel)?, start(kernel, control)?);
    let alone = probabilities(&law, &work)?.log_probability(&set, &work)?;
    if alone == f64::NEG_INFINITY {
        return Ok(alone);
    }
    let given = Law { include: set, ..law };
    Ok((alone - probabilities(&given, &work)?.log_probability(&given.include, &work)?).min(0.0))
}

/// The covariances of the indicators that `items` are drawn, row by row in the order given:
/// -K(i, j) K(j, i) for two items, which only a non-symmetric kernel can make positive.
pub fn covariance(
    kernel: &Arc<dyn Kernel>,
    items: &[usize],
    control: &Control,
) -> Result<Vec<f64>> {
    kernel.check_items("items", items)?;
    let marginal = to_marginal(kernel, control)?;
    let mut matrix = matrix_of(&*marginal, items, &start(kernel, control)?)?;
    let of_pair = |is_same, k: f64, mirrored: f64| if is_same { k } else { 0.0 } - k * mirrored;
    if !marginal.properties().symmetric {
        let entry =
            |i: usize, j: usize| of_pair(items[i] == items[j], matrix[(i, j)], matrix[(j, i)]);
        return Ok(Square::from_fn(items.len(), entry)?.values);
    }
    for (row, item) in items.iter().enumerate() {
        for (entry, other) in matrix.row_mut(row).iter_mut().zip(items) {
            *entry = of_pair(item == other, *entry, *entry);
        }
    }
    Ok(matrix.values)
}

/// The eigenvalues that are not 0, if they come without the whole matrix.
fn known_eigenvalues(marginal: &dyn Kernel, work: &Work) -> Result<Option<Vec<f64>>> {
    if let Some(rank) = projection_rank(marginal) {
        return memory::filled(rank, 1.0).map(Some);
    }
    marginal.features().map(|_| Ok(Modes::of(marginal, work)?.values)).transpose()
}

/// The mean and variance of a draw's size.
pub fn size_moments(kernel: &Arc<dyn Kernel>, control: &Control) -> Result<SizeMoments> {
    let (marginal, work) = (to_marginal(kernel, control)?, start(kernel, control)?);
    if marginal.downcast_ref::<Ascents>().is_some() {
        let n = marginal.size() as f64;
        return Ok(SizeMoments { mean: n / 2.0, variance: (n + 2.0) / 12.0 });
    }
    let SizeMoments { mean, variance } = match known_eigenvalues(&*marginal, &work)? {
        Some(values) => SizeMoments {
            mean: values.iter().sum(),
            variance: values.iter().map(|value| value * (1.0 - value)).sum(),
        },
        None => SizeMoments::of(
            &whole_matrix(&*marginal, &work)?,
            marginal.properties().symmetric,
            &work,
        )?,
    };
    Ok(SizeMoments { mean, variance: variance.max(0.0) })
}

/// The probability of each size, from 0 to the number of items.
pub fn size_distribution(kernel: &Arc<dyn Kernel>, control: &Control) -> Result<Vec<f64>> {
    let (marginal, work) = (to_marginal(kernel, control)?, start(kernel, control)?);
    let n = marginal.size();
    if marginal.downcast_ref::<Ascents>().is_some() {
        return eulerian::size_law(n, &work);
    }
    let values = match known_eigenvalues(&*marginal, &work)? {
        Some(values) => memory::collected(values.into_iter().map(Into::into))?,
        None => {
            eigenvalues(&whole_matrix(&*marginal, &work)?, marginal.properties().symmetric, &work)?
        }
    };
    let (possible, mut law) = (size_law(&values, &work)?, memory::zeroed(n + 1)?);
    law[..possible.len()].copy_from_slice(&possible);
    Ok(law)
}
