//! Latin hypercubes.

use super::describe::Call;

pub(super) const CALLS: &[Call] = &[];
