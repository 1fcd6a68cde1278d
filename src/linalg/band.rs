//! A symmetric matrix as Q C Cᵀ Qᵀ, with Q orthogonal and C a lower triangular band.
//!
//! Unlike the first stage of an eigensolver, the reduction to a band is all matrix products.

use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_unit_lower_triangular_in_place,
    solve_unit_upper_triangular_in_place,
};
use faer::{Accum, MatMut, MatRef, Par};

use super::{
    as_square, axpy, cholesky, cholesky_in_steps, dot, gram, make_normal, on_threads, product,
    subtract_product,
};
use crate::error::Result;
use crate::memory;
use crate::work::Work;

/// The side of a block. C has one block on the diagonal and one below it.
pub(crate) const WIDTH: usize = 32;
const STAGE: &str = "reducing the kernel to a band";

/// The lower triangle of a symmetric matrix, with rows of zeros added to fill its last block.
pub(crate) struct Padded {
    side: usize,
    /// From one column to the next. Powers of two would crowd a few lines of the cache.
    stride: usize,
    values: Vec<f64>,
}

impl Padded {
    pub fn zeros(size: usize) -> Result<Self> {
        let side = size.next_multiple_of(WIDTH);
        Ok(Self { side, stride: side + 8, values: memory::zeroed(memory::area(side, side + 8)?)? })
    }

    fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice_with_stride(&self.values, self.side, self.side, self.stride)
    }

    pub fn view_mut(&mut self) -> MatMut<'_, f64> {
        let whole = MatMut::from_column_major_slice_mut(&mut self.values, self.stride, self.side);
        whole.subrows_mut(0, self.side)
    }
}

pub(crate) struct Band {
    /// Below each block of the diagonal, the normals V of that block's reflections.
    normals: Padded,
    /// For each block, the lower triangle of Vᵀ V.
    overlaps: Vec<f64>,
    /// For each block of C's columns, its 2 × `WIDTH` rows from the diagonal down.
    panels: Vec<f64>,
}

impl Band {
    /// Factorises the matrix plus `shift` × I, in 4n³/3 operations. `None` if that is not definite.
    pub fn new(matrix: Padded, shift: f64, work: &Work) -> Result<Option<Self>> {
        let side = matrix.side;
        let (overlaps, panels) = (memory::zeroed(side * WIDTH)?, memory::zeroed(2 * side * WIDTH)?);
        let mut band = Self { normals: matrix, overlaps, panels };
        let mut room = memory::zeroed(3 * side * WIDTH)?;
        for block in 0..band.blocks() {
            work.tick(STAGE, block as u64, band.blocks() as u64)?;
            band.reduce(block, &mut room, work)?;
            if !band.factorise(block, shift)? {
                return Ok(None);
            }
        }
        Ok(Some(band))
    }

    pub fn blocks(&self) -> usize {
        self.normals.side / WIDTH
    }

    /// One block of C's columns, from the diagonal down. The last has zeros for its lower half.
    pub fn panel(&self, block: usize) -> MatRef<'_, f64> {
        let values = &self.panels[2 * WIDTH * WIDTH * block..][..2 * WIDTH * WIDTH];
        MatRef::from_column_major_slice(values, 2 * WIDTH, WIDTH)
    }

    /// Clears a block of columns below the band, and moves what is left of them to their panel.
    fn reduce(&mut self, block: usize, room: &mut [f64], work: &Work) -> Result<()> {
        let (first, side, stride) = (block * WIDTH, self.normals.side, self.normals.stride);
        let (top, height) = (first + WIDTH, side - first - WIDTH);
        let panel = &mut self.panels[2 * WIDTH * first..][..2 * WIDTH * WIDTH];
        let mut columns = &mut self.normals.values[first * stride..top * stride];
        for (step, out) in panel.chunks_exact_mut(2 * WIDTH).enumerate() {
            let (column, later) = columns.split_at_mut(stride);
            out[step..WIDTH].copy_from_slice(&column[first + step..top]);
            if height > 0 {
                let (above, normal) = column[top..side].split_at_mut(step);
                out[WIDTH..][..step].swap_with_slice(above);
                out[WIDTH + step] = make_normal(normal);
                for other in later.chunks_exact_mut(stride) {
                    let other = &mut other[top + step..side];
                    axpy(-dot(normal, other), normal, other);
                }
            }
            columns = later;
        }
        if height == 0 {
            return Ok(());
        }
        let (done, rest) = self.normals.view_mut().subrows_mut(top, height).split_at_col_mut(top);
        let normals = done.as_ref().subcols(first, WIDTH);
        let mut overlaps = as_square(&mut self.overlaps[first * WIDTH..top * WIDTH]);
        let room =
            MatMut::from_column_major_slice_mut(&mut room[..3 * WIDTH * height], height, 3 * WIDTH);
        on_threads((2 * height * height * WIDTH) as f64, work, |par| {
            gram(overlaps.as_mut(), normals, Par::Seq);
            reflect_both_sides(rest, normals, overlaps.as_ref(), room, par);
            Ok(())
        })
    }

    /// Takes one step of the band's Cholesky factorisation, and tells whether its pivots are positive.
    fn factorise(&mut self, block: usize, shift: f64) -> Result<bool> {
        let panels =
            MatMut::from_column_major_slice_mut(&mut self.panels, 2 * WIDTH, self.normals.side);
        let (done, rest) = panels.split_at_col_mut(block * WIDTH);
        let (mut corner, below) = rest.subcols_mut(0, WIDTH).split_at_row_mut(WIDTH);
        let beside = done.as_ref().get(WIDTH.., block.saturating_sub(1) * WIDTH..);
        (0..WIDTH).for_each(|at| corner[(at, at)] += shift);
        super::reserve()?;
        subtract_product(corner.as_mut(), beside, beside.transpose(), Par::Seq);
        if cholesky(corner.as_mut(), 0.0, Par::Seq)?.is_some() {
            return Ok(false);
        }
        (1..WIDTH).for_each(|at| corner.as_mut().col_mut(at).get_mut(..at).fill(0.0));
        solve_lower_triangular_in_place(corner.as_ref(), below.transpose_mut(), Par::Seq);
        Ok(true)
    }

    /// An orthonormal basis of some ascending columns of Q C, row after row. `None` if rounding
    /// makes them dependent.
    pub fn basis(&self, columns: &[usize], work: &Work) -> Result<Option<Vec<f64>>> {
        let (side, count) = (self.normals.side, columns.len());
        let mut values = memory::zeroed(memory::area(side, count)?)?;
        let mut basis = MatMut::from_row_major_slice_mut(&mut values, side, count);
        for (place, &column) in columns.iter().enumerate() {
            let (block, top) = (column / WIDTH, column / WIDTH * WIDTH);
            let entries = self.panel(block).col(column - top).get(..(2 * WIDTH).min(side - top));
            basis.as_mut().col_mut(place).subrows_mut(top, entries.nrows()).copy_from(entries);
        }
        // How many of the columns are 0 from this row down. They stay so until it is reflected.
        let ended = |row: usize| columns.partition_point(|&column| column + WIDTH < row);
        // The second pass mends what the first loses to rounding.
        for _ in 0..2 {
            if !orthonormalise(basis.as_mut(), ended, work)? {
                return Ok(None);
            }
        }
        let mut room = memory::zeroed(WIDTH * count)?;
        for top in (WIDTH..side).step_by(WIDTH).rev().filter(|&top| ended(top) < count) {
            work.tick("drawing", 0, 0)?;
            let normals = self.normals.view().get(top.., top - WIDTH..top);
            let overlaps = &self.overlaps[(top - WIDTH) * WIDTH..top * WIDTH];
            let overlaps = MatRef::from_row_major_slice(overlaps, WIDTH, WIDTH);
            let (active, width) = (basis.as_mut().get_mut(top.., ended(top)..), count - ended(top));
            let mut along =
                MatMut::from_row_major_slice_mut(&mut room[..WIDTH * width], WIDTH, width);
            on_threads((2 * WIDTH * width * (side - top)) as f64, work, |par| {
                product(along.as_mut(), normals.transpose(), active.as_ref(), par);
                solve_unit_upper_triangular_in_place(overlaps, along.as_mut(), par);
                subtract_product(active, normals, along.as_ref(), par);
                Ok(())
            })?;
        }
        Ok(Some(values))
    }
}

/// Replaces the lower triangle of A by that of Hᵀ A H. The reflections' product H is I - V T⁻¹ Vᵀ,
/// where Tᵀ is the unit lower triangle of `overlaps`. `room` is as high as V, and three times as wide.
fn reflect_both_sides(
    matrix: MatMut<f64>,
    normals: MatRef<f64>,
    overlaps: MatRef<f64>,
    mut room: MatMut<f64>,
    par: Par,
) {
    use BlockStructure::{Rectangular, StrictTriangularUpper, TriangularLower};
    let (mut scaled, rest) = room.as_mut().split_at_col_mut(WIDTH);
    let (mut image, mut copy) = rest.split_at_col_mut(WIDTH);
    scaled.copy_from(normals);
    solve_unit_lower_triangular_in_place(overlaps, scaled.as_mut().transpose_mut(), Par::Seq);
    for (half, shape, accumulate) in [
        (matrix.as_ref(), TriangularLower, Accum::Replace),
        (matrix.as_ref().transpose(), StrictTriangularUpper, Accum::Add),
    ] {
        let (out, right) = (image.as_mut(), scaled.as_ref());
        triangular::matmul(out, Rectangular, accumulate, half, shape, right, Rectangular, 1.0, par);
    }
    let mut inner = [0.0; WIDTH * WIDTH];
    product(as_square(&mut inner), scaled.as_ref().transpose(), image.as_ref(), Par::Seq);
    inner.iter_mut().for_each(|entry| *entry /= 2.0);
    subtract_product(image, normals, as_square(&mut inner).as_ref(), Par::Seq);
    // With that image W between two copies of V, one product gives V Wᵀ + W Vᵀ.
    scaled.copy_from(normals);
    copy.copy_from(normals);
    let (left, right) =
        (room.as_ref().get(.., ..2 * WIDTH), room.as_ref().get(.., WIDTH..).transpose());
    triangular::matmul(
        matrix,
        TriangularLower,
        Accum::Add,
        left,
        Rectangular,
        right,
        Rectangular,
        -1.0,
        par,
    );
}

/// Divides some columns by the Cholesky factor of their dot products, if there is one. From any
/// row down, the first `ended(row)` of them are 0.
fn orthonormalise(
    mut columns: MatMut<f64>,
    ended: impl Fn(usize) -> usize,
    work: &Work,
) -> Result<bool> {
    const HEIGHT: usize = 128;
    let (side, count) = columns.shape();
    let bands = || {
        let all = (0..side).step_by(HEIGHT).map(|top| (top..side.min(top + HEIGHT), ended(top)));
        all.take_while(|(_, first)| *first < count)
    };
    let mut factor = memory::zeroed(memory::area(count, count)?)?;
    let mut factor = as_square(&mut factor);
    super::reserve()?;
    for (rows, first) in bands() {
        work.tick("drawing", 0, 0)?;
        gram(
            factor.as_mut().get_mut(first.., first..),
            columns.as_ref().get(rows, first..),
            Par::Seq,
        );
    }
    if cholesky_in_steps(factor.as_mut(), 0.0, work)?.is_some() {
        return Ok(false);
    }
    for (rows, first) in bands() {
        work.tick("drawing", 0, 0)?;
        let band = columns.as_mut().get_mut(rows, first..).transpose_mut();
        solve_lower_triangular_in_place(factor.as_ref().get(first.., first..), band, Par::Seq);
    }
    Ok(true)
}
