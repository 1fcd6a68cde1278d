//! Whether a kernel that need not be symmetric gives every set a probability of 0 or more.
//!
//! Deciding that is co-NP-complete, so there are three answers: proven, refuted, and unknown.

use faer::dyn_stack::MemStack;
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::traits::RealField;
use faer::traits::math_utils::from_f64;
use faer::{Accum, MatMut, MatRef};

use super::Form;
use crate::error::{Error, Index, Result, failure};

use crate::linalg::square::{Square, largest_size};
use crate::linalg::{on_threads, scratch};
use crate::memory;
use crate::work::Work;

/// Up to this many items, every set is tried.
const MOST_ENUMERATED: usize = 20;
/// Beyond that, every pair is, and every set of each run of this many items.
const RUN: usize = 10;
/// Single-precision rounding, relative to the terms of a sum.
const ROUNDING: f64 = 1e-6;
const STAGE: &str = "checking the kernel";

/// Whether the `matrix` of a kernel's `items` is proven admissible. It is an error if it is refuted.
pub(crate) fn prove(matrix: &Square, form: Form, items: &[usize], work: &Work) -> Result<bool> {
    let size = matrix.size;
    if is_accretive(matrix, form, work)? {
        return Ok(true);
    }
    let refute = |places: &[usize]| match negative_set(&matrix.part(places)?, form, work)? {
        Some(set) => Err(refuted(form, items, places, set)),
        None => Ok(()),
    };
    if size <= MOST_ENUMERATED {
        return refute(&Vec::from_iter(0..size)).map(|()| true);
    }
    for i in 0..size {
        work.tick(STAGE, i as u64, size as u64)?;
        (0..i).filter(|&j| is_suspect(matrix, form, i, j)).try_for_each(|j| refute(&[j, i]))?;
        if i % (RUN / 2) == 0 {
            refute(&Vec::from_iter(i..size.min(i + RUN)))?;
        }
    }
    Ok(false)
}

/// Whether one of the four sets of a pair has a negative weight, if only by rounding.
fn is_suspect(matrix: &Square, form: Form, i: usize, j: usize) -> bool {
    let (first, second, cross) = (matrix[(i, i)], matrix[(j, j)], matrix[(i, j)] * matrix[(j, i)]);
    cross > first * second
        || form == Form::Marginal
            && (cross > (1.0 - first) * (1.0 - second)
                || -cross > (first * (1.0 - second)).min(second * (1.0 - first)))
}

fn refuted(form: Form, items: &[usize], places: &[usize], set: u32) -> Error {
    let list = |mask: u32| {
        let chosen = places.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
        Vec::from_iter(chosen.map(|(_, &place)| Index(items[place]).to_string())).join(", ")
    };
    let fault = match form {
        Form::Likelihood => format!("the minor of the items {{{}}} is negative", list(set)),
        Form::Marginal => format!(
            "drawing just {{{}}} of the items {{{}}} has a negative probability",
            list(set),
            list(u32::MAX)
        ),
    };
    failure!(InvalidKernel, "the kernel is not admissible: {fault}")
}

/// Whether L + Lᵀ is positive semidefinite, which is enough. For K that is K + Kᵀ - 2KKᵀ.
pub(crate) fn is_accretive(matrix: &Square, form: Form, work: &Work) -> Result<bool> {
    // Single precision is twice as fast, and is enough for all but large singular kernels.
    Ok((matrix.size > 256 && is_accretive_in::<f32>(matrix, form, work)?)
        || is_accretive_in::<f64>(matrix, form, work)?)
}

fn is_accretive_in<T: RealField + bytemuck::Zeroable>(
    matrix: &Square,
    form: Form,
    work: &Work,
) -> Result<bool> {
    const TILE: usize = 32;
    let size = matrix.size;
    // A unit diagonal makes the allowance for rounding relative. A zero one takes its row's scale.
    let scales = memory::collected((0..size).map(|i| {
        let largest = largest_size(matrix.row(i));
        (matrix[(i, i)].abs() + 1e-9 * largest).max(f64::MIN_POSITIVE).sqrt().recip()
    }))?;
    let allowance = ROUNDING * (size as f64).sqrt();
    let mut sum: Vec<T> = memory::zeroed(size * size)?;
    for first in (0..size).step_by(TILE) {
        work.tick(STAGE, first as u64, size as u64)?;
        for columns in (first..size).step_by(TILE).map(|start| start..size.min(start + TILE)) {
            for i in first..size.min(first + TILE) {
                let mirror = matrix.values[columns.start * size + i..].iter().step_by(size);
                let terms =
                    matrix.row(i)[columns.clone()].iter().zip(mirror).zip(&scales[columns.clone()]);
                for (out, ((a, b), scale)) in sum[i * size..][columns.clone()].iter_mut().zip(terms)
                {
                    *out = from_f64((a / 2.0 + b / 2.0) * scales[i] * scale);
                }
            }
        }
    }
    for (i, entry) in matrix.diagonal().enumerate() {
        sum[i * (size + 1)] = from_f64(entry * scales[i] * scales[i] + allowance);
    }
    let mut lower = MatMut::from_column_major_slice_mut(&mut sum, size, size);
    if form == Form::Marginal {
        subtract_square(lower.as_mut(), matrix, &scales, work)?;
    }
    work.tick(STAGE, 0, 0)?;
    on_threads((size as f64).powi(3) / 6.0, work, |par| {
        let mut room = scratch(cholesky_in_place_scratch::<T>(size, par, Default::default()))?;
        let stack = MemStack::new(&mut room);
        Ok(cholesky_in_place(lower, Default::default(), par, stack, Default::default()).is_ok())
    })
}

/// Subtracts KKᵀ, with its rows and columns scaled, from a lower triangle.
fn subtract_square<T: RealField>(
    mut lower: MatMut<T>,
    matrix: &Square,
    scales: &[f64],
    work: &Work,
) -> Result<()> {
    use BlockStructure::{Rectangular, TriangularLower};
    let size = matrix.size;
    let width = ((1 << 33) / (size * size).max(1)).clamp(32, 512);
    let mut band: Vec<T> = memory::with_capacity(size * width.min(size))?;
    // Entries far below the rounding go, as subnormal products are very slow.
    let kept = |x: f64| from_f64(if x.abs() < 1e-15 { 0.0 } else { x });
    for first in (0..size).step_by(width) {
        work.tick(STAGE, first as u64, size as u64)?;
        let columns = first..size.min(first + width);
        band.clear();
        for (i, scale) in scales.iter().enumerate() {
            band.extend(matrix.row(i)[columns.clone()].iter().map(|x| kept(x * scale)));
        }
        let k = MatRef::from_row_major_slice(&band, size, columns.len());
        on_threads((size * band.len() / 2) as f64, work, |par| {
            let (out, whole, minus) = (lower.as_mut(), Rectangular, from_f64(-1.0));
            matmul(out, TriangularLower, Accum::Add, k, whole, k.transpose(), whole, minus, par);
            Ok(())
        })?;
    }
    Ok(())
}

/// A value, with the size of the terms that made it.
type Entry = (f64, f64);

/// A set of negative weight, as a mask. A set's weight is the determinant that takes an item's
/// row from L if it is in and from I if it is out, or from K and I - K. Sets that agree on the
/// first items share that much of the elimination, so this takes O(2ⁿ).
fn negative_set(matrix: &Square, form: Form, work: &Work) -> Result<Option<u32>> {
    let size = matrix.size;
    // Level d holds both rows of each item from d on, in the size - d columns still free.
    let levels = (0..=size).map(|d| memory::filled(2 * (size - d).pow(2), (0.0, 0.0)));
    let mut levels: Vec<Vec<Entry>> = levels.collect::<Result<_>>()?;
    for (place, entry) in levels[0].iter_mut().enumerate() {
        let (i, inside, j) = (place / size / 2, place / size % 2 == 1, place % size);
        let (unit, value) = (f64::from(i == j), matrix[(i, j)]);
        *entry = match form {
            _ if inside => (value, value.abs()),
            Form::Likelihood => (unit, unit),
            Form::Marginal => (unit - value, unit + value.abs()),
        };
    }
    let (mut pending, mut visited) = (vec![(0, 0u32, false), (0, 1, false)], 0u64);
    while let Some((depth, set, negative)) = pending.pop().filter(|_| size > 0) {
        visited += 1;
        work.tick(STAGE, visited, 2 << size)?;
        let (width, (above, below)) = (size - depth, levels.split_at_mut(depth + 1));
        let (own, later) = above[depth].split_at(2 * width);
        let row = &own[(set as usize >> depth & 1) * width..][..width];
        let clear = |&column: &usize| row[column].0.abs() > ROUNDING * row[column].1;
        let columns = (0..width).filter(clear);
        let Some(pivot) = columns.max_by(|&a, &b| row[a].0.abs().total_cmp(&row[b].0.abs())) else {
            continue;
        };
        let negative = negative ^ (row[pivot].0 < 0.0) ^ (pivot % 2 == 1);
        if width == 1 {
            if negative {
                return Ok(Some(set));
            }
            continue;
        }
        for (old, new) in later.chunks_exact(width).zip(below[0].chunks_exact_mut(width - 1)) {
            let (multiple, terms) =
                (old[pivot].0 / row[pivot].0, old[pivot].1 / row[pivot].0.abs());
            for (new, column) in new.iter_mut().zip((0..width).filter(|&column| column != pivot)) {
                let (old, (value, size)) = (old[column], row[column]);
                let carried = (terms * value.abs()).max(multiple.abs() * size);
                *new = (old.0 - multiple * value, old.1.max(carried));
            }
        }
        pending.extend([(depth + 1, set, negative), (depth + 1, set | 2 << depth, negative)]);
    }
    Ok(None)
}
