//! Answers for any symmetric kernel.

use super::Solver;

pub(super) const SOLVERS: &[Solver] = &[];
