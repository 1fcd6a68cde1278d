//! Trees: reading them, their kernel, and its draws.

#[path = "../common/mod.rs"]
mod common;

mod best;
mod draws;
mod from_c;
mod kernel;
mod large;
mod make;
mod reading;
mod real_files;
mod sampler;
mod spans;
