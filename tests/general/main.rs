//! Users' kernels, and the methods and answers that work on any symmetric kernel.

#[path = "../common/mod.rs"]
mod common;

mod banded;
mod best;
mod bounds;
mod cases;
mod edge;
mod enumeration;
mod from_c;
mod inputs;
mod kernels;
mod larger;
