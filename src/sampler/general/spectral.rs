//! `spectral`: exact draws from the eigenvectors.
//!
//! At a fixed k only a low-rank part F Fᵀ of the kernel is decomposed. Sets are proposed from
//! F Fᵀ + kD, where D is the diagonal of what is left: t items come from kD, and k - t from F Fᵀ.
//! A set with t = 0 is accepted at once, and any other with the probability that makes up its
//! true weight. So draws are exact however much is left, and quick if that is little.

use std::sync::Arc;

use rand::RngExt;

use super::PRODUCT;
use super::alias::Alias;
use super::projection::Projection;
use super::size::typical_size;
use super::tables::{Chosen, Tables};
use crate::error::{Result, failure};
use crate::infer::general::{Allowance, Factor, Remainder, Spectrum, Weighted};
use crate::law::{Law, Size};
use crate::linalg::rounding_floor;
use crate::memory::{self, Grow};
use crate::random::{Stream, stream};
use crate::sampler::method::{Method, Plan, Request};
use crate::work::Work;

/// A factor with more values than this, of a kernel that holds no features, must be far faster.
const MODEST_VALUES: usize = 1 << 25;
/// The share of the cost that is left once there is a factor.
const UNPAID: f64 = 0.8;

/// Offers the cost of a kernel of full rank, without looking at it.
pub(super) fn plan<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let (law, limit) = (&request.law, Factor::limit(&request.law));
    Weighted::check_size(law)?;
    let seconds = match only_size(law) {
        Some(k) => {
            let (k, cost) = (k as f64, law.kernel.cost());
            k * (cost.row + k * (cost.entry + 0.2 * k * PRODUCT))
        }
        None if limit < law.kernel.rank_bound() => return Err(Factor::past_limit(law)),
        None => {
            let unseen = seconds(request, limit, None);
            seconds(request, limit, typical_size(request, to_beat.min(unseen), work)?)
        }
    };
    let build = move |work: &Work| build(request, Arc::new(Weighted::new(law, work)?), work);
    Ok(Plan { seconds, error_bound: 0.0, build: Box::new(build) })
}

/// k, if it leaves no choice: just the included items, or all that are not excluded.
pub(super) fn only_size(law: &Law) -> Option<usize> {
    let Size::Fixed(k) = law.size else { return None };
    let mut allowed = (0..law.kernel.size()).filter(|&item| law.quality_of(item) > 0.0);
    (k == law.include.len() || allowed.nth(k).is_none()).then_some(k)
}

/// The method, with as many columns as the limits allow.
fn build(request: &Request, weighted: Arc<Weighted>, work: &Work) -> Result<Box<dyn Method>> {
    let law = &request.law;
    if let Some(k) = only_size(law) {
        let is_taken = |item: &usize| law.quality_of(*item) > 0.0;
        let include = match k == law.include.len() {
            true => memory::copied(&law.include)?,
            false => memory::collected((0..law.kernel.size()).filter(is_taken))?,
        };
        if k == law.include.len() || weighted.is_possible(&include, work)? {
            let request = Request { law: Law { include, ..law.clone() }, ..request.clone() };
            let nothing = Spectrum::from_eigenpairs(&request.law, &[], Arc::default(), Vec::new())?;
            return method(&request, nothing, work);
        }
    }
    if let Some(spectrum) = Spectrum::of_features(&weighted, work)? {
        return method(request, spectrum, work);
    }
    from_factor(request, Factor::new(&weighted, Some(slack(request)), work)?, work)
}

/// Factorises for as long as that could still beat the best offer, in case few columns will do.
pub(super) fn plan_low_rank<'a>(
    request: &'a Request,
    to_beat: f64,
    work: &Work,
) -> Result<Plan<'a>> {
    let (law, limit) = (&request.law, Factor::limit(&request.law));
    let least = match law.size {
        Size::Fixed(k) => k,
        Size::Any { .. } => 1,
    };
    let typical = typical_size(request, to_beat, work)?;
    let seconds = |rank| seconds(request, rank, typical);
    let most = most_tried(request, to_beat, typical);
    // Unless the fewest likely columns win clearly, only a glance is worth the risk.
    let is_likely = 2.0 * UNPAID * seconds(limit.min(3 * least + 32)) <= to_beat;
    let patient = if is_likely { columns_within(law, 0.12 * to_beat) } else { 0 };
    let glance = columns_within(law, 0.06 * to_beat);
    let hopeless = !is_likely && (most < least + 32 || glance < law.include.len() + 16);
    // If all the columns are the best offer, it finds a low rank for itself.
    if hopeless || (limit == law.kernel.rank_bound() && seconds(limit) <= to_beat) {
        return Err(failure!(Unsupported, "method \"spectral\" would be slower"));
    }
    let weighted = Arc::new(Weighted::new(law, work)?);
    let factor =
        Factor::within(&weighted, Some(slack(request)), Allowance { most, patient }, work)?;
    let factor = factor.ok_or_else(|| Factor::past_limit(law))?;
    let seconds = UNPAID * seconds(factor.rank());
    let build = move |work: &Work| from_factor(request, factor, work);
    Ok(Plan { seconds, error_bound: 0.0, build: Box::new(build) })
}

/// The most columns that could beat an offer, and whose failure would cost well under it.
pub(in crate::sampler) fn most_tried(
    request: &Request,
    to_beat: f64,
    typical: Option<f64>,
) -> usize {
    let limit = columns_within(&request.law, 0.3 * to_beat);
    highest_rank(limit, |rank| seconds(request, rank, typical) <= to_beat)
}

fn columns_within(law: &Law, seconds: f64) -> usize {
    highest_rank(Factor::limit(law), |rank| factor_seconds(law, rank) <= seconds)
}

/// The highest rank up to `limit` of which something holds, given that it holds of all below it.
fn highest_rank(limit: usize, holds: impl Fn(usize) -> bool) -> usize {
    let steps = (0..=limit.max(1).ilog2()).rev().map(|bit| 1 << bit);
    steps.fold(
        0,
        |rank, step| if rank + step <= limit && holds(rank + step) { rank + step } else { rank },
    )
}

/// How often, about, a proposal may need the remainder. More draws pay for more columns.
fn slack(request: &Request) -> f64 {
    (4.0 / request.draws.sqrt()).clamp(0.05, 2.5)
}

/// The time for a factor of `rank` columns, its eigenvectors and the draws.
pub(crate) fn seconds(request: &Request, rank: usize, typical: Option<f64>) -> f64 {
    let kernel = &request.law.kernel;
    let (n, r) = (kernel.size() as f64, rank as f64);
    let mut set_up =
        5e-6 + n * r * (6e-9 + 1.5 * r * PRODUCT) + r * (1e-6 + r * (4e-8 + r * 1e-10));
    let is_held = kernel.features().is_some_and(|table| table.columns() == rank);
    if !is_held || !request.law.include.is_empty() {
        set_up += factor_seconds(&request.law, rank);
        if kernel.size() > 10_000 && kernel.size().saturating_mul(rank) > MODEST_VALUES {
            set_up *= 10.0;
        }
    }
    // Each vector that is ever chosen gets a table.
    let tables =
        if let Size::Fixed(k) = request.law.size { r.min(k as f64 * request.draws) } else { r };

    set_up + n * tables * 8e-9 + request.draws * sized_draw_seconds(&request.law, rank, typical)
}

fn factor_seconds(law: &Law, rank: usize) -> f64 {
    let (n, r, cost) = (law.kernel.size() as f64, rank as f64, law.kernel.cost());
    // Each column is first worked out alone, on some dozens of candidates.
    law.kernel.diagonal_seconds()
        + r * (2e-6 + cost.row + (n + 4.0 * n.min(64.0)) * cost.entry + 0.5 * n * r * PRODUCT)
}

/// The time for one draw from `rank` eigenvectors.
pub(crate) fn draw_seconds(law: &Law, rank: usize) -> f64 {
    sized_draw_seconds(law, rank, None)
}

fn sized_draw_seconds(law: &Law, rank: usize, typical: Option<f64>) -> f64 {
    let k = match law.size {
        Size::Fixed(k) => (k - law.include.len()) as f64,
        Size::Any { expected } => expected.or(typical).unwrap_or(rank as f64 / 4.0),
    };
    2e-9 * rank as f64 + Projection::seconds(k)
}

/// The method, on a spectrum of the request's law.
pub(crate) fn method(
    request: &Request,
    spectrum: Spectrum,
    work: &Work,
) -> Result<Box<dyn Method>> {
    Ok(Box::new(Spectral::on(Arc::new(Shared::new(request, spectrum, work)?))))
}

fn from_factor(request: &Request, factor: Factor, work: &Work) -> Result<Box<dyn Method>> {
    let weighted = factor.weighted.clone();
    let (spectrum, remainder) = factor.into_spectrum(work)?;
    let correction =
        remainder.map(|remainder| Correction::new(remainder, &spectrum)).transpose()?;
    let risk = risk_of_rounding(&weighted, &spectrum);
    // Nothing bounds what the free items leave of an included one.
    let judge = (risk > 1e-7 || !request.law.include.is_empty()).then(|| weighted.clone());
    let shared = Shared { correction, judge, ..Shared::new(request, spectrum, work)? };
    let mut method = Spectral::on(Arc::new(shared));
    if risk > 0.1 && method.loses_most_sets(&weighted, work)? {
        return Err(weighted.at_edge());
    }
    Ok(Box::new(method))
}

/// A bound on the chance that a draw has a free item of which the others leave only rounding.
fn risk_of_rounding(weighted: &Weighted, spectrum: &Spectrum) -> f64 {
    let items = spectrum.items.iter();
    let trace: f64 = items.map(|&item| weighted.amplitude(item).powi(2)).sum();
    let (size, log_z) = match spectrum.log_sums() {
        sums @ [.., fewer, all] => (sums.len(), fewer - all),
        _ => (spectrum.rank, spectrum.log_scale),
    };
    rounding_floor(size) * trace * (log_z + weighted.log_unit).exp()
}

/// The part of a proposal that comes from kD.
struct Correction {
    remainder: Remainder,
    /// The law of t.
    counts: Alias,
    /// The law of each of the t rows.
    rows: Alias,
}

impl Correction {
    fn new(remainder: Remainder, spectrum: &Spectrum) -> Result<Self> {
        let sums = spectrum.log_sums();
        let mut log_term = 0.0;
        let weights = sums.iter().rev().enumerate().map(|(count, sum)| {
            let weight = (log_term + sum - spectrum.log_total).exp();
            log_term += remainder.log_trace - ((count + 1) as f64).ln();
            weight
        });
        let counts = Alias::new(weights)?;
        let largest = remainder.roots().fold(0.0, f64::max);
        let rows = Alias::new(remainder.roots().map(|root| (root / largest).powi(2)))?;
        Ok(Self { remainder, counts, rows })
    }
}

struct Shared {
    include: Vec<usize>,
    tables: Tables,
    correction: Option<Correction>,
    /// Present if a set might have a minor that is lost in rounding. It is then drawn again.
    judge: Option<Arc<Weighted>>,
}

impl Shared {
    fn new(request: &Request, spectrum: Spectrum, work: &Work) -> Result<Self> {
        let (include, tables) =
            (memory::copied(&request.law.include)?, Tables::new(spectrum, request.draws, work)?);
        Ok(Self { include, tables, correction: None, judge: None })
    }
}

struct Spectral {
    shared: Arc<Shared>,
    projection: Projection,
    chosen: Vec<usize>,
}

impl Spectral {
    fn on(shared: Arc<Shared>) -> Self {
        Self { shared, projection: Projection::default(), chosen: Vec::new() }
    }

    /// Fills `out` with a draw that has not been judged.
    fn propose(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let Shared { include, tables, correction, .. } = &*self.shared;
        loop {
            let extra = correction.as_ref().map_or(0, |correction| correction.counts.draw(stream));
            self.chosen.clear();
            self.chosen.make_room(tables.spectrum.rank)?;
            tables.spectrum.choose(extra, stream, &mut self.chosen);
            out.clear();
            out.make_room(include.len() + self.chosen.len() + extra)?;
            self.projection.draw(&Chosen { tables, vectors: &self.chosen }, stream, work, out)?;
            let Some(correction) = correction.as_ref().filter(|_| extra > 0) else { break };
            out.extend((0..extra).map(|_| correction.rows.draw(stream)));
            out.sort_unstable();
            let distinct = out.windows(2).all(|pair| pair[0] < pair[1]);
            if distinct && stream.random::<f64>() < correction.remainder.share(out, work)? {
                break;
            }
        }
        out.iter_mut().for_each(|row| *row = tables.spectrum.items[*row]);
        out.extend(include);
        Ok(())
    }

    /// Whether, in a pilot on a stream of its own, the lost sets get well ahead of the others.
    fn loses_most_sets(&mut self, weighted: &Weighted, work: &Work) -> Result<bool> {
        let (mut stream, mut set, mut lead) = (stream(0, 0), Vec::new(), 0);
        while (-2..6).contains(&lead) {
            self.propose(&mut stream, work, &mut set)?;
            lead += if weighted.is_possible(&set, work)? { -1 } else { 1 };
        }
        Ok(lead > 0)
    }
}

impl Method for Spectral {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let mut lost = 0;
        loop {
            self.propose(stream, work, out)?;
            match &self.shared.judge {
                Some(weighted) if !weighted.is_possible(out, work)? => {
                    weighted.count_loss(&mut lost)?
                }
                _ => return Ok(()),
            }
        }
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self::on(self.shared.clone())))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}
