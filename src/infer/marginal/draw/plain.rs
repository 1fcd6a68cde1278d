//! A draw as an LU factorisation of K, whose pivots are the items' probabilities (Poulson 2019).

use rand::RngExt;

use super::{attempts, check_chance};
use crate::error::{Result, ensure};
use crate::infer::marginal::dense::{Process, SizeMoments, check_possible, eigenvalues, size_law};
use crate::linalg::elimination::eliminate;
use crate::linalg::square::Square;
use crate::memory::Grow;
use crate::random::{Stream, stream};
use crate::work::Work;

/// A size less likely than this would take too many attempts.
const LEAST_PRACTICAL: f64 = 1e-5;

impl Process {
    /// Refuses a size that attempts would seldom hit. The sizes of a symmetric kernel cluster
    /// around their mean, but those of another may all be even, say.
    pub(super) fn check_reachable(&self, wanted: usize, work: &Work) -> Result<()> {
        if self.symmetric {
            return Ok(());
        }
        // One hit settles it, and is as a rule sooner than the eigenvalues, which cannot be cancelled.
        let variance = SizeMoments::of(&self.matrix, false, work)?.variance;
        let (mut room, mut stream) = (Square::zeros(self.items.len())?, stream(0, 0));
        for _ in 0..(8.0 * attempts(variance)) as usize {
            if self.attempt(
                Some(wanted),
                f64::MAX,
                &mut stream,
                &mut room,
                work,
                &mut Vec::new(),
            )? {
                return Ok(());
            }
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

    /// Draws a set into `out`, and says whether it has the size `wanted`.
    pub(super) fn attempt(
        &self,
        wanted: Option<usize>,
        slack: f64,
        stream: &mut Stream,
        room: &mut Square,
        work: &Work,
        out: &mut Vec<usize>,
    ) -> Result<bool> {
        let size = self.items.len();
        let (least, most) = (wanted.unwrap_or(0), wanted.unwrap_or(size));
        out.clear();
        out.make_room(most + 1)?;
        room.values.copy_from_slice(&self.matrix.values);
        let mut verdict = Ok(());
        let finished = eliminate(room, self.symmetric, work, |place, chance| {
            verdict = check_chance(self.items[place], chance, slack);
            let taken = stream.random::<f64>() < chance;
            out.extend(taken.then_some(self.items[place]));
            let on_course = out.len() <= most && out.len() + (size - place - 1) >= least;
            (on_course && verdict.is_ok()).then_some(if taken { chance } else { chance - 1.0 })
        })?;
        verdict.map(|()| finished)
    }
}
