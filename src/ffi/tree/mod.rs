//! Trees and their kernel.

use super::describe::Call;

pub(super) const CALLS: &[Call] = &[];
