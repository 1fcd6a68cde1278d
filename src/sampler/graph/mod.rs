//! Methods for the kernels of a graph.

mod coins;
mod costs;
mod elimination;
mod first_path;
mod forest;
mod guide;
mod lottery;
pub(super) mod modes;
mod pilots;
mod restart;
mod tries;
mod walks;

use super::method::MethodEntry;
use crate::infer::graph::is_pinv;

const FOREST: MethodEntry = MethodEntry {
    name: "forest",
    applies: is_pinv,
    chain: false,
    any_size: true,
    power: false,
    plan: forest::plan,
};

const RESTART: MethodEntry = MethodEntry {
    name: "restart",
    applies: restart::applies,
    any_size: false,
    plan: restart::plan,
    ..FOREST
};

pub(super) const METHODS: &[MethodEntry] = &[
    MethodEntry { plan: restart::plan_if_quick, ..RESTART },
    FOREST,
    MethodEntry { name: "elimination", plan: forest::plan_elimination, ..FOREST },
    RESTART,
];
