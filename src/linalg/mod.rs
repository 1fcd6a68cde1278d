//! Linear algebra, thin over faer and pulp.

use crate::error::{Result, failure};

/// The log determinant of the square matrix of `items`, which is overwritten.
pub(crate) fn log_det(_matrix: &mut [f64], _items: &[usize], _symmetric: bool) -> Result<f64> {
    Err(failure!(Unsupported, "this kernel has no log determinant"))
}
