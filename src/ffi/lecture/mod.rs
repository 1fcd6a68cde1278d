//! Marginal kernels, the classical processes, and learning.

use super::describe::Call;

pub(super) const CALLS: &[Call] = &[];
