//! What a family of kernels provides in order to answer questions about its laws.

use crate::error::Result;
use crate::law::Law;
use crate::work::Work;

/// A law whose normalising constant is known.
pub(crate) trait Probabilities: Send {
    /// The log-probability of an ascending set that the law [admits](Law::admits).
    fn log_probability(&mut self, set: &[usize], work: &Work) -> Result<f64>;

    /// Fills `out` with each item's probability of being drawn.
    fn inclusion(&mut self, out: &mut [f64], work: &Work) -> Result<()>;
}

/// The answers for one family of kernels.
pub(crate) struct Solver {
    pub applies: fn(&Law) -> bool,
    pub probabilities: fn(&Law, &Work) -> Result<Box<dyn Probabilities>>,
    /// A near-most-likely set of the law's fixed size, in any order.
    pub best: fn(&Law, usize, &Work) -> Result<Vec<usize>>,
}
