//! Marginal and non-symmetric kernels, the classical processes, and learning.

#[path = "../common/mod.rs"]
mod common;

mod admissible;
mod ascents;
mod c;
mod distance;
mod factored;
mod fixtures;
mod learning;
mod lu;
mod model;
mod polynomials;
mod spanning_trees;
mod symmetric;
