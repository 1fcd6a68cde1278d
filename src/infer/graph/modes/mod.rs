//! Answers for the kernels made from a Laplacian's lowest eigenpairs.

use crate::infer::Solver;

pub(in crate::infer) const SOLVERS: &[Solver] = &[];
