//! Scaling L by z until the mean size is the one asked for. Unlike [`crate::scaling`], this knows
//! neither the largest size nor the smallest beforehand, and finds them where rounding takes over.

use super::SizeMoments;
use crate::error::{Result, ensure, failure};
use crate::law::Size;

/// How far log z may go from its start: past every double.
const FARTHEST: f64 = 1500.0;

/// Newton's method on log z, kept inside a bracket. `at` gives the process at one value, or `None`
/// where rounding has swamped it; `first` is the process at `start`.
pub(super) fn tune<T>(
    size: Size,
    start: f64,
    first: (SizeMoments, T),
    mut at: impl FnMut(f64) -> Result<Option<(SizeMoments, T)>>,
) -> Result<T> {
    let (target, fixed) = match size {
        Size::Fixed(k) => (k as f64, true),
        Size::Any { expected: Some(mean) } => (mean, false),
        Size::Any { expected: None } => return Ok(first.1),
    };
    let (mut log_z, (mut moments, mut process)) = (start, first);
    let (mut low, mut high, mut reach) = (start - FARTHEST, start + FARTHEST, 4.0);
    loop {
        let (gap, variance) = (target - moments.mean, moments.variance.max(0.0));
        let near =
            if fixed { 0.25 * variance.sqrt().max(1.0) } else { 1e-9 * variance + 1e-12 * target };
        *(if gap > 0.0 { &mut low } else { &mut high }) = log_z;
        let cornered = high - low < if fixed && variance < 0.01 { 1.0 } else { 1e-6 };
        if gap.abs() <= near || (cornered && gap.abs() < if fixed { 0.5 } else { 1e-5 }) {
            // The largest and smallest sizes are means only in the limit.
            let limit = !fixed && log_z != start && variance < 1e-10 * target;
            ensure!(
                !limit,
                Infeasible,
                "no scale gives a mean size of {target}, as it is an extreme"
            );
            return Ok(process);
        }
        if cornered {
            let side = if gap > 0.0 { "at most" } else { "at least" };
            return Err(failure!(
                Infeasible,
                "a size of {target} is asked for, but within rounding a draw holds {side} {:.0} items{}",
                moments.mean.abs(),
                if gap > 0.0 { ", the rank" } else { "" }
            ));
        }
        let mut next = log_z + (gap / variance).clamp(-reach, reach);
        reach *= 2.0;
        // Steps that land near the ends of the bracket could go on for ever.
        let far = if gap > 0.0 { high } else { low };
        if (next - log_z).abs() > 0.75 * (far - log_z).abs() {
            next = (low + high) / 2.0;
        }
        match at(next)? {
            Some(found) => (log_z, (moments, process)) = (next, found),
            None => *(if gap > 0.0 { &mut high } else { &mut low }) = next,
        }
    }
}
