//! Graphs, their readers, and the pseudo-inverse of their Laplacians.

#[path = "../common/mod.rs"]
mod common;

mod answers;
mod draws;
mod from_c;
mod hard;
mod readers;
mod real;
mod reference;
