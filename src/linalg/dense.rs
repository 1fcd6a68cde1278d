//! faer's products and factorisations, with scratch space that fails with an error.

use faer::diag::DiagMut;
use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::linalg::cholesky::llt::factor::{self as llt, LltError, LltRegularization};
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Accum, MatMut, MatRef, Par};

use super::{on_threads, small_eigen};
use crate::error::{Result, ensure};
use crate::memory;
use crate::work::Work;

/// Scratch space for a faer routine.
pub(crate) fn scratch(needed: StackReq) -> Result<MemBuffer> {
    super::reserve()?;
    memory::attempt(needed.size_bytes(), || MemBuffer::try_new(needed).ok())
}

/// Some values as a square matrix, column by column.
pub(crate) fn as_square(values: &mut [f64]) -> MatMut<'_, f64> {
    let side = values.len().isqrt();
    MatMut::from_column_major_slice_mut(values, side, side)
}

/// Sets `out` to left × right.
pub(crate) fn product(out: MatMut<f64>, left: MatRef<f64>, right: MatRef<f64>, par: Par) {
    matmul(out, Accum::Replace, left, right, 1.0, par);
}

/// Subtracts left × right from `out`.
pub(crate) fn subtract_product(out: MatMut<f64>, left: MatRef<f64>, right: MatRef<f64>, par: Par) {
    if left.ncols() > 0 {
        matmul(out, Accum::Add, left, right, -1.0, par);
    }
}

/// Adds the dot products of the columns to the lower triangle of `out`.
pub(crate) fn gram(out: MatMut<f64>, columns: MatRef<f64>, par: Par) {
    use BlockStructure::{Rectangular, TriangularLower};
    let rows = columns.transpose();
    triangular::matmul(
        out,
        TriangularLower,
        Accum::Add,
        rows,
        Rectangular,
        columns,
        Rectangular,
        1.0,
        par,
    );
}

/// Replaces the lower triangle by its Cholesky factor, and raises each pivot to at least `floor`
/// if that is positive. Gives the place of the first pivot that is not positive, if any.
pub(crate) fn cholesky(matrix: MatMut<f64>, floor: f64, par: Par) -> Result<Option<usize>> {
    let mut space =
        scratch(llt::cholesky_in_place_scratch::<f64>(matrix.nrows(), par, Default::default()))?;
    let raised = LltRegularization {
        dynamic_regularization_delta: floor,
        dynamic_regularization_epsilon: floor,
    };
    let stack = MemStack::new(&mut space);
    let outcome = llt::cholesky_in_place(matrix, raised, par, stack, Default::default());
    Ok(outcome.err().map(|LltError::NonPositivePivot { index }| index))
}

/// [`cholesky`] for a matrix of any size: a tile at a time, so that it can be cancelled. It spoils
/// the upper triangle.
pub(crate) fn cholesky_in_steps(
    mut matrix: MatMut<f64>,
    floor: f64,
    work: &Work,
) -> Result<Option<usize>> {
    const WIDTH: usize = 256;
    const HEIGHT: usize = 2048;
    let n = matrix.nrows();
    for first in (0..n).step_by(WIDTH) {
        let (width, rest) = (WIDTH.min(n - first), n - first);
        let (done, columns) = matrix.as_mut().subrows_mut(first, rest).split_at_col_mut(first);
        let (mut corner, mut below) = columns.subcols_mut(0, width).split_at_row_mut(width);
        let (beside, earlier) = done.as_ref().split_at_row(width);
        super::reserve()?;
        subtract_product(corner.as_mut(), beside, beside.transpose(), Par::Seq);
        if let Some(place) = cholesky(corner.as_mut(), floor, Par::Seq)? {
            return Ok(Some(first + place));
        }
        for top in (0..rest - width).step_by(HEIGHT) {
            work.tick("factorising the kernel", first as u64, n as u64)?;
            let height = HEIGHT.min(rest - width - top);
            let mut tile = below.as_mut().subrows_mut(top, height);
            on_threads((height * width * (first + width)) as f64, work, |par| {
                let earlier = earlier.subrows(top, height);
                subtract_product(tile.as_mut(), earlier, beside.transpose(), par);
                solve_lower_triangular_in_place(corner.as_ref(), tile.transpose_mut(), par);
                Ok(())
            })?;
        }
    }
    Ok(None)
}

/// The eigenpairs of a symmetric matrix.
pub(crate) struct Eigen {
    /// In descending order.
    pub values: Vec<f64>,
    /// One unit vector after another.
    pub vectors: Vec<f64>,
}

/// [`symmetric_eigen`], on the call's threads if it is worth that.
pub(crate) fn eigenpairs(matrix: MatMut<f64>, work: &Work) -> Result<Eigen> {
    on_threads(5.0 * (matrix.nrows() as f64).powi(3), work, |par| symmetric_eigen(matrix, par))
}

/// Decomposes a finite symmetric matrix of any scale, which is overwritten. Only the lower
/// triangle is read.
pub(crate) fn symmetric_eigen(mut matrix: MatMut<f64>, par: Par) -> Result<Eigen> {
    let n = matrix.nrows();
    let mut values: Vec<f64> = memory::zeroed(n)?;
    let mut vectors = memory::zeroed(memory::area(n, n)?)?;
    if n == 0 {
        return Ok(Eigen { values, vectors });
    }
    // The solver's thresholds suit entries near 1. The sign turns its ascending order round.
    let lower = || (0..n).flat_map(|column| (column..n).map(move |row| (row, column)));
    let largest = lower().map(|place| matrix[place].abs()).fold(f64::MIN_POSITIVE, f64::max);
    let scale = -largest.log2().floor().exp2();
    lower().for_each(|place| matrix[place] /= scale);
    let converged = if n <= small_eigen::SMALL {
        small_eigen::decompose(matrix.as_ref(), &mut values, &mut vectors)
    } else {
        let needed = evd::self_adjoint_evd_scratch::<f64>(
            n,
            ComputeEigenvectors::Yes,
            par,
            Default::default(),
        );
        evd::self_adjoint_evd(
            matrix.as_ref(),
            DiagMut::from_slice_mut(&mut values),
            Some(MatMut::from_column_major_slice_mut(&mut vectors, n, n)),
            par,
            MemStack::new(&mut scratch(needed)?),
            Default::default(),
        )
        .is_ok()
    };
    ensure!(converged, Internal, "the eigenvalues of a {n} × {n} matrix did not converge");
    values.iter_mut().for_each(|value| *value *= scale);
    Ok(Eigen { values, vectors })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn eigenpairs_rebuild_the_matrix_at_any_size_and_scale() {
        let mut stream = crate::random::stream(1, 0);
        for (n, kind) in (1..30).flat_map(|n| (0..25).map(move |kind| (n, kind))) {
            let scale = [1.0, 1e200, 1e-200][n % 3];
            let mut entry = |i: usize, j: usize| match kind {
                0 => stream.random::<f64>() - 0.5,
                1 => 1.0,
                2 => f64::from(i == j) * (i % 3) as f64,
                3 => f64::from(i == j + 1),
                4 => stream.random::<f64>() * 1e-6f64.powi((i + j) as i32),
                // Eigenvalues that differ only by rounding, as a projection's do.
                _ => 1.9 * f64::from(i == j) + 4e-16 * (stream.random::<f64>() - 0.5),
            };
            let matrix = faer::Mat::from_fn(n, n, |i, j| scale * entry(i, j));
            let Eigen { values, vectors } =
                symmetric_eigen(matrix.clone().as_mut(), Par::Seq).unwrap();
            assert!(values.is_sorted_by(|a, b| a >= b));
            for (i, j) in (0..n).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                let terms = || vectors.chunks(n).map(|vector| vector[i] * vector[j]);
                let rebuilt: f64 = terms().zip(&values).map(|(term, value)| term * value).sum();
                assert!((rebuilt - matrix[(i, j)]).abs() < 1e-13 * scale, "{n}, {kind}");
                assert!((terms().sum::<f64>() - f64::from(i == j)).abs() < 1e-13, "{n}, {kind}");
            }
        }
    }
}
