//! The vector loops of a pivoted Cholesky factorisation.

use super::{SUSPECT, add_multiple, lanes, vectorized};
use crate::error::Result;
use crate::memory;
use crate::work::Work;

/// This many rows stay in registers.
pub(super) const STRIP: usize = 64;

/// Fills `scores`, with 0 for a residual at or below `floor`, and gives the highest.
pub(super) fn score_all(
    amplitudes: &[f64],
    residuals: &[f64],
    floor: f64,
    scores: &mut [f64],
) -> f64 {
    vectorized(
        #[inline(always)]
        |_| {
            // Numbers that are not negative have the order of their bits, whose maximum vectorises.
            let mut highest = 0;
            for ((score, amplitude), &left) in scores.iter_mut().zip(amplitudes).zip(residuals) {
                *score = amplitude * if left > floor { left } else { 0.0 }.sqrt();
                highest = score.to_bits().max(highest);
            }
            f64::from_bits(highest)
        },
    )
}

/// Subtracts from a column each earlier one, times its entry in the `pivot` row.
pub(super) fn subtract_earlier(column: &mut [f64], earlier: &[f64], pivot: usize) {
    let height = column.len();
    vectorized(
        #[inline(always)]
        |arithmetic| {
            let (strips, rest) = column.as_chunks_mut::<STRIP>();
            for (number, strip) in strips.iter_mut().enumerate() {
                let mut x = *strip;
                for other in earlier.chunks_exact(height) {
                    let (entry, other) = (-other[pivot], &other.as_chunks::<STRIP>().0[number]);
                    x = lanes(|at| arithmetic.mul_add(entry, other[at], x[at]));
                }
                *strip = x;
            }
            for other in earlier.chunks_exact(height).filter(|_| !height.is_multiple_of(STRIP)) {
                add_multiple(rest, -other[pivot], &other[height / STRIP * STRIP..]);
            }
        },
    );
}

/// Solves for new columns against the pivots' `triangle`, and takes their squares off the residuals,
/// down to one floor on the way and another at the end. An entry that takes far more than is left is
/// rounding, and becomes 0 so that it cannot grow. Gives the place that overdraws most, if any clearly does.
pub(super) fn finish_columns(
    columns: &mut [f64],
    triangle: &[f64],
    residuals: &mut [f64],
    floors: (f64, f64),
    work: &Work,
) -> Result<Option<usize>> {
    let (n, added) = (residuals.len(), triangle.len().isqrt());
    let (mut solved, mut worst) = (memory::filled(added, [0.0; STRIP])?, (SUSPECT, None));
    for (first, residuals) in (0..).step_by(STRIP).zip(residuals.chunks_mut(STRIP)) {
        if first % (256 * STRIP) == 0 {
            work.tick("factorising the kernel", 0, 0)?;
        }
        let (height, mut left) = (residuals.len(), [0.0; STRIP]);
        left[..height].copy_from_slice(residuals);
        for (out, column) in solved.iter_mut().zip(columns.chunks_exact(n)) {
            out[..height].copy_from_slice(&column[first..first + height]);
        }
        let lowest = vectorized(
            #[inline(always)]
            |arithmetic| {
                let mut lowest = [0.0; STRIP];
                for (step, row) in triangle.chunks_exact(added).enumerate() {
                    let mut x = solved[step];
                    for (earlier, &entry) in solved[..step].iter().zip(row) {
                        x = lanes(|at| arithmetic.mul_add(-entry, earlier[at], x[at]));
                    }
                    let (inverse, floor) =
                        (1.0 / row[step], if step + 1 < added { floors.0 } else { floors.1 });
                    for at in 0..STRIP {
                        let entry = x[at] * inverse;
                        let rest = left[at] - entry * entry;
                        x[at] = if rest < -left[at] { 0.0 } else { entry };
                        left[at] = if rest > floor { rest } else { 0.0 };
                        lowest[at] = if rest < lowest[at] { rest } else { lowest[at] };
                    }
                    solved[step] = x;
                }
                lowest
            },
        );
        for (solved, column) in solved.iter().zip(columns.chunks_exact_mut(n)) {
            column[first..first + height].copy_from_slice(&solved[..height]);
        }
        residuals.copy_from_slice(&left[..height]);
        for (place, &rest) in (first..).zip(&lowest[..height]) {
            if rest < worst.0 {
                worst = (rest, Some(place));
            }
        }
    }
    Ok(worst.1)
}
