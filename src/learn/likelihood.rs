//! Maximum likelihood over a factor V of L = VVᵀ, with one row an item.

use faer::{Accum, MatMut, MatRef};
use rand_distr::{Distribution, StandardNormal};

use super::climb::{Objective, Summit, climb};
use super::minors::Minors;
use super::sets::Sets;
use super::triples::{self, Triples};
use super::{FitOptions, moments};
use crate::error::Result;
use crate::linalg::square::{Square, multiply};
use crate::linalg::{axpy, dot};
use crate::memory;
use crate::random::{Stream, stream};
use crate::work::Work;

/// The fit has converged when ten iterations gain less than this, in the log-likelihood of all
/// the data, for each parameter. Noise in the data is worth about a half.
const GAIN_PER_PARAMETER: f64 = 3e-7;
/// A set whose rows of V are dependent has probability 0, so at a low rank each set walls off a
/// part of the space. These shares of each item's frequency, added in turn to the diagonal of the
/// sets' minors, let a climb through the walls until it is near the top.
const RIDGES: [f64; 3] = [0.5, 0.1, 0.01];
/// How much sooner a climb with a ridge ends.
const LOOSENESS: f64 = 100.0;
/// Wrong signs make local maxima, so a problem gets several starts if they cost this much in all,
/// in multiplications an evaluation. A limited rank has more of them, and so more starts.
const BUDGET_FOR_STARTS: f64 = 4e5;
const BUDGET_AT_LOW_RANK: f64 = 1.5e7;
const MOST_STARTS: f64 = 8.0;
/// Two summits are the same if the log-likelihood of all the data differs by less than this.
const SAME_SUMMIT: f64 = 0.5;
/// The most items for which a start by moments is worth its eigenvectors.
const MOST_INFORMED: usize = 1024;
/// How often the signs are chosen afresh, while that helps.
const MOST_ROUNDS: usize = 6;

/// The mean log-likelihood, less the penalty.
pub(super) struct Likelihood {
    minors: Minors,
    penalty: f64,
    /// I + VᵀV at the last point, which gives the normaliser.
    dual: Square,
    /// Its inverse, which multiplies V in the gradient of the normaliser.
    pull: Square,
}

impl Likelihood {
    pub fn new(sets: &Sets, rank: usize, penalty: f64, work: &Work) -> Result<Self> {
        let (dual, pull) = (Square::zeros(rank)?, Square::zeros(rank)?);
        Ok(Self { minors: Minors::new(sets, work)?, penalty, dual, pull })
    }

    pub fn value(&mut self, point: &[f64], work: &Work) -> Result<f64> {
        self.evaluate(point, &mut memory::zeroed(point.len())?, work)
    }

    /// Climbs from a start that knows nothing, lowering a ridge on the way.
    fn climb_from_afar(
        &mut self,
        mut point: Vec<f64>,
        frequency: &[f64],
        tolerance: f64,
        limit: Option<usize>,
        work: &Work,
    ) -> Result<Summit> {
        let mut iterations = 0;
        for share in RIDGES {
            self.minors.ridge.iter_mut().zip(frequency).for_each(|(ridge, p)| *ridge = share * p);
            let part = limit.map(|limit| limit / (4 * RIDGES.len()));
            let summit = climb(self, point, LOOSENESS * tolerance, part, work)?;
            (point, iterations) = (summit.point, iterations + summit.iterations);
        }
        self.minors.ridge.fill(0.0);
        let summit = climb(self, point, tolerance, limit.map(|limit| limit - iterations), work)?;
        Ok(Summit { iterations: iterations + summit.iterations, ..summit })
    }

    /// K = V(I + VᵀV)⁻¹Vᵀ.
    fn marginal(&mut self, point: &[f64], work: &Work) -> Result<Square> {
        self.value(point, work)?;
        let (factor, mut pulled) = (self.rows(point), memory::zeroed(point.len())?);
        multiply(self.rows_mut(&mut pulled), Accum::Replace, factor, self.pull.view(), 1.0, work)?;
        let mut marginal = Square::zeros(factor.nrows())?;
        multiply(
            marginal.view_mut(),
            Accum::Replace,
            self.rows(&pulled),
            factor.transpose(),
            1.0,
            work,
        )?;
        Ok(marginal)
    }

    fn rows<'a>(&self, values: &'a [f64]) -> MatRef<'a, f64> {
        MatRef::from_row_major_slice(values, values.len() / self.dual.size, self.dual.size)
    }

    fn rows_mut<'a>(&self, values: &'a mut [f64]) -> MatMut<'a, f64> {
        let items = values.len() / self.dual.size;
        MatMut::from_row_major_slice_mut(values, items, self.dual.size)
    }
}

impl Objective for Likelihood {
    fn evaluate(&mut self, point: &[f64], gradient: &mut [f64], work: &Work) -> Result<f64> {
        let factor = self.rows(point);
        multiply(self.dual.view_mut(), Accum::Replace, factor.transpose(), factor, 1.0, work)?;
        self.dual.add_to_diagonal(1.0);
        let Some(normaliser) = self.dual.invert_definite(&mut self.pull, work)? else {
            return Ok(f64::NEG_INFINITY);
        };
        multiply(self.rows_mut(gradient), Accum::Replace, factor, self.pull.view(), -2.0, work)?;
        axpy(-2.0 * self.penalty, point, gradient);
        let minors = self.minors.evaluate(point, gradient, work)?;
        Ok(minors - normaliser - self.penalty * dot(point, point))
    }

    fn precondition(&self, vector: &[f64], out: &mut [f64], work: &Work) -> Result<()> {
        multiply(self.rows_mut(out), Accum::Replace, self.rows(vector), self.dual.view(), 1.0, work)
    }
}

/// The best summit of one or several starts.
pub(super) fn fit(sets: &Sets, rank: usize, options: &FitOptions, work: &Work) -> Result<Summit> {
    let items = sets.seen.len();
    let parameters = memory::area(items, rank)? as f64;
    let tolerance = GAIN_PER_PARAMETER * parameters / sets.observations;
    let inversions: f64 = sets.iter().map(|(set, _)| 20.0 + (set.len() as f64).powi(3)).sum();
    let budget = if rank < items { BUDGET_AT_LOW_RANK } else { BUDGET_FOR_STARTS };
    let starts = (budget / (inversions + parameters * rank as f64)).clamp(1.0, MOST_STARTS);

    let mut likelihood = Likelihood::new(sets, rank, options.penalty, work)?;
    let ascend = |likelihood: &mut Likelihood, start| {
        climb(likelihood, start, tolerance, options.iterations, work)
    };
    let explore = |likelihood: &mut Likelihood, start| {
        likelihood.climb_from_afar(start, &sets.frequency, tolerance, options.iterations, work)
    };
    let random = |number| random_start(sets, rank, stream(options.seed, number), work);
    let higher = |a: Summit, b: Summit| if b.value > a.value { b } else { a };
    let first = random(0)?;
    let informed = informed_start(&mut likelihood, sets, &first, work)?;
    let mut best = explore(&mut likelihood, first)?;
    for number in 1..starts as u64 {
        let other = explore(&mut likelihood, random(number)?)?;
        let confirmed = (other.value - best.value).abs() * sets.observations < SAME_SUMMIT;
        best = higher(best, other);
        if confirmed {
            break;
        }
    }
    if let Some(start) = informed {
        best = higher(best, ascend(&mut likelihood, start)?);
    }
    if items > triples::MOST_ITEMS {
        return Ok(best);
    }
    // New signs for the sizes that the pairs give, and then for those of the best fit so far.
    let triples = Triples::new(sets, work)?;
    let mut marginal = moments::magnitudes(sets, 0.0, work)?;
    for round in 0..MOST_ROUNDS {
        let start = moments::factor_of(&triples.sign(&marginal, work)?, sets, rank, work)?;
        let before = best.value;
        best = higher(best, ascend(&mut likelihood, start)?);
        if round > 0 && best.value < before + 0.1 / sets.observations {
            break;
        }
        marginal = likelihood.marginal(&best.point, work)?;
    }
    Ok(best)
}

/// The estimate by moments, if the data are rich enough for it to beat a `random` start.
fn informed_start(
    likelihood: &mut Likelihood,
    sets: &Sets,
    random: &[f64],
    work: &Work,
) -> Result<Option<Vec<f64>>> {
    let (items, rank) = (sets.seen.len(), likelihood.dual.size);
    if items > MOST_INFORMED.min(4 * rank) {
        return Ok(None);
    }
    let mut start = moments::factor(sets, rank, work)?;
    let promising = likelihood.value(&start, work)? > likelihood.value(random, work)?;
    // Entries of exactly 0 would be a saddle.
    axpy(0.01, random, &mut start);
    Ok(promising.then_some(start))
}

/// Random directions, as long as independent items would have them. The diagonal kernel itself is
/// a saddle, where the gradient of every other entry vanishes.
fn random_start(sets: &Sets, rank: usize, mut stream: Stream, work: &Work) -> Result<Vec<f64>> {
    let mut factor: Vec<f64> = memory::zeroed(sets.seen.len() * rank)?;
    for (row, &frequency) in factor.chunks_exact_mut(rank).zip(&sets.frequency) {
        work.tick("fitting", 0, 0)?;
        row.fill_with(|| StandardNormal.sample(&mut stream));
        let odds = frequency / (1.0 - frequency).max(1.0 / (sets.observations + 1.0));
        let scale = (odds / dot(row, row)).sqrt();
        row.iter_mut().for_each(|value| *value *= scale);
    }
    Ok(factor)
}
