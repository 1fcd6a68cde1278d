//! Answers for the intersection kernel.

use super::Solver;

pub(super) const SOLVERS: &[Solver] = &[];
