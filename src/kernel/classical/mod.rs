//! The classical processes, given by their marginal kernels, and kernels made from other kernels.

mod ascents;
mod derived;
mod polynomial;
mod residual;
mod spanning_tree;

pub use ascents::Ascents;
pub(crate) use derived::{Derived, Names};
pub use polynomial::orthogonal_polynomial;
pub(crate) use residual::Residual;
pub use spanning_tree::SpanningTree;

use super::{Builtin, Kernel, MOST_DENSE, read_square};
use crate::error::{Result, ensure};
use crate::linalg::square::Square;
use crate::memory;
use crate::work::Work;

pub(crate) const KERNELS: &[Builtin] =
    &[spanning_tree::BUILTIN, ascents::BUILTIN, polynomial::BUILTIN];

/// Whether a kernel is admissible by its making, or by the assumption on symmetric ones.
pub(crate) fn is_trusted(kernel: &dyn Kernel) -> bool {
    kernel.properties().symmetric
        || kernel.downcast_ref::<Ascents>().is_some()
        || kernel.downcast_ref::<Derived>().is_some_and(|derived| derived.proven)
}

/// The rank of a K that is a projection by its making.
pub(crate) fn projection_rank(kernel: &dyn Kernel) -> Option<usize> {
    let known = kernel.downcast_ref::<SpanningTree>().is_some()
        || kernel.downcast_ref::<Derived>().is_some() && kernel.name() == polynomial::BUILTIN.name;
    known.then(|| kernel.rank_bound())
}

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
    check_dense(items.len())?;
    Ok(Square { size: items.len(), values: read_square(kernel, items, work)? })
}

/// The matrix of all the items.
pub(crate) fn whole_matrix(kernel: &dyn Kernel, work: &Work) -> Result<Square> {
    check_dense(kernel.size())?;
    matrix_of(kernel, &memory::collected(0..kernel.size())?, work)
}
