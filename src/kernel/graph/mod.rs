//! Kernels on the vertices of a graph.

mod minor;
pub mod modes;
mod pinv;
mod recent;
mod residual;
mod rows;

pub(crate) use minor::Minor;
pub use pinv::LaplacianPinv;
pub(crate) use residual::Residual;

use super::Builtin;

pub(crate) const KERNELS: &[Builtin] = &[pinv::BUILTIN];
