//! A law's matrix as F Fᵀ + R, with as few columns in F as the purpose allows.

use std::sync::Arc;

use faer::{MatRef, Par};

use super::decompose::{Columns, Dual, Focus};
use super::outlook::{Allowance, Outlook};
use super::{Spectrum, Weighted};
use crate::error::{ErrorKind, Result, failure};
use crate::kernel::user::spread;
use crate::law::{Law, Size};
use crate::linalg::{self, Pivoted, as_square, log_elementary};
use crate::memory;
use crate::work::Work;

/// Up to this many items, or features, any kernel is decomposed.
const MOST_IN_FULL: usize = 10_000;
/// Beyond it, the factor may have this many columns and this many values.
const MOST_COLUMNS: usize = 1000;
const MOST_VALUES: usize = 1 << 27;

/// A pivoted Cholesky factor whose first columns belong to the included items.
pub(crate) struct Factor {
    pub weighted: Arc<Weighted>,
    /// The item of each row: the included ones, then the others in order.
    items: Vec<usize>,
    amplitudes: Vec<f64>,
    residuals: Vec<f64>,
    values: Vec<f64>,
    pivots: Vec<usize>,
    /// Its decomposition, if that is known already.
    dual: Option<Dual>,
}

/// What a factor leaves out. On a set of k free items R is at most k times its own diagonal D,
/// so F Fᵀ + kD gives every such set at least its true weight.
pub(crate) struct Remainder {
    factor: Factor,
    /// The logarithm of the trace of kD.
    pub log_trace: f64,
}

impl Factor {
    /// The most columns that a factor of this law may have.
    pub fn limit(law: &Law) -> usize {
        let (n, bound) = (law.kernel.size(), law.kernel.rank_bound());
        let held = law.kernel.features().is_some() && bound <= MOST_IN_FULL;
        if n <= MOST_IN_FULL || held { bound } else { bound.min(MOST_COLUMNS).min(MOST_VALUES / n) }
    }

    /// The refusal of a law whose factor needs more columns than the limit.
    pub fn past_limit(law: &Law) -> crate::Error {
        let (n, limit) = (law.kernel.size(), Self::limit(law));
        failure!(
            TooLarge,
            "this needs the kernel's spectrum, whose limit is {MOST_IN_FULL} items or features; \
             with {n} items the numerical rank may be at most {limit}, and it is more"
        )
    }

    /// Factorises until nothing is left or, given a `slack` and a fixed k, until the sets that
    /// use kD weigh about that much beside the others.
    pub fn new(weighted: &Arc<Weighted>, slack: Option<f64>, work: &Work) -> Result<Self> {
        let most = Self::limit(&weighted.law);
        let factor = Self::within(weighted, slack, Allowance { most, patient: most }, work)?;
        factor.ok_or_else(|| Self::past_limit(&weighted.law))
    }

    /// The same, or `None` if that takes more columns than allowed or, below the law's own
    /// [`limit`](Self::limit), looks likely to.
    pub fn within(
        weighted: &Arc<Weighted>,
        slack: Option<f64>,
        allowance: Allowance,
        work: &Work,
    ) -> Result<Option<Self>> {
        let limit = allowance.most;
        if weighted.law.include.len() > limit {
            return Ok(None);
        }
        let free = weighted.drawable_items()?;
        // A few of the items need no more columns than all do, and show a hopeless case quickly.
        for count in [3, 24].map(|times| times * limit.max(1)) {
            if limit >= weighted.law.kernel.rank_bound() || 8 * count > 3 * free.len() {
                break;
            }
            let few = memory::collected(spread(free.len(), count).map(|place| free[place]))?;
            match Self::over(weighted, &few, slack, allowance, work) {
                Ok(None) => return Ok(None),
                Err(error) if error.kind() != ErrorKind::Infeasible => return Err(error),
                _ => {}
            }
        }
        Self::over(weighted, &free, slack, allowance, work)
    }

    fn over(
        weighted: &Arc<Weighted>,
        free: &[usize],
        slack: Option<f64>,
        allowance: Allowance,
        work: &Work,
    ) -> Result<Option<Self>> {
        const GREED: f64 = 0.5;
        let (law, included, limit) = (&weighted.law, weighted.law.include.len(), allowance.most);
        let is_probe = limit < Self::limit(law);
        let mut pivoted = weighted.pivoted(free, work)?;
        pivoted.reserve(limit.min(pivoted.items.len()))?;
        let bound = law.kernel.rank_bound();
        let is_whole = |pivoted: &Pivoted| {
            pivoted.rank() >= bound || pivoted.residuals.iter().all(|&left| left == 0.0)
        };
        let look = |pivoted: &Pivoted| {
            (pivoted.rank(), log_trace(&pivoted.amplitudes, &pivoted.residuals))
        };
        let size = if let Size::Fixed(k) = law.size { k } else { 0 };
        let mut outlook = Outlook::new(allowance, size, look(&pivoted));
        let next_look =
            |pivoted: &Pivoted| if is_probe { limit.min(2 * pivoted.rank() + 24) } else { limit };
        let (mut log_allowed, mut dual) = (f64::NEG_INFINITY, None);

        if let Size::Fixed(k) = law.size {
            let trial = limit.min(2 * k + 32);
            while pivoted.extend(trial.min(next_look(&pivoted)), GREED, work)? {
                if is_probe && outlook.is_hopeless(look(&pivoted)) {
                    return Ok(None);
                }
            }
            if pivoted.rank() < k && !is_whole(&pivoted) {
                return Ok(None);
            }
            weighted.require_rank(&pivoted, k, work)?;
            // e(k) / e(k - 1) only grows with further columns, so these few bound it.
            let can_save =
                k > included && (2 * trial < bound || limit < bound) && !is_whole(&pivoted);
            if let Some(slack) = slack.filter(|_| can_save) {
                let Pivoted { amplitudes, pivots, .. } = &pivoted;
                let decompose = |columns: &Columns| columns.dual(Focus::of(weighted), work);
                let found =
                    with_columns(included, amplitudes, pivoted.columns(), pivots, decompose)?;
                let (k, sums) = (k - included, log_elementary(&found.log_values, k - included)?);
                log_allowed = (slack / k as f64).ln() + sums[k] - sums[k - 1];
                dual = Some(found);
            }
        }
        outlook.log_aim = log_allowed;
        while !is_whole(&pivoted) {
            let (rank, log_left) = look(&pivoted);
            if log_left < log_allowed {
                break;
            }
            if rank >= limit || is_probe && outlook.is_hopeless((rank, log_left)) {
                return Ok(None);
            }
            dual = None;
            if !pivoted.extend(next_look(&pivoted), GREED, work)? {
                pivoted.residuals.fill(0.0);
            }
        }
        if pivoted.rank() >= bound {
            pivoted.residuals.fill(0.0);
        }
        let Pivoted { items, amplitudes, residuals, factor: values, pivots, .. } = pivoted;
        Ok(Some(Self {
            weighted: weighted.clone(),
            items,
            amplitudes,
            residuals,
            values,
            pivots,
            dual,
        }))
    }

    pub fn rank(&self) -> usize {
        self.pivots.len()
    }

    fn columns(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.values, self.items.len(), self.rank())
    }

    /// The spectrum of F Fᵀ given the included items, and the remainder if there is one.
    pub fn into_spectrum(mut self, work: &Work) -> Result<(Spectrum, Option<Remainder>)> {
        let known = self.dual.take();
        let (weighted, law) = (&self.weighted, &self.weighted.law);
        let included = law.include.len();
        let finish = |columns: &Columns| {
            let dual = known.map_or_else(|| columns.dual(Focus::of(weighted), work), Ok)?;
            let vectors = Arc::new(columns.vectors(&dual, work)?);
            Spectrum::scaled(
                weighted,
                dual.log_values,
                vectors,
                memory::copied(&self.items[included..])?,
            )
        };
        let spectrum =
            with_columns(included, &self.amplitudes, self.columns(), &self.pivots, finish)?;
        let log_left = log_trace(&self.amplitudes, &self.residuals);
        let remainder = match law.size {
            Size::Fixed(k) if log_left.is_finite() => {
                let log_trace = log_left + ((k - included) as f64).ln() + weighted.log_unit;
                Some(Remainder { factor: self, log_trace })
            }
            _ => None,
        };
        Ok((spectrum, remainder))
    }
}

/// Hands `finish` the part of a factor that is not the included items'.
fn with_columns<T>(
    included: usize,
    amplitudes: &[f64],
    factor: MatRef<f64>,
    pivots: &[usize],
    finish: impl FnOnce(&Columns) -> Result<T>,
) -> Result<T> {
    let score = |step: usize| amplitudes[pivots[step]] * factor[(pivots[step], step)];
    finish(&Columns {
        values: factor.get(included.., included..),
        row_scales: &amplitudes[included..],
        column_scales: &memory::collected((included..pivots.len()).map(score))?,
    })
}

/// The logarithm of the sum of the residuals, with their amplitudes.
fn log_trace(amplitudes: &[f64], residuals: &[f64]) -> f64 {
    let left = || amplitudes.iter().zip(residuals).filter(|(_, residual)| **residual > 0.0);
    let largest = left().fold(0.0, |largest, (&amplitude, _)| amplitude.max(largest));
    let sum: f64 =
        left().map(|(amplitude, residual)| (amplitude / largest).powi(2) * residual).sum();
    sum.ln() + 2.0 * largest.ln()
}

impl Remainder {
    /// The free items, each with the root of its entry of D, up to a common factor.
    pub fn roots(&self) -> impl ExactSizeIterator<Item = f64> {
        let Factor { amplitudes, residuals, weighted, .. } = &self.factor;
        let roots =
            amplitudes.iter().zip(residuals).map(|(amplitude, left)| amplitude * left.sqrt());
        roots.skip(weighted.law.include.len())
    }

    /// Of the weight that kD adds to the set with these free rows, the share that R really adds.
    pub fn share(&self, free: &[usize], work: &Work) -> Result<f64> {
        linalg::reserve()?;
        let Factor { weighted, items, residuals, .. } = &self.factor;
        let included = weighted.law.include.len();
        let mut rows = memory::with_capacity(included + free.len())?;
        rows.extend((0..included).chain(free.iter().map(|row| row + included)));
        let (size, factor) = (rows.len(), self.factor.columns());
        let mut chosen = memory::with_capacity(memory::area(size, factor.ncols())?)?;
        for column in self.factor.values.chunks_exact(items.len()) {
            chosen.extend(rows.iter().map(|&row| column[row]));
        }
        let mut lower = memory::zeroed(size * size)?;
        let chosen = MatRef::from_row_major_slice(&chosen, factor.ncols(), size);
        linalg::gram(as_square(&mut lower), chosen, Par::Seq);
        let mut upper = memory::copied(&lower)?;
        for (entry, &row) in upper.iter_mut().step_by(size + 1).zip(&rows) {
            *entry += free.len() as f64 * residuals[row];
        }
        let log_det = |mut matrix: Vec<f64>| {
            linalg::log_det_if_definite(&mut matrix, work)
                .map(|found| found.unwrap_or(f64::NEG_INFINITY))
        };
        let set = memory::collected(rows.iter().map(|&row| items[row]))?;
        let (lower, upper) = (log_det(lower)?, log_det(upper)?);
        let truth = weighted.log_minor(&set, work)?;
        Ok(((truth - upper).exp() - (lower - upper).exp()) / -(lower - upper).exp_m1())
    }
}
