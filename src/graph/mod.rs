//! Graphs, and their readers.

pub(crate) mod modes;
