//! A kernel given as a matrix.

use super::check::{asymmetry, find_asymmetry};
use super::{MatrixParams, Table, is_run, unit};
use crate::error::{Result, ensure};
use crate::kernel::{Cost, Kernel, Properties};
use crate::options::{OptionInfo, join};
use crate::work::Control;

/// A square matrix, as given.
pub struct Dense {
    table: Table,
    properties: Properties,
    control: Control,
}

impl Dense {
    /// The options of the constructor, by name.
    pub const OPTIONS: &[OptionInfo] = join!(MatrixParams::OPTIONS, Table::OPTIONS);

    /// Checks that the matrix is finite and, unless `params` says otherwise, symmetric and
    /// positive semidefinite. O(n²).
    pub fn new(table: Table, params: &MatrixParams) -> Result<Self> {
        let (n, columns) = (table.rows(), table.columns());
        ensure!(n == columns, InvalidArgument, "the matrix must be square, not {n} × {columns}");
        let work = params.control.start();
        if !params.symmetric {
            table.require_finite()?;
        } else if let Some((row, column)) = find_asymmetry(table.values(), n, params.form, &work)? {
            table.require_finite()?;
            let matrix = table.view();
            return Err(asymmetry(row, column, [matrix[(row, column)], matrix[(column, row)]]));
        }
        let kernel =
            Self { table, properties: params.properties(true), control: params.control.clone() };
        params.verify(&kernel, &work)?;
        Ok(kernel)
    }

    /// A matrix that the library has worked out, and so does not check.
    pub(crate) fn trusted(table: Table, properties: Properties) -> Self {
        Self { table, properties, control: Control::default() }
    }

    /// The matrix.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// A symmetric matrix is read along its storage, whatever the layout.
    fn strides(&self) -> (usize, usize) {
        if self.properties.symmetric { (self.size(), 1) } else { self.table.strides() }
    }
}

impl Kernel for Dense {
    fn name(&self) -> &str {
        "dense"
    }

    fn size(&self) -> usize {
        self.table.rows()
    }

    fn properties(&self) -> Properties {
        self.properties
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let (values, (down, across)) = (self.table.values(), self.strides());
        for ((out, row), column) in out.iter_mut().zip(rows).zip(columns) {
            *out = values[row * down + column * across];
        }
        Ok(())
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let (values, (down, across)) = (self.table.values(), self.strides());
        let first = columns.first().copied().unwrap_or(0);
        let is_run = across == 1 && is_run(columns);
        for (out, row) in out.chunks_exact_mut(columns.len().max(1)).zip(rows) {
            let row = &values[row * down..];
            if is_run {
                out.copy_from_slice(&row[first..first + columns.len()]);
            } else {
                out.iter_mut().zip(columns).for_each(|(out, column)| *out = row[column * across]);
            }
        }
        Ok(())
    }

    fn cost(&self) -> Cost {
        Cost { entry: if self.size() > 1000 { 3e-9 } else { 1e-9 }, row: 0.0 }
    }

    fn control(&self) -> Control {
        self.control.clone()
    }

    fn fact_names(&self) -> &[&str] {
        if self.properties.symmetric { &["matrix", "rank"] } else { &["matrix"] }
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        if name == "rank" { unit::rank(self) } else { self.table.by_rows() }
    }
}
