//! A symmetric matrix with a unit diagonal, where rounding has one size whatever the scale.

use super::require_semidefinite;
use crate::error::Result;
use crate::memory;
use crate::work::Control;

/// A residual up to this, beside a diagonal of 1 and after `depth` pivots, is rounding.
pub(crate) fn rounding_floor(depth: usize) -> f64 {
    (16.0 + 4.0 * depth as f64) * f64::EPSILON
}

/// The entries of such a matrix, which need not be held.
pub(crate) trait Correlations {
    /// Fills `out`, row by row, with the entries where `rows` and `columns` cross.
    fn fill(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()>;

    /// The square matrix of some items.
    fn square(&self, items: &[usize]) -> Result<Vec<f64>> {
        let mut matrix = memory::zeroed(memory::area(items.len(), items.len())?)?;
        self.fill(items, items, &mut matrix)?;
        Ok(matrix)
    }

    /// Refuses a negative minor among some items, unless rounding explains it.
    fn require_semidefinite(&self, items: &[usize]) -> Result<()> {
        require_semidefinite(&mut self.square(items)?, items, &Control::default().start_anywhere())
    }
}
