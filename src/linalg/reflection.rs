//! Householder's reflections, each I - v vᵀ for a *normal* v of squared length 2.

use faer::linalg::triangular_solve::solve_unit_lower_triangular_in_place;
use faer::{MatMut, MatRef, Par};

use super::{as_square, dot, gram, lanes, product, subtract_product, vectorized};
use crate::error::Result;
use crate::memory;

/// Replaces a vector by the normal that reflects it to the first axis, and gives where it lands.
pub(crate) fn make_normal(vector: &mut [f64]) -> f64 {
    let length = dot(vector, vector).sqrt();
    if length < 1e-100 {
        vector.fill(0.0);
        return 0.0;
    }
    let image = -length.copysign(vector[0]);
    vector[0] -= image;
    let scale = (length * vector[0].abs()).sqrt().recip();
    vector.iter_mut().for_each(|entry| *entry *= scale);
    image
}

/// Reflects the first `along.len()` columns of some rows, which are `stride` apart.
pub(crate) fn reflect_once(rows: &mut [f64], stride: usize, normal: &[f64], along: &mut [f64]) {
    debug_assert!(along.len().is_multiple_of(8));
    let along = along.as_chunks_mut::<8>().0;
    vectorized(
        #[inline(always)]
        |arithmetic| {
            along.fill([0.0; 8]);
            for (row, &entry) in rows.chunks_exact(stride).zip(normal) {
                for (sum, x) in along.iter_mut().zip(row.as_chunks::<8>().0) {
                    *sum = lanes(|at| arithmetic.mul_add(entry, x[at], sum[at]));
                }
            }
            for (row, &entry) in rows.chunks_exact_mut(stride).zip(normal) {
                for (x, sum) in row.as_chunks_mut::<8>().0.iter_mut().zip(&*along) {
                    *x = lanes(|at| arithmetic.mul_add(-entry, sum[at], x[at]));
                }
            }
        },
    );
}

/// Reflects the columns of a matrix in each of some normals in turn, by products of matrices.
pub(crate) fn reflect_in_all(matrix: MatMut<f64>, normals: MatRef<f64>) -> Result<()> {
    super::reserve()?;
    let (count, width) = (normals.ncols(), matrix.ncols());
    let mut room = memory::zeroed(count * (count + width))?;
    let (overlaps, along) = room.split_at_mut(count * count);
    let mut along = MatMut::from_row_major_slice_mut(along, count, width);
    gram(as_square(overlaps), normals, Par::Seq);
    product(along.as_mut(), normals.transpose(), matrix.as_ref(), Par::Seq);
    solve_unit_lower_triangular_in_place(as_square(overlaps).as_ref(), along.as_mut(), Par::Seq);
    subtract_product(matrix, normals, along.as_ref(), Par::Seq);
    Ok(())
}
