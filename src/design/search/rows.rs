//! Rows of single-precision numbers, in the shape that the compiler turns into vector instructions.

use crate::error::Result;
use crate::memory;

const LANES: usize = 16;

/// As many numbers as the widest vector holds, aligned for it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Line(pub [f32; LANES]);

// SAFETY: a line is floats alone, and their size is its alignment, so it has no padding.
unsafe impl bytemuck::Zeroable for Line {}
// SAFETY: the same.
unsafe impl bytemuck::Pod for Line {}

/// The sum of a line's lanes.
#[inline(always)]
pub(super) fn sum_of(line: Line) -> f32 {
    // If the compiler sees the lanes being taken apart, it narrows the loop that made them.
    let Line(lanes) = std::hint::black_box(line);
    let quarter: [f32; 4] =
        std::array::from_fn(|i| (lanes[i] + lanes[i + 8]) + (lanes[i + 4] + lanes[i + 12]));
    (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
}

/// Rows of `length` numbers, each padded to whole lines.
pub(super) struct Rows {
    lines: Vec<Line>,
    /// An odd number of lines, so that a column does not crowd a few sets of the cache.
    stride: usize,
    pub length: usize,
}

impl Rows {
    pub fn new(rows: usize, length: usize) -> Result<Self> {
        let stride = length.div_ceil(LANES) | 1;
        Ok(Self { lines: memory::zeroed(memory::area(rows, stride)?)?, stride, length })
    }

    #[inline(always)]
    pub fn lines(&self, row: usize) -> &[Line] {
        &self.lines[row * self.stride..][..self.length.div_ceil(LANES)]
    }

    #[inline(always)]
    pub fn lines_mut(&mut self, row: usize) -> &mut [Line] {
        &mut self.lines[row * self.stride..][..self.length.div_ceil(LANES)]
    }

    /// A row with its padding.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        bytemuck::cast_slice_mut(self.lines_mut(row))
    }

    /// The lines of two different rows, side by side.
    #[inline(always)]
    pub fn two_rows(&mut self, a: usize, b: usize) -> impl Iterator<Item = (&mut Line, &mut Line)> {
        let (low, high) = self.lines.split_at_mut(a.max(b) * self.stride);
        let (low, high) = (&mut low[a.min(b) * self.stride..], high);
        let (a, b) = if a < b { (low, high) } else { (high, low) };
        a[..self.stride].iter_mut().zip(&mut b[..self.stride])
    }

    /// Copies a row to the column of the same number, within the leading square of this `size`.
    #[inline(always)]
    pub fn mirror(&mut self, row: usize, size: usize) {
        let stride = self.stride * LANES;
        let square = &mut bytemuck::cast_slice_mut::<_, f32>(&mut self.lines)[..size * stride];
        assert!(row < size && size <= stride);
        for other in 0..size {
            // SAFETY: both numbers are below `size`, and so below `stride`.
            unsafe {
                *square.get_unchecked_mut(other * stride + row) =
                    *square.get_unchecked(row * stride + other)
            };
        }
    }

    /// A row's sum, with the leading square of this `size`, which holds each pair twice, halved.
    #[inline(always)]
    pub fn share_of(&self, row: usize, size: usize) -> f64 {
        let mut sums = [0.0; LANES];
        for (first, line) in (0..).step_by(LANES).zip(self.lines(row)) {
            for (lane, (sum, &value)) in (0..).zip(sums.iter_mut().zip(&line.0)) {
                *sum += f64::from(if first + lane < size as i32 { 0.5 * value } else { value });
            }
        }
        std::hint::black_box(sums).iter().sum()
    }
}
