//! Inverses from a Cholesky factor, some columns at a time, so that they can be cancelled.

use faer::dyn_stack::MemStack;
use faer::linalg::cholesky::llt::inverse::{inverse, inverse_scratch};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{MatMut, MatRef, Par};

use super::{on_threads, scratch};
use crate::error::Result;
use crate::work::Work;

/// Up to this size, one step is short enough.
const AT_ONCE: usize = 1500;

/// Writes the inverse of a lower triangular `factor` to `out`, which is 0.
pub(crate) fn invert_lower(mut out: MatMut<f64>, factor: MatRef<f64>, work: &Work) -> Result<()> {
    if factor.nrows() > AT_ONCE {
        return by_columns(out, factor, &[forwards], work);
    }
    super::reserve()?;
    invert_lower_triangular(out.as_mut(), factor, Par::Seq);
    Ok(())
}

/// Writes the whole inverse of `factor` × its transpose to `out`.
pub(crate) fn invert_factored(
    mut out: MatMut<f64>,
    factor: MatRef<f64>,
    work: &Work,
) -> Result<()> {
    let n = factor.nrows();
    if n > AT_ONCE {
        by_columns(out.as_mut(), factor, &[forwards, backwards], work)?;
    } else {
        on_threads((n as f64).powi(3), work, |par| {
            let mut room = scratch(inverse_scratch::<f64>(n, par))?;
            inverse(out.as_mut(), factor, par, MemStack::new(&mut room));
            Ok(())
        })?;
    }
    for column in 0..n {
        work.tick("inverting", n as u64, n as u64)?;
        (0..column).for_each(|row| out[(row, column)] = out[(column, row)]);
    }
    Ok(())
}

type Solve = fn(MatRef<f64>, MatMut<f64>, Par);

fn forwards(factor: MatRef<f64>, columns: MatMut<f64>, par: Par) {
    solve_lower_triangular_in_place(factor, columns, par);
}

fn backwards(factor: MatRef<f64>, columns: MatMut<f64>, par: Par) {
    solve_upper_triangular_in_place(factor.transpose(), columns, par);
}

/// Puts the identity through some `solves`. From a column's diagonal down, the result depends on
/// the factor's trailing part alone.
fn by_columns(
    mut out: MatMut<f64>,
    factor: MatRef<f64>,
    solves: &[Solve],
    work: &Work,
) -> Result<()> {
    let (n, mut first) = (factor.nrows(), 0);
    while first < n {
        let rest = n - first;
        let width = (6_000_000_000 / (rest * rest)).clamp(32, 256).min(rest);
        let mut columns = out.as_mut().submatrix_mut(first, first, rest, width);
        columns.fill(0.0);
        (0..width).for_each(|column| columns[(column, column)] = 1.0);
        for solve in solves {
            work.tick("inverting", first as u64, n as u64)?;
            on_threads((rest * rest * width / 2) as f64, work, |par| {
                solve(factor.get(first.., first..), columns.as_mut(), par);
                Ok(())
            })?;
        }
        first += width;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use faer::Mat;

    use super::*;
    use crate::work::Control;

    /// The factor of min(i, j) + 1 is all ones, and both inverses are banded.
    #[test]
    fn a_walks_covariance_has_its_known_inverses_at_either_size() {
        let work = Control::default().start();
        for n in [7, AT_ONCE + 41] {
            let factor = Mat::from_fn(n, n, |i, j| if i >= j { 1.0 } else { f64::NAN });
            let (mut lower, mut whole) = (Mat::zeros(n, n), Mat::full(n, n, f64::NAN));
            invert_lower(lower.as_mut(), factor.as_ref(), &work).unwrap();
            invert_factored(whole.as_mut(), factor.as_ref(), &work).unwrap();
            let steps = |i: usize, j: usize| f64::from(i == j) - f64::from(i == j + 1);
            assert!(lower == Mat::from_fn(n, n, steps));
            let both = |i, j| steps(i, j) + steps(j, i) - f64::from(i == n - 1 && j == n - 1);
            assert!(whole == Mat::from_fn(n, n, both));
        }
    }
}
