//! Linear algebra, thin over faer and pulp. Allocation is fallible and parallelism explicit.

pub(crate) mod band;
mod correlations;
mod dense;
mod determinant;
mod elementary;
pub(crate) mod elimination;
mod inverse;
mod pivot_loops;
mod pivoted;
mod reflection;
mod small_eigen;
pub(crate) mod square;
mod threads;
mod vector;

pub(crate) use correlations::{Correlations, rounding_floor};
pub(crate) use dense::{
    Eigen, as_square, cholesky, cholesky_in_steps, eigenpairs, gram, product, scratch,
    subtract_product, symmetric_eigen,
};
pub(crate) use determinant::{
    SINGLE_ROUNDING, SUSPECT, inverse_roots, log_det, log_det_if_definite, log_squared_volume,
    require_semidefinite, scale_both_sides,
};
pub(crate) use elementary::{Selection, log_add, log_elementary, logistic};
pub(crate) use inverse::{invert_factored, invert_lower};
pub(crate) use pivoted::Pivoted;
pub(crate) use reflection::{make_normal, reflect_in_all, reflect_once};
pub(crate) use threads::{on_threads, reserve};
pub(crate) use vector::{add_multiple, axpy, dot, lanes, vectorized};
