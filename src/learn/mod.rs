//! Learning a symmetric kernel from observed sets, and measuring how far it is from another.

mod climb;
mod distance;
mod likelihood;
mod minors;
mod moments;
mod sets;
mod signs;
mod triples;

use std::sync::Arc;

use climb::Summit;
pub use distance::{DistanceOptions, Norm, distance};
use likelihood::Likelihood;
use sets::Sets;

use crate::error::{Result, ensure};
use crate::kernel::classical::Derived;
use crate::kernel::{Form, Kernel};
use crate::linalg::dot;
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options, THREADS};
use crate::work::{Control, Work};

const MOST_ITEMS: usize = 100_000_000;
/// The largest factor, and so the most items of a fit without a rank.
const MOST_RANK: usize = 4096;

/// How a kernel is estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FitMethod {
    /// Maximum likelihood.
    #[default]
    Likelihood,
    /// The method of moments, with the signs recovered from cycles.
    Moments,
}

/// The options of [`fit`].
#[derive(Clone, Debug, Default)]
pub struct FitOptions {
    /// The estimator.
    pub method: FitMethod,
    /// The largest rank allowed; `None` is full.
    pub rank: Option<usize>,
    /// This times the trace of L is taken off the mean log-likelihood.
    pub penalty: f64,
    /// Decides where the search starts.
    pub seed: u64,
    /// The most iterations from a start; `None` runs until the fit converges.
    pub iterations: Option<usize>,
    /// Threads and progress.
    pub control: Control,
}

impl FitOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = {
        use OptionType::{Int, Real, Text};
        &[
            OptionInfo::optional("method", Text, "likelihood", "likelihood or moments"),
            OptionInfo::optional("rank", Int, "full", "the largest rank allowed"),
            OptionInfo::optional(
                "penalty",
                Real,
                "0",
                "this times the trace of L is taken off the mean log-likelihood",
            ),
            OptionInfo::optional("seed", Int, "0", "decides where the search starts"),
            OptionInfo::optional("iterations", Int, "until it converges", "the most iterations"),
            THREADS,
        ]
    };

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("a fit", Self::OPTIONS)?;
        let methods = [("likelihood", FitMethod::Likelihood), ("moments", FitMethod::Moments)];
        Ok(Self {
            method: options.choice("method", &methods)?.unwrap_or_default(),
            rank: options.count("rank")?,
            penalty: options.real("penalty")?.unwrap_or(0.0),
            seed: options.int("seed")?.unwrap_or(0) as u64,
            iterations: options.count("iterations")?,
            control: options.control()?,
        })
    }

    fn check(&self) -> Result<()> {
        let penalty = self.penalty;
        ensure!(
            penalty >= 0.0 && penalty.is_finite(),
            InvalidArgument,
            "option \"penalty\" must be 0 or more, not {penalty}"
        );
        ensure!(self.rank != Some(0), InvalidArgument, "option \"rank\" must be 1 or more");
        ensure!(
            self.method == FitMethod::Likelihood || (penalty == 0.0 && self.iterations.is_none()),
            InvalidArgument,
            "options \"penalty\" and \"iterations\" apply to the likelihood, not to moments"
        );
        Ok(())
    }
}

/// Fits a symmetric L on `n` items to observed sets: set s is `items[offsets[s]..offsets[s + 1]]`.
///
/// The kernel's [`info`](../kernel/trait.Kernel.html#method.info) gives `"log_likelihood"` (the
/// mean over the sets, without the penalty), `"converged"`, `"iterations"`, `"rank"` and
/// `"features"`, an n × rank matrix V with L = VVᵀ.
pub fn fit(
    n: usize,
    offsets: &[usize],
    items: &[usize],
    options: &FitOptions,
) -> Result<Arc<dyn Kernel>> {
    options.check()?;
    ensure!(n > 0, InvalidArgument, "a kernel needs at least one item, but n is 0");
    ensure!(n <= MOST_ITEMS, TooLarge, "n = {n} is past the limit of {MOST_ITEMS} items");
    let work = options.control.start();
    let sets = Sets::new(n, offsets, items, options.rank, &work)?;
    let rank = options.rank.unwrap_or(n).min(sets.seen.len());
    ensure!(
        rank <= MOST_RANK,
        TooLarge,
        "a fit of rank {rank} is past the limit of {MOST_RANK}; set a smaller \"rank\""
    );
    // Items that were never seen keep rows of zeros, which is their maximum likelihood.
    let columns = rank.max(1);
    let mut features = memory::zeroed(memory::area(n, columns)?)?;
    let summit = estimate(&sets, rank, options, &work)?;
    for (&item, row) in sets.seen.iter().zip(summit.point.chunks_exact(columns)) {
        features[item * columns..][..columns].copy_from_slice(row);
    }
    let log_likelihood = summit.value + options.penalty * dot(&summit.point, &summit.point);
    let kernel = Derived::from_features("fitted", Form::Likelihood, features, columns)?
        .with_fact("rank", columns as f64)
        .with_fact("log_likelihood", log_likelihood)
        .with_fact("converged", summit.converged.into())
        .with_fact("iterations", summit.iterations as f64);
    Ok(Arc::new(kernel))
}

fn estimate(sets: &Sets, rank: usize, options: &FitOptions, work: &Work) -> Result<Summit> {
    let (point, value) = match options.method {
        // Every set is empty, which L = 0 predicts with certainty.
        _ if rank == 0 => (Vec::new(), 0.0),
        FitMethod::Likelihood => return likelihood::fit(sets, rank, options, work),
        FitMethod::Moments => {
            let point = moments::factor(sets, rank, work)?;
            let value = Likelihood::new(sets, rank, 0.0, work)?.value(&point, work)?;
            (point, value)
        }
    };
    Ok(Summit { point, value, iterations: 0, converged: true })
}
