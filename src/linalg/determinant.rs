//! Log determinants, and the test for a negative minor. Both judge rounding after scaling to a
//! unit diagonal, so the scale of the matrix, or of any item, does not matter.

use super::square::Square;
use super::{Correlations, Pivoted, as_square, axpy, cholesky_in_steps, dot, rounding_floor};
use crate::error::{Error, Index, Result, ensure, failure};
use crate::memory;
use crate::work::Work;

/// How far single-precision arithmetic may move an entry, beside a diagonal of 1.
pub(crate) const SINGLE_ROUNDING: f64 = 4e-6;
/// A residual below this, beside a diagonal of 1, calls for [`require_semidefinite`].
pub(crate) const SUSPECT: f64 = -1e-5;

/// 1/√d for each entry d of a diagonal, and 0 where d is 0 up to rounding. `items` names them.
pub(crate) fn inverse_roots(diagonal: &mut [f64], item: impl Fn(usize) -> usize) -> Result<()> {
    let rounding = f64::from(f32::EPSILON) * diagonal.iter().copied().fold(0.0, f64::max);
    for (place, entry) in diagonal.iter_mut().enumerate() {
        ensure!(
            *entry >= -rounding,
            InvalidKernel,
            "the kernel is not positive semidefinite: the diagonal entry of item {} is {entry:?}",
            Index(item(place))
        );
        *entry = if *entry > 0.0 { 1.0 / entry.sqrt() } else { 0.0 };
    }
    Ok(())
}

/// Multiplies each row and each column of a square matrix by its scale.
pub(crate) fn scale_both_sides(matrix: &mut [f64], scales: &[f64]) {
    for (row, &left) in matrix.chunks_exact_mut(scales.len().max(1)).zip(scales) {
        row.iter_mut().zip(scales).for_each(|(entry, &right)| *entry = *entry * left * right);
    }
}

/// Refuses a symmetric matrix, with a diagonal of at most about 1, that has an eigenvalue below 0
/// beyond single-precision rounding. The matrix is overwritten.
pub(crate) fn require_semidefinite(matrix: &mut [f64], items: &[usize], work: &Work) -> Result<()> {
    let n = items.len();
    for place in 0..n {
        matrix[place * (n + 1)] += SINGLE_ROUNDING * (n as f64).sqrt();
    }
    match cholesky_in_steps(as_square(matrix), 0.0, work)? {
        None => Ok(()),
        Some(place) => Err(negative_minor(&items[..=place.min(n - 1)])),
    }
}

fn negative_minor(items: &[usize]) -> Error {
    const SHOWN: usize = 8;
    let hidden = items.len().saturating_sub(SHOWN);
    let shown: Vec<String> = items[hidden..].iter().map(|&item| Index(item).to_string()).collect();
    let others = if hidden > 0 { format!(" and {hidden} others") } else { String::new() };
    failure!(
        InvalidKernel,
        "the kernel is not positive semidefinite: there is a negative minor among items {}{others}",
        shown.join(", ")
    )
}

/// The log determinant of the square matrix of `items`, which is overwritten: minus infinity if
/// it is singular up to rounding, and an error if it is clearly negative.
pub(crate) fn log_det(
    matrix: &mut [f64],
    items: &[usize],
    symmetric: bool,
    work: &Work,
) -> Result<f64> {
    let n = items.len();
    if let Some(place) = matrix.iter().position(|entry| !entry.is_finite()) {
        let (row, column) = (Index(items[place / n]), Index(items[place % n]));
        return Err(failure!(InvalidArgument, "entry ({row}, {column}) is {}", matrix[place]));
    }
    let mut scales = memory::collected((0..n).map(|place| matrix[place * (n + 1)]))?;
    if symmetric {
        inverse_roots(&mut scales, |place| items[place])?;
        if scales.contains(&0.0) {
            return Ok(f64::NEG_INFINITY);
        }
    } else {
        scales.iter_mut().for_each(|d| *d = if *d > 0.0 { 1.0 / d.sqrt() } else { 1.0 });
    }
    scale_both_sides(matrix, &scales);
    let scaled = if symmetric {
        by_cholesky(matrix, items, work)
    } else {
        by_elimination(matrix, items, work)
    };
    Ok(scaled? - 2.0 * scales.iter().map(|scale| scale.ln()).sum::<f64>())
}

/// The log determinant of a symmetric matrix, which is overwritten, with no care for rounding.
/// It takes one thread, so that every caller gets the same digits.
pub(crate) fn log_det_if_definite(matrix: &mut [f64], work: &Work) -> Result<Option<f64>> {
    let failed = cholesky_in_steps(as_square(matrix), 0.0, &work.serial())?;
    let roots = matrix.iter().step_by(matrix.len().isqrt() + 1);
    Ok(failed.is_none().then(|| 2.0 * roots.map(|root| root.ln()).sum::<f64>()))
}

/// The log determinant of the dot products of some rows, which are overwritten. It never forms
/// those products, so it resolves sets that [`log_det`] must call singular.
pub(crate) fn log_squared_volume(rows: &mut [f64], width: usize, work: &Work) -> Result<f64> {
    /// A unit row is in the others' span if it is this near.
    const IN_SPAN: f64 = 1e-10;
    let mut rows = memory::collected(rows.chunks_exact_mut(width))?;
    let normalise = |row: &mut [f64]| {
        let length = dot(row, row).sqrt();
        row.iter_mut().for_each(|entry| *entry /= length);
        length
    };
    let mut log_volume: f64 = rows.iter_mut().map(|row| normalise(row).ln()).sum();
    while log_volume.is_finite() {
        work.tick("measuring the volume", 0, 0)?;
        let squared = |place: &usize| dot(rows[*place], rows[*place]).to_bits();
        let Some(longest) = (0..rows.len()).max_by_key(squared) else { break };
        let axis = rows.swap_remove(longest);
        let length = normalise(axis);
        log_volume += if length > IN_SPAN { length.ln() } else { f64::NEG_INFINITY };
        rows.iter_mut().for_each(|row| axpy(-dot(row, axis), axis, row));
    }
    Ok(2.0 * log_volume)
}

fn by_cholesky(matrix: &[f64], items: &[usize], work: &Work) -> Result<f64> {
    let n = items.len();
    let mut factor = memory::copied(matrix)?;
    let plain = log_det_if_definite(&mut factor, work)?;
    if let Some(plain) = plain.filter(|_| factor.iter().step_by(n + 1).all(|&root| root > 3e-3)) {
        return Ok(plain);
    }
    // Only pivoting tells a small pivot from rounding.
    let (source, work) = (Checked(matrix, n), &work.serial());
    if plain.is_none() {
        factor.copy_from_slice(matrix);
        require_semidefinite(&mut factor, items, work)?;
    }
    let mut pivoted = Pivoted::new(&source, memory::collected(0..n)?, memory::filled(n, 1.0)?)?;
    while pivoted.extend(n, 1.0, work)? {}
    Ok(if pivoted.rank() < n { f64::NEG_INFINITY } else { pivoted.log_det(n) })
}

/// A matrix that is known to be semidefinite, and its side.
struct Checked<'a>(&'a [f64], usize);

impl Correlations for Checked<'_> {
    fn fill(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let places = rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)));
        for (out, (row, column)) in out.iter_mut().zip(places) {
            *out = self.0[row * self.1 + column];
        }
        Ok(())
    }

    fn require_semidefinite(&self, _: &[usize]) -> Result<()> {
        Ok(())
    }
}

fn by_elimination(matrix: &[f64], items: &[usize], work: &Work) -> Result<f64> {
    let n = items.len();
    let square = Square { size: n, values: memory::copied(matrix)? };
    let lu = square.factorise(work)?;
    let (factors, mut negative, mut smallest, mut total) = (&lu.factors, lu.odd, 1.0f64, 0.0);
    for step in 0..n {
        let pivot = factors[(step, step)];
        let terms: f64 = (0..step).map(|t| (factors[(step, t)] * factors[(t, step)]).abs()).sum();
        if !pivot.is_finite() || pivot.abs() <= rounding_floor(n) * terms {
            return Ok(f64::NEG_INFINITY);
        }
        negative ^= pivot < 0.0;
        smallest = smallest.min(pivot.abs() / terms);
        total += pivot.abs().ln();
    }
    match negative {
        false => Ok(total),
        true if smallest < -SUSPECT => Ok(f64::NEG_INFINITY),
        true => Err(negative_minor(items)),
    }
}
