//! The probabilities of sets and items: from the spectrum, or by enumeration for other powers.

use super::{Spectrum, Weighted};
use crate::error::{ErrorKind, Result, ensure};
use crate::infer::Probabilities;
use crate::law::{Law, Size};
use crate::memory;
use crate::work::Work;

/// The most sets that are listed for a power other than 1, and the most sets × k³.
const MOST_SETS: f64 = 2e6;
const MOST_PRODUCTS: f64 = 1e11;

struct Normalised {
    law: Law,
    /// The logarithm of the weight, before the power, that is the unit of the total.
    log_unit: f64,
    /// The logarithm of the sum of all the weights.
    log_total: f64,
    /// The logarithm of the factor that each free item puts on a set's weight.
    log_scale: f64,
    inclusion: Vec<f64>,
}

/// A sum of powers of weights, in units of its largest term, so that a huge power cannot round
/// away the number of terms that tie.
#[derive(Clone, Copy)]
struct PowerSum {
    log_largest: f64,
    total: f64,
}

impl PowerSum {
    const EMPTY: Self = Self { log_largest: f64::NEG_INFINITY, total: 0.0 };

    fn add(&mut self, log_weight: f64, power: f64) {
        if log_weight > self.log_largest {
            *self = Self { log_largest: log_weight, total: 1.0 + self.in_units(log_weight, power) };
        } else if log_weight > f64::NEG_INFINITY {
            self.total += (power * (log_weight - self.log_largest)).exp();
        }
    }

    fn in_units(self, log_unit: f64, power: f64) -> f64 {
        self.total * (power * (self.log_largest - log_unit)).exp()
    }
}

pub(super) fn of(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    let inclusion = memory::zeroed(law.kernel.size())?;
    let mut known =
        Normalised { law: law.clone(), log_unit: 0.0, log_total: 0.0, log_scale: 0.0, inclusion };
    match law.size {
        Size::Fixed(k) if k <= law.include.len().max(1) || law.power != 1.0 => {
            known.enumerate(k, work)?
        }
        size => match (Spectrum::of(law, work), size) {
            // At the edge of the rank, a chain may find sets where the factor's pivots find none.
            (Err(error), Size::Fixed(k)) if error.kind() == ErrorKind::Infeasible => known
                .enumerate(k, work)
                .map_err(|other| if other.kind() == ErrorKind::TooLarge { error } else { other })?,
            (spectrum, _) => {
                let spectrum = spectrum?;
                spectrum.inclusion(law, &mut known.inclusion)?;
                known.log_scale = spectrum.log_scale;
                known.log_total = spectrum.log_total + law.kernel.log_minor(&law.include)?;
            }
        },
    }
    Ok(Box::new(known))
}

impl Normalised {
    /// Before the power.
    fn log_weight(&self, set: &[usize]) -> Result<f64> {
        let law = &self.law;
        let free = set.iter().filter(|item| law.include.binary_search(item).is_err());
        let quality: f64 = free.map(|&item| 2.0 * law.quality_of(item).ln() + self.log_scale).sum();
        Ok(law.kernel.log_minor(set)? + quality)
    }

    fn enumerate(&mut self, k: usize, work: &Work) -> Result<()> {
        let weighted = Weighted::new(&self.law, work)?;
        let (items, free) = (weighted.drawable_items()?, k - self.law.include.len());
        let shorter = free.min(items.len().saturating_sub(free));
        let sets: f64 =
            (0..shorter).map(|at| (items.len() - at) as f64 / (at + 1) as f64).product();
        let most = MOST_SETS.min(MOST_PRODUCTS / (k as f64).powi(3)).max(1.0);
        ensure!(
            k <= 1 || sets <= most,
            TooLarge,
            "with \"power\", probabilities come from listing all {sets:.3e} sets, and at k = {k} the limit is {most:.0}"
        );
        let (mut all, power) = (PowerSum::EMPTY, self.law.power);
        let mut holding = memory::filled(self.inclusion.len(), PowerSum::EMPTY)?;
        let (mut places, mut set) = (memory::collected(0..free)?, memory::with_capacity(k)?);
        for done in (0..).take_while(|_| free <= items.len()) {
            work.tick("listing the sets", done, sets as u64)?;
            set.clear();
            set.extend(self.law.include.iter().chain(places.iter().map(|&place| &items[place])));
            set.sort_unstable();
            let weight = self.log_weight(&set)?;
            all.add(weight, power);
            set.iter().for_each(|&item| holding[item].add(weight, power));
            let Some(at) = (0..free).rfind(|&at| places[at] + free < items.len() + at) else {
                break;
            };
            let next = places[at] + 1;
            places[at..].iter_mut().zip(next..).for_each(|(place, next)| *place = next);
        }
        ensure!(
            all.log_largest.is_finite(),
            Infeasible,
            "k = {k} is above the kernel's numerical rank"
        );
        (self.log_unit, self.log_total) = (all.log_largest, all.total.ln());
        for (chance, sum) in self.inclusion.iter_mut().zip(holding) {
            *chance = (sum.in_units(all.log_largest, power) / all.total).min(1.0);
        }
        Ok(())
    }
}

impl Probabilities for Normalised {
    fn log_probability(&mut self, set: &[usize], _: &Work) -> Result<f64> {
        Ok((self.law.power * (self.log_weight(set)? - self.log_unit) - self.log_total).min(0.0))
    }

    fn inclusion(&mut self, out: &mut [f64], _: &Work) -> Result<()> {
        out.copy_from_slice(&self.inclusion);
        Ok(())
    }
}
