//! Minors of V exp(-time Λ) Vᵀ, whose eigenvalues may span more than floating point can hold.

use faer::{MatMut, MatRef, Par};

use crate::error::Result;
use crate::graph::modes::Modes;
use crate::{linalg, memory};

/// What is left of an entry of V below this share of its column is rounding.
const ROUNDING: f64 = 1e-11;

pub(super) struct Minor {
    /// Minus infinity if the modes do not tell the items apart.
    pub log_det: f64,
    /// About the logarithm of the least eigenvalue.
    pub log_least: f64,
}

/// Eliminates in the items' rows of V, each time on the entry that is largest once weighted.
/// That leaves pivots, which are summed as logarithms, and a well-conditioned rest.
pub(super) fn of_modes(modes: &Modes, time: f64, items: &[usize]) -> Result<Minor> {
    linalg::reserve()?;
    const SINGULAR: Minor = Minor { log_det: f64::NEG_INFINITY, log_least: f64::NEG_INFINITY };
    let (count, width) = (items.len(), modes.count());
    if count > width {
        return Ok(SINGULAR);
    }
    let mut rows = memory::with_capacity(memory::area(count, width)?)?;
    items.iter().for_each(|&item| rows.extend_from_slice(modes.row(item)));
    let typical = (width as f64 / modes.vectors.len() as f64).sqrt();
    let least_length = |&item: &usize| linalg::dot(modes.row(item), modes.row(item)).sqrt();
    let mut floors =
        memory::collected(items.iter().map(|i| ROUNDING * least_length(i).min(typical)))?;
    let log_root = |mode: usize| -0.5 * time * modes.values[mode];
    let mut minor = Minor { log_det: 0.0, log_least: 0.0 };
    for step in 0..count {
        let (row, later) = rows[step * width..].split_at_mut(width);
        let log_size = |mode: usize| row[mode].abs().ln() + log_root(mode);
        let sizes =
            (0..width).filter(|&mode| row[mode].abs() > floors[step]).map(|m| (log_size(m), m));
        let Some((log_pivot, pivot)) = sizes.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Ok(SINGULAR);
        };
        minor.log_det += 2.0 * log_pivot;
        minor.log_least = minor.log_least.min(2.0 * log_pivot);
        let (floor, entry) = (floors[step], row[pivot]);
        // Rounding in a mode that outweighs the pivot must not pass for a value.
        row[..pivot].iter_mut().filter(|x| x.abs() <= floor).for_each(|x| *x = 0.0);
        for (other, other_floor) in later.chunks_exact_mut(width).zip(&mut floors[step + 1..]) {
            let factor = other[pivot] / entry;
            other.iter_mut().zip(&*row).for_each(|(x, y)| *x -= factor * y);
            other[pivot] = 0.0;
            *other_floor = other_floor.max(floor * factor.abs().min(1.0));
        }
        for (mode, x) in row.iter_mut().enumerate().filter(|(_, x)| **x != 0.0) {
            *x *= (log_root(mode) - log_root(pivot)).exp() / entry;
        }
    }
    let mut gram = memory::zeroed(count * count)?;
    let mut square = MatMut::from_column_major_slice_mut(&mut gram, count, count);
    linalg::gram(square.as_mut(), MatRef::from_column_major_slice(&rows, width, count), Par::Seq);
    if linalg::cholesky(square, 0.0, Par::Seq)?.is_some() {
        return Ok(SINGULAR);
    }
    minor.log_det += gram.iter().step_by(count + 1).map(|root| 2.0 * root.ln()).sum::<f64>();
    Ok(minor)
}
