//! A law as a mixture of projections: choose eigenvectors, then one item for each.

use std::sync::Arc;

use rand::RngExt;

use super::decompose::{Columns, Focus};
use super::{Factor, Weighted};
use crate::error::{Result, ensure};
use crate::law::{Law, Size};
use crate::linalg::{Selection, log_add, logistic};
use crate::memory;
use crate::random::Stream;
use crate::scaling::{Aim, Moments, tune};
use crate::work::Work;

/// The eigenpairs of a law's matrix, given its included items, and the law of those chosen.
pub(crate) struct Spectrum {
    /// The item of each row of `vectors`.
    pub items: Vec<usize>,
    /// Orthonormal columns, row after row.
    vectors: Arc<Vec<f64>>,
    /// How many vectors there are.
    pub rank: usize,
    /// How many of the first vectors are always chosen.
    certain: usize,
    mixture: Mixture,
    /// The logarithm of the factor that `expected_size` puts on L.
    pub log_scale: f64,
    /// The logarithm of the sum of all the sets' weights, over that of the included items.
    pub log_total: f64,
}

enum Mixture {
    Fixed { selection: Selection, count: usize },
    Coins(Vec<f64>),
}

impl Spectrum {
    /// The whole spectrum of any law of power 1.
    pub fn of(law: &Law, work: &Work) -> Result<Self> {
        let weighted = Arc::new(Weighted::new(law, work)?);
        if let Some(spectrum) = Self::of_features(&weighted, work)? {
            return Ok(spectrum);
        }
        Ok(Factor::new(&weighted, None, work)?.into_spectrum(work)?.0)
    }

    /// The spectrum straight from the kernel's features, if it has few and they are well conditioned.
    pub fn of_features(weighted: &Weighted, work: &Work) -> Result<Option<Self>> {
        let (law, n) = (&weighted.law, weighted.law.kernel.size());
        let usable = |table: &&crate::kernel::Table| {
            law.include.is_empty()
                && (1..=weighted.drawable.min(Factor::limit(law))).contains(&table.columns())
        };
        let Some(table) = law.kernel.features().filter(usable) else { return Ok(None) };
        let scale = |item| weighted.amplitude(item) * weighted.unit.scale(item);
        let columns = Columns {
            values: table.view(),
            row_scales: &memory::collected((0..n).map(scale))?,
            column_scales: &memory::filled(table.columns(), 1.0)?,
        };
        let Some(dual) = columns.dual_if_well_conditioned(Focus::of(weighted), work)? else {
            return Ok(None);
        };
        let vectors = Arc::new(columns.vectors(&dual, work)?);
        Self::scaled(weighted, dual.log_values, vectors, memory::collected(0..n)?).map(Some)
    }

    /// From eigenvalues in units of the amplitudes.
    pub(super) fn scaled(
        weighted: &Weighted,
        mut log_values: Vec<f64>,
        vectors: Arc<Vec<f64>>,
        items: Vec<usize>,
    ) -> Result<Self> {
        let included = weighted.law.include.len();
        if !reaches(weighted.law.size, included, included + log_values.len()) {
            return Err(weighted.above_rank(included + log_values.len()));
        }
        log_values.iter_mut().for_each(|value| *value += weighted.log_unit);
        Self::from_eigenpairs(&weighted.law, &log_values, vectors, items)
    }

    /// From the eigenpairs of a law's matrix, after its quality and given its included items.
    /// `vectors` has a row for each of `items` and a column for each value. The values' logarithms
    /// are finite, but for any leading infinite ones, whose vectors are always chosen.
    pub fn from_eigenpairs(
        law: &Law,
        log_values: &[f64],
        vectors: Arc<Vec<f64>>,
        items: Vec<usize>,
    ) -> Result<Self> {
        let rank = log_values.len();
        let certain = log_values.iter().take_while(|&&value| value == f64::INFINITY).count();
        let (log_values, least) = (&log_values[certain..], law.include.len() + certain);
        ensure!(
            reaches(law.size, least, least + log_values.len()),
            Infeasible,
            "draws of this kernel have at least {least} items and at most its rank, {}",
            least + log_values.len()
        );
        let (mixture, log_scale, log_total) = match law.size {
            Size::Fixed(k) => {
                let (selection, count) = (Selection::new(log_values, k - least)?, k - least);
                let log_total = selection.log_sums[count];
                (Mixture::Fixed { selection, count }, 0.0, log_total)
            }
            Size::Any { expected } => {
                let log_scale = match expected {
                    Some(mean) => scale_for_mean(log_values, mean - least as f64)?,
                    None => 0.0,
                };
                let odds = || log_values.iter().map(|value| value + log_scale);
                let coins = Mixture::Coins(memory::collected(odds().map(logistic))?);
                (coins, log_scale, odds().map(|odds| log_add(0.0, odds)).sum())
            }
        };
        Ok(Self { items, vectors, rank, certain, mixture, log_scale, log_total })
    }

    /// The entries of all the vectors in one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.vectors[row * self.rank..][..self.rank]
    }

    /// At a fixed k, ln e₀ to ln eₖ of the values, k counting only the vectors that are not certain.
    pub fn log_sums(&self) -> &[f64] {
        match &self.mixture {
            Mixture::Fixed { selection, .. } => &selection.log_sums,
            Mixture::Coins(_) => &[],
        }
    }

    /// Appends the vectors of one draw, in order: at a fixed k, `fewer` than the law asks for.
    pub fn choose(&self, fewer: usize, stream: &mut Stream, chosen: &mut Vec<usize>) {
        chosen.extend(0..self.certain);
        match &self.mixture {
            Mixture::Fixed { selection, count } => {
                selection.choose(count - fewer, stream, |place| chosen.push(self.certain + place));
            }
            Mixture::Coins(chances) => {
                let heads = (self.certain..)
                    .zip(chances)
                    .filter(|(_, chance)| stream.random::<f64>() < **chance);
                chosen.extend(heads.map(|(vector, _)| vector));
            }
        }
    }

    /// Each vector's probability of being chosen.
    pub fn chances(&self) -> Result<Vec<f64>> {
        let mut chances = memory::filled(self.rank, 1.0)?;
        match &self.mixture {
            Mixture::Fixed { selection, count } => {
                chances[self.certain..].copy_from_slice(&selection.inclusion(*count)?)
            }
            Mixture::Coins(coins) => chances[self.certain..].copy_from_slice(coins),
        }
        Ok(chances)
    }

    /// Fills `out` with each item's probability of being drawn.
    pub fn inclusion(&self, law: &Law, out: &mut [f64]) -> Result<()> {
        let chances = self.chances()?;
        out.fill(0.0);
        for (row, &item) in self.items.iter().enumerate() {
            let terms = self.row(row).iter().zip(&chances).map(|(x, chance)| x * x * chance);
            out[item] = terms.fold(0.0, |sum, term| sum + term).min(1.0);
        }
        law.include.iter().for_each(|&item| out[item] = 1.0);
        Ok(())
    }
}

/// The ln z at which coins with odds z × value have this many successes on average.
fn scale_for_mean(log_values: &[f64], mean: f64) -> Result<f64> {
    // The search is for an offset, which keeps its precision however far the start is from 0.
    let start = -log_values[mean as usize];
    ensure!(
        start.abs() <= 1e9,
        TooLarge,
        "this \"expected_size\" needs eigenvalues too small for double precision to scale; lower it"
    );
    let moments = |offset: f64| {
        let chances = || log_values.iter().map(|value| logistic(value + start + offset));
        Ok(Moments { mean: chances().sum(), variance: chances().map(|p| p * (1.0 - p)).sum() })
    };
    Ok(start + tune(Aim::Mean(mean), log_values.len(), 0.0, f64::INFINITY, moments)?.0)
}

/// Whether sets of `least` to `most` items can have this size, or this mean size.
fn reaches(size: Size, least: usize, most: usize) -> bool {
    match size {
        Size::Fixed(k) => (least..=most).contains(&k),
        Size::Any { expected } => {
            expected.is_none_or(|mean| (least as f64) < mean && mean < most as f64)
        }
    }
}
