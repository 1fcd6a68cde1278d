//! Kernels that users bring: matrices, features, points and functions.

mod callback;
mod check;
mod dense;
mod features;
mod points;
mod recent;
mod shape;
mod spread;
mod unit;

use std::sync::Arc;

pub use callback::{Callback, CallbackParams};
pub use check::{Check, MatrixParams};
pub use dense::Dense;
pub use features::Features;
pub use points::{Points, PointsParams};
pub use shape::Shape;
pub(crate) use spread::spread;
pub(crate) use unit::UnitDiagonal;

use super::Builtin;
pub use super::{Layout, Table};
use crate::options::{OptionInfo, OptionType, join};

/// Whether each item is the one after the last.
fn is_run(items: &[usize]) -> bool {
    items.iter().zip(items.iter().skip(1)).fold(true, |all, (item, next)| all & (item + 1 == *next))
}

const fn matrix(help: &'static str) -> OptionInfo {
    OptionInfo::required("matrix", OptionType::Matrix, help)
}

pub(crate) const KERNELS: &[Builtin] = &[
    Builtin {
        name: "dense",
        help: "A square matrix, as given.",
        options: join!(&[matrix("the n × n entries")], Dense::OPTIONS),
        create: |options| {
            let params = MatrixParams::from_options(options)?;
            Ok(Arc::new(Dense::new(Table::from_options(options)?, &params)?))
        },
    },
    Builtin {
        name: "features",
        help: "The dot products of the rows of a matrix.",
        options: join!(&[matrix("one row of features an item")], Features::OPTIONS),
        create: |options| {
            Ok(Arc::new(
                Features::new(Table::from_options(options)?)?.with_control(options.control()?),
            ))
        },
    },
    Builtin {
        name: "points",
        help: "A similarity that falls with the distance between the rows of a matrix.",
        options: join!(&[matrix("one row of coordinates an item")], Points::OPTIONS),
        create: |options| {
            let params = PointsParams::from_options(options)?;
            Ok(Arc::new(
                Points::new(Table::from_options(options)?, &params)?
                    .with_control(options.control()?),
            ))
        },
    },
];
