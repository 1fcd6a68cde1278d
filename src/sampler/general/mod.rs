//! Methods for any symmetric kernel.

mod alias;
pub(super) mod banded;
mod ceilings;
mod chain;
pub(super) mod down_up;
mod envelope;
mod length;
mod pace;
pub(super) mod projection;
mod proposal;
pub(super) mod restart;
pub(super) mod size;
pub(crate) mod spectral;
mod swap;
mod tables;
mod walker;
mod window;

use super::method::{MethodEntry, Planner};
use crate::infer::general::applies;

/// Seconds for one multiplication and addition inside a matrix product.
const PRODUCT: f64 = 3e-11;

const fn exact(plan: Planner) -> MethodEntry {
    MethodEntry { name: "spectral", applies, chain: false, any_size: true, power: false, plan }
}

const fn chain(name: &'static str, plan: Planner) -> MethodEntry {
    MethodEntry { name, applies, chain: true, any_size: false, power: true, plan }
}

/// In order of what it costs to make an offer, so that each knows how much probing is worth.
pub(super) const METHODS: &[MethodEntry] = &[
    exact(spectral::plan),
    MethodEntry {
        name: "restart",
        applies: restart::applies,
        any_size: false,
        ..exact(restart::plan)
    },
    MethodEntry { name: "banded", ..exact(banded::plan) },
    chain("down-up", down_up::plan),
    exact(spectral::plan_low_rank),
    chain("swap", swap::plan),
];
