//! A kernel of dot products.

use std::sync::Mutex;

use faer::{MatMut, MatRef, Par};

use super::recent::RecentRows;
use super::{Layout, Table, is_run, unit};
use crate::error::{Index, Result, ensure};
use crate::kernel::table::READING;
use crate::kernel::{Cost, Kernel};
use crate::linalg::{self, dot, vectorized};
use crate::memory;
use crate::options::OptionInfo;
use crate::work::{Control, checkpoint};

/// L(i, j) is the dot product of rows i and j.
pub struct Features {
    table: Table,
    squared_lengths: Vec<f64>,
    recent: Mutex<RecentRows>,
    control: Control,
}

impl Features {
    /// The options of the constructor, by name.
    pub const OPTIONS: &[OptionInfo] = Table::OPTIONS;

    /// Checks that the features are finite. O(nd).
    pub fn new(table: Table) -> Result<Self> {
        table.require_columns()?;
        let mut squared_lengths: Vec<f64> = memory::zeroed(table.rows())?;
        match table.layout() {
            Layout::Row => {
                let rows = table.values().chunks_exact(table.columns());
                for (step, (sum, row)) in squared_lengths.iter_mut().zip(rows).enumerate() {
                    checkpoint(READING, step, 1 << 14)?;
                    *sum = dot(row, row);
                }
            }
            Layout::Column => vectorized(
                #[inline(always)]
                |arithmetic| {
                    for (first, sums) in (0..).step_by(2048).zip(squared_lengths.chunks_mut(2048)) {
                        for column in table.values().chunks_exact(table.rows()) {
                            for (sum, &x) in sums.iter_mut().zip(&column[first..]) {
                                *sum = arithmetic.mul_add(x, x, *sum);
                            }
                        }
                    }
                },
            ),
        }
        if !squared_lengths.iter().all(|sum| sum.is_finite()) {
            table.require_finite()?;
        }
        // A row too short to square may count as 0 only beside far longer ones.
        let longest = squared_lengths.iter().copied().fold(0.0, f64::max);
        for (row, &sum) in squared_lengths.iter().enumerate() {
            let is_zero = || table.view().row(row).iter().all(|&x| x == 0.0);
            ensure!(
                sum.is_normal() || (sum.is_finite() && (longest > 1e-250 || is_zero())),
                InvalidArgument,
                "the squared length of row {} is beyond double precision; rescale the features",
                Index(row)
            );
        }
        Ok(Self { table, squared_lengths, recent: Mutex::default(), control: Control::default() })
    }

    /// The same kernel, reporting to `control` on a large minor or its rank.
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    fn gather(&self, rows: &[usize]) -> Result<Vec<f64>> {
        // A thread that finds the recent rows in use does without them.
        match (self.table.layout() == Layout::Column).then(|| self.recent.try_lock()) {
            Some(Ok(mut recent)) => recent.gather(&self.table, rows),
            _ => self.table.gather(rows),
        }
    }
}

impl Kernel for Features {
    fn name(&self) -> &str {
        "features"
    }

    fn size(&self) -> usize {
        self.table.rows()
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        for ((out, &row), &column) in out.iter_mut().zip(rows).zip(columns) {
            let table = self.table.view();
            *out = table.row(row).iter().zip(table.row(column).iter()).map(|(a, b)| a * b).sum();
        }
        Ok(())
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        linalg::reserve()?;
        let d = self.table.columns();
        let left = self.gather(rows)?;
        let left = MatRef::from_row_major_slice(&left, rows.len(), d);
        let mut out = MatMut::from_column_major_slice_mut(out, columns.len(), rows.len());
        let at_once = ((1 << 15) / d).max(256);
        for (first, columns) in (0..).step_by(at_once).zip(columns.chunks(at_once)) {
            let gathered;
            let right = if columns.len() >= 16 && is_run(columns) {
                self.table.view().subrows(columns[0], columns.len())
            } else {
                gathered = self.gather(columns)?;
                MatRef::from_row_major_slice(&gathered, columns.len(), d)
            };
            let out = out.as_mut().subrows_mut(first, columns.len());
            linalg::product(out, right, left.transpose(), Par::Seq);
        }
        Ok(())
    }

    fn diagonal(&self, first: usize, out: &mut [f64]) -> Result<()> {
        out.copy_from_slice(&self.squared_lengths[first..first + out.len()]);
        Ok(())
    }

    fn features(&self) -> Option<&Table> {
        Some(&self.table)
    }

    fn cost(&self) -> Cost {
        Cost { entry: 2e-9 + 7e-11 * self.table.columns() as f64, row: 0.0 }
    }

    fn control(&self) -> Control {
        self.control.clone()
    }

    fn fact_names(&self) -> &[&str] {
        &["features", "rank"]
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        if name == "rank" { unit::rank(self) } else { self.table.by_rows() }
    }
}
