//! The combinations of modes that vanish on the included items.

use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{MatMut, MatRef, Par};

use super::STAGE;
use crate::error::Result;
use crate::graph::modes::Modes;
use crate::linalg::dot;
use crate::memory;
use crate::work::Work;

/// A row with less than this share of its length left has too few digits.
const DOUBTFUL: f64 = 1e-7;

/// What Householder's reflections show of B: some items' rows of the modes, with scaled columns.
pub(super) struct NullSpace {
    /// An orthogonal matrix, by rows. Past one column for each item, its columns span where B is 0.
    pub basis: Vec<f64>,
    /// The log determinant of BBᵀ, and the trace of its inverse.
    pub log_minor: f64,
    pub inverse_trace: f64,
}

impl NullSpace {
    /// `None` if B is nearly singular.
    pub fn of(modes: &Modes, items: &[usize], scales: &[f64], work: &Work) -> Result<Option<Self>> {
        let (count, included) = (scales.len(), items.len());
        let mut rows: Vec<f64> = memory::with_capacity(memory::area(included + count, count)?)?;
        for &item in items {
            rows.extend(modes.row(item).iter().zip(scales).map(|(x, scale)| x * scale));
        }
        rows.extend((0..count * count).map(|at| f64::from(at % (count + 1) == 0)));
        let mut log_minor = 0.0;
        for step in 0..included {
            work.tick(STAGE, step as u64, included as u64)?;
            let row = &rows[step * count..][..count];
            let mut normal = memory::copied(&row[step..])?;
            let length = dot(&normal, &normal).sqrt();
            if length <= (DOUBTFUL * dot(row, row).sqrt()).max(1e-140) {
                return Ok(None);
            }
            log_minor += 2.0 * length.ln();
            normal[0] += length.copysign(normal[0]);
            let half = dot(&normal, &normal) / 2.0;
            for row in rows[step * count..].chunks_exact_mut(count) {
                let part = dot(&row[step..], &normal) / half;
                row[step..].iter_mut().zip(&normal).for_each(|(x, y)| *x -= part * y);
            }
        }
        let mut inverse = memory::collected(
            (0..included * included).map(|at| f64::from(at % (included + 1) == 0)),
        )?;
        let triangle = MatRef::from_row_major_slice(&rows, included + count, count)
            .submatrix(0, 0, included, included);
        solve_lower_triangular_in_place(
            triangle,
            MatMut::from_column_major_slice_mut(&mut inverse, included, included),
            Par::Seq,
        );
        rows.drain(..included * count);
        Ok(Some(Self { basis: rows, log_minor, inverse_trace: dot(&inverse, &inverse) }))
    }
}
