//! A law as a matrix with a unit diagonal, and an amplitude for each item.

use std::sync::Arc;

use crate::error::{Error, Result, ensure, failure};
use crate::kernel::user::UnitDiagonal;
use crate::kernel::{Kernel, MOST_DENSE, log_minor_of_entries};
use crate::law::{Law, Size};
use crate::linalg::{Correlations, Pivoted};
use crate::memory;
use crate::work::Work;

/// A set's weight is its minor in `unit` times the squared amplitudes of its *free* items: those
/// that are not included. Scale, quality and exclusion all end up in the amplitudes.
pub(crate) struct Weighted {
    pub law: Law,
    pub unit: UnitDiagonal<Arc<dyn Kernel>>,
    /// At most 1, and 0 for an item that is included or cannot be drawn. `None` is all 1.
    amplitudes: Option<Vec<f64>>,
    /// The logarithm of the q² L(i, i) that an amplitude of 1 stands for.
    pub log_unit: f64,
    /// How many items have a positive amplitude.
    pub drawable: usize,
}

impl Weighted {
    /// A residual below this may be rounding that a badly conditioned set has magnified.
    pub const DOUBTFUL: f64 = 1e-10;

    /// Refuses sets too large for their matrix to be held and factorised.
    pub fn check_size(law: &Law) -> Result<()> {
        let size = if let Size::Fixed(k) = law.size { k } else { law.include.len() };
        ensure!(
            size <= MOST_DENSE,
            TooLarge,
            "sets of {size} items are past the limit of {MOST_DENSE} for a method that works on any kernel"
        );
        Ok(())
    }

    /// Reads the diagonal, and refuses included items that cannot be drawn together.
    pub fn new(law: &Law, work: &Work) -> Result<Self> {
        Self::check_size(law)?;
        let (unit, n) = (UnitDiagonal::new(law.kernel.clone(), work)?, law.kernel.size());
        let mut weighted =
            Self { law: law.clone(), unit, amplitudes: None, log_unit: 0.0, drawable: n };
        if law.is_plain() && n > 0 && weighted.unit.is_level() && weighted.unit.scale(0) > 0.0 {
            weighted.log_unit = -2.0 * weighted.unit.scale(0).ln();
        } else {
            weighted.set_amplitudes()?;
        }
        weighted.check_included(work)?;
        Ok(weighted)
    }

    fn set_amplitudes(&mut self) -> Result<()> {
        let (law, unit) = (&self.law, &self.unit);
        let root = |item| if unit.scale(item) > 0.0 { 1.0 / unit.scale(item) } else { 0.0 };
        let mut amplitudes = memory::collected((0..law.kernel.size()).map(root))?;
        law.include.iter().for_each(|&item| amplitudes[item] = 0.0);
        let mut log_unit = normalise(&mut amplitudes);
        if let Some(quality) = &law.quality {
            for (amplitude, &q) in amplitudes.iter_mut().zip(quality.iter()) {
                let vanishes = *amplitude == 0.0 || q == 0.0;
                *amplitude = if vanishes { 0.0 } else { (*amplitude * q).max(f64::MIN_POSITIVE) };
            }
            log_unit += normalise(&mut amplitudes);
        }
        self.drawable = amplitudes.iter().filter(|&&amplitude| amplitude > 0.0).count();
        (self.log_unit, self.amplitudes) = (2.0 * log_unit, Some(amplitudes));
        Ok(())
    }

    fn check_included(&self, work: &Work) -> Result<()> {
        let (kernel, include) = (&self.law.kernel, &self.law.include);
        if let Some(&item) = include.iter().find(|&&item| self.unit.scale(item) == 0.0) {
            let item = kernel.describe(item);
            return Err(failure!(Infeasible, "{item} is included, but its diagonal entry is 0"));
        }
        if include.len() < 2 || self.is_regular(include, work)? {
            return Ok(());
        }
        let ones = memory::filled(include.len(), 1.0)?;
        let mut pivoted = Pivoted::new(&self.unit, memory::copied(include)?, ones)?;
        while pivoted.extend(include.len() - 1, 1.0, work)? {}
        let redundant =
            (0..include.len()).find(|place| !pivoted.pivots.contains(place)).unwrap_or(0);
        let mut likeness = memory::zeroed(include.len())?;
        self.unit.fill(&include[redundant..=redundant], include, &mut likeness)?;
        let others = (0..include.len()).filter(|&place| place != redundant);
        let nearest = others.max_by(|&a, &b| likeness[a].abs().total_cmp(&likeness[b].abs()));
        Err(self.advised(failure!(
            Infeasible,
            "the included items cannot be drawn together, as their rank is {}: {} adds nothing to \
             the others, and is most like {}",
            pivoted.rank(),
            kernel.describe(include[redundant]),
            kernel.describe(include[nearest.unwrap_or(0)])
        )))
    }

    /// Whether every item has the amplitude 1.
    pub fn is_level(&self) -> bool {
        self.amplitudes.is_none()
    }

    #[inline]
    pub fn amplitude(&self, item: usize) -> f64 {
        self.amplitudes.as_ref().map_or(1.0, |amplitudes| amplitudes[item])
    }

    /// The items of positive amplitude, in order.
    pub fn drawable_items(&self) -> Result<Vec<usize>> {
        let mut items = memory::collected(0..self.law.kernel.size())?;
        items.retain(|&item| self.amplitude(item) > 0.0);
        Ok(items)
    }

    /// A factorisation over the included items and `free`, with the included ones as its pivots.
    pub fn pivoted(&self, free: &[usize], work: &Work) -> Result<Pivoted<'_>> {
        let included = self.law.include.len();
        let mut items = memory::with_capacity(included + free.len())?;
        items.extend(self.law.include.iter().chain(free));
        let mut amplitudes = memory::collected(items.iter().map(|&item| self.amplitude(item)))?;
        amplitudes[..included].fill(1.0);
        let mut pivoted = Pivoted::new(&self.unit, items, amplitudes)?;
        if included > 0 {
            let taken =
                pivoted.pivot_among(&memory::collected(0..included)?, 0.0, included, work)?;
            ensure!(taken == included, Infeasible, "the included items cannot be drawn together");
        }
        Ok(pivoted)
    }

    /// The log minor in `unit` of some items in any order. Rounding is judged on the very numbers
    /// that the kernel's own log determinant would see, so that the two agree on what is singular.
    pub fn log_minor(&self, items: &[usize], work: &Work) -> Result<f64> {
        let set = sorted(items)?;
        let log_scales: f64 = set.iter().map(|&item| self.unit.scale(item).ln()).sum();
        Ok(log_minor_of_entries(&*self.law.kernel, &set, work)? + 2.0 * log_scales)
    }

    /// The logarithm of the weight of a set that starts with the included items.
    pub fn log_weight(&self, set: &[usize], work: &Work) -> Result<f64> {
        let free = &set[self.law.include.len()..];
        let amplitudes: f64 = free.iter().map(|&item| self.amplitude(item).ln()).sum();
        Ok(self.log_minor(set, work)? + 2.0 * amplitudes)
    }

    /// Whether the minor of some items is above the rounding of their entries.
    pub fn is_regular(&self, items: &[usize], work: &Work) -> Result<bool> {
        Ok(self.log_minor(items, work)?.is_finite())
    }

    /// Whether a set has a probability. A kernel may resolve a minor that its entries do not.
    pub fn is_possible(&self, items: &[usize], work: &Work) -> Result<bool> {
        Ok(self.is_regular(items, work)? || self.law.kernel.log_minor(&sorted(items)?)?.is_finite())
    }

    /// Counts one more set that a draw had to discard as not possible, and gives up on too many.
    pub fn count_loss(&self, lost: &mut usize) -> Result<()> {
        *lost += 1;
        if *lost < 200 { Ok(()) } else { Err(self.at_edge()) }
    }

    /// The error for a size at which most sets have minors that are lost in rounding.
    pub fn at_edge(&self) -> Error {
        let subject = match self.law.size {
            Size::Fixed(k) => format!("k = {k}"),
            Size::Any { .. } => "the size of a draw".to_owned(),
        };
        self.advised(failure!(
            Infeasible,
            "{subject} is at the edge of the kernel's numerical rank, where the minors of most sets are lost in rounding"
        ))
    }

    /// Refuses a factorisation that has not found `k` pivots above rounding.
    pub fn require_rank(&self, pivoted: &Pivoted, k: usize, work: &Work) -> Result<()> {
        let (items, factor) = (pivoted.pivot_items()?, pivoted.columns());
        let is_clear =
            |step: &usize| factor[(pivoted.pivots[*step], *step)].powi(2) > Self::DOUBTFUL;
        let mut rank = k.min(items.len());
        let mut clear = (0..rank).take_while(is_clear).count();
        let mut tried = rank;
        while clear < rank {
            if self.is_regular(&items[..tried], work)? {
                clear = tried;
            } else {
                rank = tried - 1;
            }
            tried = (clear + rank).div_ceil(2);
        }
        if rank < k { Err(self.above_rank(rank)) } else { Ok(()) }
    }

    /// The error for a size that a kernel of this rank, included items counted, cannot give.
    pub fn above_rank(&self, rank: usize) -> Error {
        let among = if self.law.quality.is_some() { " on the items that can be drawn" } else { "" };
        let asked = match self.law.size {
            Size::Fixed(k) => format!("k = {k}"),
            Size::Any { expected } => format!("\"expected_size\" is {}", expected.unwrap_or(0.0)),
        };
        self.advised(failure!(
            Infeasible,
            "{asked}, but the kernel's numerical rank{among} is {rank}"
        ))
    }

    fn advised(&self, error: Error) -> Error {
        match self.law.kernel.rank_advice() {
            Some(advice) => error.advise(advice),
            None => error,
        }
    }
}

fn sorted(items: &[usize]) -> Result<Vec<usize>> {
    let mut set = memory::copied(items)?;
    set.sort_unstable();
    Ok(set)
}

/// Divides by the largest value, without letting a positive one vanish, and gives its logarithm.
fn normalise(values: &mut [f64]) -> f64 {
    let largest = values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    for value in values.iter_mut().filter(|value| **value > 0.0) {
        *value = (*value / largest).max(1e-300);
    }
    largest.ln()
}
