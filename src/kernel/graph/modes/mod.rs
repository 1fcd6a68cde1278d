//! The kernels made from a Laplacian's lowest eigenpairs.

mod census;
mod costs;
mod diffusion;
mod ladder;
mod low_frequency;
mod minor;
mod root;

pub(crate) use census::LEVEL;
pub use diffusion::Diffusion;
pub(crate) use ladder::Verdict;
pub use low_frequency::LowFrequency;
pub(crate) use root::Root;

use crate::kernel::Builtin;

pub(crate) const KERNELS: &[Builtin] = &[diffusion::BUILTIN, low_frequency::BUILTIN];

/// The methods of [`Kernel`](crate::Kernel) that tie items to the vertices of `self.laplacian`.
macro_rules! items_are_vertices {
    () => {
        fn size(&self) -> usize {
            self.laplacian.size()
        }

        fn source(&self, item: usize) -> usize {
            self.laplacian.source(item)
        }

        fn label(&self, item: usize) -> Option<&std::ffi::CStr> {
            self.laplacian.label(item)
        }

        fn lookup(&self, label: &str) -> $crate::Result<Option<usize>> {
            self.laplacian.lookup(label)
        }
    };
}
use items_are_vertices;
