//! Marginal kernels, the classical processes, and learning.

mod classical;
mod learn;
mod model;

use super::describe::Call;
use crate::infer::marginal::ConditionOptions;
use crate::learn::{DistanceOptions, FitOptions};

pub(super) const CALLS: &[Call] = &[
    ("kernel_to_marginal", model::OPTIONS),
    ("kernel_to_likelihood", model::OPTIONS),
    ("kernel_restrict", model::OPTIONS),
    ("kernel_condition", ConditionOptions::OPTIONS),
    ("kernel_next_item", ConditionOptions::OPTIONS),
    ("kernel_log_inclusion", model::OPTIONS),
    ("kernel_covariance", model::OPTIONS),
    ("kernel_size_moments", model::OPTIONS),
    ("kernel_size_distribution", model::OPTIONS),
    ("fit", FitOptions::OPTIONS),
    ("kernel_distance", DistanceOptions::OPTIONS),
];
