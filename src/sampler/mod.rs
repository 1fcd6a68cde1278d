//! The sampler, and the methods behind it.

mod choose;
mod design;
mod general;
mod graph;
mod handle;
mod marginal;
mod method;
mod options;
mod tree;

pub use handle::Sampler;
pub use options::SamplerOptions;
