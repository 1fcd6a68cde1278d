//! Blocked elimination without exchanges, in which the caller may change each pivot.

use std::ops::Range;

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::triangular_solve as solve;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, MatMut, Par};

use super::square::Square;
use super::{on_threads, subtract_product};
use crate::error::Result;
use crate::memory;
use crate::work::Work;

/// The sides of the blocks: the outer ones for fast products, the inner ones for scalar code.
const OUTER: usize = 128;
const INNER: usize = 16;

/// Overwrites a matrix with its LU factors. `settle` sees each place and its pivot, and gives the
/// pivot to use, or `None` to stop there. Says whether the elimination reached the end.
pub(crate) fn eliminate(
    matrix: &mut Square,
    symmetric: bool,
    work: &Work,
    mut settle: impl FnMut(usize, f64) -> Option<f64>,
) -> Result<bool> {
    super::reserve()?;
    let size = matrix.size;
    let mut panel =
        memory::zeroed(if symmetric && size > INNER { size * OUTER.min(size) } else { 0 })?;
    for outer in blocks(0..size, OUTER) {
        for inner in blocks(outer.clone(), INNER) {
            if !eliminate_block(matrix, inner.clone(), symmetric, &mut settle) {
                return Ok(false);
            }
            update(matrix, inner, outer.end, symmetric, &mut panel, Par::Seq);
        }
        if outer.end < size {
            work.tick("eliminating", outer.end as u64, size as u64)?;
            let cost = (OUTER * (size - outer.end).pow(2)) as f64;
            on_threads(cost, work, |par| {
                update(matrix, outer, size, symmetric, &mut panel, par);
                Ok(())
            })?;
        }
    }
    Ok(true)
}

fn blocks(range: Range<usize>, side: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(side).map(move |start| start..range.end.min(start + side))
}

/// Factorises a block of the diagonal. Rows of the storage are columns of the factors, so the
/// unit triangle lies above the diagonal, and that is the only side that a symmetric matrix needs.
fn eliminate_block(
    matrix: &mut Square,
    block: Range<usize>,
    symmetric: bool,
    settle: &mut impl FnMut(usize, f64) -> Option<f64>,
) -> bool {
    let size = matrix.size;
    for place in block.clone() {
        let Some(pivot) = settle(place, matrix[(place, place)]) else { return false };
        let (own, later) = matrix.values[place * size..block.end * size].split_at_mut(size);
        own[place] = pivot;
        let own = &mut own[place + 1..block.end];
        own.iter_mut().for_each(|entry| *entry /= pivot);
        for (offset, row) in later.chunks_exact_mut(size).enumerate() {
            let multiple = if symmetric { own[offset] * pivot } else { row[place] };
            let entries = row[place + 1..].iter_mut().zip(&*own);
            entries.for_each(|(entry, own)| *entry -= multiple * own);
        }
    }
    true
}

/// Carries a factorised block of the diagonal through the rows and columns up to `end`.
fn update(
    matrix: &mut Square,
    block: Range<usize>,
    end: usize,
    symmetric: bool,
    panel: &mut [f64],
    par: Par,
) {
    let (width, height) = (block.len(), end - block.end);
    if height == 0 {
        return;
    }
    let active = matrix.view_mut().transpose_mut();
    let active = active.submatrix_mut(block.start, block.start, width + height, width + height);
    let (factors, mut right, mut below, rest) = active.split_at_mut(width, width);
    let factors = factors.rb();
    if !symmetric {
        solve::solve_unit_lower_triangular_in_place(factors, right.rb_mut(), par);
        solve::solve_lower_triangular_in_place(
            factors.transpose(),
            below.rb_mut().transpose_mut(),
            par,
        );
        return subtract_product(rest, below.rb(), right.rb(), par);
    }
    solve::solve_unit_lower_triangular_in_place(factors, below.rb_mut().transpose_mut(), par);
    let mut unscaled =
        MatMut::from_column_major_slice_mut(&mut panel[..height * width], height, width);
    unscaled.copy_from(below.rb());
    for (place, column) in below.rb_mut().col_iter_mut().enumerate() {
        let inverse = factors[(place, place)].recip();
        column.iter_mut().for_each(|entry| *entry *= inverse);
    }
    let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    matmul(rest, lower, Accum::Add, below.rb(), whole, unscaled.rb().transpose(), whole, -1.0, par);
}
