//! How long each run is, where it starts and how it cools. The figures were found by experiment,
//! over sizes from 10 × 2 to 10,000 × 10. A sweep is one swap for each cell of the new points.

use super::anneal::Schedule;
use super::board::Symmetry;
use super::{Search, run};
use crate::design::Criterion;
use crate::design::inverse::Inverse;

/// The most runs that share the effort, and so the most threads that small designs can use.
const MOST_RUNS: f64 = 8.0;
/// The most points whose exact determinant is optimised.
pub(super) const MOST_POLISHED: usize = 600;

/// Where a run starts.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Random,
    /// From the best of so many lattices.
    Lattice {
        trials: usize,
    },
    QuarterTurned,
}

/// The plan of one run.
pub(super) struct Recipe {
    pub start: Start,
    pub schedule: Schedule,
    pub swaps: f64,
    /// For maximin, how many others each point should overlap, at first and at last.
    pub contacts: (f64, f64),
    /// For entropy, the swaps that are then judged by the exact determinant.
    pub exact_swaps: f64,
}

/// The cooling of those swaps.
pub(super) const POLISH: Schedule =
    Schedule { acceptance: (0.06, 0.02), reach: (0.3, 0.02), focus: 0.5, symmetry: None };

impl Search<'_> {
    /// The sweeps of all runs together. A swap costs O(n), so large designs get fewer.
    fn sweeps(&self) -> f64 {
        let (n, d) = (self.n as f64, self.kernel.dimensions() as f64);
        let enough = match self.criterion {
            Criterion::Maximin => 400.0 * (10.0 / d).sqrt().min(1.0),
            Criterion::Discrepancy if d > 2.0 && n < 50.0 => 70.0,
            Criterion::MaxPro | Criterion::Discrepancy => (3400.0 / n).max(n / 8.0).min(140.0),
            Criterion::Entropy if self.kernel.is_product() => (4000.0 / (d * d)).min(200.0),
            Criterion::Entropy => 100.0,
        };
        self.effort * enough.min((80_000.0 / n).max(3.0))
    }

    /// Whether lattices and symmetry are allowed. Half of a symmetric design's points must still
    /// determine the even terms of a quadratic model.
    fn may_be_regular(&self) -> bool {
        let d = self.kernel.dimensions();
        self.existing.rows == 0 && self.n >= d * (d + 1) + 2
    }

    /// One long run beats several short ones until it has a few hundred sweeps.
    pub(super) fn runs(&self) -> usize {
        // With symmetry to choose, a second run is a different search, and pays sooner.
        let enough = if self.may_be_regular() { 100.0 } else { 250.0 };
        (self.sweeps() / enough).sqrt().clamp(1.0, MOST_RUNS) as usize
    }

    pub(super) fn recipe(&self, number: usize) -> Recipe {
        let (n, d, new) =
            (self.n as f64, self.kernel.dimensions() as f64, self.n - self.existing.rows);
        let sweeps = self.sweeps() / self.runs() as f64;
        let swaps = sweeps * new as f64 * d;
        let may_be_regular = self.may_be_regular();
        let is_symmetric =
            may_be_regular && number.is_multiple_of(2) && run::block_size(new, self.n) == new;
        let turns =
            self.criterion == Criterion::Discrepancy && d == 2.0 && self.n % 4 < 2 && n < 300.0;
        // Lattices are few, so further effort is better spent on swaps.
        let trials = swaps * (1.0 / n + 0.01) / (self.effort / 4.0).max(1.0);
        let lattice = Start::Lattice { trials: trials as usize };
        let (start, symmetry) = match (may_be_regular, is_symmetric) {
            (false, _) => (Start::Random, None),
            (true, false) => (lattice, None),
            (true, true) if turns => (Start::QuarterTurned, Some(Symmetry::QuarterTurn)),
            (true, true) => (lattice, Some(Symmetry::HalfTurn)),
        };

        let (acceptance, reach) = self.cooling(start, sweeps);

        // Soft balls fill space best with many contacts, but with too many they pile up in clumps.
        let haste = (sweeps / 100.0).sqrt().clamp(0.25, 1.0);
        let most = (n - 1.0) * (0.3 + d / n).min(0.95);
        let first = d * (1.5 + 0.2 * d).min(3.5) * haste;
        Recipe {
            start,
            schedule: Schedule { acceptance, reach, focus: 0.6, symmetry },
            swaps,
            contacts: (first.min(most), (0.6 * d * haste).max(0.5).min(0.3 * most)),
            exact_swaps: self.exact_swaps(new) / self.runs() as f64,
        }
    }

    /// A schedule's acceptance and reach.
    fn cooling(&self, start: Start, sweeps: f64) -> ((f64, f64), (f64, f64)) {
        let (n, d) = (self.n as f64, self.kernel.dimensions() as f64);
        // A lattice is worth keeping if it has several points along each axis, or if time is short.
        let keeps_lattice = n.powf(1.0 / d) > 3.3 || sweeps < 30.0 && n > 1000.0;
        let haste = (100.0 / sweeps).clamp(1.0, 10.0);
        match (self.criterion, start) {
            (_, Start::QuarterTurned) => ((1.8 / n, 0.8 / n), (0.9, 4.0 / n)),
            (Criterion::MaxPro, Start::Lattice { .. }) => ((0.06, 0.01), (0.1, 0.005)),
            (_, Start::Lattice { .. }) if keeps_lattice => {
                ((0.08, 0.015), ((10.0 / n).min(0.3), 0.002))
            }
            (Criterion::MaxPro | Criterion::Discrepancy, _) => ((0.2, 0.025), (0.6, 0.02)),
            _ => ((0.27, 0.02), ((0.15 * haste).min(0.5), 0.005 * haste)),
        }
    }

    fn exact_swaps(&self, new: usize) -> f64 {
        if self.criterion != Criterion::Entropy || self.n > MOST_POLISHED {
            return 0.0;
        }
        let d = self.kernel.dimensions();
        let affordable = 0.5 / Inverse::seconds(self.n, d);
        self.effort * affordable.min(60.0 * (new * d) as f64)
    }
}
