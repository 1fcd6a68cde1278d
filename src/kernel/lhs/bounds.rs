//! One column's bounds, and placing points in its strata so that rounding moves none out.

use crate::error::{Index, Result, ensure};

/// The interval that a column covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub lower: f64,
    pub upper: f64,
}

impl Range {
    pub(super) fn new(column: usize, lower: f64, upper: f64) -> Result<Self> {
        let column = Index(column);
        ensure!(
            (upper - lower).is_finite(),
            InvalidArgument,
            "column {column}: \"lower\", \"upper\" and their difference must be finite, but they \
             are {lower:?} and {upper:?}"
        );
        ensure!(
            lower < upper,
            InvalidArgument,
            "column {column}: the lower bound {lower:?} must be below the upper bound {upper:?}"
        );
        Ok(Self { lower, upper })
    }

    fn width(self) -> f64 {
        self.upper - self.lower
    }

    /// The share of a stratum, at each end, from which rounding could carry a point across: ours
    /// in placing it, and then the user's in finding its stratum.
    fn margin(self, strata: usize) -> f64 {
        let last_place = f64::EPSILON * self.lower.abs().max(self.upper.abs());
        (last_place.max(f64::MIN_POSITIVE) / self.width() + 8.0 * f64::EPSILON) * strata as f64
    }

    pub(super) fn check(self, column: usize, strata: usize) -> Result<()> {
        ensure!(
            self.margin(strata) <= 0.5,
            InvalidArgument,
            "column {}: the bounds {:?} and {:?} are too close for double precision to hold \
             {strata} strata; shift or rescale that parameter",
            Index(column),
            self.lower,
            self.upper
        );
        Ok(())
    }

    /// Maps a level, and an offset within it from 0 to 1, to a point of that stratum.
    pub fn placer(self, strata: usize) -> impl Fn(usize, f64) -> f64 + Copy {
        let (margin, step) = (self.margin(strata), self.width() / strata as f64);
        move |level, offset| {
            self.lower + (f64::from(level as u32) + offset.max(margin).min(1.0 - margin)) * step
        }
    }

    /// A point's place between the bounds, from 0 to 1, unless it is outside them.
    pub fn to_unit(self, point: f64) -> Option<f64> {
        (self.lower..=self.upper).contains(&point).then(|| (point - self.lower) / self.width())
    }
}
