//! The options of the `lhs` kernel.

use crate::error::Result;
use crate::kernel::user::{Layout, Shape};
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options};

/// The options of [`Lhs`](super::Lhs). Each list has one value, or one for each column.
#[derive(Clone, Debug)]
pub struct LhsOptions {
    /// A function of distance in the unit cube. `None` is the product kernel: the mean, over pairs
    /// of columns l and m, of exp(-|Δl| |Δm|), with Δ in levels.
    pub shape: Option<Shape>,
    /// A shape's length scales in the unit cube. `None` is √(d/12) / k^(1/d) for k points.
    pub bandwidth: Option<Vec<f64>>,
    /// The lower bounds.
    pub lower: Vec<f64>,
    /// The upper bounds.
    pub upper: Vec<f64>,
    /// The order of every table of levels or points, given or returned.
    pub layout: Layout,
}

impl Default for LhsOptions {
    fn default() -> Self {
        Self {
            shape: None,
            bandwidth: None,
            lower: vec![0.0],
            upper: vec![1.0],
            layout: Layout::Row,
        }
    }
}

impl LhsOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = &[
        OptionInfo::optional(
            "shape",
            OptionType::Text,
            "product",
            "product, or a function of distance: matern32, matern52, exponential or gaussian",
        ),
        OptionInfo::optional(
            "bandwidth",
            OptionType::Reals,
            "sqrt(d / 12) / k^(1 / d)",
            "each column's length scale in the unit cube; not for the shape product",
        ),
        OptionInfo::optional("lower", OptionType::Reals, "0", "each column's lower bound"),
        OptionInfo::optional("upper", OptionType::Reals, "1", "each column's upper bound"),
        OptionInfo::optional(
            "layout",
            OptionType::Text,
            "row",
            "row or column: the order of every table of levels or points, given or returned",
        ),
    ];

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("the lhs kernel", Self::OPTIONS)?;
        Self::read(options)
    }

    pub(super) fn read(options: &Options) -> Result<Self> {
        let reals = |name| options.reals(name)?.map(|values| memory::copied(&values)).transpose();
        let mut shapes = vec![("product", None)];
        shapes.extend(Shape::NAMES.iter().map(|&(name, shape)| (name, Some(shape))));
        let default = Self::default();
        Ok(Self {
            shape: options.choice("shape", &shapes)?.flatten(),
            bandwidth: reals("bandwidth")?,
            lower: reals("lower")?.unwrap_or(default.lower),
            upper: reals("upper")?.unwrap_or(default.upper),
            layout: Layout::from_options(options)?,
        })
    }
}
