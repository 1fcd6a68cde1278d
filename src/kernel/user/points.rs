//! A kernel of distances.

use super::{Shape, Table, unit};
use crate::error::{Index, Result, ensure};
use crate::kernel::table::READING;
use crate::kernel::{Cost, Kernel};
use crate::linalg::vectorized;
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options, join};
use crate::work::{Control, checkpoint};

/// The parameters of [`Points`].
#[derive(Clone, Debug, Default)]
pub struct PointsParams {
    /// How similarity falls with distance.
    pub shape: Shape,
    /// What each column is divided by: one value for all, or one each. The default is √d times
    /// the column's standard deviation, which makes the kernel independent of units.
    pub bandwidth: Option<Vec<f64>>,
}

impl PointsParams {
    /// The same parameters by name.
    pub const OPTIONS: &[OptionInfo] = &[
        OptionInfo::optional(
            "shape",
            OptionType::Text,
            "matern32",
            "how similarity falls with distance: matern32, matern52, exponential or gaussian",
        ),
        OptionInfo::optional(
            "bandwidth",
            OptionType::Reals,
            "sqrt(d) times each column's standard deviation",
            "what each column is divided by: one value for all, or one each",
        ),
    ];

    /// Reads these parameters from options, which may hold others too.
    pub fn from_options(options: &Options) -> Result<Self> {
        Ok(Self {
            shape: options.choice("shape", Shape::NAMES)?.unwrap_or_default(),
            bandwidth: options.reals("bandwidth")?.map(|all| memory::copied(&all)).transpose()?,
        })
    }
}

/// L(i, j) is a [`Shape`] of the distance between rows i and j, in bandwidths.
pub struct Points {
    table: Table,
    shape: Shape,
    bandwidth: Vec<f64>,
    /// Each column's midpoint and inverse bandwidth. Centring first keeps large offsets from
    /// costing digits.
    frames: Vec<(f64, f64)>,
    control: Control,
}

impl Points {
    /// The options of the constructor, by name.
    pub const OPTIONS: &[OptionInfo] = join!(PointsParams::OPTIONS, Table::OPTIONS);

    /// Checks that the points are finite, and settles the bandwidths. O(nd).
    pub fn new(table: Table, params: &PointsParams) -> Result<Self> {
        table.require_columns()?;
        table.require_finite()?;
        let d = table.columns();
        let ranges = fold_columns(&table, (f64::MAX, f64::MIN), |_, range, x| {
            *range = (range.0.min(x), range.1.max(x));
        })?;
        let halves = |&(low, high): &(f64, f64)| (low / 2.0 + high / 2.0, high / 2.0 - low / 2.0);
        let extents = memory::collected(ranges.iter().map(halves))?;
        let bandwidth = match params.bandwidth.as_deref() {
            None => default_bandwidth(&table, &extents)?,
            Some(&[only]) => memory::filled(d, only)?,
            Some(each) => memory::copied(each)?,
        };
        ensure!(
            bandwidth.len() == d,
            InvalidArgument,
            "option \"bandwidth\" has {} values, but there are {d} columns",
            bandwidth.len()
        );
        for (column, (width, extent)) in bandwidth.iter().zip(&extents).enumerate() {
            ensure!(
                *width > 0.0 && width.is_normal() && (extent.1.max(0.0) / width).is_finite(),
                InvalidArgument,
                "option \"bandwidth\" must be positive, finite and within double precision of the \
                 data, but column {} has {width:?}",
                Index(column)
            );
        }
        let frames = extents.iter().zip(&bandwidth).map(|(extent, width)| (extent.0, 1.0 / width));
        Ok(Self {
            frames: memory::collected(frames)?,
            table,
            shape: params.shape,
            bandwidth,
            control: Control::default(),
        })
    }

    /// The same kernel, reporting to `control` on a large minor or its rank.
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Writes some points' coordinates, in bandwidths, one column after another.
    fn gather(&self, items: &[usize], out: &mut [f64]) {
        let (values, (down, across)) = (self.table.values(), self.table.strides());
        let columns = out.chunks_exact_mut(items.len()).zip(&self.frames).enumerate();
        for (column, (out, &(centre, scale))) in columns {
            let values = &values[column * across..];
            out.iter_mut()
                .zip(items)
                .for_each(|(out, item)| *out = (values[item * down] - centre) * scale);
        }
    }
}

/// Folds each column, in the order of the storage.
fn fold_columns<T: Clone>(
    table: &Table,
    start: T,
    fold: impl Fn(usize, &mut T, f64),
) -> Result<Vec<T>> {
    let mut states = memory::filled(table.columns(), start)?;
    if table.strides().1 == 1 {
        for (step, row) in table.values().chunks_exact(table.columns()).enumerate() {
            checkpoint(READING, step, 1 << 14)?;
            for (column, (state, &x)) in states.iter_mut().zip(row).enumerate() {
                fold(column, state, x);
            }
        }
    } else {
        for (column, values) in table.values().chunks_exact(table.rows().max(1)).enumerate() {
            checkpoint(READING, column, if values.len() > 1 << 20 { 1 } else { 64 })?;
            values.iter().for_each(|&x| fold(column, &mut states[column], x));
        }
    }
    Ok(states)
}

/// `extents` has each column's midpoint and half its range. A constant column gets 1.
fn default_bandwidth(table: &Table, extents: &[(f64, f64)]) -> Result<Vec<f64>> {
    let (n, d) = (table.rows() as f64, table.columns() as f64);
    let unit = |column: usize, x: f64| (x - extents[column].0) / extents[column].1;
    let sums = fold_columns(table, 0.0, |column, sum, x| *sum += unit(column, x))?;
    let squares = fold_columns(table, 0.0, |column, sum, x| {
        *sum += (unit(column, x) - sums[column] / n).powi(2);
    })?;
    memory::collected(extents.iter().zip(squares).map(|(&(_, half), squares)| {
        if half > 0.0 { half * (d * squares / n).sqrt() } else { 1.0 }
    }))
}

impl Kernel for Points {
    fn name(&self) -> &str {
        "points"
    }

    fn size(&self) -> usize {
        self.table.rows()
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let table = self.table.view();
        for ((out, &a), &b) in out.iter_mut().zip(rows).zip(columns) {
            let square = |(column, (centre, scale)): (usize, &(f64, f64))| {
                ((table[(a, column)] - centre) * scale - (table[(b, column)] - centre) * scale)
                    .powi(2)
            };
            *out = self.frames.iter().enumerate().map(square).sum();
        }
        self.shape.apply(out);
        Ok(())
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        if out.is_empty() {
            return Ok(());
        }
        let d = self.table.columns();
        let at_once = ((4096 / d).clamp(64, 512) / 32 * 32).min(columns.len());
        let mut space = memory::zeroed(memory::area(rows.len() + at_once, d)?)?;
        let (left, right) = space.split_at_mut(rows.len() * d);
        self.gather(rows, left);
        for (first, items) in (0..).step_by(at_once).zip(columns.chunks(at_once)) {
            self.gather(items, right);
            vectorized(
                #[inline(always)]
                |arithmetic| {
                    for (row, out) in out.chunks_exact_mut(columns.len()).enumerate() {
                        let out = &mut out[first..first + items.len()];
                        out.fill(0.0);
                        for column in 0..d {
                            let own = left[column * rows.len() + row];
                            for (sum, other) in out.iter_mut().zip(&right[column * items.len()..]) {
                                *sum = arithmetic.mul_add(own - other, own - other, *sum);
                            }
                        }
                    }
                },
            );
        }
        self.shape.apply(out);
        Ok(())
    }

    fn diagonal(&self, _: usize, out: &mut [f64]) -> Result<()> {
        out.fill(1.0);
        Ok(())
    }

    fn cost(&self) -> Cost {
        Cost { entry: 1.5e-9 + 2e-10 * self.table.columns() as f64, row: 0.0 }
    }

    fn rank_advice(&self) -> Option<&str> {
        Some(
            "unless points are repeated, a smaller \"bandwidth\" or a rougher \"shape\" raises the rank",
        )
    }

    fn control(&self) -> Control {
        self.control.clone()
    }

    fn fact_names(&self) -> &[&str] {
        &["bandwidth", "rank"]
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        if name == "rank" { unit::rank(self) } else { memory::copied(&self.bandwidth) }
    }
}
