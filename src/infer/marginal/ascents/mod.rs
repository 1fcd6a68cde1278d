//! The probabilities of ascents. Their matrix is so far from normal that it cannot be scaled to
//! an unusual size, so these come from counting sequences.

pub(super) mod eulerian;
pub(crate) mod ranks;

use num_complex::Complex64;
use ranks::Steps;

use super::dense::{certain, still_wanted};
use super::{best, dense};
use crate::error::{Result, ensure};
use crate::infer::{Probabilities, Solver};
use crate::kernel::classical::Ascents;
use crate::law::{Law, Size};
use crate::linalg::log_add;
use crate::memory;
use crate::work::Work;

pub(super) const SOLVER: Solver = Solver { applies, probabilities, best };

/// The probability of a set takes n² steps.
const MOST_FOR_A_SET: usize = 50_000;

pub(crate) fn applies(law: &Law) -> bool {
    law.kernel.downcast_ref::<Ascents>().is_some()
}

/// Whether the law is that of a uniform permutation, perhaps given its number of ascents.
pub(crate) fn is_uniform(law: &Law) -> bool {
    law.quality.is_none()
        && law.include.is_empty()
        && !matches!(law.size, Size::Any { expected: Some(_) })
}

fn fixed_size(law: &Law) -> Option<usize> {
    still_wanted(law).map(|wanted| wanted + law.include.len())
}

fn probabilities(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    let (n, k) = (law.kernel.size(), fixed_size(law));
    if is_uniform(law) {
        return Ok(Box::new(Uniform { n, k, log_chance: None }));
    }
    if ranks::check_limit(law).is_err() {
        return dense::probabilities(law, work);
    }
    let steps = Steps::new(law, work)?;
    let terms = k.map_or_else(|| Ok(vec![(0.0, 1.0.into())]), |k| steps.terms(k, work))?;
    let chance = terms.iter().map(|(_, term)| term.re).sum();
    Ok(Box::new(Weighted { log_total: steps.log_total(work)?, steps, terms, chance }))
}

/// The log-probability that a uniform permutation rises at just these steps.
fn log_pattern(n: usize, set: &[usize], work: &Work) -> Result<f64> {
    ensure!(
        n <= MOST_FOR_A_SET,
        TooLarge,
        "a set of ascents has a probability up to {MOST_FOR_A_SET} steps"
    );
    let odds = (0..n).map(|step| certain(set.binary_search(&step).is_ok()));
    Steps(memory::collected(odds)?).log_total(work)
}

struct Uniform {
    n: usize,
    k: Option<usize>,
    log_chance: Option<f64>,
}

impl Probabilities for Uniform {
    fn log_probability(&mut self, set: &[usize], work: &Work) -> Result<f64> {
        let pattern = log_pattern(self.n, set, work)?;
        if let (Some(k), None) = (self.k, self.log_chance) {
            self.log_chance = Some(eulerian::log_chance(self.n, k, work)?);
        }
        Ok((pattern - self.log_chance.unwrap_or(0.0)).min(0.0))
    }

    fn inclusion(&mut self, out: &mut [f64], work: &Work) -> Result<()> {
        out.fill(0.5);
        self.k.map_or(Ok(()), |k| eulerian::inclusion(k, out, work))
    }
}

struct Weighted {
    steps: Steps,
    log_total: f64,
    terms: Vec<(f64, Complex64)>,
    /// The probability of the fixed size.
    chance: f64,
}

impl Probabilities for Weighted {
    fn log_probability(&mut self, set: &[usize], work: &Work) -> Result<f64> {
        let log_share = |(step, &odds): (usize, &f64)| {
            -log_add(0.0, if set.binary_search(&step).is_ok() { -odds } else { odds })
        };
        let shares: f64 = self.steps.0.iter().enumerate().map(log_share).sum();
        let weight = log_pattern(self.steps.0.len(), set, work)? + shares;
        Ok((weight - self.log_total - self.chance.ln()).min(0.0))
    }

    fn inclusion(&mut self, out: &mut [f64], work: &Work) -> Result<()> {
        out.fill(0.0);
        for &(angle, term) in &self.terms {
            self.steps.add_chances(angle, term / self.chance, out, work)?;
        }
        out.iter_mut().for_each(|chance| *chance = chance.clamp(0.0, 1.0));
        Ok(())
    }
}

/// The likeliest patterns spread the rarer kind of step evenly.
fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    if !is_uniform(law) {
        return best::best(law, k, work);
    }
    let n = law.kernel.size();
    let rare = k.min(n - k);
    let mut marked: Vec<bool> = memory::zeroed(n)?;
    (1..=rare).for_each(|j| marked[(j * (n + 1) + rare / 2) / (rare + 1) - 1] = true);
    let mut set = memory::with_capacity(k)?;
    set.extend((0..n).filter(|&step| marked[step] == (rare == k)));
    Ok(set)
}
