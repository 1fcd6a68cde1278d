//! Probabilities under the pseudo-inverse, from sparse factorisations. For a fixed k, a short
//! Fourier sum over complex scales picks out the sets of that size.

use num_complex::Complex64;

use super::{Killing, turns};
use crate::error::Result;
use crate::graph::factor::Scalar;
use crate::infer::Probabilities;
use crate::kernel::graph::Minor;
use crate::law::Law;
use crate::memory;
use crate::scaling::Fourier;
use crate::work::Work;

struct Normalised {
    killing: Killing,
    log_z: f64,
    /// The total weight of the DPP at that scale.
    total: Minor<f64>,
    /// The turns of the scale, and their weights, whose real parts sum to 1.
    terms: Vec<(Complex64, Complex64)>,
    /// The probability of the law's size under the DPP.
    size_probability: f64,
}

pub(super) fn new(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    let killing = Killing::new(law)?;
    let (log_z, moments) = match killing.wanted() {
        // Every rate is then 0.
        Some(0) => (f64::NEG_INFINITY, Default::default()),
        _ => killing.exact_scale(work)?,
    };
    let total = killing.total(log_z, killing.factor(log_z, 1.0, work)?)?;
    let mut terms = vec![(Complex64::ONE, Complex64::ONE)];
    if let Some(size @ 1..) = killing.wanted() {
        // The variance is known only roughly, and too large a one drops terms.
        let reach = (moments.mean - size as f64).abs() + 0.1 * Fourier::tail(moments.variance);
        let fourier = Fourier::new(0.95 * moments.variance, reach);
        let known = turns::needed(&fourier, 0.95 * moments.variance);
        let (mut logs, mut states) = (vec![Complex64::ZERO; known], vec![(); work.threads()]);
        work.for_each(
            "summing",
            logs.iter_mut().enumerate().skip(1),
            &mut states,
            |(), (term, log), work| {
                *log = killing
                    .total(log_z, killing.factor(log_z, fourier.turn(term), work)?)?
                    .log_over(&total);
                Ok(())
            },
        )?;
        terms = (0..known).map(|term| (fourier.turn(term), Complex64::ZERO)).collect();
        for term in 0..fourier.terms() {
            let coefficients = || turns::coefficients(known, term);
            let log: Complex64 =
                logs.iter().zip(coefficients()).map(|(&log, by)| turns::stretched(log, by)).sum();
            let weight = fourier.weight(term, size) * log.exp();
            for ((_, own), by) in terms.iter_mut().zip(coefficients()) {
                *own += turns::stretched(weight, by);
            }
        }
    }
    let size_probability: f64 = terms.iter().map(|(_, weight)| weight.re).sum();
    terms.iter_mut().for_each(|(_, weight)| *weight /= size_probability);
    Ok(Box::new(Normalised { killing, log_z, total, terms, size_probability }))
}

impl Normalised {
    /// `weight` times each item's inclusion probability under the DPP at a turned scale.
    fn part(&self, (turn, weight): (Complex64, Complex64), work: &Work) -> Result<Vec<f64>> {
        let mut out = memory::zeroed(self.killing.laplacian.size())?;
        let (laplacian, rates) = (&*self.killing.laplacian, self.killing.rates(self.log_z));
        let factor = self.killing.factor(self.log_z, turn, work)?;
        let (diagonal, (response, energies)) =
            (factor.inverse_diagonal(work)?, laplacian.response(&factor)?);
        for nodes in &self.killing.live {
            let energy = energies[laplacian.network.component_of(nodes.start).0];
            for node in nodes.clone() {
                let centred = diagonal[node] - response[node] * (response[node] * energy.inverse());
                out[laplacian.network.vertex(node)] =
                    (weight * turn * (centred * rates(node).unwrap_or(0.0))).re;
            }
        }
        Ok(out)
    }
}

impl Probabilities for Normalised {
    fn log_probability(&mut self, set: &[usize], work: &Work) -> Result<f64> {
        let laplacian = &*self.killing.laplacian;
        if laplacian.whole_component(set)?.is_some() {
            return Ok(f64::NEG_INFINITY);
        }
        let log_rate = |&item: &usize| {
            let node = laplacian.network.node(item);
            Some(self.log_z + laplacian.mass[node].ln() + 2.0 * self.killing.quality(node)?.ln())
        };
        let log_rates: f64 = set.iter().filter_map(log_rate).sum();
        let log_minor = Minor::log_of_set(laplacian, set, &self.total, work)?;
        Ok((log_minor + log_rates - self.size_probability.ln()).min(0.0))
    }

    fn inclusion(&mut self, out: &mut [f64], work: &Work) -> Result<()> {
        out.fill(0.0);
        let mut states = vec![(); work.threads()];
        for terms in self.terms.chunks(work.threads()) {
            let mut parts = vec![Vec::new(); terms.len()];
            work.for_each(
                "summing",
                parts.iter_mut().zip(terms),
                &mut states,
                |(), (part, &term), work| self.part(term, work).map(|found| *part = found),
            )?;
            for part in parts {
                out.iter_mut().zip(part).for_each(|(sum, own)| *sum += own);
            }
        }
        out.iter_mut().for_each(|probability| *probability = probability.clamp(0.0, 1.0));
        for &node in &self.killing.pins {
            out[self.killing.laplacian.network.vertex(node)] = 1.0;
        }
        Ok(())
    }
}
