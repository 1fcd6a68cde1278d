//! Rooted trees, their readers and their writer. Nothing here recurses: real trees are deep.

mod model;
mod prune;
mod read;
mod skeleton;

pub use model::Tree;
pub use prune::Naming;
pub use read::{Format, ReadOptions};
pub(crate) use skeleton::NONE;
