//! The kernel of Latin hypercubes. It has no items: it compares the points of a design.

mod bounds;
mod options;
mod similarity;

use std::sync::Arc;

pub(crate) use bounds::Range;
pub use options::LhsOptions;
pub(crate) use similarity::{REACH, Similarity, product_term};

use super::user::{Layout, Shape};
use super::{Builtin, Kernel, Properties};
use crate::error::{Index, Result, ensure, failure};
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options, join};
use crate::work::Control;

const MOST_DIMENSIONS: usize = 1_000_000;

pub(crate) const KERNELS: &[Builtin] = &[Builtin {
    name: "lhs",
    help: "Latin hypercubes of k points, drawn in proportion to the determinant of their \
           similarities, or optimised to fill space",
    options: join!(
        &[OptionInfo::required("dimensions", OptionType::Int, "the number of columns")],
        LhsOptions::OPTIONS
    ),
    create,
}];

fn create(options: &Options) -> Result<Arc<dyn Kernel>> {
    let dimensions = options.count("dimensions")?.unwrap_or(0);
    Ok(Arc::new(
        Lhs::new(dimensions, &LhsOptions::read(options)?)?.with_control(options.control()?),
    ))
}

/// A box of parameters, and the similarity of two points of a design in it.
#[derive(Clone, Debug)]
pub struct Lhs {
    shape: Option<Shape>,
    bandwidth: Option<Arc<Vec<f64>>>,
    ranges: Arc<Vec<Range>>,
    layout: Layout,
    control: Control,
}

impl Lhs {
    /// The kernel of designs with this many columns.
    pub fn new(dimensions: usize, options: &LhsOptions) -> Result<Self> {
        ensure!(dimensions > 0, InvalidArgument, "dimensions must be 1 or more");
        ensure!(
            dimensions <= MOST_DIMENSIONS,
            TooLarge,
            "a design has at most {MOST_DIMENSIONS} dimensions, not {dimensions}"
        );
        let lower = per_column("lower", &options.lower, dimensions)?;
        let upper = per_column("upper", &options.upper, dimensions)?;
        let mut ranges = memory::with_capacity(dimensions)?;
        for column in 0..dimensions {
            ranges.push(Range::new(column, lower[column], upper[column])?);
        }
        let bandwidth = options.bandwidth.as_deref();
        let bandwidth = bandwidth.map(|given| per_column("bandwidth", given, dimensions));
        let bandwidth = bandwidth.transpose()?;
        ensure!(
            bandwidth.is_none() || options.shape.is_some(),
            InvalidArgument,
            "option \"bandwidth\" does not apply to the shape \"product\"; set \"shape\" too"
        );
        for (column, width) in bandwidth.iter().flatten().enumerate() {
            ensure!(
                (1e-100..=1e100).contains(width),
                InvalidArgument,
                "option \"bandwidth\" must be positive, from 1e-100 to 1e100, but column {} has \
                 {width:?}",
                Index(column)
            );
        }
        let (bandwidth, ranges) = (bandwidth.map(Arc::new), Arc::new(ranges));
        Ok(Self {
            shape: options.shape,
            bandwidth,
            ranges,
            layout: options.layout,
            control: Control::default(),
        })
    }

    /// The same kernel, reporting to `control` on a design's determinant.
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Any kernel as this one, or an error that says which calls suit it.
    pub fn of(kernel: &dyn Kernel) -> Result<&Self> {
        kernel.downcast_ref().ok_or_else(|| {
            failure!(
                Unsupported,
                "the {} kernel has items, not designs; use draw, best or log_det, or make an lhs \
                 kernel",
                kernel.name()
            )
        })
    }

    /// The number of columns.
    pub fn dimensions(&self) -> usize {
        self.ranges.len()
    }

    /// The order in which every table of levels or points is read and written.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Where a cell is in a table of `rows` rows.
    #[inline]
    pub(crate) fn position(&self, rows: usize, row: usize, column: usize) -> usize {
        match self.layout {
            Layout::Row => row * self.dimensions() + column,
            Layout::Column => column * rows + row,
        }
    }

    pub(crate) fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    /// Whether this is the product kernel, whose matrices are sparse and well conditioned.
    pub(crate) fn is_product(&self) -> bool {
        self.shape.is_none()
    }

    /// The number of cells in a design of `k` points, if there can be such a design.
    pub(crate) fn cells(&self, k: usize) -> Result<usize> {
        let cells = memory::area(k, self.dimensions())?;
        ensure!(k <= i32::MAX as usize, TooLarge, "a design has at most 2³¹ - 1 points, not {k}");
        Ok(cells)
    }

    /// Refuses bounds so close that rounding would merge some of `k` strata.
    pub(crate) fn check_strata(&self, k: usize) -> Result<()> {
        self.ranges.iter().enumerate().try_for_each(|(column, range)| range.check(column, k))
    }

    /// The similarity of points in designs of `k` points.
    pub(crate) fn similarity(&self, k: usize) -> Result<Similarity> {
        let (d, strata) = (self.dimensions(), k.max(1) as f64);
        // The default of the points kernel, shrunk as the gaps between neighbours shrink.
        let default = (d as f64 / 12.0).sqrt() * strata.powf(-1.0 / d as f64);
        let bandwidth = |column| self.bandwidth.as_ref().map_or(default, |given| given[column]);
        let scale = |column| if self.is_product() { 1.0 } else { 1.0 / strata / bandwidth(column) };
        Ok(Similarity { shape: self.shape, scales: memory::collected((0..d).map(scale))? })
    }
}

fn per_column(name: &str, values: &[f64], dimensions: usize) -> Result<Vec<f64>> {
    match values {
        [only] => memory::filled(dimensions, *only),
        _ if values.len() == dimensions => memory::copied(values),
        _ => Err(failure!(
            InvalidArgument,
            "option \"{name}\" has {} values, but takes 1, or 1 for each of the {dimensions} columns",
            values.len()
        )),
    }
}

impl Kernel for Lhs {
    fn name(&self) -> &str {
        "lhs"
    }

    fn size(&self) -> usize {
        0
    }

    fn entries(&self, _: &[usize], _: &[usize], _: &mut [f64]) -> Result<()> {
        (self as &dyn Kernel).require_items()
    }

    fn properties(&self) -> Properties {
        Properties { designs: true, ..Properties::default() }
    }

    fn control(&self) -> Control {
        self.control.clone()
    }

    fn fact_names(&self) -> &[&str] {
        &["dimensions", "lower", "upper", "bandwidth"][..3 + usize::from(self.bandwidth.is_some())]
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        match name {
            "dimensions" => Ok(vec![self.dimensions() as f64]),
            "lower" => memory::collected(self.ranges.iter().map(|range| range.lower)),
            "upper" => memory::collected(self.ranges.iter().map(|range| range.upper)),
            _ => memory::copied(self.bandwidth.as_ref().map_or(&[][..], |given| given)),
        }
    }
}
