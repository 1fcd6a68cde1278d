//! A kernel's minors, from its entries.

use super::Kernel;
use crate::error::{Result, ensure};
use crate::work::Work;
use crate::{linalg, memory};

/// The most items whose matrix is ever formed.
pub(crate) const MOST_DENSE: usize = 16_384;

/// The square matrix of some items.
pub(crate) fn read_square(
    kernel: &(impl Kernel + ?Sized),
    items: &[usize],
    work: &Work,
) -> Result<Vec<f64>> {
    let n = items.len();
    let (mut matrix, band) = (memory::zeroed(memory::area(n, n)?)?, ((1 << 16) / (n + 1)).max(32));
    for (number, (rows, out)) in
        items.chunks(band).zip(matrix.chunks_mut(band * n.max(1))).enumerate()
    {
        work.tick("reading the kernel", (number * band) as u64, n as u64)?;
        kernel.block(rows, items, out)?;
    }
    Ok(matrix)
}

/// The logarithm of the minor of distinct items: minus infinity if the rounding of its entries
/// could make it singular.
pub(crate) fn log_minor_of_entries(
    kernel: &(impl Kernel + ?Sized),
    items: &[usize],
    work: &Work,
) -> Result<f64> {
    let n = items.len();
    if n > kernel.rank_bound() {
        return Ok(f64::NEG_INFINITY);
    }
    ensure!(n <= MOST_DENSE, TooLarge, "a determinant takes at most {MOST_DENSE} items, not {n}");
    linalg::log_det(
        &mut read_square(kernel, items, work)?,
        items,
        kernel.properties().symmetric,
        work,
    )
}
