//! Answers that come from the marginal kernel.

use super::Solver;

pub(super) const SOLVERS: &[Solver] = &[];
