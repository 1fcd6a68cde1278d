//! What each way into a diffusion costs, so that the quickest can be taken.

use super::Diffusion;
use super::ladder::{SMALL, first_rung};
use crate::error::Result;
use crate::graph::modes::{Flow, Heat, Modes, Seconds, WIDTH};
use crate::graph::once;
use crate::work::{Control, Work};

impl Diffusion {
    /// What entries cost without modes, and whether they then go over the whole graph.
    pub(super) fn series_seconds(&self, work: &Work) -> Result<(Seconds, bool)> {
        once(&self.series_seconds, || Heat::seconds(&self.laplacian, self.exponent(), work))
            .copied()
    }

    /// For entries. A small graph's come from all its modes, and any other's are taken not to.
    pub(crate) fn entry_seconds(&self, work: &Work) -> Result<Seconds> {
        let (laplacian, size) = (&self.laplacian, self.laplacian.size());
        if size <= SMALL {
            return Ok(Seconds { row: 0.0, diagonal: Modes::seconds(laplacian, size, work)? });
        }
        Ok(self.series_seconds(work)?.0)
    }

    /// The same, less what every method pays alike. A failure here comes again with the entries.
    pub(super) fn seconds_by_method(&self) -> Seconds {
        match self.series_seconds.get() {
            _ if self.laplacian.size() <= SMALL => Seconds { row: 0.0, diagonal: 0.0 },
            Some(&(seconds, _)) => seconds,
            None => (self.entry_seconds(&Control::default().start()))
                .unwrap_or(Seconds { row: 1.0, diagonal: 1.0 }),
        }
    }

    /// For one random feature, from a root of so many `steps`.
    pub(crate) fn feature_seconds(&self, steps: f64, work: &Work) -> Result<f64> {
        let block = Flow::seconds(&self.laplacian, self.exponent() / 2.0 / steps, work)?.0;
        Ok(steps * block / WIDTH as f64 + 1e-8 * self.laplacian.size() as f64)
    }

    /// The most modes that are worth finding in place of other work of this length, if using so many
    /// takes `later` seconds.
    pub(crate) fn modes_worth(
        &self,
        seconds: f64,
        later: impl Fn(f64) -> f64,
        work: &Work,
    ) -> Result<usize> {
        let (size, nulls) = (self.laplacian.size(), self.laplacian.network.components().len());
        if seconds == f64::INFINITY {
            return Ok(size);
        }
        // Modes serve later calls too, which is worth a moment.
        let allowed = seconds + 2e-4;
        let mut most = 0;
        for quarters in 16.. {
            let count = size.min(nulls + (f64::from(quarters) / 4.0).exp2() as usize);
            let finding = Modes::seconds(&self.laplacian, count, work)?;
            if count == most || finding + later(count as f64) > allowed {
                break;
            }
            most = count;
        }
        Ok(most)
    }

    /// For the first modes of a climb that needs at least so many.
    pub(crate) fn first_modes_seconds(&self, least: usize, work: &Work) -> Result<f64> {
        let count = first_rung(&self.laplacian, [least, self.laplacian.size()], work)?;
        Modes::seconds(&self.laplacian, count, work)
    }
}
