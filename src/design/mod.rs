//! Latin hypercubes: their determinants, their scores, and the search for the best.
//!
//! A design of k points is a table of k rows and one column a dimension, in the kernel's
//! [`layout`](Lhs::layout). [`Sampler::draw_design`](crate::Sampler::draw_design) draws them.
//!
//! ```
//! use kdpp::design::{self, BestDesignOptions, ScoreOptions};
//! use kdpp::kernel::lhs::{Lhs, LhsOptions};
//!
//! let kernel = Lhs::new(3, &LhsOptions::default())?;
//! let best = design::best(&kernel, 20, 1, &BestDesignOptions::default())?;
//! let smallest_distance = design::score(&kernel, &best.points, &ScoreOptions::default())?;
//! assert!(smallest_distance > 0.35);
//! # Ok::<(), kdpp::Error>(())
//! ```

mod best;
pub(crate) mod dense;
pub(crate) mod determinant;
pub(crate) mod inverse;
mod options;
mod score;
mod search;
mod sparse;
mod table;

pub use best::{best, best_into};
pub use options::{BestDesignOptions, Criterion, ScoreOptions};
pub use score::score;
pub(crate) use table::{Levels, Output};

use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::lhs::Lhs;
use crate::memory;

/// A design, as two tables in the kernel's layout.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// Each point's stratum in each column, from 0.
    pub levels: Vec<usize>,
    /// The points, within the bounds.
    pub points: Vec<f64>,
}

impl Design {
    pub(crate) fn zeroed(kernel: &Lhs, k: usize) -> Result<Self> {
        let cells = kernel.cells(k)?;
        Ok(Self { levels: memory::zeroed(cells)?, points: memory::zeroed(cells)? })
    }
}

/// The log determinant of a Latin hypercube's kernel matrix: minus infinity if it is singular.
pub fn log_det(kernel: &Lhs, levels: &[usize]) -> Result<f64> {
    let levels = Levels::read(kernel, "levels", levels)?;
    determinant::Determinant::new(kernel, levels.rows)?.log_det(&levels, &kernel.control().start())
}
