//! Drawing from a dense marginal kernel, one item after another (Poulson 2019).

use rand::RngExt;

use super::Process;
use super::size::{eigenvalues, size_law};
use crate::error::{Index, Result, ensure, failure};
use crate::law::{Law, Size};
use crate::linalg::elimination::eliminate;
use crate::linalg::square::Square;
use crate::random::Stream;
use crate::work::Work;

/// A size less likely than this is the rounding of an impossible one.
const LEAST_POSSIBLE: f64 = 1e-12;
/// A size less likely than this would take too many attempts.
const LEAST_PRACTICAL: f64 = 1e-5;
/// How far rounding may take a probability out of [0, 1], as a rule.
pub(crate) const SLACK: f64 = 1e-5;

/// How many items a law leaves to be drawn, if its size is fixed.
pub(crate) fn still_wanted(law: &Law) -> Option<usize> {
    match law.size {
        Size::Fixed(k) => Some(k - law.include.len()),
        Size::Any { .. } => None,
    }
}

/// Refuses a size that has no probability.
pub(super) fn check_possible(probability: f64) -> Result<()> {
    ensure!(
        probability > LEAST_POSSIBLE,
        Infeasible,
        "no set of that size has positive probability, although larger and smaller ones do"
    );
    Ok(())
}

impl Process {
    /// Refuses a size that attempts would seldom hit. The sizes of a symmetric kernel cluster
    /// around their mean, but those of another may all be even, say.
    pub fn check_reachable(&self, wanted: usize, work: &Work) -> Result<()> {
        if self.symmetric {
            return Ok(());
        }
        let probability = size_law(&eigenvalues(&self.matrix, false, work)?, work)?[wanted];
        check_possible(probability)?;
        ensure!(
            probability > LEAST_PRACTICAL,
            Unsupported,
            "at the best scale a draw has that size with probability {probability:.1e}, which is \
             too seldom to wait for; try a neighbouring k, or any size"
        );
        Ok(())
    }

    /// Fills `out` with a set of the size `wanted`, by as many attempts as it takes. `room` is as
    /// large as the matrix. A probability further than `slack` outside [0, 1] is an error.
    pub fn draw(
        &self,
        wanted: Option<usize>,
        slack: f64,
        stream: &mut Stream,
        room: &mut Square,
        work: &Work,
        out: &mut Vec<usize>,
    ) -> Result<()> {
        let size = self.items.len();
        let (least, most) = (wanted.unwrap_or(0), wanted.unwrap_or(size));
        loop {
            out.clear();
            room.values.copy_from_slice(&self.matrix.values);
            let mut fault = None;
            // The pivot is the item's probability, given the fate of those before it.
            let finished = eliminate(room, self.symmetric, work, |place, chance| {
                if !(-slack..=1.0 + slack).contains(&chance) {
                    fault = Some((self.items[place], chance));
                    return None;
                }
                let taken = stream.random::<f64>() < chance;
                out.extend(taken.then_some(self.items[place]));
                let on_course = out.len() <= most && out.len() + (size - place - 1) >= least;
                on_course.then_some(if taken { chance } else { chance - 1.0 })
            })?;
            if let Some((item, chance)) = fault {
                return Err(failure!(
                    InvalidKernel,
                    "the kernel is not admissible: given the items before it, item {} would be \
                     drawn with probability {chance}",
                    Index(item)
                ));
            }
            if finished {
                return Ok(());
            }
            work.tick("drawing", 0, 0)?;
        }
    }
}
