//! Graphs and their kernels.

mod distances;
mod handle;
mod modes;
mod pinv;

pub(super) use handle::{kdpp_graph, kernel_on};

use super::describe::Call;
use crate::graph::{EdgeOptions, ReadOptions};

pub(super) const CALLS: &[Call] = &[
    ("graph_read", ReadOptions::OPTIONS),
    ("graph_parse", ReadOptions::OPTIONS),
    ("graph_from_edges", EdgeOptions::OPTIONS),
    ("graph_from_labelled_edges", EdgeOptions::OPTIONS),
    ("graph_from_ids", EdgeOptions::OPTIONS),
    ("graph_nearest", &[]),
    ("graph_commute_time", &[]),
];
