//! The diffusion and low_frequency kernels, and the eigensolver under them.

#[path = "../common/mod.rs"]
mod common;

mod eigenpairs;
mod entries;
mod from_c;
mod laws;
mod make;
mod truncation;
