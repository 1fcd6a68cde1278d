//! Answers for the kernels of a graph.

pub(super) mod modes;

use super::Solver;

pub(super) const SOLVERS: &[Solver] = &[];
