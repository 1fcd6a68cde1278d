//! Latin hypercubes.

#[path = "../common/mod.rs"]
mod common;

mod best;
mod determinants;
mod existing;
mod from_c;
mod input;
mod laws;
mod points;
mod reference;
mod scores;
