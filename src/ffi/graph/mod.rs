//! Graphs and their kernels.

mod modes;

use super::describe::Call;

pub(super) const CALLS: &[Call] = &[];
