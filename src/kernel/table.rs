//! A matrix of reals in either layout, owned or lent.

use std::sync::Arc;

use faer::MatRef;

use crate::error::{Index, Result, ensure, failure};
use crate::linalg::square::largest_size;
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options};
use crate::work::checkpoint;

pub(super) const READING: &str = "reading the matrix";

/// The order of a matrix's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// Row after row, as in C.
    #[default]
    Row,
    /// Column after column, as in Fortran, R and Julia.
    Column,
}

impl Layout {
    /// Reads the option `layout`.
    pub fn from_options(options: &Options) -> Result<Self> {
        let choices = [("row", Self::Row), ("column", Self::Column)];
        Ok(options.choice("layout", &choices)?.unwrap_or_default())
    }
}

/// A matrix of reals. Cloning it copies no values.
#[derive(Clone)]
pub struct Table {
    values: Arc<dyn AsRef<[f64]> + Send + Sync>,
    rows: usize,
    columns: usize,
    layout: Layout,
}

impl Table {
    /// How a matrix is passed, by name.
    pub const OPTIONS: &[OptionInfo] = &[
        OptionInfo::optional(
            "layout",
            OptionType::Text,
            "row",
            "the order of the values: row or column",
        ),
        OptionInfo::optional(
            "borrow",
            OptionType::Int,
            "0",
            "1 keeps the caller's array, which must outlive the kernel and its samplers, unchanged",
        ),
    ];

    /// A matrix of values given row after row.
    pub fn new(values: Vec<f64>, rows: usize, columns: usize) -> Result<Self> {
        Self::shared(Arc::new(values), rows, columns, Layout::Row)
    }

    /// A matrix over values that something else may hold too.
    pub fn shared(
        values: Arc<dyn AsRef<[f64]> + Send + Sync>,
        rows: usize,
        columns: usize,
        layout: Layout,
    ) -> Result<Self> {
        let (found, needed) = ((*values).as_ref().len(), memory::area(rows, columns)?);
        ensure!(
            found == needed,
            InvalidArgument,
            "a {rows} × {columns} matrix has {needed} values, not {found}"
        );
        Ok(Self { values, rows, columns, layout })
    }

    /// A copy of a matrix, with each row in one piece.
    pub(crate) fn copy_of(source: MatRef<f64>) -> Result<Self> {
        let (rows, columns) = source.shape();
        let mut values = memory::zeroed(memory::area(rows, columns)?)?;
        for (band, out) in values.chunks_mut(64 * columns.max(1)).enumerate() {
            checkpoint(READING, band, 256)?;
            for column in 0..columns {
                for (row, out) in (64 * band..).zip(out.chunks_exact_mut(columns)) {
                    out[column] = source[(row, column)];
                }
            }
        }
        Self::new(values, rows, columns)
    }

    /// The same matrix, over values of its own.
    pub(crate) fn copied(&self) -> Result<Self> {
        let mut values = memory::with_capacity(self.values().len())?;
        // Only a long copy gets the processor's quickest way.
        for (step, part) in self.values().chunks(1 << 23).enumerate() {
            checkpoint(READING, step, 2)?;
            values.extend_from_slice(part);
        }
        Ok(Self { values: Arc::new(values), ..*self })
    }

    /// The option `matrix`, which needs no second copy.
    pub(super) fn from_options(options: &Options) -> Result<Self> {
        options.flag("borrow")?;
        let matrix = options.matrix("matrix")?;
        let matrix =
            matrix.ok_or_else(|| failure!(InvalidArgument, "the option \"matrix\" is required"))?;
        Self::shared(
            matrix.values.clone(),
            matrix.rows,
            matrix.columns,
            Layout::from_options(options)?,
        )
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The order of [`values`](Self::values).
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// All the values.
    pub fn values(&self) -> &[f64] {
        (*self.values).as_ref()
    }

    /// The distances in [`values`](Self::values) from one row to the next, and one column to the next.
    pub(super) fn strides(&self) -> (usize, usize) {
        match self.layout {
            Layout::Row => (self.columns, 1),
            Layout::Column => (1, self.rows),
        }
    }

    pub(crate) fn view(&self) -> MatRef<'_, f64> {
        match self.layout {
            Layout::Row => MatRef::from_row_major_slice(self.values(), self.rows, self.columns),
            Layout::Column => {
                MatRef::from_column_major_slice(self.values(), self.rows, self.columns)
            }
        }
    }

    /// Some rows, one after another.
    pub(crate) fn gather(&self, rows: &[usize]) -> Result<Vec<f64>> {
        let mut out = memory::with_capacity(memory::area(rows.len(), self.columns)?)?;
        let values = self.values();
        for &row in rows {
            match self.layout {
                Layout::Row => out.extend_from_slice(&values[row * self.columns..][..self.columns]),
                Layout::Column => out.extend(values.iter().skip(row).step_by(self.rows)),
            }
        }
        Ok(out)
    }

    /// All the values, row after row.
    pub(super) fn by_rows(&self) -> Result<Vec<f64>> {
        self.gather(&memory::collected(0..self.rows)?)
    }

    /// Refuses NaN and infinity.
    pub(super) fn require_finite(&self) -> Result<()> {
        let mut is_finite = true;
        for (step, part) in self.values().chunks(1 << 20).enumerate() {
            checkpoint(READING, step, 16)?;
            is_finite &= largest_size(part).is_finite();
        }
        if is_finite {
            return Ok(());
        }
        let place = self.values().iter().position(|value| !value.is_finite()).unwrap_or_default();
        let (row, column) = match self.layout {
            Layout::Row => (place / self.columns, place % self.columns),
            Layout::Column => (place % self.rows, place / self.rows),
        };
        Err(failure!(
            InvalidArgument,
            "the matrix must be finite, but entry ({}, {}) is {}",
            Index(row),
            Index(column),
            self.values()[place]
        ))
    }

    /// Refuses a matrix of items that have no values.
    pub(super) fn require_columns(&self) -> Result<()> {
        ensure!(self.columns > 0, InvalidArgument, "the matrix must have at least one column");
        Ok(())
    }
}
