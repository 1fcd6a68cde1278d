//! The classical processes, given by their marginal kernels; kernels made from other kernels; and
//! the test that a non-symmetric kernel defines a process at all.

pub(crate) mod admissible;
mod ascents;
mod derived;
mod polynomial;
mod spanning_tree;

pub use ascents::Ascents;
pub(crate) use derived::{Derived, Names, Residual};
pub use polynomial::orthogonal_polynomial;
pub use spanning_tree::SpanningTree;

use super::{Builtin, Kernel};
use crate::error::{Result, ensure};
use crate::linalg::square::Square;
use crate::memory;
use crate::work::Work;

pub(crate) const KERNELS: &[Builtin] =
    &[spanning_tree::BUILTIN, ascents::BUILTIN, polynomial::BUILTIN];

/// The most items whose matrix is ever formed.
pub(crate) const MOST_DENSE: usize = 16_384;

/// Refuses a matrix past the limit.
pub(crate) fn check_dense(items: usize) -> Result<()> {
    ensure!(
        items <= MOST_DENSE,
        TooLarge,
        "this needs the whole matrix of {items} items, and the limit is {MOST_DENSE}"
    );
    Ok(())
}

/// The matrix of some items.
pub(crate) fn matrix_of(kernel: &dyn Kernel, items: &[usize], work: &Work) -> Result<Square> {
    const ROWS: usize = 32;
    check_dense(items.len())?;
    let mut matrix = Square::zeros(items.len())?;
    let blocks = items.chunks(ROWS).zip(matrix.values.chunks_mut(ROWS * items.len().max(1)));
    for (number, (rows, out)) in blocks.enumerate() {
        work.tick("reading the kernel", (number * ROWS) as u64, items.len() as u64)?;
        kernel.block(rows, items, out)?;
    }
    Ok(matrix)
}

/// The matrix of all the items.
pub(crate) fn whole_matrix(kernel: &dyn Kernel, work: &Work) -> Result<Square> {
    check_dense(kernel.size())?;
    matrix_of(kernel, &memory::collected(0..kernel.size())?, work)
}
