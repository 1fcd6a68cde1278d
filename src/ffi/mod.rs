//! The C interface. It holds no logic: each function converts its arguments and calls Rust.
//!
//! The doc comments here become the header. Every function shares one safety contract, which the
//! header states: a pointer is NULL or valid for what its description says, throughout the call.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod boundary;
mod convert;
mod describe;
mod design;
mod graph;
mod kernel;
mod lecture;
#[cfg(test)]
mod manual;
mod options;
mod registry;
mod sampler;
mod tree;
mod user;
