//! faer's products and factorisations, with scratch space that fails with an error.

use faer::diag::DiagMut;
use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::linalg::cholesky::llt::factor::{self as llt, LltError, LltRegularization};
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, MatMut, MatRef, Par};

use super::small_eigen;
use crate::error::{Result, ensure, failure};
use crate::memory;

/// Scratch space for a faer routine.
pub(crate) fn scratch(needed: StackReq) -> Result<MemBuffer> {
    super::reserve()?;
    MemBuffer::try_new(needed)
        .map_err(|_| failure!(TooLarge, "there is not enough memory for a factorisation"))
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

/// The eigenpairs of a symmetric matrix.
pub(crate) struct Eigen {
    /// In descending order.
    pub values: Vec<f64>,
    /// One unit vector after another.
    pub vectors: Vec<f64>,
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
