//! The probabilities of sets and items: from the spectrum, or by enumeration for other powers.

use super::{Spectrum, Weighted};
use crate::error::{Result, ensure};
use crate::infer::Probabilities;
use crate::law::{Law, Size};
use crate::linalg::log_add;
use crate::memory;
use crate::work::Work;

/// The most sets that are listed for a power other than 1, and the most sets × k³.
const MOST_SETS: f64 = 2e6;
const MOST_PRODUCTS: f64 = 1e11;

struct Normalised {
    law: Law,
    /// The logarithm of the sum of all the weights.
    log_total: f64,
    /// The logarithm of the factor that each free item puts on a set's weight.
    log_scale: f64,
    inclusion: Vec<f64>,
}

pub(super) fn of(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    let inclusion = memory::zeroed(law.kernel.size())?;
    let mut known = Normalised { law: law.clone(), log_total: 0.0, log_scale: 0.0, inclusion };
    match law.size {
        Size::Fixed(k) if k <= law.include.len().max(1) || law.power != 1.0 => {
            known.enumerate(k, work)?
        }
        _ => {
            let spectrum = Spectrum::of(law, work)?;
            spectrum.inclusion(law, &mut known.inclusion)?;
            known.log_scale = spectrum.log_scale;
            known.log_total = spectrum.log_total + law.kernel.log_minor(&law.include)?;
        }
    }
    Ok(Box::new(known))
}

impl Normalised {
    fn log_weight(&self, set: &[usize]) -> Result<f64> {
        let law = &self.law;
        let free = set.iter().filter(|item| law.include.binary_search(item).is_err());
        let quality: f64 = free.map(|&item| 2.0 * law.quality_of(item).ln() + self.log_scale).sum();
        Ok(law.power * (law.kernel.log_minor(set)? + quality))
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
        self.log_total = f64::NEG_INFINITY;
        self.inclusion.fill(f64::NEG_INFINITY);
        let (mut places, mut set) = (memory::collected(0..free)?, memory::with_capacity(k)?);
        for done in (0..).take_while(|_| free <= items.len()) {
            work.tick("listing the sets", done, sets as u64)?;
            set.clear();
            set.extend(self.law.include.iter().chain(places.iter().map(|&place| &items[place])));
            set.sort_unstable();
            let weight = self.log_weight(&set)?;
            self.log_total = log_add(self.log_total, weight);
            set.iter()
                .for_each(|&item| self.inclusion[item] = log_add(self.inclusion[item], weight));
            let Some(at) = (0..free).rfind(|&at| places[at] + free < items.len() + at) else {
                break;
            };
            let next = places[at] + 1;
            places[at..].iter_mut().zip(next..).for_each(|(place, next)| *place = next);
        }
        ensure!(
            self.log_total.is_finite(),
            Infeasible,
            "k = {k} is above the kernel's numerical rank"
        );
        self.inclusion.iter_mut().for_each(|weight| *weight = (*weight - self.log_total).exp());
        Ok(())
    }
}

impl Probabilities for Normalised {
    fn log_probability(&mut self, set: &[usize], _: &Work) -> Result<f64> {
        Ok((self.log_weight(set)? - self.log_total).min(0.0))
    }

    fn inclusion(&mut self, out: &mut [f64], _: &Work) -> Result<()> {
        out.copy_from_slice(&self.inclusion);
        Ok(())
    }
}
