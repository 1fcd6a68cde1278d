//! Graphs, their readers, and the linear algebra and random walks of their Laplacians.

mod edges;
mod electric;
pub(crate) mod factor;
mod gradients;
mod handle;
mod laplacian;
mod link_cut;
pub(crate) mod modes;
mod nearest;
mod network;
mod options;
mod read;
pub(crate) mod regrowth;
pub(crate) mod solver;
mod steps;
pub(crate) mod walk;

pub(crate) use electric::once;
pub(crate) use gradients::Gradients;
pub use handle::Graph;
pub(crate) use laplacian::Laplacian;
pub use laplacian::{Component, LaplacianKind, LaplacianOptions};
pub use nearest::Nearest;
pub(crate) use network::Network;
pub use options::{EdgeOptions, Format, ReadOptions, Repeats, WeightColumn, WeightIs};
