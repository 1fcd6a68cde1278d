//! Designs as the library holds them, and the user's tables that they are read from and written to.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::error::{Index, Result, ensure, failure};
use crate::kernel::lhs::Lhs;
use crate::kernel::user::Layout;
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

const SHUFFLING: &str = "shuffling";
/// The levels that are moved between two chances to cancel.
pub(super) const AT_ONCE: usize = 1 << 20;

/// A table held column by column.
pub(crate) struct Table<T> {
    pub rows: usize,
    pub columns: usize,
    values: Vec<T>,
}

/// Each point's stratum in each column.
pub(crate) type Levels = Table<u32>;

/// Points in the unit cube.
pub(super) type Points = Table<f64>;

impl<T: Copy + bytemuck::Zeroable> Table<T> {
    pub fn zeroed(rows: usize, columns: usize) -> Result<Self> {
        Ok(Self { rows, columns, values: memory::zeroed(memory::area(rows, columns)?)? })
    }

    /// A table of `cell(row, column)`.
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut cell: impl FnMut(usize, usize) -> Result<T>,
    ) -> Result<Self> {
        let mut table = Self::zeroed(rows, columns)?;
        for column in 0..columns {
            for (row, value) in table.column_mut(column).iter_mut().enumerate() {
                *value = cell(row, column)?;
            }
        }
        Ok(table)
    }

    pub fn copied(&self) -> Result<Self> {
        Ok(Self { values: memory::copied(&self.values)?, ..*self })
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.values.copy_from_slice(&other.values);
    }

    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> T {
        self.values[column * self.rows + row]
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, column: usize, value: T) {
        self.values[column * self.rows + row] = value;
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> &[T] {
        &self.values[column * self.rows..][..self.rows]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, column: usize) -> &mut [T] {
        &mut self.values[column * self.rows..][..self.rows]
    }
}

fn shuffle(mut rest: &mut [u32], stream: &mut Stream, work: &Work) -> Result<()> {
    while !rest.is_empty() {
        work.tick(SHUFFLING, 0, 0)?;
        rest = rest.partial_shuffle(stream, AT_ONCE).1;
    }
    Ok(())
}

fn rows_in(kernel: &Lhs, name: &str, length: usize) -> Result<usize> {
    let columns = kernel.dimensions();
    ensure!(
        length.is_multiple_of(columns),
        InvalidArgument,
        "{name} has {length} values, which do not fill rows of {columns} columns"
    );
    kernel.cells(length / columns).map(|_| length / columns)
}

impl Levels {
    /// Reads the user's table called `name`, which must be a Latin hypercube.
    pub fn read(kernel: &Lhs, name: &str, table: &[usize]) -> Result<Self> {
        let rows = rows_in(kernel, name, table.len())?;
        let mut last_seen_in = memory::filled(rows, usize::MAX)?;
        Self::from_fn(rows, kernel.dimensions(), |row, column| {
            let level = table[kernel.position(rows, row, column)];
            let fault = match last_seen_in.get_mut(level) {
                None => "out of range",
                Some(seen) if *seen == column => "there twice",
                Some(seen) => {
                    *seen = column;
                    return Ok(level as u32);
                }
            };
            Err(failure!(
                InvalidArgument,
                "{name} is not a Latin hypercube of {rows} points: at row {}, column {}, level {} \
                 is {fault}",
                Index(row),
                Index(column),
                Index(level)
            ))
        })
    }

    /// Becomes a uniformly random Latin hypercube, with its first column in order.
    pub fn randomise(&mut self, stream: &mut Stream, work: &Work) -> Result<()> {
        for column in 0..self.columns {
            let levels = self.column_mut(column);
            for (first, part) in (0..).step_by(AT_ONCE).zip(levels.chunks_mut(AT_ONCE)) {
                work.tick(SHUFFLING, 0, 0)?;
                part.iter_mut().zip(first..).for_each(|(level, row)| *level = row);
            }
            if column > 0 {
                shuffle(levels, stream, work)?;
            }
        }
        Ok(())
    }

    /// Sets `order[level]` to the row that has that level in a column of a Latin hypercube.
    pub fn order_by(&self, column: usize, order: &mut [u32], work: &Work) -> Result<()> {
        for (first, part) in (0..).step_by(AT_ONCE).zip(self.column(column).chunks(AT_ONCE)) {
            work.tick("sorting", 0, 0)?;
            part.iter().zip(first..).for_each(|(&level, row)| order[level as usize] = row);
        }
        Ok(())
    }

    /// Appends the rows in random order.
    pub fn append_shuffled(
        &self,
        stream: &mut Stream,
        work: &Work,
        out: &mut Vec<usize>,
    ) -> Result<()> {
        let mut order = memory::collected(0..self.rows as u32)?;
        shuffle(&mut order, stream, work)?;
        *out = memory::with_capacity(self.values.len())?;
        for rows in order.chunks(AT_ONCE.div_ceil(self.columns)) {
            work.tick(SHUFFLING, out.len() as u64, self.values.len() as u64)?;
            for &row in rows {
                out.extend((0..self.columns).map(|column| self.at(row as usize, column) as usize));
            }
        }
        Ok(())
    }
}

impl Points {
    /// Reads the user's table called `name`, in the units of the bounds.
    pub(super) fn read_points(kernel: &Lhs, name: &str, table: &[f64]) -> Result<Self> {
        let rows = rows_in(kernel, name, table.len())?;
        Self::from_fn(rows, kernel.dimensions(), |row, column| {
            let (point, range) =
                (table[kernel.position(rows, row, column)], kernel.ranges()[column]);
            range.to_unit(point).ok_or_else(|| {
                failure!(
                    InvalidArgument,
                    "{name}: row {}, column {} is {point:?}, outside the kernel's bounds, {:?} to \
                     {:?}; set \"lower\" and \"upper\" to hold it",
                    Index(row),
                    Index(column),
                    range.lower,
                    range.upper
                )
            })
        })
    }

    /// The stratum of each point, out of `strata`. The upper bound belongs to the last.
    pub(super) fn levels(&self, strata: usize) -> Result<Levels> {
        Levels::from_fn(self.rows, self.columns, |row, column| {
            Ok(((self.at(row, column) * strata as f64) as usize).min(strata - 1) as u32)
        })
    }
}

/// The user's two tables, either of which may be left out.
pub(crate) struct Output<'a> {
    kernel: &'a Lhs,
    rows: usize,
    levels: Option<&'a mut [usize]>,
    pub points: Option<&'a mut [f64]>,
}

impl<'a> Output<'a> {
    pub fn new(
        kernel: &'a Lhs,
        rows: usize,
        levels: Option<&'a mut [usize]>,
        points: Option<&'a mut [f64]>,
    ) -> Result<Self> {
        let cells = kernel.cells(rows)?;
        let lengths = [levels.as_deref().map(<[_]>::len), points.as_deref().map(<[_]>::len)];
        ensure!(
            lengths.iter().flatten().all(|&length| length == cells),
            InvalidArgument,
            "each output must hold {cells} values"
        );
        kernel.check_strata(rows)?;
        Ok(Self { kernel, rows, levels, points })
    }

    /// Writes the design `level(row, column)`, at random within each cell if there is a stream.
    pub fn write(
        &mut self,
        level: impl Fn(usize, usize) -> usize,
        mut jitter: Option<&mut Stream>,
        work: &Work,
    ) -> Result<()> {
        let (kernel, rows) = (self.kernel, self.rows);
        let placers = memory::collected(kernel.ranges().iter().map(|range| range.placer(rows)))?;
        let (row_step, column_step) = match kernel.layout() {
            Layout::Row => (placers.len(), 1),
            Layout::Column => (1, rows),
        };
        for row in 0..rows {
            work.step("writing", row, rows)?;
            for (column, place) in placers.iter().enumerate() {
                let (level, position) = (level(row, column), row * row_step + column * column_step);
                if let Some(levels) = &mut self.levels {
                    levels[position] = level;
                }
                if let Some(points) = &mut self.points {
                    points[position] = place(level, jitter.as_mut().map_or(0.5, |s| s.random()));
                }
            }
        }
        Ok(())
    }
}
