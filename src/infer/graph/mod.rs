//! Answers for the kernels of a graph.

mod greedy;
mod killing;
pub(super) mod modes;
mod probabilities;

pub(crate) use killing::{Killing, is_pinv};

use super::Solver;

pub(super) const SOLVERS: &[Solver] = &[Solver {
    // A power of the minors has no normaliser that a factor could give.
    applies: |law| is_pinv(law) && law.power == 1.0,
    probabilities: probabilities::new,
    best: greedy::best,
}];
