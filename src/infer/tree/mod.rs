//! Answers for the intersection kernel, each from a few passes over the tree.
//!
//! Think of each branch as a resistor, with the root's leading to ground. An item of quality q
//! leaks to ground with conductance z·q², and an included item is grounded. Then det(I + zL) is the
//! product over the nodes of 1 + w·s, where w is a node's resistance and s the conductance below.

mod best;
mod circuit;
mod grounded;
mod probabilities;
mod runs;
mod scaled;

pub(crate) use circuit::{Bundle, Circuit, Part};
pub(crate) use scaled::Scaled;

use super::Solver;
use crate::kernel::intersection::Intersection;
use crate::law::Law;

/// Whether a law is on a tree.
pub(crate) fn is_on_tree(law: &Law) -> bool {
    law.kernel.downcast_ref::<Intersection>().is_some()
}

pub(super) const SOLVERS: &[Solver] = &[Solver {
    applies: |law| is_on_tree(law) && law.power == 1.0,
    probabilities: probabilities::solve,
    best: best::search,
}];
