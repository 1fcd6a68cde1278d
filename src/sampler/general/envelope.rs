//! A ceiling on every item's residual, for smooth kernels, where the diagonal is far too high a one.
//!
//! Take any landmarks Z and any ridge τ > 0, and let c be an item's residual against Z when τ is
//! added to their diagonal. By the Cauchy-Schwarz inequality its residual against any set is at
//! most c (1 + λ/τ), where λ is the largest eigenvalue of what that set leaves of Z's matrix. So
//! one pass over the items gives a proposal for good, and each round needs only λ.

use faer::Par;

use super::ceilings::{Ceilings, Sharpened};
use super::chain::Chain;
use crate::error::Result;
use crate::infer::general::{Screen, Survey, Weighted};
use crate::kernel::user::spread;
use crate::linalg::{self, Correlations, rounding_floor};
use crate::memory;
use crate::work::Work;

pub(super) struct Envelope {
    landmarks: Vec<usize>,
    /// The landmarks' matrix.
    entries: Vec<f64>,
    ridge: f64,
    /// Each item's c.
    ceilings: Ceilings,
}

impl Envelope {
    /// Takes k landmarks greedily from a spread of the items. O(n k²).
    pub fn new(weighted: &Weighted, power: f64, k: usize, work: &Work) -> Result<Option<Self>> {
        let drawable = weighted.drawable_items()?;
        let count = ((1 << 25) / k).clamp(2 * k, 20 * k);
        let spread = spread(drawable.len(), count).map(|place| drawable[place]);
        let mut pivoted = weighted.pivoted(&memory::collected(spread)?, work)?;
        while pivoted.extend(k, 0.9, &work.serial())? {}
        let typical = pivoted.residuals.iter().sum::<f64>() / pivoted.residuals.len() as f64;
        let ridge = (4.0 * typical).max(16.0 * rounding_floor(k));
        let (landmarks, size) = (pivoted.pivot_items()?, pivoted.rank());

        let entries = weighted.unit.square(&landmarks)?;
        let (n, mut survey) =
            (weighted.law.kernel.size(), Survey::new(weighted, &landmarks, ridge)?);
        let mut ceilings = memory::filled(n, rounding_floor(k))?;
        for batch in drawable.chunks(Screen::batch_for(size)) {
            work.tick("weighing every item", batch[0] as u64, n as u64)?;
            survey.above(batch, |_| 0.0)?.for_each(|(item, left)| ceilings[item] += left);
        }
        let ceilings = Ceilings::new(weighted, power, ceilings)?;
        Ok(ceilings.map(|ceilings| Self { landmarks, entries, ridge, ceilings }))
    }

    /// For the round that the chain has opened, if it beats the diagonal there.
    pub fn sharpened(&self, chain: &mut Chain, power: f64) -> Result<Option<Sharpened<'_>>> {
        let (ceilings, stretch) = (&self.ceilings, self.stretch(chain)?);
        let gain = 1.0 / (ceilings.share * stretch.powf(power));
        Ok((gain > 2.0).then_some(Sharpened { ceilings, stretch, gain }))
    }

    /// An upper bound on 1 + λ/τ for the chain's core, and so for every set of this round.
    fn stretch(&self, chain: &mut Chain) -> Result<f64> {
        linalg::reserve()?;
        let size = self.landmarks.len();
        chain.screen.load_all(&self.landmarks)?;
        chain.run_screen()?;
        let (mut left, coordinates) = (memory::copied(&self.entries)?, chain.screen.coordinates());
        let out = linalg::as_square(&mut left);
        linalg::subtract_product(out, coordinates.transpose(), coordinates, Par::Seq);
        chain.screen.spent.1 += (size * size * size) as f64;
        let sums = left.chunks_exact(size).map(|row| row.iter().map(|entry| entry.abs()).sum());
        let largest = sums.fold(0.0, f64::max).min(linalg::dot(&left, &left).sqrt());
        Ok(1.0 + (largest + chain.floor()) / self.ridge)
    }
}
