//! Rows of a column-major table that were read lately, each in one piece. In the table a row
//! takes a line of the cache for every value, and a chain asks for the same rows many times over.

use crate::error::Result;
use crate::kernel::Table;
use crate::memory;

/// The most values that are kept.
const ROOM: usize = 1 << 19;

#[derive(Default)]
pub(super) struct RecentRows {
    /// The row in each slot. A row has only one slot that it can be in.
    held: Vec<usize>,
    values: Vec<f64>,
}

impl RecentRows {
    /// [`Table::gather`], always on the same table.
    pub fn gather(&mut self, table: &Table, rows: &[usize]) -> Result<Vec<f64>> {
        let (view, width) = (table.view(), table.columns());
        if self.held.is_empty() {
            let slots = (ROOM / width).clamp(1, table.rows().clamp(1, 2048));
            self.values = memory::zeroed(slots * width)?;
            self.held = memory::filled(slots, usize::MAX)?;
        }
        let mut out = memory::with_capacity(memory::area(rows.len(), width)?)?;
        for &row in rows {
            let slot = row % self.held.len();
            let values = &mut self.values[slot * width..][..width];
            if std::mem::replace(&mut self.held[slot], row) != row {
                values.iter_mut().zip(view.row(row).iter()).for_each(|(out, x)| *out = *x);
            }
            out.extend_from_slice(values);
        }
        Ok(out)
    }
}
