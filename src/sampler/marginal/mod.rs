//! Methods for marginal and non-symmetric kernels.

mod ascents;
mod lu;
mod symmetric;
mod wilson;

use super::method::MethodEntry;

pub(super) const METHODS: &[MethodEntry] = &[
    wilson::ENTRY,
    ascents::ENTRY,
    lu::ENTRY,
    symmetric::SPECTRAL,
    symmetric::BANDED,
    symmetric::DOWN_UP,
    symmetric::SWAP,
];
