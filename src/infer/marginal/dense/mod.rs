//! Any law of moderate size as a whole matrix, K or L, symmetric or not.

mod pencil;
mod probabilities;
mod process;
mod size;
mod tune;

pub(super) use pencil::{Pencil, certain, shares};
pub(super) use probabilities::probabilities;
pub(crate) use process::{Loaded, Process};
pub(super) use process::{log_odds, marginal_features};
pub use size::SizeMoments;
pub(crate) use size::still_wanted;
pub(super) use size::{check_possible, eigenvalues, size_law};
